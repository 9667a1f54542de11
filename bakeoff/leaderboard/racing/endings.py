"""Simulates how the full run could end, and which model would be the default in each ending."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from bakeoff.domain.policy import Policy
from bakeoff.leaderboard.choice import comparable
from bakeoff.leaderboard.racing.race_results import Flags, RaceResults, count
from bakeoff.leaderboard.scored_model import NOISE
from bakeoff.stats.race_forecast import Counts, Forecast, forecast_amounts, forecast_scores, known_odds
from bakeoff.stats.race_regression import Floats

SLACK = 1.0  # a pick is borne out at any margin this close to the user's
_DRAWS = 2000
_SOURCES = 6  # of uncertainty: scores, costs and seconds; whether the last two will be known; blocking checks


class Endings:
    """The rules of `Choice`, applied to every draw at once. A pick is a model's index; the last is no default."""

    def __init__(self, seen: RaceResults, policy: Policy) -> None:
        self._planned, self._done = count(seen.planned), count(~np.isnan(seen.scores))
        self._noise = iter(_noise(len(self._planned)))
        self._forecasts: list[tuple[Forecast, Floats]] = []
        self._events: list[Floats] = []  # draws × models, centred and scaled
        self._margin = policy.margin

        scores = self._draw_scores(seen.scores)
        costs, self.prices = self._draw_amounts(seen.costs)
        ordered = np.sort(costs[:100], axis=1)
        tied = (ordered[:, 1:] == ordered[:, :-1]).any()
        if tied or policy.prefer == "speed" or policy.max_seconds is not None:
            seconds, _ = self._draw_amounts(seen.seconds)
            first, second = (seconds, costs) if policy.prefer == "speed" else (costs, seconds)
            self._order = np.lexsort((-scores, second, first))
        else:
            seconds, self._order = costs, np.argsort(costs)

        eligible = within_gates(scores, costs, seconds, policy) & self._draw_unblocked(seen)
        standing = np.take_along_axis(np.where(eligible, scores, -np.inf), self._order, axis=1)
        self._gaps = np.maximum(standing.max(axis=1, keepdims=True), 0) - standing
        self._no_default = ~eligible.any(axis=1)
        self.borne_out = self.defaults_within(SLACK)

    def defaults_within(self, slack: float) -> Flags:
        """Draws × picks: whether the pick is the default at some margin within `slack` of the user's."""
        # A model wins at margins from its own gap to the best, up to the smallest gap of any cheaper model.
        gaps, low, high = self._gaps, self._margin - slack, self._margin + slack
        preferred = np.full_like(gaps, np.inf)
        np.minimum.accumulate(gaps[:, :-1], axis=1, out=preferred[:, 1:])
        wins = (gaps <= high + NOISE) & (preferred > np.maximum(gaps, low) + NOISE)
        defaults = np.empty((_DRAWS, gaps.shape[1] + 1), bool)
        np.put_along_axis(defaults, self._order, wins, axis=1)
        defaults[:, -1] = self._no_default
        return defaults

    def variance_left(self, plans: Counts) -> Floats:
        """For each plan of further trials (plans × models), how much variance it would leave in `borne_out`."""
        outcomes = self.borne_out[:, self.borne_out.any(axis=0)].astype(float)
        outcomes -= outcomes.mean(axis=0)
        doubt = np.zeros(len(plans))
        for forecast, noise in self._forecasts:
            doubt += forecast.variance_left(outcomes, noise, plans)
        unrun = 1 - plans / np.maximum(self._planned - self._done, 1)
        for event in self._events:
            doubt += unrun @ ((event.T @ outcomes / _DRAWS) ** 2).sum(axis=1)
        return doubt

    def _errors(self, forecast: Forecast) -> Floats:
        noise = next(self._noise)
        self._forecasts.append((forecast, noise))
        return forecast.errors(noise)

    def _draw_event(self, odds: Floats) -> Flags:
        """`odds` are each model's chance, as a normal deviate."""
        happens: Flags = next(self._noise) < odds
        if np.isfinite(odds).any():
            self._events.append((happens - happens.mean(axis=0)) / np.maximum(happens.std(axis=0), NOISE))
        return happens

    def _draw_scores(self, scores: Floats) -> Floats:
        forecast = forecast_scores(scores, self._planned)
        return np.clip(forecast.mean.round(9) + self._errors(forecast), 0, 100)

    def _draw_amounts(self, amounts: Floats) -> tuple[Floats, Floats]:
        """Draws of cost or seconds, and their mean. Unknown is infinite, so it sorts last and fails every gate."""
        forecast = forecast_amounts(amounts, self._planned, self._done)
        mean = np.array([comparable(amount) for amount in forecast.mean.tolist()])
        relative = self._errors(forecast) / np.where(mean > 0, mean, np.inf)
        known = self._draw_event(known_odds(count(~np.isnan(amounts)), self._done, self._planned))
        return np.where(known, mean * np.exp(np.minimum(relative, 10)), np.inf), mean

    def _draw_unblocked(self, seen: RaceResults) -> Flags:
        """After n of N checks are passed, the rest will be with a chance of about √(n/N), by Jeffreys' prior."""
        passed = count(seen.has_blocking_check & ~np.isnan(seen.scores))
        chance = np.sqrt((passed + 0.5) / (count(seen.has_blocking_check) + 0.5))
        return self._draw_event(ndtri(np.where(count(seen.blocked), 0, chance)))


def within_gates(scores: Floats, costs: Floats, seconds: Floats, policy: Policy) -> Flags:
    within = (scores > NOISE) & (scores >= (policy.min_task or 0) - NOISE)
    for amounts, most in ((costs, policy.max_cost), (seconds, policy.max_seconds)):
        if most is not None:
            within &= amounts <= comparable(most)
    return within


@lru_cache(maxsize=2)
def _noise(models: int) -> Floats:
    """Seeded, so that the same results always give the same decision."""
    half = np.random.default_rng(0).standard_normal((_SOURCES, _DRAWS // 2, models))
    return np.concatenate([half, -half], axis=1)
