"""Stages JSON and JSON Lines."""

import json
import shutil
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.find_table import MAX_COLUMNS, column_names
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import RAW, StagedTable, StagingWorkspace, file_literal, stage_text
from bakeoff.errors import InputError

MAX_DOCUMENT_BYTES = 200_000_000


def _is_json_lines(source: DataSource) -> bool:
    """By content, since many a .json file holds an object on each line, and some .jsonl files hold one list."""
    with TextFile(source.file, source.encoding) as file:
        first, second = islice(chain(filter(None, map(str.strip, file)), ["", ""]), 2)
    if not first:
        raise InputError(f"{source.file}: it is empty.")
    if source.file.suffix.lower() == ".json":
        return first.startswith("{") and first.endswith("}") and second.startswith("{")
    return not first.startswith("[")


def json_tables(source: DataSource) -> list[str]:
    """The keys of a document's lists of objects, as in {"orders": [...], "customers": [...]}."""
    document = None if _is_json_lines(source) else _document(source)
    if not isinstance(document, dict):
        return []
    return [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]


def stage_json(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    lines = workspace.folder / "objects.jsonl"
    with lines.open("w", encoding="utf-8") as copy, TextFile(source.file, source.encoding) as file:
        if _is_json_lines(source):
            shutil.copyfileobj(file, copy)
        else:
            copy.writelines(json.dumps(item) + "\n" for item in _items(source))
    try:
        return _stage_objects(workspace.connection, lines, source, file.notes)
    except duckdb.InvalidInputException:
        _name_bad_line(source)
        raise


def _stage_objects(
    connection: duckdb.DuckDBPyConnection, lines: Path, source: DataSource, notes: list[str]
) -> StagedTable:
    objects = f"read_ndjson_objects({file_literal(lines)}, hive_partitioning = false)"
    connection.execute(f"CREATE OR REPLACE TEMP TABLE {RAW} AS SELECT json, json_keys(json) AS keys FROM {objects}")
    shapes = f"SELECT keys, arg_min(json, rowid) FROM {RAW} GROUP BY 1 ORDER BY min(rowid) LIMIT 100000"
    keys: dict[str, None] = {}
    text: set[str] = set()
    for shape, example in connection.execute(shapes).fetchall():
        if not example.startswith("{"):
            raise InputError(f"{source.place}: each row must be an object, but one is {example[:60]!r}.")
        keys.update(dict.fromkeys(shape))
        text.update(key for key, value in json.loads(example).items() if isinstance(value, str))
    if not 0 < len(keys) <= MAX_COLUMNS:
        raise InputError(f"{source.place}: it has {len(keys):,} columns; a table needs 1 to {MAX_COLUMNS:,}.")
    pointers = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
    cells = ", ".join(f"cells[{position + 1}] AS c{position}" for position in range(len(keys)))
    values = f"SELECT json_extract_string(json, [{pointers}]) AS cells FROM {objects}"
    stage_text(connection, f"SELECT {cells} FROM ({values})", len(keys))
    columns = {name: f"c{position}" for position, name in enumerate(column_names(list(keys), notes))}
    return StagedTable(columns, notes, verbatim=True, decimal_points=True, declared_text=frozenset(text))


def _items(source: DataSource) -> Iterator[object]:
    document = _document(source)
    if isinstance(document, dict) and source.table is not None:
        document = document[source.table]
    if isinstance(document, dict) and document and all(isinstance(value, list | dict) for value in document.values()):
        raise InputError(f"{source.file}: expected a list of objects, one for each row (pandas: orient='records').")
    yield from document if isinstance(document, list) else [document]


def _document(source: DataSource) -> object:
    if source.file.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{source.file}: a JSON file may be {MAX_DOCUMENT_BYTES // 10**6} MB. Save it as JSON Lines.")
    with TextFile(source.file, source.encoding) as file:
        return _parse(file.read(), source.file, 1)


def _name_bad_line(source: DataSource) -> None:
    with TextFile(source.file, source.encoding) as file:
        for number, line in enumerate(file if _is_json_lines(source) else (), 1):
            if line.strip():
                _parse(line.rstrip(), source.file, number)


def _parse(text: str, path: Path, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {first_line + error.lineno - 1}: this is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: it is nested too deeply, or has a number that is too long.") from None
