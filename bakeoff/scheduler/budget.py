"""Holds a run's spend under a cap, and spreads it evenly over the models."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from bakeoff.scheduler.lane import Lane

_FLOAT_NOISE = 1e-9
_DEAREST_FIRST_CALL_USD = 5
_DEAREST_FIRST_TRIAL = 100  # times the dearest rival's


class Reservation(NamedTuple):
    usd: float
    blind: bool  # a model's first call, whose cost nothing foretells


class Budget:
    def __init__(self, cap: float, *, even: bool) -> None:
        self.cap = cap
        self._even = even
        self._held: list[Reservation] = []

    def reserve(self, lane: Lane, request_size: int, spent: float) -> Reservation | Literal["wait", "spent"]:
        expected = lane.call_costs.expected(request_size)
        left = self.cap - spent
        if (left <= _FLOAT_NOISE and expected != 0) or (expected or 0) > left + _FLOAT_NOISE:
            return "spent"
        wanted = Reservation(lane.call_costs.worst(request_size), blind=expected is None)
        together = [wanted, *self._held]
        # Calls overlap only while the worst of each would fit. One call may always go, and so may one blind call.
        blind_rivals = sum(held.blind for held in self._held) if wanted.blind else 0
        if self._held and sum(each.usd for each in together) + blind_rivals * _DEAREST_FIRST_CALL_USD > max(0, left):
            return "wait"
        self._held.append(wanted)
        return wanted

    def release(self, reservation: Reservation) -> None:
        self._held.remove(reservation)

    def affords_trial(
        self, lane: Lane, rivals: Collection[Lane], open_trials: Iterable[tuple[Lane, float]], spent: float
    ) -> bool:
        """Whether this trial can finish, with the open ones and with each rival's turn at the same case."""
        if lane.trial_cost.value is None:
            return lane.open_trials == 0 and spent < self.cap - _FLOAT_NOISE
        turn = lane.started_trials + 1
        behind = [rival for rival in rivals if rival.started_trials < turn] if self._even else [lane]
        dearest = max(rival.trial_cost.value or 0 for rival in rivals)

        def cost(of: Lane) -> float:
            if of.trial_cost.value is not None:
                return of.trial_cost.value
            # A rival's first trial may be dear, so a tight budget waits for it. One that is failing holds up no one.
            return dearest if of.failing else dearest * _DEAREST_FIRST_TRIAL

        owed = sum(max(0, cost(of) - paid) for of, paid in open_trials)
        wanted = sum(cost(rival) * (turn - rival.started_trials) for rival in behind)
        return spent + owed + wanted <= self.cap + _FLOAT_NOISE
