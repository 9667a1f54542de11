"""Formats dollars, seconds, tokens and points. Unknown is a dash, never 0."""

import math

from bakeoff.values.phrases import money

UNKNOWN = "–"


def dollars(value: float | None) -> str:
    return UNKNOWN if value is None else money(value)


def seconds(value: float | None) -> str:
    """0.004s, 0.25s, 34.3s."""
    if value is None:
        return UNKNOWN
    return f"{value:.{3 if 0 < value < 0.0095 else 2 if 0 < value < 0.095 else 1}f}s"


def tokens(value: float | None) -> str:
    """850, 3.1k, 1.2M."""
    if value is None:
        return UNKNOWN
    if value < 999.5:
        return f"{value:.0f}"
    return f"{value / 1e3:.1f}k" if value < 999_950 else f"{value / 1e6:.1f}M"


def points(value: float | None) -> str:
    """40, 74.7. Only a full score shows as 100, and only nothing as 0."""
    if value is None:
        return UNKNOWN
    shown, exact = round(value, 1), round(value, 9)
    if shown in (0, 100) and shown != exact:
        shown += math.copysign(0.1, exact - shown)
    return f"{shown + 0.0:.1f}".removesuffix(".0")


def whole_points(value: float | None) -> str:
    """Cost and speed points, rounded as the rank rounds them."""
    return UNKNOWN if value is None else str(round(round(value, 9)))


def points_range(interval: tuple[float, float] | None) -> str:
    """48–100, rounded outward so that it never claims more than the interval does."""
    if interval is None:
        return UNKNOWN
    return f"{math.floor(round(interval[0], 9))}–{math.ceil(round(interval[1], 9))}"


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{points(100 * share)}%"
