"""Copies PostgreSQL tables to files, with their types."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import identifier, literal
from bakeoff.datasets.foreign_keys import ForeignKey
from bakeoff.datasets.postgres.transaction import Connection, savepoint
from bakeoff.datasets.staging import file_literal, open_workspace
from bakeoff.domain.names import nfc
from bakeoff.errors import InputError

_SAME_TYPES = {
    **dict.fromkeys(("text", "character varying", "character", "name"), "VARCHAR"),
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
# Each column's type, through any domains, and the labels of the enum that it or its elements are.
_COLUMNS = """
    WITH RECURSIVE typed AS (
        SELECT attnum, attname, atttypid AS type, atttypmod AS size, '' AS brackets FROM pg_attribute
        WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, attname, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
            CASE typtype WHEN 'd' THEN typtypmod ELSE size END, CASE typtype WHEN 'd' THEN brackets ELSE '[]' END
        FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd' OR typcategory = 'A'
    )
    SELECT attname, format_type(type, size) || brackets,
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = type ORDER BY enumsortorder)
    FROM typed JOIN pg_type t ON t.oid = type WHERE typtype <> 'd' AND typcategory <> 'A' ORDER BY attnum
"""
_FOREIGN_KEYS = """
    SELECT conrelid, own.attname, confrelid, other.attname FROM pg_constraint
    JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = conkey[1]
    JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = confkey[1]
    WHERE contype = 'f' AND cardinality(conkey) = 1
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
class _ColumnCopy:
    name: str
    sent: str  # PostgreSQL's expression for it
    type: str | None  # DuckDB's, if it has one
    server_type: str
    is_same: bool = True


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
    folded = {nfc(name).casefold(): table for name, table in known.items()}
    for name in names:
        if nfc(name).casefold() not in folded:
            close = difflib.get_close_matches(name, listed, 1)
            raise InputError(
                f"--tables: there is no table {name!r}. {f'Did you mean {close[0]!r}?' if close else there}"
            )
    return list(dict.fromkeys(known.get(name) or folded[nfc(name).casefold()] for name in names))


def foreign_keys(connection: Connection, names: dict[int, str]) -> list[ForeignKey]:
    """Those between the tables in `names`, which gives each table's new name by its oid."""
    return [
        ForeignKey(names[table], column, names[parent], key)
        for table, column, parent, key in connection.execute(_FOREIGN_KEYS).fetchall()
        if table in names and parent in names
    ]


def copy_table(connection: Connection, table: ServerTable, path: Path) -> tuple[Path, list[str]]:
    """Streams the table to a file, through one beside it. Also returns a note for each column that lost its type.

    The file is `path`, unless the table has an enum: Parquet would lose its order, so it is then a DuckDB file.
    """
    rows = path.with_suffix(".csv")
    try:
        with savepoint(connection):
            described = connection.execute(_COLUMNS, [table.oid]).fetchall()
            if not described:
                raise InputError("it has no columns")
            columns = [_plan(connection, table, *column) for column in described]
            query = f"SELECT {', '.join(column.sent for column in columns)} FROM {table.sql}"
            statement = f"COPY ({query}) TO STDOUT (FORMAT csv, NULL 'NULL', FORCE_QUOTE *)"
            with rows.open("wb") as file, connection.cursor().copy(statement.encode()) as copy:
                file.writelines(copy)
        if any((column.type or "").startswith("ENUM") for column in columns):
            path = path.with_suffix(".duckdb")
        lost = _write(columns, rows, path)
    except (InputError, duckdb.Error) as error:
        raise InputError(f"Table {table.schema}.{table.name}: {error}.") from None
    finally:
        rows.unlink(missing_ok=True)
    notes = [f"Table {table.name}: column {c.name!r} ({c.server_type}) is copied as {kept}." for c, kept in lost]
    return path, notes


def _plan(connection: Connection, table: ServerTable, name: str, server_type: str, labels: list[str]) -> _ColumnCopy:
    cell = identifier(name)
    base = re.sub(r"\(.*?\)", "", server_type)
    same = f"ENUM({', '.join(map(literal, labels))})" if labels else _SAME_TYPES.get(base.removesuffix("[]"))
    if base.endswith("[]"):
        # The server holds a column to no number of dimensions, and DuckDB does.
        counted = f"SELECT min(array_ndims({cell})), max(array_ndims({cell})) FROM {table.sql}"
        ((fewest, most),) = connection.execute(counted.encode()).fetchall()
        listed = (same or "VARCHAR") + "[]" * (most or 1) if fewest == most else "JSON"
        return _ColumnCopy(name, f"to_json({cell})", listed, server_type, is_same=same is not None and fewest == most)
    if base not in ("numeric", "money"):
        return _ColumnCopy(name, f"{cell}::text", same, server_type)
    number = f"{cell}::numeric"
    declared = re.fullmatch(r"numeric\((\d+),(\d+)\)", server_type)
    if declared and int(declared[2]) <= int(declared[1]) <= _DECIMAL_DIGITS:
        return _ColumnCopy(name, number, f"DECIMAL({declared[1]},{declared[2]})", server_type)
    sizes = f"SELECT max(length(trunc(abs({number}))::text)), max(scale({number})) FROM {table.sql}"
    whole, scale = (size or 0 for size in connection.execute(sizes.encode()).fetchall()[0])
    # A product adds the scales, so a long one would overflow in queries that PostgreSQL answers.
    fits = whole + scale <= _DECIMAL_DIGITS and scale <= _DECIMAL_DIGITS // 4
    return _ColumnCopy(name, number, f"DECIMAL({_DECIMAL_DIGITS},{scale})" if fits else None, server_type)


def _write(columns: list[_ColumnCopy], rows: Path, path: Path) -> list[tuple[_ColumnCopy, str]]:
    """A column with a value that its DuckDB type can't hold, such as a numeric NaN, falls back to one that can."""
    declared = ", ".join(f"c{position}: 'VARCHAR'" for position in range(len(columns)))
    text = (
        f"read_csv({file_literal(rows)}, auto_detect = false, header = false, delim = ',', quote = '\"', "
        f"escape = '\"', new_line = '\\n', nullstr = 'NULL', allow_quoted_nulls = false, columns = {{{declared}}}, "
        f"hive_partitioning = false, max_line_size = {_LONGEST_ROW})"
    )
    casts = [_cast(f"c{position}", column.type or "VARCHAR") for position, column in enumerate(columns)]
    tests = ", ".join(f"count(c{position}) = count({cast})" for position, cast in enumerate(casts))
    lost, values = [], []
    with open_workspace(beside=path) as workspace:
        (fitting,) = workspace.connection.execute(f"SELECT {tests} FROM {text}").fetchall()
        for position, (column, cast, fits) in enumerate(zip(columns, casts, fitting, strict=True)):
            if not (fits and column.type):
                fallback = "DOUBLE" if column.sent.endswith("::numeric") else "VARCHAR"
                cast = f"CAST(c{position} AS {fallback})"
                lost.append((column, fallback))
            elif not column.is_same:
                lost.append((column, column.type))
            values.append(f"{cast} AS {identifier(column.name)}")
        query = f"SELECT {', '.join(values)} FROM {text}"
        if path.suffix == ".duckdb":
            table = f"saved.{identifier(path.stem)}"
            workspace.connection.execute(f"ATTACH {literal(str(path))} AS saved; CREATE TABLE {table} AS {query}")
        else:
            workspace.connection.execute(f"COPY ({query}) TO {literal(str(path))}")
    return lost


def _cast(cell: str, type_name: str) -> str:
    """NULL if it can't be held whole. TRY_CAST would keep a list, and turn only the element at fault to NULL."""
    return f"TRY(CAST(json({cell}) AS {type_name}))" if type_name.endswith("]") else f"TRY_CAST({cell} AS {type_name})"
