"""What the scheduler tracks for each model, and for each open trial."""

from asyncio import Future
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal

from bakeoff.domain.trial import Payer, TrialKey
from bakeoff.scheduler.cost_history import CallCosts, TrialCosts
from bakeoff.scheduler.local_servers import LocalServer
from bakeoff.scheduler.stalls import StallDetector

_FEWEST_OUTAGES_TO_STOP = 5


@dataclass(eq=False)
class ModelState:
    """A model in one role, such as candidate or judge: its limit on calls at once, its costs and its failures."""

    name: str
    concurrency: int  # the run's
    payer: Payer = "candidate"
    stalls: StallDetector = field(default_factory=StallDetector)  # shared by the models behind one gateway
    local_server: LocalServer | None = None  # only if no --concurrency was given
    slowest: float = 0  # the seconds of its slowest answered call
    too_slow: bool = False  # it timed out again on a trial excused as a stall, and has not replied since
    in_flight: int = 0
    open_trials: int = 0
    started_trials: int = 0
    stop_reason: str | None = None
    failing: bool = False  # its latest attempt ended in an error
    call_costs: CallCosts = field(default_factory=CallCosts)
    trial_costs: TrialCosts = field(default_factory=TrialCosts)
    prepaid: dict[TrialKey, float] = field(default_factory=dict)  # what its unfinished trials cost before a resume

    def __post_init__(self) -> None:
        self.equal_share = self.concurrency  # of the run's concurrency, among the models that have work left
        self._allowance = float(self.concurrency)  # halved by a rate limit, and regained with each reply
        self._halved_at = 0.0
        self._outages = 0  # trials lost since its last reply
        self._open_in_outage = 0  # the most trials that it was running at once meanwhile

    @property
    def limit(self) -> int:
        """Calls at once. A failing model gets only an equal share, so that its slow failures can't starve the rest."""
        return min(int(self._allowance), self.equal_share) if self.failing else int(self._allowance)

    def cost_of_cut_off(self, seconds: float) -> float:
        """An estimate for a call that timed out: the most expensive call, scaled by how much longer this one ran."""
        return self.call_costs.highest * max(1, seconds / max(1, self.slowest))

    def replied(self) -> None:
        self.failing = self.too_slow = False
        self._outages = self._open_in_outage = 0
        self._allowance = min(self.concurrency, self._allowance + 1 / self._allowance)

    def rate_limited(self, sent_at: float) -> None:
        # Calls sent before the last halving belong to the same burst, and say nothing about the new limit.
        if sent_at >= self._halved_at:
            self._allowance = max(1, min(self._allowance, self.in_flight + 1) / 2)
            self._halved_at = monotonic()

    def is_down_after_outage(self) -> bool:
        """Counts a trial lost to an outage. The model is down once it has lost twice as many as it runs at once."""
        self._outages += 1
        self._open_in_outage = max(self._open_in_outage, min(int(self._allowance), self.open_trials))
        return self._outages >= max(_FEWEST_OUTAGES_TO_STOP, 2 * self._open_in_outage)


@dataclass(eq=False)
class TrialState:
    """An open trial: what it has paid, and the delays in its calls that were not the model's fault."""

    model: ModelState
    turn: int = 0  # which of its model's trials it is, from 1
    paid: float = 0  # for its judge's calls too
    blocked: bool = False  # by its model's limit or a back-off, so another model's trial may start in its place
    seconds: float = 0  # of its answered calls
    queue_waits: list[Future[float]] = field(default_factory=list)  # each call's seconds in a local server's queue
    cut_off_usd: float = 0  # an estimate for the calls that timed out
    active_at: float = field(default_factory=monotonic)  # when it began, or its latest call ended
    interruption: Literal["stall", "suspend"] | None = None  # either leaves the trial unfinished
    stalled_before: bool = False  # before a resume; a second stall counts as the model's own slowness
