"""Decides whether a figure in an answer equals the truth's, allowing for rounding, scale and units."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import Truth
from bakeoff.grading.tables.keys import KeyColumn, KeyPart, names_missing_group
from bakeoff.grading.tables.period_keys import PeriodKey
from bakeoff.grading.tables.sql_hints import SqlHint
from bakeoff.values.currencies import named_currencies
from bakeoff.values.numbers import SCALES, Figure, header_scale, named_seconds, read_figure
from bakeoff.values.words import AVERAGING, PERCENT, cell_text, stem, stems, tokens, vocabulary

Status = Literal["right", "wrong", "missing"]

_RATES = vocabulary("rate ratio share proportion fraction margin growth accuracy utilization utilisation")
_FRACTIONS = vocabulary("ratio fraction proportion")
_LEVELS = AVERAGING | vocabulary("per min minimum max maximum score rating price age index rank year id density")
_SUMS = vocabulary("count n num number total sum")
_AMOUNTS = vocabulary(
    "revenue sales cost price amount spend profit salary pay fee fare refund value balance usd eur gbp dollars cents"
    " days hours minutes seconds ms kg km"
)
_FALLS = vocabulary("decline decrease drop loss reduction fall shortfall")
_CHANGES = vocabulary("change delta diff difference growth")
_SLACK = 1 + 1e-9  # so that a tie rounds either way, whatever binary fractions make of it
_ROUNDED_TWICE = 0.55  # of a step: 93.5487 becomes 93.55 in a query, and 93.6 in the answer


class Measure:
    """A truth column of numbers. A `factor` converts a stated figure to the truth's own scale."""

    def __init__(self, truth: Truth, column: int, hint: SqlHint) -> None:
        self.name = truth.columns[column]
        self.truth_cells: Sequence[Cell] = [row[column] for row in truth.rows]
        self.numbers = [source for source in self.truth_cells if isinstance(source, int | float)]
        self.hint = hint
        self.seconds = named_seconds(self.name)
        self._truth = truth
        self._tolerance = truth.tolerance.get(self.name, 0)
        self._words = stems(self.name)
        self._exact = truth.kinds[column] == "integer"
        self.is_count = self._exact and hint.is_sum and not hint.calls - {"count", "count_star", "count_if"}
        self._whole = self._exact or all(number == int(number) for number in self.numbers)
        self._is_percent = bool(self._words & PERCENT) or hint.times_100
        # An exchange rate is named for one currency and written in another.
        self.currencies = frozenset() if stem("rate") in self._words else named_currencies(self.name)

    @cached_property
    def additive(self) -> bool:
        """Whether it is a count or a sum, which is 0 for a group with no rows."""
        if self.hint.is_sum and not self.hint.calls & {"avg", "median", "min", "max"}:
            return True
        if self._is_rate or self.hint.calls & {"avg", "mean", "median", "min", "max", "/"}:
            return False
        # Small fractional values under a name that says nothing, such as occupancy, are seldom sums.
        summable = self._whole or self._words & (_SUMS | _AMOUNTS) or any(abs(n) > 100 for n in self.numbers)
        return bool(summable) and not self._words & _LEVELS

    @cached_property
    def may_be_percent(self) -> bool:
        small = all(abs(number) <= 100 for number in self.numbers)
        return self._is_rate or (small and not self._words & _AMOUNTS and not (self._exact and self.additive))

    def factors(self, header: str, unit: str) -> list[float]:
        """The factors that an answer's column could need, likeliest first."""
        factors = [1.0, header_scale(header), 1 / header_scale(self.name)]
        if self.seconds and (seconds := named_seconds(header)):
            factors = [seconds / self.seconds]
        if unit == "money" and "cent" in self._words - stems(header):
            factors = [100]
        if self.may_be_percent and unit != "money":
            factors = [] if self._is_fraction and unit == "percent" else factors
            if not self._is_percent and (unit == "percent" or self._is_rate or self._within_one):
                factors.append(0.01)
            if not unit and not self._is_fraction and (self._is_percent or not self._within_one):
                factors.append(100)
        if self._words & _FALLS:
            factors += [-factor for factor in factors]
        return list(dict.fromkeys(factors))

    def check(self, cell: Cell, row: int, factor: float) -> Status:
        source = self.truth_cells[row]
        if cell == source and factor == 1 and not isinstance(cell, bool):
            return "right"
        figure = read_figure(cell)
        if figure is None:
            if is_blank(cell):
                return "right" if source is None or (source == 0 and (self.additive or self._exact)) else "missing"
            return "wrong" if isinstance(cell, bool) or any(map(str.isdigit, cell_text(cell))) else "missing"
        if isinstance(source, (int, float)):
            return "right" if self.meets(figure, source, factor) else "wrong"
        return "right" if self.states_nothing(cell) else "wrong"

    def meets(self, figure: Figure, source: float, factor: float) -> bool:
        if figure.other and not self.meets(figure.other, source, factor):
            return False
        if figure.seconds or figure.scale > 1:
            factor = self._own_factor(figure, factor)
        value = -abs(figure.value) if figure.falling and self._signed else figure.value
        if factor == 1 and self._exact and figure.step <= 1 and not self._tolerance:
            return value == source
        miss, step = abs(value * factor - source), figure.step * abs(factor)
        if miss <= self._tolerance * _SLACK + abs(source) * 1e-15:
            return True
        if figure.metres and abs(value / 1e6 - source) <= step / 2e6 * _SLACK:
            return self.meets(figure._replace(value=value / 1e6, step=step / 1e6, scale=1, metres=False), source, 1)
        if figure.cents and "cent" not in self._words and abs(value / 100 - source) <= step / 100:
            return self.meets(figure._replace(value=value / 100, step=step / 100, cents=False), source, 1)
        if source == 0:
            return False
        magnitude = 10.0 ** math.floor(math.log10(abs(source)))
        if not self._whole and miss <= magnitude * 5e-7:
            return True
        if step < self._stored_step:
            return miss <= self._stored_step / 2 * _SLACK
        percent = figure.unit == "percent" or self._is_percent or factor == 0.01
        precise = step <= magnitude / 10 * _SLACK or (percent and step <= (1 if factor == 100 else abs(factor)))
        return precise and miss <= step * (0.5 if self._whole else _ROUNDED_TWICE) * _SLACK + abs(source) * 1e-15

    def widest_miss(self, source: float) -> float:
        """The most that `meets` allows, apart from the stated figure's own rounding."""
        return self._tolerance * _SLACK + self._stored_step + abs(source) * 1e-6

    def closest_rows(self, value: float) -> list[int]:
        """The rows whose figures lie just below and just above it."""
        at = bisect_left(self._ascending, (value, 0))
        return [row for _, row in self._ascending[max(at - 1, 0) : at + 1]]

    def states_nothing(self, cell: Cell) -> bool:
        """Whether a cell is harmless in a row that the truth lacks: a blank, or 0 for a count or a sum."""
        figure = read_figure(cell)
        if figure is None:
            # A word such as "closed" is no figure, but a multiset is compared row for row.
            return is_blank(cell) or not (self._truth.multiset or any(map(str.isdigit, cell_text(cell))))
        return self.additive and figure.value == 0 and figure.unit != "percent" and not figure.other

    def show(self, row: int, beside: Cell = None, factor: float = 1) -> str:
        """The truth's value, formatted like the answer's cell `beside`, with enough digits to tell them apart."""
        source, figure = self.truth_cells[row], read_figure(beside)
        if not isinstance(source, int | float):
            return "blank"
        if figure is None:
            return f"{source:,}" if isinstance(source, int) else f"{source:,.10g}"
        factor = self._own_factor(figure, factor) * figure.scale
        stated = figure.value / figure.scale
        digits = max(0, math.ceil(-math.log10(max(figure.step / figure.scale, 1e-12)) - 1e-9))
        if factor != 1 or not isinstance(source, int):
            source /= factor
            # Two significant digits, and enough to tell it from the stated figure.
            while digits < 12 and source not in (0, stated):
                if abs(source) >= 10.0 ** (1 - digits) and round(source, digits) != round(stated, digits):
                    break
                digits += 1
        text = cell_text(beside)
        grouping = "," if "," in text or abs(stated) < 1000 else ""
        number = f"{abs(source):{grouping}}" if isinstance(source, int) else f"{abs(source):{grouping}.{digits}f}"
        symbol = next((sign for sign in "$€£¥₹" if sign in text and self.allows_currency(sign)), "")
        suffix = next((name for name, scale in SCALES.items() if scale == figure.scale), "")
        suffix = "%" if figure.unit == "percent" else suffix if suffix == "k" else suffix.upper()
        return f"{'-' * (source < 0)}{symbol}{number}{suffix}"

    def allows_currency(self, text: str) -> bool:
        """False if the text names a currency, and the column's name rules it out."""
        stated = named_currencies(text)
        return not (stated and self.currencies and stated.isdisjoint(self.currencies))

    def _own_factor(self, figure: Figure, factor: float) -> float:
        """A figure's own unit overrides its column's: "$12k" under "Revenue ($k)", or "2 hours" under "Minutes"."""
        if figure.seconds and self.seconds:
            return math.copysign(figure.seconds / self.seconds, factor)
        return 1 if figure.scale > 1 and factor > 1 else factor

    @cached_property
    def _ascending(self) -> list[tuple[float, int]]:
        return sorted((source, row) for row, source in enumerate(self.truth_cells) if isinstance(source, int | float))

    @cached_property
    def _is_rate(self) -> bool:
        return self._is_percent or bool(self._words & _RATES)

    @cached_property
    def _within_one(self) -> bool:
        return all(abs(number) <= 1 for number in self.numbers)

    @cached_property
    def _is_fraction(self) -> bool:
        """Whether the truth surely holds fractions, so that 0.27% is not taken for 0.27."""
        named = self._words & (_FRACTIONS if self.hint.calls else _RATES)
        return self._within_one and not self._is_percent and bool(self.hint.calls & {"/", "avg"} or named)

    @cached_property
    def _signed(self) -> bool:
        return bool(self._words & _CHANGES) or any(number < 0 for number in self.numbers)

    @cached_property
    def _stored_step(self) -> float:
        """The truth's own precision, such as 0.01, if a file or its SQL has rounded it. Otherwise 0."""
        digits = self.hint.digits if self._truth.decimals is None else self._truth.decimals
        if self._exact or (digits is None and not self._truth.from_file):
            return 0
        steps = [figure.step for number in self.numbers if (figure := read_figure(float(number)))]
        return min(steps, default=0) if digits is None else 10.0**-digits


class NameMeasure(Measure):
    """A truth column of text, dates or booleans that is not a key. It is read as keys are."""

    def __init__(self, truth: Truth, column: int, names: KeyColumn) -> None:
        super().__init__(truth, column, SqlHint())
        self.names = names
        self.numbers = []
        self.currencies = frozenset()
        self.additive = self.may_be_percent = False

    def factors(self, header: str, unit: str) -> list[float]:
        return [1]

    def check(self, cell: Cell, row: int, factor: float) -> Status:
        part = self.read(cell)
        return "right" if part == self.names.parts[row] else "missing" if part is None else "wrong"

    def states_nothing(self, cell: Cell) -> bool:
        return is_blank(cell)

    def show(self, row: int, beside: Cell = None, factor: float = 1) -> str:
        return self.names.show(self.names.parts[row])

    def is_among(self, cells: Sequence[Cell]) -> bool:
        return any(self.names.recognises(self.read(cell)) for cell in cells)

    def read(self, cell: Cell) -> KeyPart:
        part = self.names.read_column([cell], self.name)[0]
        return self.names.in_year(part, None) if isinstance(self.names, PeriodKey) else part


@lru_cache(maxsize=4096)
def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and names_missing_group(tokens(cell), frozenset()))
