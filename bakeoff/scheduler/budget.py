"""Holds a run's spend under a cap, and spreads it evenly over the models."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from bakeoff.scheduler.lane import Account, Lane

_FLOAT_NOISE = 1e-9
_DEAREST_FIRST_USD = 5  # a model's first call or trial
_DEAREST_FIRST_TRIAL = 100  # times the dearest rival's
_FEWEST_TIME_OUTS_TO_STOP = 3


class Reservation(NamedTuple):
    usd: float
    blind: bool  # a model's first call, whose cost nothing foretells


class Budget:
    def __init__(self, cap: float, *, even: bool) -> None:
        self.cap = cap
        self.out_of_time: Counter[Lane] = Counter()  # calls that were hung up on, and may be billed all the same
        self._even = even
        self._held: list[Reservation] = []

    def reserve(self, lane: Lane, request_size: int, spent: float) -> Reservation | Literal["wait", "spent"]:
        expected = lane.call_costs.expected(request_size)
        left = self._left(spent)
        if (left <= _FLOAT_NOISE and expected != 0) or (expected or 0) > max(0, left) + _FLOAT_NOISE:
            return "spent"
        wanted = Reservation(lane.call_costs.worst(request_size), blind=expected is None)
        together = [wanted, *self._held]
        # Calls overlap only while the worst of each would fit. One call may always go, and so may one blind call.
        blind_rivals = sum(held.blind for held in self._held) if wanted.blind else 0
        if self._held and sum(each.usd for each in together) + blind_rivals * _DEAREST_FIRST_USD > max(0, left):
            return "wait"
        self._held.append(wanted)
        return wanted

    def release(self, reservation: Reservation) -> None:
        self._held.remove(reservation)

    def has_lost_track_of(self, lane: Lane, spent: float) -> bool:
        """Whether its calls have all run out of time, and enough of them to have passed the cap unseen."""
        calls = 0 if lane.call_costs.count else self.out_of_time[lane]
        return calls >= _FEWEST_TIME_OUTS_TO_STOP and calls * _DEAREST_FIRST_USD > self._left(spent)

    def affords_trial(self, lane: Lane, rivals: Collection[Lane], accounts: Collection[Account], spent: float) -> bool:
        """Whether this trial can finish, with the open ones and with each rival's turn at the same case."""
        left = self._left(spent)
        if not lane.trial_costs.count:
            return lane.open_trials == 0 and left > _FLOAT_NOISE
        turn = lane.started_trials + 1
        costs = _expected_costs(rivals)
        # Rounds overlap only while the worst of each would fit. Else the cap would cut the long trials, and leave
        # the short ones to stand for them.
        if any(account.turn < turn and (account.lane is lane or not account.lane.failing) for account in accounts):
            costs |= _worst_costs(rivals, accounts)
        behind = [rival for rival in rivals if rival.started_trials < turn] if self._even else [lane]
        owed = sum(max(0, costs.get(account.lane, 0) - account.paid) for account in accounts)
        wanted = sum(_cost_of_next(turn - rival.started_trials, rival, costs) for rival in behind)
        return owed + wanted <= left + _FLOAT_NOISE

    def _left(self, spent: float) -> float:
        return self.cap - spent - sum(calls * lane.call_costs.dearest for lane, calls in self.out_of_time.items())


def _expected_costs(lanes: Collection[Lane]) -> dict[Lane, float]:
    known = {lane: mean for lane in lanes if (mean := lane.trial_costs.mean) is not None}
    dearest = max(known.values())
    # A rival's first trial may be dear, so a tight budget waits for it. One that is failing holds up no one.
    first = max(dearest * _DEAREST_FIRST_TRIAL, _DEAREST_FIRST_USD)
    return {lane: dearest if lane.failing else first for lane in lanes} | known


def _worst_costs(lanes: Collection[Lane], accounts: Collection[Account]) -> dict[Lane, float]:
    dearest_open = dict.fromkeys(lanes, 0.0)
    for account in accounts:
        dearest_open[account.lane] = max(account.paid, dearest_open.get(account.lane, 0))
    return {lane: lane.trial_costs.worst(dearest_open[lane]) for lane in lanes if lane.trial_costs.count}


def _cost_of_next(trials: int, lane: Lane, costs: Mapping[Lane, float]) -> float:
    return trials * costs[lane] - sum(min(paid, costs[lane]) for paid in islice(lane.prepaid.values(), trials))
