"""Runs the user's gold SQL where it was written to run."""

from decimal import Decimal

from psycopg.postgres import types

from bakeoff.datasets.layout import column_names
from bakeoff.datasets.postgres.session import Connection, attempt, tables_read
from bakeoff.datasets.query import MAX_ROWS, Rows, as_cell
from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import ColumnKind
from bakeoff.errors import InputError

_KINDS: dict[str, ColumnKind] = {
    **dict.fromkeys(("int2", "int4", "int8"), "integer"),
    **dict.fromkeys(("float4", "float8", "numeric", "money"), "number"),
    **dict.fromkeys(("timestamp", "timestamptz"), "timestamp"),
    "bool": "boolean",
    "date": "date",
}


def run_gold(connection: Connection, sql: str) -> tuple[Rows, set[str]]:
    """The result of one SELECT, and the tables that it read."""
    # A cursor is declared for one query and nothing else, so the text can't end the transaction or write.
    with attempt(connection), connection.cursor("gold") as cursor:
        rows = cursor.execute(sql.encode()).fetchmany(MAX_ROWS + 1)
        if len(rows) > MAX_ROWS:
            raise InputError(f"its result has more than {MAX_ROWS:,} rows. Group or filter it")
        description = cursor.description or []
        if not description:
            raise InputError("its result has no columns")
        names = [info.name if (info := types.get(c.type_code)) and info.oid == c.type_code else "" for c in description]
        cells = tuple(
            tuple(_cell(connection, value, name) for value, name in zip(row, names, strict=True)) for row in rows
        )
        read = tables_read(connection, sql)
    columns = column_names([column.name for column in description], [])
    return Rows(tuple(columns), tuple(_KINDS.get(name, "text") for name in names), cells), read


def _cell(connection: Connection, value: object, type_name: str) -> Cell:
    if type_name == "money" and value is not None:  # spelled in the server's locale, which only the server can read
        ((value,),) = connection.execute("SELECT %s::text::money::numeric", [value]).fetchall()
    if isinstance(value, Decimal) and value.as_tuple().exponent == 0:
        return int(value)
    return value.rstrip() if type_name == "bpchar" and isinstance(value, str) else as_cell(value)
