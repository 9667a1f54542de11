"""Finds the truths that may be wrong: in a run, the models agree with each other, and not with the truth."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bakeoff.domain.result import Result
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.drafting.cross_check import QueryChecker
from bakeoff.drafting.drafter_prompts import queries_run
from bakeoff.drafting.review_items import ProposedTruth
from bakeoff.leaderboard.scored_model import is_right
from bakeoff.store.reader import Run

_QUERIES_TRIED = 3  # of each trial, from its last
_TRIALS_TRIED = 6


class SuspectTruth(NamedTuple):
    task: Task
    case: Case
    agreed: ProposedTruth
    right: tuple[str, ...]  # the models that met the truth


def suspect_truths(
    run: Run, results: Sequence[Result], cases: Sequence[tuple[Task, Case]], checker: Callable[[Task], QueryChecker]
) -> list[SuspectTruth]:
    """Those that no model met come first."""
    right: dict[str, set[str]] = defaultdict(set)
    wrong: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.task is not None and is_right(result.task):
            right[result.case].add(result.model)
        elif result.task == 0 and result.override is None and result.outcome == "answered":
            wrong[result.case].append(result)

    def are_enough(models: int, case: Case) -> bool:
        """A hard case can mislead several models alike, so each model that met the truth counts double."""
        return models >= 2 and models > 2 * len(right[case.id])

    doubted = [(task, case) for task, case in cases if are_enough(len({r.model for r in wrong[case.id]}), case)]
    keys = {result.key for _, case in doubted for result in wrong[case.id]}
    transcripts: dict[str, list[Transcript]] = defaultdict(list)
    for transcript in run.transcripts(keys.__contains__):
        transcripts[transcript.trial.case].append(transcript)
    suspects = []
    for task, case in doubted:
        queried = _by_their_queries(transcripts[case.id], checker(task)) if task.tables and case.rubric.truth else ()
        offers = [*queried, *_by_what_was_read(wrong[case.id])]
        agreed = max(offers, key=lambda offer: (len(offer.by), bool(offer.sql), -len(offer.columns)), default=None)
        if agreed and are_enough(len(agreed.by), case):
            suspects.append(SuspectTruth(task, case, agreed, tuple(sorted(right[case.id]))))
    return sorted(suspects, key=lambda suspect: (len(suspect.right), -len(suspect.agreed.by)))


def _by_their_queries(transcripts: Sequence[Transcript], checker: QueryChecker) -> Iterator[ProposedTruth]:
    """The last queries of each trial, with the models whose answers would be right if it were the truth."""
    question = transcripts[0].question
    firsts = sorted(transcripts, key=lambda each: each.trial.repeat)[:_TRIALS_TRIED]
    for sql in dict.fromkeys(sql for each in firsts for sql in reversed(queries_run(each)[-_QUERIES_TRIED:])):
        if truth := checker.evaluate(sql, question).truth:
            truth = checker.without_spare_columns(truth, question)
            models = {each.trial.model for each in transcripts if checker.grade(each.answer, truth, question).task}
            yield ProposedTruth.of(truth, tuple(sorted(models)), checker.evaluate(truth.sql or sql, question).fault)


def _by_what_was_read(results: Sequence[Result]) -> Iterator[ProposedTruth]:
    """Groups the models by what the grader read as their answer. Answers that state nothing are left out."""
    models: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in results:
        if grade := result.grade:
            read = "; ".join(score.read for score in grade.scores if score.read)
            if grade.zero != "unreadable" and (read or grade.zero == "wrong"):
                models[read, grade.summary].add(result.model)
    for (read, summary), own in models.items():
        yield ProposedTruth(by=tuple(sorted(own)), answer=read or summary)
