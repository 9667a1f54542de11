"""Runs the trials that a stored run still lacks. A new run and a resumed one take this same path."""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING

from bakeoff.domain.protocols import Answerer, Plan
from bakeoff.domain.result import Result
from bakeoff.domain.trial import Step, ToolResult, Trial, TrialKey
from bakeoff.errors import HaltedError, OutageError, RefusedError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.leaderboard.results import read_results, result_of
from bakeoff.runner.backlog import Backlog
from bakeoff.runner.grader import Grader
from bakeoff.runner.request import Host, Observer
from bakeoff.runner.spending import scheduler_for
from bakeoff.scheduler.lag import LagMeter
from bakeoff.scheduler.lane import Account
from bakeoff.scheduler.plan import FullPlan
from bakeoff.store.writer import RunWriter

if TYPE_CHECKING:
    from bakeoff.runner.race_plan import RacePlan

_TOLERATED_LAG = 0.02
_OF_LAG = "bakeoff's own lag"


async def execute(writer: RunWriter, answerer: Answerer, gateway: Gateway, host: Host) -> None:
    await _Execution(writer, answerer, gateway, host.observer).run(timed_here=host.ray is None)


class _Execution:
    def __init__(self, writer: RunWriter, answerer: Answerer, gateway: Gateway, observer: Observer) -> None:
        self._writer = writer
        self._answerer = answerer
        self._observer = observer
        self._earlier = [result for result in read_results(writer.run()) if result.outcome]
        self._finished = Counter(result.model for result in self._earlier)
        observer.started(writer.manifest, self._finished)
        self._scheduler = scheduler_for(writer, observer)
        self._grader = Grader(writer, gateway, self._scheduler)
        self._earlier_keys = {result.key for result in self._earlier}
        self._backlog = Backlog(writer.run(), self._earlier_keys)
        self._scheduler.learn(self._earlier, writer.run().spend().judge_usd, self._backlog.paid)
        self._plan: Plan
        self._race: RacePlan | None = None
        self._faults: dict[str, str] = {}  # of the models that someone else's failure stopped
        self._errors: Counter[str] = Counter()
        self._calls: Counter[str] = Counter()
        self._seconds = dict.fromkeys(writer.manifest.models, 0.0)

    async def run(self, *, timed_here: bool) -> None:
        await self._grader.catch_up({result.key for result in self._earlier if result.task is None})
        lag = LagMeter()
        self._choose_plan()
        watcher = asyncio.create_task(lag.watch())
        try:
            await self._scheduler.run(self._plan, self._make_trial)
        finally:
            watcher.cancel()
        # Grading waits until no call is being timed, so that its CPU is never charged to a model.
        self._grader.grade_the_rest()
        if self._race:
            self._writer.update_manifest(race=self._race.outcome())
        warnings = self._writer.manifest.warnings
        if timed_here and (warning := self._lag_warning(lag)):
            self._observer.warn(warning)
            warnings = (*(earlier for earlier in warnings if not earlier.startswith(_OF_LAG)), warning)
        self._writer.update_manifest(halted=self._halted(), warnings=warnings)

    async def record(self, record: Step | ToolResult) -> None:
        self._writer.append(record)
        if isinstance(record, Step):
            self._calls[record.model] += 1

    def _choose_plan(self) -> None:
        manifest = self._writer.manifest
        if manifest.options.race:
            from bakeoff.runner.race_plan import RacePlan  # it brings NumPy

            run = self._writer.run()
            judged = [result for result in read_results(run) if result.outcome]
            guarded = [case.id for case in run.cases().values() if any(check.blocking for check in case.rubric.checks)]
            self._plan = self._race = RacePlan(manifest, judged, self._backlog.paid, guarded)
        else:
            self._plan = FullPlan(manifest, self._earlier_keys, self._backlog.paid)

    async def _make_trial(self, key: TrialKey, account: Account) -> Result | None:
        trial = await self._answer(key, account)
        if trial:
            self._store(trial)
        if account.lane.halted:
            for dropped in self._plan.drop(key.model):
                if key.model in self._faults:
                    self._store(_unfinished(dropped, self._faults[key.model]))
        if trial is None or trial.outcome is None:
            return None
        verdicts = await self._grader.ask(trial, account)
        return result_of(trial, await self._grader.grade_now(trial, verdicts) if self._race else None)

    async def _answer(self, key: TrialKey, account: Account) -> Trial | None:
        lane = account.lane
        try:
            return await self._answerer.answer(self._backlog.take(key), self._scheduler.pacer(lane, account), self)
        except HaltedError:
            return _unfinished(key, self._faults[key.model]) if key.model in self._faults else None
        except UnfinishedError as error:
            if isinstance(error, RefusedError) or (isinstance(error, OutageError) and lane.is_down_after_outage()):
                self._faults.setdefault(key.model, str(error))
                self._scheduler.halt(lane, str(error))
            return _unfinished(key, str(error))

    def _store(self, trial: Trial) -> None:
        self._writer.append(trial)
        self._seconds[trial.model] += trial.seconds or 0
        (self._finished if trial.outcome else self._errors)[trial.model] += 1
        self._observer.trial_ended(trial.model, finished=trial.outcome is not None)

    def _halted(self) -> dict[str, str]:
        manifest = self._writer.manifest
        planned, budget = len(manifest.cases) * manifest.options.repeats, manifest.options.budget
        reasons = {}
        for model, lane in self._scheduler.lanes.items():
            if lane.halted and self._finished[model] < planned:
                reasons[model] = lane.halted
            elif budget is not None and not manifest.race and self._finished[model] + self._errors[model] < planned:
                reasons[model] = f"the budget of ${budget:g} has no room for its next trial."
        return reasons | self._grader.halted

    def _lag_warning(self, lag: LagMeter) -> str | None:
        shares = {
            model: lag.seconds_over(self._calls[model]) / total for model, total in self._seconds.items() if total
        }
        late = [model for model, share in shares.items() if share > _TOLERATED_LAG]
        if not late or self._writer.manifest.origin == "demo":
            return None
        who = "every model" if len(late) == len(self._seconds) > 1 else ", ".join(late)
        return (
            f"{_OF_LAG} is up to {min(1, max(shares.values())):.0%} of the seconds of {who}. "
            "For exact seconds, lower the concurrency or use a quieter machine."
        )


def _unfinished(key: TrialKey, error: str) -> Trial:
    return Trial(model=key.model, case=key.case, repeat=key.repeat, outcome=None, error=error)
