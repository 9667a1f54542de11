"""Reads figures. A figure is a number as it is written, with its unit and the precision that it shows."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from bakeoff.domain.base import Cell

Unit = Literal["", "percent", "money"]

_SYMBOLS = "$€£¥₹₩₽₺₪"
CURRENCY = rf"[{_SYMBOLS}]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|SEK|NOK|DKK|CNY|BRL|Rs\.?|kr)"
DIGITS = (
    r"\d{1,3}(?:\.\d{3}){1,8},\d{1,2}(?!\d)"  # 1.234,56
    r"|\d{1,3}(?:,\d{2}){0,8}(?:[,'’\u00a0\u202f\u2009]\d{3}){1,8}(?!\d)(?:\.\d{1,30})?"
    r"|(?:\d{1,40}(?:\.\d{1,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,2}(?!\d))?"
)
SCALES = {
    "k": 1e3,
    "thousand": 1e3,
    "m": 1e6,
    "mm": 1e6,
    "mn": 1e6,
    "million": 1e6,
    "b": 1e9,
    "bn": 1e9,
    "billion": 1e9,
}
SCALE = rf"(?i:{'|'.join(SCALES)})\b"
_LONGEST_CELL = 200
_SPACED = r"\d{1,3}(?: \d{3}){1,8}(?!\d)(?:[.,]\d+)?"
_DOTTED = r"\d{1,3}(?:\.\d{3}){2,8}(?![\d,])"
_DECIMAL_COMMA = r"\d+,(?:\d{1,2}|\d{4,})(?![\d,])"
_NUMBER = re.compile(
    rf"(?P<digits>{_SPACED}|{_DOTTED}|{_DECIMAL_COMMA}|{DIGITS}) ?(?P<scale>{SCALE})?\s?"
    r"(?P<percent>%|(?i:percent|per cent|pct)\b)?"
)
_MONEY = re.compile(rf"(?:US|[ACRS]|NZ|HK)\$|{CURRENCY}|\b(?:dollars|euros)")
_LEAD_WORDS = re.compile(r"\b(?:about|approx|approximately|around|roughly|ca|up|down|minus|plus)\b", re.IGNORECASE)
_NOT_A_LEAD = re.compile(r"[^\W_]|[<>≤≥]")
_MINUS = re.compile(r"[-−–▼▽▾↓⬇🔻]|\b(?:down|minus)\b", re.IGNORECASE)
_FALLING = re.compile(r"[▼▽▾↓⬇🔻📉]|\b(?:decrease|decline|drop|down|loss|lower|fewer|less)\b", re.IGNORECASE)
_OUT_OF = re.compile(r"\s*(?:/|out of)\s*(?:5|10|100)(?:\.0)?\b")
_RANGE = re.compile(r"\s*(?:[-–—/~]|to\b)|.*?\bor\b")
_CLOSED = re.compile(r"[^(]*\)")
_HEADER_SCALE = re.compile(
    r"(?:\bin |[(\[_$€£] ?|(?:usd|eur|gbp) )(k|m|mm|mn|bn|thousand|million|billion|'?000)s?(?:[)\]$€£]|$| of| usd| eur)"
)


_CENTS = r"(?: ?(?:¢|cents?\b|pence\b)|p\b(?!\.[pm]))"
_SECONDS_IN = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_TIME = r"days?|hours?|hrs?|minutes?|mins?|seconds?|secs?"
_TIME_AFTER = re.compile(rf" ?({_TIME}|h)\b", re.IGNORECASE)
_TIME_IN_NAME = re.compile(r"(?<![a-z])(?<!\d[ _])(?<!\d)(days|hours|hrs|minutes|mins|seconds|secs)(?![a-z])")
_TIME_PART = rf"(\d{{1,6}}(?:\.\d{{1,6}})?) ?((?i:{_TIME})|[dhms])(?![a-zA-Z])"
_DURATION = re.compile(rf"(?:{_TIME_PART},? ?(?:and )?){{1,3}}{_TIME_PART}")  # 14 min 38 s
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d)")
_TYPESET = re.compile(r"(?<=\d)(?:\{([,.])\}|\\,)(?=\d)|\\([%$])")  # LaTeX's 1{,}234 and 5\%
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SPELT = {word: number for number, word in enumerate(f"{_COUNTING} seventeen eighteen nineteen twenty".split())}
_IN_TEXT = re.compile(
    rf"(?=[-−▼.\w{_SYMBOLS}])"  # only for speed
    rf"(?<![^\W_])(?<!\d[.,])(?:{_DURATION.pattern}"
    rf"|(?:(?<![\w%)])[-−▼])?(?:(?:{CURRENCY}) ?[-−]?)?(?:{DIGITS}|{_DECIMAL_COMMA})(?!\d|[.,]\d)"
    rf"(?: ?{SCALE})?(?: ?%| per ?cent\b| ?(?:{_TIME}|h)\b|{_CENTS})?)"
    rf"|\b(?P<spelt>(?ai:{'|'.join(SPELT)}))\b"
)


class Figure(NamedTuple):
    value: float  # an int when it is written as one, so that it is exact at any size
    step: float  # of its last digit: 0.1 for 96.3, and 100 for 12.3k
    unit: Unit = ""
    scale: float = 1
    seconds: int = 0  # in its unit of time, if it has one
    metres: bool = False  # "12m" may be millions or metres
    cents: bool = False  # "41p" and "41¢": the truth may be in those, or in pounds and dollars
    falling: bool = False  # "4 ▼": negative if it is a change, and only decorated if it is a level
    other: "Figure | None" = None  # the 43 of "41 or 43" and "41–43"


class FigureMention(NamedTuple):
    figure: Figure
    text: str
    start: int


def read_figure(cell: Cell) -> Figure | None:
    if isinstance(cell, str):
        return _read_text(cell) if len(cell) <= _LONGEST_CELL else None
    if cell is None or isinstance(cell, bool) or not abs(cell) < 1e300:
        return None
    return Figure(cell, 1 if isinstance(cell, int) else _step(repr(cell)))


def find_figures(text: str) -> Iterator[FigureMention]:
    """Every number in running text, with no thought for what it means."""
    for found in _IN_TEXT.finditer(text):
        figure = Figure(SPELT[found[0].lower()], 1) if found["spelt"] else read_figure(found[0])
        if figure:
            yield FigureMention(figure, found[0], found.start())


def without_typesetting(text: str) -> str:
    return _TYPESET.sub(lambda found: found[1] or found[2] or ",", text) if "\\" in text or "{" in text else text


def named_seconds(name: str) -> int:
    """60 for "Wait (minutes)" and for avg_mins; 0 with no unit of time, or several."""
    units = {unit[0] for unit in _TIME_IN_NAME.findall(name.lower())}
    return _SECONDS_IN[units.pop()] if len(units) == 1 else 0


def header_scale(header: str) -> float:
    """1000 for "Revenue ($k)" and for revenue_thousands."""
    found = _HEADER_SCALE.search(header.lower())
    return SCALES.get(found[1], 1e3) if found else 1


def mentions_money(text: str) -> bool:
    return bool(_MONEY.search(text))


def _step(digits: str) -> float:
    mantissa, _, exponent = digits.lower().partition("e")
    return math.pow(10, int(exponent or 0) - len(mantissa.partition(".")[2]))


def _plain_digits(digits: str) -> str:
    if re.fullmatch(_DOTTED, digits):
        return digits.replace(".", "")
    whole, comma, last = digits.rpartition(",")
    if comma and last.isdigit() and len(last) != 3:
        digits = f"{whole.replace('.', '')}.{last}"
    return re.sub(r"[,'’\s]", "", digits)


_ORDINARY = re.compile(r"(-?)(\$?)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?)(%?)")


@lru_cache(maxsize=4096)
def _read_text(text: str) -> Figure | None:
    if ordinary := _ORDINARY.fullmatch(text):  # most cells of a long table, so it has a fast path
        sign, money, digits, decimals, percent = ordinary.groups("")
        unit: Unit = "percent" if percent else "money" if money else ""
        return Figure((float if decimals else int)(sign + digits.replace(",", "")), 10.0 ** -len(decimals), unit)
    text = without_typesetting(text)
    found = _NUMBER.search(text)
    if not found:
        return None
    lead, rest = text[: found.start()], text[found.end() :]
    if _NOT_A_LEAD.search(_LEAD_WORDS.sub("", _MONEY.sub("", lead))) or rest.startswith("+"):
        return None
    if duration := _DURATION.match(text, found.start()):
        return _duration(duration[0])
    if clock := _CLOCK.fullmatch(text):
        return Figure(3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3]), 1, seconds=1)
    if out_of := _OUT_OF.match(rest):
        rest = rest[out_of.end() :]
    second = _NUMBER.search(rest)
    tail = rest[: second.start()] if second else rest
    digits = _plain_digits(found["digits"])
    scale = SCALES[found["scale"].casefold()] if found["scale"] and found["scale"].isascii() else 1
    negative = _MINUS.search(lead) or ("(" in lead and _CLOSED.match(tail))
    time = _TIME_AFTER.match(rest)
    figure = Figure(
        value=(int(digits) if digits.isdecimal() and scale == 1 else float(digits) * scale) * (-1 if negative else 1),
        step=_step(digits) * scale,
        unit="percent" if found["percent"] else "money" if mentions_money(lead + " " + tail) else "",
        scale=scale,
        seconds=_SECONDS_IN[time[1][0].lower()] if time and time[1].isascii() else 0,
        metres=found["scale"] == "m" and not lead.strip(),
        cents=bool(re.match(_CENTS, text[found.end("digits") :])),
        falling=not second and bool(_FALLING.search(tail)),
    )
    other = _read_text(rest[second.start() :].rstrip(") ")) if second and _RANGE.match(tail) else None
    share = other and other.unit == "percent" != figure.unit and tail not in ("-", "–")  # "120 / 35%" is no range
    return figure if share else figure._replace(other=other)


def _duration(text: str) -> Figure:
    """Reads "14 min 38 s" in its first unit, at the precision of its last."""
    parts = [(digits, _SECONDS_IN.get(unit[0].lower(), 1)) for digits, unit in re.findall(_TIME_PART, text)]
    first, (digits, last) = parts[0][1], parts[-1]
    return Figure(sum(float(part) * unit for part, unit in parts) / first, _step(digits) * last / first, seconds=first)
