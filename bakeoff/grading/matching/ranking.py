"""Ranking: whether a table puts an ordered truth's rows in order, and which of its rows lie past the end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from bakeoff.grading.matching.findings import Fault, quote
from bakeoff.grading.matching.keys import KeyColumn
from bakeoff.grading.matching.layout import holds_labels
from bakeoff.grading.matching.ordering import is_rank_header, sorting_measure, standings
from bakeoff.grading.matching.series import Place, Sheet
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import Key, TruthIndex
from bakeoff.grading.reading.grid import Grid
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.words import cell_text, read_label, stems


class Ranking(NamedTuple):
    past_the_end: set[Key]
    fault: Fault | None
    complete: bool  # it has every row of the truth
    insistent: bool  # it numbers its rows, and by nothing else that it shows


def read_ranking(sheet: Sheet, ties: Sequence[Tie], index: TruthIndex) -> Ranking:
    stated = sheet.places or [place for tie in ties for place in tie.series.places]
    places = list({(place.key, place.position): place for place in stated if not place.is_summary}.values())
    ranked = all(place.rank is not None for place in places if place.rows)
    places.sort(key=lambda place: (place.rank or len(places) + 1, 0) if ranked else (0, place.position or 0))
    standing = standings(index)
    complete = len({row for place in places for row in place.rows}) == index.size
    behind, level = _by_value(ties, index)
    last_seen, past = False, set()
    for at, place in enumerate(places):
        if place.rows:
            last_seen = last_seen or standing[place.rows[-1]] == standing[-1]
        elif (
            at >= index.size or (last_seen and (complete or place.key in behind)) or (complete and place.key in behind)
        ):
            past.add(place.key)
    if sheet.grid.source == "prose" or any(place.position is None for place in places):
        return Ranking(past, None, False, False)
    # A row past the end stands after all the others, unless it ties with the last.
    order = [(place, standing[place.rows[0]]) for place in places if len(place.rows) == 1]
    if index.measures:
        order = [
            (place, standing[place.rows[0]] if place.rows else standing[-1] if place.key in level else index.size)
            for place in places
            if len(place.rows) == 1 or place.key in past
        ]
    insistent = ranked and not _is_sorted_by_another(sheet, ties)
    return Ranking(past, _first_fault(order, ranked, index), complete, insistent)


def read_sections(sheets: Sequence[Sheet], ties: Sequence[Tie], index: TruthIndex) -> Ranking:
    """Rows that each have a heading of their own are ranked by the order of the headings."""
    keys = dict.fromkeys(series.places[0].key for sheet in sheets for series in sheet.series)
    places = [Place(key, index.rows.get(key, ()), 0, None, at) for at, key in enumerate(keys)]
    return read_ranking(replace(sheets[0], places=places), ties, index)


def read_numbered_names(sheet: Sheet, index: TruthIndex) -> list[Ranking]:
    """A numbered list of names alone ranks them, unless its caption says that it is about something else."""
    caption = sheet.grid.caption
    asked = read_label(" ".join((*caption.titles[:1], caption.lead))).subject <= index.asked
    if not (index.truth.ordered and asked and [series.header for series in sheet.series] == ["Rank"]):
        return []
    return [read_ranking(replace(sheet, places=sheet.series[0].places), [], index)]


def invented_names(grids: Sequence[Grid], index: TruthIndex) -> list[Fault]:
    """A top three that has none of the truth's names is wrong, if it says that they are of the kind asked for."""
    if not index.truth.ordered or index.size < 2 or [type(key) for key in index.keys] != [KeyColumn]:
        return []
    for grid in grids:
        names = [column for column in grid.columns if holds_labels(column) and not column.aside][-1:]
        if names and grid.height == index.size and len(grid.columns) > 1:
            cells = [cell_text(cell) for cell in names[0].cells]
            above = (*grid.caption.titles[:1], grid.caption.lead, cell_text(grid.columns[0].cells[0]))
            said = names[0].header or " ".join(above)
            if stems(said) & index.nouns and len(set(cells)) == index.size:
                return [Fault(f"{quote(cell)}: stated, but not in the source") for cell in cells]
    return []


def order_faults(rankings: Sequence[Ranking]) -> list[Fault]:
    """Once one table has the whole order right, another may list the rows as it likes, but not rank them."""
    settled = any(ranking.complete and not ranking.fault for ranking in rankings)
    return [ranking.fault for ranking in rankings if ranking.fault and (ranking.insistent or not settled)]


def _first_fault(order: Sequence[tuple[Place, int]], ranked: bool, index: TruthIndex) -> Fault | None:
    for (first, one), (second, other) in pairwise(order):
        tied = ranked and first.rank == second.rank
        if (one != other and (first.rows or second.rows)) if tied else one > other:
            names = quote(index.show(first.key)), quote(index.show(second.key))
            how = "level with" if tied else "before"
            row = (first.rows or second.rows)[0]
            return Fault(f"{names[0]} is put {how} {names[1]}, which is not the source's order", row)
    return None


def _by_value(ties: Sequence[Tie], index: TruthIndex) -> tuple[set[Key], set[Key]]:
    """The unknown keys whose figure does not beat the truth's last, and those whose figure equals it."""
    measure = sorting_measure(index)
    behind, level = set(), set()
    for tie in ties:
        if tie.measure is not measure or not measure.numbers:
            continue
        first, last = measure.numbers[0], measure.numbers[-1]
        for place, cell in zip(tie.series.places, tie.series.cells, strict=True):
            if not place.rows and (figure := read_figure(cell)):
                if measure.meets(figure, last, tie.agreement.factor):
                    level.add(place.key)
                elif (figure.value * tie.agreement.factor < last) == (first >= last):
                    behind.add(place.key)
    return behind | level, level


def _is_sorted_by_another(sheet: Sheet, ties: Sequence[Tie]) -> bool:
    for series in sheet.series:
        if not is_rank_header(series.header) and all(series is not tie.series for tie in ties):
            values = [figure.value for cell in series.cells if (figure := read_figure(cell))]
            if len(values) > 2 and values == sorted(values, reverse=True):
                return True
    return False
