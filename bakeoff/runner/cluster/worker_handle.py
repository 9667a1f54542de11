"""The driver's end of one Ray worker."""

import asyncio
import itertools
from collections.abc import Mapping
from contextlib import suppress

import ray

from bakeoff.domain.protocols import Assignment, CallLimiter, Journal
from bakeoff.domain.run import Harness
from bakeoff.domain.trial import Trial
from bakeoff.errors import HaltedError, InputError
from bakeoff.runner.cluster.actor import Outbox, TrialMessage, Worker, WorkerSetup

_CLOSE_SECONDS = 10
_Actor = ray.remote(num_cpus=1, scheduling_strategy="SPREAD", enable_task_events=False)(Worker)


class WorkerLostError(Exception):
    pass


class WorkerHandle:
    def __init__(self) -> None:
        self._actor = _Actor.remote()
        self._outbox = Outbox()
        self._trial_ids = itertools.count()
        self._inboxes: dict[int, asyncio.Queue[TrialMessage]] = {}
        self._opened = False

    @property
    def load(self) -> int:
        return len(self._inboxes)

    async def open(self, setup: WorkerSetup, variables: Mapping[str, str]) -> Harness:
        # Keys go in a call's arguments. Ray stores those of a constructor, and logs a runtime environment.
        try:
            opened: Harness | InputError = await self._actor.open.remote(setup, variables)
        except ray.exceptions.RayError as error:
            raise WorkerLostError(str(error).strip().rpartition("\n")[2]) from None
        self._opened = True
        if isinstance(opened, InputError):
            raise opened
        return opened

    async def serve(self) -> None:
        """Carries messages both ways, and returns when the worker is lost."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._send())
                group.create_task(self._receive())
        except* ray.exceptions.RayError:
            pass
        finally:
            for trial_id, inbox in self._inboxes.items():
                inbox.put_nowait(TrialMessage(trial_id, "lost"))

    async def close(self) -> None:
        """Stops its programs and removes its node's copy of the data."""
        if self._opened:
            with suppress(ray.exceptions.RayError, TimeoutError):
                await asyncio.wait_for(self._actor.close.remote(), _CLOSE_SECONDS)

    def kill(self) -> None:
        ray.kill(self._actor)

    async def answer(self, assignment: Assignment, limiter: CallLimiter, journal: Journal) -> Trial:
        """Makes the worker's calls on the limiter and the journal, in the order that it made them."""
        trial_id = next(self._trial_ids)
        inbox = self._inboxes[trial_id] = asyncio.Queue()
        self._outbox.put(TrialMessage(trial_id, "start", assignment))
        admitted = False
        try:
            while True:
                _, verb, content = await inbox.get()
                match verb:
                    case "admit":
                        admitted = await self._admit(trial_id, limiter, content)
                    case "release":
                        admitted = False
                        await limiter.release(*content)
                    case "back_off":
                        await limiter.back_off(content)
                        self._outbox.put(TrialMessage(trial_id, "go"))
                    case "record":
                        await journal.record(content)
                    case _ if isinstance(content, Trial):
                        return content
                    case _:
                        raise content or WorkerLostError
        finally:
            del self._inboxes[trial_id]
            if admitted:
                await limiter.release("abandoned", None)

    async def _admit(self, trial_id: int, limiter: CallLimiter, request_size: int) -> bool:
        halted = None
        try:
            await limiter.admit(request_size)
        except HaltedError as error:
            halted = error
        self._outbox.put(TrialMessage(trial_id, "go", halted))
        return halted is None

    async def _send(self) -> None:
        while True:
            await self._actor.deliver.remote(await self._outbox.take_all())

    async def _receive(self) -> None:
        while True:
            for message in await self._actor.collect.remote():
                if inbox := self._inboxes.get(message.trial_id):
                    inbox.put_nowait(message)
