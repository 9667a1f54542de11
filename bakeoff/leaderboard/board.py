"""Builds the Leaderboard: a pure function of what a run stored."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from bakeoff.domain.candidate import CandidateSpec
from bakeoff.domain.leaderboard import Leaderboard, Row, TagDetail
from bakeoff.domain.model_names import maker
from bakeoff.domain.names import spelled_as
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import Manifest
from bakeoff.domain.task import Case
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.confidence import confidence, recommendation
from bakeoff.leaderboard.decision import decision
from bakeoff.leaderboard.failures import quoted_failures
from bakeoff.leaderboard.limits import fixes, limits
from bakeoff.leaderboard.notes import note, reason
from bakeoff.leaderboard.paired import paired_test
from bakeoff.leaderboard.reliability import pass_k
from bakeoff.leaderboard.scored_model import NOISE, Metric, ScoredModel
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.leaderboard.switching import against_current, default_saving
from bakeoff.leaderboard.unsure import unsure_fixes, unsure_limits, unsure_threats
from bakeoff.stats.intervals import FULL_SCORE
from bakeoff.values.phrases import counted


def build_leaderboard(
    manifest: Manifest,
    results: Sequence[Result],
    spend: Spend,
    policy: Policy,
    judge: str | None = None,
    read_cases: Callable[[], Mapping[str, Case]] = dict,
    *,
    repriced: bool = False,
) -> Leaderboard:
    """`judge` names whose grades the results hold, if not the run's latest judge's. The cases are for quoting."""
    run = ScoredRun(manifest, results, repriced=repriced)
    choice = Choice(run, policy)
    unsure = unsure_threats(choice)
    paired = paired_test(choice)
    if paired and unsure:
        paired = paired.model_copy(update={"settled": False, "more_cases": None})
    unfinished, unpriced = choice.unfinished_threats(), choice.unpriced_threats()
    unpriced += [model for model in choice.unbilled_threats(run.with_unseen_bills(spend)) if model not in unpriced]
    substituted = choice.substituted_threats()
    provisional = bool(unfinished or unpriced or substituted or unsure)
    tagged_cases = defaultdict(list)
    for case in manifest.cases:
        for tag in case.tags:
            tagged_cases[tag].append(case.id)
    current, saving = against_current(choice, provisional), default_saving(choice)
    how_sure = tuple(confidence(choice, paired, unfinished, unpriced, substituted, unsure))
    return Leaderboard(
        run=manifest.id,
        complete=run.complete,
        default=choice.default.name if choice.default else None,
        provisional=provisional,
        spend_usd=spend.total_usd,
        judge_usd=spend.judge_usd,
        user_usd=spend.user_usd,
        rows=tuple(_row(rank, model, choice, tagged_cases) for rank, model in enumerate(choice.ranked, 1)),
        recommendation=recommendation(choice, provisional),
        confidence=how_sure,
        limits=(*unsure_limits(run), *limits(choice, spend)),
        fixes=(*fixes(run, spend), *unsure_fixes(run)),
        paired=paired,
        origin="scripted" if manifest.origin == "demo" else manifest.origin,
        cases=len(manifest.cases),
        judge=judge or manifest.reader,
        policy=policy,
        decision=decision(choice, provisional, paired, current, saving, how_sure),
        current=current,
        saving=saving,
        failures=tuple(quoted_failures(choice, read_cases)),
    )


def margin_warning(cases: int, repeats: int, margin: float) -> str | None:
    """A warning before the run, if one case is worth more points than the margin."""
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


def gate_failure(board: Leaderboard, expect_default: str | None) -> str | None:
    """Why the leaderboard fails what a script demanded of it, if it does."""
    if board.default is None and board.policy.gated:
        return "No model is left as a contender under the gates."
    expect_default = expect_default and spelled_as(expect_default, [row.model for row in board.rows])
    if expect_default is None or expect_default == board.default:
        return None
    found = f"it is {board.default}" if board.default else "there is none"
    absent = "" if any(row.model == expect_default for row in board.rows) else f" {expect_default} is not in this run."
    return f"Expected the default to be {expect_default}, but {found}.{absent}"


def _row(rank: int, model: ScoredModel, choice: Choice, tagged_cases: Mapping[str, Sequence[str]]) -> Row:
    run, cost, calls = choice.run, model.cost.mean, choice.policy.calls_per_month
    why, tags = reason(model, choice), model.by_tag(tagged_cases)
    return Row(
        rank=rank,
        model=model.name,
        vendor=next(_vendor(spec) for spec in run.manifest.candidates if spec.name == model.name),
        task=model.task,
        task_ci=model.task_interval,
        depth=model.depth,
        cost_points=choice.cost_points(model),
        cost_usd=cost,
        cost_ci=model.cost.interval(),
        speed_points=choice.speed_points(model),
        seconds=model.seconds.mean,
        seconds_ci=model.seconds.interval(),
        input_tokens=Metric(model.finished, "input_tokens").mean,
        output_tokens=Metric(model.finished, "output_tokens").mean,
        steps=Metric(model.finished, "steps").mean,
        trials=len(model.finished),
        errors=model.errors,
        cases=len(model.scores),
        status=run.status[model.name],
        frontier=choice.on_frontier(model),
        recommend=choice.recommend(model),
        reason=why,
        note=note(model, why, run),
        priced_trials=len(model.cost.values),
        cost_source=model.cost_source,
        cached_share=model.cached_share,
        cost_per_right_usd=model.cost_per_right,
        monthly_usd=None if cost is None or calls is None else cost * calls,
        seconds_median=model.seconds.percentile(50),
        seconds_p95=model.seconds.percentile(95),
        repeat_noise=model.repeat_noise,
        always_right_share=model.always_right_share,
        pass_k=pass_k(model),
        unsure=model.unsure,
        task_range=model.task_range,
        unreadable=model.unreadable,
        substitutes=dict(model.substitutes.most_common()),
        overrides=len(model.overrides),
        missing_verdicts=model.missing_verdicts,
        checks_passed=model.checks_passed,
        checks_total=len(model.checks),
        tags={tag: score.task for tag, score in tags.items()},
        tag_details={tag: TagDetail(task_ci=score.interval, cases=score.cases) for tag, score in tags.items()},
    )


def _vendor(spec: CandidateSpec) -> str | None:
    if spec.kind not in ("model", "imported"):
        return None
    return maker(spec.model if spec.kind == "model" else spec.name)
