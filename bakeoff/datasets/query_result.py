"""Runs truth SQL, and gives its result as plain cells."""

import datetime
import json
import math
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import identifier, interruptible, open_locked, time_limit
from bakeoff.datasets.enums import in_enum_order
from bakeoff.datasets.find_table import column_names
from bakeoff.domain.base import Cell
from bakeoff.domain.names import nfc
from bakeoff.domain.rubric import ColumnKind
from bakeoff.errors import InputError

MAX_ROWS = 1_000_000
MAX_SECONDS = 60.0


@dataclass(frozen=True)
class QueryResult:
    columns: tuple[str, ...]
    kinds: tuple[ColumnKind, ...]
    rows: tuple[tuple[Cell, ...], ...]
    notes: tuple[str, ...] = ()  # on how a file was read


def run_query(database: Path | None, sql: str, as_of: str | None = None) -> QueryResult:
    """The result of one read-only statement, on a connection like the one that models get."""
    with open_for_truth(database, as_of) as connection:
        return fetch_rows(connection, sql)


def open_for_truth(
    database: Path | None, as_of: str | None = None
) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    """For many calls of `fetch_rows`, which are then spared the cost of opening."""
    # On one thread, sums of doubles and the order of tied rows come out the same every time.
    return interruptible(open_locked(database, as_of=as_of, threads=1, memory_limit=None))


def fetch_rows(connection: duckdb.DuckDBPyConnection, sql: str, seconds: float = MAX_SECONDS) -> QueryResult:
    try:
        with time_limit(connection, seconds):
            sql = _spelled_as_data(connection, sql)
            statements = connection.extract_statements(sql)
            types = [statement.type.name for statement in statements]
            if types not in (["SELECT"], ["MULTI"]):  # PIVOT is typed as MULTI
                raise InputError(f"Expected one SELECT statement, but found {', '.join(types) or 'none'}.")
            typed = in_enum_order(connection, sql)
            result = connection.execute(statements[0] if typed == sql else typed)
            description = result.description
            rows = result.fetchmany(MAX_ROWS + 1)
    except duckdb.Error as error:
        if "INTERRUPT" in str(error):
            raise InputError(
                f"The query ran past the limit of {seconds:g} seconds. Look for a join with no condition or a "
                "recursion with no end, or save its result as a truth file."
            ) from None
        raise InputError(str(error).strip()) from None
    if len(rows) > MAX_ROWS:
        raise InputError(f"The result has more than {MAX_ROWS:,} rows. Group or filter it.")
    return QueryResult(
        columns=tuple(column_names([column[0] for column in description], [])),
        kinds=tuple(kind_of(str(column[1])) for column in description),
        rows=tuple(tuple(map(as_cell, row)) for row in rows),
    )


def data_holds(connection: duckdb.DuckDBPyConnection, text: str) -> bool:
    """Whether any cell has this text in it."""
    found = "SELECT 1 FROM {} WHERE contains(concat_ws(chr(31), *COLUMNS(*)), ?) LIMIT 1"
    tables = connection.execute("SHOW TABLES").fetchall()
    return any(connection.execute(found.format(identifier(table)), [text]).fetchone() for (table,) in tables)


def _spelled_as_data(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    """A name pasted from a file may have loose accents, which were joined to their letters when it was loaded."""

    def spelled(word: re.Match[str]) -> str:
        return word[0] if nfc(word[0]) == word[0] or data_holds(connection, word[0]) else nfc(word[0])

    return sql if nfc(sql) == sql else re.sub(r"[A-Za-z\x80-\U0010ffff]+", spelled, sql)


def kind_of(duckdb_type: str) -> ColumnKind:
    if duckdb_type.endswith("]"):
        return "text"
    name = duckdb_type.partition("(")[0]
    if name.endswith(("INT", "INTEGER", "BIGNUM")):
        return "integer"
    if name.startswith("TIMESTAMP"):
        return "timestamp"
    if name in ("DOUBLE", "FLOAT", "DECIMAL"):
        return "number"
    return "boolean" if name == "BOOLEAN" else "date" if name == "DATE" else "text"


def as_cell(value: object) -> Cell:
    match value:
        case None | str() | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case datetime.datetime():
            return value.replace(tzinfo=None).isoformat(sep=" ")
        case list() | tuple() | dict():
            return json.dumps(value, default=str, ensure_ascii=False)
        case _:
            return str(value)
