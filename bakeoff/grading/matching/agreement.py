"""How far a series' values agree with a measure, and on which scale."""

from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.measures import Measure, NameMeasure, is_blank
from bakeoff.grading.matching.series import Series
from bakeoff.grading.reading.grid import sample
from bakeoff.grading.reading.numbers import Figure, Unit, mentions_money, read_figure
from bakeoff.grading.reading.words import Label, read_label

_MOST_RIVAL_ROWS = 40  # of one key, that are each tried


class Agreement(NamedTuple):
    compared: int
    right: int
    near: int  # right ones too
    larger: int  # wrong, and more than the source
    factor: float

    @property
    def share(self) -> float:
        return self.right / self.compared if self.compared else 0

    @property
    def mostly_near(self) -> bool:
        return 2 * self.near >= self.compared > 0


class Profile:
    """What a sample of a series looks like."""

    def __init__(self, series: Series) -> None:
        self.series = series
        self.label = read_label(series.header)
        known = [at for at, place in enumerate(series.places) if place.rows]
        self.stated = [
            (series.cells[at], read_figure(series.cells[at]), series.places[at].rows) for at in sample(known, 15)
        ]
        cells = [cell for cell, _, _ in self.stated] or sample(series.cells)
        figures = [figure for _, figure, _ in self.stated] or map(read_figure, cells)
        self.figures = [figure for figure in figures if figure]
        units = [figure.unit for figure in self.figures if figure.unit]
        self.unit: Unit = units[0] if 2 * len(units) > len(self.figures) else ""
        # A column called pct_passed may hold fractions; one headed "Passed (%)" says that it does not.
        self._either_scale = not self.unit and self.label.percent and "(%)" not in series.header
        if not self.unit:
            self.unit = "percent" if self.label.percent else "money" if mentions_money(series.header) else ""
        self.whole = all(figure.value % 1 == 0 for figure in self.figures)
        if any(isinstance(cell, str) and cell[:1] in ("+", "▲") for cell in cells):
            self.label = self.label._replace(aspects=self.label.aspects | {"change"})

    def agreement(self, measure: Measure) -> Agreement:
        if not self.figures and not isinstance(measure, NameMeasure):
            return Agreement(0, 0, 0, 0, 1)
        best = None
        units = (self.unit, "") if self._either_scale else (self.unit,)
        for factor in dict.fromkeys(one for unit in units for one in measure.factors(self.series.header, unit)):
            tried = self._at_scale(measure, factor)
            best = tried if best is None or (tried.right, tried.near) > (best.right, best.near) else best
            if best.right == best.compared:
                break
        return best or Agreement(0, 0, 0, 0, 1)

    def _at_scale(self, measure: Measure, factor: float) -> Agreement:
        compared = right = near = larger = 0
        for cell, figure, rows in self.stated:
            if figure is None and is_blank(cell):
                continue
            rows = _likeliest(rows, figure, measure, factor)
            compared += 1
            if _is_right(cell, rows, measure, factor, self.label):
                right += 1
                near += 1
            elif figure:
                source = measure.sources[rows[0]]
                near += measure.is_near(figure, rows[0], factor)
                larger += isinstance(source, int | float) and 0 <= source < figure.value * factor
        return Agreement(compared, right, near, larger, factor)


def _is_right(cell: Cell, rows: Sequence[int], measure: Measure, factor: float, label: Label) -> bool:
    return any(measure.check(cell, row, factor, label) == "right" for row in rows)


def _likeliest(rows: Sequence[int], figure: Figure | None, measure: Measure, factor: float) -> Sequence[int]:
    """Where very many rows share a key, only the one with the closest value is tried."""
    if len(rows) <= _MOST_RIVAL_ROWS or figure is None:
        return rows
    return [measure.closest_row(figure.value * factor)]
