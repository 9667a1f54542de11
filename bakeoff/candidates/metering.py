"""A trial's usage, from its steps."""

from collections.abc import Sequence
from typing import Any

from bakeoff.domain.trial import CostSource, Usage

_LEAST_EXACT_FIRST: tuple[CostSource, ...] = ("list", "config", "reported", "billed")
_AMOUNTS = [name for name in Usage.model_fields if name != "cost_source"]
# Each share of a count, which Gemini and vLLM leave out when it is 0.
_SHARE_OF = {"cached_tokens": "input_tokens", "cache_write_tokens": "input_tokens", "reasoning_tokens": "output_tokens"}


def total_usage(parts: Sequence[Usage]) -> Usage:
    """One unknown part makes a sum unknown, and so does having no part. A share is unknown if no part states it."""
    sums: dict[str, Any] = {}
    for name in _AMOUNTS:
        amounts = [getattr(part, name) for part in parts]
        if amounts and None not in amounts:
            sums[name] = sum(amounts)
    for share, whole in _SHARE_OF.items():
        if share not in sums and whole in sums:
            stated = [count for part in parts if (count := getattr(part, share)) is not None]
            sums[share] = sum(stated) if stated else None
    if "cost_usd" in sums:
        sources = {part.cost_source for part in parts}
        sums["cost_source"] = next((source for source in _LEAST_EXACT_FIRST if source in sources), None)
    return Usage(**sums)
