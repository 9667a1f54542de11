"""The field: every model's tally, and how far each got through the trials that were planned."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.domain.leaderboard import Status
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.tally import Measure, Tally
from bakeoff.stats.intervals import FULL_SCORE, clip_score

_NEARLY_ALL = 0.9


class Figures(NamedTuple):
    """What the default is chosen on."""

    task: float | None
    cost: float | None
    seconds: float | None


class Field:
    def __init__(self, manifest: Manifest, results: Sequence[Result]) -> None:
        self.manifest = manifest
        self.imported = manifest.origin == "import"
        by_model: dict[str, list[Result]] = {model: [] for model in manifest.models}
        for result in results:
            by_model[result.model].append(result)
        self.tallies = [Tally(model, own) for model, own in by_model.items()]
        self.cases = self._ranked_case_set() if self.imported else frozenset(case.id for case in manifest.cases)
        self.status = {tally.model: self._status(tally) for tally in self.tallies}

    def having(self, status: Status) -> list[Tally]:
        return [tally for tally in self.tallies if self.status[tally.model] == status]

    @property
    def complete(self) -> bool:
        """An import has no plan, so it is complete unless a score is blank."""
        if self.imported:
            return all(len(tally.scored) == len(tally.results) for tally in self.tallies)
        return not self.having("incomplete")

    @property
    def raced(self) -> bool:
        """Whether a race, decided or not, has left trials unrun."""
        return self.manifest.options.race and any(map(self.unscored, self.tallies))

    @property
    def common_halt(self) -> str | None:
        """Why the run stopped, if the same thing stopped several models and nothing else stopped any."""
        reasons = list(self.manifest.halted.values())
        return reasons[0] if len(reasons) > 1 and len(set(reasons)) == 1 else None

    def planned(self, tally: Tally) -> int:
        if self.imported:
            return len(tally.results) + len(self.cases - tally.cases)
        return len(self.cases) * self.manifest.options.repeats

    def unscored(self, tally: Tally) -> int:
        return max(0, self.planned(tally) - len(tally.scored))

    def on_other_cases(self, tally: Tally) -> bool:
        return self.imported and tally.cases != self.cases

    def at_best(self, tally: Tally) -> Figures:
        """Its figures if every trial still to come were right, free and instant."""
        repeats = self.manifest.options.repeats
        planned = Counter([r.case for r in tally.results]) if self.imported else dict.fromkeys(self.cases, repeats)
        total = 0.0
        for case in self.cases:
            scores, trials = tally.scores.get(case, ()), planned[case] or 1
            total += (math.fsum(scores) + FULL_SCORE * (trials - len(scores))) / trials

        def lowest(measure: Measure) -> float:
            to_come = self.planned(tally) - len(tally.finished)
            return math.fsum(measure.values) / max(1, len(measure.values) + to_come)

        return Figures(clip_score(total / max(1, len(self.cases))), lowest(tally.cost), lowest(tally.seconds))

    def _ranked_case_set(self) -> frozenset[str]:
        """Imported models are ranked together only on the same cases. One stray case must not unseat all the others."""
        holders = Counter(tally.cases for tally in self.tallies)
        enough = _NEARLY_ALL * max(map(len, holders), default=0)
        full = (cases for cases in holders if len(cases) >= enough)
        return max(full, key=lambda cases: (holders[cases], len(cases)), default=frozenset())

    def _status(self, tally: Tally) -> Status:
        if tally.scored and not self.unscored(tally) and not self.on_other_cases(tally):
            return "complete"
        race = self.manifest.race
        if race and tally.model == race.pick and tally.scored:
            return "complete"  # the race has seen all that it needs of its pick
        return "stopped" if race and tally.model in race.stopped else "incomplete"


def figures(tally: Tally) -> Figures:
    return Figures(tally.task, tally.cost.mean, tally.seconds.mean)
