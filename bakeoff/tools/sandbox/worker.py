"""The worker process: one JSON line in for each query, one out. It imports only duckdb and the standard library."""

import json
import os
import resource
import signal
import sys
import threading
import time
from pathlib import Path

import duckdb

from bakeoff.datasets.connection import open_locked
from bakeoff.tools.sandbox.guard import Guard, hide_paths
from bakeoff.tools.sandbox.rows import MAX_ROWS, rows_text

_MAX_ERROR = 2000
_OPEN_DATABASES = 16
_HEADROOM_MB = 320  # for the interpreter, and for what DuckDB allocates outside its own count


class Engine:
    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._connections: dict[str, duckdb.DuckDBPyConnection] = {}
        self._guard: Guard | None = None

    def answer(self, database: str, as_of: str | None, sql: str, limit: float) -> tuple[str, str, float]:
        """The status, the text and the seconds taken. Opening a database is not timed."""
        try:
            connection = self._connection(database, as_of)
            self._guard = self._guard or Guard(connection)
        except (duckdb.Error, MemoryError) as error:
            return "unopened", str(error), 0
        # Not every function heeds interrupt(), so the kernel ends the whole process when the time is up.
        signal.setitimer(signal.ITIMER_REAL, limit)
        started = time.perf_counter()
        try:
            statement = self._guard.statement(connection, sql)
            if statement.type != duckdb.StatementType.SELECT:
                del self._connections[database]  # PIVOT leaves types behind, so the next query starts afresh
            status, text = "rows", _run(connection, statement)
        except (duckdb.OutOfMemoryException, MemoryError):
            status, text = "memory", ""
        except (duckdb.FatalException, duckdb.InternalException):
            status, text = "crash", ""  # their messages hold a stack trace, with paths
        except Exception as error:  # the guard, DuckDB, or turning an odd value into Python's
            status, text = "error", str(error)[:_MAX_ERROR]
        signal.setitimer(signal.ITIMER_REAL, 0)
        return status, text, time.perf_counter() - started

    def _connection(self, database: str, as_of: str | None) -> duckdb.DuckDBPyConnection:
        if database not in self._connections:
            if len(self._connections) == _OPEN_DATABASES:
                self._connections.pop(next(iter(self._connections))).close()
            # One thread, so that row order and the last digit of a sum are the same every time.
            connection = open_locked(Path(database), as_of=as_of, threads=1, memory_limit=f"{self._memory_mb}MiB")
            hide_paths(connection)
            self._connections[database] = connection
        return self._connections[database]


def _run(connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement) -> str:
    described = connection.execute(statement).description or []
    columns, types = [column[0] for column in described], [str(column[1]) for column in described]
    if any("INTERVAL" in kind for kind in types):
        connection.abort()  # it is run again for text: as a timedelta, a year would be shown as 360 days
        cells = (f"#{place}::VARCHAR" if "INTERVAL" in kind else f"#{place}" for place, kind in enumerate(types, 1))
        return rows_text(columns, connection.sql(statement).project(", ".join(cells)).limit(MAX_ROWS + 1).fetchall())
    return rows_text(columns, connection.fetchmany(MAX_ROWS + 1))


def _die_with(driver: int) -> None:
    while os.getppid() == driver:
        time.sleep(0.25)
    os._exit(1)


def serve(driver: int, memory_mb: int) -> None:
    for number in (signal.SIGALRM, signal.SIGINT):  # DuckDB would turn the second into an error for the model
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=_die_with, args=(driver,), daemon=True).start()
    if sys.platform == "linux":  # DuckDB's own limit does not bound the process
        ceiling = (memory_mb + _HEADROOM_MB) * 2**20
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling if hard < 0 else min(ceiling, hard), hard))
    engine = Engine(memory_mb)
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(json.dumps(engine.answer(*json.loads(line))).encode() + b"\n")
        sys.stdout.buffer.flush()
