"""Holds a run's spend under a cap, and spreads it evenly over the models."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from bakeoff.scheduler.model_state import ModelState, TrialState

_FLOAT_NOISE = 1e-9
_HIGHEST_FIRST_USD = 5  # the most that a model's first call or trial is expected to cost
_HIGHEST_FIRST_TRIAL = 100  # or this many times the most expensive other model's trial
_FEWEST_TIME_OUTS_TO_STOP = 3


class Reservation(NamedTuple):
    usd: float
    first: bool  # a model's first call, whose cost can't be predicted


class Budget:
    def __init__(self, cap: float, *, even: bool) -> None:
        self.cap = cap
        self.cut_off_calls: Counter[ModelState] = Counter()  # their cost is unknown, and they may still be billed
        self._even = even  # whether every model should get through the same cases
        self._held: list[Reservation] = []

    def reserve(self, model: ModelState, request_size: int, spent: float) -> Reservation | Literal["wait", "spent"]:
        expected = model.call_costs.expected(request_size)
        left = self._left(spent)
        if (left <= _FLOAT_NOISE and expected != 0) or (expected or 0) > max(0, left) + _FLOAT_NOISE:
            return "spent"
        wanted = Reservation(model.call_costs.worst(request_size), first=expected is None)
        together = [wanted, *self._held]
        # Calls overlap only while the worst case of each would fit. Nothing is set aside for a lone first call.
        other_firsts = sum(held.first for held in self._held) if wanted.first else 0
        if self._held and sum(each.usd for each in together) + other_firsts * _HIGHEST_FIRST_USD > max(0, left):
            return "wait"
        self._held.append(wanted)
        return wanted

    def release(self, reservation: Reservation) -> None:
        self._held.remove(reservation)

    def may_have_overspent(self, model: ModelState, spent: float) -> bool:
        """Whether its calls have all timed out, and so many that their unknown bills could have passed the cap."""
        calls = 0 if model.call_costs.count else self.cut_off_calls[model]
        return calls >= _FEWEST_TIME_OUTS_TO_STOP and calls * _HIGHEST_FIRST_USD > self._left(spent)

    def affords_trial(
        self, model: ModelState, rivals: Collection[ModelState], trials: Collection[TrialState], spent: float
    ) -> bool:
        """Whether the money covers this trial, the rest of the open ones, and each rival's trial of the same case."""
        left = self._left(spent)
        if not model.trial_costs.count:
            return model.open_trials == 0 and left > _FLOAT_NOISE
        turn = model.started_trials + 1
        costs = _expected_costs(rivals)
        # A case starts before earlier ones end only if the worst case of each would fit. Otherwise the cap would cut
        # off the long trials, and the means would hold only the short ones.
        if any(trial.turn < turn and (trial.model is model or not trial.model.failing) for trial in trials):
            costs |= _worst_costs(rivals, trials)
        behind = [rival for rival in rivals if rival.started_trials < turn] if self._even else [model]
        owed = sum(max(0, costs.get(trial.model, 0) - trial.paid) for trial in trials)
        wanted = sum(_cost_of_next(turn - rival.started_trials, rival, costs) for rival in behind)
        return owed + wanted <= left + _FLOAT_NOISE

    def _left(self, spent: float) -> float:
        return self.cap - spent - sum(calls * model.call_costs.highest for model, calls in self.cut_off_calls.items())


def _expected_costs(models: Collection[ModelState]) -> dict[ModelState, float]:
    known = {model: mean for model in models if (mean := model.trial_costs.mean) is not None}
    highest = max(known.values())
    # A rival's first trial may be expensive, so a tight budget waits for it. One that is failing holds up no one.
    first = max(highest * _HIGHEST_FIRST_TRIAL, _HIGHEST_FIRST_USD)
    return {model: highest if model.failing else first for model in models} | known


def _worst_costs(models: Collection[ModelState], trials: Collection[TrialState]) -> dict[ModelState, float]:
    highest_open = dict.fromkeys(models, 0.0)
    for trial in trials:
        highest_open[trial.model] = max(trial.paid, highest_open.get(trial.model, 0))
    return {model: model.trial_costs.worst(highest_open[model]) for model in models if model.trial_costs.count}


def _cost_of_next(trials: int, model: ModelState, costs: Mapping[ModelState, float]) -> float:
    return trials * costs[model] - sum(min(paid, costs[model]) for paid in islice(model.prepaid.values(), trials))
