"""Finds the cells of an .xlsx sheet that hold an error or no saved value, which calamine gives as empty."""

import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

# A search of the bytes takes a small share of the time that parsing a large sheet again would.
_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="(\w+)")'
_NOTES = {
    _CELL + rb'[^>]*\bt="e"': "an error such as #N/A or #DIV/0! in {} is read as empty.",
    _CELL + rb'(?![^>]*\bt="str")[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>': (
        "a formula with no saved value in {} is read as empty. Open the workbook in a spreadsheet program and save it."
    ),
}


def formula_notes(path: Path, sheet: str) -> list[str]:
    xml = _sheet_xml(path, sheet)
    notes = []
    for pattern, note in _NOTES.items():
        if cells := re.findall(pattern, xml):
            more = f" and {len(cells) - 3:,} more" if len(cells) > 3 else ""
            notes.append(note.format(b", ".join(cells[:3]).decode() + more))
    return notes


def _sheet_xml(path: Path, sheet: str) -> bytes:
    """Empty for the other kinds of workbook."""
    if not is_zipfile(path):
        return b""
    with ZipFile(path) as archive:
        try:
            sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            ids = {each.get("name"): value for each in sheets for key, value in each.items() if key.endswith("}id")}
            target = {link.get("Id"): link.get("Target", "") for link in links}[ids[sheet]]
            return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        except (KeyError, ElementTree.ParseError):
            return b""
