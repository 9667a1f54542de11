"""Keeps the run's concurrency filled with the trials that a plan offers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from bakeoff.domain.protocols import Plan
from bakeoff.domain.result import Result
from bakeoff.domain.run import Options
from bakeoff.domain.trial import Charge, TrialKey
from bakeoff.scheduler.budget import Budget
from bakeoff.scheduler.calls import Account, CallPacer, Turnstile
from bakeoff.scheduler.lane import Lane

Work = Callable[[TrialKey, Account], Awaitable[Result | None]]


@asynccontextmanager
async def run_together() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group whose first failure, a full disk say, reaches the caller as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None


class Scheduler:
    def __init__(
        self,
        models: Sequence[str],
        options: Options,
        spent: float,
        record: Callable[[Charge], None],
        on_halt: Callable[[Lane], None],
    ) -> None:
        self.lanes = {model: Lane(model, options.concurrency) for model in models}
        self._concurrency = options.concurrency
        self._on_halt = on_halt
        self._open: set[Account] = set()
        self._changed = asyncio.Event()
        self._budget = None if options.budget is None else Budget(options.budget, even=not options.race)
        self._turnstile = Turnstile(options.concurrency, self._budget, spent, record, self.halt, self._changed.set)

    @property
    def spent(self) -> float:
        return self._turnstile.spent

    def learn(self, earlier: Sequence[Result], judge_usd: float) -> None:
        """Takes up from the trials that were finished before a resume."""
        for result in earlier:
            lane = self.lanes[result.model]
            lane.started_trials += 1
            if result.cost_usd is not None:
                lane.trial_cost.add(result.cost_usd + judge_usd / len(earlier))

    def pacer(self, lane: Lane, account: Account) -> CallPacer:
        return CallPacer(self._turnstile, lane, account)

    def halt(self, lane: Lane, reason: str) -> None:
        if lane.halted is None:
            lane.halted = reason
            self._on_halt(lane)
            self._changed.set()

    async def run(self, plan: Plan, work: Work) -> None:
        async with run_together() as group:
            await self._dispatch(plan, work, group)

    async def _dispatch(self, plan: Plan, work: Work, group: asyncio.TaskGroup) -> None:
        while True:
            self._changed.clear()
            while self._has_room() and (key := await plan.next(self._ready)):
                account = Account(self.lanes[key.model])
                account.lane.open_trials += 1
                account.lane.started_trials += 1
                self._open.add(account)
                group.create_task(self._see_through(plan, work, key, account))
            if not self._open and not self._changed.is_set():
                return
            await self._changed.wait()

    async def _see_through(self, plan: Plan, work: Work, key: TrialKey, account: Account) -> None:
        result = await work(key, account)
        if result and result.outcome and result.cost_usd is not None:
            # A resumed trial paid part of its cost earlier, and a judged one paid more than its cost.
            account.lane.trial_cost.add(max(account.paid, result.cost_usd))
        account.lane.open_trials -= 1
        self._open.remove(account)
        plan.finished(key, result if result and result.task is not None else None)
        self._changed.set()

    def _has_room(self) -> bool:
        if len(self._open) < self._concurrency:
            return True
        return sum(not account.parked for account in self._open) < self._concurrency

    def _ready(self, model: str) -> bool:
        lane = self.lanes[model]
        if lane.halted or lane.open_trials >= lane.limit or self._turnstile.out_of_money:
            return False
        if self._budget is None:
            return True
        rivals = [rival for rival in self.lanes.values() if not rival.halted]
        open_trials = ((account.lane, account.paid) for account in self._open)
        return self._budget.affords_trial(lane, rivals, open_trials, self.spent)
