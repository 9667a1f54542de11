"""Forecasts of the means that a full run would end with, and of how far more trials would narrow them.

The population is the run's own cases, so a model that has run them all has no uncertainty left.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bakeoff.stats.race_regression import Floats, fit_cases

Counts = NDArray[np.int64]

# A prior on each model's variance, as imagined trials, so that a streak never looks certain.
_SCORE_PRIOR = 0.5  # trials at the far end of the scale
_AMOUNT_PRIOR = 4.0  # trials as variable as all models' together, on top of one at twice the mean
_LEAST_SPREAD = 20.0  # points
_TYPICAL_CASES = 20  # the weight, in cases, of all models' pooled variance in each one's scale


@dataclass(frozen=True)
class Forecast:
    """Each model's final mean is `mean + scale * error`, with jointly normal errors."""

    mean: Floats  # NaN where nothing is known
    scale: Floats  # 0 where nothing is left to learn
    covariance: Floats  # of one case, in units of `scale`
    repeat_variance: Floats  # between a case's repeats, in the same units
    cases: int
    cases_seen: Counts
    trials_seen: Counts
    planned: Counts

    def errors(self, noise: Floats) -> Floats:
        """Turns independent normal draws (draws × models) into errors of the means, in their own units."""
        return (noise @ self._root.T) * self.scale

    def variance_left(self, outcomes: Floats, noise: Floats, plans: Counts) -> Floats:
        """For each plan of further trials, the variance of `outcomes` that this measure would still cause.

        `outcomes` (draws × any, centred) came from `noise`, and are taken as linear in the errors.
        """
        unsure = self.scale > 0
        if not unsure.any():
            return np.zeros(len(plans))
        weights = np.linalg.solve(self._root.T, noise.T @ outcomes / len(noise)) * unsure[:, None]
        by_case = ((weights.T @ self._case_roots(plans)) ** 2).sum(axis=(1, 2))
        left: Floats = by_case + self._repeat_variances(plans) @ (weights**2).sum(axis=1)
        return left

    @cached_property
    def _root(self) -> Floats:
        nothing = np.zeros((1, len(self.mean)), dtype=np.int64)
        root, unsure = self._case_roots(nothing)[0], self.scale > 0
        covariance = (root @ root.T) * np.outer(unsure, unsure)
        return np.linalg.cholesky(covariance + np.diag(self._repeat_variances(nothing)[0] + 1e-12))

    def _case_roots(self, plans: Counts) -> Floats:
        """Cholesky factors of the errors, by plan. All models take the cases in one order, so the samples nest."""
        seen = np.clip(self.cases_seen + plans, 1, self.cases)
        order = np.argsort(-seen, axis=1, kind="stable")
        roots = np.linalg.cholesky(self.covariance[order[:, :, None], order[:, None, :]])
        unseen = np.sqrt(1 / np.take_along_axis(seen, order, axis=1) - 1 / self.cases)[:, None, :]
        by_model: Floats = (roots * unseen)[np.arange(len(plans))[:, None], np.argsort(order, axis=1)]
        return by_model

    def _repeat_variances(self, plans: Counts) -> Floats:
        rounds = np.arange(1, self.planned.max() // self.cases + 2)
        now = np.interp((self.trials_seen + plans) / self.cases, rounds, 1 / rounds)
        end = np.interp(self.planned / self.cases, rounds, 1 / rounds)
        variances: Floats = self.repeat_variance * np.maximum(now - end, 0) / self.cases
        return variances


class _Sample:
    """One measure so far: models × repeats × cases, NaN where there is none."""

    def __init__(self, values: Floats, planned: Counts) -> None:
        seen = ~np.isnan(values)
        repeats = seen.sum(axis=1)
        self.planned, self.trials, self.cases = planned, repeats.sum(axis=1), (repeats > 0).sum(axis=1)
        self.by_case = np.where(seen, values, 0).sum(axis=1) / np.where(repeats, repeats, np.nan)
        self.mean = np.nansum(self.by_case, axis=1) / np.where(self.cases, self.cases, np.nan)
        self.squares = np.nansum((self.by_case - self.mean[:, None]) ** 2, axis=1)
        self.repeat_squares = np.nansum((values - self.by_case[:, None]) ** 2, axis=(1, 2))

    def forecast(self, scale: Floats, prior: Floats, centre: Floats, pull: Floats) -> Forecast:
        unit = np.where(scale > 0, scale, 1)
        standard = (self.by_case - self.mean[:, None]) / unit[:, None]
        fit = fit_cases(standard, np.where(scale > 0, prior / unit**2, 1), (centre - self.mean) / unit, pull)
        # Until there are repeats, take all the variance that other models don't explain as noise between repeats.
        repeat_variance = (self.repeat_squares / unit**2 + 2 * fit.unexplained) / (self.trials - self.cases + 2)
        return Forecast(
            mean=self.mean + scale * fit.means,
            scale=np.where(self.trials < self.planned, scale, 0),
            covariance=fit.covariance,
            repeat_variance=repeat_variance,
            cases=self.by_case.shape[1],
            cases_seen=self.cases,
            trials_seen=self.trials,
            planned=self.planned,
        )


def forecast_scores(scores: Floats, planned: Counts) -> Forecast:
    """For scores up to 100, which may be graded or below 0. Every model has at least one."""
    sample = _Sample(scores, planned)
    span = 100 - min(0, np.nanmin(scores))
    prior = np.full(len(scores), _SCORE_PRIOR * span**2)
    # Of many models with few trials, one will look far better or worse than it is.
    spread = max(sample.mean.var(), _LEAST_SPREAD**2)
    pull = (sample.squares + prior) / sample.cases / spread
    # A model on a streak has shown no variance, yet may follow the others on the cases that they get wrong.
    typical = sample.squares.sum() / sample.cases.sum()
    scale = np.sqrt((sample.squares + prior + _TYPICAL_CASES * typical) / (sample.cases + _TYPICAL_CASES))
    return sample.forecast(scale, prior, np.full(len(scores), sample.mean.mean()), pull)


def forecast_amounts(amounts: Floats, planned: Counts, done: Counts) -> Forecast:
    """For dollars or seconds, which some of the `done` trials may not state.

    An amount that has never varied is a flat rate, and is taken as known.
    """
    sample = _Sample(amounts, planned)
    highest, lowest = np.fmax.reduce(amounts, axis=(1, 2)), np.fmin.reduce(amounts, axis=(1, 2))
    varies = highest > lowest
    # A few trials seldom include the long tail, so each model is assumed to have the pooled one.
    relative = (sample.squares[varies] / sample.mean[varies] ** 2).sum() / max(sample.cases[varies].sum(), 1)
    prior = np.where(varies, (1 + _AMOUNT_PRIOR * relative) * sample.mean**2, 0)
    scale = np.sqrt((sample.squares + prior) / np.maximum(sample.cases, 1)) * varies
    forecast = sample.forecast(scale, prior, sample.mean, np.zeros(len(amounts)))
    unsure = varies & (done < planned)
    so_far = np.nansum(amounts, axis=(1, 2)) / np.where(sample.trials, sample.trials, np.nan)
    # A regression on few trials can overshoot, even to below 0.
    mean = np.where(unsure, np.clip(forecast.mean, so_far / 3, so_far * 3), so_far)
    return replace(forecast, mean=mean, scale=forecast.scale * unsure)


def known_odds(stated: Counts, done: Counts, planned: Counts) -> Floats:
    """The chance, as a normal deviate, that nine in ten trials will state an amount. Fewer leave it unknown."""
    share, left = stated / done, planned - done
    spread = np.sqrt(left * share * (1 - share) * planned / done)
    excess = (10 * (stated + left * share) - 9 * planned) / 10
    return np.divide(excess, spread, out=np.where(excess >= 0, np.inf, -np.inf), where=spread > 0)
