"""How sure the default is, from its paired differences with the other models."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from bakeoff.domain.leaderboard import PairedTest, Rival
from bakeoff.leaderboard.choice import Choice, comparable, failed_gate
from bakeoff.leaderboard.field import figures
from bakeoff.leaderboard.tally import NOISE, Tally
from bakeoff.stats.intervals import FULL_SCORE, Sample, difference_sample

_RISK = 0.05


def paired_test(choice: Choice) -> PairedTest | None:
    """None when there is no default, no other model to set it against, or a single trial."""
    default = choice.default
    if default is None:
        return None
    samples = {
        tally: difference_sample(gaps)
        for tally in choice.ranked
        if is_rival(tally, choice) and len(gaps := differences(tally, default)) > 1
    }
    if not samples:
        return None
    # Any of the others may be the true best, and the default was picked by looking, so the risk is shared out.
    tail, margin = _RISK / len(samples), choice.policy.margin
    shortfall = max(sample.upper_bound(tail) for sample in samples.values())
    settled = shortfall <= margin + NOISE
    strongest = next(iter(samples))
    alternative = choice.first_of(
        tally
        for tally, sample in samples.items()
        if tally in choice.eligible and is_thriftier(tally, default, choice) and sample.interval()[1] >= 0
    )
    return PairedTest(
        settled=settled,
        shortfall=shortfall,
        more_cases=None if settled else _more_cases(list(samples.values()), tail, margin),
        strongest=_rival(strongest, default, samples[strongest]),
        alternative=alternative and _rival(alternative, default, samples[alternative]),
        alternative_margin=alternative and _winning_margin(alternative, choice),
    )


def is_rival(tally: Tally, choice: Choice) -> bool:
    """A model barred by its score alone may still be the best in truth; one barred by anything else may not."""
    passes = not tally.blocked_by and not failed_gate(figures(tally)._replace(task=FULL_SCORE), choice.policy)
    return passes and tally is not choice.default and tally in choice.complete


def is_thriftier(tally: Tally, default: Tally, choice: Choice) -> bool:
    if choice.policy.prefer == "speed":
        return comparable(tally.seconds.mean) < comparable(default.seconds.mean)
    return comparable(tally.cost.mean) < comparable(default.cost.mean)


def differences(tally: Tally, other: Tally) -> list[float]:
    """Its scores less the other's: one a shared case, or one a repeat of a lone case."""
    own, theirs = tally.case_scores, other.case_scores
    if len(own) == 1 and own.keys() == theirs.keys():
        [case] = own
        return [one - two for one, two in zip(tally.scores[case], other.scores[case], strict=False)]
    return [task - theirs[case] for case, task in own.items() if case in theirs]


def _rival(tally: Tally, default: Tally, sample: Sample) -> Rival:
    theirs = default.case_scores
    gaps = {case: task - theirs[case] for case, task in tally.case_scores.items() if case in theirs}
    widest_first = sorted(gaps, key=lambda case: (-round(abs(gaps[case]), 9), case))
    return Rival(
        model=tally.model,
        difference=sample.mean,
        difference_ci=sample.interval(),
        better_cases=tuple(case for case in widest_first if gaps[case] > NOISE),
        worse_cases=tuple(case for case in widest_first if gaps[case] < -NOISE),
    )


def _winning_margin(tally: Tally, choice: Choice) -> float | None:
    """The shortest figure that makes it the default as the margin."""
    for digits in (1, 2, 4, 6):
        margin: float = math.ceil(round(choice.gap(tally) * 10**digits, 6)) / 10**digits
        if choice.first_of(choice.within(margin)) is tally:
            return margin
    return None


def _more_cases(samples: Sequence[Sample], tail: float, margin: float) -> int | None:
    """How many more would settle it, if they went like those so far."""
    unsettled = [sample for sample in samples if sample.upper_bound(tail) > margin]

    def settles(more: int) -> bool:
        return all(sample._replace(size=sample.size + more).upper_bound(tail) <= margin for sample in unsettled)

    # Two significant digits are all that such a forecast deserves.
    counts = sorted({digits * 10**power for digits in range(1, 101) for power in range(4)})
    position = bisect_left(counts, True, key=settles)
    return counts[position] if position < len(counts) else None
