"""What each column of a table holds."""

from dataclasses import dataclass

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.query_result import as_cell, kind_of
from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import ColumnKind
from bakeoff.domain.task import Column, Table

# More values than this are counted only roughly, since an exact count holds them all in memory.
_EXACT_VALUES = 200_000


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    type: str
    kind: ColumnKind
    empty: int
    distinct: int
    lowest: Cell
    highest: Cell


@dataclass(frozen=True)
class TableProfile:
    name: str
    rows: int
    columns: tuple[ColumnProfile, ...]


def profile_table(connection: duckdb.DuckDBPyConnection, table: Table) -> TableProfile:
    return TableProfile(table.name, table.rows, tuple(_profile(connection, table, column) for column in table.columns))


def _profile(connection: duckdb.DuckDBPyConnection, table: Table, column: Column) -> ColumnProfile:
    cell, name = identifier(column.name), identifier(table.name)
    query = f"SELECT count({cell}), approx_count_distinct({cell}), min({cell}), max({cell}) FROM {name}"
    ((filled, distinct, lowest, highest),) = connection.execute(query).fetchall()
    if distinct <= _EXACT_VALUES:
        ((distinct,),) = connection.execute(f"SELECT count(DISTINCT {cell}) FROM {name}").fetchall()
    return ColumnProfile(
        name=column.name,
        type=column.type,
        kind=kind_of(column.type),
        empty=table.rows - filled,
        distinct=min(distinct, filled),
        lowest=as_cell(lowest),
        highest=as_cell(highest),
    )
