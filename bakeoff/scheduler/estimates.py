"""What a model's next call and next trial are expected to cost, from those so far."""

import math
from collections import defaultdict

_BAND_RATIO = 1.15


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
        self.largest = 0.0

    def add(self, request_size: int, cost_usd: float) -> None:
        self._bands[_band(request_size)].add(cost_usd)
        self.largest = max(self.largest, cost_usd)

    def expected(self, request_size: int) -> float | None:
        if not self._bands:
            return None
        band = _band(request_size)
        nearest = max((seen for seen in self._bands if seen <= band), default=min(self._bands))
        return (self._bands[nearest].value or 0) * _BAND_RATIO ** max(0, band - nearest)


def _band(request_size: int) -> int:
    return int(math.log(max(1, request_size), _BAND_RATIO))
