"""Parses a truth's SQL with DuckDB to learn what each column is: a count, a rounded figure, a month and so on."""

import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import duckdb

Node = dict[str, Any]
_SUMS = frozenset({"sum", "count", "count_star", "count_if"})

_DATE_PARTS = {part: part for part in ("year", "quarter", "month", "week", "hour")}
_DATE_PARTS |= dict.fromkeys(("isodow", "dow", "dayofweek", "weekday"), "weekday")


class SqlHint(NamedTuple):
    calls: frozenset[str] = frozenset()  # functions and operators
    words: str = ""  # text constants, such as the 'month' of date_trunc
    part: str = ""  # of a date, if that is all it is: "month" for month(day)
    is_sum: bool = False  # a count or a sum, and no ratio of them
    times_100: bool = False
    digits: int | None = None  # that round() keeps
    sorts: bool = False  # the query's ORDER BY starts with it


@lru_cache(maxsize=256)
def column_hints(sql: str | None, columns: tuple[str, ...]) -> tuple[SqlHint, ...]:
    query = _parsed(sql) if sql else {}
    named: dict[str, Node] = {}
    for node in _nodes(query):
        named |= {item["alias"].lower(): item for item in node.get("select_list", ()) if _is_computed(item)}
    selected = query.get("select_list", ())
    if len(selected) != len(columns) or any(item["class"] == "STAR" for item in selected):
        selected = [named.get(column.lower(), {}) for column in columns]
    first: Node = next(
        (each["orders"][0]["expression"] for each in query.get("modifiers", ()) if each.get("orders")), {}
    )
    term = first.get("column_names", [_constant(first)])[-1].lower()
    return tuple(
        _hint(_resolved(item, named))._replace(sorts=term in (column.lower(), str(position)))
        for position, (column, item) in enumerate(zip(columns, selected, strict=True), 1)
    )


@cache
def _parser() -> "duckdb.DuckDBPyConnection":
    import duckdb  # slow to import, and a truth from a file has no need of it

    from bakeoff.datasets.connection import OFFLINE

    return duckdb.connect(config={**OFFLINE, "threads": 1})


def _parsed(sql: str) -> Node:
    with _parser().cursor() as cursor:
        [(tree,)] = cursor.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    statements = json.loads(tree).get("statements")
    return statements[-1]["node"] if statements else {}


def _nodes(tree: object) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _is_computed(item: Node) -> bool:
    return bool(item["alias"]) and item["class"] != "COLUMN_REF"


def _resolved(item: Node, named: Mapping[str, Node]) -> Node:
    """A column that is only passed on from a subquery is what that subquery computed."""
    return named.get(item["column_names"][-1].lower(), item) if "column_names" in item else item


def _constant(node: Node) -> str:
    return str(node.get("literal", {}).get("text", ""))


def _calls(tree: object) -> frozenset[str]:
    return frozenset(node["function_name"].lower() for node in _nodes(tree) if "function_name" in node)


def _hint(item: Node) -> SqlHint:
    nodes = list(_nodes(item))

    def operands(function: str) -> list[list[Node]]:
        called = (node for node in nodes if node.get("function_name", "").lower() == function)
        return [[argument["expression"] for argument in node.get("arguments", ())] for node in called]

    function = item.get("function_name", "").lower()
    ratio = any(_calls(pair[1:]) for pair in operands("/"))
    digits = _constant(operands("round")[0][-1]) if function == "round" else ""
    return SqlHint(
        calls=_calls(item),
        words=" ".join(map(_constant, nodes)),
        part=_DATE_PARTS.get(_constant(operands(function)[0][0]).lower() if function == "date_part" else function, ""),
        is_sum=bool(_calls(item) & _SUMS) and not ratio,
        times_100=any(_constant(side) in ("100", "100.", "100.0", "100.00") for pair in operands("*") for side in pair),
        digits=int(digits) if digits.isdecimal() else None,
    )
