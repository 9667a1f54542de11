"""Reads the sheets of Excel and OpenDocument workbooks."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bakeoff.datasets.find_table import RawTable, SourceRow, filled, find_grid
from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError

_THOUSANDS_OR_DECIMALS = re.compile(r"\D{0,4}\d{1,3}\.\d{3}\D{0,4}")
# Patterns for an .xlsx sheet's XML. Searching its bytes is much faster than parsing a large sheet again.
_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="(\w+)")'
_FORMULA_NOTES = {
    _CELL + rb'[^>]*\bt="e"': "an error such as #N/A or #DIV/0! in {} is read as empty.",
    _CELL + rb'(?![^>]*\bt="str")[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>': (
        "a formula with no saved value in {} is read as empty. Open the workbook in a spreadsheet program and save it."
    ),
}


class Worksheet(NamedTuple):
    grid: RawTable
    typed_as_text: set[int]  # the columns whose 1.500 is someone's spelling, and not a stored number


def sheet_names(path: Path, *, every: bool) -> list[str]:
    """The worksheets that are neither hidden nor empty, or `every` one."""
    with _opened(path) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if every or len(sheets) == 1:
            return [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return [name for name in visible if workbook.get_sheet_by_name(name).height]


def read_sheet(source: DataSource) -> Worksheet:
    with _opened(source.file) as workbook:
        sheet = workbook.get_sheet_by_name(source.sheet or "")
    grid = find_grid(_lines(sheet), source)
    grid.notes.extend(_formula_notes(source.file, sheet.name))
    spelled, stored = set(), set()
    for values in sheet.iter_rows():
        for position, value in enumerate(values):
            if isinstance(value, float) and not value.is_integer():
                stored.add(position)
            elif isinstance(value, str) and _THOUSANDS_OR_DECIMALS.fullmatch(value):
                spelled.add(position)
    return Worksheet(grid, spelled - stored)


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        # From its bytes, so that the content decides the format, and not the file's name.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except CalamineError as error:
        raise InputError(
            f"{path}: can't be read as a workbook ({error}). Save it as .xlsx, with no password and no stray cells."
        ) from None


def _lines(sheet: CalamineSheet) -> Iterator[SourceRow]:
    if not sheet.start:
        return
    left = sheet.start[1]
    # A cell merged down a column stands for each row that it spans.
    repeats: dict[int, list[int]] = {}
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right and left <= column < left + sheet.width:
            for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                repeats.setdefault(row, []).append(column - left)
    previous = [""] * sheet.width
    for row, values in enumerate(sheet.iter_rows()):
        cells = [_text(value) for value in values]
        if row in repeats and filled(cells):
            for position in repeats[row]:
                cells[position] = previous[position]
        previous = cells if row not in repeats or filled(cells) else previous
        yield SourceRow(row + 1, cells)


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case float():
            # A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
            return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(value)


def _formula_notes(path: Path, sheet: str) -> list[str]:
    """Names the cells that hold an error or no saved value, since calamine gives those as empty."""
    xml = _sheet_xml(path, sheet)
    notes = []
    for pattern, note in _FORMULA_NOTES.items():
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
