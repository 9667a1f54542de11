"""Measures how late this process is to notice a reply, since that lateness lands in a model's seconds."""

import asyncio
from time import perf_counter

_FIRST_TICK, _LONGEST_TICK = 0.02, 0.2  # a short run needs its samples soon; a long one can wake less often
_TICK_GROWTH = 1.03
_TIMER_ROUNDING = 0.001  # the event loop sleeps in whole milliseconds
_WAKE_UPS_A_CALL = 2  # the reply is read on one turn of the loop, and handed to its caller on the next


class LagMeter:
    def __init__(self) -> None:
        self._watched = 0.0
        self._lateness_over_time = 0.0

    async def watch(self) -> None:
        tick = _FIRST_TICK
        while True:
            due = perf_counter() + tick
            await asyncio.sleep(tick)
            late = max(0, perf_counter() - due - _TIMER_ROUNDING)
            # The sample stands for its tick. A reply that came during the stall itself waited half of it.
            self._lateness_over_time += late * tick + late * late / 2
            self._watched += tick + late
            tick = min(tick * _TICK_GROWTH, _LONGEST_TICK)

    def seconds_over(self, calls: int) -> float:
        return calls * _WAKE_UPS_A_CALL * self._lateness_over_time / self._watched if self._watched else 0
