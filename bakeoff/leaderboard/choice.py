"""Contenders, the default, points and ranks: the rules of the leaderboard."""

import math
from collections.abc import Iterable

from bakeoff.domain.leaderboard import Recommend
from bakeoff.domain.policy import Policy
from bakeoff.leaderboard.field import Field, Figures, figures
from bakeoff.leaderboard.phrases import exact
from bakeoff.leaderboard.tally import NOISE, Tally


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
    def __init__(self, field: Field, policy: Policy) -> None:
        self.field = field
        self.policy = policy
        self.complete = field.having("complete")
        self.eligible = [tally for tally in self.complete if tally.task and self.admits(tally, figures(tally))]
        self.best = max((tally.task or 0 for tally in self.eligible), default=0)
        self.contenders = self.within(policy.margin)
        self.pick = self._race_pick()
        if self.pick and self.pick not in self.contenders:
            self.contenders.append(self.pick)
        self.default = self.pick or self.first_of(self.contenders)
        self.extra_depth = self._extra_depth()
        baseline = self.contenders if policy.baseline == "correct" else self.complete
        self._cheapest = min((tally.cost.mean for tally in baseline if tally.cost.mean), default=None)
        self._fastest = min((tally.seconds.mean for tally in baseline if tally.seconds.mean), default=None)
        self.ranked = sorted(field.tallies, key=self._rank)

    def admits(self, tally: Tally, shown: Figures) -> bool:
        return (shown.task or 0) > NOISE and not tally.blocked_by and not failed_gate(shown, self.policy)

    def within(self, margin: float) -> list[Tally]:
        return [tally for tally in self.eligible if self.gap(tally) <= margin + NOISE]

    def gap(self, tally: Tally) -> float:
        return self.best - (tally.task or 0)

    def preference(self, shown: Figures) -> tuple[float, float, float]:
        cost, seconds, task = comparable(shown.cost), comparable(shown.seconds), -round(shown.task or 0, 9)
        return (seconds, cost, task) if self.policy.prefer == "speed" else (cost, seconds, task)

    def first_of(self, tallies: Iterable[Tally]) -> Tally | None:
        return min(tallies, key=lambda tally: (self.preference(figures(tally)), tally.model), default=None)

    def recommend(self, tally: Tally) -> Recommend:
        return "default" if tally is self.default else "extra-depth" if tally in self.extra_depth else "neither"

    def cost_points(self, tally: Tally) -> float | None:
        return _points(self._cheapest, tally.cost.mean)

    def speed_points(self, tally: Tally) -> float | None:
        return _points(self._fastest, tally.seconds.mean)

    def on_frontier(self, tally: Tally) -> bool:
        return tally in self.complete and not any(_beats(other, tally) for other in self.complete)

    def unfinished_threats(self) -> list[Tally]:
        """The models whose missing trials could change the default."""
        # A race has answered for the models that it stopped, but only under its own policy.
        race = self.field.manifest.race
        answered = self.pick or (race and not race.pick and self.policy.chooses_like(self.field.manifest.policy))
        short = [t for t in self.ranked if self.field.unscored(t) or self.field.on_other_cases(t)]
        if answered:
            short = self.field.having("incomplete")
        return [tally for tally in short if self._could_unseat(tally, self.field.at_best(tally))]

    def unpriced_threats(self) -> list[Tally]:
        """The contenders whose unknown cost could change the default."""
        unpriced = [tally for tally in self.contenders if tally.cost.mean is None]
        if not any(self._could_unseat(t, figures(t)._replace(cost=0)) for t in unpriced if t is not self.default):
            return []
        return unpriced

    def _could_unseat(self, tally: Tally, shown: Figures) -> bool:
        if not self.admits(tally, shown):
            return False
        if self.default is None:
            return True
        task, margin = shown.task or 0, self.policy.margin + NOISE
        if task > self.best and task - (self.default.task or 0) > margin:
            return True
        return self.best - task <= margin and self.preference(shown) <= self.preference(figures(self.default))

    def _race_pick(self) -> Tally | None:
        manifest = self.field.manifest
        if not (manifest.race and self.field.raced and self.policy.chooses_like(manifest.policy)):
            return None
        return next((tally for tally in self.eligible if tally.model == manifest.race.pick), None)

    def _extra_depth(self) -> list[Tally]:
        most = max((tally.depth or 0 for tally in self.contenders), default=0)
        if self.default is None or most <= (self.default.depth or 0) + NOISE:
            return []
        return [tally for tally in self.contenders if (tally.depth or 0) >= most - NOISE]

    def _rank(self, tally: Tally) -> tuple[bool, float, float, float, str]:
        points = self.cost_points(tally)
        return (
            tally not in self.complete,
            math.inf if tally.task is None else -round(tally.task, 9),
            math.inf if points is None else -round(round(points, 9)),
            comparable(tally.seconds.mean),
            tally.model,
        )


def _points(baseline: float | None, value: float | None) -> float | None:
    if value == 0:
        return 100.0
    return None if baseline is None or value is None else 100 * (baseline / value)


def _beats(one: Tally, other: Tally) -> bool:
    """No worse on task, cost and seconds, and better on one. A figure known for only one of them settles nothing."""
    pairs = [(-round(one.task or 0, 9), -round(other.task or 0, 9))]
    for own, theirs in ((one.cost.mean, other.cost.mean), (one.seconds.mean, other.seconds.mean)):
        if (own is None) != (theirs is None):
            return False
        pairs.append((comparable(own), comparable(theirs)))
    return all(own <= theirs for own, theirs in pairs) and any(own < theirs for own, theirs in pairs)
