"""The worker process: one JSON line in for each query, one out. It imports only duckdb and the standard library."""

import json
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from bakeoff.datasets.connection import open_locked
from bakeoff.tools.sandbox.guard import Guard, hide_paths
from bakeoff.tools.sandbox.rows import MAX_ROWS, rows_text
from bakeoff.tools.sandbox.working_copy import Statement, WorkingCopy, encode, may_write

_MAX_ERROR = 2000
_MAX_FETCHED = 100_000  # rows, by one statement of a Python tool
_OPEN_DATABASES = 16
_HEADROOM_MB = 320  # for the interpreter, and for what DuckDB allocates outside its own count


Answer = tuple[str, str, float]  # the status, the text and the seconds taken


class JobRunner:
    def __init__(self, memory_mb: int, scratch: str) -> None:
        self._memory_mb, self._scratch = memory_mb, scratch
        self._connections: dict[str, duckdb.DuckDBPyConnection] = {}
        self._copies: dict[tuple[str, bool], WorkingCopy] = {}
        self._guard: Guard | None = None

    def answer(self, database: str, as_of: str | None, earlier: Sequence[list[str]], job: Any, limit: float) -> Answer:
        """Neither opening a database nor replaying a trial's writes is timed."""
        writes = [Statement(*write) for write in earlier]
        try:
            if isinstance(job, str):
                return self._query(database, as_of, writes, job, limit)
            if "columns" in job:
                copy = self._copy(database, as_of, compared=True)
                return _timed(lambda: encode(copy.changes(writes, **job)), limit)
            copy, statement = self._copy(database, as_of), Statement(*job["statement"])
            # Finding the columns to widen may run the statement, so it is limited, though not counted as the tool's.
            tried = _timed(lambda: str(copy.widened([*writes, statement])), limit)
            if tried[0] != "rows":
                return tried
            with copy.after(writes, then=[statement]):
                return _timed(partial(_run_for_tool, copy, statement, shown=job["shown"]), limit)
        except (duckdb.Error, MemoryError, OSError) as error:
            return "unopened", str(error), 0

    def _query(self, database: str, as_of: str | None, writes: list[Statement], sql: str, limit: float) -> Answer:
        original = self._connection(database, as_of)
        guard = self._guard = self._guard or Guard(original)

        def run(connection: duckdb.DuckDBPyConnection) -> str:
            statement = guard.statement(connection, sql)
            if statement.type != duckdb.StatementType.SELECT and connection is original:
                del self._connections[database]  # PIVOT leaves types behind, so the next query starts afresh
            return _run(connection, statement)

        # Only the read-only original is sure to refuse a write, so a doubtful query is tried there first.
        if not writes or may_write(sql):
            answer = _timed(partial(run, original), limit)
            if not writes or ("read-only" in answer[1] and answer[0] == "error"):
                return answer
        copy = self._copy(database, as_of)
        with copy.after(writes):
            copy.set_clock("")
            return _timed(partial(run, copy.connection), limit)

    def _copy(self, database: str, as_of: str | None, *, compared: bool = False) -> WorkingCopy:
        if (database, compared) not in self._copies:
            if len(self._copies) == _OPEN_DATABASES:
                self._copies.pop(next(iter(self._copies))).connection.close()
            copy = WorkingCopy(Path(database), as_of, f"{self._memory_mb}MiB", self._scratch, compared=compared)
            hide_paths(copy.connection)
            self._copies[database, compared] = copy
        return self._copies[database, compared]

    def _connection(self, database: str, as_of: str | None) -> duckdb.DuckDBPyConnection:
        if database not in self._connections:
            if len(self._connections) == _OPEN_DATABASES:
                self._connections.pop(next(iter(self._connections))).close()
            # One thread, so that row order and the last digit of a sum are the same every time.
            connection = open_locked(Path(database), as_of=as_of, threads=1, memory_limit=f"{self._memory_mb}MiB")
            hide_paths(connection)
            self._connections[database] = connection
        return self._connections[database]


def _timed(work: Callable[[], str], limit: float) -> Answer:
    # Not every function checks for interrupt(), so the kernel ends the whole process when the time is up.
    signal.setitimer(signal.ITIMER_REAL, limit)
    started = time.perf_counter()
    try:
        status, text = "rows", work()
    except (duckdb.OutOfMemoryException, MemoryError):
        status, text = "memory", ""
    except (duckdb.FatalException, duckdb.InternalException):
        status, text = "crash", ""  # their messages hold a stack trace, with paths
    except Exception as error:  # the guard, DuckDB, or turning an odd value into Python's
        status, text = "error", str(error)[:_MAX_ERROR]
    signal.setitimer(signal.ITIMER_REAL, 0)
    return status, text, time.perf_counter() - started


def _run_for_tool(copy: WorkingCopy, statement: Statement, *, shown: bool) -> str:
    result = copy.run(statement)
    columns = [column[0] for column in result.description or []]
    rows = result.fetchmany((MAX_ROWS if shown else _MAX_FETCHED) + 1)
    if not shown:
        if len(rows) > _MAX_FETCHED:
            raise OverflowError(f"The result has more than {_MAX_FETCHED:,} rows. Group or filter it.")
        return encode([columns, rows])
    # Say that no row changed, since a model can overlook an empty list.
    if (not rows or columns == ["Count"]) and may_write(copy.statements(statement.sql)[-1].query):
        return json.dumps({"rows_changed": rows[0][0] if rows else 0})
    return rows_text(columns, rows)


def _run(connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement) -> str:
    described = connection.execute(statement).description or []
    columns, types = [column[0] for column in described], [str(column[1]) for column in described]
    if any("INTERVAL" in kind for kind in types):
        connection.abort()  # it is run again for text: as a timedelta, a year would be shown as 360 days
        cells = (f"#{place}::VARCHAR" if "INTERVAL" in kind else f"#{place}" for place, kind in enumerate(types, 1))
        return rows_text(columns, connection.sql(statement).project(", ".join(cells)).limit(MAX_ROWS + 1).fetchall())
    return rows_text(columns, connection.fetchmany(MAX_ROWS + 1))


def _exit_with_parent(driver: int) -> None:
    while os.getppid() == driver:
        time.sleep(1)  # an idle worker ends sooner, when its input closes
    os._exit(1)


def serve(driver: int, scratch: str) -> None:
    for number in (signal.SIGALRM, signal.SIGINT):  # DuckDB would turn the second into an error for the model
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=_exit_with_parent, args=(driver,), daemon=True).start()
    memory_mb = int(sys.stdin.buffer.readline())  # it depends on the data, which may still be loading
    if sys.platform == "linux":  # DuckDB's own limit does not bound the process
        ceiling = (memory_mb + _HEADROOM_MB) * 2**20
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling if hard < 0 else min(ceiling, hard), hard))
    runner = JobRunner(memory_mb, scratch)
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(json.dumps(runner.answer(*json.loads(line))).encode() + b"\n")
        sys.stdout.buffer.flush()
