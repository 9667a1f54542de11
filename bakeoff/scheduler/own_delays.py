"""Detects delays in this process that would count in a model's seconds: a suspend, and a lagging event loop."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

_HEARTBEAT = 0.5
_SHORTEST_GAP = 1.25
_BUSY_CPU = 0.3  # a gap with this many seconds of CPU was work that held the interpreter's lock, and no suspend

_FIRST_TICK, _LONGEST_TICK = 0.02, 0.5  # a short run needs its samples of lag soon; a long one can wake less often
_TICK_GROWTH = 1.03
_TIMER_ROUNDING = 0.001  # the event loop sleeps in whole milliseconds
_WAKE_UPS_A_CALL = 2  # the reply is read on one turn of the loop, and handed to its caller on the next


class _Clocks(NamedTuple):
    steady: float
    wall: float  # only this one runs while the machine sleeps
    cpu: float


def _now() -> _Clocks:
    return _Clocks(time.monotonic(), time.time(), time.process_time())


class SuspendDetector:
    """Notices when this process was not running: Ctrl-Z, a paused container, a sleeping laptop."""

    def __init__(self) -> None:
        self._beat: _Clocks | None = None
        self._woke = -math.inf

    @contextmanager
    def watched(self) -> Iterator[None]:
        """The heartbeat is a thread, so that a user's function that blocks the event loop is no suspend."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(_HEARTBEAT):
                self._check()

        self._beat = _now()
        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            self._beat = None

    def since(self, moment: float) -> bool:
        """Whether the process has been suspended since this reading of the monotonic clock."""
        # On waking, the event loop may run before the thread does. Reading the CPU clock is slow, so only then.
        if (last := self._beat) and max(time.monotonic() - last.steady, time.time() - last.wall) > _SHORTEST_GAP:
            self._check()
        return self._woke > moment

    def _check(self) -> None:
        if last := self._beat:
            now = _now()
            if max(now.steady - last.steady, now.wall - last.wall) > _SHORTEST_GAP and now.cpu - last.cpu < _BUSY_CPU:
                self._woke = now.steady
            self._beat = now


class LagMeter:
    """Measures how late the event loop is to notice a reply."""

    def __init__(self) -> None:
        self._watched = 0.0
        self._lateness_over_time = 0.0

    async def watch(self, is_timing: Callable[[], bool]) -> None:
        """Lateness while no call is being timed, as when an agent starts up, is in no model's seconds."""
        tick = _FIRST_TICK
        while True:
            due = time.perf_counter() + tick
            was_timing = is_timing()
            await asyncio.sleep(tick)
            if not was_timing:
                continue
            late = max(0, time.perf_counter() - due - _TIMER_ROUNDING)
            # Weighted by time: the sample stands for its tick. A reply during the delay waited half of it.
            self._lateness_over_time += late * tick + late * late / 2
            self._watched += tick + late
            tick = min(tick * _TICK_GROWTH, _LONGEST_TICK)

    def seconds_over(self, calls: int) -> float:
        return calls * _WAKE_UPS_A_CALL * self._lateness_over_time / self._watched if self._watched else 0
