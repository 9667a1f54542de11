"""Grades a trial with every grader that its case names. No call is made here, and no user's code is run."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from bakeoff.domain.grade import Evidence, Grade, Score, TruthComparison, Verdict
from bakeoff.domain.reasoning import strip_reasoning
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.grading.calls import CallsGrader
from bakeoff.grading.change import ChangeGrader
from bakeoff.grading.checks import ChecksGrader
from bakeoff.grading.criteria import CriteriaGrader
from bakeoff.grading.function import FunctionGrader
from bakeoff.grading.interface import Computation, Expectation, Grader, JudgeQuestion
from bakeoff.grading.json_value import JsonGrader
from bakeoff.grading.label import LabelGrader
from bakeoff.grading.tables.grader import TableGrader

# The keys of `expect`, beside those that make a truth table.
EXPECTATIONS: Mapping[str, type[Expectation]] = {
    kind.name: kind for kind in (LabelGrader, JsonGrader, FunctionGrader, CallsGrader, ChangeGrader)
}
_SINGLE_REPLY_GRADERS = (TableGrader, LabelGrader, JsonGrader)


class TrialGrader:
    """One trial's graders and their verdicts. It uses those of the judge `reader`, and those that code gave."""

    def __init__(
        self, task: Task, case: Case, transcript: Transcript, verdicts: Iterable[Verdict], reader: str | None
    ) -> None:
        answer = transcript.answer
        if (text := strip_reasoning(answer.text)) != answer.text:  # format 1 stored reasoning with the answer
            trial = transcript.trial.model_copy(update={"answer": answer.model_copy(update={"text": text})})
            transcript = replace(transcript, trial=trial)
        rubric = case.rubric
        used: list[tuple[type[Grader], object]] = [
            (TableGrader, rubric.truth),
            *((EXPECTATIONS[name], True) for name in rubric.expect),
            (CriteriaGrader, rubric.criteria),
            (ChecksGrader, rubric.checks),
        ]
        self.graders: dict[str, Grader] = {
            kind.name: _grader(kind, task, case, transcript) for kind, wanted in used if wanted
        }
        self.transcript = transcript
        self.verdicts: dict[str, Verdict] = {}
        for verdict in verdicts:
            if verdict.judge in (reader, None):
                self.add(verdict)

    def add(self, verdict: Verdict) -> None:
        """Keeps a judge's first readable verdict, and code's latest."""
        earlier = self.verdicts.get(verdict.question)
        if verdict.judge is None or not (earlier and earlier.readable):
            self.verdicts[verdict.question] = verdict

    def questions(self) -> dict[str, JudgeQuestion | Computation]:
        return {each.id: each for grader in self.graders.values() for each in grader.questions(self.verdicts)}

    def is_answered(self, question: str) -> bool:
        return question in self.verdicts and self.verdicts[question].readable

    def grade(self, judge: str | None) -> Grade:
        scores = tuple(grader.grade(self.verdicts) for grader in self.graders.values())
        missing = len({question for score in scores for question in score.missing})
        values = [score.value for score in scores if score.value is not None]
        if missing:
            why = next(score.summary for score in scores if score.missing)
            summary = f"{'A verdict is' if missing == 1 else f'{missing} verdicts are'} missing. {why}"
        else:
            summary = _summary(scores)
        ends = zip(*(_bounds(score) for score in scores if score.value is not None), strict=True)
        sure = all(score.sure for score in scores)
        bounds = None if sure or missing else tuple(map(_combined, ends))
        # An unsure part can't matter beside one that is surely 0.
        if bounds and bounds[0] == bounds[1] and any(score.sure and score.value == 0 for score in scores):
            bounds = None
        return Grade(
            **self.transcript.trial.key._asdict(),
            judge=judge,
            task=None if missing else _combined(values),
            bounds=bounds,
            summary=summary,
            scores=scores,
            missing_verdicts=missing,
        )

    def explain(self, score: Score) -> Iterable[Evidence]:
        grader = self.graders.get(score.grader)
        return grader.explain(score, self.verdicts) if grader else score.evidence

    def comparisons(self, stored: Grade) -> Iterator[TruthComparison]:
        """The answer beside each truth. Nothing if an earlier version of the grader stored a different score."""
        tables = self.graders.get(TableGrader.name)
        score = next((score for score in stored.scores if score.grader == TableGrader.name), None)
        if not (isinstance(tables, TableGrader) and score):
            return
        if score.version == tables.version or score.value == tables.grade(self.verdicts).value:
            yield from tables.compare(self.verdicts)


def _grader(kind: type[Grader], task: Task, case: Case, transcript: Transcript) -> Grader:
    """In a conversation, grades the latest reply that gives an answer. The very last may be only a goodbye."""
    if not (transcript.trial.user_turns and kind in _SINGLE_REPLY_GRADERS):
        return kind(task, case, transcript)
    graders = [kind(task, case, exchange) for exchange in reversed(transcript.exchanges())]
    if transcript.trial.outcome != "answered":
        return graders[0]
    return next((each for each in graders if each.grade({}).zero not in ("missing", "unreadable")), graders[0])


def _bounds(score: Score) -> tuple[float, float]:
    return (score.value or 0, score.value or 0) if score.sure else score.bounds or (0, 100)


def _combined(values: Sequence[float]) -> float:
    """The product, so that good prose never makes up for wrong figures. A negative score is returned as it is."""
    if not values:
        raise ValueError("a case has no grader that gives a score")
    return min(values) if min(values) < 0 or len(values) == 1 else math.prod(values) / 100 ** (len(values) - 1)


def _summary(scores: Sequence[Score]) -> str:
    """What went wrong comes first."""
    lines = [score.summary for score in sorted(scores, key=lambda score: score.value != 0) if score.summary]
    return "; ".join(line.removesuffix(".") for line in lines) if len(lines) > 1 else lines[0]
