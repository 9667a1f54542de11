"""Which SQL a model may run. The connection is also locked, and this refuses what that lock would allow."""

import re
from itertools import pairwise

import duckdb

from bakeoff.datasets.enums import in_enum_order

_READING = {"select", "from", "with", "values", "table", "describe", "desc", "summarize", "show"}
_PIVOTING = {"pivot", "unpivot", "pivot_wider", "pivot_longer"}
_PRAGMAS = {"table_info", "show_tables", "show_tables_expanded"}
# Every other table function reads a file, changes the engine, runs a string as SQL or tells of the machine.
_ALLOWED_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree", "summary"),
    *("histogram", "histogram_values", "query_table", "pg_timezone_names", "pragma_table_info", "pragma_show"),
    *(f"duckdb_{kind}" for kind in ("tables", "columns", "views", "schemas", "constraints", "types", "functions")),
}
_FORBIDDEN_SCALARS = {"current_setting", "setseed", "write_log", "json_serialize_plan"}
_UNICODE_SPACES = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")  # spaces to DuckDB's parser
_WORD = re.compile(rb"\w+|[^\s\"]")
_PLACEHOLDERS = {duckdb.token_type.comment: b"", duckdb.token_type.string_const: b"'"}


class ForbiddenQueryError(Exception):
    """Its message is for the model."""


def hide_paths(connection: duckdb.DuckDBPyConnection) -> None:
    """Catalog views such as pragma_database_list and pg_settings bind to these macros instead."""
    connection.execute(
        "CREATE TEMP MACRO duckdb_databases() AS TABLE "
        "SELECT * REPLACE (NULL::VARCHAR AS path) FROM system.main.duckdb_databases();"
        "CREATE TEMP MACRO duckdb_settings() AS TABLE FROM system.main.duckdb_settings() LIMIT 0"
    )


class Guard:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Asked of DuckDB, so that a function which a later version adds is refused until it is known to be safe.
        listed = connection.execute("SELECT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")
        self._forbidden = {name for (name,) in listed.fetchall()} - _ALLOWED_TABLE_FUNCTIONS | _FORBIDDEN_SCALARS
        listed = connection.execute("SELECT lower(unnest(aliases || [name])) FROM system.main.duckdb_settings()")
        self._settings = {name for (name,) in listed.fetchall()} | {"'"}

    def statement(self, connection: duckdb.DuckDBPyConnection, sql: str) -> duckdb.Statement:
        """The one read-only statement in `sql`."""
        statements = connection.extract_statements(sql)
        if len(statements) != 1:
            raise ForbiddenQueryError(f"Send exactly one SQL statement in each call; this has {len(statements)}.")
        words = words_of(sql)
        if not _reads(words):
            raise ForbiddenQueryError("The database is read-only. Use SELECT, WITH, PIVOT, DESCRIBE or SUMMARIZE.")
        for word, following in pairwise(words):
            if following == "(" and word in self._forbidden and _may_call(connection, sql, word):
                raise ForbiddenQueryError(f"{word}() is not available. A query can read only the listed tables.")
            if word == "show" and following in self._settings:
                raise ForbiddenQueryError("Settings can't be shown. Use SHOW TABLES, or DESCRIBE and a table's name.")
        if _copies(words):
            raise ForbiddenQueryError("COPY is not available. A query can read only the listed tables.")
        typed = in_enum_order(connection, sql)
        return statements[0] if typed == sql else connection.extract_statements(typed)[0]


def words_of(sql: str) -> list[str]:
    """Names and punctuation in lower case, with no comments, no quotes on names, and one ' for a string."""
    plain = _UNICODE_SPACES.sub(" ", sql)
    text = plain.encode().lower()  # the tokenizer counts bytes
    tokens = duckdb.tokenize(plain)
    ends = [start for start, _ in tokens[1:]] + [len(text)]
    code = b" ".join(_PLACEHOLDERS.get(kind, text[start:end]) for (start, kind), end in zip(tokens, ends, strict=False))
    return [word.decode("latin-1") for word in _WORD.findall(code)]


def _reads(words: list[str]) -> bool:
    opening = (word for word in words if word not in ("(", ";", "explain", "analyze", "analyse"))
    first = next(opening, "")
    return next(opening, "") in _PRAGMAS if first == "pragma" else first in _READING or first in _PIVOTING


def _may_call(connection: duckdb.DuckDBPyConnection, sql: str, name: str) -> bool:
    """A name before a bracket may also be the GLOB operator, or a CTE with its columns. Only the parser can tell."""
    [(tree,)] = connection.execute("SELECT lower(json_serialize_sql(?))", [sql]).fetchall()
    return not tree.startswith('{"error":false') or bool(re.search(f'"function_name":"[^"]*{re.escape(name)}', tree))


def _copies(words: list[str]) -> bool:
    """COPY may stand as the body of a CTE, where the statement is still typed as a SELECT."""
    return "copy" in words and re.search(r"\b(as|materialized)( \()+ copy ", " ".join(words)) is not None
