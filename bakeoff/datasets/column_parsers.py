"""A parser is one way to read a column of text as typed values. This also lists the spellings of "missing"."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from bakeoff.datasets.connection import literal

# Missing in a column of numbers or dates. In a column of text, NA may be Namibia, so only NULL_WORDS count there.
MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "nil", "(null)", "(blank)", "<na>", "\\n", "?", "."),
    *("-", "--", "–", "—", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "0000-00-00"),
    *("*", "**", "***", "****", "---", "----", "..", "...", "…", ":", "−", "n.a", "n.d.", "n/d", "#na", "#spill!"),
)
NULL_WORDS = ("NULL", "\\N", "#N/A")


@dataclass(frozen=True)
class ColumnParser:
    """`fits` and `value` turn the SQL of a text cell into SQL; `value` is NULL for a cell that means missing."""

    type: str  # DuckDB's name for it
    fits: Callable[[str], str]
    value: Callable[[str], str]
    convention: str | None = None  # the value of `decimal` or `date_order` that it assumes
    note: str | None = None


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def all_match(pattern: str, cells: Collection[str]) -> bool:
    return all(map(re.compile(pattern, re.ASCII).fullmatch, cells))


def matches(pattern: str) -> Callable[[str], str]:
    return lambda cell: f"regexp_full_match({cell}, {literal(pattern)})"


def cast_parsers(type_name: str, pattern: str, cells: Collection[str]) -> list[ColumnParser]:
    """DuckDB's own cast, held to a pattern, since the cast alone would round 1.6 to 2."""
    if not all_match(pattern, cells):
        return []
    return [ColumnParser(type_name, matches(pattern), lambda cell: f"TRY_CAST({cell} AS {type_name})")]
