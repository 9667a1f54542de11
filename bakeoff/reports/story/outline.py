"""What a report tells, whether as a page or as Markdown."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.phrases import counted
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.figures import dollars
from bakeoff.store.run import Run

_GRID_SIGNS = {"?": "unfinished", "–": "not run, or cut short", "*": "overridden by a user"}


class GridCell(NamedTuple):
    """One model on one case."""

    results: tuple[Result, ...]  # one for each repeat that has a record

    @property
    def score(self) -> float | None:
        scores = [result.task for result in self.results if result.task is not None]
        return fmean(scores) if scores else None

    @property
    def text(self) -> str:
        score = self.score
        if score is None:
            return "?" if self.results else "–"
        # Only full marks may read as 100, and only none as 0.
        shown = min(max(round(score), 1), 99) if 0 < score < 100 else round(score)
        return f"{shown}{'*' * any(result.override is not None for result in self.results)}"


class GridRow(NamedTuple):
    case: str
    cells: tuple[GridCell, ...]  # in the leaderboard's order

    @property
    def spread(self) -> float:
        scores = [score for cell in self.cells if (score := cell.score) is not None]
        mean = fmean(scores) if scores else 0
        return sum((score - mean) ** 2 for score in scores)


@dataclass(frozen=True)
class Story:
    run: Run
    board: Leaderboard
    grid: tuple[GridRow, ...]

    @property
    def subject(self) -> str:
        names = [task.name for task in self.run.manifest.tasks]
        return ", ".join(names) if 0 < len(names) < 4 else counted(len(names), "task") if names else "imported results"

    @property
    def facts(self) -> list[str]:
        manifest = self.run.manifest
        created = datetime.fromisoformat(manifest.created)
        return [
            f"{created.day} {created:%B %Y}",
            counted(len(manifest.models), "model"),
            counted(len(manifest.cases), "case"),
            counted(sum(row.trials for row in self.board.rows), "trial"),
            *([f"judged by {manifest.judge.name}"] if manifest.judge else []),
        ]

    @property
    def notices(self) -> list[tuple[str, str]]:
        """What a reader must know before believing the recommendation."""
        manifest, board = self.run.manifest, self.board
        planned = len(manifest.cases) * manifest.options.repeats
        notices = [
            (manifest.origin == "demo", "Scripted", "These are scripted stand-ins, and say nothing of any real model."),
            (manifest.origin == "import", "Imported", "Another tool ran and scored these trials."),
            (not board.complete, "Incomplete", "Some trials have no score. They are left out, never counted as 0."),
            (
                manifest.race and any(row.trials < planned for row in board.rows),
                "Raced",
                "To save money, trials that were unlikely to change the default were not run. The models' figures, "
                "the default's too, may cover different cases; the notes say how many.",
            ),
        ]
        return [(title, text) for applies, title, text in notices if applies]

    @property
    def grid_signs(self) -> list[tuple[str, str]]:
        used = {cell.text[-1] for row in self.grid for cell in row.cells}
        return [(sign, meaning) for sign, meaning in _GRID_SIGNS.items() if sign in used]

    @property
    def limits(self) -> list[str]:
        return [
            *self.board.limits,
            "The scores speak for these cases. Other questions may rank the models differently.",
        ]

    @property
    def provenance(self) -> str:
        manifest = self.run.manifest
        paid = self.board.spend_usd and manifest.origin == "run"
        spend = f", for a known spend of {dollars(self.board.spend_usd)}" if paid else ""
        return f"Run {manifest.id}, made with bakeoff {manifest.bakeoff_version}{spend}."

    def most_telling(self, count: int) -> list[GridRow]:
        """The cases on which the models differ most, in the run's order."""
        if count >= len(self.grid):
            return list(self.grid)
        kept = {row.case for row in sorted(self.grid, key=lambda row: -row.spread)[:count]}
        return [row for row in self.grid if row.case in kept]


def tell(run: Run, policy: Policy) -> Story:
    results = read_results(run)
    board = build_leaderboard(run.manifest, results, run.spend(), policy)
    cells: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.repeat):
        cells[result.case, result.model].append(result)
    grid = tuple(
        GridRow(case.id, tuple(GridCell(tuple(cells[case.id, row.model])) for row in board.rows))
        for case in run.manifest.cases
    )
    return Story(run, board, grid)
