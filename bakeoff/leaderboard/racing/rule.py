"""The racing rule: stop with a pick, or name the trials that buy the most certainty for a dollar.

benchmarks/racing.py measures what its constants give.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from bakeoff.domain.policy import Policy
from bakeoff.leaderboard.choice import comparable
from bakeoff.leaderboard.racing.endings import Endings, within_gates
from bakeoff.leaderboard.racing.order import OPENING
from bakeoff.leaderboard.racing.race_results import Flags, RaceResults, count
from bakeoff.leaderboard.scored_model import NOISE
from bakeoff.stats.race_forecast import Counts
from bakeoff.stats.race_regression import Floats

_LEAST_RISK, _MOST_RISK, _RISK_PER_SPEND = 0.003, 0.07, 0.2
_GROWTH = 0.15  # a model's next batch is this share of its trials so far,
_CHUNK = 0.02  # or this share of the spend so far if that buys more
_NEAR_BEST = 0.5  # batches worth this share of the best one's value for a dollar are bought with it
_WORTH_WAITING = 0.2  # if the running trials will leave only this share of the doubt
_RUNAWAY = 60  # a rare trial, such as one that loops, may take this many times the usual dollars and seconds


class NextStep(NamedTuple):
    more: Counts  # further trials, by model
    decided: bool = False
    pick: int | None = None  # a model's index; None is no default


# On matrices this small, more threads only spin, and take the CPU from calls that are being timed.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def decide(seen: RaceResults, policy: Policy, running: Counts, available: Counts, opening: int = OPENING) -> NextStep:
    """`running` counts each model's trials that have begun, and `available` those that may still be asked for.

    Models come in the order of their names, which breaks the last ties.
    """
    done, planned = count(~np.isnan(seen.scores)), count(seen.planned)
    first = np.clip(opening - done - running, 0, available)
    if first.any() or not done.all():
        return NextStep(first)
    endings = Endings(seen, policy)
    prices = _prices(endings.prices)
    risks = _risks_allowed(done, planned, prices)
    sure = 1 - endings.borne_out.mean(axis=0) <= risks
    if sure.any() and (sure := sure & _may_be_picked(seen, policy)).any():
        pick = int(np.where(sure, endings.defaults_within(0).mean(axis=0), -1).argmax())
        if pick == len(done) or _risk_with_runaways(seen, policy, pick, done, planned) <= risks[pick]:
            return NextStep(np.zeros_like(done), decided=True, pick=pick if pick < len(done) else None)
        more = np.clip(1 + (_GROWTH * done).astype(int) - running, 0, available)
        return NextStep(more * (np.arange(len(done)) == pick))
    return NextStep(_most_useful_trials(endings, prices, done + running, running, available))


def _risk_with_runaways(seen: RaceResults, policy: Policy, pick: int, done: Counts, planned: Counts) -> float:
    """The chance that the pick loses, given the most runaways that its trials so far could plausibly have missed."""
    rise, unseen = np.ones((len(done), 1, 1)), 1 - done[pick] / planned[pick]
    rise[pick] += (_RUNAWAY - 1) * (np.log(0.05) // np.log(max(unseen, NOISE))) / planned[pick]
    worst = replace(seen, costs=seen.costs * rise, seconds=seen.seconds * rise)
    return 1 - float(Endings(worst, policy).borne_out[:, pick].mean())


def _risks_allowed(done: Counts, planned: Counts, prices: Floats) -> Floats:
    """For each pick, the chance of not being borne out at which the race stops.

    Looking many times finds a lucky streak sooner or later. So little risk is taken early, while more trials
    are cheap, or on a model that has itself been run little.
    """
    spent = float(done @ prices) / float(planned @ prices)
    risks: Floats = np.append(done / planned, spent) * min(_MOST_RISK, _RISK_PER_SPEND * spent)
    return np.maximum(risks, _LEAST_RISK)


def _may_be_picked(seen: RaceResults, policy: Policy) -> Flags:
    """A pick must have run every blocking check, and pass the gates on its real figures, whatever the forecast."""
    run = ~np.isnan(seen.scores)
    task = np.ma.masked_invalid(seen.scores).mean(axis=1).mean(axis=1).filled(0)
    costs, seconds = (_known_means(amounts, count(run)) for amounts in (seen.costs, seen.seconds))
    return np.append((count(seen.has_blocking_check & ~run) == 0) & within_gates(task, costs, seconds, policy), True)


def _known_means(amounts: Floats, done: Counts) -> Floats:
    rows = zip(np.nansum(amounts, axis=(1, 2)), count(~np.isnan(amounts)), done, strict=True)
    return np.array([comparable(total / stated if 10 * stated >= 9 * run else None) for total, stated, run in rows])


def _most_useful_trials(endings: Endings, prices: Floats, asked: Counts, running: Counts, available: Counts) -> Counts:
    batch = np.minimum(np.maximum(_CHUNK * (asked @ prices) / prices, np.maximum(_GROWTH * asked, 2)), asked)
    # A cheap model helps to forecast an expensive one only on cases that it runs first, so try larger batches too.
    strides = np.minimum([batch, 4 * batch, available], available).astype(np.int64)
    plans = running + (strides[:, :, None] * np.eye(len(asked), dtype=np.int64)).reshape(-1, len(asked))
    now, after_running, *after = endings.variance_left(np.vstack([0 * running, running, plans]))
    if running.any() and after_running < _WORTH_WAITING * now:
        return np.zeros_like(asked)
    gains = np.maximum(after_running - np.reshape(after, strides.shape), 0)
    worth = np.where(available > 0, (gains / np.maximum(strides, 1)).max(axis=0) / prices, -1)
    if worth.max() == 0:
        # No trial would change the forecast, so run the likely picks: their checks or gates are what remains.
        worth = np.where(available > 0, endings.borne_out[:, :-1].mean(axis=0), -1)
    return np.where(worth >= _NEAR_BEST * worth.max(), strides[0], 0)


def _prices(costs: Floats) -> Floats:
    """Each model's price for a trial. Unknown counts as the median, and free as half the cheapest paid one."""
    paid = costs[np.isfinite(costs) & (costs > 0)]
    if not len(paid):
        return np.ones(len(costs))
    return np.maximum(np.where(np.isfinite(costs), costs, np.median(paid)), float(paid.min()) / 2)
