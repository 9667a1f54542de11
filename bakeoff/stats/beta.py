"""Quantiles of the beta distribution. SciPy has them, but importing it takes longer than a leaderboard may."""

import math
from functools import lru_cache

_TINY = 1e-300


@lru_cache(maxsize=4096)
def beta_quantile(chance: float, a: float, b: float) -> float:
    """Newton's method, falling back on bisection whenever a step leaves the bracket."""
    log_scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    low, high, x = 0.0, 1.0, a / (a + b)
    for _ in range(200):
        front = math.exp(log_scale + a * math.log(x) + b * math.log1p(-x))
        # The continued fraction converges quickly only left of the mode; symmetry gives the rest.
        if x < (a + 1) / (a + b + 2):
            below = front * _continued_fraction(x, a, b) / a
        else:
            below = 1 - front * _continued_fraction(1 - x, b, a) / b
        low, high = (x, high) if below < chance else (low, x)
        step = (below - chance) * x * (1 - x) / max(front, _TINY)
        if abs(step) < 1e-10 * min(x, 1 - x) or high - low < 1e-14:
            break
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def _continued_fraction(x: float, a: float, b: float) -> float:
    """Of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1) or _TINY)
    value = d
    for m in range(1, 10_000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            d = 1 / (1 + term * d or _TINY)
            c = 1 + term / c or _TINY
            value *= c * d
        if abs(c * d - 1) < 1e-13:
            break
    return value
