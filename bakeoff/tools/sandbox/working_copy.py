"""A writable copy of a task's database. Nothing is ever committed to it, so one copy serves every trial.

A trial's state is the list of its writes. They are replayed in a transaction, which is then rolled back.
DuckDB rounds a fraction that is written to an integer column, so that transaction first makes such a column DOUBLE.
Sandbox workers import this, so it imports only duckdb and the standard library.
"""

import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import UUID

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier, literal, lock, stop_clock
from bakeoff.datasets.enums import in_enum_order
from bakeoff.tools.sandbox.guard import words_of

_ALLOWED = {"SELECT", "INSERT", "UPDATE", "DELETE", "MERGE_INTO"}
_BEFORE_A_TARGET = {"update", "into", "delete", "truncate"}
_UP_TO_A_TARGET = r" (update|into|delete from|truncate( table)?) (only )?(\( )?([^ ]+ \. )*"
_BLOCK_BITS = 11  # 2,048 rows share a checksum
_INTEGER_COLUMNS = """SELECT table_name, column_name FROM duckdb_columns()
    WHERE database_name = 'data' AND regexp_full_match(data_type, 'U?(INTEGER|[A-Z]+INT)') ORDER BY ALL"""
_TYPES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time, "decimal": Decimal, "uuid": UUID}

Column = tuple[str, str]  # its table, and its name


class Statement(NamedTuple):
    """SQL from a task's own tool, with all that it takes to get the same effect again."""

    sql: str
    parameters: str = "[]"  # as `encode` gives them
    at: str = ""  # what the clock reads, if the task has no as_of


class NotAllowedError(Exception):
    """A statement that a transaction could not take back, or that would end it."""


class TableChange(NamedTuple):
    """An updated row is one removed and one added."""

    columns: Sequence[str]
    removed: Sequence[Sequence[Any]]
    added: Sequence[Sequence[Any]]


def encode(value: object) -> str:
    """JSON that keeps dates, decimals and UUIDs apart from text."""

    def tagged(item: Any) -> object:
        for name, kind in _TYPES.items():
            if isinstance(item, kind):
                return {f"${name}": str(item)}
        return item.item() if hasattr(item, "item") else str(item)  # NumPy's scalars

    return json.dumps(value, default=tagged, ensure_ascii=False)


def decode(text: str) -> Any:
    def untagged(item: dict[str, Any]) -> object:
        key = next(iter(item), "")
        kind = _TYPES.get(key[1:]) if len(item) == 1 and key.startswith("$") else None
        return getattr(kind, "fromisoformat", kind)(item[key]) if kind else item

    return json.loads(text, object_hook=untagged)


def may_write(sql: str) -> bool:
    """Judged by its keywords, since a write inside a WITH clause is typed as a SELECT."""
    return not _BEFORE_A_TARGET.isdisjoint(words_of(sql))


def may_write_to(words: list[str], table: str) -> bool:
    """A table may also be named by a string, whose text `words` lacks."""
    name = re.escape(" ".join(words_of(identifier(table))))
    return re.search(rf"{_UP_TO_A_TARGET}({name}|') ", f" {' '.join(words)} ") is not None


def _may_set(words: list[str], table: str, column: str) -> bool:
    """An INSERT may set any column, and an UPDATE one that is listed after SET."""
    if not may_write_to(words, table):
        return False
    name = words_of(identifier(column))
    starts = (at + 1 for at, word in enumerate(words) if word in ("set", ",", "("))
    return "into" in words or ("set" in words and any(words[at : at + len(name)] == name for at in starts))


class WorkingCopy:
    def __init__(
        self, database: Path, as_of: str | None, memory_limit: str | None, scratch: str | None, *, compared: bool
    ) -> None:
        """With `compared`, the original is attached too, which `changes` needs and a model's SQL must not see."""
        self._as_of = as_of
        self._position = 0
        self._checksums: dict[tuple[str, str], set[tuple[int, int]]] = {}
        self._after: dict[tuple[str, str], str] = {}  # the same cells, as they are read after a write
        self.connection = connection = duckdb.connect(config=OFFLINE)
        with TemporaryDirectory(dir=scratch) as folder:  # unlinked once open, so a killed process leaves nothing
            copy = shutil.copyfile(database, Path(folder, "copy.duckdb"))
            connection.execute(f"ATTACH {literal(str(copy))} AS data")
        if compared:
            connection.execute(f"ATTACH {literal(str(database))} AS original (READ_ONLY)")
        connection.execute("USE data; DETACH memory")
        connection.execute("SET enable_optimistic_write = false")  # a runaway INSERT meets the memory limit
        stop_clock(connection, "getvariable('clock')")
        connection.execute("CREATE TEMP MACRO uuidv7() AS uuid()")  # it would read the real clock
        lock(connection, threads=1, memory_limit=memory_limit)
        self._integers: list[Column] = connection.execute(_INTEGER_COLUMNS).fetchall()
        self._integers_set_by = lru_cache(256)(self._find_integers_set_by)
        self._given_fractions = lru_cache(256)(self._find_given_fractions)

    def widened(self, writes: Sequence[Statement]) -> set[Column]:
        """The integer columns to which these writes give a fraction. Finding them may run the writes."""
        last = max((at for at, write in enumerate(writes, 1) if self._integers_set_by(write.sql)), default=0)
        return self._given_fractions(tuple(writes[:last])) if last else set()

    def _find_integers_set_by(self, sql: str) -> list[Column]:
        words = words_of(sql)
        return [column for column in self._integers if _may_set(words, *column)]

    def _find_given_fractions(self, writes: tuple[Statement, ...]) -> set[Column]:
        found: set[Column] = set()

        def try_widened(columns: set[Column]) -> None:
            with self._transaction(columns):
                # On a DOUBLE, // would make a fraction that the statement does not.
                self.connection.execute('CREATE TEMP MACRO "//"(a, b) AS CAST(trunc(a / nullif(b, 0)) AS BIGINT)')
                for write in writes:
                    self.run(write).fetchone()
                    for table, name in columns.intersection(self._integers_set_by(write.sql)) - found:
                        cell = identifier(name)
                        sql = f"SELECT 1 FROM {identifier(table)} WHERE {cell} <> trunc({cell}) LIMIT 1"
                        if self.connection.execute(sql).fetchall():
                            found.add((table, name))

        columns = {column for write in writes for column in self._integers_set_by(write.sql)}
        try:
            try_widened(columns)
        except (duckdb.Error, NotAllowedError):  # a write may need some of them to be integers, as in due + days
            for column in sorted(columns):
                with suppress(duckdb.ProgrammingError, duckdb.DataError, NotAllowedError):
                    try_widened({column} | found)
        return found

    @contextmanager
    def after(self, writes: Sequence[Statement], then: Sequence[Statement] = ()) -> Iterator[None]:
        """Inside, the tables are as these writes left them, and have room for what `then` will write."""
        with self._transaction(self.widened([*writes, *then])):
            for write in writes:
                self.run(write)
            yield

    @contextmanager
    def _transaction(self, widened: set[Column]) -> Iterator[None]:
        self._position = 0
        self.connection.begin()
        try:
            for table, name in widened:
                self.connection.execute(f"ALTER TABLE {identifier(table)} ALTER {identifier(name)} TYPE DOUBLE")
            yield
        finally:
            with suppress(duckdb.Error, MemoryError):  # after a crash, which is reported as such
                self.connection.rollback()

    def set_clock(self, at: str) -> None:
        """Also seeds random() and uuid(), so that a replay makes the ids that the model was shown."""
        moment = literal(self._as_of or at or datetime.now().astimezone().isoformat())
        self.connection.execute(f"SET VARIABLE clock = TIMESTAMPTZ {moment}; SELECT setseed({self._position} / 1e6)")

    def statements(self, sql: str) -> list[duckdb.Statement]:
        statements = self.connection.extract_statements(sql)
        if not statements or any(statement.type.name not in _ALLOWED for statement in statements):
            raise NotAllowedError("Only SELECT, INSERT, UPDATE, DELETE and MERGE can be run on a trial's tables.")
        return statements

    def run(self, statement: Statement) -> duckdb.DuckDBPyConnection:
        """The result of its last part is left to be fetched."""
        parameters = decode(statement.parameters)
        *first, last = self.statements(in_enum_order(self.connection, statement.sql))
        self.set_clock(statement.at)
        self._position += 1
        for part in first:
            self.connection.execute(part, _taken_by(part, parameters)).fetchall()
        return self.connection.execute(last, _taken_by(last, parameters))

    def changes(
        self, writes: Sequence[Statement], columns: Mapping[str, Sequence[str]], most: int
    ) -> dict[str, TableChange]:
        """How the writes change these columns of each table, with at most `most` rows removed and added in each."""
        texts = list(map(words_of, {write.sql for write in writes}))
        written = [table for table in columns if any(may_write_to(words, table) for words in texts)]
        widened = self.widened(writes)
        with self.after(writes):
            found = {table: self._change(table, columns[table], widened, most) for table in written}
        return {table: change for table, change in found.items() if change.removed or change.added}

    def _change(self, table: str, columns: Sequence[str], widened: set[Column], most: int) -> TableChange:
        """One scan finds the blocks of rows that differ, and only those are compared."""
        cells = ", ".join(identifier(name) + "::DOUBLE" * ((table, name) in widened) for name in columns)
        if (table, cells) not in self._checksums:
            self._checksums[table, cells] = self._block_checksums("original", table, cells)
            self._after[table, cells] = ", ".join(self._comparable(table, column) for column in columns)
        differing = self._checksums[table, cells] ^ self._block_checksums("data", table, cells)
        blocks = sorted({block for block, _ in differing})
        if not blocks:
            return TableChange(columns, [], [])
        chosen = f"rowid >= {blocks[0] << _BLOCK_BITS} AND rowid < {blocks[-1] + 1 << _BLOCK_BITS}"
        chosen += f" AND (rowid >> {_BLOCK_BITS}) IN ({', '.join(map(str, blocks))})"
        before = f"SELECT {cells}, -1 FROM original.{identifier(table)} WHERE {chosen}"
        after = f"SELECT {self._after[table, cells]}, 1 FROM data.{identifier(table)} WHERE {chosen}"
        places = ", ".join(f"c{at}" for at in range(len(columns)))
        counted = f"SELECT {places}, sum(side) AS gained FROM ({before} UNION ALL {after}) AS rows({places}, side)"
        sql = f"{counted} GROUP BY ALL HAVING gained <> 0 ORDER BY ALL LIMIT {2 * most}"
        removed: list[Any] = []
        added: list[Any] = []
        for *row, gained in self.connection.execute(sql).fetchall():
            rows = added if gained > 0 else removed
            rows += [row] * min(abs(gained), most - len(rows))
        return TableChange(columns, removed, added)

    def _comparable(self, table: str, column: str) -> str:
        """A column that had no value was loaded as text, in which 25.0 is not 25, nor 0.1 + 0.2 0.3."""
        cell = identifier(column)
        sql = f"SELECT typeof(first({cell})) = 'VARCHAR' AND count({cell}) = 0 FROM original.{identifier(table)}"
        if self.connection.execute(sql).fetchall() != [(True,)]:
            return cell
        number = f"rtrim(rtrim(printf('%.14g', {cell}::DOUBLE)::DECIMAL(38, 9)::VARCHAR, '0'), '.')"
        return f"CASE WHEN regexp_full_match({cell}, '-?[0-9]{{1,14}}[.][0-9]+') THEN {number} ELSE {cell} END"

    def _block_checksums(self, database: str, table: str, cells: str) -> set[tuple[int, int]]:
        checksum = f"bit_xor(hash(hash(rowid, {cells})))"
        sql = f"SELECT rowid >> {_BLOCK_BITS}, {checksum} FROM {database}.{identifier(table)} GROUP BY 1"
        return set(self.connection.execute(sql).fetchall())


def _taken_by(statement: duckdb.Statement, parameters: Any) -> Any:
    """DuckDB refuses a parameter that a statement does not use."""
    used = {name.lower() for name in statement.named_parameters}
    if isinstance(parameters, dict):
        return {name: value for name, value in parameters.items() if name.lower() in used}
    return parameters if used else []
