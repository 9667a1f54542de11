"""Runs the user's gold SQL on the PostgreSQL server, and saves each result as a truth file."""

import csv
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from psycopg.postgres import types

from bakeoff.datasets.connection import identifier, literal
from bakeoff.datasets.conversion import DUCKDB_TYPES
from bakeoff.datasets.find_table import column_names
from bakeoff.datasets.postgres.transaction import Connection, savepoint, tables_read
from bakeoff.datasets.query_result import MAX_ROWS, QueryResult, as_cell
from bakeoff.datasets.records import read_rows
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import open_workspace, spool_rows
from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import ColumnKind
from bakeoff.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@")
_KINDS: dict[str, ColumnKind] = {
    **dict.fromkeys(("int2", "int4", "int8"), "integer"),
    **dict.fromkeys(("float4", "float8", "numeric", "money"), "number"),
    **dict.fromkeys(("timestamp", "timestamptz"), "timestamp"),
    "bool": "boolean",
    "date": "date",
}


def run_gold(connection: Connection, sql: str) -> tuple[QueryResult, set[str]]:
    """The result of one SELECT, and the tables that it read."""
    # A cursor is declared for one query and nothing else, so the text can't end the transaction or write.
    with savepoint(connection), connection.cursor("gold") as cursor:
        rows = cursor.execute(sql.encode()).fetchmany(MAX_ROWS + 1)
        if len(rows) > MAX_ROWS:
            raise InputError(f"its result has more than {MAX_ROWS:,} rows. Group or filter it")
        description = cursor.description or []
        if not description:
            raise InputError("its result has no columns")
        names = [info.name if (info := types.get(c.type_code)) and info.oid == c.type_code else "" for c in description]
        cells = tuple(
            tuple(_cell(connection, value, name) for value, name in zip(row, names, strict=True)) for row in rows
        )
        read = tables_read(connection, sql)
    columns = column_names([column.name for column in description], [])
    return QueryResult(tuple(columns), tuple(_KINDS.get(name, "text") for name in names), cells), read


def _cell(connection: Connection, value: object, type_name: str) -> Cell:
    if type_name == "money" and value is not None:  # spelled in the server's locale, which only the server can read
        ((value,),) = connection.execute("SELECT %s::text::money::numeric", [value]).fetchall()
    if isinstance(value, Decimal) and value.as_tuple().exponent == 0:
        return int(value)
    return value.rstrip() if type_name == "bpchar" and isinstance(value, str) else as_cell(value)


def save_truth(result: QueryResult, folder: Path, stem: str) -> Path:
    """As CSV, which people can read, if that gives back the same cells. Else as Parquet, which always does."""
    folder.mkdir(exist_ok=True)
    path = folder / f"{stem}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([result.columns, *result.rows])
    cells = (cell for row in (result.columns, *result.rows) for cell in row)
    if not any(isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) for cell in cells):
        with suppress(InputError):
            saved = read_rows(DataSource(file=path))
            if (saved.columns, saved.rows) == (result.columns, result.rows):
                return path
    path.unlink()
    path = folder / f"{stem}.parquet"
    typed = ", ".join(
        f"CAST(c{position} AS {DUCKDB_TYPES[kind]}) AS {identifier(name)}"
        for position, (name, kind) in enumerate(zip(result.columns, result.kinds, strict=True))
    )
    with open_workspace() as workspace:
        rows = spool_rows(workspace, result.rows, len(result.columns))
        workspace.connection.execute(f"COPY (SELECT {typed} FROM ({rows})) TO {literal(str(path))}")
    return path
