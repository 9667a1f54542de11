"""The ordinary plan: every model on every case, taking turns."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Sequence

from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.domain.trial import TrialKey


def shuffled(cases: Iterable[str], seed: int) -> list[str]:
    """Random, but the same on every machine and whatever order the cases came in."""
    return sorted(cases, key=lambda case: hashlib.sha256(f"{seed}:{case}".encode()).digest())


def key_at(turn: int, model: str, cases: Sequence[str]) -> TrialKey:
    """Every case is tried once before any is repeated, so that a run cut short covers the most cases."""
    repeat, case = divmod(turn, len(cases))
    return TrialKey(model, cases[case], repeat)


class FullPlan:
    def __init__(self, manifest: Manifest, finished: Collection[TrialKey], started: Collection[TrialKey]) -> None:
        self._cases = [case.id for case in manifest.cases]
        if manifest.options.budget is not None:
            # So that the costs so far predict those to come, and a run cut short is a fair sample.
            self._cases = shuffled(self._cases, manifest.options.seed)
            paid_for = Counter(key.case for key in (*finished, *started))
            self._cases.sort(key=lambda case: -paid_for[case])  # a resume evens these up first
        turns = range(len(self._cases) * manifest.options.repeats)
        self._waiting = {
            model: deque(turn for turn in turns if key_at(turn, model, self._cases) not in finished)
            for model in manifest.models
        }

    async def next(self, ready: Callable[[str], bool]) -> TrialKey | None:
        furthest_behind = sorted((model for model in self._waiting if self._waiting[model]), key=self._next_turn)
        model = next(filter(ready, furthest_behind), None)
        return None if model is None else key_at(self._waiting[model].popleft(), model, self._cases)

    def finished(self, key: TrialKey, result: Result | None) -> None:
        """The order does not depend on results."""

    def drop(self, model: str) -> list[TrialKey]:
        return [key_at(turn, model, self._cases) for turn in self._waiting.pop(model, ())]

    def _next_turn(self, model: str) -> int:
        return self._waiting[model][0]
