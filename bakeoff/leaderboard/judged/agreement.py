"""A run's judges side by side, and against labels. Their verdicts are never pooled."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bakeoff.domain.policy import Policy
from bakeoff.domain.trial import TrialKey
from bakeoff.errors import InputError
from bakeoff.grading.criteria import criterion_id, judged_criteria
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.results import read_results
from bakeoff.store.reader import Run

Question = tuple[TrialKey, str]
Labels = Sequence[tuple[Question, bool]]  # a question may have several, and each counts


class Agreement(NamedTuple):
    compared: int
    share: float | None = None
    kappa: float | None = None  # None also when both always give the same one verdict
    macro_f1: float | None = None


class JudgeSummary(NamedTuple):
    judge: str
    default: str | None
    task: dict[str, float | None]  # by model
    verdicts: int
    missing: int
    replies: int
    unreadable: int
    cost_usd: float | None
    with_judge_in_force: Agreement | None  # None for that judge itself
    with_labels: Agreement | None


def agreement(pairs: Iterable[tuple[bool, bool]]) -> Agreement:
    """The share that agree, Cohen's kappa, and the mean F1 of "met" and "not met", over those of the two that occur."""
    counts = Counter(pairs)
    total = counts.total()
    if not total:
        return Agreement(0)
    differing = counts[True, False] + counts[False, True]
    first, second = (counts[True, True] + counts[pair] for pair in ((True, False), (False, True)))
    by_chance = (first * (total - second) + second * (total - first)) / total
    scores = [
        2 * same / (2 * same + differing) for same in (counts[True, True], counts[False, False]) if same + differing
    ]
    return Agreement(
        total, 1 - differing / total, 1 - differing / by_chance if by_chance else None, sum(scores) / len(scores)
    )


def summarise_judges(run: Run, policy: Policy, labels: Labels | None = None) -> list[JudgeSummary]:
    """In the order of the manifest, so that the judge in force is last."""
    judges = [spec.name for spec in run.manifest.judges]
    if not judges:
        raise InputError(f"Run {run.manifest.id} has no judge. `bakeoff regrade --judge MODEL` gives it one.")
    # A verdict on a criterion that a regrade has since taken out no longer counts.
    asked = {case.id: set(map(criterion_id, judged_criteria(case.rubric))) for case in run.cases().values()}
    met: dict[str, dict[Question, bool]] = {judge: {} for judge in judges}
    costs: dict[str, list[float | None]] = {judge: [] for judge in judges}
    unreadable: Counter[str] = Counter()
    for verdict in run.verdicts():
        if verdict.judge is None or verdict.judge not in met:  # a user's function, or the default judge
            continue
        if verdict.replied:
            costs[verdict.judge].append(verdict.cost_usd)
            unreadable[verdict.judge] += not verdict.readable
        if verdict.met is not None and verdict.question in asked[verdict.case]:
            met[verdict.judge].setdefault((verdict.key, verdict.question), verdict.met)

    summaries, spend = [], run.spend()
    for judge in judges:
        results = read_results(run, judge)
        board = build_leaderboard(run.manifest, results, spend, policy, judge)
        scores = {row.model: row.task for row in board.rows}
        summary = JudgeSummary(
            judge=judge,
            default=board.default,
            task={model: scores.get(model) for model in run.manifest.models},
            verdicts=len(met[judge]),
            missing=sum(result.grade.missing_verdicts for result in results if result.grade),
            replies=len(costs[judge]),
            unreadable=unreadable[judge],
            cost_usd=None if None in costs[judge] else math.fsum(filter(None, costs[judge])),
            with_judge_in_force=None if judge == judges[-1] else _against(met[judge], met[judges[-1]].items()),
            with_labels=None if labels is None else _against(met[judge], labels),
        )
        summaries.append(summary)
    return summaries


def _against(met: Mapping[Question, bool], others: Iterable[tuple[Question, bool]]) -> Agreement:
    return agreement((met[question], other) for question, other in others if question in met)
