"""Names for the tables in the files that `init` is given."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from bakeoff.datasets.formats import parts_of, table_name
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.workbooks import read_sheet
from bakeoff.errors import InputError

_DEFAULT_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha)_?\d*|data")


def name_tables(files: Sequence[DataSource], notes: list[str]) -> dict[str, DataSource]:
    named: dict[str, DataSource] = {}
    for source in files:
        parts = _without_cover_sheets(parts_of(source), notes)
        stem = table_name(source.file.stem)
        for title, part in parts.items():
            name = table_name(title)
            if len(parts) == 1 and (part.table is None or name == "data"):
                name = stem
            elif name in named or _DEFAULT_SHEET.fullmatch(name):
                name = f"{stem}_{name}"
            named[unused_name(name, named)] = part
    return named


def _without_cover_sheets(parts: dict[str, DataSource], notes: list[str]) -> dict[str, DataSource]:
    """A sheet of remarks, or one laid out as a form, should not stop the sheets beside it from loading."""
    if len(parts) == 1:
        return parts
    kept, left_out = {}, []
    for title, part in parts.items():
        try:
            if part.sheet is not None and not next(read_sheet(part).grid.body, None):
                raise InputError(f"{part.place}: it has no rows.")
            kept[title] = part
        except InputError as error:
            left_out.append(f"{error} The sheet is left out.")
    if not kept:
        return parts
    notes += left_out
    return kept


def unused_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name
