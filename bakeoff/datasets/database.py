"""Builds a task's DuckDB file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.conversion import typed_select
from bakeoff.datasets.decoding import reporting_file_errors
from bakeoff.datasets.formats import format_of, parts_of, stage, table_name
from bakeoff.datasets.query_result import open_for_truth
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import StagingWorkspace, open_workspace
from bakeoff.domain.base import digest
from bakeoff.domain.names import nfc
from bakeoff.domain.task import Column, Table
from bakeoff.errors import InputError


def build_database(sources: Mapping[str, DataSource], path: Path) -> tuple[tuple[Table, ...], list[str]]:
    """Loads each source as a table of a new file at `path`. Also returns notes on all that was left out or retyped."""
    tables, notes = [], []
    with _new_database(path) as workspace:
        for name, part in _named_parts(sources).items():
            notes += _load_table(workspace, name, part)
            tables.append(_describe_table(workspace.connection, name))
    return tuple(tables), notes


def untyped_columns(
    tables: Sequence[Table], sources: Mapping[str, DataSource], path: Path
) -> Iterator[tuple[str, list[str]]]:
    """For each of `tables` that has any, the columns that are text only because no value shows their type."""
    parts = _named_parts(sources) if tables else {}
    for table in tables:
        source = parts[table.name]
        if format_of(source.file) in ("parquet", "duckdb"):
            continue
        declared = {nfc(name).casefold() for name in source.types}
        with open_for_truth(path) as connection:
            (counts,) = connection.execute(f"SELECT count(COLUMNS(*)) FROM {identifier(table.name)}").fetchall()
        empty = (column.name for column, count in zip(table.columns, counts, strict=True) if not count)
        if names := [name for name in empty if name.casefold() not in declared]:
            yield table.name, names


@contextmanager
def _new_database(path: Path) -> Iterator[StagingWorkspace]:
    """Replaces the file at `path` only once the new one is whole."""
    partial = path.with_name(f"partial-{path.name}")
    with reporting_file_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            with open_workspace(partial, beside=path) as workspace:
                yield workspace
                workspace.connection.execute("CHECKPOINT")
            partial.replace(path)
        except (duckdb.IOException, duckdb.FatalException) as error:
            raise InputError(f"Can't write {path}: {str(error).splitlines()[0]} Make room on that disk.") from None
        finally:
            partial.unlink(missing_ok=True)
            partial.with_name(f"{partial.name}.wal").unlink(missing_ok=True)


def _load_table(workspace: StagingWorkspace, name: str, part: DataSource) -> list[str]:
    with stage(workspace, part) as staged:
        query = typed_select(workspace.connection, staged, part)
        ((rows,),) = workspace.connection.execute(f"CREATE TABLE {identifier(name)} AS {query}").fetchall()
    notes = staged.notes if rows else [*staged.notes, "it has no rows."]
    return [f"{part.place}: {note}" for note in notes]


def _named_parts(sources: Mapping[str, DataSource]) -> dict[str, DataSource]:
    """A file of several tables gives the one that has its key's name, or else all of them under their own names."""
    named: dict[str, tuple[str, DataSource]] = {}
    for key, source in sources.items():
        parts = parts_of(source)
        meant = [part for name, part in parts.items() if len(parts) == 1 or table_name(name) == table_name(key)]
        for name, part in [(key, meant[0])] if meant else [(table_name(name), part) for name, part in parts.items()]:
            if name.casefold() in named:
                raise InputError(
                    f"{named[name.casefold()][1].place} and {part.place} would both be the table {name!r}. "
                    "Give each its own entry in `data`."
                )
            named[name.casefold()] = name, part
    return dict(named.values())


def _describe_table(connection: duckdb.DuckDBPyConnection, name: str) -> Table:
    """Its digest adds up the MD5 of each row's text: one scan, in any row order, and the same in every DuckDB."""
    described = connection.execute(f"DESCRIBE {identifier(name)}").fetchall()
    columns = tuple(Column(name=row[0], type=row[1]) for row in described)
    cells = ", ".join(f"coalesce({_canonical_text(column)}, chr(30))" for column in columns)
    row_hash = f"CAST('0x' || md5(concat_ws(chr(31), {cells}))[:16] AS UBIGINT)"
    ((rows, total),) = connection.execute(f"SELECT count(*), sum({row_hash}) FROM {identifier(name)}").fetchall()
    content = [[[column.name.casefold(), column.type] for column in columns], rows, total]
    return Table(name=name, columns=columns, rows=rows, sha256=digest(content))


def _canonical_text(column: Column) -> str:
    cell = identifier(column.name)
    # The text of an instant would depend on the machine's time zone.
    return f"CAST({f'epoch_us({cell})' if column.type == 'TIMESTAMP WITH TIME ZONE' else cell} AS VARCHAR)"
