"""A truth made ready to look things up in: its key columns, its measures and its rows by key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import Truth
from bakeoff.grading.matching.keys import BooleanKey, KeyColumn, NumberKey, Part
from bakeoff.grading.matching.measures import Measure, NameMeasure
from bakeoff.grading.matching.period_keys import PeriodKey, at_grain, grain_named, grains_of_days, numbered_period
from bakeoff.grading.matching.truth_sql import selected_expression
from bakeoff.grading.reading.periods import Period, read_period
from bakeoff.grading.reading.words import CALENDAR, COUNTING, TOTALLING, cell_text, read_label, stems, vocabulary

Key = tuple[Part, ...]

_LONGEST_QUESTION = 2000
_MOST_ROWS_KEPT = 200
_NAMING = vocabulary("id hour")
_FILTERED = re.compile(r"\b(?:where|having|when|count_if)\b", re.IGNORECASE)


class TruthIndex:
    def __init__(self, truth: Truth, question: str) -> None:
        self.truth = truth
        self.question = question[-_LONGEST_QUESTION:]
        self.asked = stems(self.question)
        self.size = len(truth.rows)
        keyed = self._key_positions()
        self.keys = _join_year([self._key_column(at) for at in keyed], self)
        self.measures = [self._measure(at) for at in range(len(truth.columns)) if at not in keyed]
        self.row_keys: list[Key] = list(zip(*(key.parts for key in self.keys), strict=True)) or [()] * self.size
        rows = defaultdict(list)
        for row, key in enumerate(self.row_keys):
            rows[key].append(row)
        self.rows: dict[Key, list[int]] = dict(rows)
        self.nouns = frozenset().union(*(key.nouns for key in self.keys))
        self.counted = self._counted()

    def show(self, key: Key) -> str:
        return ", ".join(column.show(part) for column, part in zip(self.keys, key, strict=True))

    def _counted(self) -> frozenset[str]:
        """The question's word for the truth's one count, if it names nothing else: "tickets per category"."""
        asked = read_label(self.question)
        topic = asked.subject - self.nouns - CALENDAR
        named = any(stems(measure.name) & self.asked - COUNTING - TOTALLING for measure in self.measures)
        narrowed = asked.aspects or _FILTERED.search(self.truth.sql or "")
        single = len(topic) == 1 == sum(measure.counts for measure in self.measures)
        return topic if single and not (named or narrowed) else frozenset()

    def _cells(self, at: int) -> list[Cell]:
        return [row[at] for row in self.truth.rows]

    def _key_positions(self) -> list[int]:
        """`expect` makes every number a measure, but a person names rows by their year or id."""
        truth = self.truth
        keyed = [at for at, name in enumerate(truth.columns) if name in truth.key]
        if not truth.multiset:
            return keyed
        whole = [at for at, kind in enumerate(truth.kinds) if kind == "integer" and at not in keyed]
        naming = [at for at in whole if self._names_rows(at)]
        if not keyed and not naming and whole[:1] == [0] and len(set(self._cells(0))) == self.size > 1:
            naming = (
                [0] if len(truth.columns) > 1 and "(" not in selected_expression(truth.sql, truth.columns[0]) else []
            )
        return sorted(keyed + naming)

    def _names_rows(self, at: int) -> bool:
        name = self.truth.columns[at]
        label = read_label(name)
        if label.counts or label.total or label.aspects or "per" in stems(name) or name.lower().endswith("s"):
            return False
        return self._periods(at) is not None or (self.size > 1 and bool(stems(name) & _NAMING))

    def _periods(self, at: int) -> list[Period | None] | None:
        name, cells = self.truth.columns[at], self._cells(at)
        named = grain_named(name)
        if self.truth.kinds[at] in ("integer", "number") and not named:
            return None
        periods: list[Period | None] = []
        for cell in cells:
            periods.append(None if cell is None else numbered_period(cell, named) or read_period(cell_text(cell)))
            if periods[-1] is None and cell is not None:
                return None
        grains = {period.grain for period in periods if period}
        if grains == {"day"}:
            return self._coarsened(periods, name)
        return periods if grains == {"day", "moment"} or (len(grains) == 1 and "span" not in grains) else None

    def _coarsened(self, days: list[Period | None], name: str) -> list[Period | None]:
        """A column of dates that date_trunc made is a column of months, or whatever it was cut to."""
        distinct = {day for day in days if day}
        possible = grains_of_days(distinct)
        named = (grain_named(selected_expression(self.truth.sql, name)), grain_named(name))
        unnamed = possible[0] if len(distinct) > (2 if possible[0] == "week" else 1) else "day"
        grain = next((grain for grain in named if grain in possible), unnamed)
        return [day and at_grain(day, grain) for day in days]

    def _key_column(self, at: int) -> KeyColumn:
        name, kind, cells = self.truth.columns[at], self.truth.kinds[at], self._cells(at)
        if periods := self._periods(at):
            return PeriodKey(name, periods, self.truth.aliases, self.question)
        if kind in ("integer", "number", "boolean"):
            return (BooleanKey if kind == "boolean" else NumberKey)(name, cells, self.truth.aliases, self.question)
        return KeyColumn(name, [cell_text(cell) or None for cell in cells], self.truth.aliases, self.question)

    def _measure(self, at: int) -> Measure:
        if self.truth.kinds[at] in ("integer", "number"):
            return Measure(self.truth, at, self.question)
        return NameMeasure(self.truth, at, self._key_column(at))


def index_of(truth: Truth, question: str) -> TruthIndex:
    """Every model and repeat of a case shares one index, unless it is too large to keep."""
    if len(truth.rows) > _MOST_ROWS_KEPT:
        return TruthIndex(truth, question)
    return _kept_index(truth.model_dump_json(), question)


@lru_cache(maxsize=128)
def _kept_index(truth_json: str, question: str) -> TruthIndex:
    return TruthIndex(Truth.model_validate_json(truth_json), question)


def _join_year(keys: Sequence[KeyColumn], index: TruthIndex) -> list[KeyColumn]:
    """A year and a month in two columns are one key."""
    periods = [key for key in keys if isinstance(key, PeriodKey)]
    years = [key for key in periods if key.grain == "year"]
    finer = [key for key in periods if key.grain != "year"]
    if len(years) != 1 or len(finer) != 1 or years[0].nouns - CALENDAR - {"yr", "iso"} - finer[0].nouns:
        return list(keys)
    half_blank = any(
        (year is None) != (part is None) for year, part in zip(years[0].parts, finer[0].parts, strict=True)
    )
    if finer[0].years or half_blank:
        return list(keys)
    parts = [
        part.in_year(year.year) if isinstance(part, Period) and isinstance(year, Period) and year.year else part
        for year, part in zip(years[0].parts, finer[0].parts, strict=True)
    ]
    joined = PeriodKey(finer[0].name, parts, index.truth.aliases, index.question)
    return [joined if key is finer[0] else key for key in keys if key is not years[0]]
