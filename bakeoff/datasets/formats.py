"""Tells a file's format, lists the tables in it, and stages one of them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb

from bakeoff.datasets.database_files import duckdb_tables, sqlite_tables, stage_duckdb, stage_parquet, stage_sqlite
from bakeoff.datasets.decoding import reporting_file_errors
from bakeoff.datasets.json_files import json_tables, stage_json
from bakeoff.datasets.sheets import stage_delimited, stage_sheet
from bakeoff.datasets.source import DataSource, name_hint
from bakeoff.datasets.staging import RAW, StagedTable, StagingWorkspace
from bakeoff.datasets.workbooks import sheet_names
from bakeoff.domain.names import nfc
from bakeoff.errors import InputError

Format = Literal["delimited", "workbook", "json", "parquet", "sqlite", "duckdb"]

_SIGNATURES: dict[bytes, Format] = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1[\x00-\x1f]": "parquet",
    rb"SQLite format 3\x00": "sqlite",
    rb".{8}DUCK..\x00": "duckdb",
}
_STAGERS: dict[Format, Callable[[StagingWorkspace, DataSource], StagedTable]] = {
    "delimited": stage_delimited,
    "workbook": stage_sheet,
    "json": stage_json,
    "parquet": stage_parquet,
    "sqlite": stage_sqlite,
    "duckdb": stage_duckdb,
}


def format_of(path: Path) -> Format:
    """By its first bytes, since .db and .xls each name several formats."""
    with reporting_file_errors(path), path.open("rb") as file:
        start = file.read(16)
    for signature, name in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    return "json" if path.suffix.lower() in (".json", ".jsonl", ".ndjson") else "delimited"


def table_name(text: str) -> str:
    """A file's or sheet's name as a name that SQL needs no quotes for."""
    name = re.sub(r"\W+", "_", nfc(text).lower()).strip("_") or "data"
    return f"t_{name}" if name[0].isdigit() else name


def parts_of(source: DataSource) -> dict[str, DataSource]:
    """A source for each sheet or table that `source` covers, by name. A file that is one table has one, named ''."""
    kind = format_of(source.file)
    key, other = ("sheet", "table") if kind == "workbook" else ("table", "sheet")
    wanted: str | None = getattr(source, key)
    with _reporting_errors(source):
        names = _part_names(source, kind, every=wanted is not None)
    if getattr(source, other) is not None or (wanted is not None and not names):
        raise InputError(f"{source.file}: `{other if names else 'sheet` or `table'}` does not apply to this file.")
    if wanted is not None:
        same = [name for name in names if nfc(name).strip().casefold() == nfc(wanted).strip().casefold()]
        if not same:
            raise InputError(f"{source.file}: it has no {key} {wanted!r}. {name_hint(wanted, names)}")
        names = [wanted] if wanted in same else same[:1]
    if not names and kind in ("workbook", "sqlite", "duckdb"):
        raise InputError(f"{source.file}: it has no {key} with data.")
    return {name: source.model_copy(update={key: name}) for name in names} or {"": source}


def only_part(source: DataSource) -> DataSource:
    first, *others = parts = list(parts_of(source).values())
    if others:
        names = ", ".join(repr(part.sheet or part.table) for part in parts)
        setting = f"Set `{'sheet' if first.sheet else 'table'}` to one of them."
        fix = setting if source.has_settings else "Save the one to read as a file of its own."
        raise InputError(f"{source.file}: it holds {names}. {fix}")
    return first


def _part_names(source: DataSource, kind: Format, *, every: bool) -> list[str]:
    match kind:
        case "workbook":
            return sheet_names(source.file, every=every)
        case "sqlite":
            return sqlite_tables(source.file)
        case "duckdb":
            return duckdb_tables(source.file)
        case "json":
            return json_tables(source)
    return []


@contextmanager
def stage(workspace: StagingWorkspace, part: DataSource) -> Iterator[StagedTable]:
    """Holds one of `parts_of` in RAW."""
    with _reporting_errors(part):
        staged = _STAGERS[format_of(part.file)](workspace, part)
        yield staged
        workspace.connection.execute(f"DROP {'VIEW' if staged.typed else 'TABLE'} {RAW}")


@contextmanager
def _reporting_errors(source: DataSource) -> Iterator[None]:
    try:
        with reporting_file_errors(source.file):
            yield
    except duckdb.Error as error:
        raise InputError(f"{source.place}: {str(error).strip().splitlines()[0]}") from None
