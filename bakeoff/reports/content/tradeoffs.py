"""Task score against cost, and against seconds: where each model stands, and which are on the frontier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bakeoff.domain.leaderboard import Interval, Leaderboard, Row
from bakeoff.reports.figures import dollars, points, seconds
from bakeoff.values.phrases import exact


class ModelPoint(NamedTuple):
    row: Row
    task: float
    value: float
    interval: Interval | None


@dataclass(frozen=True)
class Tradeoff:
    measure: str
    better: str
    unit: str  # a template for a round value
    figure: Callable[[float], str]
    rows: Sequence[tuple[Row, float | None, Interval | None]]

    @property
    def title(self) -> str:
        return f"Score against {self.measure}"

    @property
    def axis_name(self) -> str:
        return f"{self.measure.capitalize()} per trial"

    def tick(self, value: float) -> str:
        digits = exact(value)
        dimes = self.measure == "cost" and digits[-2:-1] == "."
        return self.unit.format(digits + "0" * dimes)

    @cached_property
    def positions(self) -> list[ModelPoint]:
        return [
            ModelPoint(row, row.task, value, interval)
            for row, value, interval in self.rows
            if row.task is not None and value is not None
        ]

    @cached_property
    def frontier(self) -> list[ModelPoint]:
        """From left to right, the complete models that score more than any before them."""
        frontier: list[ModelPoint] = []
        for position in sorted(self.positions, key=lambda each: (each.value, -each.task)):
            if position.row.status == "complete" and position.task > (frontier[-1].task if frontier else 0):
                frontier.append(position)
        return frontier

    @property
    def summary(self) -> str:
        if not self.positions:
            return f"No model has both a score and known {self.measure}."
        steps = [f"{each.row.model} ({points(each.task)} at {self.figure(each.value)})" for each in self.frontier]
        unknown = [row.model for row, value, _ in self.rows if row.task is not None and value is None]
        unscored = [row.model for row, _, _ in self.rows if row.task is None]
        sentences = [
            f"On the frontier, where nothing {self.better} scores as well: {', '.join(steps)}." if steps else "",
            f"Left out, {self.measure} unknown: {', '.join(unknown)}." if unknown else "",
            f"Left out, no score: {', '.join(unscored)}." if unscored else "",
        ]
        return " ".join(filter(None, sentences))


def tradeoffs(board: Leaderboard) -> tuple[Tradeoff, Tradeoff]:
    return (
        Tradeoff("cost", "cheaper", "${}", dollars, [(row, row.cost_usd, row.cost_ci) for row in board.rows]),
        Tradeoff("seconds", "faster", "{}s", seconds, [(row, row.seconds, row.seconds_ci) for row in board.rows]),
    )
