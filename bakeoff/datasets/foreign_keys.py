"""The foreign keys that a SQLite or DuckDB file declares. Those of several columns are left out."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import duckdb

from bakeoff.datasets.connection import OFFLINE
from bakeoff.datasets.database_files import open_sqlite
from bakeoff.datasets.formats import format_of
from bakeoff.datasets.source import DataSource

_SQLITE = """
    SELECT m.name, k."from", k."table", coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = 1))
    FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k
    WHERE m.type = 'table' GROUP BY m.name, k.id HAVING count(*) = 1
"""
_DUCKDB = """
    SELECT place || table_name, constraint_column_names[1], place || referenced_table, referenced_column_names[1]
    FROM (SELECT *, CASE schema_name WHEN 'main' THEN '' ELSE schema_name || '.' END AS place FROM duckdb_constraints())
    WHERE constraint_type = 'FOREIGN KEY' AND len(constraint_column_names) = 1
"""


class ForeignKey(NamedTuple):
    table: str
    column: str
    parent: str
    key: str


def declared_keys(sources: Mapping[str, DataSource]) -> Iterator[ForeignKey]:
    """Those between the tables in `sources`, under the names that they have there."""
    names = {(part.file, part.table.lower()): name for name, part in sources.items() if part.table}
    for file in dict.fromkeys(file for file, _ in names):
        for table, column, parent, key in _declared_in(file):
            if key and (file, table.lower()) in names and (file, parent.lower()) in names:
                yield ForeignKey(names[file, table.lower()], column, names[file, parent.lower()], key)


def _declared_in(file: Path) -> list[tuple[str, str, str, str]]:
    match format_of(file):
        case "sqlite":
            with open_sqlite(file) as database:
                return database.execute(_SQLITE).fetchall()
        case "duckdb":
            with closing(duckdb.connect(file, read_only=True, config=OFFLINE)) as connection:
                return connection.execute(_DUCKDB).fetchall()
    return []
