"""A trial's grade as blocks: each grader's score, what it read as the answer, and its evidence."""

from collections.abc import Iterator

from bakeoff.domain.grade import Evidence, Grade, Score
from bakeoff.reports import figures
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph, excerpt
from bakeoff.reports.trial.record import TrialRecord
from bakeoff.values.phrases import FAILURES


def grade_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    result, grade = record.result, record.result.grade
    if result.outcome is None:
        yield Heading("Unfinished")
        error = excerpt(result.error or "No reason was recorded.", max(detail.prose, 200))
        yield Paragraph("This trial has no score, and is not counted as 0.", "unknown", (error,))
        return
    if grade is None and result.override is None and record.trial is None:
        yield Paragraph("An imported result: its steps and its answer were not recorded here.")
    if grade or result.override is not None:
        yield Heading("Grade", f"judged by {grade.judge}" if grade and grade.judge and grade.met else "")
    if result.override is not None:
        graded = f"The grader gave {figures.points(grade.task)}." if grade and grade.task is not None else ""
        yield Paragraph(
            f"Overridden to {figures.points(result.task)}: {result.override}", None, (graded,) * bool(graded)
        )
    if result.outcome in FAILURES:
        yield Paragraph(f"The model {FAILURES[result.outcome]}, and was graded on what it had attached.")
    if result.task is None:
        yield Paragraph(f"No score yet: {result.error or 'it has not been graded'}", "unknown")
    if grade:
        yield from _verdict(grade, detail, overridden=result.override is not None)
        for score in grade.scores:
            yield from _score(score, record, detail, headed=len(grade.scores) > 1)


def _verdict(grade: Grade, detail: Detail, *, overridden: bool) -> Iterator[Block]:
    summary = excerpt(grade.summary, max(detail.prose, 200))
    if grade.task is not None:
        yield Paragraph(f"Scored 0 ({grade.zero}): {summary}" if grade.zero and not grade.task else summary)
    if grade.bounds and not overridden:
        low, high = map(figures.points, grade.bounds)
        guess = "The depth is a guess" if low == high else f"This score is a guess, and could be {low} to {high}"
        yield Paragraph(f"Unsure: code could not settle this answer, and no judge has read it. {guess}.", "unknown")


def _score(score: Score, record: TrialRecord, detail: Detail, *, headed: bool) -> Iterator[Block]:
    evidence = record.evidence(score)
    if headed and (evidence or score.read):
        yield Heading(score.grader.capitalize(), minor=True)
    if score.read or score.read_by:
        reader = score.read_by or ("code" if score.sure else "code, as a guess")
        yield Paragraph(f"Read by {reader}: {excerpt(score.read, max(detail.prose, 80)) or 'no one result'}")
    yield from (_line(each, detail) for each in evidence[: detail.lines])
    if len(evidence) > detail.lines:
        yield Paragraph(f"And {len(evidence) - detail.lines} more.")


def _line(evidence: Evidence, detail: Detail) -> Paragraph:
    most = max(1, detail.lines // 3) if evidence.mark in ("bad", None) else 1
    details = [excerpt(line, detail.prose) for line in evidence.details[:most] if line and detail.prose]
    if details and (more := len(evidence.details) - len(details) + evidence.more):
        details.append(f"and {more:,} more")
    return Paragraph(excerpt(evidence.text, max(detail.prose, 120)), evidence.mark, tuple(details))
