"""The user's rules for choosing a default."""

from typing import Literal

from bakeoff.domain.base import Frozen


class Policy(Frozen):
    margin: float = 2
    prefer: Literal["cost", "speed"] = "cost"
    baseline: Literal["all", "correct"] = "all"
    min_task: float | None = None
    max_cost: float | None = None
    max_seconds: float | None = None
    calls_per_month: int | None = None
