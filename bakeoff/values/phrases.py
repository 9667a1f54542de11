"""Writes counts, money, lists and changes for use in sentences."""

import math
from collections.abc import Sequence

from bakeoff.values.words import shortened

FAILURES = {
    "out_of_steps": "ran out of steps",
    "out_of_time": "ran out of time",
    "context_overflow": "overflowed its context",
    "refusal": "refused",
    "empty": "gave an empty answer",
    "crashed": "made the agent fail",
}
# The cause, and its fix.
MISHAPS = {
    "cut_off": "cut off by the token limit: raise max_tokens in the model's params, or a local server's context size",
    "call_as_text": "a tool call written as text, so it was not run: turn on tool calling in the model's server",
}


def counted(count: float, noun: str, plural: str = "") -> str:
    """1 case, 2,000 cases, 0.5 points."""
    shown = f"{count:,.1f}" if count >= 0.095 or count == 0 else f"{count:.1g}"
    shown = shown.removesuffix(".0")
    return f"{shown} {noun if shown == '1' else plural or noun + 's'}"


def money(value: float) -> str:
    """$0.00028, $0.009, $0.150, $12.40, $1,250."""
    if value <= 0:
        return "$0"
    if value < 0.01:
        two_digits = f"{value:.{1 - math.floor(math.log10(value))}f}"
        return "$" + two_digits.rstrip("0").ljust(len("0.000"), "0")
    return f"${value:,.{3 if value < 0.9995 else 2 if value < 999.995 else 0}f}"


def change(points: float, interval: tuple[float, float] | None) -> str:
    """+1.5 points (95%: -0.4 to +3.2)."""

    def signed(value: float) -> str:
        return f"{value:+.1f}" if round(value, 1) else "0"

    return f"{signed(points)} points" + (f" (95%: {signed(interval[0])} to {signed(interval[1])})" if interval else "")


def exact(value: float) -> str:
    """A figure that the user set, or is to set: 2, 0.25, 0.00001."""
    return f"{value:,.12f}".rstrip("0").rstrip(".")


def exact_points(value: float) -> str:
    return f"{exact(value)} point{'s' * (value != 1)}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """a, b and c; past `most`, the rest are counted."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def multiple(ratio: float) -> str:
    """28, 2.5, 1.04."""
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{round(ratio, 1 if ratio >= 1.1 else 2):g}"


def share_of(part: float | None, whole: float | None) -> str | None:
    """1/28 or 80%; None unless the part is known and clearly the smaller."""
    if not part or not whole or part > 0.99 * whole:
        return None
    return f"1/{whole / part:.0f}" if whole / part >= 4.5 else f"{part / whole:.0%}"


def excerpt(text: str, most: int = 240) -> str:
    """The text on one line with no full stop, to go inside a sentence."""
    return shortened(text, most).rstrip(".")
