"""Recognises rows in a sheet that are not data: units under the header, totals, footers and a second table's header."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest

from bakeoff.datasets.column_parsers import is_missing
from bakeoff.datasets.find_table import RawTable, SourceRow, filled, is_figure, quote_row
from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError

Row = Sequence[str | None]

TAIL_ROWS = 12
TOTAL_WORDS = (
    r"(grand |sub-? ?|sous-|overall |zwischen)?"
    r"(totals?|totale|totaal|sum|summe|(gesamt)?ergebnis|gesamt(summe)?|合计|合計)"
)
_TOTAL = re.compile(f"({TOTAL_WORDS}):?", re.I)
_AVERAGE = re.compile(r"(average|avg|mean|median):?", re.I)
_SUMMARY = re.compile(rf"({_TOTAL.pattern})( .*)?|{_AVERAGE.pattern}|(count|min|max):?", re.I)
_FOOTER = re.compile(
    r"[*#©†]|\(?\d+ (rows?|records?)\b|(source|notes?|rows|records)\s*:|(generated|exported|printed|created|downloaded)"
    r"( (on|by|at|from)\b|:)|page \d|end of (report|file|data|export)|copyright\b|confidential\b",
    re.I,
)


def is_units_row(row: Row, below: Sequence[Row]) -> bool:
    """Whether the first row has only short words, each above a column of figures."""
    units = [(position, cell) for position, cell in enumerate(row) if cell and not is_missing(cell)]
    return (
        len(below) >= 3
        and bool(units)
        and all(re.fullmatch(r"\D{1,15}", cell) and _holds_figures(below, position) for position, cell in units)
    )


def is_closing_row(row: Row, above: Sequence[Row], sums_above: Callable[[int, str], bool]) -> bool:
    """Whether the last row is a footer or a total.

    A word alone never decides it, since Total is also a company. `above` holds the table's first rows, and
    `sums_above` says whether a cell is the sum of its column.
    """
    cells = [(position, cell) for position, cell in enumerate(row) if cell]
    # An earlier line of the same footer says nothing of what the data is like.
    above = [other for other in above if not (len(texts := filled(other)) <= 2 and _FOOTER.match(texts[0]))] or above
    if not above or not cells:
        return False
    first, label = cells[0]
    figures = [(position, cell) for position, cell in cells if is_figure(cell)]
    words = len(cells) - len(figures)
    misplaced = not is_figure(label) and not is_missing(label) and _holds_figures(above, first)
    gaps = gaps_in(row, above)
    if _SUMMARY.fullmatch(label) and words == 1:
        if misplaced or (gaps and len(above) >= 3 and (_TOTAL.fullmatch(label) or _AVERAGE.fullmatch(label))):
            return True
        return len(above) >= 2 and bool(_TOTAL.match(label)) and any(sums_above(*figure) for figure in figures)
    if _FOOTER.match(label) and len(cells) <= 2:
        return misplaced or gaps >= len(cells) + (label[0] in "*#")
    if words == 0:
        return len(above) >= 5 and gaps >= 2 and all(sums_above(*figure) for figure in figures)
    return len(cells) == 1 and misplaced and gaps > 0 and " " in label


def _is_remark(label: str) -> bool:
    """Whether a row's first cell opens a total, a footer or a line of export details."""
    return bool(_SUMMARY.fullmatch(label) or _FOOTER.match(label)) or label.endswith(":")


def may_be_total(row: Row) -> bool:
    """Whether its only words are such as Total, North total or Total North, as on a subtotal among the data."""
    words = [cell.split() for cell in filled(row) if not is_figure(cell)]
    return len(words) <= 2 and any(_TOTAL.fullmatch(word[end]) for word in words for end in (0, -1))


def is_sum(actual: float, stated: float, written: str) -> bool:
    """At the precision that the stated figure is written in."""
    decimals = re.search(r"[.,](\d{1,2})\D*$", written)
    return math.isclose(actual, stated, abs_tol=0.5 * 10 ** -len(decimals[1]) if decimals else 0)


def gaps_in(row: Row, data: Sequence[Row]) -> int:
    """How many cells it lacks that all of `data` has."""
    return sum(not cell and all(other[position] for other in data) for position, cell in enumerate(row))


def _holds_figures(rows: Sequence[Row], position: int) -> bool:
    cells = [cell for cell in filled(row[position] for row in rows) if not is_missing(cell)]
    return bool(cells) and sum(map(is_figure, cells)) >= 0.8 * len(cells)


def rows_of_one_table(grid: RawTable, source: DataSource) -> Iterator[SourceRow]:
    """The rows below the header. A second table is refused, since it would load under the first one's column names.

    One starts at a row of new names that has an empty row above it and data right below.
    """
    previous, data, after_gap = grid.header, None, False
    for line, below in pairwise(chain(grid.body, [SourceRow(0, [])])):
        after_gap = after_gap or not _follows(line, previous)
        if not after_gap:
            data = line
        elif len(filled(line.cells)) > 1:  # past any title
            if (
                data
                and _follows(below, line)
                and _heads_a_table(line.cells, below.cells, data.cells, grid.header.cells)
            ):
                raise InputError(
                    f"{source.place}, row {line.number}: a second table starts here: {quote_row(line.cells)}. Put each "
                    "table in a file or sheet of its own. If this is one table, delete the empty row above."
                )
            data, after_gap = line, False
        previous = line
        yield line


def _follows(line: SourceRow, other: SourceRow) -> bool:
    return line.number == other.number + 1 or line.number == other.number + 1 + "".join(other.cells).count("\n")


def _heads_a_table(row: list[str], below: list[str], above: list[str], header: list[str]) -> bool:
    """Whether `row` is a header: only names, with one in a column of figures or a width unlike the table's."""
    names = filled(row)
    years = len(names) > 2 and all(re.fullmatch(r"(19|20)\d\d", name) for name in names[1:])
    if names == filled(header) or len(set(names)) < len(names) or _is_remark(names[0]) or len(filled(below)) < 2:
        return False
    if any(is_figure(name) or is_missing(name) for name in names[: 1 if years else None]):
        return False
    if years:
        return names[1:] == sorted(names[1:]) and not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in above + below)
    columns = zip_longest(row, above, below, fillvalue="")
    among_figures = any(
        name.strip() and (is_figure(over.strip()) or is_figure(under.strip())) for name, over, under in columns
    )
    return among_figures or len(row) == len(below) != len(header) == len(above)
