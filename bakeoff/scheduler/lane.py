"""One model's share of the run: how many calls it may have at once, what they cost, and whether it is stopped."""

from dataclasses import dataclass, field
from time import monotonic

from bakeoff.domain.trial import TrialKey
from bakeoff.scheduler.estimates import CallCosts, TrialCosts

_FEWEST_OUTAGES_TO_STOP = 5


@dataclass(eq=False)
class Lane:
    name: str
    ceiling: int
    by_judge: bool = False
    in_flight: int = 0
    open_trials: int = 0
    started_trials: int = 0
    halted: str | None = None
    failing: bool = False  # its latest attempt ended in an error
    call_costs: CallCosts = field(default_factory=CallCosts)
    trial_costs: TrialCosts = field(default_factory=TrialCosts)
    prepaid: dict[TrialKey, float] = field(default_factory=dict)  # the stored steps of trials yet to be taken up

    def __post_init__(self) -> None:
        self._allowance = float(self.ceiling)
        self.share = self.ceiling  # its limit while it is failing, so that slow failures can't take every place
        self._narrowed_at = 0.0
        self._outages = 0
        self._wave = 0

    @property
    def limit(self) -> int:
        return min(int(self._allowance), self.share) if self.failing else int(self._allowance)

    def replied(self) -> None:
        self.failing = False
        self._outages = self._wave = 0
        self._allowance = min(self.ceiling, self._allowance + 1 / self._allowance)

    def rate_limited(self, sent_at: float) -> None:
        # Calls sent before the last narrowing are the same burst, and say nothing about the new limit.
        if sent_at >= self._narrowed_at:
            self._allowance = max(1, min(self._allowance, self.in_flight + 1) / 2)
            self._narrowed_at = monotonic()

    def is_down_after_outage(self) -> bool:
        """Counts a trial lost to an outage. Two full waves with no reply between mean the model, not a case."""
        self._outages += 1
        self._wave = max(self._wave, min(int(self._allowance), self.open_trials))
        return self._outages >= max(_FEWEST_OUTAGES_TO_STOP, 2 * self._wave)


@dataclass(eq=False)
class Account:
    """What one open trial has paid, its judge's calls included."""

    lane: Lane
    turn: int = 0  # which of its model's trials it is, from 1
    paid: float = 0
    parked: bool = False  # waiting on its own model, so its place may go to another's trial
