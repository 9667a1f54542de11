"""How sure the default is, from its paired differences with the other models."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from bakeoff.domain.leaderboard import PairedTest, Rival
from bakeoff.leaderboard.choice import Choice, comparable, failed_gate
from bakeoff.leaderboard.scored_model import NOISE, Families, Observations, ScoredModel, in_families, mean
from bakeoff.leaderboard.scored_run import figures
from bakeoff.stats.intervals import FULL_SCORE, TAIL, Sample, difference_sample

_RISK = 0.05


def paired_test(choice: Choice) -> PairedTest | None:
    """None when there is no default, no other model to set it against, or a single trial."""
    default = choice.default
    if default is None:
        return None
    samples = {
        model: difference_sample(*gaps)
        for model in choice.ranked
        if is_rival(model, choice) and (gaps := differences(model, default)).cases > 1
    }
    if not samples:
        return None
    tail, margin = shared_risk(choice), choice.policy.margin
    # A claim of 95% must hold even if every unsure grade goes against the default.
    at_worst = [
        difference_sample(*case_gaps(model.scores_at(1), default.scores_at(0), model.families))
        if model.unsure or default.unsure
        else sample
        for model, sample in samples.items()
    ]
    shortfall = max(sample.upper_bound(tail) for sample in at_worst)
    settled = shortfall <= margin + NOISE
    strongest = next(iter(samples))
    alternative = choice.first_of(
        model
        for model, sample in samples.items()
        if model in choice.eligible and is_preferred(model, default, choice) and sample.interval()[1] >= 0
    )
    return PairedTest(
        settled=settled,
        shortfall=shortfall,
        more_cases=None if settled else more_cases(at_worst, tail, margin),
        strongest=rival_of(strongest, default, samples[strongest]),
        alternative=alternative and rival_of(alternative, default, samples[alternative]),
        alternative_margin=alternative and _winning_margin(alternative, choice),
        alternative_more_cases=alternative and more_cases([samples[alternative]], TAIL, -NOISE),
    )


def shared_risk(choice: Choice) -> float:
    """Bonferroni's correction: the default was picked from its scores, and any rival may be the true best."""
    return _RISK / max(1, sum(is_rival(model, choice) for model in choice.ranked))


def is_rival(model: ScoredModel, choice: Choice) -> bool:
    """Whether it could prove the better choice. A low score may be bad luck; a failed check or other gate is final."""
    passes = not model.blocked_by and not failed_gate(figures(model)._replace(task=FULL_SCORE), choice.policy)
    return passes and model is not choice.default and model in choice.complete


def is_preferred(model: ScoredModel, default: ScoredModel, choice: Choice) -> bool:
    """Whether it is cheaper than the default, or faster if the user prefers speed."""
    if choice.policy.prefer == "speed":
        return comparable(model.seconds.mean) < comparable(default.seconds.mean)
    return comparable(model.cost.mean) < comparable(default.cost.mean)


def differences(model: ScoredModel, other: ScoredModel) -> Observations:
    """Its scores less the other's, on the cases that both have."""
    return case_gaps(model.scores, other.scores, model.families)


def case_gaps(
    own: Mapping[str, Sequence[float]], theirs: Mapping[str, Sequence[float]], families: Families
) -> Observations:
    if len(own) == 1 and own.keys() == theirs.keys():
        [case] = own
        return Observations([one - two for one, two in zip(own[case], theirs[case], strict=False)])
    gaps = {case: mean(tasks) - mean(theirs[case]) for case, tasks in own.items() if case in theirs}
    return in_families(gaps, families)


def rival_of(model: ScoredModel, default: ScoredModel, sample: Sample) -> Rival:
    theirs = default.case_scores
    gaps = {case: task - theirs[case] for case, task in model.case_scores.items() if case in theirs}
    widest_first = sorted(gaps, key=lambda case: (-round(abs(gaps[case]), 9), case))
    return Rival(
        model=model.name,
        difference=sample.mean,
        difference_ci=sample.interval(),
        better_cases=tuple(case for case in widest_first if gaps[case] > NOISE),
        worse_cases=tuple(case for case in widest_first if gaps[case] < -NOISE),
    )


def _winning_margin(model: ScoredModel, choice: Choice) -> float | None:
    """The margin, in the fewest digits, at which it would be the default."""
    for digits in (1, 2, 4, 6):
        margin: float = math.ceil(round(choice.gap(model) * 10**digits, 6)) / 10**digits
        if choice.first_of(choice.within(margin)) is model:
            return margin
    return None


def more_cases(samples: Sequence[Sample], tail: float, margin: float) -> int | None:
    """How many more would settle it, if they went like those so far."""
    unsettled = [sample for sample in samples if sample.upper_bound(tail) > margin]

    def settles(more: int) -> bool:
        return all(sample._replace(size=sample.size + more).upper_bound(tail) <= margin for sample in unsettled)

    # Two significant digits are all that such a forecast deserves.
    counts = sorted({digits * 10**power for digits in range(1, 101) for power in range(4)})
    position = bisect_left(counts, True, key=settles)
    return counts[position] if position < len(counts) else None
