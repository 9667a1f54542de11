"""Tells a file's format, lists the tables in it, and stages one of them."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb

from bakeoff.datasets.databases import duckdb_tables, sqlite_tables, stage_duckdb, stage_parquet, stage_sqlite
from bakeoff.datasets.grids import stage_delimited, stage_sheet
from bakeoff.datasets.json_files import json_tables, stage_json
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import RAW, Staged, Workspace
from bakeoff.datasets.text import reading
from bakeoff.datasets.workbooks import sheet_names
from bakeoff.errors import InputError

Format = Literal["delimited", "workbook", "json", "parquet", "sqlite", "duckdb"]

_SIGNATURES: dict[bytes, Format] = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1[\x00-\x1f]": "parquet",
    rb"SQLite format 3\x00": "sqlite",
    rb".{8}DUCK..\x00": "duckdb",
}
_STAGERS: dict[Format, Callable[[Workspace, DataSource], Staged]] = {
    "delimited": stage_delimited,
    "workbook": stage_sheet,
    "json": stage_json,
    "parquet": stage_parquet,
    "sqlite": stage_sqlite,
    "duckdb": stage_duckdb,
}


def format_of(path: Path) -> Format:
    """By its first bytes, since .db and .xls each name several formats."""
    with reading(path), path.open("rb") as file:
        start = file.read(16)
    for signature, name in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    return "json" if path.suffix.lower() in (".json", ".jsonl", ".ndjson") else "delimited"


def table_name(text: str) -> str:
    """A file's or sheet's name as a name that SQL needs no quotes for."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFC", text).lower()).strip("_") or "data"
    return f"t_{name}" if name[0].isdigit() else name


def parts_of(source: DataSource) -> dict[str, DataSource]:
    """A source for each sheet or table that `source` covers, by name. A file that is one table has one, named ''."""
    kind = format_of(source.file)
    key, other = ("sheet", "table") if kind == "workbook" else ("table", "sheet")
    wanted: str | None = getattr(source, key)
    with naming_failures(source):
        names = _part_names(source, kind, every=wanted is not None)
    if getattr(source, other) is not None or (wanted is not None and not names):
        raise InputError(f"{source.file}: `{other if names else 'sheet` or `table'}` does not apply to this file.")
    if wanted is not None:
        same = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if not same:
            close = difflib.get_close_matches(wanted, names, 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(map(repr, names))}."
            raise InputError(f"{source.file}: it has no {key} {wanted!r}. {hint}")
        names = [wanted] if wanted in same else same[:1]
    if not names and kind in ("workbook", "sqlite", "duckdb"):
        raise InputError(f"{source.file}: it has no {key} with data.")
    return {name: source.model_copy(update={key: name}) for name in names} or {"": source}


def only_part(source: DataSource) -> DataSource:
    first, *others = parts = list(parts_of(source).values())
    if others:
        names = ", ".join(repr(part.sheet or part.table) for part in parts)
        raise InputError(
            f"{source.file}: it holds {names}. Set `{'sheet' if first.sheet else 'table'}` to one of them."
        )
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
def stage(workspace: Workspace, part: DataSource) -> Iterator[Staged]:
    """Holds one of `parts_of` in RAW."""
    with naming_failures(part):
        staged = _STAGERS[format_of(part.file)](workspace, part)
        yield staged
        workspace.connection.execute(f"DROP {'VIEW' if staged.typed else 'TABLE'} {RAW}")


@contextmanager
def naming_failures(source: DataSource) -> Iterator[None]:
    try:
        with reading(source.file):
            yield
    except duckdb.Error as error:
        raise InputError(f"{source.place}: {str(error).strip().splitlines()[0]}") from None
