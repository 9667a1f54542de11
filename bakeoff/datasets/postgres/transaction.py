"""One read-only transaction on a PostgreSQL server. The password stays in this module."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from bakeoff.errors import InputError

Connection = psycopg.Connection[tuple[Any, ...]]

_CONNECT_SECONDS = 15
# Models query in UTC, so gold SQL must too. The rest fix how values are spelled on the way out.
_SETTINGS = """
    SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'
"""


@contextmanager
def read_only_transaction(url: str) -> Iterator[Connection]:
    """Everything read through the connection sees the same instant. Nothing is ever committed."""
    parameters = _parameters(url)
    try:
        with closing(psycopg.connect(**parameters)) as connection:
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            connection.execute(_SETTINGS)
            yield connection
    except psycopg.Error as error:
        message = " ".join(str(error).split())
        if password := parameters.get("password"):
            message = message.replace(password, "***")
        raise InputError(f"PostgreSQL: {message}") from None


def _parameters(url: str) -> dict[str, Any]:
    # The driver's own complaints quote the URL, and it would take half of a password with @ or / for a host.
    unreadable = InputError(
        "The PostgreSQL URL can't be read. Write postgresql://USER@HOST:PORT/DATABASE, with the password in "
        "PGPASSWORD or ~/.pgpass. In a URL, @ / % and spaces are written %40 %2F %25 and %20."
    )
    rest = url.partition("://")[2]
    if rest.count("@") > 1 or re.search(r"/.*@", rest):
        raise unreadable
    try:
        given = conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.Error, UnicodeError):
        raise unreadable from None
    if not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise unreadable
    return {"connect_timeout": _CONNECT_SECONDS, "application_name": "bakeoff", **given, "client_encoding": "UTF8"}


@contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    """A savepoint, so that a statement that fails or changes a setting leaves the transaction as it was."""
    try:
        with connection.transaction(force_rollback=True):
            yield
    except psycopg.Error as error:
        if connection.broken:
            raise
        raise InputError(error.diag.message_primary or str(error)) from None


def tables_read(connection: Connection, query: str) -> set[str]:
    """The stored tables behind a query, seen through any views."""
    # Binary results need the extended protocol, which refuses a second statement.
    ((plans,),) = connection.execute(f"EXPLAIN (VERBOSE, FORMAT JSON) {query}".encode(), binary=True).fetchall()
    pending, tables = [plan["Plan"] for plan in plans], set()
    while pending:
        node = pending.pop()
        pending += node.get("Plans", [])
        if "Relation Name" in node:
            tables.add(f"{node['Schema']}.{node['Relation Name']}")
    return tables
