"""Every model's results in a run, and how far each got through the trials that were planned."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.domain.leaderboard import Status
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import Manifest
from bakeoff.errors import InputError
from bakeoff.leaderboard.scored_model import NO_FAMILIES, Families, Metric, ScoredModel
from bakeoff.stats.intervals import FULL_SCORE, clip_score

_NEARLY_ALL = 0.9


class Figures(NamedTuple):
    """The three means that the default is chosen on."""

    task: float | None
    cost: float | None
    seconds: float | None


class ScoredRun:
    def __init__(self, manifest: Manifest, results: Sequence[Result], *, repriced: bool = False) -> None:
        if manifest.draft:
            raise InputError(f"{manifest.id} is a draft of cases, so it has no scores. `bakeoff run` runs its task.")
        self.manifest = manifest
        self._repriced = repriced
        self.imported = manifest.origin == "import"
        by_model: dict[str, list[Result]] = {name: [] for name in manifest.models}
        for result in results:
            by_model[result.model].append(result)
        self.families = families_of(manifest)
        self.models = [ScoredModel(name, own, self.families) for name, own in by_model.items()]
        self.cases = self._ranked_case_set() if self.imported else frozenset(case.id for case in manifest.cases)
        self.status = {model.name: self._status(model) for model in self.models}

    def having(self, status: Status) -> list[ScoredModel]:
        return [model for model in self.models if self.status[model.name] == status]

    def with_unseen_bills(self, spend: Spend) -> list[ScoredModel]:
        """The models whose cost lacks the bill for a call that the time limit cut off."""
        return [
            model
            for model in self.models
            if model.name in spend.hung_up_on
            and any(result.outcome == "out_of_time" and result.cost_usd != 0 for result in model.finished)
            and model.cost.mean != 0
        ]

    @property
    def complete(self) -> bool:
        """An import has no plan, so it is complete unless a score is blank."""
        if self.imported:
            return all(len(model.scored) == len(model.results) for model in self.models)
        return not self.having("incomplete")

    @property
    def raced(self) -> bool:
        """Whether a race, decided or not, has left trials unrun."""
        return self.manifest.options.race and any(map(self.unscored, self.models))

    @property
    def common_halt(self) -> str | None:
        """Why the run stopped, if the same thing stopped several models and nothing else stopped any."""
        reasons = list(self.manifest.halted.values())
        return reasons[0] if len(reasons) > 1 and len(set(reasons)) == 1 else None

    def raced_for(self, policy: Policy) -> bool:
        """Whether the race ran under these rules and prices, so that its outcome still applies."""
        return not self._repriced and policy.chooses_like(self.manifest.policy)

    def planned(self, model: ScoredModel) -> int:
        if self.imported:
            return len(model.results) + len(self.cases - model.cases)
        return len(self.cases) * self.manifest.options.repeats

    def unscored(self, model: ScoredModel) -> int:
        return max(0, self.planned(model) - len(model.scored))

    def on_other_cases(self, model: ScoredModel) -> bool:
        return self.imported and model.cases != self.cases

    def at_best(self, model: ScoredModel) -> Figures:
        """Its figures if every trial still to come were right, free and instant."""
        repeats = self.manifest.options.repeats
        planned = Counter([r.case for r in model.results]) if self.imported else dict.fromkeys(self.cases, repeats)
        total = 0.0
        for case in self.cases:
            scores, trials = model.scores.get(case, ()), planned[case] or 1
            total += (math.fsum(scores) + FULL_SCORE * (trials - len(scores))) / trials

        def lowest(metric: Metric) -> float:
            to_come = self.planned(model) - len(model.finished)
            return math.fsum(metric.values) / max(1, len(metric.values) + to_come)

        return Figures(clip_score(total / max(1, len(self.cases))), lowest(model.cost), lowest(model.seconds))

    def _ranked_case_set(self) -> frozenset[str]:
        """The cases that imported models are ranked on: of the nearly full sets, the one that most models have."""
        holders = Counter(model.cases for model in self.models)
        enough = _NEARLY_ALL * max(map(len, holders), default=0)
        full = (cases for cases in holders if len(cases) >= enough)
        return max(full, key=lambda cases: (holders[cases], len(cases)), default=frozenset())

    def _status(self, model: ScoredModel) -> Status:
        if model.scored and not self.unscored(model) and not self.on_other_cases(model):
            return "complete"
        race = self.manifest.race
        if race and model.name == race.pick and model.scored:
            return "complete"  # a race's pick need not run every trial
        return "stopped" if race and model.name in race.stopped else "incomplete"


def families_of(manifest: Manifest) -> Families:
    """Keyed by task too, since two tasks may use one name. Empty if no two cases share a family."""
    families = {case.id: (case.task, case.family) for case in manifest.cases if case.family}
    return families if len(set(families.values())) < len(families) else NO_FAMILIES


def figures(model: ScoredModel) -> Figures:
    return Figures(model.task, model.cost.mean, model.seconds.mean)
