"""Stages the files that programs write: SQLite, DuckDB and Parquet."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier, literal
from bakeoff.datasets.find_table import column_names
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import RAW, StagedTable, StagingWorkspace, file_literal, spool_rows
from bakeoff.errors import InputError

_DUCKDB_TABLES = """
    SELECT CASE table_schema WHEN 'main' THEN table_name ELSE table_schema || '.' || table_name END,
        table_schema, table_name
    FROM information_schema.tables WHERE table_catalog = 'origin' ORDER BY 1
"""


def sqlite_tables(path: Path) -> list[str]:
    with open_sqlite(path) as database:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
        return [name for (name,) in database.execute(query)]


def stage_sqlite(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    """SQLite has no date type and holds no column to its declared one, so types are inferred here too."""
    with open_sqlite(source.file) as database:
        declared = database.execute("SELECT name, type FROM pragma_table_xinfo(?)", [source.table]).fetchall()
        rows = database.execute(f"SELECT * FROM {identifier(source.table or '')}")
        header = [column[0] for column in rows.description]
        query = spool_rows(workspace, rows, len(header))
    workspace.connection.execute(f"CREATE OR REPLACE TEMP TABLE {RAW} AS {query}")
    notes: list[str] = []
    columns = {name: f"c{position}" for position, name in enumerate(column_names(header, notes))}
    text = frozenset(name for name, kind in declared if any(word in kind.upper() for word in ("CHAR", "TEXT")))
    return StagedTable(columns, notes, verbatim=True, decimal_points=True, declared_text=text)


@contextmanager
def open_sqlite(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}.") from None


def duckdb_tables(path: Path) -> list[str]:
    with duckdb.connect(config=OFFLINE) as connection:
        return list(_attach(connection, path))


def stage_duckdb(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    return _stage_view(workspace.connection, _attach(workspace.connection, source.file)[source.table or ""])


def _attach(connection: duckdb.DuckDBPyConnection, path: Path) -> dict[str, str]:
    connection.execute("DETACH DATABASE IF EXISTS origin")
    connection.execute(f"ATTACH {literal(str(path.absolute()))} AS origin (TYPE duckdb, READ_ONLY)")
    tables = connection.execute(_DUCKDB_TABLES).fetchall()
    return {name: f"origin.{identifier(schema)}.{identifier(table)}" for name, schema, table in tables}


def stage_parquet(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    return _stage_view(workspace.connection, f"read_parquet({file_literal(source.file)}, hive_partitioning = false)")


def _stage_view(connection: duckdb.DuckDBPyConnection, relation: str) -> StagedTable:
    connection.execute(f"CREATE OR REPLACE TEMP VIEW {RAW} AS FROM {relation}")
    header = [row[0] for row in connection.execute(f"DESCRIBE {RAW}").fetchall()]
    notes: list[str] = []
    columns = dict(zip(column_names(header, notes), map(identifier, header), strict=True))
    return StagedTable(columns, notes, typed=True, verbatim=True, decimal_points=True)
