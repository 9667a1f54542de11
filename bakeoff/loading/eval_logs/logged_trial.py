"""One trial in another tool's log, in the form that each log reader gives."""

import math
from typing import NamedTuple


class LoggedTrial(NamedTuple):
    id: str  # the same in every copy of the log
    model: str
    setup: str  # tells apart the ways in which one model was run on the same cases
    suite: str
    case: str
    content: str  # tells apart cases of one name
    score: float | None  # on the tool's scale; None if it gave none
    tags: tuple[str, ...] = ()
    cost_usd: float | None = None
    seconds: float | None = None
    steps: int | None = None
    input_tokens: int | None = None  # the cached ones included
    cached_tokens: int | None = None
    output_tokens: int | None = None


def number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def tags_of(metadata: dict[str, object] | None) -> tuple[str, ...]:
    """Short text values, which is what categories look like."""
    return tuple(
        f"{key}:{value}" for key, value in (metadata or {}).items() if isinstance(value, str) and 0 < len(value) <= 40
    )
