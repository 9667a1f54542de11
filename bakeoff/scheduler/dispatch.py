"""Starts the trials that a plan offers, as many at once as the concurrency and the budget allow."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from types import MappingProxyType

from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.protocols import Plan
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.domain.trial import Charge, Payer, TrialKey
from bakeoff.scheduler.admission import Admission, TrialLimiter
from bakeoff.scheduler.budget import Budget
from bakeoff.scheduler.local_servers import Address, LocalServer, address_of
from bakeoff.scheduler.model_state import ModelState, TrialState
from bakeoff.scheduler.stalls import StallDetector

Work = Callable[[TrialKey, TrialState], Awaitable[Result | None]]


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
        on_stop: Callable[[ModelState], None],
        env: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        options = manifest.options
        self._concurrency = options.concurrency
        self._planned = len(manifest.cases) * options.repeats
        self._on_stop = on_stop
        self._open: set[TrialState] = set()
        self._changed = asyncio.Event()
        self._budget = None if options.budget is None else Budget(options.budget, even=not options.race)
        pipelines = frozenset(spec.name for spec in manifest.candidates if spec.kind != "model")
        self._admission = Admission(
            options.concurrency, self._budget, record, self.stop_model, self._changed.set, self.state_of, pipelines
        )
        self._earlier_charges: dict[tuple[str, Payer], list[Charge]] = defaultdict(list)
        for charge in ledger:
            self._admission.spent += charge.cost_usd or 0
            self._earlier_charges[charge.model, charge.payer].append(charge)
        self._env = env
        self._limits_local_servers = not options.concurrency_given
        self._stalls: dict[Address | None, StallDetector] = defaultdict(StallDetector)
        self._local_servers: dict[Address, LocalServer] = defaultdict(lambda: LocalServer(options.concurrency))
        self._states: dict[tuple[str, Payer], ModelState] = {}
        self.candidates = {spec.name: self.state_of(spec, "candidate") for spec in manifest.candidates}
        if manifest.judge:
            self.state_of(manifest.judge, "judge")  # so that the budget counts its earlier cut-off calls

    @property
    def spent(self) -> float:
        return self._admission.spent

    def state_of(self, spec: CandidateSpec, payer: Payer) -> ModelState:
        """A model's state in one role. It is made when first asked for, which may be in mid-run."""
        key = spec.name, payer
        if key not in self._states:
            model = self._states[key] = ModelState(spec.name, self._concurrency, payer)
            self._connect(model, spec)
            for charge in self._earlier_charges.pop(key, ()):
                if charge.cost_usd is not None:
                    model.call_costs.add(charge.cost_usd)
                elif charge.out_of_time and self._budget:
                    self._budget.cut_off_calls[model] += 1
        return self._states[key]

    def learn(self, earlier: Sequence[Result], others_usd: float, prepaid: Mapping[TrialKey, float]) -> None:
        """On a resume, takes in the finished trials, what their judges and users cost, and what the rest had paid."""
        for key, paid in prepaid.items():
            self.candidates[key.model].prepaid[key] = paid
        for result in earlier:
            model = self.candidates[result.model]
            model.started_trials += 1
            if result.outcome != "out_of_time":
                model.slowest = max(model.slowest, (result.seconds or 0) / (result.steps or 1))
            if result.cost_usd is not None and result.cost_source != "estimated":
                model.trial_costs.add(result.cost_usd + others_usd / len(earlier))

    def limiter(self, model: ModelState, trial: TrialState) -> TrialLimiter:
        return TrialLimiter(self._admission, model, trial)

    def stop_model(self, model: ModelState, reason: str) -> None:
        if model.stop_reason is None:
            model.stop_reason = reason
            if model.payer in ("agent", "user"):  # no candidate's trial can do without it
                role = "the agent also calls" if model.payer == "agent" else "the simulated user is"
                for candidate in self.candidates.values():
                    self.stop_model(candidate, f"{role} {model.name}, and {reason}")
            else:
                self._on_stop(model)
            self._changed.set()

    async def run(self, plan: Plan, work: Work) -> None:
        with self._admission.suspends.watched():
            async with run_together() as group:
                await self._dispatch(plan, work, group)

    def _connect(self, model: ModelState, spec: CandidateSpec) -> None:
        address = address_of(spec, self._env)
        if address and address.is_local and self._limits_local_servers:
            model.local_server = self._local_servers[address]
        if isinstance(spec, ModelSpec):
            model.stalls = self._stalls[address]
        else:
            model.stalls = self._admission.pipeline_stalls = self._stalls[None]

    async def _dispatch(self, plan: Plan, work: Work, group: asyncio.TaskGroup) -> None:
        while True:
            self._changed.clear()
            self._update_shares()
            while self._has_room() and (key := await plan.next(self._ready)):
                model = self.candidates[key.model]
                model.open_trials += 1
                model.started_trials += 1
                trial = TrialState(model, model.started_trials, model.prepaid.pop(key, 0))
                self._open.add(trial)
                group.create_task(self._run_trial(plan, work, key, trial))
            if not self._open and not self._changed.is_set():
                return
            await self._changed.wait()

    async def _run_trial(self, plan: Plan, work: Work, key: TrialKey, trial: TrialState) -> None:
        result = await work(key, trial)
        if result and result.outcome and result.cost_usd is not None:
            trial.model.trial_costs.add(trial.paid)
        trial.model.open_trials -= 1
        self._open.remove(trial)
        plan.finished(key, result if result and result.task is not None else None)
        self._changed.set()

    def _update_shares(self) -> None:
        models = self.candidates.values()
        busy = sum(
            bool(model.open_trials) or (model.started_trials < self._planned and not model.stop_reason)
            for model in models
        )
        for model in models:
            model.equal_share = max(1, self._concurrency // max(1, busy))
        self._admission.admit_waiting()

    def _has_room(self) -> bool:
        """Blocked trials don't count against the concurrency."""
        if len(self._open) < self._concurrency:
            return True
        return sum(not trial.blocked for trial in self._open) < self._concurrency

    def _trials_at(self, server: LocalServer) -> int:
        """Trials that are blocked by a local server make way for trials elsewhere, but not for more at that server."""
        return sum(
            model.open_trials
            for model in self.candidates.values()
            if model.local_server is server and not model.failing
        )

    def _ready(self, name: str) -> bool:
        model = self.candidates[name]
        if model.stop_reason or model.open_trials >= model.limit or self._admission.out_of_money:
            return False
        if model.local_server and self._trials_at(model.local_server) >= self._concurrency:
            return False
        if self._budget is None:
            return True
        rivals = [rival for rival in self.candidates.values() if not rival.stop_reason]
        return self._budget.affords_trial(model, rivals, self._open, self.spent)
