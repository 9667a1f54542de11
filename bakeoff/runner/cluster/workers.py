"""Keeps a worker on each of the cluster's free CPUs, and moves a lost worker's trials to another."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ray

from bakeoff.candidates.local_answerer import LocalAnswerer
from bakeoff.domain.protocols import Assignment, CallLimiter, Journal
from bakeoff.domain.run import Harness
from bakeoff.domain.trial import Event, Step, ToolResult, Trial
from bakeoff.errors import InputError, OutageError, UnfinishedError
from bakeoff.runner.cluster.actor import WorkerSetup
from bakeoff.runner.cluster.worker_handle import WorkerHandle, WorkerLostError

_WAIT_SECONDS = 120  # for a worker, when there is none
_STRAGGLER_SECONDS = 20  # for the others, once the first is ready
_LOSSES = 3  # of one trial's workers, or of one worker while it starts
_PIECE_BYTES = 16 * 2**20


class _ProgressJournal:
    """Adds each record to the assignment, so that another worker can go on with the trial."""

    def __init__(self, assignment: Assignment, journal: Journal) -> None:
        self.assignment, self._journal = assignment, journal

    async def record(self, record: Event) -> None:
        await self._journal.record(record)
        if isinstance(record, Step):
            self.assignment = self.assignment._replace(steps=(*self.assignment.steps, record))
        elif isinstance(record, ToolResult):
            self.assignment = self.assignment._replace(tool_results=(*self.assignment.tool_results, record))


class WorkerPool:
    """An Answerer that sends each trial to the least busy worker."""

    harness: Harness  # once open

    def __init__(self, answerer: LocalAnswerer, variables: Mapping[str, str]) -> None:
        self._setup, self._variables = _worker_setup(answerer), variables
        self._workers: list[WorkerHandle] = []
        self._supervisors: list[asyncio.Task[None]] = []
        self._changed = asyncio.Event()
        self._harness: Harness | None = None
        self._fault: str | None = None
        self._running = False

    async def open(self) -> None:
        size = max(1, min(self._setup.options.concurrency, int(ray.available_resources().get("CPU", 0))))
        self._supervisors = [asyncio.create_task(self._supervise_a_worker()) for _ in range(size)]
        await self._until(lambda: self._workers or self._fault, _WAIT_SECONDS)
        if self._workers:
            await self._until(lambda: len(self._workers) == size or self._fault, _STRAGGLER_SECONDS)
        if self._fault or self._harness is None:
            raise InputError(self._fault or f"No Ray worker was ready in {_WAIT_SECONDS} s. Free a CPU on the cluster.")
        self._running = True
        self.harness = self._harness

    async def aclose(self) -> None:
        self._running = False
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)

    async def answer(self, assignment: Assignment, limiter: CallLimiter, journal: Journal) -> Trial:
        progress = _ProgressJournal(assignment, journal)
        for _ in range(_LOSSES):
            await self._until(lambda: self._workers or all(task.done() for task in self._supervisors), _WAIT_SECONDS)
            if not self._workers:
                raise OutageError(self._fault or f"The Ray cluster has had no worker for {_WAIT_SECONDS} s.")
            least_busy = min(self._workers, key=lambda worker: worker.load)
            with suppress(WorkerLostError):
                return await least_busy.answer(progress.assignment, limiter, progress)
        raise UnfinishedError(f"{_LOSSES} Ray workers were lost during this trial.")

    async def _supervise_a_worker(self) -> None:
        failed_starts = 0
        try:
            while True:
                try:
                    await self._run_a_worker()
                    failed_starts = 0
                except WorkerLostError as error:
                    failed_starts += 1
                    if failed_starts == _LOSSES:
                        raise InputError(f"{error} Every node needs the same Python and the ray extra.") from None
        except (InputError, TypeError) as error:  # Ray raises the second for a function that it can't pickle
            self._fault = f"A Ray worker could not start. {error}"
        finally:
            self._changed.set()

    async def _run_a_worker(self) -> None:
        """Returns when it is lost."""
        worker = WorkerHandle()
        try:
            harness = await worker.open(self._setup, self._variables)
            self._harness = self._harness or harness
            if harness != self._harness:
                raise InputError("The nodes differ in a task's tools. Put the same files on every node.")
            self._workers.append(worker)
            self._changed.set()
            await worker.serve()
        except (asyncio.CancelledError, InputError):
            if not self._running:  # a node's workers share its data, so only the end of the run removes it
                await worker.close()
            raise
        finally:
            worker.kill()
            if worker in self._workers:
                self._workers.remove(worker)

    async def _until(self, holds: Callable[[], object], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    self._changed.clear()
                    await self._changed.wait()


def _worker_setup(answerer: LocalAnswerer) -> WorkerSetup:
    return WorkerSetup(
        token=secrets.token_hex(8),
        version=version("bakeoff"),
        tasks=[task.model_copy(update={"cases": ()}) for task in answerer.tasks],
        databases={task.database: _share(answerer.data_dir / task.database) for task in answerer.tasks if task.tables},
        specs=list(answerer.specs),
        options=answerer.options,
        prices=dict(answerer.gateway.prices),
        idle=answerer.gateway.idle,
        functions=dict(answerer.functions),
        openings=dict(answerer.openings),
    )


def _share(path: Path) -> list[Any]:
    with path.open("rb") as file:
        return [ray.put(piece) for piece in iter(lambda: file.read(_PIECE_BYTES), b"")]
