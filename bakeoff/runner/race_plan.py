"""The plan of `--race`: offers the trials that the racing rule asks for, until it has decided."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence

import numpy as np

from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest, RaceOutcome
from bakeoff.domain.trial import TrialKey
from bakeoff.leaderboard.racing.evidence import Evidence
from bakeoff.leaderboard.racing.rule import OPENING, decide
from bakeoff.scheduler.plan import key_at, shuffled


class RacePlan:
    def __init__(
        self,
        manifest: Manifest,
        results: Sequence[Result],
        started: Collection[TrialKey],
        guarded: Collection[str] = (),
    ) -> None:
        """`results` and `started` are from before a resume. `guarded` are the cases that have a blocking check."""
        repeats = manifest.options.repeats
        self._policy = manifest.policy
        self._cases = shuffled((case.id for case in manifest.cases), manifest.options.seed)
        self._case_places = {case: place for place, case in enumerate(self._cases)}
        self._model_places = {model: place for place, model in enumerate(sorted(manifest.models))}
        self._evidence = Evidence.empty(len(manifest.models), repeats, len(self._cases))
        self._evidence.guarded[:, :, [self._case_places[case] for case in guarded]] = True
        self._planned = repeats * len(self._cases)
        self._scored: Counter[str] = Counter()
        self._failed: Counter[str] = Counter()
        self._running: Counter[str] = Counter()
        for result in results:
            self._record(result.key, result)
        finished = {result.key for result in results}
        self._waiting: dict[str, deque[int]] = {}
        for model in self._model_places:
            turns = [turn for turn in range(self._planned) if key_at(turn, model, self._cases) not in finished]
            self._waiting[model] = deque(
                sorted(turns, key=lambda turn: key_at(turn, model, self._cases) not in started)
            )
        # Trials that were cut short are paid for in part, so they are finished whatever the rule says.
        self._wanted = Counter(key.model for key in started if key not in finished)
        self._look_again = True
        self._outcome: RaceOutcome | None = None

    async def next(self, ready: Callable[[str], bool]) -> TrialKey | None:
        draining = self._outcome is not None and self._running.total() > 0
        if self._look_again and not self._wanted.total() and not draining:
            await self._look()
        model = next((model for model, wanted in self._wanted.most_common() if wanted and ready(model)), None)
        if model is None:
            return None
        self._wanted[model] -= 1
        self._running[model] += 1
        self._look_again = True
        return key_at(self._waiting[model].popleft(), model, self._cases)

    def finished(self, key: TrialKey, result: Result | None) -> None:
        self._running[key.model] -= 1
        self._record(key, result)
        self._look_again = True

    def drop(self, model: str) -> list[TrialKey]:
        del self._wanted[model]
        self._look_again = True
        return [key_at(turn, model, self._cases) for turn in self._waiting.pop(model, ())]

    def outcome(self) -> RaceOutcome | None:
        """None until the rule has decided with every offered trial taken in."""
        return None if self._look_again or self._running.total() else self._outcome

    async def _look(self) -> None:
        self._look_again, self._outcome = False, None
        field = [model for model in self._waiting if not self._is_broken(model)]
        if not field:
            return
        evidence = self._evidence.take([self._model_places[model] for model in field], axis=0)
        running = np.array([self._running[model] for model in field])
        available = np.array([len(self._waiting[model]) for model in field])
        # Calls are being timed on the event loop meanwhile.
        decision = await asyncio.to_thread(decide, evidence, self._policy, running, available)
        more = zip(field, decision.more.tolist(), strict=True)
        self._wanted = Counter({model: trials for model, trials in more if model in self._waiting})
        if decision.decided:
            pick = None if decision.pick is None else field[decision.pick]
            stopped = tuple(model for model in field if model != pick and self._scored[model] < self._planned)
            self._outcome = RaceOutcome(pick=pick, stopped=stopped)

    def _is_broken(self, model: str) -> bool:
        """Its opening gave no score at all. The others race without it, and a resumed run tries it again."""
        return not self._scored[model] and self._failed[model] >= min(OPENING, self._planned)

    def _record(self, key: TrialKey, result: Result | None) -> None:
        if result is None or result.task is None:
            self._failed[key.model] += 1
        else:
            self._scored[key.model] += 1
            self._evidence.record((self._model_places[key.model], key.repeat, self._case_places[key.case]), result)
