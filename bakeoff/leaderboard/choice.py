"""Contenders, the default, points and ranks: the rules of the leaderboard."""

import math
from collections.abc import Iterable, Sequence

from bakeoff.domain.leaderboard import Recommend
from bakeoff.domain.policy import Policy
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel
from bakeoff.leaderboard.scored_run import Figures, ScoredRun, figures
from bakeoff.values.phrases import exact


def comparable(value: float | None) -> float:
    """A cost or time for ordering: without the noise of float sums, and unknown after known."""
    return math.inf if value is None else float(f"{value:.11g}")


def failed_gate(shown: Figures, policy: Policy) -> str | None:
    """Why a model is outside a gate. An unknown figure passes none."""
    if policy.min_task is not None and (shown.task or 0) < policy.min_task - NOISE:
        return f"scores below the minimum of {exact(policy.min_task)}"
    limits = (("cost", shown.cost, policy.max_cost, "${}"), ("time", shown.seconds, policy.max_seconds, "{}s"))
    for what, value, limit, unit in limits:
        if limit is not None and comparable(value) > comparable(limit):
            how = "unknown, so not shown to be within" if value is None else "over"
            return f"{what} {how} the limit of {unit.format(exact(limit))}"
    return None


class Choice:
    def __init__(self, run: ScoredRun, policy: Policy) -> None:
        self.run = run
        self.policy = policy
        self.complete = run.having("complete")
        self.eligible = [
            model for model in self.complete if self.admits(model, figures(model)._replace(task=model.own_task))
        ]
        self.best = max((model.own_task for model in self.eligible), default=0)
        self.contenders = self.within(policy.margin)
        self.pick = self._race_pick()
        if self.pick and self.pick not in self.contenders:
            self.contenders.append(self.pick)
        self.default = self.pick or self.first_of(self.contenders)
        self.extra_depth = self._extra_depth()
        baseline = self.contenders if policy.baseline == "correct" else self.complete
        self._cheapest = min((model.cost.mean for model in baseline if model.cost.mean), default=None)
        self._fastest = min((model.seconds.mean for model in baseline if model.seconds.mean), default=None)
        self.ranked = sorted(run.models, key=self._rank)

    def admits(self, model: ScoredModel, shown: Figures) -> bool:
        return (shown.task or 0) > NOISE and not model.blocked_by and not failed_gate(shown, self.policy)

    def within(self, margin: float) -> list[ScoredModel]:
        return [model for model in self.eligible if self.gap(model) <= margin + NOISE]

    def gap(self, model: ScoredModel) -> float:
        return self.best - model.own_task

    def preference(self, shown: Figures) -> tuple[float, float, float]:
        cost, seconds, task = comparable(shown.cost), comparable(shown.seconds), -round(shown.task or 0, 9)
        return (seconds, cost, task) if self.policy.prefer == "speed" else (cost, seconds, task)

    def first_of(self, models: Iterable[ScoredModel]) -> ScoredModel | None:
        return min(models, key=lambda model: (self.preference(figures(model)), model.name), default=None)

    def recommend(self, model: ScoredModel) -> Recommend:
        return "default" if model is self.default else "extra-depth" if model in self.extra_depth else "neither"

    def cost_points(self, model: ScoredModel) -> float | None:
        return _points(self._cheapest, model.cost.mean)

    def speed_points(self, model: ScoredModel) -> float | None:
        return _points(self._fastest, model.seconds.mean)

    def on_frontier(self, model: ScoredModel) -> bool:
        return model in self.complete and not any(_beats(other, model) for other in self.complete)

    def unfinished_threats(self) -> list[ScoredModel]:
        """The models whose missing trials could change the default."""
        # A race has already ruled out the models that it stopped, unless the policy has changed since.
        race = self.run.manifest.race
        answered = self.pick or (race and not race.pick and self.run.raced_for(self.policy))
        short = [t for t in self.ranked if self.run.unscored(t) or self.run.on_other_cases(t)]
        if answered:
            short = self.run.having("incomplete")
        return [model for model in short if self._could_unseat(model, self.run.at_best(model))]

    def unpriced_threats(self) -> list[ScoredModel]:
        """The contenders whose unknown cost could change the default."""
        unpriced = [model for model in self.contenders if model.cost.mean is None]
        if not any(self._could_unseat(t, figures(t)._replace(cost=0)) for t in unpriced if t is not self.default):
            return []
        return unpriced

    def unbilled_threats(self, unbilled: Sequence[ScoredModel]) -> list[ScoredModel]:
        """Of the models whose cut-off calls may have cost anything, those whose true bill could change the default."""

        def matters(model: ScoredModel) -> bool:
            if model is not self.default:
                return self._could_unseat(model, figures(model)._replace(cost=model.least_cost))
            rivals = len(self.contenders) > 1 or self.run.having("stopped")
            return self.policy.max_cost is not None or (self.policy.prefer == "cost" and bool(rivals))

        return [model for model in unbilled if model in self.complete and matters(model)]

    def substituted_threats(self) -> list[ScoredModel]:
        """The models that could have changed the default, had they answered every trial themselves."""

        def at_best(model: ScoredModel) -> Figures:
            return self.run.at_best(
                ScoredModel(model.name, [result for result in model.results if not result.substitute])
            )

        others = [model for model in self.ranked if model.substitutes and model is not self.default]
        return [model for model in others if self._could_unseat(model, at_best(model))]

    def _could_unseat(self, model: ScoredModel, shown: Figures) -> bool:
        if not self.admits(model, shown):
            return False
        if self.default is None:
            return True
        task, margin = shown.task or 0, self.policy.margin + NOISE
        if task > self.best and task - self.default.own_task > margin:
            return True
        return self.best - task <= margin and self.preference(shown) <= self.preference(figures(self.default))

    def _race_pick(self) -> ScoredModel | None:
        manifest = self.run.manifest
        if not (manifest.race and self.run.raced and self.run.raced_for(self.policy)):
            return None
        return next((model for model in self.eligible if model.name == manifest.race.pick), None)

    def _extra_depth(self) -> list[ScoredModel]:
        most = max((model.depth or 0 for model in self.contenders), default=0)
        if self.default is None or most <= (self.default.depth or 0) + NOISE:
            return []
        return [model for model in self.contenders if (model.depth or 0) >= most - NOISE]

    def _rank(self, model: ScoredModel) -> tuple[bool, float, float, float, str]:
        points = self.cost_points(model)
        return (
            model not in self.complete,
            math.inf if model.task is None else -round(model.task, 9),
            math.inf if points is None else -round(round(points, 9)),
            comparable(model.seconds.mean),
            model.name,
        )


def _points(baseline: float | None, value: float | None) -> float | None:
    if value == 0:
        return 100.0
    return None if baseline is None or value is None else 100 * (baseline / value)


def _beats(one: ScoredModel, other: ScoredModel) -> bool:
    """No worse on task, cost and seconds, and better on one. False if only one of them has a cost, or seconds."""
    pairs = [(-round(one.task or 0, 9), -round(other.task or 0, 9))]
    for own, theirs in ((one.cost.mean, other.cost.mean), (one.seconds.mean, other.seconds.mean)):
        if (own is None) != (theirs is None):
            return False
        pairs.append((comparable(own), comparable(theirs)))
    return all(own <= theirs for own, theirs in pairs) and any(own < theirs for own, theirs in pairs)
