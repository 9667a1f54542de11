"""Finds the table in a sheet or delimited file: its header, and the rows around it that are not data."""

import re
import statistics
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError

HEAD_ROWS = 60
MAX_COLUMNS = 1_000

_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d\s.,:/'T+-]*[%)Z€]?")
_YEAR = re.compile(r"(19|20)\d\d")
_PERIOD = re.compile(r"\d+[-/]\d+.*")
# A code fence, or the line that database shells draw under the header.
_RULE = re.compile(r"```\w*|(?=.*(---|===))[-=+:| ]+")


class SourceRow(NamedTuple):
    number: int  # as an editor or spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class RawTable:
    """A table's header and the lines below it, none of them empty."""

    header: SourceRow
    body: Iterator[SourceRow]
    notes: list[str]


def is_figure(cell: str) -> bool:
    """Whether a cell looks like a number, date or time, and so not like a name."""
    return _FIGURE.fullmatch(cell) is not None


def filled(cells: Iterable[str | None]) -> list[str]:
    return [text for cell in cells if cell and (text := cell.strip())]


def quote_row(cells: Iterable[str | None]) -> str:
    text = ", ".join(filled(cells))
    return repr(text if len(text) <= 60 else text[:59] + "…")


def quote_rows(rows: Collection[Sequence[str | None]]) -> str:
    return quote_row(next(iter(rows))) + (f" and {len(rows) - 1:,} more like it" if len(rows) > 1 else "")


def find_grid(lines: Iterable[SourceRow], source: DataSource) -> RawTable:
    rest = (line for line in lines if _has_content(line.cells) and line.number >= (source.header_row or 1))
    head = list(islice(rest, HEAD_ROWS))
    if not head:
        raise InputError(f"{source.place}: it is empty. A table needs at least a row of column names.")
    start = 0 if source.header_row else _header_position(head)
    header = head[start]
    if len(header.cells) > MAX_COLUMNS:
        raise InputError(f"{source.place}: it has {len(header.cells):,} columns, and the limit is {MAX_COLUMNS:,}.")
    if not source.header_row and head[start + 1 :] and _is_data(header.cells, head[start + 1].cells):
        setting = f" If these are the names, set `header_row: {header.number}` in the task file." * source.has_settings
        raise InputError(
            f"{source.place}, row {header.number}: {quote_row(header.cells)} looks like data, not column names. "
            f"Add a row of names above it.{setting}"
        )
    notes = []
    if start:
        above = "; ".join(quote_row(line.cells) for line in head[:start])
        setting = " (`header_row` sets another)" * source.has_settings
        notes.append(f"took row {header.number} as the header{setting}, and left out {above}.")
    return RawTable(header, chain(head[start + 1 :], rest), notes)


def _has_content(cells: list[str]) -> bool:
    text = "".join(cells).strip()
    return bool(text) and not (text[0] in "`-=+:" and _RULE.fullmatch(text))


def _header_position(head: Sequence[SourceRow]) -> int:
    width = statistics.median_high(len(filled(line.cells)) for line in head[len(head) // 2 :])
    for position, line in enumerate(head[:-1]):
        if not _is_preamble(line, head[position + 1 :], width):
            return position
    # A header with no rows below it, under a title.
    return max(range(len(head)), key=lambda position: len(filled(head[position].cells)))


def _is_preamble(line: SourceRow, below: Sequence[SourceRow], width: int) -> bool:
    """Whether a line is a title, export details or group names, rather than the header."""
    cells = filled(line.cells)
    set_apart = below[0].number > line.number + 1 + "".join(line.cells).count("\n")
    names = next((other.cells for other in below[:-1] if _could_be_names(other.cells, len(cells), width)), None)
    if len(cells) <= 2 and cells[0].endswith(":") and width > 1:
        return len(cells) < width or any(map(is_figure, cells)) or names is not None
    if len(cells) == width == 1:
        return set_apart and " " in cells[0] and not is_figure(filled(below[0].cells)[0])
    if names is None:
        return False
    if len(cells) == 1 and not line.cells[0].strip() and len(filled(names)) == 2 and names[0].strip():
        return False  # a data frame's unnamed index, and one column
    over_names = names is below[0].cells and any(map(is_figure, filled(below[1].cells)))
    return 2 * len(cells) <= len(filled(names)) or set_apart or over_names or len(cells) <= 2 < len(filled(names)) - 1


def _could_be_names(row: list[str], more_than: int, width: int) -> bool:
    cells = filled(row)
    if len(cells) <= more_than or len(cells) < width - 1:
        return False
    figures = [cell for cell in cells if is_figure(cell)]
    return not figures or (len(figures) > 1 and all(_YEAR.fullmatch(c) or _PERIOD.fullmatch(c) for c in figures))


def _is_data(header: list[str], first: list[str]) -> bool:
    pairs = [(name.strip(), cell.strip()) for name, cell in zip(header, first, strict=False)]
    # A pivot table has years or months for names, above numbers.
    return all(is_figure(name) == is_figure(cell) for name, cell in pairs if name and cell) and any(
        is_figure(name) and not _YEAR.fullmatch(name) and bool(_PERIOD.match(name)) == bool(_PERIOD.match(cell))
        for name, cell in pairs
    )


def column_names(header: Sequence[str], notes: list[str]) -> list[str]:
    """Names that are tidy, never empty, and distinct whatever their letter case, as SQL needs."""
    tidy = [" ".join(unicodedata.normalize("NFC", name).replace("\0", "").split()) for name in header]
    given = {name.casefold() for name in tidy}
    names: dict[str, str] = {}
    for position, wanted in enumerate(tidy, 1):
        name = stem = wanted or f"column_{position}"
        suffix = 1
        while name.casefold() in names or (name != wanted and name.casefold() in given):
            suffix += 1
            name = f"{stem}_{suffix}"
        if name != wanted:
            notes.append(
                f"named a second {wanted!r} column {name!r}." if wanted else f"named a nameless column {name!r}."
            )
        names[name.casefold()] = name
    return list(names.values())
