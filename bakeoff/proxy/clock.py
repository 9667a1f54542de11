"""A trial's seconds under an agent: the agent's own work and its models' replies, and none of our waiting."""

from time import perf_counter


class TrialClock:
    """Runs from the agent's first call.

    A reply sets it to when that reply would have come, had its call gone straight to the model. So queueing, back-off
    and translation are left out, and calls made in parallel count once.
    """

    def __init__(self) -> None:
        self._reading = 0.0
        self._since: float | None = None

    @property
    def is_running(self) -> bool:
        return self._since is not None

    def read(self, at: float | None = None) -> float:
        return self._reading + (0 if self._since is None else max(0, (at or perf_counter()) - self._since))

    def start(self) -> None:
        if self._since is None:
            self._since = perf_counter()

    def replied(self, reading: float) -> None:
        if self._since is not None:
            self._reading, self._since = max(self._reading, reading), perf_counter()

    def stop(self, at_reading: float | None) -> None:
        """`at_reading` winds it back to the agent's answer, so that what came after, such as exiting, is left out."""
        now = self.read()
        self._reading, self._since = now if at_reading is None else min(at_reading, now), None
