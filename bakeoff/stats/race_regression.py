"""Predicts a model's unrun cases from the results of the models that have run them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Prior variances of the slopes, in standard units: of their sum, and of their differences taken together.
_SHARED_SLOPE = 0.1
_OWN_SLOPES = 0.15


class Fit(NamedTuple):
    means: Floats  # by model, over all the cases
    covariance: Floats  # between models, on one case
    unexplained: Floats  # by model: the variance on one case that the models further along leave


def fit_cases(values: Floats, prior_squares: Floats, centre: Floats, pull: Floats) -> Fit:
    """Regresses each model (a row, in standard units, NaN where not run) on all that have run more cases.

    `prior_squares` is added to each sum of squares, so that a streak never looks certain. The cases not yet run are
    drawn towards `centre` as if it had been seen `pull` times.
    """
    models, cases = values.shape
    seen = ~np.isnan(values)
    counts = seen.sum(axis=1)
    order = np.argsort(-counts, kind="stable")
    correlation = _typical_correlation(values, seen)
    filled = np.zeros((models, cases))  # in `order`, centred
    slopes = np.zeros((models, models))
    means, unexplained = np.zeros(models), np.ones(models)
    for place, model in enumerate(order[: np.count_nonzero(counts)]):
        run, count = seen[model], counts[model]
        own = values[model, run]
        slope, freedom, leverage = _ridge(filled[:place, run], own, correlation)
        predicted = slope @ filled[:place]
        residuals = own - predicted[run]
        level = residuals.sum() / count
        residuals -= level
        variance = (residuals @ residuals + prior_squares[model]) / max(count - 1 - freedom, 1)
        # The slopes are estimates too, which matters as far as its cases so far are unlike the rest.
        unexplained[model] = variance + leverage * count * cases / max(cases - count, 1)
        predicted += (count * level + pull[model] * centre[model]) / (count + pull[model])
        predicted[run] = own
        means[model] = predicted.sum() / cases
        filled[place], slopes[place, :place] = predicted - means[model], slope
    loadings = np.empty((models, models))
    loadings[order] = np.linalg.inv(np.eye(models) - slopes) * np.sqrt(unexplained[order])
    return Fit(means, loadings @ loadings.T, unexplained)


def _typical_correlation(values: Floats, seen: NDArray[np.bool_]) -> float:
    """Over all pairs of models, for rows that are already centred and scaled."""
    known, per_case = np.where(seen, values, 0), seen.sum(axis=0)
    products = (known.sum(axis=0) ** 2).sum() - (known**2).sum()
    return float(np.clip(products / ((per_case * (per_case - 1)).sum() + 20), 0, 0.95))


def _ridge(others: Floats, own: Floats, correlation: float) -> tuple[Floats, float, float]:
    """Slopes shrunk towards those of equally correlated models.

    Also the degrees of freedom that they use, and the variance that they add to the mean over all cases.
    """
    count = len(others)
    if not count:
        return np.zeros(0), 0, 0
    offsets = others.sum(axis=1) / len(own)
    others = others - offsets[:, None]
    expected = correlation / (1 + (count - 1) * correlation)
    noise = 1 - count * correlation * expected
    identity = np.eye(count)
    prior = _SHARED_SLOPE / count**2 + identity * (_OWN_SLOPES / count)
    gram = others @ others.T
    gain = np.linalg.solve(prior @ gram + noise * identity, prior)
    slopes = expected + gain @ (others @ own - expected * gram.sum(axis=1))
    return slopes, float(np.vdot(gain, gram)), float(noise * (offsets @ gain @ offsets))
