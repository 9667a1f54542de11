"""The items that `review` lists. The fields are its public JSON."""

from typing import Literal

from bakeoff.domain.base import Cell, Frozen
from bakeoff.domain.rubric import Truth


class ProposedTruth(Frozen):
    """An answer to a case's question, and the models that gave it."""

    by: tuple[str, ...]
    sql: str | None = None
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    answer: str = ""  # where there are no rows
    fault: str = ""  # why its query fails, or would grade unfairly
    choice: str | None = None  # the choice that takes it; None if it can't be the truth

    @classmethod
    def of(cls, truth: Truth, by: tuple[str, ...], fault: str = "") -> "ProposedTruth":
        return cls(by=by, sql=truth.sql, columns=truth.columns, rows=truth.rows, fault=fault)


class _Item(Frozen):
    id: str
    case: str
    prompt: str
    why: str
    choices: tuple[str, ...]


class TruthItem(_Item):
    """A case that waits for a truth, or one whose truth the models agree is wrong."""

    kind: Literal["draft", "truth"]
    task: str  # its file
    place: str  # where the case is written
    current: ProposedTruth | None = None
    offers: tuple[ProposedTruth, ...]


class GradeItem(_Item):
    kind: Literal["grade"] = "grade"
    model: str
    repeat: int  # from 1
    answer: str
    read: str  # what code took as the answer
    score: float  # the guess
    bounds: tuple[float, float]
    could_change_default: bool


Item = TruthItem | GradeItem
