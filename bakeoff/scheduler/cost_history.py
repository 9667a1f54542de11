"""Predicts what a model's next call and next trial will cost, from those so far."""

import math
from collections import defaultdict

_BAND_RATIO = 1.15
# The worst case is the highest cost so far, times (headroom + early headroom / count). The early part is large because
# the first few may all have been cheap.
_CALL_HEADROOM, _EARLY_CALL_HEADROOM = 5, 60
_TRIAL_HEADROOM, _EARLY_TRIAL_HEADROOM = 1.5, 20


class Costs:
    def __init__(self) -> None:
        self.count = 0
        self.highest = 0.0
        self._total = 0.0

    def add(self, cost_usd: float) -> None:
        self.count += 1
        self.highest = max(self.highest, cost_usd)
        self._total += cost_usd

    @property
    def mean(self) -> float | None:
        return self._total / self.count if self.count else None


class TrialCosts(Costs):
    def worst(self, highest_open: float) -> float:
        """Short trials end first, so what an open one has paid so far counts too."""
        return max(self.highest, highest_open) * (_TRIAL_HEADROOM + _EARLY_TRIAL_HEADROOM / max(1, self.count))


class CallCosts(Costs):
    """A call costs more as its conversation grows, so costs are also kept by bands of request size."""

    def __init__(self) -> None:
        super().__init__()
        self._bands: dict[int, Costs] = defaultdict(Costs)

    def add_sized(self, request_size: int, cost_usd: float) -> None:
        self.add(cost_usd)
        self._bands[_band(request_size)].add(cost_usd)

    def expected(self, request_size: int) -> float | None:
        """Not scaled up for a larger request, since most of a call's cost may be its output."""
        return self._bands[self._nearest(_band(request_size))].mean if self._bands else self.mean

    def worst(self, request_size: int) -> float:
        band = _band(request_size)
        scaled = (self.expected(request_size) or 0) * _BAND_RATIO ** max(0, band - self._nearest(band))
        return max(scaled, self.highest) * (_CALL_HEADROOM + _EARLY_CALL_HEADROOM / max(1, self.count))

    def _nearest(self, band: int) -> int:
        return max((seen for seen in self._bands if seen <= band), default=min(self._bands, default=band))


def _band(request_size: int) -> int:
    return int(math.log(max(1, request_size), _BAND_RATIO))
