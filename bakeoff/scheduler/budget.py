"""Holds a run's spend under a cap, and spreads it evenly over the models."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from bakeoff.scheduler.lane import Lane

_FLOAT_NOISE = 1e-9
# Calls overlap only while all of them could cost twice the dearest so far. Nearer the cap they go one by one.
_HEADROOM = 2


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
        wanted = Reservation(max(expected or 0, lane.call_costs.largest), blind=expected is None)
        if self._held:
            # One blind call at a time, since each of them could be the one that passes the cap.
            if wanted.blind and any(held.blind for held in self._held):
                return "wait"
            if _HEADROOM * (wanted.usd + sum(held.usd for held in self._held)) > left:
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
        # A rival's first trial is waited for, since it may be dear. One that is failing holds up no one.
        if any(rival.trial_cost.value is None and not rival.failing for rival in behind):
            return False
        dearest = max(rival.trial_cost.value or 0 for rival in rivals)

        def cost(of: Lane) -> float:
            return dearest if of.trial_cost.value is None else of.trial_cost.value

        owed = sum(max(0, cost(of) - paid) for of, paid in open_trials)
        wanted = sum(cost(rival) * (turn - rival.started_trials) for rival in behind)
        return spent + owed + wanted <= self.cap + _FLOAT_NOISE
