"""Runs truth SQL, and finds out whether its result could have been another."""

import json
import re
from collections import Counter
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
        self._orderings: dict[str, Any] = {}

    def rows(self, sql: str) -> Rows:
        if sql not in self._results:
            self._results[sql] = fetch_rows(self._connection, sql)
        return self._results[sql]

    def cuts_through_a_tie(self, sql: str) -> bool:
        """Whether a LIMIT keeps other rows when the ties of its ORDER BY are broken the other way."""
        if not re.search(r"\b(limit|fetch)\b", sql, re.IGNORECASE):
            return False
        result = self.rows(sql)
        try:
            tree = self._call("json_serialize_sql", sql)
            others = (self._with_ties_broken(tree, len(result.columns), way) for way in ("ASC", "DESC"))
            return any(_tally(fetch_rows(self._connection, other)) != _tally(result) for other in others)
        except (InputError, duckdb.Error):
            return False  # DuckDB can't write every query back from its syntax tree

    def _with_ties_broken(self, tree: str, width: int, way: str) -> str:
        """The query, with each part that has a LIMIT also ordered by all that it selects."""
        limited = []

        def note(node: dict[str, Any]) -> dict[str, Any]:
            if any(modifier["type"] == "LIMIT_MODIFIER" for modifier in node.get("modifiers", ())):
                limited.append(node)
            return node

        parsed = json.loads(tree, object_hook=note)
        for node in limited:
            outermost = node is parsed["statements"][0]["node"]
            ordering = self._ordering(width if outermost else len(node.get("select_list", [None])), way)
            if own := [modifier for modifier in node["modifiers"] if modifier["type"] == ordering["type"]]:
                own[0]["orders"] += ordering["orders"]
            else:
                node["modifiers"].insert(-1, ordering)
        return self._call("json_deserialize_sql", json.dumps(parsed))

    def _ordering(self, columns: int, way: str) -> Any:
        clause = ", ".join(f"{position} {way}" for position in range(1, columns + 1))
        if clause not in self._orderings:
            tree = json.loads(self._call("json_serialize_sql", f"SELECT 1 ORDER BY {clause}"))
            [self._orderings[clause]] = tree["statements"][0]["node"]["modifiers"]
        return self._orderings[clause]

    def _call(self, function: str, text: str) -> str:
        return str(self._connection.execute(f"SELECT {function}({literal(text)})").fetchall()[0][0])


def _tally(result: Rows) -> Counter[tuple[object, ...]]:
    # A sum of floats can differ in its last digits from one run to the next.
    return Counter(tuple(f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row) for row in result.rows)
