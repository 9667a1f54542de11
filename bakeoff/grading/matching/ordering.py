"""Order: ranks as answers state them, and the ties of an ordered truth."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.matching.truth_sql import sorting_column
from bakeoff.grading.reading.words import cell_text, read_label

_MEDALS = {"🥇": 1, "🥈": 2, "🥉": 3}
_RANK = re.compile(r"\W{0,4}(?:T-?|No\. )?(\d{1,7})(?!\d|[.,]\d)")


def is_rank_header(header: str) -> bool:
    return header.strip(" .").lower() in ("#", "no", "pos", "place") or "rank" in read_label(header).aspects


def read_ranks(cells: Sequence[Cell]) -> dict[int, int]:
    ranks = {}
    for at, text in enumerate(map(cell_text, cells)):
        if found := _RANK.match(text):
            ranks[at] = int(found[1])
        elif text[:1] in _MEDALS:
            ranks[at] = _MEDALS[text[0]]
    return ranks


def sorting_measure(index: TruthIndex) -> Measure | None:
    """The measure that an ordered truth is sorted by, if any is."""
    named = sorting_column(index.truth.sql, index.truth.columns)
    for measure in index.measures:
        steps = [after - before for before, after in pairwise(measure.numbers)]
        steady = bool(measure.numbers) and (all(step <= 0 for step in steps) or all(step >= 0 for step in steps))
        if measure.name == named or (named is None and steady and (any(steps) or len(index.measures) == 1)):
            return measure
    return None


def standings(index: TruthIndex) -> list[int]:
    """For each row, the position of the first row that it ties with."""
    measure = sorting_measure(index)
    places = list(range(index.size))
    for row in range(1, index.size if measure else 0):
        if measure and measure.sources[row] == measure.sources[row - 1]:
            places[row] = places[row - 1]
    return places
