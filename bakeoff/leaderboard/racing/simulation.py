"""Replays the racing rule on a finished run, whose true default is known."""

import math
from collections.abc import Sequence

import numpy as np

from bakeoff.domain.base import Frozen
from bakeoff.domain.policy import Policy
from bakeoff.errors import InputError
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.field import Field
from bakeoff.leaderboard.phrases import listed
from bakeoff.leaderboard.racing.evidence import Evidence, count
from bakeoff.leaderboard.racing.futures import SLACK
from bakeoff.leaderboard.racing.rule import decide
from bakeoff.scheduler.plan import shuffled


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
    def __init__(self, field: Field, policy: Policy) -> None:
        self._run, self._policy = field.manifest.id, policy
        tallies = sorted(field.having("complete"), key=lambda tally: tally.model)
        if field.raced:
            raise InputError(f"Run {self._run} was raced, so it lacks trials. Simulate a run made without --race.")
        if not tallies:
            raise InputError(f"No model of run {self._run} has a score on every case. Finish the run first.")
        self._models = [tally.model for tally in tallies]
        self._places = {case: place for place, case in enumerate(sorted(field.cases))}
        repeats = max(len(scores) for tally in tallies for scores in tally.scores.values())
        self._whole = Evidence.empty(len(tallies), repeats, len(self._places))
        for model, tally in enumerate(tallies):
            for result in tally.scored:
                self._whole.record((model, result.repeat, self._places[result.case]), result)
        self._whole.planned[:] = ~np.isnan(self._whole.scores)  # an import's repeats may be uneven
        self._whole.guarded[~self._whole.planned] = False
        choice = Choice(field, policy)
        self._default = choice.default and choice.default.model
        self._borne_out = _defaults_near_margin(choice)
        self._limits = []
        if left_out := [tally.model for tally in field.having("incomplete")]:
            self._limits.append(f"Incomplete, so left out of the races and the spend: {listed(left_out, 6)}.")
        self._priced = bool(np.nansum(self._whole.costs) > 0)
        if not self._priced:
            self._limits.append("No trial has a cost, so spend is the share of trials.")
        elif unpriced := [tally.model for tally in tallies if len(tally.cost.values) < len(tally.scored)]:
            self._limits.append(f"The spend leaves out trials of unknown cost, by {listed(unpriced, 6)}.")

    def race(self, seed: int) -> Race:
        """What `run --race --seed SEED --concurrency 1` would do, given the same answers."""
        whole = self._whole.take([self._places[case] for case in shuffled(self._places, seed)], axis=2)
        planned = count(whole.planned)
        turns = whole.planned.reshape(len(planned), -1).cumsum(axis=1).reshape(whole.planned.shape)
        trials, none_running = np.zeros_like(planned), np.zeros_like(planned)
        while True:
            run = whole.planned & (turns <= trials[:, None, None])
            decision = decide(whole.only(run), self._policy, none_running, planned - trials)
            if not decision.more.any():
                break
            trials += decision.more
        pick = None if decision.pick is None else self._models[decision.pick]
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
    margins = {low, high, *(gap for tally in choice.eligible if low < (gap := choice.gap(tally)) < high)}
    defaults = (choice.first_of(choice.within(margin)) for margin in margins)
    return {default.model if default else None for default in defaults}
