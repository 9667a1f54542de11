"""Cache markers: a meaningless first line that keeps a trial from reading another's prompt from the provider's cache.

A marker is the same for all of a candidate's cases in one repeat, so the system prompt is cached as in production.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.model_names import identity, maker, snapshot
from bakeoff.domain.run import Manifest
from bakeoff.domain.task import Task
from bakeoff.domain.trial import TrialKey

_LETTERS = "bcdfghjklmnpqrstvwxz"  # each is one token, so all markers cost the same, and none spells a word or a figure
_LENGTH = 7


def numbered_twins(
    earlier: Sequence[CandidateSpec], new: Sequence[CandidateSpec], twins: Mapping[str, int]
) -> dict[str, int]:
    """Adds a number to `twins` for each new candidate that shares its model with another. Earlier numbers stay."""
    numbers = dict(twins)
    models = [spec.model for spec in (*earlier, *new) if isinstance(spec, ModelSpec)]
    for spec in new:
        if isinstance(spec, ModelSpec) and sum(_are_same_model(spec.model, other) for other in models) > 1:
            numbers[spec.name] = 1 + max(numbers.values(), default=0)
    return numbers


class CacheMarkers:
    def __init__(self, manifest: Manifest, tasks: Sequence[Task]) -> None:
        self._twins = manifest.twins
        self._by_repeat = manifest.marks_repeats and manifest.options.repeats > 1
        sharing = manifest.models if manifest.agent and manifest.agent.swap and manifest.models[1:] else []
        self._sharing = {model: number for number, model in enumerate(sharing, 1)}
        alike = defaultdict(list)
        openings = manifest.harness.openings if manifest.harness else {}
        for task in tasks if manifest.marks_repeats else ():
            system = openings[task.name].system if task.name in openings else task.name
            for case in task.cases:
                alike[system, case.prompt].append(case.id)
        # Cases with the same prompt would share a cache, just as repeats do.
        self._copies = {case: copy for cases in alike.values() if cases[1:] for copy, case in enumerate(cases, 1)}

    def of(self, key: TrialKey, *, shared: bool = False) -> str:
        """Empty unless another trial would send this model the same opening.

        `shared` is for a role in the user's own agent that has the same model under every candidate.
        """
        twins = self._sharing if shared else self._twins
        apart_by = twins.get(key.model, 0), self._by_repeat * (key.repeat + 1), self._copies.get(key.case, 0)
        return _marker(apart_by) if any(apart_by) else ""


@lru_cache
def _marker(apart_by: tuple[int, ...]) -> str:
    letters = (_LETTERS[byte % len(_LETTERS)] for byte in bytes.fromhex(digest(apart_by))[:_LENGTH])
    return f"[ {' '.join(letters)} ]"


def _are_same_model(name: str, other: str) -> bool:
    """Ignores the route, since a gateway and the provider may share a cache. An undated name matches any snapshot."""
    if not maker(name):  # a custom name, whose digits may not be a date
        return name.rpartition("/")[2].lower() == other.rpartition("/")[2].lower()
    return identity(name) == identity(other) and len({snapshot(name), snapshot(other)} - {None}) < 2
