"""Matches the spellings of a column or row key across a task's own files."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from bakeoff.domain.base import Cell

_MISSING_GROUP = {"", "null", "none", "unknown", "unassigned", "blank", "n a"}
# Of folded text. Excel saves the month 2025-04 as Apr-25.
_MONTH_FORMATS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%Y %B", "%b %y", "%B %y")
_DAY_FORMATS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %m %d")


def folded(name: str) -> str:
    """Without letter case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def column_named(name: str, columns: Sequence[str]) -> str | None:
    if name in columns:
        return name
    alike = [column for column in columns if folded(column).replace(" ", "") == folded(name).replace(" ", "")]
    return alike[0] if len(alike) == 1 else None


def exact_key(cell: Cell) -> str:
    """The cell as it would be typed."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def loose_key(cell: Cell, column: str) -> str:
    """The same for every ordinary spelling of one key, period or missing group."""
    text = exact_key(cell).strip()
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return text.rstrip("0").rstrip(".") if "." in text else text
    if moment := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?", text):
        return f"{moment[1]} {moment[2] or '00:00'}{moment[3] or ':00'}"
    words = folded(text)
    if words in _MISSING_GROUP or words == f"no {folded(column)}":
        return ""
    if quarter := re.fullmatch(r"(\d{4}) ?q([1-4])|q([1-4]) ?(\d{4})", words):
        return f"{quarter[1] or quarter[4]}-Q{quarter[2] or quarter[3]}"
    return {"yes": "true", "no": "false"}.get(words) or _period(words) or words


@lru_cache(maxsize=4096)
def _period(words: str) -> str | None:
    if re.fullmatch(r"\w{1,9} (\w{1,9} )?\d{1,4}|\d{4} \w{3,9}", words):
        for pattern in (*_MONTH_FORMATS, *_DAY_FORMATS):
            with suppress(ValueError):
                return datetime.strptime(words, pattern).isoformat(" ")
    return None
