"""Leaderboard: rows, ranks and the recommendation. Its fields are the public JSON."""

from typing import Literal

from bakeoff.domain.base import Frozen

Interval = tuple[float, float]


class Row(Frozen):
    rank: int
    model: str
    vendor: str | None
    task: float | None
    task_ci: Interval | None
    depth: float | None
    cost_points: float | None
    cost_usd: float | None
    cost_ci: Interval | None
    speed_points: float | None
    seconds: float | None
    seconds_ci: Interval | None
    input_tokens: float | None
    output_tokens: float | None
    steps: float | None
    trials: int
    errors: int
    status: Literal["complete", "incomplete", "stopped"]
    frontier: bool
    recommend: Literal["default", "extra-depth", "neither"]
    reason: str
    note: str
    tags: dict[str, float]


class Leaderboard(Frozen):
    run: str
    complete: bool
    default: str | None
    provisional: bool
    spend_usd: float
    judge_usd: float
    rows: tuple[Row, ...]
    recommendation: str  # one sentence
    confidence: tuple[str, ...]  # how sure it is, in plain words
    limits: tuple[str, ...]
