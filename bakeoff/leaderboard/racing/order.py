"""The order in which a race takes its cases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from random import Random
from typing import NamedTuple

from bakeoff.scheduler.plan import shuffled

OPENING = 8  # different questions that every model answers before any forecast


class RaceOrder(NamedTuple):
    cases: list[str]
    opening: int  # trials


def race_order(cases: Iterable[str], families: Mapping[str, Hashable], seed: int) -> RaceOrder:
    """Shuffles the cases, and spreads each family evenly, so that the first few are never all one question."""
    order = shuffled(cases, seed)
    if not families:
        return RaceOrder(order, OPENING)
    variants = defaultdict(list)
    for case in order:
        variants[families.get(case, case)].append(case)
    places: dict[str, float] = {}
    chance = Random(seed)
    for own in variants.values():
        start = chance.random()
        places |= {case: (start + turn) / len(own) for turn, case in enumerate(own)}
    order.sort(key=places.__getitem__)
    firsts = {own[0] for own in variants.values()}
    met = [count for count, case in enumerate(order, 1) if case in firsts]
    return RaceOrder(order, max(OPENING, met[:OPENING][-1]))
