"""Builds the Leaderboard: a pure function of what a run stored."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from bakeoff.domain.leaderboard import Leaderboard, Row, TagDetail
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.advice import confidence, recommendation
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.field import Field
from bakeoff.leaderboard.limits import fixes, limits
from bakeoff.leaderboard.notes import note, reason
from bakeoff.leaderboard.paired import paired_test
from bakeoff.leaderboard.phrases import counted
from bakeoff.leaderboard.tally import NOISE, Measure, Tally
from bakeoff.leaderboard.vendors import vendor
from bakeoff.stats.intervals import FULL_SCORE


def build_leaderboard(
    manifest: Manifest, results: Sequence[Result], spend: Spend, policy: Policy, judge: str | None = None
) -> Leaderboard:
    """`judge` names whose grades the results hold, if not the run's latest judge's."""
    field = Field(manifest, results)
    choice = Choice(field, policy)
    paired = paired_test(choice)
    unfinished, unpriced = choice.unfinished_threats(), choice.unpriced_threats()
    provisional = bool(unfinished or unpriced)
    tagged_cases = defaultdict(list)
    for case in manifest.cases:
        for tag in case.tags:
            tagged_cases[tag].append(case.id)
    return Leaderboard(
        run=manifest.id,
        complete=field.complete,
        default=choice.default.model if choice.default else None,
        provisional=provisional,
        spend_usd=spend.total_usd,
        judge_usd=spend.judge_usd,
        rows=tuple(_row(rank, tally, choice, tagged_cases) for rank, tally in enumerate(choice.ranked, 1)),
        recommendation=recommendation(choice, provisional),
        confidence=tuple(confidence(choice, paired, unfinished, unpriced)),
        limits=tuple(limits(choice, spend)),
        fixes=tuple(fixes(field, spend)),
        paired=paired,
        origin="scripted" if manifest.origin == "demo" else manifest.origin,
        cases=len(manifest.cases),
        judge=judge or (manifest.judge.name if manifest.judge else None),
        policy=policy,
    )


def margin_warning(cases: int, repeats: int, margin: float) -> str | None:
    """For before spending: whether one case outweighs the margin, so that the default can follow noise."""
    if cases == 1:
        scope = "the result speaks for that prompt alone" if repeats > 1 else "the result is a point estimate"
        return f"With one case {scope}."
    if cases < 1 or FULL_SCORE / cases <= margin + NOISE:
        return None
    enough = f" From {math.ceil(FULL_SCORE / margin - NOISE):,} cases it no longer does." if margin > NOISE else ""
    return (
        f"With {counted(cases, 'case')}, one case ({counted(FULL_SCORE / cases, 'point')}) outweighs the margin "
        f"({margin:g}), so the default can follow noise.{enough}"
    )


def _row(rank: int, tally: Tally, choice: Choice, tagged_cases: Mapping[str, Sequence[str]]) -> Row:
    field, cost, calls = choice.field, tally.cost.mean, choice.policy.calls_per_month
    why, tags = reason(tally, choice), tally.by_tag(tagged_cases)
    return Row(
        rank=rank,
        model=tally.model,
        vendor=next(vendor(spec) for spec in field.manifest.candidates if spec.name == tally.model),
        task=tally.task,
        task_ci=tally.task_interval,
        depth=tally.depth,
        cost_points=choice.cost_points(tally),
        cost_usd=cost,
        cost_ci=tally.cost.interval(),
        speed_points=choice.speed_points(tally),
        seconds=tally.seconds.mean,
        seconds_ci=tally.seconds.interval(),
        input_tokens=Measure(tally.finished, "input_tokens").mean,
        output_tokens=Measure(tally.finished, "output_tokens").mean,
        steps=Measure(tally.finished, "steps").mean,
        trials=len(tally.finished),
        errors=tally.errors,
        cases=len(tally.scores),
        status=field.status[tally.model],
        frontier=choice.on_frontier(tally),
        recommend=choice.recommend(tally),
        reason=why,
        note=note(tally, why, field),
        priced_trials=len(tally.cost.values),
        cost_source=tally.cost_source,
        cached_share=tally.cached_share,
        cost_per_right_usd=tally.cost_per_right,
        monthly_usd=None if cost is None or calls is None else cost * calls,
        seconds_median=tally.seconds.percentile(50),
        seconds_p95=tally.seconds.percentile(95),
        repeat_noise=tally.repeat_noise,
        always_right_share=tally.always_right_share,
        unreadable=tally.unreadable,
        overrides=len(tally.overrides),
        missing_verdicts=tally.missing_verdicts,
        checks_passed=tally.checks_passed,
        checks_total=len(tally.checks),
        tags={tag: score.task for tag, score in tags.items()},
        tag_details={tag: TagDetail(task_ci=score.interval, cases=score.cases) for tag, score in tags.items()},
    )
