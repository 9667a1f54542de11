"""With no judge named, the run's cheapest model that passes the reading test reads what code is unsure of."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AsyncExitStack

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.result import Result
from bakeoff.domain.run import MOST_READING_TESTS
from bakeoff.errors import HaltedError, InputError, RefusedError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.grading.judge import Judge
from bakeoff.grading.reading_test import ITEMS, ReadingTestItem
from bakeoff.runner.request import RunContext
from bakeoff.runner.setup import make_gateway
from bakeoff.scheduler.dispatch import Scheduler, run_together
from bakeoff.scheduler.model_state import TrialState
from bakeoff.store.writer import RunWriter

_BATCHES = (slice(0, 1), slice(1, 4), slice(4, None))  # so that a model that can't read is found out in few calls


class DefaultJudge:
    def __init__(self, writer: RunWriter, scheduler: Scheduler, context: RunContext, opened: AsyncExitStack) -> None:
        self._writer, self._scheduler, self._host, self._opened = writer, scheduler, context, opened
        self._models = {spec.name: spec for spec in writer.manifest.candidates if isinstance(spec, ModelSpec)}
        self._costs: dict[str, list[float]] = defaultdict(list)  # of a call, in each trial
        self._has_trial: set[str] = set()
        self._choosing = asyncio.Lock()
        self._has_chosen = False
        self._chosen: tuple[ModelSpec, Gateway] | None = None

    def learn(self, results: Iterable[Result]) -> None:
        for result in results:
            self._has_trial.add(result.model)
            if result.cost_usd is not None and result.steps:
                self._costs[result.model].append(result.cost_usd / result.steps)

    @property
    def knows_the_cheapest(self) -> bool:
        """Whether every model has shown what it costs, or never will."""
        return all(name in self._has_trial or self._scheduler.candidates[name].stop_reason for name in self._models)

    async def choose(self) -> tuple[ModelSpec, Gateway] | None:
        async with self._choosing:
            if not self._has_chosen:
                self._chosen, self._has_chosen = await self._first_that_reads(), True
        return self._chosen

    async def _first_that_reads(self) -> tuple[ModelSpec, Gateway] | None:
        manifest, warn = self._writer.manifest, self._host.observer.warn
        for name in [manifest.default_judge] if manifest.default_judge else self._untested():
            spec = self._models[name]
            try:
                gateway = make_gateway([spec], manifest.prices, self._host)
                await self._opened.enter_async_context(gateway)
                if manifest.default_judge or await self._passes(spec, gateway):
                    return spec, gateway
            except (InputError, UnfinishedError, HaltedError) as error:
                warn(f"{name} can't be asked to read the answers that code is unsure of: {error}")
                if isinstance(error, HaltedError) and manifest.options.budget is not None:
                    break
        return None

    def _untested(self) -> list[str]:
        def cost(name: str) -> float:
            return math.fsum(costs) / len(costs) if (costs := self._costs[name]) else math.inf

        tested, states = self._writer.manifest.reading_tests, self._scheduler.candidates
        working = [name for name in self._models if name not in tested and not states[name].stop_reason]
        return sorted(working, key=cost)[: max(0, MOST_READING_TESTS - len(tested))]

    async def _passes(self, spec: ModelSpec, gateway: Gateway) -> bool:
        model = self._scheduler.state_of(spec, "judge")
        state = TrialState(model)
        passed = await passes_reading_test(Judge(spec.name, gateway, lambda: self._scheduler.limiter(model, state)))
        self._writer.update_manifest(reading_tests=self._writer.manifest.reading_tests | {spec.name: passed})
        if passed:
            self._host.observer.warn(
                f"{spec.name} passed the reading test, and reads the answers that code is unsure of."
            )
        return passed


async def passes_reading_test(judge: Judge) -> bool:
    """Raises UnfinishedError or HaltedError if the model could not take it."""
    for batch in _BATCHES:
        async with run_together() as group:
            tasks = [group.create_task(_reads(judge, item)) for item in ITEMS[batch]]
        results = [task.result() for task in tasks]
        if False in results:
            return False
        if fault := next((result for result in results if isinstance(result, Exception)), None):
            raise fault
    return True


async def _reads(judge: Judge, item: ReadingTestItem) -> bool | Exception:
    """An error is returned, not raised, so that the batch's other calls finish and are metered."""
    try:
        *_, last = [fields async for fields in judge.ask(item.question._replace(tries=2))]
    except (RefusedError, HaltedError) as error:
        return error
    if not last.get("replied", True):
        return UnfinishedError(last["explanation"])
    return bool(last["readable"]) and item.is_read_rightly(last["content"])
