"""Gathers a run's leaderboard, results and grid into a Report, for the page and the Markdown to render."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.leaderboard.repricing import score_today
from bakeoff.reports.content.grid import GRID_SIGNS, GridRow, build_grid
from bakeoff.reports.content.notices import notices
from bakeoff.reports.figures import dollars
from bakeoff.store.reader import Run
from bakeoff.values.phrases import counted


@dataclass(frozen=True)
class Report:
    run: Run
    board: Leaderboard
    results: Sequence[Result]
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

    @cached_property
    def notices(self) -> list[tuple[str, str]]:
        """What a reader must know before believing the recommendation, each with a title."""
        return list(notices(self.run, self.board, self.results))

    @property
    def grid_signs(self) -> list[tuple[str, str]]:
        used = {sign for row in self.grid for cell in row.cells for sign in cell.signs}
        return [(sign, meaning) for sign, meaning in GRID_SIGNS.items() if sign in used]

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

    def most_divisive(self, count: int) -> list[GridRow]:
        """The cases on which the models differ most, in the run's order."""
        if count >= len(self.grid):
            return list(self.grid)
        kept = {row.case for row in sorted(self.grid, key=lambda row: -row.spread)[:count]}
        return [row for row in self.grid if row.case in kept]


def build_report(run: Run, policy: Policy, config: Path | None = None, *, reprice: bool = False) -> Report:
    board, results = score_today(run, policy, config=config, reprice=reprice)
    return Report(run, board, results, build_grid(run.manifest, board, results))
