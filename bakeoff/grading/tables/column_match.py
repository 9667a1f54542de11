"""Pairs the columns of an answer's table with a truth's measures.

Columns are paired by their values, which gives a good guess under any header. But that favours the answer, so a
pairing is *certain* only if the headers alone lead to it too.
"""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.grading.tables.grids import holds_words, sample
from bakeoff.grading.tables.layout import TableLayout, ValueSeries
from bakeoff.grading.tables.measures import Measure, NameMeasure, is_blank
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.values.numbers import mentions_money, read_figure
from bakeoff.values.words import AVERAGING, FILLER, PERCENT, cell_text, is_same_name, stems, vocabulary

_MOST_ROWS_TO_TRY = 40  # of one key
# As in "120 (35%)". It starts at the character that parts them, since that is rare and digits are not.
_TWO_FIGURES = re.compile(r"[^\d\n.,' ](?:(?<=\d.)|(?<=\d[.,' ].))[^\d\n]*\d")
_GENERIC_WORDS = FILLER | PERCENT | stems("total sum usd number count num n star")
_DERIVED = [AVERAGING, *map(vocabulary, ("cumulative running", "target forecast budget", "previous prior", "change"))]

_Options = dict[Measure, list[ValueSeries]]  # the series that each measure could be


class ColumnMatch(NamedTuple):
    series: ValueSeries
    measure: Measure
    factor: float  # converts its figures to the truth's scale
    share: float  # of a sample of its cells that are right


class MatchedTable(NamedTuple):
    """What one grid, or a judge's reading, states of one truth."""

    layout: TableLayout
    matches: Sequence[ColumnMatch]
    certain: bool
    totals_removed: bool = False  # by the judge that copied it out


def best_match(series: ValueSeries, measure: Measure, layout: TableLayout, index: TruthIndex) -> ColumnMatch:
    """Picks the scale at which most figures are right. If none is right at any scale, picks the nearest."""
    records = (at for at in sample(list(series.cells), 15) if layout.keys[at] in index.rows)
    stated = [(series.cells[at], index.rows[layout.keys[at]]) for at in records]
    stated = [(cell, rows) for cell, rows in stated if not is_blank(cell) or measure.truth_cells[rows[0]] in (None, 0)]
    # A column called pct_passed may hold fractions; one with a % sign says that it does not.
    units = [_unit(series)] if "%" in _sample_text(series) else [_unit(series), ""]
    factors = list(dict.fromkeys(factor for unit in units for factor in measure.factors(series.header, unit))) or [1]
    best = ColumnMatch(series, measure, factors[0], 0)
    for factor in factors if stated else ():
        share = sum(_is_right(cell, rows, measure, factor) for cell, rows in stated) / len(stated)
        best = ColumnMatch(series, measure, factor, share) if share > best.share else best
        if share == 1:
            break
    if stated and not best.share:
        figure, source = read_figure(stated[0][0]), measure.truth_cells[stated[0][1][0]]
        if figure and isinstance(source, int | float):
            return best._replace(factor=min(factors, key=lambda factor: abs(figure.value * factor - source)))
    return best


def _is_right(cell: Cell, rows: Sequence[int], measure: Measure, factor: float) -> bool:
    if len(rows) == 1:
        return measure.check(cell, rows[0], factor) == "right"
    if len(rows) > _MOST_ROWS_TO_TRY and (figure := read_figure(cell)):
        rows = measure.closest_rows(figure.value * factor)
    return any(measure.check(cell, row, factor) == "right" for row in rows)


def match_columns(layout: TableLayout, index: TruthIndex) -> MatchedTable:
    cells = {one: list(one.cells.values()) for one in layout.series}
    possible = {each: [one for one in layout.series if _could_be(one, cells[one], each)] for each in index.measures}
    by_header = _by_headers(possible)
    matches = [best_match(series, measure, layout, index) for measure, series in by_header.items()]
    if len(matches) < len(possible) or any(match.share < 1 for match in matches):
        matches = _by_values(possible, by_header, layout, index)
    certain = (
        layout.exact
        and {match.measure: match.series for match in matches} == by_header
        and (bool(matches) or not index.measures)
        and not any(map(_has_two_figures_in_a_cell, matches))
        and not any(_has_similar_header(match, matches, possible) for match in matches)
        and not any(names_another_figure(match.series.header, match.measure, index) for match in matches)
    )
    return MatchedTable(layout, matches, certain)


def _by_headers(possible: _Options) -> dict[Measure, ValueSeries]:
    """Pairs each measure with the header most like its name, and then the rest by elimination."""
    likeness = {(each, one): _likeness(one.header, each.name) for each in possible for one in possible[each]}
    chosen: dict[Measure, ValueSeries] = {}
    alike = sorted((pair for pair in likeness if likeness[pair]), key=likeness.__getitem__, reverse=True)
    for measure, one in alike:
        if measure in chosen:
            continue
        free = [pair for pair in alike if pair[0] not in chosen and pair[1] not in chosen.values()]
        as_good = [pair for pair in free if likeness[pair] >= likeness[measure, one]]
        if [pair for pair in as_good if measure in pair or one in pair] == [(measure, one)]:
            chosen[measure] = one
    while True:
        left = {
            each: [one for one in possible[each] if one not in chosen.values()] for each in possible.keys() - chosen
        }
        forced = [(each, own[0]) for each, own in left.items() if len(own) == 1 and list(left.values()).count(own) == 1]
        if not forced:
            return chosen
        chosen |= forced


def _by_values(
    possible: _Options, by_header: dict[Measure, ValueSeries], layout: TableLayout, index: TruthIndex
) -> list[ColumnMatch]:
    tried = [best_match(one, measure, layout, index) for measure in possible for one in possible[measure]]

    def merit(match: ColumnMatch) -> tuple[bool, float, bool]:
        named = by_header.get(match.measure) is match.series
        headed = named and is_same_name(match.series.header, match.measure.name)
        return headed, match.share if match.share > 0.4 else 0, named

    matches: list[ColumnMatch] = []
    for match in sorted(tried, key=merit, reverse=True):
        taken = any(other.measure is match.measure or other.series is match.series for other in matches)
        if any(merit(match)) and not taken:
            matches.append(match)
    return matches


def _likeness(header: str, name: str) -> float:
    one, other = _words(header), _words(name)
    if one == other or is_same_name(header, name):
        return 2
    one, other = one - _GENERIC_WORDS, other - _GENERIC_WORDS
    return len(one & other) / len(one | other) if one & other else 0


def _words(text: str) -> set[str]:
    return {"avg" if word in AVERAGING - {"median"} else word for word in stems(text)}


def _could_be(series: ValueSeries, cells: Sequence[Cell], measure: Measure) -> bool:
    if is_same_name(series.header, measure.name):
        return True
    if isinstance(measure, NameMeasure):
        return holds_words(cells) or measure.is_among(sample(cells))
    unit = _unit(series)
    if measure.is_count and (unit == "money" or _has_decimals(sample(cells))):
        return False
    is_period = series.header.strip().lower() in ("year", "quarter", "month", "week")
    return not (holds_words(cells) or is_period) and (unit != "percent" or measure.may_be_percent)


def _has_decimals(cells: Sequence[Cell]) -> bool:
    return any(figure and figure.scale == 1 and figure.value % 1 for figure in map(read_figure, cells))


def _sample_text(series: ValueSeries) -> str:
    return " ".join([series.header, *map(cell_text, islice(series.cells.values(), 8))])


def _unit(series: ValueSeries) -> str:
    first = next(filter(None, map(read_figure, series.cells.values())), None)
    if first and first.unit:
        return first.unit
    # A bare figure beside a share, as in "120 (35%)" under "Orders (%)", is no percentage.
    shares = bool(stems(series.header) & PERCENT) and "%" not in _sample_text(series).removeprefix(series.header)
    return "percent" if shares else "money" if mentions_money(series.header) else ""


def names_another_figure(text: str, measure: Measure, index: TruthIndex) -> bool:
    """True of "Average orders", say, when neither the truth nor the question speaks of an average."""
    own = stems(" ".join([measure.name, *measure.hint.calls])) | index.asked
    derived = [*_DERIVED, *[vocabulary("total sum")] * bool(own & AVERAGING)]
    return any(stems(text) & words and not own & words for words in derived)


def _has_similar_header(match: ColumnMatch, matches: Sequence[ColumnMatch], possible: _Options) -> bool:
    """True of "Profit (method A)", say, when the table also has "Profit (method B)"."""
    others = set(possible[match.measure]) - {one.series for one in matches}
    words = (stems(match.series.header) & stems(match.measure.name)) - _GENERIC_WORDS
    return bool(words) and any(words <= stems(other.header) for other in others)


def _has_two_figures_in_a_cell(match: ColumnMatch) -> bool:
    texts = "\n".join(cell for cell in match.series.cells.values() if isinstance(cell, str))
    return not isinstance(match.measure, NameMeasure) and bool(_TWO_FIGURES.search(texts))
