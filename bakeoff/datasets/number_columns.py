"""Parsers for a column of numbers."""

import re
from collections.abc import Collection

from bakeoff.datasets.column_parsers import ColumnParser, all_match, cast_parsers, matches
from bakeoff.datasets.connection import literal

# No leading zero and no plus before many digits (codes, phones), and no more digits than the type holds (ids).
_INTEGER = r"(-?(0|[1-9]\d{0,17})|\+\d{1,6})(\.0)?"
_WHOLE = r"(0|[1-9]\d{0,14})"
# 12E3 is more often a code than a number.
_EXPONENT = r"(\d+{mark}\d*[eE][-+]?|\d+[eE][-+])\d\d?\d?"
_GAPS = " \u00a0\u202f'’"
_SPACE = "[ \u00a0\u202f]?"
_PHONE = re.compile(r"\+[ \d]{8}")
_UNIT = re.compile(r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪%]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|kr|zł)\b")


def number_parsers(cells: Collection[str], *, forced: bool = False) -> list[ColumnParser]:
    """The ways that all of `cells` are numbers; two if the decimal mark could be either.

    `forced` lets in what would otherwise be taken for a code, such as 007.
    """
    if whole := cast_parsers("BIGINT", r"[-+]?\d{1,18}(\.00?)?" if forced else _INTEGER, cells):
        return whole
    units = set(_UNIT.findall("\n".join(cells)))
    if len(units) > 1:
        return []
    unit = units.pop() if units else None
    parsers = [parser for mark in ".," if (parser := _parser(cells, mark, unit, forced))]
    if len(parsers) == 2 and not any("." in cell or "," in cell for cell in cells):
        return parsers[:1]
    return parsers


def _parser(cells: Collection[str], mark: str, unit: str | None, forced: bool) -> ColumnParser | None:
    other = "," if mark == "." else "."
    whole = r"\d+" if forced else _WHOLE
    fraction = rf"[{mark}]\d+"
    exponent = _EXPONENT.format(mark=f"[{mark}]")
    convention = mark if any("." in cell or "," in cell for cell in cells) else None
    note = "is read with a decimal comma" if mark == "," else None

    plain = rf"-?{whole}({fraction})?|\+\d{{1,6}}({fraction})?|[-+]?({fraction}|{exponent})"
    zero = rf"([{mark}]0)?"  # how a data frame writes whole numbers
    is_whole = not any(re.search(rf"[{mark}]([1-9]|\d\d)|[\d{mark}][eE][-+\d]", cell) for cell in cells)
    if not is_whole and all_match(plain, cells):
        spelled = "{}" if mark == "." else "replace({}, ',', '.')"
        return ColumnParser(
            "DOUBLE", matches(plain), lambda c: f"TRY_CAST({spelled.format(c)} AS DOUBLE)", convention, note
        )

    lakhs = r"|[1-9]\d?(,\d\d){1,4},\d{3}" if convention == "." else ""
    gaps = _GAPS + other if convention else _GAPS  # a first mark further down must raise the question again
    grouped = rf"({whole}|[1-9]\d{{0,2}}([{gaps}]\d{{3}}){{1,4}}{lakhs})"
    pattern = _with_unit_and_sign(
        grouped + zero if is_whole else rf"({grouped}({fraction})?|{fraction}|{exponent})", unit
    )
    # The accounting format writes zero as a dash beside the currency.
    dash = f"{re.escape(unit)} *-|- *{re.escape(unit)}" if unit and unit != "%" else None
    pattern += f"|{dash}" if dash else ""
    if not all_match(pattern, cells) or any(_PHONE.match(cell) for cell in cells):
        return None
    type_name = "BIGINT" if is_whole else "DOUBLE"
    non_digits = literal(f"^[^0-9{mark}]+|[^0-9]+$|[{other}{_GAPS}]")

    def value(cell: str) -> str:
        digits = f"replace(regexp_replace({cell}, {non_digits}, '', 'g'), ',', '.')"
        digits = f"CASE WHEN {matches(dash)(cell)} THEN '0' ELSE {digits} END" if dash else digits
        sign = f"CASE WHEN regexp_matches({cell}, '^[^0-9]*[-−(]|-$') THEN -1 ELSE 1 END"
        return f"({sign} * TRY_CAST({digits} AS {type_name}) + 0)"  # + 0 turns -0.0 into 0.0

    if unit:
        note = "is in percent, so 12% is 12" if unit == "%" else f"is in {unit}, and is read as plain numbers"
    return ColumnParser(type_name, matches(pattern), value, convention, note)


def _with_unit_and_sign(figure: str, unit: str | None) -> str:
    """A figure with its unit and sign, as in -$5, $-5, ($5) or 5- ."""
    sign = "[-+−]?"
    if unit == "%":  # on every cell, since 0.5 beside 12% could be either scale
        return rf"0|{sign}{figure}{_SPACE}%|\({figure}{_SPACE}%\)"
    mark = f"({_SPACE}{re.escape(unit)}{_SPACE})?" if unit else ""
    return rf"({sign}{mark}|{mark}{sign}){figure}{mark}|{mark}\({mark}{figure}{mark}\)|{figure}-"
