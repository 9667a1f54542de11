"""A trial's usage, from its steps."""

from collections.abc import Sequence
from typing import Any

from bakeoff.domain.trial import CostSource, Usage

_LEAST_EXACT_FIRST: tuple[CostSource, ...] = ("list", "config", "reported", "billed")
_AMOUNTS = [name for name in Usage.model_fields if name != "cost_source"]


def total_usage(parts: Sequence[Usage]) -> Usage:
    """One unknown part makes a sum unknown, and so does having no part."""
    sums: dict[str, Any] = {}
    for name in _AMOUNTS:
        amounts = [getattr(part, name) for part in parts]
        if amounts and None not in amounts:
            sums[name] = sum(amounts)
    if "cost_usd" in sums:
        sources = {part.cost_source for part in parts}
        sums["cost_source"] = next((source for source in _LEAST_EXACT_FIRST if source in sources), None)
    return Usage(**sums)
