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

    @property
    def gated(self) -> bool:
        return (self.min_task, self.max_cost, self.max_seconds) != (None, None, None)

    def chooses_like(self, other: "Policy") -> bool:
        """Whether the two differ only in what is shown, and so always name the same default."""
        shown = {"baseline", "calls_per_month"}
        return self.model_dump(exclude=shown) == other.model_dump(exclude=shown)
