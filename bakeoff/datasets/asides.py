"""Rows that stand among the data but are not data: units under the header, totals and footers."""

import math
import re
from collections.abc import Callable, Sequence

from bakeoff.datasets.layout import filled, is_figure
from bakeoff.datasets.readings import is_missing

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
