"""Staging: copies a file's rows into the temporary DuckDB table RAW, where their types are then worked out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from bakeoff.datasets.connection import OFFLINE, interruptible, literal

RAW = "temp.main.bakeoff_raw"
MEMORY_LIMIT = "1GB"
_BATCH_CELLS = 20_000
_PADDING = r"[\s\pZ\x1a\x{200b}\x{feff}]+"


@dataclass(frozen=True)
class StagingWorkspace:
    """A connection that may read files, and a folder for what doesn't fit in memory."""

    connection: duckdb.DuckDBPyConnection
    folder: Path


@dataclass(frozen=True)
class StagedTable:
    """What RAW holds, and what its file says of types."""

    columns: dict[str, str]  # name -> its column in RAW
    notes: list[str] = field(default_factory=list)
    typed: bool = False  # the file's own types are kept
    verbatim: bool = False  # it has nulls of its own, so the word NULL is text
    decimal_points: bool = False  # its numbers were stored as numbers
    comma_separated: bool = False  # so its decimal mark is probably a point
    declared_text: frozenset[str] = frozenset()


@contextmanager
def open_workspace(database: Path | None = None, *, beside: Path | None = None) -> Iterator[StagingWorkspace]:
    """Large jobs keep their scratch folder `beside` their output, because /tmp is often held in memory."""
    with TemporaryDirectory(prefix=".loading-", dir=beside.parent if beside else None) as folder:
        config = {**OFFLINE, "memory_limit": MEMORY_LIMIT, "temp_directory": str(Path(folder, "spill"))}
        with interruptible(duckdb.connect(database or ":memory:", config=config)) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield StagingWorkspace(connection, Path(folder))


def spool_rows(workspace: StagingWorkspace, rows: Iterable[Sequence[object]], width: int) -> str:
    """A query for rows that come from Python, as text columns c0, c1 and so on. Short rows are padded with NULL."""
    # DuckDB reads a file hundreds of times faster than it takes inserts, and JSON keeps '' apart from NULL.
    path = workspace.folder / "rows.jsonl"
    remaining = iter(rows)
    longest = 0
    with path.open("w", encoding="ascii") as file:
        while batch := list(islice(remaining, max(1, _BATCH_CELLS // width))):
            longest = max(longest, file.write(json.dumps(batch, default=_as_text) + "\n"))
    cells = ", ".join(f"cells[{position + 1}] AS c{position}" for position in range(width))
    return (
        f"SELECT {cells} FROM (SELECT unnest(batch) AS cells FROM read_json({file_literal(path)}, records = false, "
        f"format = 'newline_delimited', columns = {{batch: 'VARCHAR[][]'}}, hive_partitioning = false, "
        f"maximum_object_size = {max(longest, 1 << 20)}))"
    )


def stage_text(connection: duckdb.DuckDBPyConnection, query: str, width: int) -> None:
    """Stages columns c0, c1 and so on, so that text which looks the same is the same, and an empty cell is NULL."""
    cells = ", ".join(f"{_tidied(f'c{position}')} AS c{position}" for position in range(width))
    connection.execute(f"CREATE OR REPLACE TEMP TABLE {RAW} AS SELECT {cells} FROM ({query})")


def _tidied(cell: str) -> str:
    spaced = f"replace(replace({cell}, chr(160), ' '), chr(8239), ' ')"
    tidy = f"nullif(nfc_normalize(regexp_replace({spaced}, '^{_PADDING}|{_PADDING}$', '', 'g')), '')"
    return f"CASE WHEN regexp_full_match({cell}, '[!-~]([ -~]*[!-~])?') THEN {cell} ELSE {tidy} END"  # most need none


def _as_text(value: object) -> str:
    return "\\x" + value.hex() if isinstance(value, bytes) else str(value)


def file_literal(path: Path) -> str:
    """A path for DuckDB's readers, which would take `report [1].csv` for a pattern."""
    return literal("".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path.absolute())))
