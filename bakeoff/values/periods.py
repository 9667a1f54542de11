"""Reads years, quarters, months, weeks, days and moments, in any ordinary spelling."""

import re
from datetime import UTC, date, timedelta
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from dateutil import parser

from bakeoff.values.words import tokens

Grain = Literal["year", "quarter", "month", "week", "day", "moment", "span"]

_CALENDAR = parser.parserinfo()
_LEAP_YEAR = 2000  # stands in for a year that is not given


class Period(NamedTuple):
    """Named by its start, in UTC if it gives an offset. A numbered week with no year has month 0."""

    grain: Grain
    year: int | None = None
    month: int = 1
    day: int = 1  # or the number of a week that has no year
    clock: str = ""

    @property
    def start(self) -> date:
        return date(self.year or _LEAP_YEAR, self.month or 1, self.day if self.month else 1)

    def in_year(self, year: int) -> "Period":
        try:
            start = date(year, self.month, self.day) if self.month else date.fromisocalendar(year, self.day, 1)
        except ValueError:
            return Period("span")
        return Period(self.grain, start.year, start.month, start.day, self.clock)

    def __str__(self) -> str:
        year = f" {self.year}" if self.year else ""
        if self.grain == "quarter":
            return f"Q{(self.month + 2) // 3}{year}"
        if self.grain == "year" or not self.month:
            return year.strip() or f"Week {self.day}"
        month = _CALENDAR.MONTHS[self.month - 1][-1]
        day = f"{self.day} {month}{year} {self.clock}".strip()
        return month + year if self.grain == "month" else f"Week of {day}" if self.grain == "week" else day


class PeriodMention(NamedTuple):
    period: Period
    start: int
    end: int


_NAME = f"(?P<name>{'|'.join(name for names in _CALENDAR.MONTHS for name in reversed(names))})(?![a-z])\\.?"
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_ANY_YEAR = r"(?:FY ?)?(?P<year>(?:1[89]|2[01])\d\d|['’‘]\d\d|(?<=FY)\d\d)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_CLOCK = (
    r"(?:(?:T|,? (?:at )?)(?P<clock>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)"
    r"(?:\.\d{1,9})?(?: ?(?:UTC|GMT|Z))?(?: ?(?P<offset>[-+−](?:\d\d:?\d\d|\d\d?(?![\d:]))))?)?"
)
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_GAP = r"(?: of |[-–/,_ ]{0,3})"
_SPELLINGS = (
    rf"(?P<year>\d{{4}})[-/._]{_MONTH}[-/._]{_DAY}{_CLOCK}",
    rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{{4}}|\d\d){_CLOCK}",
    rf"{_YEAR}{_GAP}W(?:eek|k)? ?(?P<week>\d\d?)",
    rf"W(?:eek|k)?[ _]?(?P<week>\d\d?)(?:{_GAP}{_YEAR})?",
    rf"{_ANY_YEAR}{_GAP}Q(?P<quarter>[1-4])",
    rf"Q(?:uarter |tr ?)?(?P<quarter>[1-4])(?:{_GAP}{_ANY_YEAR})?",
    rf"(?P<quarter>{'|'.join(_ORDINALS)}) quarter(?:{_GAP}{_ANY_YEAR})?",
    rf"{_NAME}[- ]?{_DAY}(?:,? |,|-){_YEAR}{_CLOCK}",
    rf"{_DAY}(?: of |[- ])?{_NAME},?[- ]?{_YEAR}{_CLOCK}",
    rf"{_NAME}{_GAP}{_ANY_YEAR}",
    rf"{_YEAR}{_GAP}{_NAME}",
    rf"{_NAME}[- ]{_DAY}",
    rf"{_DAY}(?: of |[- ]){_NAME}(?:-(?P<year>\d\d))?",
    rf"{_YEAR}(?:[-/_]|-?M){_MONTH}",
    rf"{_MONTH}[-/]{_YEAR}",
    _NAME,
    rf"(?:[FC]Y ?)?{_YEAR}",
)
# Every spelling starts in one of these ways, and trying them first spares most words and figures the rest.
_LIKELY_START = (
    r"(?=\d{4}|['’‘]\d|\d\d?(?:[-/]\d|\.\d\d?[-/.]|[- ]?[a-z])|[wq]|[fc]y|first|second|third|fourth|"
    + "|".join(names[0] for names in _CALENDAR.MONTHS)
    + ")"
)
# In running text these are more likely to be figures, so they are read only as a whole cell.
_CELL_SPELLINGS = (
    rf"{_YEAR}[. ]?(?P<month>1[0-2]|0[1-9])",
    rf"{_MONTH}[. ]{_YEAR}",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)",
    r"Q(?P<quarter>[1-4])[-/ ](?P<year>\d\d)",
    r"(?P<quarter>[1-4])Q ?(?P<year>\d{4}|\d\d)",
    r"FY ?(?P<year>\d\d)",
)
_RANGE = re.compile(r" ?(?:[-–—→]|to|through|until) ?", re.IGNORECASE)
_TO_DAY = re.compile(rf" ?[-–—] ?(\d\d?)(?:,? {_YEAR})?\W*")
_FROM_DAY = re.compile(r"(?:week of )?(\d\d?) ?[-–—] ?", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WEEK_WORDS = {"week", "wk", "w", "c", "wc", "starting", "beginning", "commencing", "ending"}
_OTHER_WORDS = {"of", "the", "in", "on", "month", "quarter", "year", "day", "partial", "mtd", "qtd", "ytd"}


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(spelling, re.IGNORECASE | re.ASCII) for spelling in _SPELLINGS + _CELL_SPELLINGS]


@cache
def _any_spelling() -> re.Pattern[str]:
    either = re.sub(r"\?P<\w+>", "?:", "|".join(_SPELLINGS))
    start = rf"(?=[a-z0-9'’‘])(?<![a-z0-9$€£])(?<!\d[.,]){_LIKELY_START}"
    return re.compile(rf"{start}(?:{either})(?![a-z0-9%]|[.,]\d)", re.IGNORECASE | re.ASCII)


def find_periods(text: str) -> list[PeriodMention]:
    found = []
    for match in _any_spelling().finditer(text):
        verb = match[0] == "may" and " " in text
        if not verb and (period := _read_whole(match[0], False)):
            found.append(PeriodMention(period, *match.span()))
    return found


@lru_cache(maxsize=4096)
def read_period(text: str, day_first: bool = False) -> Period | None:
    """The period that a cell names, when it names nothing else."""
    if len(text) > 80:
        return None
    if period := _read_whole(text.strip(), day_first):
        return period
    period = _read_phrase(" ".join(_BRACKETS.sub(" ", text).split()), day_first)
    bracketed = _BRACKETS.search(text)
    inner = _read_phrase(bracketed[1], day_first) if bracketed else None
    if period and inner and inner.grain == "year" and inner.year and not period.year:
        return period.in_year(inner.year)
    if inner and inner.grain in ("day", "week") and period and period.grain == "week":
        return inner._replace(grain="week")  # "Week 1 (Mar 3)" may be numbered from anywhere
    return period


def _read_phrase(text: str, day_first: bool) -> Period | None:
    found = find_periods(text)
    if not found:
        return None
    period = _read_whole(text[found[0].start : found[0].end], day_first) or found[0].period
    before, after = text[: found[0].start], text[found[0].end :]
    if len(found) == 2 and _RANGE.fullmatch(text[found[0].end : found[1].start]):
        return _span(period, found[1].period)
    if period.grain == "day" and (to_day := _TO_DAY.fullmatch(after)):
        start = period.in_year(int(to_day["year"])) if to_day["year"] else period
        return start._replace(grain="week" if int(to_day[1]) - period.day in (4, 6) else "span")
    if period.grain == "day" and (from_day := _FROM_DAY.fullmatch(before)):
        first = int(from_day[1])
        return period._replace(grain="week", day=first) if first and period.day - first in (4, 6) else Period("span")
    words = {word for word in tokens(f"{before} {after}") if _CALENDAR.weekday(word) is None}
    if not words <= _WEEK_WORDS | _OTHER_WORDS:
        return None
    if words & _WEEK_WORDS and period.grain == "day":
        return week_ending(period) if "ending" in words else period._replace(grain="week")
    return period


def week_ending(day: Period) -> Period:
    start = day.start - timedelta(days=6)
    return Period("week", day.year and start.year, start.month, start.day)


def _span(first: Period, last: Period) -> Period:
    if last.year and not first.year:
        first = first.in_year(last.year - (first.month > last.month))
    if first.grain == last.grain == "month" and first.month % 3 == 1 and last.month == first.month + 2:
        return first._replace(grain="quarter" if first.year == (last.year or first.year) else "span")
    if first.grain == last.grain == "day" and (last.start - first.start).days % 366 in (4, 6):
        return first._replace(grain="week")
    return Period("span")


@lru_cache(maxsize=4096)
def _read_whole(text: str, day_first: bool) -> Period | None:
    for pattern in _patterns():
        if match := pattern.fullmatch(text):
            try:
                return _build({name: part for name, part in match.groupdict().items() if part}, day_first)
            except (ValueError, OverflowError):
                return None
    return None


def _build(parts: dict[str, str], day_first: bool) -> Period:
    year = int(parts["year"].lstrip("'’‘")) if "year" in parts else None
    if year is not None and year < 100:
        year = _CALENDAR.convertyear(year)
    if "week" in parts:
        week = Period("week", None, 0, int(parts["week"]))
        return week.in_year(year) if year else week
    if quarter := parts.get("quarter"):
        return Period("quarter", year, 3 * (_ORDINALS.get(quarter.lower()) or int(quarter)) - 2)
    month, day = _CALENDAR.month(parts.get("name", "")) or int(parts.get("month", 0)), int(parts.get("day", 0))
    if "first" in parts:
        month, day = int(parts["first"]), int(parts["second"])
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    elif not day:
        return Period("month", year, month) if month else Period("year", year)
    date(year or _LEAP_YEAR, month, day)  # refuses 30 February
    clock = _clock(parts.get("clock", ""))
    if year and "offset" in parts:
        utc = parser.parse(f"{year:04}-{month:02}-{day:02} {parts['clock']} {parts['offset'].replace('−', '-')}")
        utc = utc.astimezone(UTC)
        year, month, day, clock = utc.year, utc.month, utc.day, _clock(utc.time().isoformat())
    return Period("moment" if clock else "day", year, month, day, clock)


@lru_cache(maxsize=4096)
def _clock(text: str) -> str:
    clock = parser.parse(text).time().isoformat() if text else ""
    return "" if clock == "00:00:00" else clock
