"""Compares an enum with a string in the enum's own order, as PostgreSQL does. DuckDB would compare the two as text.

Sandbox workers import this, so it imports only duckdb and the standard library.
"""

import json
import re
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import duckdb

from bakeoff.datasets.connection import literal

_MAY_COMPARE = re.compile(r"[<>]|between|greatest|least", re.IGNORECASE)
_WRITTEN_CAST = re.compile(rb"::|(try_)?cast\s*\(", re.IGNORECASE)
_STRING = re.compile(rb"'.*'|\$\w+|\?", re.DOTALL)  # or a tool's parameter
_BY_ORDER = {"<", "<=", ">", ">=", "__between", "greatest", "least"}

_Node = dict[str, Any]
_with_enums: WeakKeyDictionary[duckdb.DuckDBPyConnection, bool] = WeakKeyDictionary()


def _has_enums(connection: duckdb.DuckDBPyConnection) -> bool:
    if connection not in _with_enums:
        found = connection.execute("FROM duckdb_columns() WHERE NOT internal AND data_type LIKE 'ENUM(%' LIMIT 1")
        _with_enums[connection] = bool(found.fetchall())
    return _with_enums[connection]


def in_enum_order(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    """`sql`, with each such string cast to its enum. DuckDB's plan of the query says which they are."""
    if not _MAY_COMPARE.search(sql) or not _has_enums(connection):
        return sql
    [(plan,)] = connection.execute("SELECT json_serialize_plan(?)", [sql]).fetchall()
    text = sql.encode()  # the plan counts bytes
    types: dict[int, str] = {}

    def note(node: _Node) -> _Node:
        types.update(_casts_needed(node, text))
        return node

    json.loads(plan, object_hook=note)
    for end, enum in sorted(types.items(), reverse=True):
        text = text[:end] + f"::{enum}".encode() + text[end:]
    return text.decode()


def _casts_needed(node: _Node, text: bytes) -> Iterator[tuple[int, str]]:
    """For a comparison, where each of its strings ends, and the type of the enum beside it."""
    if node.get("expression_class") != "BOUND_FUNCTION" or node["qname"]["path"][-1] not in _BY_ORDER:
        return
    operands = [each["children"][0] if _is_implicit_cast(each, text) else each for each in node["children"]]
    types = (each.get("return_type", {}) for each in operands)
    labels: list[str] = next((kind["type_info"]["values"] for kind in types if kind.get("id") == "ENUM"), [])
    for each in operands:
        is_label = each["type"] == "VALUE_CONSTANT" and each["value"].get("value") in labels
        start, end = each["query_location"], each["query_location"] + each["query_location_length"]
        if labels and (is_label or each["type"] == "VALUE_PARAMETER") and _STRING.fullmatch(text[start:end]):
            yield end, f"ENUM({', '.join(map(literal, labels))})"


def _is_implicit_cast(node: _Node, text: bytes) -> bool:
    return bool(node["type"] == "OPERATOR_CAST") and not _WRITTEN_CAST.match(text[node["query_location"] :])
