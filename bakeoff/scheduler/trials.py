"""Keeps the run's concurrency filled with the trials that a plan offers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager

from bakeoff.domain.protocols import Plan
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.domain.trial import Charge, TrialKey
from bakeoff.scheduler.budget import Budget
from bakeoff.scheduler.calls import CallPacer, Turnstile
from bakeoff.scheduler.lane import Account, Lane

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
        manifest: Manifest,
        ledger: Iterable[Charge],
        record: Callable[[Charge], None],
        on_halt: Callable[[Lane], None],
    ) -> None:
        options, judge = manifest.options, manifest.judge
        self.lanes = {model: Lane(model, options.concurrency) for model in manifest.models}
        self.judge = Lane(judge.name, options.concurrency, by_judge=True) if judge else None
        self._concurrency = options.concurrency
        self._planned = len(manifest.cases) * options.repeats
        self._on_halt = on_halt
        self._open: set[Account] = set()
        self._changed = asyncio.Event()
        self._budget = None if options.budget is None else Budget(options.budget, even=not options.race)
        self._turnstile = Turnstile(options.concurrency, self._budget, 0, record, self.halt, self._changed.set)
        self._learn_from_ledger(ledger)

    @property
    def spent(self) -> float:
        return self._turnstile.spent

    def learn(self, earlier: Sequence[Result], judge_usd: float, prepaid: Mapping[TrialKey, float]) -> None:
        """Takes up from the trials that were finished before a resume, and from what the others had paid."""
        for key, paid in prepaid.items():
            self.lanes[key.model].prepaid[key] = paid
        for result in earlier:
            lane = self.lanes[result.model]
            lane.started_trials += 1
            if result.cost_usd is not None:
                lane.trial_costs.add(result.cost_usd + judge_usd / len(earlier))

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

    def _learn_from_ledger(self, ledger: Iterable[Charge]) -> None:
        lanes = {(lane.name, lane.by_judge): lane for lane in (*self.lanes.values(), self.judge) if lane}
        for charge in ledger:
            self._turnstile.spent += charge.cost_usd or 0
            if lane := lanes.get((charge.model, charge.by_judge)):
                if charge.cost_usd is not None:
                    lane.call_costs.add(charge.cost_usd)
                elif charge.out_of_time and self._budget:
                    self._budget.out_of_time[lane] += 1

    async def _dispatch(self, plan: Plan, work: Work, group: asyncio.TaskGroup) -> None:
        while True:
            self._changed.clear()
            self._share_out()
            while self._has_room() and (key := await plan.next(self._ready)):
                lane = self.lanes[key.model]
                lane.open_trials += 1
                lane.started_trials += 1
                account = Account(lane, lane.started_trials, lane.prepaid.pop(key, 0))
                self._open.add(account)
                group.create_task(self._see_through(plan, work, key, account))
            if not self._open and not self._changed.is_set():
                return
            await self._changed.wait()

    async def _see_through(self, plan: Plan, work: Work, key: TrialKey, account: Account) -> None:
        result = await work(key, account)
        if result and result.outcome and result.cost_usd is not None:
            account.lane.trial_costs.add(account.paid)
        account.lane.open_trials -= 1
        self._open.remove(account)
        plan.finished(key, result if result and result.task is not None else None)
        self._changed.set()

    def _share_out(self) -> None:
        lanes = self.lanes.values()
        busy = sum(
            bool(lane.open_trials) or (lane.started_trials < self._planned and not lane.halted) for lane in lanes
        )
        for lane in lanes:
            lane.share = max(1, self._concurrency // max(1, busy))
        self._turnstile.let_in()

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
        return self._budget.affords_trial(lane, rivals, self._open, self.spent)
