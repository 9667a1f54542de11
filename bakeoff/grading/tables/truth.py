"""Indexes a truth for grading: its key columns, its measures and its rows by key."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import Truth
from bakeoff.grading.tables.keys import BooleanKey, KeyColumn, KeyPart, NumberKey
from bakeoff.grading.tables.measures import Measure, NameMeasure
from bakeoff.grading.tables.period_keys import PeriodKey, at_grain, grain_named, grains_of_days, numbered_period
from bakeoff.grading.tables.sql_hints import column_hints
from bakeoff.values.periods import Period, read_period
from bakeoff.values.words import AVERAGING, CALENDAR, TOTALLING, cell_text, stems, vocabulary

Key = tuple[KeyPart, ...]

_LONGEST_QUESTION = 2000
_MOST_ROWS_TO_CACHE = 200
_NAMING = vocabulary("id hour")
_MEASURING = vocabulary("count cnt n num number per min max") | TOTALLING | AVERAGING


class TruthIndex:
    def __init__(self, truth: Truth, question: str) -> None:
        self.truth = truth
        self.question = question[-_LONGEST_QUESTION:]
        self.asked = stems(self.question)
        self.size = len(truth.rows)
        self._hints = column_hints(truth.sql, truth.columns)
        keyed = self._key_positions()
        self.keys = _join_year([self._key_column(at) for at in keyed], self)
        self.measures = [self._measure(at) for at in range(len(truth.columns)) if at not in keyed]
        self.row_keys: list[Key] = list(zip(*(key.parts for key in self.keys), strict=True)) or [()] * self.size
        rows = defaultdict(list)
        for row, key in enumerate(self.row_keys):
            rows[key].append(row)
        self.rows: dict[Key, list[int]] = dict(rows)
        # No rows, or one row of NULL or 0. An answer meets it by saying that there are none.
        cells = (cell for row in truth.rows for cell in row)
        self.is_empty = self.size <= 1 and all(cell is None or str(cell) in ("0", "0.0") for cell in cells)

    def show(self, key: Key) -> str:
        return ", ".join(column.show(part) for column, part in zip(self.keys, key, strict=True))

    def is_blank(self, key: Key) -> bool:
        return all(part == column.missing_group for column, part in zip(self.keys, key, strict=True))

    @cached_property
    def sorting_measure(self) -> Measure | None:
        """The measure that an ordered truth is sorted by, if any is."""
        sql_tells = any(hint.sorts for hint in self._hints)
        for measure in self.measures:
            numbers = measure.numbers
            in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
            looks_sorted = in_order and (len(set(numbers)) > 1 or len(self.measures) == 1)
            if numbers and (measure.hint.sorts if sql_tells else looks_sorted):
                return measure
        return None

    @cached_property
    def standings(self) -> Sequence[int]:
        """For each row of an ordered truth, the position of the first row that it ties with."""
        measure = self.sorting_measure
        if self.truth.standings or not measure:
            return self.truth.standings or range(self.size)
        first = {source: row for row, source in reversed(list(enumerate(measure.truth_cells)))}
        return [first[source] for source in measure.truth_cells]

    def _cells(self, at: int) -> list[Cell]:
        return [row[at] for row in self.truth.rows]

    def _key_positions(self) -> list[int]:
        """Which columns are keys. `expect` makes every number a measure, but a year or an id really names a row."""
        truth = self.truth
        keyed = [at for at, name in enumerate(truth.columns) if name in truth.key]
        if not truth.multiset:
            return keyed
        whole = [at for at, kind in enumerate(truth.kinds) if kind == "integer" and at not in keyed]
        naming = [at for at in whole if self._names_rows(at)]
        if not keyed and not naming and whole[:1] == [0] and len(set(self._cells(0))) == self.size > 1:
            naming = [0] if len(truth.columns) > 1 and not self._hints[0].calls and "(" not in truth.columns[0] else []
        return sorted(keyed + naming)

    def _names_rows(self, at: int) -> bool:
        name = self.truth.columns[at]
        if self._hints[at].part or name.lower() in ("hour", "weekday", "dow"):
            return True
        if stems(name) & _MEASURING or name.lower().endswith("s"):
            return False
        return self._periods(at) is not None or (self.size > 1 and bool(stems(name) & _NAMING))

    def _periods(self, at: int) -> list[Period | None] | None:
        name, cells = self.truth.columns[at], self._cells(at)
        named = grain_named(self._hints[at].part or name)
        if self.truth.kinds[at] in ("integer", "number") and not named:
            return None
        periods: list[Period | None] = []
        for cell in cells:
            periods.append(None if cell is None else numbered_period(cell, named) or read_period(cell_text(cell)))
            if periods[-1] is None and cell is not None:
                return None
        grains = {period.grain for period in periods if period}
        if grains == {"day"}:
            return self._coarsened(periods, at)
        return periods if grains == {"day", "moment"} or (len(grains) == 1 and "span" not in grains) else None

    def _coarsened(self, days: list[Period | None], at: int) -> list[Period | None]:
        """Reads dates as the months, weeks or other periods that date_trunc cut them to."""
        distinct = {day for day in days if day}
        possible = grains_of_days(distinct)
        named = (grain_named(self._hints[at].words), grain_named(self.truth.columns[at]))
        unnamed = possible[0] if len(distinct) > (2 if possible[0] == "week" else 1) else "day"
        grain = next((grain for grain in named if grain in possible), unnamed)
        return [day and at_grain(day, grain) for day in days]

    def _key_column(self, at: int) -> KeyColumn:
        name, kind, cells = self.truth.columns[at], self.truth.kinds[at], self._cells(at)
        aliases, about = self.truth.aliases, self._hints[at].part
        if periods := self._periods(at):
            return PeriodKey(name, periods, aliases, self.question, about)
        if kind in ("integer", "number", "boolean"):
            return (BooleanKey if kind == "boolean" else NumberKey)(name, cells, aliases, self.question, about)
        return KeyColumn(name, [cell_text(cell) or None for cell in cells], aliases, self.question)

    def _measure(self, at: int) -> Measure:
        if self.truth.kinds[at] in ("integer", "number"):
            return Measure(self.truth, at, self._hints[at])
        return NameMeasure(self.truth, at, self._key_column(at))


def index_of(truth: Truth, question: str) -> TruthIndex:
    """Every model and repeat of a case shares one index, unless it is too large to keep."""
    if len(truth.rows) > _MOST_ROWS_TO_CACHE:
        return TruthIndex(truth, question)
    return _cached_index(truth.model_dump_json(), question)


@lru_cache(maxsize=128)
def _cached_index(truth_json: str, question: str) -> TruthIndex:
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
