"""Hints from a truth's SQL about what its columns are. A query that gives none is graded by names alone."""

import re
from functools import lru_cache

_DEPTH = {"(": 1, ")": -1}


@lru_cache(maxsize=64)
def _tidy(sql: str) -> str:
    return " ".join(sql.lower().replace('"', "").split()).replace(" (", "(")


def selected_expression(sql: str | None, column: str) -> str:
    """`avg(score)` for a column selected as `avg(score) AS points`."""
    text = _tidy(sql or "")
    named = list(re.finditer(rf" as {re.escape(column.lower())}(?![\w(])", text))
    if not named:
        return column.lower() if "(" in column else ""
    depth, end = 0, named[-1].start()
    for at in range(end - 1, -1, -1):
        depth += _DEPTH.get(text[at], 0)
        if depth > 0 or (depth == 0 and (text[at] == "," or text.endswith("select ", 0, at + 1))):
            return text[at + 1 : end].strip()
    return ""


def rounding_digits(expression: str) -> int | None:
    """2 for `round(x, 2)`."""
    rounded = re.fullmatch(r"round\(.*, ?(\d)\)", expression)
    return int(rounded[1]) if rounded else None


def sorting_column(sql: str | None, columns: tuple[str, ...]) -> str | None:
    """The column that the query's last ORDER BY starts with."""
    terms = re.findall(r"order by ([\w.]+)(?![\w.(])(?![^(]*\))", _tidy(sql or ""))
    term = terms[-1].rpartition(".")[2] if terms else ""
    return next((name for at, name in enumerate(columns, 1) if term in (name.lower(), str(at))), None)
