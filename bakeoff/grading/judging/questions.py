"""The questions that a trial needs a judge for, and the verdicts that settle them."""

from collections.abc import Iterable
from typing import NamedTuple

from bakeoff.domain.base import digest
from bakeoff.domain.grade import Verdict
from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer


class Shape(NamedTuple):
    """All that a judge is told of a truth: the names of its columns."""

    key: tuple[str, ...]
    measures: tuple[str, ...]


class ProseQuestion(NamedTuple):
    prose: str
    shapes: tuple[Shape, ...]

    @property
    def id(self) -> str:
        return digest(["figures", self.shapes])[:16]


def criterion_id(criterion: str) -> str:
    """The judge sees neither points nor tags, so its verdict stands when they change."""
    return digest(["criterion", criterion])[:16]


def judged_criteria(rubric: Rubric) -> list[str]:
    """The text of each criterion and judged check, once."""
    checked = [check.criterion for check in rubric.checks if check.criterion]
    return list(dict.fromkeys([each.criterion for each in rubric.criteria] + checked))


def prose_question(answer: Answer, rubric: Rubric) -> ProseQuestion | None:
    """None when the prose can hold nothing that the table grader does not read for itself."""
    truths = rubric.truth.values()
    if all(len(truth.rows) == 1 for truth in truths):
        return None
    from bakeoff.grading.tables import unread_prose  # slow to import, and criteria alone have no need of it

    prose = unread_prose(answer.text).strip()
    in_words = any(not {"integer", "number"} & set(truth.kinds) or not truth.measures for truth in truths)
    if not prose or not (in_words or any(character.isdigit() for character in prose)):
        return None
    return ProseQuestion(prose, tuple(dict.fromkeys(Shape(truth.key, truth.measures) for truth in truths)))


def settled(verdicts: Iterable[Verdict], judge: str | None) -> dict[str, Verdict]:
    """By question: this judge's first readable verdict, or else its last failure."""
    found: dict[str, Verdict] = {}
    for verdict in verdicts:
        earlier = found.get(verdict.question)
        if verdict.judge == judge and not (earlier and earlier.readable):
            found[verdict.question] = verdict
    return found
