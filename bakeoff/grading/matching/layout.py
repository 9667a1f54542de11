"""Layout: where a grid keeps each of a truth's keys. It may be down a column, across the headers or in the title."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.headers import Heading, read_headings
from bakeoff.grading.matching.keys import BooleanKey, KeyColumn, NotKey, Part, Stranger
from bakeoff.grading.matching.ordering import is_rank_header, read_ranks
from bakeoff.grading.matching.period_keys import PeriodKey, grain_named
from bakeoff.grading.matching.phrases import caption_keys, caption_year, carve
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.grid import Column, Grid, sample
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.periods import Period, find_periods, read_period
from bakeoff.grading.reading.words import CALENDAR, cell_text, read_label, stems, tokens

_MOST_ROWS_TO_TURN = 40


@dataclass
class Layout:
    grid: Grid
    down: dict[KeyColumn, list[Part]] = field(default_factory=dict)  # a part for each row
    across: dict[int, Heading] = field(default_factory=dict)  # by column
    titled: dict[KeyColumn, Part] = field(default_factory=dict)
    key_columns: set[int] = field(default_factory=set)
    years: list[int | None] = field(default_factory=list)  # for each row, what a bare month would take


def lay_out(grid: Grid, index: TruthIndex) -> Layout | None:
    """None when the grid is not keyed as the truth is."""
    if not grid.height:
        return None
    grid = _with_sections(grid.turn() if _has_keys_along_a_row(grid, index) else grid)
    layout = Layout(grid)
    _find_key_columns(layout, index)
    _find_joined_keys(layout, index)
    _find_years(layout, index)
    free = {at: column for at, column in enumerate(grid.columns) if at not in layout.key_columns}
    layout.across = read_headings(free, layout.down, grid, index)
    placed = {*layout.down, *(key for heading in layout.across.values() for key in heading.parts)}
    if unplaced := [key for key in index.keys if key not in placed]:
        layout.titled = caption_keys(grid.caption, unplaced, index)
    _take_headers_word(layout, index, placed)
    return layout if placed | layout.titled.keys() | layout.down.keys() == set(index.keys) else None


def holds_labels(column: Column) -> bool:
    """Whether a column names things, and does not measure them."""
    return _are_labels(column.header, *sample(column.cells, 8))


@lru_cache(maxsize=256, typed=True)  # it is asked of each column for every truth and key
def _are_labels(header: str, *sampled: Cell) -> bool:
    cells = [cell for cell in sampled if tokens(cell_text(cell))]
    named = stems(header)
    if named and named <= CALENDAR | {"id"} and not header.lower().endswith("s"):
        return True
    worded = sum(read_figure(cell) is None or (len(str(cell)) > 4 and _is_period(cell)) for cell in cells)
    return 2 * worded > len(cells)


def _is_period(cell: Cell) -> bool:
    return isinstance(cell, str) and any(found.period.grain != "year" for found in find_periods(cell[:80]))


def _names(header: str, key: KeyColumn) -> bool:
    named = stems(header) & key.nouns or (isinstance(key, PeriodKey) and grain_named(header) == key.grain)
    label = read_label(header)
    return _is_headed(header, key.name) or (bool(named) and not label.counts and not label.aspects)


def _is_headed(header: str, name: str) -> bool:
    return bool(header) and stems(header) == stems(name)


def _fit(column: Column, at: int, key: KeyColumn, grid: Grid, index: TruthIndex) -> tuple[int, ...] | None:
    """How well a column serves as a key, or None if it does not."""
    cells = sample(column.cells)
    labels, named = holds_labels(column), _names(column.header, key)
    if is_rank_header(column.header) and not named and set(read_ranks(cells).values()) <= set(range(grid.height + 1)):
        return None
    if isinstance(key, BooleanKey) and grid.source == "list" and not labels:
        return None  # "no scholarship" is also read as a count of 0
    wordy = not key.numeric and not any(isinstance(part, str) and part[:1].isdigit() for part in sample(key.parts))
    if wordy and not labels and not named and not isinstance(key, PeriodKey):
        return None
    parts = [part for part in key.read_column(cells, column.header) if not isinstance(part, NotKey)]
    known = {part for part in parts if key.recognises(part)}
    if not known:
        return None
    share = sum(part in key.values or (labels and key.recognises(part)) for part in parts) / len(parts)
    if not labels and not named:
        measured = any(read_label(column.header).subject & measure.label.subject for measure in index.measures)
        if measured or share < (0.5 if at == 0 else 0.8) or (grid.source == "list" and column.header):
            return None
    elif share < 0.5 and not named and not index.measures and any(map(holds_labels, grid.columns[:at])):
        return None
    fits = named and (key.numeric or share >= 0.5)
    return fits and _is_headed(column.header, key.name), fits, len(known), not column.aside


def _find_key_columns(layout: Layout, index: TruthIndex) -> None:
    grid = layout.grid
    fits = [
        (fit, -at, -position)
        for position, key in enumerate(index.keys)
        for at, column in enumerate(grid.columns)
        if (fit := _fit(column, at, key, grid, index))
    ]
    for _, at, position in sorted(fits, reverse=True):
        if index.keys[-position] not in layout.down and -at not in layout.key_columns:
            _take(layout, index.keys[-position], -at, index)


def _take(layout: Layout, key: KeyColumn, at: int, index: TruthIndex) -> None:
    column, grid = layout.grid.columns[at], layout.grid
    parts = key.read_column(column.cells, column.header, " ".join(grid.caption.titles[:1]))
    if grid.source != "list" and None not in key.values and at + 1 < len(grid.columns):
        grouped = len(index.keys) > 1 or holds_labels(grid.columns[at + 1])
        parts = _filled_down(parts, column.cells) if grouped else parts
    if grid.source == "list":
        parts = [NotKey.OTHER if cell is None else part for part, cell in zip(parts, column.cells, strict=True)]
    layout.down[key] = parts
    layout.key_columns.add(at)


def _filled_down(parts: list[Part], cells: Sequence[Cell]) -> list[Part]:
    """A group's name is often written on its first row only."""
    filled = parts[:1]
    for part, cell in zip(parts[1:], cells[1:], strict=True):
        filled.append(filled[-1] if cell in (None, "") and not isinstance(filled[-1], NotKey) else part)
    return filled


def _find_joined_keys(layout: Layout, index: TruthIndex) -> None:
    """Keys that share a cell: "Jane Smith" for two names, or "Web orders" for a channel and a measure."""
    for at, column in enumerate(layout.grid.columns):
        wanted = [key for key in index.keys if key not in layout.down]
        if not wanted or not holds_labels(column):
            continue
        if at in layout.key_columns:  # "Mustang (Ford)" has been taken for its first key already
            wanted += [
                key for key, parts in layout.down.items() if parts == key.read_column(column.cells, column.header)
            ]
        wanted.sort(key=index.keys.index)
        tried = [_carve_cell(cell, column, wanted, index) for cell in sample(column.cells, 8)]
        keys = [key for key in wanted if 2 * sum(key in parts for parts, _ in tried) >= len(tried)]
        if any(key not in layout.down for key in keys) and all(key in keys for key in wanted if key in layout.down):
            _take_joined(layout, keys, at, index)


def _take_joined(layout: Layout, keys: list[KeyColumn], at: int, index: TruthIndex) -> None:
    column = layout.grid.columns[at]
    carved = [_carve_cell(cell, column, keys, index) for cell in column.cells]
    for key in keys:
        parts = [
            found[key] if len(found) == len(keys) else _unknown(key, cell, column.header)
            for (found, _), cell in zip(carved, column.cells, strict=True)
        ]
        layout.down[key] = key.settle(parts, column.header, "")
    rest = Column("", [rest if len(found) == len(keys) else "" for found, rest in carved])
    layout.grid = replace(layout.grid, columns=[*layout.grid.columns, rest])
    layout.key_columns.add(at)


def _unknown(key: KeyColumn, cell: Cell, header: str) -> Part:
    part = key.read(cell, key.nouns | stems(header))
    return NotKey.OTHER if cell is None else part if isinstance(part, NotKey) else Stranger(cell_text(cell))


def _carve_cell(
    cell: Cell, column: Column, keys: list[KeyColumn], index: TruthIndex
) -> tuple[dict[KeyColumn, Part], str]:
    text = cell_text(cell)[:200]
    parts, rest = carve(text, keys)
    if not parts:
        return {}, ""
    known = index.nouns.union(stems(column.header), *(measure.label.subject for measure in index.measures))
    set_apart = rest[:1] in "-–—/:|,(" or rest[-1:] in "-–—/:|,)"
    if read_label(rest).total or (not set_apart and not read_label(rest).subject <= known):
        return {}, ""
    return parts, rest if stems(rest) - index.nouns else ""


def _take_headers_word(layout: Layout, index: TruthIndex, placed: set[KeyColumn]) -> None:
    """A column that is headed as a key holds it, even if every value is wrong, when the rest of the table fits."""
    all_blank = all(key.values == {None} for key in index.keys)
    if not (placed or all_blank or index.size == layout.grid.height == 1):
        return
    for key in index.keys:
        for at, column in enumerate(layout.grid.columns):
            free = at not in layout.key_columns and key not in {*placed, *layout.down, *layout.titled}
            headed = _is_headed(column.header, key.name) or (_names(column.header, key) and holds_labels(column))
            if free and headed and not column.aside:
                _take(layout, key, at, index)


def _find_years(layout: Layout, index: TruthIndex) -> None:
    key = next((key for key in index.keys if isinstance(key, PeriodKey) and key.grain != "year"), None)
    layout.years = [caption_year(layout.grid.caption, key) if key else None] * layout.grid.height
    names = [key.name for key in index.keys] + [measure.name for measure in index.measures]
    for at, column in enumerate(layout.grid.columns if key else ()):
        if at in layout.key_columns or (column.header and grain_named(column.header) != "year" and at) or column.aside:
            continue
        if any(_is_headed(column.header, name) for name in names):
            continue
        periods: list[Part] = [read_period(cell_text(cell)) for cell in column.cells]
        years = [
            period.year if isinstance(period, Period) and period.grain in ("year", "quarter") else None
            for period in _filled_down(periods, column.cells)
        ]
        if 2 * sum(year is not None for year in years) > len(years):
            layout.years = years
            layout.key_columns.add(at)
            return


def _has_keys_along_a_row(grid: Grid, index: TruthIndex) -> bool:
    """As in a table of fields and values, one of whose rows reads "Product | Headlamp"."""
    if grid.source == "list" or grid.height > _MOST_ROWS_TO_TURN or len(grid.columns) < 2:
        return False
    others = [column.cells for column in sample(grid.columns[1:], 8)]
    for name, *cells in zip(grid.columns[0].cells, *others, strict=True):
        if not isinstance(name, str):
            continue
        for key in index.keys:
            parts = key.read_column(cells, name)
            known = {part for part in parts if key.recognises(part)}
            if not known or not isinstance(key.read(name, key.nouns), Stranger):
                continue
            lone = len(grid.columns) == 2 and index.size == 1 and not _names(grid.columns[1].header, key)
            if _names(name, key) or (not key.numeric and (lone or 3 * len(known) > 2 * len(parts) > 2)):
                return not any(_fit(grid.columns[0], 0, other, grid, index) for other in index.keys)
    return False


def _with_sections(grid: Grid) -> Grid:
    """A row with only its first cell filled may head the rows below it. Such rows become a column."""
    if (
        grid.source == "list"
        or len(grid.columns) < 2
        or any(column.cells[0] not in (None, "") for column in grid.columns[1:])
    ):
        return grid
    rows = list(zip(*(column.cells for column in grid.columns), strict=True))
    heads = {at for at, row in enumerate(rows) if all(cell in (None, "") for cell in row[1:])}
    if len(heads) < 2 or any(at + 1 in heads or at + 1 == len(rows) for at in heads):
        return grid
    sections = _filled_down(names := [row[0] if at in heads else None for at, row in enumerate(rows)], names)
    columns = [Column("", [str(section or "") for section in sections]), *grid.columns]
    return replace(grid, columns=columns, sectioned=True)
