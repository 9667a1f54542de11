"""Parsers for a column of dates or timestamps."""

import re
from collections.abc import Collection
from typing import get_args

from bakeoff.datasets.column_parsers import ColumnParser, all_match, matches
from bakeoff.datasets.connection import literal
from bakeoff.datasets.source import DateOrder

_ZONE = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|UTC|GMT|(?:UTC|GMT)?([-+])(\d\d):?(\d\d)?)$"
_ZONED = re.compile(_ZONE)
_TIME = re.compile(r"(T| at |,? +)\d\d?:\d\d(:\d\d)?(\.\d{1,9})?( ?[AP]M)?$", re.I | re.A)
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)", re.A)
_WORDS = {
    "%b": "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec",
    "%B": "january|february|march|april|june|july|august|september|october|november|december",
    "%a": "mon|tue|wed|thu|fri|sat|sun",
    "%A": "(mon|tues|wednes|thurs|fri|satur|sun)day",
}
_NAMED = re.compile(r"(%[aA],? )?(%d\.?[-/ ]?%[bB][-/ .,]*%[yY]|%[bB][-. ]+%d[-, ]+%[yY]|%Y[-/ ]%[bB][-/ ]%d)")
_ORDINAL = r"(\d)(?:st|nd|rd|th)\b|(Sep)t\b"
_SERIAL = r"[1-7]\d{4}(\.\d+)?"
_COMPACT = r"(19|20)\d{6}( \d\d:\d\d:\d\d)?"


def date_parsers(cells: Collection[str], expected: DateOrder | None) -> list[ColumnParser]:
    """The ways that all of `cells` are dates: one for each order of day, month and year that they allow."""
    zoned = any(map(_ZONED.search, cells))
    has_ordinals = any(re.search(_ORDINAL, cell) for cell in cells)
    local = {re.sub(_ORDINAL, r"\1\2", _ZONED.sub(r"\1", cell)) for cell in cells} if zoned or has_ordinals else cells
    parsers: dict[frozenset[str], ColumnParser] = {}
    for order in get_args(DateOrder):
        if formats := _formats(local, order):
            if order == "year-first" != expected and parsers and not _years_lead(local):
                continue
            parsers.setdefault(formats, _parser(formats, order, zoned, has_ordinals))
    return list(parsers.values())


def order_of(cell: str) -> list[DateOrder]:
    """The orders in which one cell is a date."""
    return [order for order in get_args(DateOrder) if _format(cell, order)]


def coded_date_parsers(cells: Collection[str]) -> list[ColumnParser]:
    """Dates that look like numbers, and so are read only when `types` asks: 20240131, or a spreadsheet's 45322."""
    if all_match(_COMPACT, cells):
        return [
            ColumnParser("TIMESTAMP", matches(_COMPACT), lambda c: f"try_strptime({c}, ['%Y%m%d', '%Y%m%d %H:%M:%S'])")
        ]
    if all_match(_SERIAL, cells):
        since = "TIMESTAMP '1899-12-30' + to_seconds(round(TRY_CAST({} AS DOUBLE) * 86400))"
        return [ColumnParser("TIMESTAMP", matches(_SERIAL), since.format)]
    return []


def _formats(cells: Collection[str], order: DateOrder) -> frozenset[str] | None:
    formats = set()
    for cell in cells:
        if not (found := _format(cell, order)):
            return None
        formats.add(found)
    return frozenset(formats)


def _format(cell: str, order: DateOrder) -> str | None:
    """The strptime format of one cell."""
    clock = ""
    if time := _TIME.search(cell):
        gap, seconds, fraction, half = time.groups()
        clock = gap + ("%I:%M" if half else "%H:%M") + (":%S" if seconds else "") + (".%n" if fraction else "")
        clock += half[:-2] + "%p" if half else ""
        cell = cell[: time.start()]
    numeric = _NUMERIC.fullmatch(cell)
    day = _numeric_format(*numeric.groups(), order=order) if numeric else _named_format(cell)
    return day and day + clock


def _numeric_format(*parts: str, order: DateOrder) -> str | None:
    first, separator, middle, last = parts
    fields = "ymd" if len(first) == 4 else {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}[order]
    part = dict(zip(fields, (first, middle, last), strict=True))
    if len(part["y"]) == 1 or not 1 <= int(part["m"]) <= 12 or not 1 <= int(part["d"]) <= 31:
        return None
    if separator == "." and len(first + middle + last) < 6:  # 1.2.10 is a version
        return None
    return separator.join("%Y" if len(part[field]) == 4 else f"%{field}" for field in fields)


def _named_format(cell: str) -> str | None:
    if len(cell) > 32 or "%" in cell:
        return None
    short = iter(("%d", "%y"))

    def code(match: re.Match[str]) -> str:
        text = match[0]
        if text.isdigit():
            return "%Y" if len(text) == 4 else next(short, "?") if len(text) <= 2 else "?"
        return next((spelled for spelled, words in _WORDS.items() if re.fullmatch(words, text, re.I)), "?")

    spelled = re.sub(r"[0-9]+|[A-Za-z]+", code, cell)
    return spelled if _NAMED.fullmatch(spelled) else None


def _years_lead(cells: Collection[str]) -> bool:
    """Whether 24-01-15 may start with its year: years vary no more than days do."""
    parts = [match for cell in cells if (match := _NUMERIC.match(cell))]
    return len({part[1] for part in parts}) <= len({part[4] for part in parts})


def _parser(formats: frozenset[str], order: DateOrder, zoned: bool, has_ordinals: bool) -> ColumnParser:
    type_name = "TIMESTAMP" if any("%M" in spelled for spelled in formats) else "DATE"

    def value(cell: str) -> str:
        local = rf"regexp_replace({cell}, {literal(_ZONE)}, '\1')" if zoned else cell
        local = rf"regexp_replace({local}, {literal(_ORDINAL)}, '\1\2', 'g')" if has_ordinals else local
        # %Y would take 24 for the year 24, so formats with %y go first. DuckDB's %z lets 31 February through.
        ordered = sorted(formats, key=lambda spelled: ("%Y" in spelled, spelled))
        moment = f"coalesce({', '.join(f'try_strptime({local}, {literal(spelled)})' for spelled in ordered)})"
        if zoned:
            sign, hours, minutes = (f"regexp_extract({cell}, {literal(_ZONE)}, {group})" for group in (2, 3, 4))
            moment += f" - to_minutes(({sign} || '0' || {hours})::INT * 60 + ({sign} || '0' || {minutes})::INT)"
        return f"CAST({moment} AS {type_name})"

    def fits(cell: str) -> str:
        return f"({value(cell)} >= DATE '1000-01-01' OR starts_with({cell}, '0001-01-01'))"

    ordered = any(re.match(r"%[dmy].%[dm]", spelled) for spelled in formats)
    notes = ["has time zones, and is stored in UTC"] * zoned
    notes += ["has two-digit years, read as 1969 to 2068"] * any("%y" in spelled for spelled in formats)
    return ColumnParser(type_name, fits, value, order if ordered else None, "; it ".join(notes) or None)
