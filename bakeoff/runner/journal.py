"""Stores a trial's records as it runs, and reads them back for a trial that is resumed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import count, takewhile

from bakeoff.candidates.markers import CacheMarkers
from bakeoff.domain.protocols import Assignment
from bakeoff.domain.trial import Event, Step, ToolResult, Trial, TrialKey, UserTurn
from bakeoff.scheduler.admission import TrialLimiter
from bakeoff.store.reader import Run

_WHY = {
    "stall": "No call was answered for most of this call's wait, so the time may not be the model's.",
    "suspend": "bakeoff was suspended during this trial (Ctrl-Z, or the machine slept).",
}


class TrialJournal:
    """Corrects each record for what only the scheduler saw: a local server's queue, a stall, a call cut off."""

    def __init__(self, limiter: TrialLimiter, store: Callable[[Event], None]) -> None:
        self._limiter, self._state, self._store = limiter, limiter.trial, store
        self._in_queues = 0.0

    async def record(self, record: Event) -> None:
        """Stores nothing from an interruption on, so that a resume goes on from the last unaffected step."""
        if type(record) is ToolResult:  # isinstance is slow to say no of a pydantic model
            self._limiter.check_for_suspend()
        if self._state.interruption:
            return
        if type(record) is Step and (queued := min(await self._queued(), record.reply.seconds)):
            reply = record.reply.model_copy(update={"seconds": record.reply.seconds - queued})
            record = record.model_copy(update={"reply": reply})
        self._store(record)

    def interrupted(self, key: TrialKey) -> Trial | None:
        cause = self._state.interruption
        return Trial(**key._asdict(), outcome=None, error=_WHY[cause], stalled=cause == "stall") if cause else None

    async def corrected(self, trial: Trial) -> Trial:
        state, usage = self._state, trial.usage
        if unfinished := self.interrupted(trial.key):
            return unfinished
        if state.cut_off_usd and (usage.cost_usd is not None or not trial.steps):
            cost = {"cost_usd": (usage.cost_usd or 0) + state.cut_off_usd, "cost_source": "estimated"}
            trial = trial.model_copy(update={"usage": usage.model_copy(update=cost)})
        await self._queued()
        if self._in_queues and trial.seconds and trial.outcome != "out_of_time":
            trial = trial.model_copy(update={"seconds": max(0, trial.seconds - self._in_queues)})
        return trial

    async def _queued(self) -> float:
        """The seconds that its latest calls waited at a local server. This may wait for other calls' replies."""
        seconds = 0.0
        while self._state.queue_waits:
            seconds += await asyncio.shield(self._state.queue_waits.pop())
        self._in_queues += seconds
        return seconds


class UnfinishedTrials:
    """The stored steps, tool results and user's turns of the trials that have no outcome yet."""

    def __init__(self, run: Run, finished: Collection[TrialKey]) -> None:
        self._cases = {case.id: (task.name, case) for task in run.tasks() for case in task.cases}
        self._markers = CacheMarkers(run.manifest, run.tasks())
        self.stalled = {trial.key for trial in run.trials() if trial.stalled}
        self._steps: dict[TrialKey, dict[int, Step]] = defaultdict(dict)
        self._results: dict[TrialKey, dict[tuple[int, str], ToolResult]] = defaultdict(dict)
        for step in run.steps():
            if step.key not in finished:
                self._steps[step.key][step.index] = step
        for result in run.tool_results():
            if result.key in self._steps:
                self._results[result.key][result.step, result.call_id] = result
        self._turns: dict[TrialKey, dict[int, UserTurn]] = defaultdict(dict)
        for turn in run.user_turns():
            if turn.key not in finished:
                self._turns[turn.key][turn.index] = turn
        # What each had cost before this resume, in the order that they began.
        self.paid = {
            key: sum(step.reply.usage.cost_usd or 0 for step in own.values()) for key, own in self._steps.items()
        }

    def assignment(self, key: TrialKey) -> Assignment:
        """With whatever is stored of the trial, up to the first gap."""
        stored = self._steps.pop(key, {})
        steps = tuple(stored[index] for index in takewhile(stored.__contains__, count()))
        results = tuple(result for result in self._results.pop(key, {}).values() if result.step < len(steps))
        markers = self._markers.of(key), self._markers.of(key, shared=True)
        (task, case), stored_turns = self._cases[key.case], self._turns.pop(key, {})
        turns = tuple(stored_turns[index] for index in takewhile(stored_turns.__contains__, count()))
        json_keys = tuple(expected) if isinstance(expected := case.rubric.expect.get("json"), dict) else ()
        return Assignment(key, task, case.prompt, steps, results, *markers, case.user, turns, json_keys)
