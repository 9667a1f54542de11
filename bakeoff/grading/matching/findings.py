"""Findings: all that an answer states about one truth, right and wrong."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.matching.truth_index import TruthIndex

_LONGEST_QUOTE = 80

Position = tuple[int, int, int]  # a canvas, a row and a column


class Fault(NamedTuple):
    """A contradiction of the truth."""

    message: str  # empty for a wrong cell, which is described only if it is shown
    row: int | None = None  # None: the truth has no such row
    measure: Measure | None = None  # None: it is the row itself, or its place, that is wrong
    stated: str = ""
    cell: Position | None = None


@dataclass
class Findings:
    index: TruthIndex
    named: set[int] = field(default_factory=set)  # the rows whose key is stated
    right: dict[Measure, dict[int, Cell]] = field(init=False)
    faults: list[Fault] = field(default_factory=list)
    extra: dict[str, dict[Measure, tuple[str, bool]]] = field(default_factory=dict)  # by key: each cell, and if a gap
    remarks: list[str] = field(default_factory=list)
    read_sentence: bool = False

    def __post_init__(self) -> None:
        self.right = {measure: {} for measure in self.index.measures}

    def wrong_cell(self, row: int, measure: Measure, stated: str, cell: Position | None = None) -> None:
        self.faults.append(Fault("", row, measure, stated, cell))

    def describe(self, fault: Fault) -> str:
        if fault.message or fault.row is None or fault.measure is None:
            return fault.message
        key = quote(self.index.show(self.index.row_keys[fault.row]))
        wrong = f"{fault.measure.name} stated {quote(fault.stated)}, source {fault.measure.show(fault.row)}"
        return f"{key}: {wrong}" if key else wrong

    def is_stated(self, row: int, measure: Measure) -> bool:
        """A blank in the truth needs no stating."""
        return row in self.right[measure] or (row in self.named and measure.sources[row] is None)


def quote(text: str) -> str:
    text = " ".join(text[: 2 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
