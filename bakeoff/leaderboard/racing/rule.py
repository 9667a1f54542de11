"""The racing rule: stop with a pick, or name the trials that buy the most certainty for a dollar.

benchmarks/racing.py measures what its constants give.
"""

from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from bakeoff.domain.policy import Policy
from bakeoff.leaderboard.choice import failed_gate
from bakeoff.leaderboard.field import Figures
from bakeoff.leaderboard.racing.evidence import Evidence, Flags, count
from bakeoff.leaderboard.racing.futures import Futures
from bakeoff.leaderboard.tally import NOISE
from bakeoff.stats.race_forecast import Counts
from bakeoff.stats.race_regression import Floats

OPENING = 8  # trials of every model before any forecast
_LEAST_RISK, _MOST_RISK, _RISK_PER_SPEND = 0.003, 0.07, 0.2
_GROWTH = 0.15  # a model's next batch is this share of its trials so far,
_CHUNK = 0.02  # or this share of the spend so far if that buys more
_NEAR_BEST = 0.5  # batches worth this share of the best one's value for a dollar are bought with it
_WORTH_WAITING = 0.2  # if the running trials will leave only this share of the doubt


class Decision(NamedTuple):
    more: Counts  # further trials, by model
    decided: bool = False
    pick: int | None = None  # a model's place; None is no default


# On matrices this small, more threads only spin, and take the CPU from calls that are being timed.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def decide(evidence: Evidence, policy: Policy, running: Counts, available: Counts) -> Decision:
    """`running` counts each model's trials that have begun, and `available` those that may still be asked for.

    Models come in the order of their names, which breaks the last ties.
    """
    done, planned = count(~np.isnan(evidence.scores)), count(evidence.planned)
    opening = np.clip(OPENING - done - running, 0, available)
    if opening.any() or not done.all():
        return Decision(opening)
    futures = Futures(evidence, policy)
    prices = _prices(futures.prices)
    sure = 1 - futures.borne_out.mean(axis=0) <= _risks_allowed(done, planned, prices)
    if sure.any() and (sure := sure & _may_be_picked(evidence, policy)).any():
        pick = int(np.where(sure, futures.defaults_within(0).mean(axis=0), -1).argmax())
        return Decision(np.zeros_like(done), decided=True, pick=pick if pick < len(done) else None)
    return Decision(_best_buys(futures, prices, done + running, running, available))


def _risks_allowed(done: Counts, planned: Counts, prices: Floats) -> Floats:
    """For each pick, the chance of not being borne out at which the race stops.

    Looking many times finds a lucky streak sooner or later. So little risk is taken early, while more trials
    are cheap, or on a model that has itself been run little.
    """
    spent = float(done @ prices) / float(planned @ prices)
    risks: Floats = np.append(done / planned, spent) * min(_MOST_RISK, _RISK_PER_SPEND * spent)
    return np.maximum(risks, _LEAST_RISK)


def _may_be_picked(evidence: Evidence, policy: Policy) -> Flags:
    """No forecast stands in for a blocking check, or overrules a gate that the figures so far fail."""
    unchecked = count(evidence.guarded & np.isnan(evidence.scores))
    shown = (_figures_so_far(evidence, model) for model in range(len(unchecked)))
    passing = [(each.task or 0) > NOISE and not failed_gate(each, policy) for each in shown]
    return np.append((unchecked == 0) & passing, True)


def _figures_so_far(evidence: Evidence, model: int) -> Figures:
    run = ~np.isnan(evidence.scores[model])
    task = np.nanmean(evidence.scores[model][:, run.any(axis=0)], axis=0).mean()
    cost, seconds = (
        float(np.nanmean(amounts)) if 10 * np.isnan(amounts).sum() <= len(amounts) else None
        for amounts in (evidence.costs[model][run], evidence.seconds[model][run])
    )
    return Figures(float(task), cost, seconds)


def _best_buys(futures: Futures, prices: Floats, asked: Counts, running: Counts, available: Counts) -> Counts:
    batch = np.minimum(np.maximum(_CHUNK * (asked @ prices) / prices, np.maximum(_GROWTH * asked, 2)), asked)
    # A cheap model tells of a dear one's cases only once it is ahead, so longer strides are valued too.
    strides = np.minimum([batch, 4 * batch, available], available).astype(np.int64)
    plans = running + (strides[:, :, None] * np.eye(len(asked), dtype=np.int64)).reshape(-1, len(asked))
    now, after_running, *after = futures.doubt_left(np.vstack([0 * running, running, plans]))
    if running.any() and after_running < _WORTH_WAITING * now:
        return np.zeros_like(asked)
    gains = np.maximum(after_running - np.reshape(after, strides.shape), 0)
    worth = np.where(available > 0, (gains / np.maximum(strides, 1)).max(axis=0) / prices, -1)
    if worth.max() == 0:
        # Only a pick's own checks or gates are holding it back.
        worth = np.where(available > 0, futures.borne_out[:, :-1].mean(axis=0), -1)
    return np.where(worth >= _NEAR_BEST * worth.max(), strides[0], 0)


def _prices(costs: Floats) -> Floats:
    """Of a trial. An unknown one is taken as typical, and a free one still takes time."""
    paid = costs[np.isfinite(costs) & (costs > 0)]
    if not len(paid):
        return np.ones(len(costs))
    return np.maximum(np.where(np.isfinite(costs), costs, np.median(paid)), float(paid.min()) / 2)
