"""Reshaping: a long, wide, transposed or pivoted grid becomes series, each one thing measured for each key."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.headers import Heading
from bakeoff.grading.matching.keys import NotKey, Part, Stranger
from bakeoff.grading.matching.layout import Layout, holds_labels
from bakeoff.grading.matching.measures import NameMeasure
from bakeoff.grading.matching.ordering import is_rank_header, read_ranks
from bakeoff.grading.matching.period_keys import PeriodKey
from bakeoff.grading.matching.truth_index import Key, TruthIndex
from bakeoff.grading.reading.grid import Column, Grid, sample
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.words import CALENDAR, cell_text, read_label, stems, vocabulary

_METRIC = vocabulary("metric measure kpi indicator statistic stat variable series item field description figure value")
_REMARK = vocabulary(
    "peak best worst top bottom busiest slowest quietest strongest weakest most least note range trend source leader"
    " winner runner period insight takeaway recommendation caveat summary why what how"
)
_TWO_HEADERS = re.compile(r"([^(/]+) [(/] ?([^()]+)\)?")  # "Orders (share)", over cells such as "120 (35%)"
_MOST_METRICS = 60


class Place(NamedTuple):
    """Where a figure is stated, and for which key."""

    key: Key
    rows: Sequence[int]  # the truth's rows with that key
    row: int  # in the grid
    rank: int | None  # stated outright
    position: int | None  # None in a pivot, which puts its rows in no one order

    @property
    def is_summary(self) -> bool:
        return not self.rows and any(isinstance(part, NotKey) for part in self.key)


@dataclass
class Series:
    header: str
    aside: bool = False
    part: bool = False  # one slice of a finer table, such as one classroom's months
    places: list[Place] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)


@dataclass
class Sheet:
    """A grid reshaped for one truth."""

    grid: Grid
    places: list[Place]  # every key that it names, once for each time
    series: list[Series]
    listed: set[int]  # the truth's rows that a list names, with figures or without
    subtitle: str  # what a column that never changes says of the whole table
    finer: bool  # it has labels beside the keys, so its figures may be about less than the key
    titled: int  # how many of its keys are in the title


def reshape(layout: Layout, index: TruthIndex) -> Sheet:
    grid = layout.grid
    free = {at: column for at, column in enumerate(grid.columns) if at not in layout.key_columns}
    labels = {at: column for at, column in free.items() if at not in layout.across and _is_label(column, grid, index)}
    headings = layout.across or {at: Heading({}, column.header) for at, column in free.items()}
    headings = {at: heading for at, heading in headings.items() if at not in labels}
    ranks = _ranks(layout, free, index)
    places: dict[object, list[Place]] = {}
    for at, heading in (headings or {0: Heading({}, "")}).items():
        if _identity(heading) not in places:
            places[_identity(heading)] = _places(layout, heading, at, ranks, index)
    if all(place.is_summary for group in places.values() for place in group):  # months, where the truth has quarters
        return Sheet(grid, places=[], series=[], listed=set(), subtitle="", finer=False, titled=len(layout.titled))
    slicing = _slicing(layout, labels, next(iter(places.values())), headings, index)
    slices = _slices(slicing, grid.height, index)
    series: dict[object, Series] = {}
    for at, heading in headings.items():
        for name, rows in slices.items():
            _gather(series, layout, at, heading, name, rows, places[_identity(heading)], slicing, index)
    constant = [column for column in labels.values() if column not in slicing and len(set(column.cells)) == 1]
    return Sheet(
        grid=grid,
        places=_named_places(list(places.values()), labels, index),
        series=[one for one in series.values() if one.cells],
        listed={place.rows[0] for group in places.values() for place in group if len(place.rows) == 1}
        if grid.source == "list"
        else set(),
        subtitle=" ".join(cell_text(column.cells[0]) for column in constant),
        finer=len(labels) > len(constant) + len(slicing),
        titled=len(layout.titled),
    )


def _identity(heading: Heading) -> object:
    return tuple(heading.parts.values()), heading.year


def _is_label(column: Column, grid: Grid, index: TruthIndex) -> bool:
    if column.aside or not holds_labels(column):
        return False
    for measure in index.measures:
        if stems(column.header) == stems(measure.name):
            return False
        if isinstance(measure, NameMeasure):
            parts = measure.names.read_column(sample(column.cells), column.header)
            if any(map(measure.names.recognises, parts)):
                return False
    return True


def _ranks(layout: Layout, free: dict[int, Column], index: TruthIndex) -> dict[int, int]:
    """Stated ranks by row, or by column where the keys run across."""
    grid = layout.grid
    if not index.truth.ordered:
        return {}
    if layout.across:
        rows = [row for row, cell in enumerate(grid.columns[0].cells[:60]) if is_rank_header(cell_text(cell))]
        return read_ranks([column.cells[rows[0]] for column in grid.columns]) if rows else {}
    measured = index.nouns.union(*(measure.label.subject for measure in index.measures))
    for at, column in free.items():
        unheaded = at == 0 and not column.header
        headed = is_rank_header(column.header) and read_label(column.header).subject <= measured
        if (unheaded or headed) and (ranks := read_ranks(column.cells)):
            return ranks
    return {}


def _places(layout: Layout, heading: Heading, at: int, ranks: dict[int, int], index: TruthIndex) -> list[Place]:
    grid, fixed = layout.grid, layout.titled | heading.parts
    columns: list[Sequence[Part]] = []
    for key in index.keys:
        parts = layout.down[key] if key in layout.down else [fixed[key]] * grid.height
        if isinstance(key, PeriodKey):
            parts = [key.in_year(part, heading.year or year) for part, year in zip(parts, layout.years, strict=True)]
        columns.append(parts)
    keys: list[Key] = list(zip(*columns, strict=True)) or [()] * grid.height
    # A name that the truth lacks is a key, and no remark, when every line gives it a figure.
    on_every_line = heading.parts and grid.height > 1 and None not in grid.columns[at].cells
    if grid.source == "list" and not (on_every_line and any(isinstance(part, Stranger) for part in fixed.values())):
        keys = _without_remarks(keys, index)
    if not layout.across:
        return [Place(key, index.rows.get(key, ()), row, ranks.get(row), row) for row, key in enumerate(keys)]
    rank, position = (None, None) if layout.down else (ranks.get(at), at)
    return [Place(key, index.rows.get(key, ()), row, rank, position) for row, key in enumerate(keys)]


def _without_remarks(keys: list[Key], index: TruthIndex) -> list[Key]:
    """In a list, a label that is no key is a row only if it looks like a name among names."""
    known = sum(key in index.rows for key in keys)
    among_keys = known >= min(2, index.size) or 2 * known >= len(keys)
    # Among a few of the keys, "Cancelled orders" is a remark; in a list of them all, it is one more name.
    capitalised = known < index.size and all(
        _is_capitalised(part) for key in sample(index.row_keys) for part in key if isinstance(part, str)
    )
    longest = max((len(str(part).split()) for key in sample(index.row_keys) for part in key), default=0)
    measured = frozenset().union(*(measure.label.subject for measure in index.measures))

    def is_remark(part: Part, dated: bool) -> bool:
        if not isinstance(part, Stranger):
            return False
        label = read_label(part.text)
        worded = (label.aspects and index.measures) or label.subject <= measured | index.nouns | _REMARK | CALENDAR
        unlike = len(part.text.split()) > longest * len(index.keys) + 3 or (
            capitalised and not _is_capitalised(part.text)
        )
        return bool(dated or worded or unlike or not among_keys)

    dated = [isinstance(key, PeriodKey) for key in index.keys]
    return [
        tuple(NotKey.OTHER if is_remark(*pair) else pair[0] for pair in zip(key, dated, strict=True)) for key in keys
    ]


def _is_capitalised(name: str) -> bool:
    return not any(word.islower() and len(word) > 3 for word in name.split())


def _slicing(
    layout: Layout, labels: dict[int, Column], places: list[Place], headings: dict[int, Heading], index: TruthIndex
) -> list[Column]:
    """The label columns that tell apart rows with one key: a metric's name, or a finer grain."""
    if not labels:
        return []
    counts = Counter(place.key for place in places if not place.is_summary)
    repeated = {key for key, count in counts.items() if count > max(len(index.rows.get(key, ())), 1)}
    if sum(counts[key] - 1 for key in repeated) > (len(counts) > 2 and not layout.across):
        rows = [place for place in places if place.key in repeated]
        return [
            column
            for column in labels.values()
            if len({(place.key, column.cells[place.row]) for place in rows}) > len(repeated)
        ]
    unnamed = any(not read_label(heading.rest).subject for heading in headings.values())
    return [
        column
        for column in labels.values()
        if unnamed and _names_metrics(column, index) and (len(set(column.cells)) == 1 or not layout.down)
    ]


def _names_metrics(column: Column, index: TruthIndex) -> bool:
    return not read_label(column.header).subject - _METRIC - index.nouns


def _slices(slicing: list[Column], height: int, index: TruthIndex) -> dict[str, list[int] | None]:
    if not slicing:
        return {"": None}
    rows = defaultdict(list)
    for row in range(height):
        rows[" ".join(cell_text(column.cells[row]) or "blank" for column in slicing)].append(row)
    if len(rows) <= _MOST_METRICS:
        return dict(rows)
    return {name: found for name, found in rows.items() if read_label(name).subject <= index.asked}


def _gather(
    series: dict[object, Series],
    layout: Layout,
    at: int,
    heading: Heading,
    name: str,
    rows: list[int] | None,
    places: list[Place],
    slicing: list[Column],
    index: TruthIndex,
) -> None:
    """Adds one column's cells, for one slice, to their series."""
    column = layout.grid.columns[at]
    header, second_header = f"{name} {heading.rest}".strip(), ""
    doubled = any(_aside(cell) for cell in sample(column.cells, 4))
    if doubled and (halves := _TWO_HEADERS.fullmatch(header)):
        header, second_header = halves.groups()
    label = read_label(header)
    which = (name, label.subject, label.aspects, label.percent, column.aside) if layout.across else (name, at)
    cells = column.cells
    # Words that only this slice has, as in "- Stay: 4.4 nights", are its unit.
    own = layout.grid.source == "list" and rows and sum(cell is not None for cell in cells) <= len(rows)
    one = series.setdefault(
        which, Series(header, column.aside, _is_part(name, "" if own else heading.rest, slicing, index))
    )
    if layout.grid.source != "table":  # a figure that a line leaves out is not a blank
        rows = [row for row in rows or range(len(cells)) if cells[row] is not None]
    if rows is not None:
        places, cells = [places[row] for row in rows], [cells[row] for row in rows]
    one.places += places
    one.cells += cells
    one.columns += [at] * len(cells)
    if doubled and (second_header or len(index.measures) > 1):
        second = series.setdefault((which, "aside"), Series(second_header, aside=True, part=one.part))
        second.places += places
        second.cells += [_aside(cell) or None for cell in cells]
        second.columns += [at] * len(cells)


def _aside(cell: Cell) -> str:
    figure = read_figure(cell)
    return figure.aside if figure else ""


def _is_part(name: str, header: str, slicing: list[Column], index: TruthIndex) -> bool:
    subject = read_label(name).subject - CALENDAR
    if read_label(name).total:
        subject = subject.difference(*(stems(column.header) for column in slicing))
    if not subject or (index.size == 1 and subject <= index.asked):
        return False
    if any(subject <= measure.label.subject for measure in index.measures):
        return False
    valued = "valu" in stems(header) or all(_names_metrics(column, index) for column in slicing)
    return not valued or bool(read_label(header).subject - CALENDAR)


def _named_places(places: list[list[Place]], labels: dict[int, Column], index: TruthIndex) -> list[Place]:
    """A name that comes again beside something else, such as an author with each title, is not a second row."""
    seen: dict[Key, set[object]] = defaultdict(set)
    named = []
    for place in (place for group in places for place in group) if not index.measures else ():
        beside = tuple(column.cells[place.row] for column in labels.values())
        if len(seen[place.key]) < max(len(place.rows), 1) or beside in seen[place.key]:
            named.append(place)
        seen[place.key].add(beside)
    return named
