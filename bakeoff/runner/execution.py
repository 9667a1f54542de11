"""Runs the trials that a stored run still lacks. A new run and a resumed one take this same path."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from bakeoff.domain.agent import AgentRequest
from bakeoff.domain.protocols import Answerer, Plan
from bakeoff.domain.result import Result
from bakeoff.domain.trial import Event, Step, Trial, TrialKey
from bakeoff.errors import HaltedError, OutageError, RefusedError, RejectedError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.leaderboard.results import read_results, result_of
from bakeoff.runner.journal import TrialJournal, UnfinishedTrials
from bakeoff.runner.request import RunContext
from bakeoff.runner.run_grader import RunGrader, awaits_verdicts
from bakeoff.runner.setup import scheduler_for
from bakeoff.scheduler.model_state import TrialState
from bakeoff.scheduler.own_delays import LagMeter
from bakeoff.scheduler.plan import FullPlan
from bakeoff.store.writer import RunWriter

if TYPE_CHECKING:
    from bakeoff.runner.race_plan import RacePlan

_TOLERATED_LAG = 0.02
_OF_LAG = "bakeoff's own lag"
_FIRST_TRIALS = 5  # if these all get the same 4xx, the model is stopped
_VARYING = re.compile(r"\S*\d\S*")  # a request's id, a count or a time


async def execute(writer: RunWriter, answerer: Answerer, gateway: Gateway, context: RunContext) -> None:
    async with AsyncExitStack() as opened:
        await _Execution(writer, answerer, gateway, context, opened).run(timed_here=context.ray is None)
    writer.update_manifest(prices=writer.manifest.prices | gateway.prices)  # with those of an agent's other models


class _Execution:
    def __init__(
        self, writer: RunWriter, answerer: Answerer, gateway: Gateway, context: RunContext, opened: AsyncExitStack
    ) -> None:
        self._writer = writer
        self._answerer = answerer
        self._observer = observer = context.observer
        results = read_results(writer.run())
        self._earlier = [result for result in results if result.outcome]
        self._rejections = _Rejections(results)
        self._finished = Counter(result.model for result in self._earlier)
        observer.started(writer.manifest, self._finished)
        self._scheduler = scheduler_for(writer, observer)
        self._grader = RunGrader(writer, self._scheduler, context, opened, gateway)
        self._grader.default_judge.learn(self._earlier)
        self._ungraded: set[TrialKey] = set()
        self._earlier_keys = {result.key for result in self._earlier}
        self._unfinished_trials = UnfinishedTrials(writer.run(), self._earlier_keys)
        spend = writer.run().spend()
        self._scheduler.learn(self._earlier, spend.judge_usd + spend.user_usd, self._unfinished_trials.paid)
        self._plan: Plan
        self._race: RacePlan | None = None
        self._faults: dict[str, str] = {}  # the error that stopped each model: an outage, a refused key, a rejection
        self._errors: Counter[str] = Counter()
        self._calls: Counter[str] = Counter()
        self._seconds = dict.fromkeys(writer.manifest.models, 0.0)

    async def run(self, *, timed_here: bool) -> None:
        await self._catch_up()
        lag = LagMeter()
        self._choose_plan()
        models = self._scheduler.candidates.values()
        watcher = asyncio.create_task(lag.watch(lambda: any(model.in_flight for model in models)))
        try:
            await self._scheduler.run(self._plan, self._make_trial)
            if self._update_race(await self._grader.grade_deferred()):
                await self._scheduler.run(self._plan, self._make_trial)
        finally:
            watcher.cancel()
        await self._grader.grade_stored(self._ungraded.__contains__)
        if self._race:
            self._writer.update_manifest(race=self._race.outcome())
        warnings = self._writer.manifest.warnings
        if timed_here and (warning := self._lag_warning(lag)):
            self._observer.warn(warning)
            warnings = (*(earlier for earlier in warnings if not earlier.startswith(_OF_LAG)), warning)
        self._writer.update_manifest(halted=self._halted(), warnings=warnings)

    async def _catch_up(self) -> None:
        """Grades what an earlier process left ungraded, and asks for the verdicts that it lacked."""
        manifest = self._writer.manifest
        if self._earlier:
            stored = (
                {} if manifest.regrading else self._writer.run().grades(manifest.judge.name if manifest.judge else None)
            )
            stale = {one.key for one in self._earlier if one.key not in stored or awaits_verdicts(one, manifest)}
            await self._grader.grade_stored(stale.__contains__)
        self._writer.update_manifest(regrading=False)

    def _update_race(self, regraded: Sequence[Result]) -> bool:
        """Whether the race has new scores, and so may want more trials."""
        if self._race:
            self._race.regraded(regraded)
        return bool(self._race and regraded)

    def _record(self, record: Event) -> None:
        self._writer.append(record)
        if type(record) is Step:
            self._calls[record.model] += 1
            if record.request:
                self._warn_of_adjustments(record.request)

    def _warn_of_adjustments(self, request: AgentRequest) -> None:
        for name, how in request.adjustments:
            warning = f"{request.model} does not take the agent's {name}, so its calls were sent {how}."
            if warning not in self._writer.manifest.warnings:
                self._observer.warn(warning)
                self._writer.update_manifest(warnings=(*self._writer.manifest.warnings, warning))

    def _choose_plan(self) -> None:
        manifest = self._writer.manifest
        if manifest.options.race:
            from bakeoff.runner.race_plan import RacePlan  # it imports NumPy

            run = self._writer.run()
            judged = [result for result in read_results(run) if result.outcome]
            guarded = [case.id for case in run.cases().values() if any(check.blocking for check in case.rubric.checks)]
            self._plan = self._race = RacePlan(manifest, judged, self._unfinished_trials.paid, guarded)
        else:
            self._plan = FullPlan(manifest, self._earlier_keys, self._unfinished_trials.paid)

    async def _make_trial(self, key: TrialKey, state: TrialState) -> Result | None:
        records: list[Event] = []
        trial = await self._answer(key, state, records)
        if trial:
            self._store(trial)
        if state.model.stop_reason:
            for dropped in self._plan.drop(key.model):
                if key.model in self._faults:
                    self._store(_unfinished(dropped, self._faults[key.model]))
        if trial is None:
            return None
        result = result_of(trial, None)
        self._grader.default_judge.learn([result])
        if trial.outcome is None:
            return None
        if not self._grader.grades_at_once(key.case):
            self._ungraded.add(key)
            return result
        result, *regraded = await self._grader.grade_now(trial, records, state)
        self._update_race(regraded)
        return result

    async def _answer(self, key: TrialKey, state: TrialState, records: list[Event]) -> Trial | None:
        """Adds to `records` all that is stored of the trial."""

        def store(record: Event) -> None:
            self._record(record)
            records.append(record)

        assignment = self._unfinished_trials.assignment(key)
        records += [*assignment.steps, *assignment.tool_results, *assignment.user_turns]
        state.stalled_before = key in self._unfinished_trials.stalled
        limiter = self._scheduler.limiter(state.model, state)
        journal = TrialJournal(limiter, store)
        try:
            return await journal.corrected(await self._answerer.answer(assignment, limiter, journal))
        except HaltedError:
            return _unfinished(key, self._faults[key.model]) if key.model in self._faults else journal.interrupted(key)
        except UnfinishedError as error:
            if self._stops_the_model(error, state):
                self._faults.setdefault(key.model, str(error))
                self._scheduler.stop_model(state.model, str(error))
            return _unfinished(key, str(error))

    def _stops_the_model(self, error: UnfinishedError, state: TrialState) -> bool:
        if isinstance(error, RejectedError):
            return self._rejections.are_for_every_request(state.model.name, state.turn, str(error))
        if isinstance(error, OutageError):
            return state.model.is_down_after_outage()
        return isinstance(error, RefusedError)

    def _store(self, trial: Trial) -> None:
        self._writer.append(trial)
        self._seconds[trial.model] += trial.seconds or 0
        (self._finished if trial.outcome else self._errors)[trial.model] += 1
        self._observer.trial_ended(trial.model, finished=trial.outcome is not None)

    def _halted(self) -> dict[str, str]:
        manifest = self._writer.manifest
        planned, budget = len(manifest.cases) * manifest.options.repeats, manifest.options.budget
        reasons = {}
        for model, state in self._scheduler.candidates.items():
            if state.stop_reason and self._finished[model] < planned:
                reasons[model] = state.stop_reason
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


class _Rejections:
    """Tells a model that rejects every request from one that rejects a few cases.

    Trials are counted in the order that they began, since errors come back sooner than answers.
    """

    def __init__(self, earlier: Iterable[Result]) -> None:
        # A resume tries the rejected cases first, so an error that was seen before must not stop the model again.
        self._seen = {(result.model, _gist(result.error)) for result in earlier if result.error}
        self._gists: dict[str, list[str]] = defaultdict(list)

    def are_for_every_request(self, model: str, turn: int, error: str) -> bool:
        """Counts a rejection of the model's trial number `turn`, from 1."""
        gist = _gist(error)
        if turn > _FIRST_TRIALS or (model, gist) in self._seen:
            return False
        self._gists[model].append(gist)
        return self._gists[model].count(gist) == _FIRST_TRIALS


def _gist(error: str) -> str:
    return _VARYING.sub("", error)
