"""Reading JSON that a provider wrote, where any field may be missing or of another type."""

import math
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import Any

MAX_NESTING = 64


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested more than {MAX_NESTING} levels deep")


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path of keys and positions, or None."""
    for part in path:
        if isinstance(value, dict):
            value = value.get(part)
        elif isinstance(value, list) and isinstance(part, int) and part < len(value):
            value = value[part]
        else:
            return None
    return value


def fields_of(value: Any) -> dict[str, Any]:
    """The value if it is a JSON object, or else an empty one."""
    return value if isinstance(value, dict) else {}


def amount(*values: object) -> float | None:
    """The first that is a finite number of 0 or more. Gateways send some as text."""
    for value in values:
        if value is not None and isinstance(value, int | float | str) and not isinstance(value, bool):
            try:
                number = float(value)
            except (ValueError, OverflowError):
                continue
            if 0 <= number < math.inf:
                return number
    return None


def timestamp(http_date: str) -> float | None:
    try:
        return mktime_tz(parts) if (parts := parsedate_tz(http_date)) else None
    except (ValueError, OverflowError):
        return None


def storable(value: Any, redact: Callable[[str], str], levels: int = MAX_NESTING) -> Any:
    """A copy that is valid JSON and holds no key. NaN and infinity become null."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if not isinstance(value, (list, dict)):
        return value
    if not levels:
        raise TooDeepError
    if isinstance(value, list):
        return [storable(item, redact, levels - 1) for item in value]
    return {redact(key): storable(item, redact, levels - 1) for key, item in value.items()}
