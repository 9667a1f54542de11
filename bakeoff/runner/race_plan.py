"""The plan of `--race`: offers the trials that the racing rule asks for, until it has decided."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np

from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest, RaceOutcome
from bakeoff.domain.trial import TrialKey
from bakeoff.leaderboard.racing.order import OPENING, race_order
from bakeoff.leaderboard.racing.race_results import RaceResults
from bakeoff.leaderboard.racing.rule import NextStep, decide
from bakeoff.leaderboard.scored_model import own_points
from bakeoff.leaderboard.scored_run import families_of
from bakeoff.scheduler.plan import key_at


class RacePlan:
    def __init__(
        self,
        manifest: Manifest,
        results: Sequence[Result],
        started: Collection[TrialKey],
        has_blocking_check: Collection[str] = (),
    ) -> None:
        """`results` and `started` are from before a resume. `guarded` are the cases that have a blocking check."""
        repeats = manifest.options.repeats
        self._policy = manifest.policy
        ids = (case.id for case in manifest.cases)
        self._cases, self._opening = race_order(ids, families_of(manifest), manifest.options.seed)
        self._case_places = {case: place for place, case in enumerate(self._cases)}
        self._model_places = {model: place for place, model in enumerate(sorted(manifest.models))}
        self._seen = RaceResults.empty(len(manifest.models), repeats, len(self._cases))
        self._seen.has_blocking_check[:, :, [self._case_places[case] for case in has_blocking_check]] = True
        self._guesses: dict[TrialKey, tuple[float, float]] = {}  # the least and the most that each could score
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
        self._out_of_date = True  # something has changed since the rule was last applied
        self._outcome: RaceOutcome | None = None

    async def next(self, ready: Callable[[str], bool]) -> TrialKey | None:
        draining = self._outcome is not None and self._running.total() > 0
        if self._out_of_date and not self._wanted.total() and not draining:
            await self._update()
        model = next((model for model, wanted in self._wanted.most_common() if wanted and ready(model)), None)
        if model is None:
            return None
        self._wanted[model] -= 1
        self._running[model] += 1
        self._out_of_date = True
        return key_at(self._waiting[model].popleft(), model, self._cases)

    def finished(self, key: TrialKey, result: Result | None) -> None:
        self._running[key.model] -= 1
        self._record(key, result)
        self._out_of_date = True

    def regraded(self, results: Sequence[Result]) -> None:
        """Replaces guessed scores with those that a judge's reading gave."""
        for result in results:
            if result.task is not None:
                self._record_score(result)
                self._out_of_date = True

    def drop(self, model: str) -> list[TrialKey]:
        del self._wanted[model]
        self._out_of_date = True
        return [key_at(turn, model, self._cases) for turn in self._waiting.pop(model, ())]

    def outcome(self) -> RaceOutcome | None:
        """None until the rule has decided and every trial that it asked for has ended."""
        return None if self._out_of_date or self._running.total() else self._outcome

    async def _update(self) -> None:
        self._out_of_date, self._outcome = False, None
        field = [model for model in self._waiting if not self._is_broken(model)]
        if not field:
            return
        step = await self._decide(field)
        if step.decided and self._guesses:
            # Go on until the race would also have ended had every guess gone against its pick. If it would then have
            # picked another model, the leaderboard has the trials to see that, and calls the default provisional.
            worst_case = await self._decide(field, self._guesses_against(field, step.pick))
            step = step if worst_case.decided else worst_case
        more = zip(field, step.more.tolist(), strict=True)
        self._wanted = Counter({model: trials for model, trials in more if model in self._waiting})
        if step.decided:
            pick = None if step.pick is None else field[step.pick]
            stopped = tuple(model for model in field if model != pick and self._scored[model] < self._planned)
            self._outcome = RaceOutcome(pick=pick, stopped=stopped)

    async def _decide(self, field: Sequence[str], supposed: Iterable[tuple[TrialKey, float]] = ()) -> NextStep:
        """Applies the rule to these models, with the `supposed` scores in place of the real ones."""
        seen = self._seen.take([self._model_places[model] for model in field], axis=0)
        for key, score in supposed:
            seen.scores[field.index(key.model), key.repeat, self._case_places[key.case]] = score
        running = np.array([self._running[model] for model in field])
        available = np.array([len(self._waiting[model]) for model in field])
        # In a thread, since calls are being timed on the event loop.
        step: NextStep = await asyncio.to_thread(decide, seen, self._policy, running, available, self._opening)
        return step

    def _guesses_against(self, field: Sequence[str], pick: int | None) -> Iterator[tuple[TrialKey, float]]:
        for key, (least, most) in self._guesses.items():
            if key.model in field:
                yield key, least if field.index(key.model) == pick else most

    def _is_broken(self, model: str) -> bool:
        """Whether all of its first trials failed. The others race without it, and a resumed run tries it again."""
        return not self._scored[model] and self._failed[model] >= min(OPENING, self._planned)

    def _record(self, key: TrialKey, result: Result | None) -> None:
        if result is None or result.task is None:
            self._failed[key.model] += 1
        else:
            self._scored[key.model] += 1
            self._record_score(result)

    def _record_score(self, result: Result) -> None:
        key = result.key
        place = self._model_places[key.model], key.repeat, self._case_places[key.case]
        self._seen.record(place, own_points(result))
        if result.grade and result.grade.bounds and not (result.sure or result.substitute):
            self._guesses[key] = result.grade.bounds
        else:
            self._guesses.pop(key, None)
