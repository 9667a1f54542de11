"""95% intervals for a mean, from one value a case, or one a family of cases.

Each is a Bayesian bootstrap with one more case, placed as far out as an unseen case might be: low for the
lower end, high for the upper (Gaffke's bound). That case is what keeps five of five from being [100, 100].
For pass/fail scores the result is exactly Clopper and Pearson's interval. Costs and differences have no such
natural place for it, so theirs is a multiple of the widest seen; benchmarks/intervals.py measures the coverage.

A family weighs as many cases as it has (`sizes`), and uneven families count as fewer (Kish's effective sample size).
"""

import math
from collections.abc import Sequence
from operator import mul, sub
from statistics import fmean
from typing import NamedTuple

from bakeoff.stats.beta import beta_quantile

Interval = tuple[float, float]
Sizes = Sequence[int] | None
TAIL = 0.025
FULL_SCORE = 100.0
_RARE_TRIAL = 10  # times the mean, however alike the trials seen are


class Sample(NamedTuple):
    """The size and moments of some values, from which an interval follows."""

    size: float
    mean: float
    variance: float
    third_moment: float
    unseen: Interval  # where the one more case goes

    @classmethod
    def of(cls, values: Sequence[float], unseen: Interval, sizes: Sizes = None) -> "Sample":
        if sizes:
            total = sum(sizes)
            mean = math.fsum(map(mul, values, sizes)) / total
            variance, third_moment = (
                math.fsum(size * (value - mean) ** power for value, size in zip(values, sizes, strict=True)) / total
                for power in (2, 3)
            )
            return cls(total**2 / sum(map(mul, sizes, sizes)), mean, variance, third_moment, unseen)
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


def _is_one_case(values: Sequence[float], sizes: Sizes) -> bool:
    return (sum(sizes) if sizes else len(values)) < 2


def task_interval(scores: Sequence[float], sizes: Sizes = None) -> Interval | None:
    """For scores up to 100. A case may score below 0; the interval, like the mean, is clipped."""
    if _is_one_case(scores, sizes):
        return None
    low, high = Sample.of(scores, (min(0, min(scores)), max(FULL_SCORE, max(scores))), sizes).interval()
    return clip_score(round(low, 10)), clip_score(round(high, 10))


def positive_interval(values: Sequence[float], sizes: Sizes = None) -> Interval | None:
    """For costs and seconds, which have a long right tail and no upper limit."""
    if len(values) < 2:
        return None
    low, high = _unseen_range(values)
    low, high = Sample.of(values, (max(0, low), max(high, _rare_trial(values))), sizes).interval()
    return max(0, low), high


def saving_interval(old: Sequence[float], new: Sequence[float], sizes: Sizes = None) -> Interval | None:
    """For the mean of one model's costs less another's, case by case. Either may have a rare, expensive trial."""
    if len(old) < 2:
        return None
    savings = list(map(sub, old, new))
    low, high = _unseen_range(savings)
    unseen = min(low, fmean(old) - _rare_trial(new)), max(high, _rare_trial(old) - fmean(new))
    low, high = Sample.of(savings, unseen, sizes).interval()
    # No cost is below 0, so neither model can save more than the other may cost.
    old_cost, new_cost = positive_interval(old, sizes), positive_interval(new, sizes)
    return old_cost and new_cost and (max(low, -new_cost[1]), min(high, old_cost[1]))


def _unseen_range(values: Sequence[float]) -> Interval:
    mean = fmean(values)
    reach = 1.5 + 20 / len(values)  # the fewer the cases, the less of the tail they have shown
    return mean + reach * (min(values) - mean), mean + reach * (max(values) - mean)


def _rare_trial(costs: Sequence[float]) -> float:
    """What a trial that has not turned up yet may cost. A flat rate has no such tail."""
    mean = fmean(costs)
    return _RARE_TRIAL * mean if max(costs) > mean * (1 + 1e-9) else mean


def difference_sample(differences: Sequence[float], sizes: Sizes = None) -> Sample:
    """Paired differences in score.

    Many ties suggest pass/fail scores, so the more there are, the nearer to ±100 the unseen case is put.
    """
    widest = max(max(differences), -min(differences))
    ties = sum([abs(difference) < 1e-9 for difference in differences])
    jump = FULL_SCORE * (ties + 1) / (len(differences) + 1)
    reach = max(widest, jump, min(FULL_SCORE, 2.5 * widest))
    return Sample.of(differences, (-reach, reach), sizes)


def difference_interval(differences: Sequence[float], sizes: Sizes = None) -> Interval | None:
    """For the mean of paired differences in score, one a case."""
    return None if _is_one_case(differences, sizes) else difference_sample(differences, sizes).interval()
