"""95% intervals for a mean, from one value a case.

All three are a Bayesian bootstrap with one more case, placed as far out as an unseen case might be: low for the
lower end, high for the upper (Gaffke's bound). That case is what keeps five of five from being [100, 100].
For pass/fail scores the result is exactly Clopper and Pearson's interval. Costs and differences have no such
natural place for it, so theirs is a multiple of the widest seen; benchmarks/intervals.py measures the coverage.
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from bakeoff.stats.beta import beta_quantile

Interval = tuple[float, float]
TAIL = 0.025
FULL_SCORE = 100.0


class Sample(NamedTuple):
    """All that an interval needs of the values."""

    size: int
    mean: float
    variance: float
    third_moment: float
    unseen: Interval  # where the one more case goes

    @classmethod
    def of(cls, values: Sequence[float], unseen: Interval) -> "Sample":
        size = len(values)
        mean = math.fsum(values) / size
        deviations = [value - mean for value in values]
        squares = list(map(mul, deviations, deviations))
        return cls(size, mean, sum(squares) / size, sum(map(mul, squares, deviations)) / size, unseen)

    def interval(self) -> Interval:
        return self._quantile(TAIL, self.unseen[0]), self.upper_bound(TAIL)

    def upper_bound(self, tail: float) -> float:
        """The true mean is above this with a chance of `tail` at most."""
        return self._quantile(1 - tail, self.unseen[1])

    def _quantile(self, chance: float, unseen: float) -> float:
        size = self.size + 1
        shift = (unseen - self.mean) / size
        mean, gap = self.mean + shift, unseen - self.mean - shift
        variance = (self.size * (self.variance + shift**2) + gap**2) / size
        third_moment = (self.size * (self.third_moment - 3 * shift * self.variance - shift**3) + gap**3) / size
        spread = math.sqrt(variance)
        if spread <= 1e-12 * max(abs(mean), 1e-12):
            return mean
        # Two values with these three moments have a bootstrap that is a beta distribution, so nothing is drawn.
        skew = third_moment / spread**3
        high_share = (1 - skew / math.sqrt(skew**2 + 4)) / 2
        weight = beta_quantile(chance, size * high_share, size * (1 - high_share))
        return mean + spread * (weight - high_share) / math.sqrt(high_share * (1 - high_share))


def clip_score(score: float) -> float:
    return min(FULL_SCORE, max(0.0, score))


def task_interval(scores: Sequence[float]) -> Interval | None:
    """For scores up to 100. A case may score below 0; the interval, like the mean, is clipped."""
    if len(scores) < 2:
        return None
    low, high = Sample.of(scores, (min(0, min(scores)), max(FULL_SCORE, max(scores)))).interval()
    return clip_score(round(low, 10)), clip_score(round(high, 10))


def positive_interval(values: Sequence[float]) -> Interval | None:
    """For costs and seconds, which have a long right tail and no upper limit."""
    if len(values) < 2:
        return None
    mean = math.fsum(values) / len(values)
    reach = 1.5 + 20 / len(values)  # the fewer the cases, the less of the tail they have shown
    low, high = (mean + reach * (extreme - mean) for extreme in (min(values), max(values)))
    low, high = Sample.of(values, (max(0, low), high)).interval()
    return max(0, low), high


def difference_sample(differences: Sequence[float]) -> Sample:
    """Paired differences in score.

    Ties say that scores move in jumps, so the more there are, the nearer an unseen case is put to a whole 100 points.
    """
    widest = max(max(differences), -min(differences))
    ties = sum([abs(difference) < 1e-9 for difference in differences])
    jump = FULL_SCORE * (ties + 1) / (len(differences) + 1)
    reach = max(widest, jump, min(FULL_SCORE, 2.5 * widest))
    return Sample.of(differences, (-reach, reach))


def difference_interval(differences: Sequence[float]) -> Interval | None:
    """For the mean of paired differences in score, one a case."""
    return difference_sample(differences).interval() if len(differences) > 1 else None
