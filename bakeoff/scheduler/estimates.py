"""What a model's next call and next trial are expected to cost, from those so far."""

import math
from collections import defaultdict

_BAND_RATIO = 1.15
_HEADROOM = 2
_EARLY_HEADROOM = 60  # divided by the calls so far: the first few may all have been cheap ones


class Mean:
    def __init__(self) -> None:
        self._total = 0.0
        self._count = 0

    def add(self, value: float) -> None:
        self._total += value
        self._count += 1

    @property
    def value(self) -> float | None:
        return self._total / self._count if self._count else None


class CallCosts:
    """A call costs more as its conversation grows, so costs are kept by bands of request size."""

    def __init__(self) -> None:
        self._bands: dict[int, Mean] = defaultdict(Mean)
        self._dearest = 0.0
        self._count = 0

    def add(self, request_size: int, cost_usd: float) -> None:
        self._bands[_band(request_size)].add(cost_usd)
        self._dearest = max(self._dearest, cost_usd)
        self._count += 1

    def expected(self, request_size: int) -> float | None:
        """Not scaled up for a larger request, since most of a call's cost may be its output."""
        return self._bands[self._nearest(_band(request_size))].value if self._bands else None

    def worst(self, request_size: int) -> float:
        if not self._bands:
            return 0
        band = _band(request_size)
        scaled = (self.expected(request_size) or 0) * _BAND_RATIO ** max(0, band - self._nearest(band))
        return max(scaled, self._dearest) * (_HEADROOM + _EARLY_HEADROOM / self._count)

    def _nearest(self, band: int) -> int:
        return max((seen for seen in self._bands if seen <= band), default=min(self._bands))


def _band(request_size: int) -> int:
    return int(math.log(max(1, request_size), _BAND_RATIO))
