"""Figures: a number as it is written, with the precision that it shows."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from bakeoff.domain.base import Cell

Unit = Literal["", "percent", "money"]

CURRENCY = r"[$€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|SEK|NOK|DKK|CNY|BRL|Rs\.?|kr)"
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
_HEDGE = re.compile(r"\s*(?:[-–—/~]|to\b)|.*?\b(?:or|maybe|possibly|perhaps)\b")
_CLOSED = re.compile(r"[^(]*\)")
_HEADER_SCALE = re.compile(
    r"(?:\bin |[(\[_$€£] ?|(?:usd|eur|gbp) )(k|m|mm|mn|bn|thousand|million|billion|'?000)s?(?:[)\]$€£]|$| of| usd| eur)"
)


class Figure(NamedTuple):
    value: float
    step: float  # of its last digit: 0.1 for 96.3, and 100 for 12.3k
    unit: Unit = ""
    scale: float = 1
    falling: bool = False  # "4 ▼": negative if it is a change, and only decorated if it is a level
    hedge: "Figure | None" = None  # the 43 of "41 or 43"
    aside: str = ""  # a second figure in the cell: the "(35%)" of "120 (35%)"


def read_figure(cell: Cell) -> Figure | None:
    if isinstance(cell, str):
        return _read_text(cell) if len(cell) <= _LONGEST_CELL else None
    if cell is None or isinstance(cell, bool) or not abs(cell) < 1e300:
        return None
    return Figure(cell, 1 if isinstance(cell, int) else _step(repr(cell)))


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
    if ordinary := _ORDINARY.fullmatch(text):  # most cells of a long table, so it is worth a short way
        sign, money, digits, decimals, percent = ordinary.groups("")
        unit: Unit = "percent" if percent else "money" if money else ""
        return Figure(float(sign + digits.replace(",", "")), 10.0 ** -len(decimals), unit)
    found = _NUMBER.search(text)
    if not found:
        return None
    lead, rest = text[: found.start()], text[found.end() :]
    if _NOT_A_LEAD.search(_LEAD_WORDS.sub("", _MONEY.sub("", lead))) or rest.startswith("+"):
        return None
    if out_of := _OUT_OF.match(rest):
        rest = rest[out_of.end() :]
    second = _NUMBER.search(rest)
    tail = rest[: second.start()] if second else rest
    digits = _plain_digits(found["digits"])
    scale = SCALES[found["scale"].casefold()] if found["scale"] and found["scale"].isascii() else 1
    negative = _MINUS.search(lead) or ("(" in lead and _CLOSED.match(tail))
    figure = Figure(
        value=float(digits) * scale * (-1 if negative else 1),
        step=_step(digits) * scale,
        unit="percent" if found["percent"] else "money" if mentions_money(lead + " " + tail) else "",
        scale=scale,
        falling=not second and bool(_FALLING.search(tail)),
    )
    return _with_second(figure, tail, rest[second.start() :]) if second else figure


def _with_second(figure: Figure, between: str, second: str) -> Figure:
    other = _read_text(second.rstrip(") "))
    spaced_slash = between.strip() == "/" and other is not None and other.step != figure.step
    differs = other is not None and (other.unit == "percent") != (figure.unit == "percent") and "-" not in between
    if other and _HEDGE.match(between) and not spaced_slash and not differs:
        return figure._replace(hedge=other)
    sign = between[-1:] if between[-1:] in "+-−▼▲" else ""
    return figure._replace(aside=sign + second.rstrip(") "))
