"""The pool of workers that all of a run's tasks share."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from pathlib import Path
from typing import NamedTuple, Self

from bakeoff.errors import InputError, UnfinishedError

_TRIAL_RUN = 0.5  # seconds that a query gets on the last free worker
_STUCK = 60  # seconds past its limit at which a worker, which times itself, is taken for lost
_PATIENCE = 0.1  # seconds that a query waits for a busy worker, since starting another takes longer than that
_TRIES = 3
_CRASHES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGFPE, -signal.SIGILL)
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=256"}  # planning a query frees thousands of small blocks
_PACKAGE_HOME = str(Path(__file__).parents[3])  # the driver may have found bakeoff in its working folder
_START = (
    "import json, sys; path, *arguments = json.loads(sys.argv[1]); sys.path[:] = path; "
    "from bakeoff.tools.sandbox.worker import serve; serve(*arguments)"
)


class Database(NamedTuple):
    path: str
    as_of: str | None


class Ran(NamedTuple):
    status: str  # rows, error, or what stopped it: time, memory, crash; inside the pool also lost, unopened
    text: str
    seconds: float


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self.used = False

    @classmethod
    async def start(cls, memory_mb: int) -> Self:
        path = [entry for entry in sys.path if Path(entry).is_absolute()] + [_PACKAGE_HOME]
        inherited = {name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ}  # so no keys
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _START, json.dumps([path, os.getpid(), memory_mb])),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                env=inherited | _ALLOCATOR,
                cwd="/",
                start_new_session=True,  # out of reach of Ctrl-C
                limit=2**23,
            )
        except OSError as error:
            raise UnfinishedError(f"A query worker could not be started: {error}") from error
        return cls(process)

    async def run(self, database: Database, sql: str, limit: float) -> Ran:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps([*database, sql, limit]).encode() + b"\n")
        backstop = asyncio.get_running_loop().call_later(limit + _STUCK, self._kill)
        started = asyncio.get_running_loop().time()
        try:
            line = await self._process.stdout.readline()
        finally:
            backstop.cancel()
        if line.endswith(b"\n"):
            return Ran(*json.loads(line))
        code, seconds = await self._process.wait(), asyncio.get_running_loop().time() - started
        if code == -signal.SIGALRM and seconds >= limit:
            return Ran("time", "", limit)
        return Ran("crash" if code in _CRASHES else "lost", f"it ended with status {code}", min(seconds, limit))

    def _kill(self) -> None:
        # Process.kill() polls first, which takes the exit status away from asyncio's watcher.
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGKILL)

    async def stop(self) -> None:
        self._kill()
        await self._process.communicate()


class Sandbox:
    """At most `size` workers, started as needed. One is always kept from long queries, so quick ones get through."""

    def __init__(self, memory_mb: int, size: int | None = None) -> None:
        size = size or min(4, (os.cpu_count() or 1) + 1)
        self.memory_mb = memory_mb
        self._seats = asyncio.Semaphore(size)
        self._long_seats = asyncio.Semaphore(size - 1)
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._busy = 0

    async def check(self, database: Database) -> None:
        """Starts the first worker, so that a broken set-up is known before any money is spent."""
        try:
            await self._run_seated(database, "SELECT 1", _STUCK, patient_until=0)
        except UnfinishedError as error:
            raise InputError(str(error)) from error

    async def close(self) -> None:
        await asyncio.gather(*(self._idle.get_nowait().stop() for _ in range(self._idle.qsize())))

    async def run(self, database: Database, sql: str, limit: float) -> Ran:
        patient_until = asyncio.get_running_loop().time() + _PATIENCE
        async with self._seats:
            if not self._long_seats.locked():
                async with self._long_seats:
                    return await self._run_seated(database, sql, limit, patient_until)
            ran = await self._run_seated(database, sql, min(limit, _TRIAL_RUN), patient_until)
        if ran.status != "time" or limit <= _TRIAL_RUN:
            return ran
        async with self._long_seats, self._seats:
            return await self._run_seated(database, sql, limit, patient_until)

    async def _run_seated(self, database: Database, sql: str, limit: float, patient_until: float) -> Ran:
        worker = await self._free_worker(patient_until)
        self._busy += 1
        try:
            return await self._run_on(worker, database, sql, limit)
        finally:
            self._busy -= 1

    async def _free_worker(self, patient_until: float) -> _Worker | None:
        if self._busy and self._idle.empty():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(patient_until):
                    return await self._idle.get()
        return None if self._idle.empty() else self._idle.get_nowait()

    async def _run_on(self, worker: _Worker | None, database: Database, sql: str, limit: float) -> Ran:
        """Running out of memory or crashing is the query's fault only in a worker that has run nothing else."""
        for _ in range(_TRIES):
            worker = worker or await _Worker.start(self.memory_mb)
            try:
                ran = await worker.run(database, sql, limit)
            except BaseException:
                await worker.stop()
                raise
            if ran.status in ("rows", "error"):
                worker.used = True
                self._idle.put_nowait(worker)
                return ran
            await worker.stop()
            if ran.status == "time" or (ran.status in ("memory", "crash") and not worker.used):
                return ran
            worker = None
        raise UnfinishedError(f"A query worker failed {_TRIES} times on {database.path}: {ran.text}")
