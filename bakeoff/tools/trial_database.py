"""A trial's tables as a task's own tools reach them. Each statement runs in the sandbox, under a query's limits."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import duckdb

from bakeoff.domain.trial import Write
from bakeoff.errors import UnfinishedError
from bakeoff.tools.sandbox import pool
from bakeoff.tools.sandbox.working_copy import Statement, decode, encode, may_write


@dataclass(frozen=True)
class TaskTables:
    """A task's tables, and the sandbox in which they are read and written."""

    sandbox: pool.Sandbox
    database: pool.DatabaseState
    timeout: float

    def after(self, writes: Sequence[Write]) -> pool.DatabaseState:
        return self.database._replace(writes=[Statement(one.sql, one.parameters, one.at) for one in writes])

    async def run(self, earlier: Sequence[Write], write: Write, seconds_left: float, *, shown: bool) -> pool.JobResult:
        """The text is an error, rows cut to be `shown` to a model, or else all rows, for `decode`."""
        limit = min(self.timeout, seconds_left)
        job = {"statement": Statement(write.sql, write.parameters, write.at), "shown": shown}
        result = await self.sandbox.run(self.after(earlier), job, limit)
        stopped = {
            "time": f"It was stopped after {limit:.3g} s.",
            "memory": f"It ran out of memory ({self.sandbox.memory_mb} MB).",
            "crash": "The database could not run it.",
        }
        return result._replace(text=stopped.get(result.status, result.text))


def new_write(sql: str, parameters: object) -> Write:
    return Write(sql=sql, parameters=encode(parameters), at=datetime.now(UTC).isoformat())


class Rows:
    """A statement's result, read as from a DB-API cursor."""

    def __init__(self, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self.columns = list(columns)
        self.description = [(name, *[None] * 6) for name in columns]
        self._rows = map(tuple, rows)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self._rows

    def fetchone(self) -> tuple[Any, ...] | None:
        return next(self._rows, None)

    def fetchall(self) -> list[tuple[Any, ...]]:
        return list(self._rows)


class Database:
    """The trial's own tables, for one call of a Python tool. What it writes is kept if the function returns."""

    def __init__(
        self, tables: TaskTables, earlier: Sequence[Write], mask: Callable[[str], str], seconds: float
    ) -> None:
        self._tables, self._earlier, self._mask, self._seconds = tables, tuple(earlier), mask, seconds
        self._loop = asyncio.get_running_loop()
        self.writes: list[Write] = []
        self.waited = 0.0  # for a worker and for the replay, which are no part of the tool's time
        self.fault: UnfinishedError | None = None  # kept here, since the function may catch it
        self.closed = False

    def execute(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> Rows:
        """Takes a list for `?`, or a dict for `$name`. Raises duckdb.Error."""
        if self.closed:
            raise duckdb.Error("The call that was given this database has ended.")
        # A write is stored, so it may hold no key.
        write = new_write(self._mask(sql), dict(parameters) if isinstance(parameters, Mapping) else list(parameters))
        write = write.model_copy(update={"parameters": self._mask(write.parameters)})
        started = time.perf_counter()
        running = self._tables.run([*self._earlier, *self.writes], write, self._seconds, shown=False)
        try:
            result = asyncio.run_coroutine_threadsafe(running, self._loop).result()
        except UnfinishedError as error:
            self.fault = error
            raise
        self.waited += time.perf_counter() - started - result.seconds
        if result.status != "rows":
            raise duckdb.Error(result.text)
        if may_write(sql):
            self.writes.append(write)
        return Rows(*decode(result.text))
