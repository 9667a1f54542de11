"""The Ray actor, a LocalAnswerer whose limiter and journal are on the driver; and the messages between the two."""

import asyncio
import os
import shutil
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

import ray
from filelock import FileLock

from bakeoff.candidates.local_answerer import LocalAnswerer
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, UsedPrice
from bakeoff.domain.protocols import Assignment, AttemptEnd
from bakeoff.domain.run import Harness, Opening, Options
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Event, Trial
from bakeoff.errors import HaltedError, InputError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.secrets import Redactor

# To a worker: start (an Assignment), go (None, or the HaltedError to raise).
# To the driver: the CallLimiter's and the Journal's calls, end (a Trial, or the error to raise).
# The driver sends itself lost when a worker dies.
Verb = Literal["start", "go", "admit", "release", "back_off", "record", "end", "lost"]


class TrialMessage(NamedTuple):
    trial_id: int  # names one trial on one worker
    verb: Verb
    content: Any = None


class Outbox:
    """A Ray call costs about as much as a whole step, so one call carries all that has gathered since the last."""

    def __init__(self) -> None:
        self._messages: list[TrialMessage] = []
        self._filled = asyncio.Event()

    def put(self, message: TrialMessage) -> None:
        self._messages.append(message)
        self._filled.set()

    async def take_all(self) -> list[TrialMessage]:
        await self._filled.wait()
        self._filled.clear()
        messages, self._messages = self._messages, []
        return messages


class WorkerSetup(NamedTuple):
    """All that a worker needs but the keys. Its tasks have no cases, so no truth leaves the driver."""

    token: str  # names the run's folder on a node
    version: str
    tasks: Sequence[Task]
    databases: Mapping[str, Sequence[Any]]  # file name -> references to its pieces in Ray's object store
    specs: Sequence[CandidateSpec]
    options: Options
    prices: Mapping[str, UsedPrice]
    idle: Sequence[ModelSpec]
    functions: Mapping[str, Callable[..., Any]]
    openings: Mapping[str, Opening]


class _DriverProxy:
    """One trial's CallLimiter and Journal. Records need no reply: the driver stores them before the next call."""

    def __init__(self, trial_id: int, outbox: Outbox) -> None:
        self._trial_id, self._outbox = trial_id, outbox
        self.answers: asyncio.Queue[HaltedError | None] = asyncio.Queue()

    def tell(self, verb: Verb, content: object) -> None:
        self._outbox.put(TrialMessage(self._trial_id, verb, content))

    async def admit(self, request_size: int) -> None:
        self.tell("admit", request_size)
        if halted := await self.answers.get():
            raise halted

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        self.tell("release", (end, cost_usd))

    async def back_off(self, seconds: float) -> None:
        self.tell("back_off", seconds)
        await self.answers.get()

    async def record(self, record: Event) -> None:
        self.tell("record", record)


class Worker:
    """Errors go back as values, without keys: Ray writes a raised one to its logs."""

    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._outbox = Outbox()
        self._drivers: dict[int, _DriverProxy] = {}
        self._trials: set[asyncio.Task[None]] = set()

    async def open(self, setup: WorkerSetup, variables: Mapping[str, str]) -> Harness | InputError:
        os.environ.update(variables)
        env = dict(os.environ)
        self._redact = Redactor(env, [*setup.specs, *(tool for task in setup.tasks for tool in task.tools)])
        try:
            if version("bakeoff") != setup.version:
                raise InputError(f"it has bakeoff {version('bakeoff')}. Install {setup.version} on every node.")
            node = ray.get_runtime_context().get_node_id()[:8]
            data_dir = Path(tempfile.gettempdir(), f"bakeoff-{setup.token}-{node}")
            self._stack.callback(shutil.rmtree, data_dir, ignore_errors=True)
            await asyncio.to_thread(_fetch_data, setup, data_dir)
            models = [spec for spec in setup.specs if isinstance(spec, ModelSpec)]
            gateway = Gateway(models, env, setup.prices, setup.idle)
            self._answerer = LocalAnswerer(
                tasks=setup.tasks,
                data_dir=data_dir,
                specs=setup.specs,
                options=setup.options,
                env=env,
                gateway=await self._stack.enter_async_context(gateway),
                functions=setup.functions,
                openings=setup.openings,
            )
            return (await self._stack.enter_async_context(self._answerer)).harness
        except Exception as error:
            return InputError(self._redact(f"On the Ray node {ray.util.get_node_ip_address()}: {error}"))

    async def deliver(self, messages: Sequence[TrialMessage]) -> None:
        for trial_id, verb, content in messages:
            if verb == "start":
                self._drivers[trial_id] = _DriverProxy(trial_id, self._outbox)
                trial = asyncio.create_task(self._answer(trial_id, content))
                self._trials.add(trial)
                trial.add_done_callback(self._trials.discard)
            else:
                self._drivers[trial_id].answers.put_nowait(content)

    async def collect(self) -> list[TrialMessage]:
        return await self._outbox.take_all()

    async def close(self) -> None:
        for trial in self._trials:
            trial.cancel()
        await asyncio.gather(*self._trials, return_exceptions=True)
        await self._stack.aclose()

    async def _answer(self, trial_id: int, assignment: Assignment) -> None:
        driver = self._drivers[trial_id]
        end: Trial | Exception
        try:
            end = await self._answerer.answer(assignment, driver, driver)
        except (UnfinishedError, HaltedError) as error:
            end = type(error)(str(error))
        except Exception:
            end = UnfinishedError(self._redact(f"A Ray worker failed.\n{traceback.format_exc()}"))
        del self._drivers[trial_id]
        driver.tell("end", end)


def _fetch_data(setup: WorkerSetup, data_dir: Path) -> None:
    """The first worker on a node writes the files, and the others find them there."""
    data_dir.mkdir(mode=0o700, exist_ok=True)
    with FileLock(data_dir / "lock"):
        for name, pieces in setup.databases.items():
            if not (data_dir / name).exists():
                with (data_dir / "partial").open("wb") as file:
                    file.writelines(ray.get(piece) for piece in pieces)
                (data_dir / "partial").replace(data_dir / name)
