"""Key columns of periods. They match in any spelling, but only at the same grain: a month is not a quarter."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from bakeoff.domain.base import Cell
from bakeoff.grading.tables.keys import KeyColumn, KeyMention, KeyPart, SummaryRow
from bakeoff.values.periods import Grain, Period, find_periods, read_period, week_ending
from bakeoff.values.words import cell_text, stems, vocabulary

_GRAIN_WORDS: dict[Grain, frozenset[str]] = {
    "day": vocabulary("day daily"),
    "week": vocabulary("week weekly wk"),
    "month": vocabulary("month monthly mo mon ym"),
    "quarter": vocabulary("quarter quarterly qtr"),
    "year": vocabulary("year yearly annual yr"),
}
_MONTHS_IN: dict[Grain, int] = {"year": 12, "quarter": 3, "month": 1}


def grain_named(text: str) -> Grain | None:
    """The finest grain that a header or a title names."""
    words = stems(text)
    return next((grain for grain, names in _GRAIN_WORDS.items() if words & names), None)


def numbered_period(cell: Cell, grain: Grain | None) -> Period | None:
    """Reads a bare number as a period: 4 is April in a column called month."""
    text = cell_text(cell)
    number = int(text) if len(text) <= 2 and text.isdecimal() else 0
    if grain == "month" and 1 <= number <= 12:
        return Period("month", None, number)
    if grain == "quarter" and 1 <= number <= 4:
        return Period("quarter", None, 3 * number - 2)
    return Period("week", None, 0, number) if grain == "week" and 1 <= number <= 53 else None


def grains_of_days(days: set[Period]) -> list[Grain]:
    """What dates could stand for, coarsest first: 2025-04-01 may be a quarter, a month, a week or a day."""
    firsts = all(day.day == 1 for day in days)
    lasts = all(day.day == monthrange(day.start.year, day.month)[1] for day in days)
    grains = [
        grain
        for grain, months in _MONTHS_IN.items()
        if (firsts or lasts) and all((day.month - firsts) % months == 0 for day in days)
    ]
    return [*grains, "week", "day"] if len({day.start.weekday() for day in days}) == 1 else [*grains, "day"]


def at_grain(period: Period, grain: Grain) -> Period:
    if grain in _MONTHS_IN:
        return Period(grain, period.year, period.month - (period.month - 1) % _MONTHS_IN[grain])
    return period._replace(grain=grain)


class PeriodKey(KeyColumn):
    @cached_property
    def grain(self) -> Grain:
        grains = {value.grain for value in self.values if isinstance(value, Period)}
        return "moment" if "moment" in grains else min(grains)

    @cached_property
    def years(self) -> set[int]:
        return {value.year for value in self.values if isinstance(value, Period) and value.year}

    def _read_column(self, cells: Sequence[Cell], header: str, title: str) -> list[KeyPart]:
        named = grain_named(header) or (self.grain if header in ("", self.name) else None)
        nouns = self.nouns | stems(header)
        parts = [numbered_period(cell, named) or self.read(cell, nouns) for cell in cells]
        readings = [self.resolve(parts, header, title)]
        if any(part not in self.values for part in readings[0]):
            # 03/04/2025 is read in whichever order fits the truth, the same way all down the column.
            other = [read_period(cell_text(cell), True) or part for cell, part in zip(cells, parts, strict=True)]
            readings.append(self.resolve(other, header, title))
        return max(readings, key=lambda reading: sum(self.in_year(part, None) in self.values for part in reading))

    def read(self, cell: Cell, nouns: frozenset[str]) -> KeyPart:
        return read_period(cell_text(cell)) or super().read(cell, nouns)

    def find(self, text: str) -> list[KeyMention]:
        if (whole := read_period(text)) and whole.grain in ("week", "quarter") and "(" not in text:
            return [KeyMention(whole, 0, len(text))]
        found = [KeyMention(*one) for one in find_periods(text) if one.period.grain != "year" or self.grain == "year"]
        return found or (super().find(text) if self._aliases else [])

    def resolve(self, parts: list[KeyPart], header: str, title: str) -> list[KeyPart]:
        periods = {part for part in parts if isinstance(part, Period) and not (self._aliases and part in self.values)}
        days = {period for period in periods if period.grain == "day"}
        resolved = self._resolve_days(days, header, title) if days else {}
        if self.grain == "quarter" == grain_named(header):
            months = {period for period in periods if period.grain == "month"}
            resolved |= {month: at_grain(month, "quarter") for month in months if month.month % 3 == 1}
        resolved |= self._resolve_moments({period for period in periods if period.grain == "moment"})
        grains = ("day", "moment") if self.grain == "moment" else (self.grain,)
        kept = (resolved.get(part, part) if isinstance(part, Period) else part for part in parts)
        return [SummaryRow.OTHER if isinstance(part, Period) and part.grain not in grains else part for part in kept]

    def _is_named_by(self, header: str) -> bool:
        return grain_named(header) == self.grain or super()._is_named_by(header)

    def recognises(self, part: KeyPart) -> bool:
        return isinstance(part, Period)

    def in_year(self, part: KeyPart, year: int | None) -> KeyPart:
        """Gives a bare "Apr" the year that the table names, or else the one that the truth leaves for it."""
        if not isinstance(part, Period):
            return part
        if not self.years:
            return part._replace(year=None)
        if part.year:
            return part
        if year:
            return part.in_year(year)
        fitting = self._without_years.get(part, [part])
        return fitting[0] if len(fitting) == 1 else SummaryRow.OTHER

    def _resolve_days(self, days: set[Period], header: str, title: str) -> dict[Period, Period]:
        if self.grain == "month" and self._are_short_years(days):
            return {day: Period("month", 2000 + day.day, day.month) for day in days}
        possible = grains_of_days(days)
        named = next((grain for grain in (grain_named(header), grain_named(title)) if grain in possible), None)
        if named is None and self.grain in possible:
            coarser = possible[0] in _MONTHS_IN and len(days) > 2 and possible[0] not in self._own_grains
            named = possible[0] if coarser else self.grain
        elif self.grain in possible and named in self._own_grains:
            named = self.grain  # the truth's own dates could be taken that way too
        if named == "week" and "end" in stems(header):
            return {day: week_ending(day) for day in days}
        return {day: at_grain(day, named or "day") for day in days}

    def _resolve_moments(self, moments: set[Period]) -> dict[Period, Period]:
        """A timestamp matches its day, unless the column has several on that day. Seconds may be left off."""
        if self.grain == "day":
            days = {moment: moment._replace(grain="day", clock="") for moment in moments}
            return days if len(set(days.values())) == len(days) else {}
        return {moment: self._by_minute[moment] for moment in moments - self.values if moment in self._by_minute}

    @cached_property
    def _by_minute(self) -> dict[Period, Period]:
        moments = [value for value in self.values if isinstance(value, Period) and value.clock]
        by_minute = {moment._replace(clock=f"{moment.clock[:5]}:00"): moment for moment in moments}
        return by_minute if len(by_minute) == len(moments) else {}

    def _are_short_years(self, days: set[Period]) -> bool:
        """Whether "Apr 25" is April 2025."""
        return all(not day.year and any(abs(2000 + day.day - year) <= 1 for year in self.years) for day in days)

    @cached_property
    def _own_grains(self) -> list[Grain]:
        own = grains_of_days({value for value in self.values if isinstance(value, Period) and value.month})
        return own[: own.index(self.grain) + 1] if self.grain in own else []

    @cached_property
    def _without_years(self) -> dict[Period, list[Period]]:
        bare = defaultdict(list)
        for value in self.values:
            if isinstance(value, Period):
                bare[value._replace(year=None)].append(value)
                if value.grain == "week":
                    bare[Period("week", None, 0, value.start.isocalendar().week)].append(value)
        return bare

    def _aliased(self, value: str, shown: Mapping[str, KeyPart]) -> list[KeyPart]:
        period = read_period(value)
        if period and period.grain == "day":
            period = at_grain(period, self.grain)
        return [period] if period and period in self.values else super()._aliased(value, shown)
