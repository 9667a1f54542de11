"""The ordinary plan: every model on every case, taking turns."""

from collections import deque
from collections.abc import Callable, Collection

from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.domain.trial import TrialKey


class FullPlan:
    def __init__(self, manifest: Manifest, finished: Collection[TrialKey]) -> None:
        self._cases = [case.id for case in manifest.cases]
        # Every case is tried once before any is repeated, so that a run cut short covers the most cases.
        turns = range(len(self._cases) * manifest.options.repeats)
        self._waiting = {
            model: deque(turn for turn in turns if self._key(model, turn) not in finished) for model in manifest.models
        }

    async def next(self, ready: Callable[[str], bool]) -> TrialKey | None:
        furthest_behind = sorted((model for model in self._waiting if self._waiting[model]), key=self._next_turn)
        model = next(filter(ready, furthest_behind), None)
        return None if model is None else self._key(model, self._waiting[model].popleft())

    def finished(self, key: TrialKey, result: Result | None) -> None:
        """The order does not depend on results."""

    def drop(self, model: str) -> list[TrialKey]:
        return [self._key(model, turn) for turn in self._waiting.pop(model, ())]

    def _next_turn(self, model: str) -> int:
        return self._waiting[model][0]

    def _key(self, model: str, turn: int) -> TrialKey:
        repeat, case = divmod(turn, len(self._cases))
        return TrialKey(model, self._cases[case], repeat)
