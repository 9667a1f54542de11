"""The Ray actor: a Lineup whose pacer and journal are on the driver."""

import asyncio
import os
import shutil
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import ray
from filelock import FileLock

from bakeoff.candidates.lineup import Lineup, named_variables
from bakeoff.candidates.pipelines.data_files import export_tables
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, UsedPrice
from bakeoff.domain.protocols import Assignment, AttemptEnd
from bakeoff.domain.run import Harness, Options
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Step, ToolResult, Trial
from bakeoff.errors import HaltedError, InputError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.secrets import Redactor
from bakeoff.runner.cluster.messages import Envelope, Outbox, Verb


class Kit(NamedTuple):
    """All that a worker needs but the keys. Its tasks have no cases, so no truth leaves the driver."""

    token: str  # names the run's folder on a node
    version: str
    tasks: Sequence[Task]
    databases: Mapping[str, Sequence[Any]]  # file name -> references to its pieces in Ray's object store
    specs: Sequence[CandidateSpec]
    options: Options
    prices: Mapping[str, UsedPrice]
    functions: Mapping[str, Callable[..., Any]]


class _Driver:
    """One trial's Pacer and Journal. Records need no answer: the driver stores them before it admits the next call."""

    def __init__(self, ticket: int, outbox: Outbox) -> None:
        self._ticket, self._outbox = ticket, outbox
        self.answers: asyncio.Queue[HaltedError | None] = asyncio.Queue()

    def tell(self, verb: Verb, content: object) -> None:
        self._outbox.put(Envelope(self._ticket, verb, content))

    async def admit(self, request_size: int) -> None:
        self.tell("admit", request_size)
        if halted := await self.answers.get():
            raise halted

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        self.tell("release", (end, cost_usd))

    async def back_off(self, seconds: float) -> None:
        self.tell("back_off", seconds)
        await self.answers.get()

    async def record(self, record: Step | ToolResult) -> None:
        self.tell("record", record)


class Worker:
    """Errors go back as values, without keys: Ray writes a raised one to its logs."""

    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._outbox = Outbox()
        self._drivers: dict[int, _Driver] = {}
        self._trials: set[asyncio.Task[None]] = set()

    async def open(self, kit: Kit, variables: Mapping[str, str]) -> Harness | InputError:
        os.environ.update(variables)
        env = dict(os.environ)
        self._redact = Redactor(env, named_variables(kit.tasks, kit.specs))
        try:
            if version("bakeoff") != kit.version:
                raise InputError(f"it has bakeoff {version('bakeoff')}. Install {kit.version} on every node.")
            data_dir = Path(tempfile.gettempdir(), f"bakeoff-{kit.token}-{ray.get_runtime_context().get_node_id()[:8]}")
            self._stack.callback(shutil.rmtree, data_dir, ignore_errors=True)
            await asyncio.to_thread(_fetch_data, kit, data_dir)
            gateway = Gateway([spec for spec in kit.specs if isinstance(spec, ModelSpec)], env, kit.prices)
            self._lineup = Lineup(
                tasks=kit.tasks,
                data_dir=data_dir,
                specs=kit.specs,
                options=kit.options,
                env=env,
                gateway=await self._stack.enter_async_context(gateway),
                functions=kit.functions,
            )
            return (await self._stack.enter_async_context(self._lineup)).harness
        except Exception as error:
            return InputError(self._redact(f"On the Ray node {ray.util.get_node_ip_address()}: {error}"))

    async def deliver(self, envelopes: Sequence[Envelope]) -> None:
        for ticket, verb, content in envelopes:
            if verb == "start":
                self._drivers[ticket] = _Driver(ticket, self._outbox)
                trial = asyncio.create_task(self._answer(ticket, content))
                self._trials.add(trial)
                trial.add_done_callback(self._trials.discard)
            else:
                self._drivers[ticket].answers.put_nowait(content)

    async def collect(self) -> list[Envelope]:
        return await self._outbox.take_all()

    async def close(self) -> None:
        for trial in self._trials:
            trial.cancel()
        await asyncio.gather(*self._trials, return_exceptions=True)
        await self._stack.aclose()

    async def _answer(self, ticket: int, assignment: Assignment) -> None:
        driver = self._drivers[ticket]
        end: Trial | Exception
        try:
            end = await self._lineup.answer(assignment, driver, driver)
        except (UnfinishedError, HaltedError) as error:
            end = type(error)(str(error))
        except Exception:
            end = UnfinishedError(self._redact(f"A Ray worker failed.\n{traceback.format_exc()}"))
        del self._drivers[ticket]
        driver.tell("end", end)


def _fetch_data(kit: Kit, data_dir: Path) -> None:
    """The first worker on a node writes the files, and the others find them there."""
    data_dir.mkdir(mode=0o700, exist_ok=True)
    with FileLock(data_dir / "lock"):
        for name, pieces in kit.databases.items():
            if not (data_dir / name).exists():
                with (data_dir / "partial").open("wb") as file:
                    file.writelines(ray.get(piece) for piece in pieces)
                (data_dir / "partial").replace(data_dir / name)
        if not all(isinstance(spec, ModelSpec) for spec in kit.specs):
            for task in kit.tasks:
                export_tables(task, data_dir)
