"""What a race knows so far, as arrays of models × repeats × cases with the cases in the race's order."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from bakeoff.domain.result import Result
from bakeoff.stats.race_forecast import Counts
from bakeoff.stats.race_regression import Floats

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class RaceResults:
    scores: Floats  # NaN: no score yet
    costs: Floats  # NaN: unknown
    seconds: Floats
    has_blocking_check: Flags  # the trial has a blocking check, whether or not it has run
    blocked: Flags  # it failed one
    planned: Flags  # the full run has this trial

    @classmethod
    def empty(cls, models: int, repeats: int, cases: int) -> "RaceResults":
        shape = (models, repeats, cases)
        scores, costs, seconds = (np.full(shape, np.nan) for _ in range(3))
        return cls(scores, costs, seconds, np.zeros(shape, bool), np.zeros(shape, bool), np.ones(shape, bool))

    def record(self, place: tuple[int, int, int], result: Result) -> None:
        checks = [check for check in result.grade.checks if check.blocking] if result.grade else []
        self.scores[place], self.costs[place], self.seconds[place] = result.task, result.cost_usd, result.seconds
        self.has_blocking_check[:, :, place[2]] |= bool(checks)
        self.blocked[place] = any(check.passed is False for check in checks)

    def take(self, indices: Sequence[int], axis: int) -> "RaceResults":
        """A copy with these models (axis 0) or cases (axis 2)."""
        return RaceResults(*(getattr(self, field.name).take(indices, axis) for field in fields(self)))

    def only(self, run: Flags) -> "RaceResults":
        """What would be known had just these trials been run."""
        scores, costs, seconds = (np.where(run, values, np.nan) for values in (self.scores, self.costs, self.seconds))
        return RaceResults(scores, costs, seconds, self.has_blocking_check, self.blocked & run, self.planned)


def count(flags: Flags) -> Counts:
    """By model."""
    counts: Counts = flags.sum(axis=(1, 2))
    return counts
