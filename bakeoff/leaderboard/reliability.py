"""pass^k: the chance that a model is right k times in a row on a case, averaged over cases."""

from math import comb

from bakeoff.domain.leaderboard import PassK
from bakeoff.leaderboard.scored_model import ScoredModel, is_right, score
from bakeoff.stats.intervals import FULL_SCORE, task_interval

_EVERY_K_UP_TO = 10


def pass_k(model: ScoredModel) -> tuple[PassK, ...]:
    """Up to the repeats that every scored case has, so that each k is over the same cases."""
    most = min(map(len, model.scores.values()), default=0)
    if most < 2:
        return ()
    counts = {case: (sum(map(is_right, tasks)), len(tasks)) for case, tasks in model.scores.items()}
    return tuple(_at(k, counts, model) for k in sorted({*range(1, min(most, _EVERY_K_UP_TO) + 1), most}))


def _at(k: int, counts: dict[str, tuple[int, int]], model: ScoredModel) -> PassK:
    # Of all ways to pick k of a case's trials, the share in which all are right. It has no bias.
    shares = {count: comb(count[0], k) / comb(count[1], k) for count in set(counts.values())}
    points, interval, _ = score({case: [FULL_SCORE * shares[count]] for case, count in counts.items()}, model.families)
    chance, power = points / FULL_SCORE, 1
    if len(counts) == 1:  # its repeats are the units, and the interval for one trial gives that for k
        [(right, trials)] = counts.values()
        interval, power = task_interval([FULL_SCORE] * right + [0] * (trials - right)), k
    if interval is None:
        return PassK(k=k, chance=chance, chance_ci=None)
    low, high = ((end / FULL_SCORE) ** power for end in interval)
    return PassK(k=k, chance=chance, chance_ci=(min(low, chance), max(high, chance)))
