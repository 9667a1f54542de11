"""A trial's grade as blocks: the score, the rules, the criteria and the checks."""

from collections.abc import Iterator

from bakeoff.domain.grade import RuleResult, TableGrade
from bakeoff.domain.rubric import Criterion
from bakeoff.grading.grade import Explained
from bakeoff.grading.judging.scores import points_lost
from bakeoff.leaderboard.phrases import FAILURES, counted
from bakeoff.reports import figures
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Line, Mark, Quote, shortened
from bakeoff.reports.trial.record import TrialRecord

_ZEROS = {
    "wrong": "a stated figure is wrong",
    "missing": "figures that were asked for are missing",
    "unreadable": "no figures could be read in the answer",
}


def grade_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    result, grade = record.result, record.result.grade
    if result.outcome is None:
        yield Heading("Unfinished")
        error = shortened(result.error or "No reason was recorded.", max(detail.prose, 200))
        yield Line("This trial has no score, and is not counted as 0.", "unknown", (error,))
        return
    if grade is None and result.override is None and record.trial is None:
        yield Line("An imported result: its steps and its answer were not recorded here.")
    if grade or result.override is not None:
        yield Heading("Grade", f"judged by {grade.judge}" if grade and grade.judge else "")
    if result.override is not None:
        graded = f" The grader gave {figures.points(grade.task)}." if grade and grade.task is not None else ""
        yield Line(
            f"Overridden to {figures.points(result.task)}: {result.override}", None, (graded.strip(),) if graded else ()
        )
    if result.outcome in FAILURES:
        yield Line(f"The model {FAILURES[result.outcome]}, and was graded on what it had attached.")
    if result.task is None:
        yield Line(f"No score yet: {result.error or 'it has not been graded'}", "unknown")
    if grade and grade.tables:
        yield from _rules(grade.tables, detail)
    elif grade and grade.task is not None:
        yield Line(grade.summary)
    yield from _figures_in_prose(record, detail)
    if grade and (grade.met or grade.checks):
        yield from _judged(record, detail)


def _rules(tables: TableGrade, detail: Detail) -> Iterator[Block]:
    if tables.zero:
        yield Line(f"Scored 0 ({tables.zero}): {_ZEROS[tables.zero]}.")
    rules = [rule for rule in tables.rules if rule.met or rule.kind != "zero_if"]
    for rule in sorted(rules, key=lambda rule: rule.kind != "zero_if")[: detail.lines]:
        mark = _rule_mark(rule, tables)
        evidence = rule.evidence[: detail.lines // 3 if mark == "bad" else 1] if detail.prose else ()
        more = len(rule.evidence) - len(evidence) + rule.more_evidence
        yield Line(_rule_text(rule), mark, (*evidence, f"and {more:,} more") if more and evidence else evidence)
    yield from (Line(remark) for remark in tables.remarks[: detail.lines])


def _rule_mark(rule: RuleResult, tables: TableGrade) -> Mark:
    if rule.kind == "zero_if":
        return "bad"
    if rule.met:
        return "good"
    return "bad" if rule.kind == "tier" and rule.points > tables.task else "neutral"


def _rule_text(rule: RuleResult) -> str:
    if rule.kind == "zero_if":
        return f"{rule.name}: this makes the score 0"
    points = counted(rule.points, "point" if rule.kind == "tier" else "depth point")
    return f"{rule.name} ({points}): {'met' if rule.met else 'not met'}"


def _figures_in_prose(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    readings = [each for each in record.verdicts if each.judge == record.judge and each.readable and each.met is None]
    if readings and readings[-1].explanation and detail.prose:
        yield Heading("Figures in prose", "as the judge copied them out", minor=True)
        yield Quote(shortened(readings[-1].explanation, detail.prose), "output")


def _judged(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    criteria = sorted((each for each in record.explanations if each.points is not None), key=_points_lost, reverse=True)
    if criteria:
        yield Heading("Criteria", "most points lost first", minor=True)
        yield from (_criterion(each, detail) for each in criteria[: detail.lines])
        if len(criteria) > detail.lines:
            yield Line(f"And {len(criteria) - detail.lines} more.")
    if record.case and record.result.grade and record.result.grade.checks:
        yield Heading("Checks", minor=True)
        judged = iter(each.explanation for each in record.explanations if each.points is None)
        for check, rule in zip(record.result.grade.checks, record.case.rubric.checks, strict=True):
            explanation = (
                next(judged) if rule.criterion else f"{'Must' if rule.must else 'Must not'} match {rule.pattern}"
            )
            mark: Mark = "unknown" if check.passed is None else "good" if check.passed else "bad"
            state = {"unknown": "no verdict", "good": "passed", "bad": "failed"}[mark]
            yield Line(f"{check.name}{' (blocking)' * check.blocking}: {state}", mark, _said(explanation, detail))


def _points_lost(criterion: Explained) -> float:
    text, points, met, _ = criterion
    return 0 if points is None or met is None else points_lost(Criterion(criterion=text, points=points), met)


def _criterion(criterion: Explained, detail: Detail) -> Line:
    text, points, met, explanation = criterion
    text = shortened(text, max(detail.prose, 80))
    if met is None:
        return Line(f"No verdict ({points:+g}): {text}", "unknown", _said(explanation, detail))
    if lost := _points_lost(criterion):
        return Line(f"Lost {lost:g} ({'it happened' if met else 'not met'}): {text}", "bad", _said(explanation, detail))
    return Line(f"{'Earned' if met else 'Avoided'} {points:g}: {text}", "good", _said(explanation, detail))


def _said(explanation: str, detail: Detail) -> tuple[str, ...]:
    return (shortened(explanation, detail.prose),) if explanation and detail.prose else ()
