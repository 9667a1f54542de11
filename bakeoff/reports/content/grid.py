"""The grid of each model's score on each case, with signs for overrides, unsure grades and the like."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest

GRID_SIGNS = {
    "!": "failed a blocking check",
    "?": "unfinished, in one repeat or all",
    "~": "an unsure grade",
    "†": "answered by another model",
    "*": "overridden by a user",
    "–": "not run, or cut short",
}


def blocking_failures(result: Result) -> list[str]:
    checks = result.grade.checks if result.grade else ()
    return [check.name for check in checks if check.blocking and check.passed is False]


class GridCell(NamedTuple):
    """One model on one case."""

    results: tuple[Result, ...]  # one for each repeat that has a record
    score: float | None
    signs: str

    @property
    def text(self) -> str:
        if self.score is None:
            return self.signs
        # Only full marks may read as 100, and only none as 0.
        shown = min(max(round(self.score), 1), 99) if 0 < self.score < 100 else round(self.score)
        return f"{shown}{self.signs}"

    @property
    def shade(self) -> str:
        """Its class in the page. A full score is green only if nothing casts doubt on it."""
        if "!" in self.signs:
            return "blocked"
        if self.score is None or self.signs.strip("*"):
            return "none" if self.score is None else "doubt"
        return "s4" if self.score >= 100 else "s0" if self.score <= 0 else f"s{1 + int(self.score * 3 / 100)}"


class GridRow(NamedTuple):
    case: str
    cells: tuple[GridCell, ...]  # in the leaderboard's order

    @property
    def spread(self) -> float:
        """How far the models differ. A failed blocking check counts as a score of 0."""
        scores = [0 if "!" in cell.signs else cell.score for cell in self.cells if cell.score is not None]
        mean = fmean(scores) if scores else 0
        return sum((score - mean) ** 2 for score in scores)


def build_grid(manifest: Manifest, board: Leaderboard, results: Sequence[Result]) -> tuple[GridRow, ...]:
    cells: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.repeat):
        cells[result.case, result.model].append(result)
    # What a race chose not to run is not unfinished, and an import plans nothing.
    planned = manifest.options.repeats * (manifest.origin != "import")
    due = {row.model: planned * (row.status == "incomplete") for row in board.rows}
    return tuple(
        GridRow(case.id, tuple(_cell(cells[case.id, model], repeats) for model, repeats in due.items()))
        for case in manifest.cases
    )


def _cell(results: Sequence[Result], repeats_due: int) -> GridCell:
    if not results:
        return GridCell((), None, "–")
    scores = [result.task for result in results if result.task is not None]
    applies = {
        "!": any(map(blocking_failures, results)),
        "?": len(scores) < max(len(results), repeats_due),
        "~": not all(result.sure for result in results),
        "†": any(result.substitute for result in results),
        "*": any(result.override is not None for result in results),
    }
    return GridCell(tuple(results), fmean(scores) if scores else None, "".join(filter(applies.get, applies)))
