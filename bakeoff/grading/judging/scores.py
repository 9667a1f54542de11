"""From verdicts to points."""

from collections.abc import Sequence

from bakeoff.domain.grade import TableGrade
from bakeoff.domain.rubric import Criterion, Rubric

Judged = Sequence[tuple[Criterion, bool]]


def points_lost(criterion: Criterion, met: bool) -> float:
    """A good thing that was left out, or a bad thing that happened."""
    return abs(criterion.points) if met == (criterion.points < 0) else 0


def possible_points(criteria: Sequence[Criterion]) -> float:
    """The positive points. With none, the negative ones take their share from 100."""
    return sum(max(0, each.points) for each in criteria) or -sum(each.points for each in criteria)


def criteria_score(judged: Judged) -> float:
    """100 × points met / positive points, which may be below 0."""
    possible = possible_points([criterion for criterion, _ in judged])
    return 100 * (possible - sum(points_lost(*each) for each in judged)) / possible if possible else 100


def tag_scores(judged: Judged) -> dict[str, float]:
    tags = dict.fromkeys(tag for criterion, _ in judged if criterion.points > 0 for tag in criterion.tags)
    return {tag: criteria_score([each for each in judged if tag in each[0].tags]) for tag in tags}


def task_score(rubric: Rubric, tables: TableGrade | None, judged: Judged) -> float:
    """With both tables and criteria it is their product, so that good prose never makes up for wrong figures."""
    if tables is None:
        return criteria_score(judged)
    zeroed = any(rule.met for rule in tables.rules if rule.kind == "zero_if")
    from_tables = tables.task if rubric.tiers or zeroed else 100
    if not judged:
        return from_tables
    from_criteria = criteria_score(judged)
    return from_criteria if from_criteria < 0 else from_tables * from_criteria / 100
