"""Chooses one parser for each column, notes what was done, and refuses a column that could be read in two ways."""

import re
from collections.abc import Sequence
from typing import get_args

import duckdb

from bakeoff.datasets.column_parsers import NULL_WORDS, ColumnParser
from bakeoff.datasets.connection import identifier, literal
from bakeoff.datasets.dates import coded_date_parsers, order_of
from bakeoff.datasets.inference import TextColumn, find_parsers, propose_parsers
from bakeoff.datasets.source import AmbiguousError, DataSource, DateOrder, DecimalMark, name_hint
from bakeoff.datasets.staging import RAW, StagedTable
from bakeoff.domain.names import nfc
from bakeoff.domain.rubric import ColumnKind
from bakeoff.errors import InputError

DUCKDB_TYPES: dict[ColumnKind, str] = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
}
_DATE_NAME = re.compile(r"(?i)date|datum|[_ ](on|at)$")
_WITH_UNIT = re.compile(r"[-\d.,]+ ?([^\W\d]{1,8})")


def typed_select(connection: duckdb.DuckDBPyConnection, staged: StagedTable, source: DataSource) -> str:
    """The query that gives a staged table its names and types. Adds to `staged.notes`."""
    forced = _forced_types(staged, source)
    columns = {
        name: TextColumn(name, f"CAST({cell} AS VARCHAR)", forced.get(name), source.date_order)
        for name, cell in staged.columns.items()
        if name in forced or not staged.typed
    }
    if columns:
        find_parsers(connection, RAW, list(columns.values()))
    values = dict(staged.columns)
    for name, column in columns.items():
        parser = _choose(connection, column, list(columns.values()), staged, source)
        values[name] = _typed(column, parser, staged) if parser else _text(column, staged, source)
    return f"SELECT {', '.join(f'{value} AS {identifier(name)}' for name, value in values.items())} FROM {RAW}"


def _forced_types(staged: StagedTable, source: DataSource) -> dict[str, ColumnKind]:
    names = {name.casefold(): name for name in staged.columns}
    for wanted in source.types:
        if nfc(wanted).casefold() not in names:
            hint = name_hint(wanted, staged.columns)
            raise InputError(f"{source.place}: `types` names a column {wanted!r} that is not there. {hint}")
    return {names[nfc(wanted).casefold()]: type_name for wanted, type_name in source.types.items()}


def _choose(
    connection: duckdb.DuckDBPyConnection,
    column: TextColumn,
    columns: Sequence[TextColumn],
    staged: StagedTable,
    source: DataSource,
) -> ColumnParser | None:
    if not column.parsers or not column.parsers[0].convention:
        return column.parsers[0] if column.parsers else None
    parsers = {parser.convention: parser for parser in column.parsers}
    is_date = column.parsers[0].convention in get_args(DateOrder)
    key, setting = ("date_order", source.date_order) if is_date else ("decimal", source.decimal)
    held_as_numbers = staged.decimal_points and column.name not in staged.declared_text
    if held_as_numbers and "." in parsers and not any("," in cell for cell in column.cells):
        return parsers["."]
    if setting:
        if setting not in parsers:
            raise InputError(
                f"{source.place}: column {column.name!r} can't be read with `{key}: {_spelled(setting)}`, "
                f"but can with `{key}: {_spelled(next(iter(parsers)))}`."
            )
        return parsers[setting]
    if len(parsers) == 1 or not (example := _disputed_cell(connection, column)):
        return column.parsers[0]
    settled = {other.parsers[0].convention: other.name for other in columns if len(other.parsers) == 1}
    shown = [convention for convention in parsers if convention in settled]
    if len(shown) == 1:
        convention, reason = shown[0], f"like column {settled[shown[0]]!r}"
    elif not is_date and not shown and (staged.comma_separated or staged.decimal_points):
        convention, reason = ".", "as is usual in such a file"
    else:
        choices = " or ".join(f"`{key}: {_spelled(convention)}`" for convention in parsers)
        raise AmbiguousError(
            f"{source.place}: column {column.name!r} is ambiguous: {example}.",
            f"Set {choices} for this file, or `types: {{{column.name}: text}}` to keep it as it is.",
            key,
            list(map(str, parsers)),
        )
    staged.notes.append(f"column {column.name!r} is read with `{key}: {_spelled(convention)}`, {reason} ({example}).")
    return parsers[convention]


def _spelled(setting: DateOrder | DecimalMark | str | None) -> str:
    return f'"{setting}"' if setting in get_args(DecimalMark) else str(setting)


def _disputed_cell(connection: duckdb.DuckDBPyConnection, column: TextColumn) -> str | None:
    """Shows a cell on which the parsers disagree. On 01/01/2024 they don't."""
    first, *others = (parser.value(column.cell) for parser in column.parsers)
    differs = " OR ".join(f"{first} <> {other}" for other in others)
    row = connection.execute(f"SELECT {column.cell}, {first}, {', '.join(others)} FROM {RAW} WHERE {differs} LIMIT 1")
    found = row.fetchone()
    return f"{found[0]!r} could be {' or '.join(map(str, found[1:]))}" if found else None


def _typed(column: TextColumn, parser: ColumnParser, staged: StagedTable) -> str:
    notes = [parser.note] if parser.note else []
    if column.name in staged.declared_text and not column.forced and parser.type in ("BIGINT", "DOUBLE", "BOOLEAN"):
        notes.append(f"is stored as text, and is read as {parser.type} (`types` sets another)")
    value = parser.value(column.cell)
    if spellings := sorted(column.missing - {""}):
        notes.append(f"has {', '.join(map(repr, spellings))}, read as empty")
        value = f"CASE WHEN {column.cell} NOT IN ({', '.join(map(literal, spellings))}) THEN {value} END"
    if not column.forced and _DATE_NAME.search(column.name) and coded_date_parsers(column.cells):
        notes.append(f"is read as numbers; if they stand for dates, set `types: {{{column.name}: date}}`")
    if notes:
        staged.notes.append(f"column {column.name!r} {'; it '.join(notes)}.")
    return f"CAST({value} AS {DUCKDB_TYPES[column.forced]})" if column.forced else value


def _text(column: TextColumn, staged: StagedTable, source: DataSource) -> str:
    if column.forced == "text":
        return column.cell
    if column.forced and not column.cells:
        return f"CAST(NULL AS {DUCKDB_TYPES[column.forced]})"
    _refuse_mixed_dates(column, source)
    odd = [cell for cell in sorted(column.cells) if not propose_parsers([cell], column.forced)]
    cause = repr((column.bad_cell or odd[0])[:60]) if column.bad_cell or odd else "cells written in different ways"
    if column.forced:
        raise InputError(f"{source.place}: column {column.name!r} can't be of type {column.forced}: it has {cause}.")
    # A code such as 007 is meant as text, and needs no word.
    if 2 * len(odd) < len(column.cells) and not (odd and all(cell.isascii() and cell.isdigit() for cell in odd)):
        staged.notes.append(f"column {column.name!r} is text, because it has {cause}.")
    elif len(column.cells) > 5 and len(units := {_unit(cell) for cell in column.cells}) == 1 and None not in units:
        staged.notes.append(f"column {column.name!r} is text, because its numbers end in {units.pop()!r}.")
    words = sorted(column.missing.intersection(NULL_WORDS))
    if staged.verbatim or not words:
        return column.cell
    staged.notes.append(f"column {column.name!r} has {', '.join(map(repr, words))}, read as empty.")
    return f"CASE WHEN {column.cell} NOT IN ({', '.join(map(literal, words))}) THEN {column.cell} END"


def _unit(cell: str) -> str | None:
    match = _WITH_UNIT.fullmatch(cell)
    return match[1] if match else None


def _refuse_mixed_dates(column: TextColumn, source: DataSource) -> None:
    orders = {}
    for cell in sorted(column.cells):
        if not (possible := order_of(cell)):
            return
        if ("day-first" in possible) != ("month-first" in possible):
            orders[possible[0]] = cell
    if len(orders) == 2:
        raise InputError(
            f"{source.place}: column {column.name!r} has dates in both orders: {orders['day-first']!r} and "
            f"{orders['month-first']!r}. Mend them, or set `types: {{{column.name}: text}}` in the task file."
        )
