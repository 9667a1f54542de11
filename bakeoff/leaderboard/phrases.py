"""The small pieces that the leaderboard's sentences share."""

from collections.abc import Sequence

FAILURES = {
    "out_of_steps": "ran out of steps",
    "out_of_time": "ran out of time",
    "context_overflow": "overflowed its context",
    "refusal": "refused",
    "empty": "gave an empty answer",
}


def counted(count: float, noun: str) -> str:
    """1 case, 2,000 cases, 0.5 points."""
    shown = f"{count:,.1f}" if count >= 0.095 or count == 0 else f"{count:.1g}"
    shown = shown.removesuffix(".0")
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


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


def shortened(text: str, most: int = 240) -> str:
    text = " ".join(text.split()).rstrip(".")
    return text if len(text) <= most else text[: most - 1] + "…"
