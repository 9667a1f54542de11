"""Runs truth SQL, and finds the ties in its ORDER BY, which make other results just as right."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.query_result import QueryResult, fetch_rows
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
        self._results: dict[str, QueryResult] = {}
        self._orderings: dict[str, Any] = {}

    def rows(self, sql: str) -> QueryResult:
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

    def sorts(self, sql: str) -> bool:
        """Whether the query ends in ORDER BY."""
        statements = json.loads(self._call("json_serialize_sql", sql)).get("statements")
        return bool(statements) and any(each.get("orders") for each in statements[-1]["node"]["modifiers"])

    def standings(self, sql: str, *, first_term: bool) -> tuple[int, ...]:
        """For each row, the index of the first row that it ties with. With `first_term`, only on ORDER BY's first."""
        result = self.rows(sql)
        ways = []
        try:
            for way in ("ASC", "DESC"):
                tree = json.loads(self._call("json_serialize_sql", sql))
                [order] = (each for each in tree["statements"][-1]["node"]["modifiers"] if each.get("orders"))
                kept = order["orders"][:1] if first_term else order["orders"]
                order["orders"] = kept + self._ordering(len(result.columns), way)["orders"]
                ways.append(fetch_rows(self._connection, self._call("json_deserialize_sql", json.dumps(tree))))
        except (InputError, duckdb.Error, LookupError, ValueError):
            return ()
        # With ties broken in opposite ways, the two results have had the same rows only where a tie ends.
        standings: list[int] = []
        unmatched: Counter[tuple[object, ...]] = Counter()
        for row, pair in enumerate(zip(ways[0].rows, ways[1].rows, strict=False)):
            standings.append(standings[-1] if unmatched else row)
            for cells, change in zip(map(_comparable, pair), (1, -1), strict=True):
                unmatched[cells] += change
                if not unmatched[cells]:
                    del unmatched[cells]
        return tuple(standings) if len(standings) == len(result.rows) else ()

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


def _tally(result: QueryResult) -> Counter[tuple[object, ...]]:
    return Counter(map(_comparable, result.rows))


def _comparable(row: Sequence[object]) -> tuple[object, ...]:
    """A sum of floats can differ in its last digits from one run to the next."""
    return tuple(f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row)
