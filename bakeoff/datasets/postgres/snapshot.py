"""Copies PostgreSQL tables to Parquet files, with their types."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import identifier, literal
from bakeoff.datasets.postgres.session import Connection, attempt
from bakeoff.datasets.staging import file_literal, open_workspace
from bakeoff.errors import InputError

_SAME_TYPES = {
    **dict.fromkeys(("text", "character varying", "character", "name", "citext", "enum"), "VARCHAR"),
    **dict.fromkeys(("json", "jsonb"), "JSON"),
    **{name: name.upper() for name in ("smallint", "integer", "bigint", "boolean", "date", "uuid", "interval")},
    "real": "FLOAT",
    "double precision": "DOUBLE",
    "numeric": "DOUBLE",  # in an array; a column of them gets a DECIMAL that fits
    "time without time zone": "TIME",
    "timestamp without time zone": "TIMESTAMP",
    "timestamp with time zone": "TIMESTAMPTZ",
}
_DECIMAL_DIGITS = 38
_LONGEST_ROW = 16_000_000
_TABLES = """
    SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
    ORDER BY 2, 3
"""
_COLUMNS = """
    SELECT a.attname, CASE WHEN t.typtype = 'e' THEN 'enum'
        WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(t.oid, a.atttypmod) END
    FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
    WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum
"""


@dataclass(frozen=True)
class ServerTable:
    oid: int
    schema: str
    name: str

    @property
    def sql(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"


@dataclass(frozen=True)
class _Copied:
    name: str
    sent: str  # PostgreSQL's expression for it
    type: str | None  # DuckDB's, if it has one
    server_type: str


def find_tables(connection: Connection, names: list[str]) -> list[ServerTable]:
    """Each name is a table or view, as `orders` or `sales.orders`, in any letter case."""
    known: dict[str, ServerTable] = {}
    listed = []
    for oid, schema, name, is_visible in connection.execute(_TABLES).fetchall():
        listed.append(name if is_visible else f"{schema}.{name}")
        known[listed[-1]] = known[f"{schema}.{name}"] = ServerTable(oid, schema, name)
    there = f"The database has {', '.join(listed[:30]) or 'none'}{', …' if listed[30:] else '.'}"
    if not names:
        raise InputError(f"Name the tables to copy with --tables. {there}")
    folded = {name.casefold(): table for name, table in known.items()}
    for name in names:
        if name.casefold() not in folded:
            close = difflib.get_close_matches(name, listed, 1)
            raise InputError(
                f"--tables: there is no table {name!r}. {f'Did you mean {close[0]!r}?' if close else there}"
            )
    return list(dict.fromkeys(known.get(name) or folded[name.casefold()] for name in names))


def copy_table(connection: Connection, table: ServerTable, path: Path) -> list[str]:
    """Streams the table to `path`, through a file beside it. Returns a note for each column that lost its type."""
    rows = path.with_suffix(".csv")
    try:
        with attempt(connection):
            described = connection.execute(_COLUMNS, [table.oid]).fetchall()
            if not described:
                raise InputError("it has no columns")
            columns = [_plan(connection, table, name, server_type) for name, server_type in described]
            query = f"SELECT {', '.join(column.sent for column in columns)} FROM {table.sql}"
            statement = f"COPY ({query}) TO STDOUT (FORMAT csv, NULL 'NULL', FORCE_QUOTE *)"
            with rows.open("wb") as file, connection.cursor().copy(statement.encode()) as copy:
                file.writelines(copy)
        lost = _write_parquet(columns, rows, path)
    except (InputError, duckdb.Error) as error:
        raise InputError(f"Table {table.schema}.{table.name}: {error}.") from None
    finally:
        rows.unlink(missing_ok=True)
    return [f"Table {table.name}: column {c.name!r} ({c.server_type}) is copied as {kept}." for c, kept in lost]


def _plan(connection: Connection, table: ServerTable, name: str, server_type: str) -> _Copied:
    cell = identifier(name)
    base = re.sub(r"\(.*?\)", "", server_type)
    if base.endswith("[]"):
        return _Copied(name, f"to_json({cell})", f"{_SAME_TYPES.get(base[:-2], 'VARCHAR')}[]", server_type)
    if base not in ("numeric", "money"):
        return _Copied(name, f"{cell}::text", _SAME_TYPES.get(base), server_type)
    number = f"{cell}::numeric"
    declared = re.fullmatch(r"numeric\((\d+),(\d+)\)", server_type)
    if declared and int(declared[2]) <= int(declared[1]) <= _DECIMAL_DIGITS:
        return _Copied(name, number, f"DECIMAL({declared[1]},{declared[2]})", server_type)
    sizes = f"SELECT max(length(trunc(abs({number}))::text)), max(scale({number})) FROM {table.sql}"
    whole, scale = (size or 0 for size in connection.execute(sizes.encode()).fetchall()[0])
    # A product adds the scales, so a long one would overflow in queries that PostgreSQL answers.
    fits = whole + scale <= _DECIMAL_DIGITS and scale <= _DECIMAL_DIGITS // 4
    return _Copied(name, number, f"DECIMAL({_DECIMAL_DIGITS},{scale})" if fits else None, server_type)


def _write_parquet(columns: list[_Copied], rows: Path, path: Path) -> list[tuple[_Copied, str]]:
    """A column with a value that its DuckDB type can't hold, such as a numeric NaN, falls back to one that can."""
    declared = ", ".join(f"c{position}: 'VARCHAR'" for position in range(len(columns)))
    text = (
        f"read_csv({file_literal(rows)}, auto_detect = false, header = false, delim = ',', quote = '\"', "
        f"escape = '\"', new_line = '\\n', nullstr = 'NULL', allow_quoted_nulls = false, columns = {{{declared}}}, "
        f"hive_partitioning = false, max_line_size = {_LONGEST_ROW})"
    )
    casts = [
        f"TRY_CAST({'json' if (column.type or '').endswith(']') else ''}(c{position}) AS {column.type or 'VARCHAR'})"
        for position, column in enumerate(columns)
    ]
    tests = ", ".join(f"count(c{position}) = count({cast})" for position, cast in enumerate(casts))
    lost, values = [], []
    with open_workspace(beside=path) as workspace:
        (fitting,) = workspace.connection.execute(f"SELECT {tests} FROM {text}").fetchall()
        for position, (column, cast, fits) in enumerate(zip(columns, casts, fitting, strict=True)):
            if not (fits and column.type):
                fallback = "DOUBLE" if column.sent.endswith("::numeric") else "VARCHAR"
                cast = f"CAST(c{position} AS {fallback})"
                lost.append((column, fallback))
            values.append(f"{cast} AS {identifier(column.name)}")
        workspace.connection.execute(f"COPY (SELECT {', '.join(values)} FROM {text}) TO {literal(str(path))}")
    return lost
