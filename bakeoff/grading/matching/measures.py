"""Measures: whether a stated figure is the truth's."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import Truth
from bakeoff.grading.matching.keys import KeyColumn, Part, names_missing_group
from bakeoff.grading.matching.period_keys import PeriodKey
from bakeoff.grading.matching.truth_sql import rounding_digits, selected_expression
from bakeoff.grading.reading.numbers import Figure, header_scale, read_figure
from bakeoff.grading.reading.words import UNITS, Label, cell_text, read_label, stems, time_units, tokens, vocabulary

Status = Literal["right", "wrong", "missing"]

_RATES = vocabulary("rate ratio share proportion fraction margin growth accuracy utilization utilisation")
_FRACTIONS = vocabulary("ratio fraction proportion")
_LEVELS = vocabulary("per score rating price age index rank year id density")
_AMOUNTS = vocabulary(
    "revenue sales cost price amount spend profit salary pay fee fare refund value balance usd eur gbp dollars cents"
    " days hours minutes seconds ms kg km"
)
_FALLS = vocabulary("decline decrease drop loss reduction fall shortfall")
_SQL_ASPECTS = {"avg": "average", "mean": "average", "median": "median", "min": "minimum", "max": "maximum"}
_SHARE_IN_SQL = re.compile(r"/|avg\(.*(?:\bthen 1\b|::int| as int)")
_SLACK = 1 + 1e-9  # so that a tie rounds either way, whatever binary fractions make of it


class Measure:
    """A truth column of numbers. A `factor` takes a stated figure to the truth's own scale."""

    def __init__(self, truth: Truth, column: int, question: str = "") -> None:
        self.name = truth.columns[column]
        self.sources: Sequence[Cell] = [row[column] for row in truth.rows]
        self.label = read_label(self.name)
        self.numbers = [source for source in self.sources if isinstance(source, int | float)]
        self._truth = truth
        self._asked = read_label(question)
        self._tolerance = truth.tolerance.get(self.name, 0)
        self._words = stems(self.name)
        self._sql = selected_expression(truth.sql, self.name)
        self._exact = truth.kinds[column] == "integer"
        self.whole = self._exact or all(number == int(number) for number in self.numbers)
        amount = self._words & (UNITS if self._sql.startswith("count(") else _AMOUNTS)  # refunds can be counted
        self.counts = self._exact and self.additive and not amount & _AMOUNTS

    @cached_property
    def aspects(self) -> frozenset[str]:
        """Those of its name, and of the SQL that worked it out."""
        calls = set(re.findall(r"(\w+)\(", self._sql))
        found = {aspect for call, aspect in _SQL_ASPECTS.items() if call in calls}
        found |= {"distinct"} if "distinct" in self._sql else set()
        return self.label.aspects | found | ({"share"} if self.label.percent or self._words & _RATES else set())

    @cached_property
    def additive(self) -> bool:
        """A count or a sum, so that no rows at all make 0."""
        if self.aspects - {"distinct", "gross", "net", "planned"} or self._words & (_RATES | {"per"}):
            return False
        if self.label.total or self.label.counts or re.search(r"\b(?:count|count_if|sum)\(", self._sql):
            return not re.search(r"/\W*(?:count|sum|nullif)", self._sql)
        # Small fractional values under a name that says nothing, such as occupancy, are seldom sums.
        summable = self.whole or self._words & _AMOUNTS or any(abs(number) > 100 for number in self.numbers)
        return bool(summable) and not self._words & _LEVELS and "/" not in self._sql

    @cached_property
    def is_total(self) -> bool:
        """Known to be one, by its name, its SQL or the question. Plain `salary` could be an average."""
        summed = bool(re.search(r"\b(?:sum|count)\(", self._sql)) and "/" not in self._sql
        if not self._truth.sql and "average" not in self._asked.aspects:
            plural = self.name.lower().endswith("s") and not self._words & (UNITS | _LEVELS)
            summed = self.counts or plural or self._asked.total
        return self.additive and bool(self.label.total or summed)

    @cached_property
    def is_average(self) -> bool:
        """And not one of totals."""
        return "average" in self.aspects and not (self.label.total or self._asked.total or "total" in self._sql)

    @cached_property
    def is_rate(self) -> bool:
        return self._is_percent or bool(self._words & _RATES)

    @cached_property
    def may_be_percent(self) -> bool:
        small = all(abs(number) <= 100 for number in self.numbers)
        return self.is_rate or (small and not self._words & _AMOUNTS and not (self._exact and self.additive))

    def factors(self, header: str, unit: str) -> list[float]:
        """The scales that a column may keep, likeliest first."""
        factors = [1.0, header_scale(header), 1 / header_scale(self.name)]
        if self.may_be_percent and unit != "money":
            fraction = self._is_fraction and unit == "percent"
            factors = [] if fraction else factors
            if not self._is_percent and (unit == "percent" or self.is_rate or self._within_one):
                factors.append(0.01)
            if not unit and not self._is_fraction and (self._is_percent or not self._within_one):
                factors.append(100)
        if self._words & _FALLS:
            factors += [-factor for factor in factors]
        return list(dict.fromkeys(factors))

    def check(self, cell: Cell, row: int, factor: float, label: Label) -> Status:
        source = self.sources[row]
        if cell == source and factor == 1 and not isinstance(cell, bool):
            return "right"
        figure = read_figure(cell)
        if figure is None:
            if is_blank(cell):
                return "right" if source is None or (source == 0 and (self.additive or self._exact)) else "missing"
            return "wrong" if isinstance(cell, bool) or any(map(str.isdigit, cell_text(cell))) else "missing"
        right = isinstance(source, int | float) and self.meets(figure, source, factor, label.percent)
        return "right" if right else "wrong"

    def meets(self, figure: Figure, source: float, factor: float, percent: bool = False) -> bool:
        if figure.hedge and not self.meets(figure.hedge, source, factor, percent):
            return False
        if figure.scale > 1 and factor > 1:
            factor = 1  # "$12k" under "Revenue ($k)"
        value = -abs(figure.value) if figure.falling and self._signed else figure.value
        miss, step = abs(value * factor - source), figure.step * abs(factor)
        if miss <= self._tolerance * _SLACK + abs(source) * 1e-15:
            return True
        if figure.scale == 1e6 and not figure.unit and abs(value / 1e6 - source) <= step / 2e6 * _SLACK:
            return self.meets(figure._replace(value=value / 1e6, step=step / 1e6, scale=1), source, 1)  # metres
        if source == 0:
            return False
        magnitude = 10.0 ** math.floor(math.log10(abs(source)))
        if not self.whole and miss <= magnitude * 5e-7:
            return True
        if step < self._stored_step:
            return miss <= self._stored_step / 2 * _SLACK
        whole_percent = (percent or figure.unit == "percent" or self._is_percent or factor == 0.01) and step <= (
            1 if factor == 100 else abs(factor)
        )
        return miss <= step / 2 * _SLACK + abs(source) * 1e-15 and (step <= magnitude / 10 * _SLACK or whole_percent)

    def is_near(self, figure: Figure, row: int, factor: float) -> bool:
        """Close enough to be a wrong attempt at this measure, and not some other figure."""
        source = self.sources[row]
        if not isinstance(source, int | float):
            return False
        return abs(figure.value * factor - source) <= max(abs(source) / 4, 1 if self.counts else 0)

    def is_timed_otherwise(self, words: str) -> bool:
        """Whether words give one unit of time, and the measure's name another."""
        stated, own = time_units(words), time_units(self.name)
        return bool(stated and own and not stated & own)

    def closest_row(self, value: float) -> int:
        at = bisect_left(self._ascending, (value, 0))
        return min(self._ascending[max(at - 1, 0) : at + 1], key=lambda one: abs(one[0] - value), default=(0, 0))[1]

    def is_gap(self, cell: Cell) -> bool:
        """Whether a cell says nothing about a key that the truth lacks."""
        figure = read_figure(cell)
        if figure is None:
            # A word such as "closed" is no figure, but a multiset is compared row for row.
            return is_blank(cell) or not (self._truth.multiset or any(map(str.isdigit, cell_text(cell))))
        return self.additive and figure.value == 0 and figure.unit != "percent" and not figure.hedge

    def show(self, row: int) -> str:
        source = self.sources[row]
        return "blank" if source is None else f"{source:.10g}" if isinstance(source, float) else cell_text(source)

    @cached_property
    def _ascending(self) -> list[tuple[float, int]]:
        return sorted((source, row) for row, source in enumerate(self.sources) if isinstance(source, int | float))

    @cached_property
    def _within_one(self) -> bool:
        return all(abs(number) <= 1 for number in self.numbers)

    @cached_property
    def _is_fraction(self) -> bool:
        """Known to be one, so that 0.27% is not taken for 0.27."""
        named = self._words & (_FRACTIONS if self._sql else _RATES)
        return self._within_one and not self._is_percent and bool(_SHARE_IN_SQL.search(self._sql) or named)

    @cached_property
    def _is_percent(self) -> bool:
        return self.label.percent or bool(re.search(r"\b100(?:\.0*)? ?\*|\* ?100\b", self._sql))

    @cached_property
    def _signed(self) -> bool:
        return "change" in self.aspects or any(number < 0 for number in self.numbers)

    @cached_property
    def _stored_step(self) -> float:
        """The last digit that the truth has, when a file or its SQL has rounded it."""
        digits = rounding_digits(self._sql)
        if self._exact or (digits is None and not self._truth.from_file):
            return 0
        steps = [figure.step for number in self.numbers if (figure := read_figure(float(number)))]
        return min(steps, default=0) if digits is None else 10.0**-digits


class NameMeasure(Measure):
    """A truth column of text, dates or booleans that is not a key. It is read as keys are."""

    def __init__(self, truth: Truth, column: int, names: KeyColumn) -> None:
        super().__init__(truth, column)
        self.names = names
        self.counts = self.additive = self.may_be_percent = False

    def factors(self, header: str, unit: str) -> list[float]:
        return [1]

    def check(self, cell: Cell, row: int, factor: float, label: Label) -> Status:
        part = self._read(cell)
        return "right" if part == self.names.parts[row] else "missing" if part is None else "wrong"

    def is_near(self, figure: Figure, row: int, factor: float) -> bool:
        return False

    def is_gap(self, cell: Cell) -> bool:
        return is_blank(cell)

    def show(self, row: int) -> str:
        return self.names.show(self.names.parts[row])

    def _read(self, cell: Cell) -> Part:
        part = self.names.read_column([cell], self.name)[0]
        return self.names.in_year(part, None) if isinstance(self.names, PeriodKey) else part


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and names_missing_group(tokens(cell), frozenset()))
