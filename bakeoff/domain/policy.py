"""The user's rules for choosing a default."""

from collections.abc import Sequence
from typing import Literal

from bakeoff.domain.base import Frozen, omitted_if
from bakeoff.domain.names import spelled_as
from bakeoff.errors import InputError


class Policy(Frozen):
    margin: float = 2
    prefer: Literal["cost", "speed"] = "cost"
    baseline: Literal["all", "correct"] = "all"
    min_task: float | None = None
    max_cost: float | None = None
    max_seconds: float | None = None
    calls_per_month: int | None = None
    current: str | None = omitted_if(None)  # the model in production

    @property
    def gated(self) -> bool:
        return (self.min_task, self.max_cost, self.max_seconds) != (None, None, None)

    def chooses_like(self, other: "Policy") -> bool:
        """Whether the two differ only in what is shown, and so always name the same default."""
        shown = {"baseline", "calls_per_month", "current"}
        return self.model_dump(exclude=shown) == other.model_dump(exclude=shown)


def current_among(typed: str | None, models: Sequence[str]) -> str | None:
    """The model in production, as the run spells it."""
    if typed is None:
        return None
    if (name := spelled_as(typed.strip(), models)) not in models:
        raise InputError(
            f"--current {typed!r} is not one of the run's models: {', '.join(models)}. "
            "Name one of them, or run that model too."
        )
    return name
