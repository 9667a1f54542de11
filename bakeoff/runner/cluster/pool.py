"""Keeps a worker on each of the cluster's free CPUs, and moves a lost worker's trials to another."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ray

from bakeoff.candidates.lineup import Lineup
from bakeoff.domain.protocols import Assignment, Journal, Pacer
from bakeoff.domain.run import Harness
from bakeoff.domain.trial import Step, ToolResult, Trial
from bakeoff.errors import InputError, OutageError, UnfinishedError
from bakeoff.runner.cluster.link import Link, WorkerLostError
from bakeoff.runner.cluster.worker import Kit

_WAIT_SECONDS = 120  # for a worker, when there is none
_STRAGGLER_SECONDS = 20  # for the others, once the first is ready
_LOSSES = 3  # of one trial's workers, or of one worker while it starts
_PIECE_BYTES = 16 * 2**20


class _Progress:
    """A Journal that remembers, so that the trial can go on elsewhere."""

    def __init__(self, assignment: Assignment, journal: Journal) -> None:
        self.assignment, self._journal = assignment, journal

    async def record(self, record: Step | ToolResult) -> None:
        await self._journal.record(record)
        if isinstance(record, Step):
            self.assignment = self.assignment._replace(steps=(*self.assignment.steps, record))
        else:
            self.assignment = self.assignment._replace(tool_results=(*self.assignment.tool_results, record))


class Pool:
    def __init__(self, lineup: Lineup, variables: Mapping[str, str]) -> None:
        self._kit, self._variables = _pack(lineup), variables
        self._links: list[Link] = []
        self._keepers: list[asyncio.Task[None]] = []
        self._changed = asyncio.Event()
        self._harness: Harness | None = None
        self._fault: str | None = None
        self._running = False

    async def open(self) -> Harness:
        size = max(1, min(self._kit.options.concurrency, int(ray.available_resources().get("CPU", 0))))
        self._keepers = [asyncio.create_task(self._keep_a_worker()) for _ in range(size)]
        await self._until(lambda: self._links or self._fault, _WAIT_SECONDS)
        if self._links:
            await self._until(lambda: len(self._links) == size or self._fault, _STRAGGLER_SECONDS)
        if self._fault or self._harness is None:
            raise InputError(self._fault or f"No Ray worker was ready in {_WAIT_SECONDS} s. Free a CPU on the cluster.")
        self._running = True
        return self._harness

    async def close(self) -> None:
        self._running = False
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)

    async def answer(self, assignment: Assignment, pacer: Pacer, journal: Journal) -> Trial:
        progress = _Progress(assignment, journal)
        for _ in range(_LOSSES):
            await self._until(lambda: self._links or all(keeper.done() for keeper in self._keepers), _WAIT_SECONDS)
            if not self._links:
                raise OutageError(self._fault or f"The Ray cluster has had no worker for {_WAIT_SECONDS} s.")
            with suppress(WorkerLostError):
                return await min(self._links, key=lambda link: link.load).answer(progress.assignment, pacer, progress)
        raise UnfinishedError(f"{_LOSSES} Ray workers were lost during this trial.")

    async def _keep_a_worker(self) -> None:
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
        link = Link()
        try:
            harness = await link.open(self._kit, self._variables)
            self._harness = self._harness or harness
            if harness != self._harness:
                raise InputError("The nodes differ in a task's tools. Put the same files on every node.")
            self._links.append(link)
            self._changed.set()
            await link.serve()
        except (asyncio.CancelledError, InputError):
            if not self._running:  # a node's workers share its data, so only the end of the run removes it
                await link.close()
            raise
        finally:
            link.kill()
            if link in self._links:
                self._links.remove(link)

    async def _until(self, holds: Callable[[], object], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    self._changed.clear()
                    await self._changed.wait()


def _pack(lineup: Lineup) -> Kit:
    return Kit(
        token=secrets.token_hex(8),
        version=version("bakeoff"),
        tasks=[task.model_copy(update={"cases": ()}) for task in lineup.tasks],
        databases={task.database: _share(lineup.data_dir / task.database) for task in lineup.tasks if task.tables},
        specs=list(lineup.specs),
        options=lineup.options,
        prices=dict(lineup.gateway.prices),
        functions=dict(lineup.functions),
    )


def _share(path: Path) -> list[Any]:
    with path.open("rb") as file:
        return [ray.put(piece) for piece in iter(lambda: file.read(_PIECE_BYTES), b"")]
