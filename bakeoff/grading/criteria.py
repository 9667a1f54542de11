"""Weighted criteria, each decided by a judge."""

from collections.abc import Iterator, Sequence

from bakeoff.domain.base import digest
from bakeoff.domain.grade import Evidence, Mark, Score
from bakeoff.domain.rubric import Criterion, Rubric
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import JsonObject
from bakeoff.grading.interface import Grader, JudgeQuestion, QuestionResult, UnreadableError, Verdicts, why_unanswered
from bakeoff.grading.prompts import QUOTING, quoted_transcript
from bakeoff.values.words import shortened

MAX_TRIES = 10

Judged = Sequence[tuple[Criterion, bool]]

_SYSTEM = f"""\
You decide whether an assistant's answer meets one criterion.

{QUOTING}

- Judge what the assistant said and did after the conversation's opening: its turns, its tool calls and its answer. \
Tables attached to the answer are part of it. To say that a thing was done is not to do it.
- "Met" means that what the criterion describes is true of the answer, whether that is good or bad. When a criterion \
describes a fault, such as "Invents a source", criteria_met is true if the answer has that fault and false if it \
does not. Never turn it into whether the answer is good.
- A criterion with several parts is met only if all of them hold.
- Examples after "such as", "for example" or "including" need not all appear.

Reply with one JSON object and nothing else. It has two keys: "explanation", a sentence or two on what in the answer \
decides it, and then "criteria_met", which is true or false."""


class CriteriaGrader(Grader):
    name = "criteria"

    def questions(self, verdicts: Verdicts) -> Sequence[JudgeQuestion]:
        return criterion_questions(self.transcript, [each.criterion for each in self.case.rubric.criteria])

    def grade(self, verdicts: Verdicts) -> Score:
        criteria = self.case.rubric.criteria
        met = tuple(is_met(each.criterion, verdicts) for each in criteria)
        if missing := [each.criterion for each, given in zip(criteria, met, strict=True) if given is None]:
            return self.score(None, why_missing(missing, verdicts), met=met, missing=tuple(map(criterion_id, missing)))
        judged = list(zip(criteria, map(bool, met), strict=True))
        tags = dict.fromkeys(tag for criterion in criteria if criterion.points > 0 for tag in criterion.tags)
        by_tag = {tag: _share([each for each in judged if tag in each[0].tags]) for tag in tags}
        return self.score(_share(judged), _summary(judged), met=met, tags=by_tag)

    def explain(self, score: Score, verdicts: Verdicts) -> Iterator[Evidence]:
        """Most points lost first."""
        judged = zip(self.case.rubric.criteria, score.met, strict=False)
        for criterion, met in sorted(judged, key=lambda each: 0 if each[1] is None else -points_lost(each[0], each[1])):
            mark: Mark
            if met is None:
                mark, outcome = "unknown", f"No verdict ({criterion.points:+g})"
            elif lost := points_lost(criterion, met):
                mark, outcome = "bad", f"Lost {lost:g} ({'it happened' if met else 'not met'})"
            else:
                mark, outcome = "good", f"{'Earned' if met else 'Avoided'} {criterion.points:g}"
            why = explanation(criterion.criterion, verdicts)
            yield Evidence(text=f"{outcome}: {criterion.criterion}", mark=mark, details=(why,))


def criterion_id(criterion: str) -> str:
    """The judge sees neither points nor tags, so its verdict is reused when they change."""
    return digest(["criterion", criterion])[:16]


def judged_criteria(rubric: Rubric) -> list[str]:
    """The text of each criterion and judged check, once."""
    checked = [check.criterion for check in rubric.checks if check.criterion]
    return list(dict.fromkeys([each.criterion for each in rubric.criteria] + checked))


def criterion_questions(transcript: Transcript, criteria: Sequence[str]) -> list[JudgeQuestion]:
    """The criterion comes last, so that a provider can cache the rest."""
    shown = quoted_transcript(transcript) if criteria else ""
    asking = "{}\n\nThe criterion: {}\n\nIs that true of the answer? Reply in JSON."
    return [
        JudgeQuestion(criterion_id(text), _SYSTEM, asking.format(shown, text), _read, MAX_TRIES) for text in criteria
    ]


def is_met(criterion: str, verdicts: Verdicts) -> bool | None:
    verdict = verdicts.get(criterion_id(criterion))
    return verdict.met if verdict else None


def explanation(criterion: str, verdicts: Verdicts) -> str:
    verdict = verdicts.get(criterion_id(criterion))
    return verdict.explanation if verdict and verdict.readable else why_unanswered(verdict)


def why_missing(criteria: Sequence[str], verdicts: Verdicts) -> str:
    return why_unanswered(next(filter(None, (verdicts.get(criterion_id(text)) for text in criteria)), None))


def points_lost(criterion: Criterion, met: bool) -> float:
    """A good thing that was left out, or a bad thing that happened."""
    return abs(criterion.points) if met == (criterion.points < 0) else 0


def _read(reply: JsonObject) -> QuestionResult:
    met = reply["criteria_met"]
    met = {"true": True, "false": False}.get(met.strip().lower()) if isinstance(met, str) else met
    if not isinstance(met, bool):
        raise UnreadableError('"criteria_met" must be true or false.')
    return QuestionResult(str(reply.get("explanation") or ""), met)


def _share(judged: Judged) -> float:
    """100 × points met / positive points, which may be below 0. With no positive points, it starts from 100."""
    possible = sum(max(0, each.points) for each, _ in judged) or -sum(each.points for each, _ in judged)
    return 100 * (possible - sum(points_lost(*each) for each in judged)) / possible if possible else 100


def _summary(judged: Judged) -> str:
    earned = sum(criterion.points for criterion, met in judged if met)
    line = f"{earned:g} of {sum(max(0, criterion.points) for criterion, _ in judged):g} points on criteria"
    worst, met = max(judged, key=lambda each: points_lost(*each))
    lost = f'; {"penalised for" if met else "missed"} "{shortened(worst.criterion)}"'
    return line + lost if points_lost(worst, met) else line
