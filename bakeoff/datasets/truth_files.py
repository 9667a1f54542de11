"""Saves a query's result as a truth file."""

import csv
from contextlib import suppress
from pathlib import Path

from bakeoff.datasets.connection import identifier, literal
from bakeoff.datasets.conversion import DUCKDB_TYPES
from bakeoff.datasets.query import Rows
from bakeoff.datasets.records import read_rows
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import open_workspace, spool_rows
from bakeoff.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@")


def save_truth(result: Rows, folder: Path, stem: str) -> Path:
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
