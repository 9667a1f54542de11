"""Measures how late this process is to notice a reply, since that lateness lands in a model's seconds."""

import asyncio
from time import perf_counter

from bakeoff.scheduler.estimates import Mean

_TICK = 0.05
_TIMER_ROUNDING = 0.001  # the event loop sleeps in whole milliseconds
_WAKE_UPS_A_CALL = 2  # the reply is read on one turn of the loop, and handed to its caller on the next


class LagMeter:
    def __init__(self) -> None:
        self._lateness = Mean()

    async def watch(self) -> None:
        while True:
            due = perf_counter() + _TICK
            await asyncio.sleep(_TICK)
            late = max(0, perf_counter() - due - _TIMER_ROUNDING)
            # A long stall stands for every tick that it swallowed, each of which would have waited less.
            while late > _TICK:
                self._lateness.add(late)
                late -= _TICK
            self._lateness.add(late)

    def seconds_over(self, calls: int) -> float:
        return calls * _WAKE_UPS_A_CALL * (self._lateness.value or 0)
