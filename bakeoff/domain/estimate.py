"""The cost estimate of `run --dry-run`. Its fields are the public JSON."""

from bakeoff.domain.base import Frozen


class EstimateRow(Frozen):
    model: str
    trials: int
    earlier_trials: int
    estimate_usd: float | None


class Estimate(Frozen):
    cases: tuple[str, ...]
    repeats: int
    trials: int
    estimate_usd: float | None  # unknown if any row's is
    rows: tuple[EstimateRow, ...]
