"""Replays the racing rule on a finished run, whose true default is known."""

import math
from collections.abc import Sequence

import numpy as np

from bakeoff.domain.base import Frozen
from bakeoff.domain.policy import Policy
from bakeoff.errors import InputError
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.racing.endings import SLACK
from bakeoff.leaderboard.racing.order import race_order
from bakeoff.leaderboard.racing.race_results import RaceResults, count
from bakeoff.leaderboard.racing.rule import decide
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.values.phrases import listed


class Race(Frozen):
    seed: int
    default: str | None
    borne_out: bool
    spend_fraction: float
    trials: dict[str, int]  # by model


class Simulation(Frozen):
    run: str
    full_default: str | None
    agreement: float  # the share of races borne out
    spend_fraction: float
    margin: float
    races: tuple[Race, ...]
    limits: tuple[str, ...]


class Replay:
    def __init__(self, run: ScoredRun, policy: Policy) -> None:
        self._run, self._policy, self._families = run.manifest.id, policy, run.families
        models = sorted(run.having("complete"), key=lambda model: model.name)
        if run.raced:
            raise InputError(f"Run {self._run} was raced, so it lacks trials. Simulate a run made without --race.")
        if not models:
            raise InputError(f"No model of run {self._run} has a score on every case, so there is nothing to replay.")
        self._models = [model.name for model in models]
        self._places = {case: place for place, case in enumerate(sorted(run.cases))}
        repeats = max(len(scores) for model in models for scores in model.scores.values())
        self._whole = RaceResults.empty(len(models), repeats, len(self._places))
        for place, model in enumerate(models):
            for result in model.scored:
                self._whole.record((place, result.repeat, self._places[result.case]), result)
        self._whole.planned[:] = ~np.isnan(self._whole.scores)  # an import's repeats may be uneven
        self._whole.has_blocking_check[~self._whole.planned] = False
        choice = Choice(run, policy)
        self._default = choice.default and choice.default.name
        self._borne_out = _defaults_near_margin(choice)
        self._limits = []
        if left_out := [model.name for model in run.having("incomplete")]:
            self._limits.append(f"Incomplete, so left out of the races and the spend: {listed(left_out, 6)}.")
        self._priced = bool(np.nansum(self._whole.costs) > 0)
        if not self._priced:
            self._limits.append("No trial has a cost, so spend is the share of trials.")
        elif unpriced := [model.name for model in models if len(model.cost.values) < len(model.scored)]:
            self._limits.append(f"The spend leaves out trials of unknown cost, by {listed(unpriced, 6)}.")

    def race(self, seed: int) -> Race:
        """What `run --race --seed SEED --concurrency 1` would do, given the same answers."""
        order = race_order(self._places, self._families, seed)
        whole = self._whole.take([self._places[case] for case in order.cases], axis=2)
        planned = count(whole.planned)
        turns = whole.planned.reshape(len(planned), -1).cumsum(axis=1).reshape(whole.planned.shape)
        trials, none_running = np.zeros_like(planned), np.zeros_like(planned)
        while True:
            run = whole.planned & (turns <= trials[:, None, None])
            step = decide(whole.only(run), self._policy, none_running, planned - trials, order.opening)
            if not step.more.any():
                break
            trials += step.more
        pick = None if step.pick is None else self._models[step.pick]
        paid = np.nan_to_num(whole.costs) if self._priced else whole.planned
        return Race(
            seed=seed,
            default=pick,
            borne_out=pick in self._borne_out,
            spend_fraction=(paid * run).sum() / paid.sum(),
            trials=dict(zip(self._models, trials.tolist(), strict=True)),
        )

    def summary(self, races: Sequence[Race]) -> Simulation:
        return Simulation(
            run=self._run,
            full_default=self._default,
            agreement=sum(race.borne_out for race in races) / len(races),
            spend_fraction=math.fsum(race.spend_fraction for race in races) / len(races),
            margin=self._policy.margin,
            races=tuple(races),
            limits=tuple(self._limits),
        )


def _defaults_near_margin(choice: Choice) -> set[str | None]:
    """The default changes only where the margin passes a model's gap."""
    low, high = max(0, choice.policy.margin - SLACK), choice.policy.margin + SLACK
    margins = {low, high, *(gap for model in choice.eligible if low < (gap := choice.gap(model)) < high)}
    defaults = (choice.first_of(choice.within(margin)) for margin in margins)
    return {default.name if default else None for default in defaults}
