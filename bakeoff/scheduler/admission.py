"""Admits paid calls: within the run's concurrency, each model's and server's own limit, and the budget."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.protocols import AttemptEnd
from bakeoff.domain.trial import Charge, Payer
from bakeoff.errors import HaltedError
from bakeoff.scheduler.budget import Budget, Reservation
from bakeoff.scheduler.model_state import ModelState, TrialState
from bakeoff.scheduler.own_delays import SuspendDetector
from bakeoff.scheduler.stalls import StallDetector, TimedCall

_NO_CAP = "so --budget can't hold the cap."
_GIVE_PRICE = "Give it a price in bakeoff.yaml."
_STATE_COST = "Have it state cost_usd in its reply, or run without --budget."


@dataclass
class Admission:
    concurrency: int
    budget: Budget | None
    record: Callable[[Charge], None]
    stop_model: Callable[[ModelState, str], None]
    changed: Callable[[], None]  # tells the scheduler that there may be room for another trial
    state_of: Callable[[ModelSpec, Payer], ModelState]
    pipelines: frozenset[str]  # these state their own cost, and can have no price

    def __post_init__(self) -> None:
        self.spent = 0.0
        self.in_flight = 0
        self.out_of_money = False
        self.suspends = SuspendDetector()
        self.pipeline_stalls: StallDetector | None = None  # is told of every reply, since a pipeline may call anything
        self._queue: dict[TrialLimiter, asyncio.Future[None]] = {}

    async def enter(self, limiter: "TrialLimiter") -> None:
        if not self._queue and self._try_entry(limiter):
            return
        turn = self._queue[limiter] = asyncio.get_running_loop().create_future()
        self.admit_waiting()
        try:
            await turn
        except asyncio.CancelledError:
            if self._queue.pop(limiter, None) is None and not turn.cancelled() and not turn.exception():
                self.leave(limiter, "failed", None)
            raise

    def leave(self, limiter: "TrialLimiter", end: AttemptEnd, cost_usd: float | None) -> None:
        model = limiter.model
        self.in_flight -= 1
        model.in_flight -= 1
        if self.budget and limiter.reservation:
            self.budget.release(limiter.reservation)
        self._note_timing(limiter, end, cost_usd)
        self.spent += cost_usd or 0
        limiter.trial.paid += cost_usd or 0
        cut_off = end in ("out_of_time", "abandoned")
        if end == "replied" or cut_off or cost_usd:
            self.record(Charge(model=model.name, cost_usd=cost_usd, payer=model.payer, out_of_time=cut_off))
        if end == "replied":
            self._learn_from_reply(limiter, cost_usd)
        else:
            self._learn_from_failure(limiter, end, cost_usd)
        self.admit_waiting()
        if model.local_server:
            model.local_server.end_probe_if_idle()

    def admit_waiting(self) -> None:
        for limiter, turn in list(self._queue.items()):
            if self.in_flight >= self.concurrency:
                break
            if turn.cancelled():
                continue
            try:
                if not self._try_entry(limiter):
                    continue
                turn.set_result(None)
            except HaltedError as error:
                turn.set_exception(error)
            del self._queue[limiter]

    def _note_timing(self, limiter: "TrialLimiter", end: AttemptEnd, cost_usd: float | None) -> None:
        """Notes on the trial any stall, suspend or wait at a local server, which are not the model's fault."""
        model, trial, call = limiter.model, limiter.trial, limiter.call
        call.ended = trial.active_at = monotonic()
        seconds, suspended = call.ended - call.sent, self.suspends.since(call.sent)
        stalled = False
        if end == "replied" and not suspended:
            stalled = model.stalls.replied(call)
            if self.pipeline_stalls and self.pipeline_stalls is not model.stalls:
                self.pipeline_stalls.replied(call)
            if model.local_server:
                wait = asyncio.get_running_loop().create_future()
                model.local_server.replied(call, wait.set_result)
                (trial.queue_waits if limiter.queue_waits is None else limiter.queue_waits).append(wait)
            model.slowest = model.slowest if stalled else max(model.slowest, seconds)
        elif end == "out_of_time" and not suspended:
            # A short last call means that earlier steps had used up the trial's time, and a stall is no excuse.
            stalled = model.stalls.timed_out(call) and seconds > min(trial.seconds, 2 * model.slowest)
            model.too_slow |= trial.stalled_before
            stalled &= not model.too_slow
        model.stalls.forget(call)
        if model.local_server:
            model.local_server.forget(call)
        if model.payer in ("judge", "user") or end not in ("replied", "out_of_time"):
            return
        trial.seconds += seconds
        if suspended or (stalled and not trial.stalled_before):
            trial.interruption = "suspend" if suspended else "stall"
        elif end == "out_of_time" and cost_usd is None:
            trial.cut_off_usd += model.cost_of_cut_off(seconds)

    def _learn_from_reply(self, limiter: "TrialLimiter", cost_usd: float | None) -> None:
        model = limiter.model
        limit = model.limit
        model.replied()
        if model.limit > limit:
            self.changed()
        if cost_usd is not None:
            model.call_costs.add_sized(limiter.request_size, cost_usd)
        elif self.budget:
            fix = _STATE_COST if model.name in self.pipelines else _GIVE_PRICE
            self.stop_model(model, f"its cost is unknown, {_NO_CAP} {fix}")

    def _learn_from_failure(self, limiter: "TrialLimiter", end: AttemptEnd, cost_usd: float | None) -> None:
        model = limiter.model
        model.failing = end != "out_of_time"
        if end == "rate_limited":
            model.rate_limited(limiter.call.sent)
        elif end == "abandoned" and self.budget:
            self.budget.cut_off_calls[model] += 1
        elif end == "out_of_time" and cost_usd is None and self.budget:
            self.budget.cut_off_calls[model] += 1
            limiter.trial.paid += model.call_costs.highest
            if self.budget.may_have_overspent(model, self.spent):
                reason = f"every call has run out of time, at an unknown cost, {_NO_CAP} Raise it to go on."
                self.stop_model(model, reason)

    def _try_entry(self, limiter: "TrialLimiter") -> bool:
        model, server = limiter.model, limiter.model.local_server
        if model.stop_reason:
            raise HaltedError(model.stop_reason)
        if limiter.trial.interruption:
            raise HaltedError("the trial was interrupted.")
        if self.in_flight >= self.concurrency:
            return False
        full = model.in_flight >= model.limit or not (server is None or server.has_room(model.name))
        limiter.set_blocked(full)
        if full:
            return False
        if self.budget:
            reservation = self.budget.reserve(model, limiter.request_size, self.spent)
            if reservation == "spent":
                self.out_of_money = True
                raise HaltedError(f"the budget of ${self.budget.cap:g} has no room for its next call.")
            if reservation == "wait":
                return False
            limiter.reservation = reservation
        self.in_flight += 1
        model.in_flight += 1
        limiter.call = TimedCall(model.name, monotonic())
        model.stalls.sent(limiter.call)
        if server:
            server.sent(limiter.call)
        return True


@dataclass(eq=False)
class TrialLimiter:
    """The CallLimiter for one trial's calls to one model: its candidate, its judge or another."""

    admission: Admission
    model: ModelState
    trial: TrialState
    request_size: int = 0
    call: TimedCall = field(init=False)  # once admitted
    reservation: Reservation | None = None
    queue_waits: list[asyncio.Future[float]] | None = None  # kept apart from the trial's where its calls may overlap

    def for_call(self, other: ModelSpec | None, payer: Payer = "agent") -> "TrialLimiter":
        model = self.admission.state_of(other, payer) if other else self.model
        return TrialLimiter(self.admission, model, self.trial, queue_waits=[])

    async def queued(self) -> float:
        return sum([await asyncio.shield(wait) for wait in self.queue_waits or ()])

    def check_for_suspend(self) -> None:
        if self.admission.suspends.since(self.trial.active_at):
            self.trial.interruption = "suspend"

    async def admit(self, request_size: int) -> None:
        self.request_size = request_size
        await self.admission.enter(self)

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        cancelled = (task := asyncio.current_task()) and task.cancelling()  # by Ctrl-C, with the call in flight
        self.admission.leave(self, "abandoned" if cancelled and end == "failed" else end, cost_usd)

    async def back_off(self, seconds: float) -> None:
        self.set_blocked(True)
        await asyncio.sleep(seconds)
        self.set_blocked(False)

    def set_blocked(self, blocked: bool) -> None:
        if self.model is self.trial.model and self.trial.blocked != blocked:
            self.trial.blocked = blocked
            self.admission.changed()
