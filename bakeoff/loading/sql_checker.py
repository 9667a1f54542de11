"""Runs a task's SQL tools and gold changes on a copy of its tables, before any money is spent."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from bakeoff.datasets.connection import interruptible, time_limit
from bakeoff.datasets.query_result import MAX_SECONDS
from bakeoff.domain.names import nfc
from bakeoff.domain.task import SqlTool, Table
from bakeoff.domain.trial import JsonObject
from bakeoff.errors import InputError
from bakeoff.grading.change import MAX_ROWS, as_stored
from bakeoff.loading.problems import Place, suggest
from bakeoff.loading.truth_sql import reads_the_clock
from bakeoff.tools.sandbox.working_copy import NotAllowedError, Statement, WorkingCopy, may_write

_RANDOM = re.compile(r"(uuid\w*|random)\s*\(", re.IGNORECASE)
_SAMPLES = {"string": "", "integer": 1, "number": 1.5, "boolean": True, "date": date(2000, 1, 1)}
_TEST_CALL_SECONDS = 0.5  # a wrong type fails on the first rows, so a slow statement need not finish
# An error in the data that does not depend on the values: a cast between two types that have none.
_NO_SUCH_CAST = "Unimplemented type for cast"
_NO_DATA = "the task has no tables. Add `data:`."


class SqlChecker:
    """Works on a copy of the tables, which is made when first needed and closed by `opened`."""

    def __init__(self, database: Path, tables: Sequence[Table], as_of: str | None, opened: ExitStack) -> None:
        self._database, self._tables, self._as_of, self._opened = database, tables, as_of, opened
        self._ignored: set[tuple[str, str]] = set()

    def ignore(self, names: Sequence[str], place: Place) -> None:
        """Sets the columns that no case's `change` compares."""
        self._ignored = self._columns_named(names, place)

    def check_tool(self, tool: SqlTool, place: Place) -> None:
        """Checks its parameters, and runs each of its statements with sample arguments."""
        declared = {parameter.name.lower(): parameter.name for parameter in tool.parameters}
        used: set[str] = set()
        for name in declared.values():
            if not re.search(rf"\${re.escape(name)}\b", tool.sql, re.IGNORECASE) and re.search(
                rf"(?<![\w:])[:@]{re.escape(name)}\b|\{{{re.escape(name)}\}}", tool.sql
            ):
                raise InputError(f"its SQL must write the parameter as ${name}, with no quotes.")
        samples = {
            one.name.lower(): [_SAMPLES[one.type]] if one.is_list else _SAMPLES[one.type] for one in tool.parameters
        }
        with self._time_limited() as copy:
            for statement in copy.statements(tool.sql):
                for name in statement.named_parameters:
                    if name.isdigit():
                        raise InputError("its SQL must name each parameter, as in $order_id, not as ? or $1.")
                    if name.lower() not in declared:
                        raise InputError(f"`parameters` has no {name!r}. {suggest(name, declared.values())}")
                    used.add(name.lower())
                _try_statement(copy.connection, statement, samples, place)
        for name in declared.keys() - used:
            if re.search(rf"\${re.escape(name)}\b", tool.sql, re.IGNORECASE):
                raise InputError(
                    f"${declared[name]} is inside quotes or a comment, so it is not filled in. Take it out."
                )

    def gold_change(self, written: Any, place: Place) -> JsonObject:
        """What a run stores of `expect: {change: …}`."""
        fields = written if isinstance(written, dict) else {"sql": written}
        if "sql" not in fields or fields.keys() - {"sql", "ignore"}:
            raise InputError("as a mapping, `change` has `sql`, and may have `ignore`.")
        sql, ignore = (_listed(fields.get(key, [])) for key in ("sql", "ignore"))
        ignored = self._ignored | self._columns_named(ignore, place.at("ignore"))
        kept = {t.name: [c.name for c in t.columns if (t.name, c.name) not in ignored] for t in self._tables}
        columns = {table: names for table, names in kept.items() if names}
        if not self._tables:
            raise InputError(_NO_DATA)
        text = "\n;".join(sql)
        if text.strip().lower() == "none":
            return {"sql": None, "columns": columns, "tables": {}}
        if not may_write(text):
            raise InputError("`change` must be an INSERT, UPDATE, DELETE or MERGE, or `none`.")
        with self._time_limited() as copy:
            changes = copy.changes([Statement(text)], columns, MAX_ROWS + 1)
        if any(max(len(change.removed), len(change.added)) > MAX_ROWS for change in changes.values()):
            raise InputError(f"it changes over {MAX_ROWS:,} rows of a table, which is the limit. Look at its WHERE.")
        tables = as_stored(changes)
        if reads_the_clock(text) or _RANDOM.search(text):
            self._check_repeatable(text, columns, tables, place)
        if not tables:
            place.warn("its `change` changes nothing, so doing nothing is right. Mend it, or write `change: none`.")
        return {"sql": text, "columns": columns, "tables": tables}

    def _check_repeatable(self, sql: str, columns: dict[str, list[str]], tables: JsonObject, place: Place) -> None:
        def made(*writes: Statement) -> JsonObject:
            with self._time_limited() as copy:
                return as_stored(copy.changes(writes, columns, MAX_ROWS + 1))

        if made(Statement("SELECT 1"), Statement(sql)) != tables:  # a moment later, and with another seed
            raise InputError("it writes a time or a random value, which no trial can match. `ignore` that column.")
        if made(Statement(sql, at="2001-01-01")) != tables:
            place.warn("its `change` depends on today's date, so a regrade could differ. Set `as_of`, or use `ignore`.")

    def _columns_named(self, names: Sequence[str], place: Place) -> set[tuple[str, str]]:
        known: dict[str, set[tuple[str, str]]] = {}
        for table in self._tables:
            for column in table.columns:
                for name in (column.name, f"{table.name}.{column.name}", f"{table.name}.*"):
                    known.setdefault(name.casefold(), set()).add((table.name, column.name))
        found = set()
        for name in names:
            if (key := nfc(name).strip().casefold()) not in known:
                place.error(f"there is no column {name!r} to ignore. {suggest(name, known)}")
            found |= known.get(key, set())
        return found

    @cached_property
    def _copy(self) -> WorkingCopy:
        if not self._tables:
            raise InputError(_NO_DATA)
        try:
            copy = WorkingCopy(self._database, self._as_of, None, None, compared=True)
        except OSError as error:
            raise InputError(
                f"the tables can't be copied: {error.strerror}. Set TMPDIR to a folder with room."
            ) from None
        self._opened.enter_context(interruptible(copy.connection))
        return copy

    @contextmanager
    def _time_limited(self) -> Iterator[WorkingCopy]:
        try:
            with time_limit(self._copy.connection, MAX_SECONDS):
                yield self._copy
        except duckdb.InterruptException:
            raise InputError(f"its SQL ran past the limit of {MAX_SECONDS:g} seconds.") from None
        except (duckdb.Error, NotAllowedError) as error:
            message = str(error).strip()
            if "VARCHAR" in message and (empty := [table.name for table in self._tables if not table.rows]):
                message += f"\nA file with no rows ({', '.join(empty)}) has text columns. Set `types` under `data`."
            raise InputError(message) from None


def _try_statement(
    connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement, samples: Mapping[str, object], place: Place
) -> None:
    """Raises for an error that every call would meet. One that the samples may have caused is passed over."""
    values = {name: samples[name.lower()] for name in statement.named_parameters}
    if (error := _error_of(connection, statement, values)) is None:
        return
    if isinstance(error, duckdb.DataError) and _NO_SUCH_CAST not in str(error):
        # The sample string is empty, so any other comes from the SQL or the data.
        if found := re.search("Could not convert string '[^'].*", str(error)):
            place.warn(f"a test call failed: {found[0]}. Check the types of its parameters and columns.")
        return
    # An empty string is no format, time zone or pattern, while NULL can stand for any of them.
    if "" in values.values():
        error = _error_of(connection, statement, {name: None if one == "" else one for name, one in values.items()})
    if error and not (isinstance(error, duckdb.InvalidInputException) and "format specifier" not in str(error)):
        raise error


def _error_of(
    connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement, values: Mapping[str, object]
) -> duckdb.Error | None:
    connection.begin()
    try:
        with suppress(duckdb.InterruptException), time_limit(connection, _TEST_CALL_SECONDS):
            connection.execute(statement, values).fetchone()
    except duckdb.Error as error:
        return error
    finally:
        connection.rollback()
    return None


def _listed(written: object) -> list[str]:
    items = written if isinstance(written, list) else [written]
    if not all(isinstance(item, str) for item in items):
        raise InputError("`change` must be SQL, a list of statements or `none`. Quote SQL that holds `: `.")
    return list(map(str, items))
