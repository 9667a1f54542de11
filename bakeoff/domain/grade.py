"""Grade: points, with the evidence for each."""

from typing import Literal

from bakeoff.domain.base import Frozen, omitted_if
from bakeoff.domain.trial import JsonObject, OfTrial

ZeroKind = Literal["wrong", "missing", "unreadable"]
Mark = Literal["good", "bad", "neutral", "unknown"]


class Evidence(Frozen):
    """A line for a reader, such as a rule that was not met, with its supporting details."""

    text: str
    mark: Mark | None = None
    details: tuple[str, ...] = ()
    more: int = 0  # details past those kept


class CheckResult(Frozen):
    name: str
    blocking: bool
    passed: bool | None  # None while it is undecided


class Score(Frozen):
    """One grader's result for a trial."""

    grader: str
    version: int
    value: float | None  # out of 100; None if it has no part in the task score, or while a verdict is missing
    sure: bool = True  # False: the value is a guess
    summary: str  # one line for a note
    evidence: tuple[Evidence, ...] = ()
    # Only some graders set the rest.
    bounds: tuple[float, float] | None = omitted_if(None)  # of a guess, if they are not 0 and 100
    missing: tuple[str, ...] = omitted_if(())  # the questions without whose verdicts the trial has no score
    zero: ZeroKind | None = omitted_if(None)
    read: str = omitted_if("")  # what was taken as the answer
    read_by: str | None = omitted_if(None)  # a judge; None is code
    tier: str | None = omitted_if(None)
    depth: float = omitted_if(0)
    tags: dict[str, float] = omitted_if({})  # the score on a part, by that part's tag
    met: tuple[bool | None, ...] = omitted_if(())  # one for each of the rubric's criteria
    checks: tuple[CheckResult, ...] = omitted_if(())


class Grade(OfTrial):
    judge: str | None = None  # the one that the user named
    task: float | None  # None while a verdict is missing; with criteria it may be below 0
    bounds: tuple[float, float] | None = None  # while it is a guess: the least and the most that it could be
    summary: str
    scores: tuple[Score, ...]
    missing_verdicts: int = 0

    @property
    def sure(self) -> bool:
        return self.bounds is None

    @property
    def depth(self) -> float:
        return sum(score.depth for score in self.scores)

    @property
    def zero(self) -> ZeroKind | None:
        return next((score.zero for score in self.scores if score.zero), None)

    @property
    def tier(self) -> str | None:
        return next((score.tier for score in self.scores if score.tier), None)

    @property
    def met(self) -> tuple[bool | None, ...]:
        return tuple(met for score in self.scores for met in score.met)

    @property
    def checks(self) -> tuple[CheckResult, ...]:
        return tuple(check for score in self.scores for check in score.checks)

    @property
    def tag_scores(self) -> dict[str, float]:
        return {tag: value for score in self.scores for tag, value in score.tags.items()}


class Verdict(OfTrial):
    """One reply to a grader's question, stored whether or not it could be read."""

    judge: str | None  # None: code gave it, such as a user's function
    question: str  # a digest of what was asked, so that a changed rubric reuses what still applies
    readable: bool
    replied: bool = True  # False: the call failed for good, and `explanation` says how
    met: bool | None = None
    explanation: str = ""
    content: JsonObject = {}  # any more that the reply held, such as the rows that a judge copied out
    cost_usd: float | None = None


class Override(OfTrial):
    """A user's own score for a trial. With no score it withdraws an earlier one."""

    task: float | None
    reason: str


class CellComparison(Frozen):
    source: str | None  # None: the truth has no such row
    stated: str | None  # None: not stated
    status: Literal["right", "wrong", "missing", "gap"]


class RowComparison(Frozen):
    key: str
    status: Literal["stated", "missing", "extra"]
    cells: tuple[CellComparison, ...]  # one for each measure


class CanvasCell(Frozen):
    canvas: int  # a position in Answer.canvases
    row: int
    column: int


class TruthComparison(Frozen):
    """What an answer states beside one truth. Worked out on demand, never stored."""

    truth: str
    key: tuple[str, ...]
    measures: tuple[str, ...]
    rows: tuple[RowComparison, ...]
    wrong_canvas_cells: tuple[CanvasCell, ...] = ()
