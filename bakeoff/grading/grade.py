"""Grades a trial against its case's whole rubric: truth tables, criteria and checks. No call is made here."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bakeoff.domain.grade import CheckResult, Grade, TableGrade, TruthComparison, Verdict
from bakeoff.domain.rubric import Check
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Canvas, Trial
from bakeoff.grading.judging.prompts import answer_as_text
from bakeoff.grading.judging.questions import criterion_id, judged_criteria, prose_question, settled
from bakeoff.grading.judging.scores import Judged, points_lost, tag_scores, task_score
from bakeoff.grading.tables import compare_tables, grade_tables

_QUOTED_CHARACTERS = 80


class Explained(NamedTuple):
    text: str
    points: float | None  # None for a check
    met: bool | None  # None while its verdict is missing
    explanation: str


def grade_trial(trial: Trial, case: Case, verdicts: Sequence[Verdict] = (), judge: str | None = None) -> Grade:
    rubric, given = case.rubric, settled(verdicts, judge)
    prose, missing = _prose(trial, case, given, judge)
    missing += [criterion_id(text) for text in judged_criteria(rubric) if _met(text, given) is None]
    tables = grade_tables(trial.answer, rubric, question=_question(case), prose=prose) if rubric.truth else None
    met = tuple(_met(each.criterion, given) for each in rubric.criteria)
    judged = [(criterion, bool(is_met)) for criterion, is_met in zip(rubric.criteria, met, strict=True)]
    return Grade(
        **trial.key._asdict(),
        judge=judge,
        task=None if missing else task_score(rubric, tables, judged),
        depth=tables.depth if tables else 0,
        summary=_why_missing(missing, given) if missing else _summary(tables, judged),
        tables=tables,
        met=met,
        tag_scores={} if missing else tag_scores(judged),
        checks=tuple(_check(check, trial, given) for check in rubric.checks),
        missing_verdicts=len(missing),
    )


def compare_trial(
    trial: Trial, case: Case, verdicts: Sequence[Verdict] = (), judge: str | None = None
) -> list[TruthComparison]:
    if not case.rubric.truth:
        return []
    prose, _ = _prose(trial, case, settled(verdicts, judge), judge)
    return compare_tables(trial.answer, case.rubric, question=_question(case), prose=prose)


def explain_criteria(trial: Trial, case: Case, verdicts: Sequence[Verdict], judge: str | None) -> list[Explained]:
    """Each criterion, then each judged check. For a must-not, too, `met` means that it happened."""
    given = settled(verdicts, judge)
    asked = [
        *((each.criterion, each.points) for each in case.rubric.criteria),
        *((check.criterion, None) for check in case.rubric.checks if check.criterion),
    ]
    return [Explained(text, points, _met(text, given), _said(given.get(criterion_id(text)))) for text, points in asked]


def _question(case: Case) -> str:
    return next((message.content for message in reversed(case.prompt) if message.role == "user"), "")


def _prose(
    trial: Trial, case: Case, given: Mapping[str, Verdict], judge: str | None
) -> tuple[tuple[Canvas, ...] | None, list[str]]:
    """The figures that the judge copied out, and the question if it is still open."""
    if judge is None:
        return None, []
    question = prose_question(trial.answer, case.rubric)
    if question is None:
        return (), []
    verdict = given.get(question.id)
    return (verdict.figures, []) if verdict and verdict.readable else (None, [question.id])


def _met(criterion: str, given: Mapping[str, Verdict]) -> bool | None:
    verdict = given.get(criterion_id(criterion))
    return verdict.met if verdict else None


def _check(check: Check, trial: Trial, given: Mapping[str, Verdict]) -> CheckResult:
    if check.pattern is None:
        found = _met(check.criterion or "", given)
    else:
        found = re.search(check.pattern, answer_as_text(trial.answer)) is not None
    return CheckResult(name=check.name, blocking=check.blocking, passed=None if found is None else found == check.must)


def _said(verdict: Verdict | None) -> str:
    if verdict is None:
        return "The judge has not been asked."
    if verdict.readable:
        return verdict.explanation
    if verdict.replied:
        return f"The judge's reply could not be read: {_short(verdict.explanation) or 'it was empty'}"
    return f"The judge gave no reply: {verdict.explanation}"


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED_CHARACTERS else f"{line[: _QUOTED_CHARACTERS - 1]}…"


def _why_missing(missing: Sequence[str], given: Mapping[str, Verdict]) -> str:
    count = "A verdict is" if len(missing) == 1 else f"{len(missing)} verdicts are"
    return f"{count} missing. {_said(next((given[question] for question in missing if question in given), None))}"


def _summary(tables: TableGrade | None, judged: Judged) -> str:
    parts = [tables.summary.removesuffix(".") if judged else tables.summary] if tables else []
    if judged:
        earned = sum(criterion.points for criterion, met in judged if met)
        parts.append(f"{earned:g} of {sum(max(0, criterion.points) for criterion, _ in judged):g} points on criteria")
        worst, met = max(judged, key=lambda each: points_lost(*each))
        if points_lost(worst, met):
            parts.append(f'{"penalised for" if met else "missed"} "{_short(worst.criterion)}"')
    return "; ".join(parts)
