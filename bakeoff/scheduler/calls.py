"""Admits paid calls: within the run's concurrency, each model's own limit, and the budget."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from bakeoff.domain.protocols import AttemptEnd
from bakeoff.domain.trial import Charge
from bakeoff.errors import HaltedError
from bakeoff.scheduler.budget import Budget, Reservation
from bakeoff.scheduler.lane import Account, Lane

_NO_CAP = "so --budget can't hold the cap."


@dataclass
class Turnstile:
    concurrency: int
    budget: Budget | None
    spent: float
    record: Callable[[Charge], None]
    halt: Callable[[Lane, str], None]
    changed: Callable[[], None]

    def __post_init__(self) -> None:
        self.in_flight = 0
        self.out_of_money = False
        self._queue: dict[CallPacer, asyncio.Future[None]] = {}

    async def enter(self, pacer: "CallPacer") -> None:
        if not self._queue and self._try_entry(pacer):
            return
        turn = self._queue[pacer] = asyncio.get_running_loop().create_future()
        self.let_in()
        try:
            await turn
        except asyncio.CancelledError:
            if self._queue.pop(pacer, None) is None and not turn.cancelled() and not turn.exception():
                self.leave(pacer, "failed", None)
            raise

    def leave(self, pacer: "CallPacer", end: AttemptEnd, cost_usd: float | None) -> None:
        lane = pacer.lane
        self.in_flight -= 1
        lane.in_flight -= 1
        if self.budget and pacer.reservation:
            self.budget.release(pacer.reservation)
        self.spent += cost_usd or 0
        pacer.account.paid += cost_usd or 0
        late = end == "out_of_time"
        if end == "replied" or late or cost_usd:
            self.record(Charge(model=lane.name, cost_usd=cost_usd, by_judge=lane.by_judge, out_of_time=late))
        if end == "replied":
            self._learn_from_reply(pacer, cost_usd)
        else:
            self._learn_from_failure(pacer, end, cost_usd)
        self.let_in()

    def let_in(self) -> None:
        for pacer, turn in list(self._queue.items()):
            if self.in_flight >= self.concurrency:
                break
            if turn.cancelled():
                continue
            try:
                if not self._try_entry(pacer):
                    continue
                turn.set_result(None)
            except HaltedError as error:
                turn.set_exception(error)
            del self._queue[pacer]

    def _learn_from_reply(self, pacer: "CallPacer", cost_usd: float | None) -> None:
        lane = pacer.lane
        limit = lane.limit
        lane.replied()
        if lane.limit > limit:
            self.changed()
        if self.budget is None:
            return
        if cost_usd is None:
            self.halt(lane, f"its cost is unknown, {_NO_CAP} Give it a price in bakeoff.yaml.")
        else:
            lane.call_costs.add_sized(pacer.request_size, cost_usd)

    def _learn_from_failure(self, pacer: "CallPacer", end: AttemptEnd, cost_usd: float | None) -> None:
        lane = pacer.lane
        lane.failing = end != "out_of_time"
        if end == "rate_limited":
            lane.rate_limited(pacer.sent_at)
        elif end == "out_of_time" and cost_usd is None and self.budget:
            self.budget.out_of_time[lane] += 1
            pacer.account.paid += lane.call_costs.dearest
            if self.budget.has_lost_track_of(lane, self.spent):
                self.halt(lane, f"every call has run out of time, at an unknown cost, {_NO_CAP} Raise it to go on.")

    def _try_entry(self, pacer: "CallPacer") -> bool:
        lane = pacer.lane
        if lane.halted:
            raise HaltedError(lane.halted)
        if self.in_flight >= self.concurrency:
            return False
        pacer.park(lane.in_flight >= lane.limit)
        if lane.in_flight >= lane.limit:
            return False
        if self.budget:
            reservation = self.budget.reserve(lane, pacer.request_size, self.spent)
            if reservation == "spent":
                self.out_of_money = True
                raise HaltedError(f"the budget of ${self.budget.cap:g} has no room for its next call.")
            if reservation == "wait":
                return False
            pacer.reservation = reservation
        self.in_flight += 1
        lane.in_flight += 1
        pacer.sent_at = monotonic()
        return True


@dataclass(eq=False)
class CallPacer:
    """The Pacer that a candidate or judge is handed."""

    turnstile: Turnstile
    lane: Lane
    account: Account
    request_size: int = 0
    sent_at: float = 0
    reservation: Reservation | None = None

    async def admit(self, request_size: int) -> None:
        self.request_size = request_size
        await self.turnstile.enter(self)

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        self.turnstile.leave(self, end, cost_usd)

    async def back_off(self, seconds: float) -> None:
        self.park(True)
        await asyncio.sleep(seconds)
        self.park(False)

    def park(self, parked: bool) -> None:
        if self.lane is self.account.lane and self.account.parked != parked:
            self.account.parked = parked
            self.turnstile.changed()
