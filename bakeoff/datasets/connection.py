"""The one read-only, locked connection, for truth SQL and for models' queries alike.

Sandbox workers import this under an address-space limit, so it imports only duckdb and the standard library.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import duckdb

OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
}

# Every function that reads the clock, with the type that it returns. current_timestamp and the like bind to these.
_CLOCKS = {
    "current_date": "DATE",
    "today": "DATE",
    "now": "TIMESTAMPTZ",
    "get_current_timestamp": "TIMESTAMPTZ",
    "transaction_timestamp": "TIMESTAMPTZ",
    "current_localtimestamp": "TIMESTAMP",
}


def open_locked(
    database: Path | None, *, as_of: str | None, threads: int, memory_limit: str | None
) -> duckdb.DuckDBPyConnection:
    """A connection that reads `database` and no other file, in UTC, with its clock stopped at the start of `as_of`."""
    # DuckDB shares one instance among the connections to a path, so each gets its own and attaches the file.
    connection = duckdb.connect(config=OFFLINE)
    if database is not None:
        connection.execute(f"ATTACH {literal(str(database))} AS data (READ_ONLY)")
        connection.execute("USE data")
        connection.execute("DETACH memory")
    if as_of:
        stop_clock(connection, f"'{date.fromisoformat(as_of)}'")
    lock(connection, threads=threads, memory_limit=memory_limit)
    return connection


def lock(connection: duckdb.DuckDBPyConnection, *, threads: int, memory_limit: str | None) -> None:
    connection.execute(f"SET threads = {threads}")
    if memory_limit:
        connection.execute(f"SET memory_limit = {literal(memory_limit)}")
    # In this order: the temp directory can't be changed once external access is off.
    for setting in (
        "GLOBAL TimeZone = 'UTC'",
        "enable_progress_bar = false",
        "temp_directory = ''",
        "enable_external_access = false",
        "lock_configuration = true",
    ):
        connection.execute(f"SET {setting}")


def stop_clock(connection: duckdb.DuckDBPyConnection, moment: str) -> None:
    """`moment` is an SQL expression."""
    for function, type_name in _CLOCKS.items():
        connection.execute(f'CREATE TEMP MACRO "{function}"() AS CAST({moment} AS {type_name})')
    connection.execute(
        f"CREATE TEMP MACRO age(since) AS system.main.age(CAST({moment} AS TIMESTAMP), CAST(since AS TIMESTAMP)), "
        "(later, earlier) AS system.main.age(later, earlier)"
    )
    connection.execute(f"CREATE TEMP MACRO ago(span) AS CAST({moment} AS TIMESTAMPTZ) - CAST(span AS INTERVAL)")


@contextmanager
def interruptible(connection: duckdb.DuckDBPyConnection) -> Iterator[duckdb.DuckDBPyConnection]:
    """Closes the connection, and lets Ctrl-C through as itself, where DuckDB would make it a RuntimeError."""
    with connection:
        try:
            yield connection
        except RuntimeError as error:
            if str(error) != "Query interrupted":
                raise
            connection.interrupt()
            raise KeyboardInterrupt from None


@contextmanager
def time_limit(connection: duckdb.DuckDBPyConnection, seconds: float) -> Iterator[None]:
    """Interrupts the query that is running when the time is up."""
    timer = threading.Timer(seconds, connection.interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def literal(text: str) -> str:
    """`text` as an SQL string."""
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    """`name` as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'
