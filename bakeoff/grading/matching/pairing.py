"""Pairing: where a key repeats, which stated row is which row of the truth."""

from collections import defaultdict
from collections.abc import Sequence

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import Key
from bakeoff.grading.reading.numbers import read_figure

_MOST_ROWS_TO_SEARCH = 200  # of one key; more are paired in sorted order alone


def pair_rows(ties: Sequence[Tie]) -> list[list[int | None]]:
    """For each cell of one table's ties, its row in the truth. None: the truth has no row left for it."""
    paired: list[list[int | None]] = [[None] * len(tie.series.places) for tie in ties]
    stated: dict[Key, list[dict[int, int]]] = defaultdict(list)  # each time that a key comes: tie -> position
    rows: dict[Key, Sequence[int]] = {}
    times: dict[tuple[object, Key], int] = defaultdict(int)
    for which, tie in enumerate(ties):
        for at, place in enumerate(tie.series.places):
            if place.rows:
                rows[place.key] = place.rows
                time = times[which, place.key]
                times[which, place.key] += 1
                if time == len(stated[place.key]):
                    stated[place.key].append({})
                stated[place.key][time][which] = at
    for key, records in stated.items():
        for record, row in _pair(records, rows[key], ties):
            for which, at in record.items():
                paired[which][at] = row
    return paired


def _pair(records: list[dict[int, int]], rows: Sequence[int], ties: Sequence[Tie]) -> list[tuple[dict[int, int], int]]:
    def misses(record: dict[int, int], row: int) -> int:
        checked = ((ties[which], ties[which].series.cells[at]) for which, at in record.items())
        return sum(tie.measure.check(cell, row, tie.agreement.factor, tie.label) != "right" for tie, cell in checked)

    if len(records) == len(rows) == 1:
        return [(records[0], rows[0])]
    if len(rows) == 1:
        return [(min(records, key=lambda record: misses(record, rows[0])), rows[0])]
    pairs = _in_sorted_order(records, rows, ties)
    if max(len(records), len(rows)) > _MOST_ROWS_TO_SEARCH or not any(misses(*pair) for pair in pairs):
        return pairs
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    chosen = linear_sum_assignment([[misses(record, row) for row in rows] for record in records])
    return [(records[record], rows[row]) for record, row in zip(*chosen, strict=True)]


def _in_sorted_order(
    records: list[dict[int, int]], rows: Sequence[int], ties: Sequence[Tie]
) -> list[tuple[dict[int, int], int]]:
    """Both sides are sorted at the precision shown, so that rounding cannot change their order."""
    steps = []
    for which, tie in enumerate(ties):
        figures = (read_figure(tie.series.cells[record[which]]) for record in records if which in record)
        steps.append(min((figure.step for figure in figures if figure), default=1) * abs(tie.agreement.factor) or 1)

    def place(cell: Cell, which: int, factor: float) -> float:
        figure = read_figure(cell)
        return (figure.value * factor / steps[which] + 0.5) // 1 if figure else 0

    def stated(record: dict[int, int]) -> list[float]:
        cells = (tie.series.cells[record[which]] if which in record else None for which, tie in enumerate(ties))
        return [place(cell, which, ties[which].agreement.factor) for which, cell in enumerate(cells)]

    def source(row: int) -> list[float]:
        return [place(tie.measure.sources[row], which, 1) for which, tie in enumerate(ties)]

    return list(zip(sorted(records, key=stated), sorted(rows, key=source), strict=False))
