"""Grade: points, with the evidence for each."""

from typing import Literal

from bakeoff.domain.base import Frozen
from bakeoff.domain.trial import Canvas, OfTrial

ZeroKind = Literal["wrong", "missing", "unreadable"]


class RuleResult(Frozen):
    kind: Literal["tier", "zero_if", "depth"]
    name: str
    points: float
    met: bool
    evidence: tuple[str, ...] = ()  # "April 2025: submissions stated 41, source 43"
    more_evidence: int = 0  # lines past those kept; `show` marks every cell


class TableGrade(Frozen):
    """How an answer fares against a rubric's truth tables."""

    task: float
    depth: float
    tier: str | None = None  # the one that gave the task score
    zero: ZeroKind | None = None  # set exactly when the task score is 0
    summary: str  # one line for a note; it names the first wrong cell
    rules: tuple[RuleResult, ...] = ()
    remarks: tuple[str, ...] = ()  # reported, not scored: a wrong total, prose that was not checked


class CheckResult(Frozen):
    name: str
    blocking: bool
    passed: bool | None  # None while its verdict is missing


class Grade(OfTrial):
    judge: str | None = None
    task: float | None  # None while a verdict is missing; with criteria it may be below 0
    depth: float = 0
    summary: str
    tables: TableGrade | None = None
    met: tuple[bool | None, ...] = ()  # one for each of the rubric's criteria
    tag_scores: dict[str, float] = {}  # by criterion tag, where the case has positive points on it
    checks: tuple[CheckResult, ...] = ()
    missing_verdicts: int = 0


class Verdict(OfTrial):
    """One reply from a judge, stored whether or not it could be read."""

    judge: str
    question: str  # a digest of what was asked, so that a changed rubric reuses what still applies
    readable: bool
    replied: bool = True  # False: the call failed for good, and `explanation` says how
    met: bool | None = None
    explanation: str = ""
    figures: tuple[Canvas, ...] = ()  # copied out of the answer's prose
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
