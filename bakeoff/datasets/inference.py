"""Decides each text column's type, from every one of its cells.

Parsers are proposed in Python from a sample, and tested on the whole column in DuckDB. Cells that don't fit join
the sample, and the proposal is made again. A clean column takes one scan, however long it is.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import duckdb

from bakeoff.datasets.column_parsers import MISSING, ColumnParser, cast_parsers, is_missing
from bakeoff.datasets.connection import literal
from bakeoff.datasets.dates import coded_date_parsers, date_parsers
from bakeoff.datasets.number_columns import number_parsers
from bakeoff.datasets.source import DateOrder
from bakeoff.domain.rubric import ColumnKind

SAMPLE_ROWS = 200
_MAX_BAD_CELLS = 50
_COLUMNS_A_SCAN = 8  # the time to plan a query grows with the square of its aggregates
_MISSING_LIST = literal("\x1f".join(["", *MISSING, ""]))  # DuckDB would plan a long IN list as a join, for each column
_BOOLEAN = r"(?i)true|false"
_YES_OR_NO = r"(?i)true|false|yes|no|[tfyn01]"
_TIME = r"([01]?\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?"


@dataclass
class TextColumn:
    name: str
    cell: str  # the SQL of its text
    forced: ColumnKind | None
    order: DateOrder | None
    cells: set[str] = field(default_factory=set)  # a sample, with every kind of cell that has decided anything
    missing: set[str] = field(default_factory=set)  # the spellings of a missing value that it has
    parsers: list[ColumnParser] = field(default_factory=list)  # all that fit every cell; with none, it is text
    bad_cell: str | None = None  # a cell that looks like the rest but can't be read, such as 31 February

    def add(self, cells: Collection[str | None]) -> None:
        for cell in cells:
            if cell is not None:
                (self.missing if is_missing(cell) else self.cells).add(cell)


def find_parsers(connection: duckdb.DuckDBPyConnection, table: str, columns: Sequence[TextColumn]) -> None:
    """Fills in each column's sample and parsers."""
    cells = ", ".join(column.cell for column in columns)
    sample = connection.execute(f"SELECT {cells} FROM {table} LIMIT {SAMPLE_ROWS}").fetchall()
    for position, column in enumerate(columns):
        column.add([row[position] for row in sample])
    pending = list(columns)
    while pending:
        for column in pending:
            column.parsers = propose_parsers(column.cells, column.forced, column.order) if column.cells else []
        groups = (pending[start : start + _COLUMNS_A_SCAN] for start in range(0, len(pending), _COLUMNS_A_SCAN))
        pending = [column for group in groups for column in _test(connection, table, group)]


def propose_parsers(
    cells: Collection[str], forced: ColumnKind | None, order: DateOrder | None = None
) -> list[ColumnParser]:
    match forced:
        case "text":
            return []
        case "boolean":
            return cast_parsers("BOOLEAN", _YES_OR_NO, cells)
        case "integer" | "number":
            parsers = number_parsers(cells, forced=True)
            return [parser for parser in parsers if forced == "number" or parser.type == "BIGINT"]
        case "date" | "timestamp":
            return date_parsers(cells, order) or coded_date_parsers(cells)
    if not all(re.search(r"[\d-]", cell) for cell in cells):
        return cast_parsers("BOOLEAN", _BOOLEAN, cells)
    return number_parsers(cells) or date_parsers(cells, order) or cast_parsers("TIME", _TIME, cells)


def _test(connection: duckdb.DuckDBPyConnection, table: str, columns: Sequence[TextColumn]) -> list[TextColumn]:
    """Tests the parsers on every row in one scan, and returns the columns that need a new proposal."""
    probes = [probe for column in columns for probe in _probes(column)]
    found = iter(connection.execute(f"SELECT {', '.join(probes)} FROM {table}").fetchall()[0])
    again = []
    for column in columns:
        known = set(column.cells)
        bad_cells = [next(found) or [] for _ in range(len(column.parsers) or 1)]
        column.add([cell for cells in bad_cells for cell in cells])
        column.add(next(found) or [])
        if column.cells != known:
            again.append(column)
        elif any(bad_cells):
            column.bad_cell = next(cells[0] for cells in bad_cells if cells)
            column.parsers = [parser for parser, cells in zip(column.parsers, bad_cells, strict=True) if not cells]
    return again


def _probes(column: TextColumn) -> list[str]:
    """Aggregates for some of the cells that each parser can't take, then for the spellings of missing."""
    cell = column.cell
    # The first two tests are for speed: no spelling of missing is long, or starts with 1 to 9.
    listed = f"contains({_MISSING_LIST}, chr(31) || lower({cell}) || chr(31))"
    missing = f"(strlen({cell}) <= 10 AND ascii({cell}) NOT BETWEEN 49 AND 57 AND {listed})"
    tests = [parser.fits(cell) for parser in column.parsers] or ["true" if column.cells else "false"]
    return [
        *(f"min(CASE WHEN {fits} THEN NULL WHEN NOT {missing} THEN {cell} END, {_MAX_BAD_CELLS})" for fits in tests),
        f"approx_top_k(CASE WHEN {missing} THEN {cell} END, 40)",  # exact for so few, and quicker than DISTINCT
    ]
