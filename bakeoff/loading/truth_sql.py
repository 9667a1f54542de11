"""Runs truth SQL, and finds out whether its result could have been another."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.query import Rows, fetch_rows
from bakeoff.errors import InputError

_TEXT_OR_COMMENT = re.compile(r"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/", re.DOTALL)
_CLOCK = re.compile(
    r"\b(current_date|current_timestamp|localtimestamp)\b"
    r"|\b(now|today|get_current_timestamp|transaction_timestamp|current_localtimestamp|ago)\s*\("
    r"|\bage\s*\([^,()]*\)",
    re.IGNORECASE,
)


def reads_the_clock(sql: str) -> bool:
    return bool(_CLOCK.search(_TEXT_OR_COMMENT.sub(" ", sql)))


class TruthSql:
    """One task's queries, on one connection, each run once."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._results: dict[str, Rows] = {}

    def rows(self, sql: str) -> Rows:
        if sql not in self._results:
            self._results[sql] = fetch_rows(self._connection, sql)
        return self._results[sql]

    def cuts_through_a_tie(self, sql: str) -> bool:
        """Whether a LIMIT keeps other rows when the ties of its ORDER BY are broken the other way."""
        if not re.search(r"\b(limit|fetch)\b", sql, re.IGNORECASE):
            return False
        width = len(self.rows(sql).columns)
        try:
            one, other = (self.rows(self._with_ties_broken(sql, width, way)) for way in ("ASC", "DESC"))
        except (InputError, duckdb.Error):
            return False  # DuckDB can't write every query back from its syntax tree
        return _tally(one) != _tally(other)

    def _with_ties_broken(self, sql: str, width: int, way: str) -> str:
        tree = self._parsed(sql)
        outermost = [statement["node"] for statement in tree["statements"]]
        for node in list(_limited_queries(tree)):
            columns = width if any(node is top for top in outermost) else len(node.get("select_list", [None]))
            by_position = ", ".join(f"{position} {way}" for position in range(1, columns + 1))
            [ordering] = self._parsed(f"SELECT 1 ORDER BY {by_position}")["statements"][0]["node"]["modifiers"]
            if own := [modifier for modifier in node["modifiers"] if modifier["type"] == ordering["type"]]:
                own[0]["orders"] += ordering["orders"]
            else:
                node["modifiers"].insert(-1, ordering)
        return self._call("json_deserialize_sql", json.dumps(tree))

    def _parsed(self, sql: str) -> Any:
        tree = json.loads(self._call("json_serialize_sql", sql))
        if tree["error"]:
            raise InputError(tree["error_message"])
        return tree

    def _call(self, function: str, text: str) -> str:
        return str(self._connection.execute(f"SELECT {function}({literal(text)})").fetchall()[0][0])


def _limited_queries(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict) and any(modifier["type"] == "LIMIT_MODIFIER" for modifier in tree.get("modifiers", ())):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _limited_queries(branch)


def _tally(result: Rows) -> Counter[tuple[object, ...]]:
    # A sum of floats can differ in its last digits from one run to the next.
    return Counter(tuple(f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row) for row in result.rows)
