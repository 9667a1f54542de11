"""The pool of SQL worker processes, which all of a run's tasks share."""

import asyncio
import contextlib
import json
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from bakeoff.errors import InputError, UnfinishedError

_SHORT_QUERY = 0.5  # seconds that a query gets on the last free worker, before it waits for a long slot
_STUCK = 60  # seconds past its limit at which a worker, which times itself, is killed
_WAIT_FOR_WORKER = 0.1  # seconds that a query waits for a busy worker, since starting another takes longer than that
_TRIES = 3
_CRASHES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGFPE, -signal.SIGILL)
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=256"}  # planning a query frees thousands of small blocks
_PACKAGE_HOME = str(Path(__file__).parents[3])  # the driver may have found bakeoff in its working folder
_START = (
    "import json, sys; path, *arguments = json.loads(sys.argv[1]); sys.path[:] = path; "
    "from bakeoff.tools.sandbox.worker import serve; serve(*arguments)"
)


class DatabaseState(NamedTuple):
    path: str
    as_of: str | None
    writes: Sequence[tuple[str, str, str]] = ()  # a trial's so far, each a working_copy.Statement


# A model's query; a tool's {statement, shown}; or {columns, most}, which asks what the writes have changed.
Job = str | dict[str, Any]


class JobResult(NamedTuple):
    # "rows", "error", or what stopped it: "time", "memory" or "crash". The pool retries "lost" and "unopened".
    status: str
    text: str
    seconds: float


class _WorkerProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self.used = False

    @classmethod
    async def start(cls) -> Self:
        path = [entry for entry in sys.path if Path(entry).is_absolute()] + [_PACKAGE_HOME]
        inherited = {name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ}  # so no keys
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _START, json.dumps([path, os.getpid(), tempfile.gettempdir()])),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                env=inherited | _ALLOCATOR,
                cwd="/",
                start_new_session=True,  # out of reach of Ctrl-C
                limit=2**29,
            )
        except OSError as error:
            raise UnfinishedError(f"A query worker could not be started: {error}") from error
        return cls(process)

    async def run(self, database: DatabaseState, job: Job, limit: float, memory_mb: int) -> JobResult:
        assert self._process.stdin and self._process.stdout
        if not self.used:
            self._process.stdin.write(b"%d\n" % memory_mb)
        self._process.stdin.write(json.dumps([*database, job, limit]).encode() + b"\n")
        backstop = asyncio.get_running_loop().call_later(limit + _STUCK, self.kill)
        started = asyncio.get_running_loop().time()
        try:
            line = await self._process.stdout.readline()
        finally:
            backstop.cancel()
        if line.endswith(b"\n"):
            return JobResult(*json.loads(line))
        code, seconds = await self._process.wait(), asyncio.get_running_loop().time() - started
        if code == -signal.SIGALRM and seconds >= limit:
            return JobResult("time", "", limit)
        return JobResult("crash" if code in _CRASHES else "lost", f"it ended with status {code}", min(seconds, limit))

    def kill(self) -> None:
        # Process.kill() polls first, which takes the exit status away from asyncio's watcher.
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGKILL)

    async def stop(self) -> None:
        self.kill()
        await self._process.communicate()


class Sandbox:
    """At most `size` workers, started as needed. Long queries may not hold the last, so quick ones get through."""

    def __init__(self, memory_mb: int = 0, size: int | None = None) -> None:
        size = size or min(4, (os.cpu_count() or 1) + 1)
        self.memory_mb = memory_mb  # may be set at any time before the first job
        self._slots = asyncio.Semaphore(size)
        self._long_slots = asyncio.Semaphore(size - 1)
        self._idle: asyncio.LifoQueue[_WorkerProcess] = asyncio.LifoQueue()
        self._busy = 0

    async def warm_up(self) -> None:
        """Lets the first worker start while the caller loads the data."""
        with contextlib.suppress(UnfinishedError):  # `check` reports it
            self._idle.put_nowait(await _WorkerProcess.start())

    async def check(self, database: DatabaseState) -> None:
        """Runs a first query, so that a broken set-up is known before any money is spent."""
        try:
            await self._run_in_slot(database, "SELECT 1", _STUCK, wait_until=0)
        except UnfinishedError as error:
            raise InputError(str(error)) from error

    async def close(self) -> None:
        """Stops the workers. A later job starts another."""
        workers = [self._idle.get_nowait() for _ in range(self._idle.qsize())]
        for worker in workers:
            worker.kill()  # before any await, which Ctrl-C may cancel
        await asyncio.gather(*(worker.stop() for worker in workers))

    async def run(self, database: DatabaseState, job: Job, limit: float) -> JobResult:
        wait_until = asyncio.get_running_loop().time() + _WAIT_FOR_WORKER
        async with self._slots:
            if not self._long_slots.locked():
                async with self._long_slots:
                    return await self._run_in_slot(database, job, limit, wait_until)
            result = await self._run_in_slot(database, job, min(limit, _SHORT_QUERY), wait_until)
        if result.status != "time" or limit <= _SHORT_QUERY:
            return result
        async with self._long_slots, self._slots:
            return await self._run_in_slot(database, job, limit, wait_until)

    async def _run_in_slot(self, database: DatabaseState, job: Job, limit: float, wait_until: float) -> JobResult:
        worker = await self._free_worker(wait_until)
        self._busy += 1
        try:
            return await self._run_on(worker, database, job, limit)
        finally:
            self._busy -= 1

    async def _free_worker(self, wait_until: float) -> _WorkerProcess | None:
        if self._busy and self._idle.empty():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(wait_until):
                    return await self._idle.get()
        return None if self._idle.empty() else self._idle.get_nowait()

    async def _run_on(
        self, worker: _WorkerProcess | None, database: DatabaseState, job: Job, limit: float
    ) -> JobResult:
        """Running out of memory or crashing is the query's fault only in a worker that has run nothing else."""
        for _ in range(_TRIES):
            worker = worker or await _WorkerProcess.start()
            try:
                result = await worker.run(database, job, limit, self.memory_mb)
            except BaseException:
                await worker.stop()
                raise
            if result.status in ("rows", "error"):
                worker.used = True
                self._idle.put_nowait(worker)
                return result
            await worker.stop()
            if result.status == "time" or (result.status in ("memory", "crash") and not worker.used):
                return result
            worker = None
        raise UnfinishedError(f"A query worker failed {_TRIES} times on {database.path}: {result.text}")
