"""Finds a truth's keys in a long, wide, transposed or pivoted grid, and makes one record for each key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bakeoff.domain.base import Cell
from bakeoff.grading.tables.grids import AnswerGrid, GridColumn, sample
from bakeoff.grading.tables.keys import Heading, KeyColumn, KeyPart, SummaryRow
from bakeoff.grading.tables.measures import NameMeasure
from bakeoff.grading.tables.period_keys import PeriodKey, grain_named
from bakeoff.grading.tables.truth import Key, TruthIndex
from bakeoff.values.numbers import read_figure
from bakeoff.values.periods import find_periods, read_period
from bakeoff.values.words import CALENDAR, cell_text, is_same_name, stems

_MOST_ROWS_TO_TRANSPOSE = 40
_MOST_SERIES = 200
_RANK_HEADERS = ("#", "rank", "ranking", "no", "pos", "position", "place")


@dataclass(eq=False)
class ValueSeries:
    """The values of one measured thing: a column, or cells gathered from a pivot."""

    header: str
    cells: dict[int, Cell]  # by record
    column: int = 0  # in the grid
    places: dict[int, tuple[int, int]] = field(default_factory=dict)  # each cell's row and column, if they vary


@dataclass(eq=False)
class TableLayout:
    grid: AnswerGrid
    keys: list[Key]  # one for each record
    series: list[ValueSeries]
    ranks: list[int] | None = None  # from a rank column
    exact: bool = True  # nothing that could be a key was passed over, and no title had to be interpreted
    labelled: bool = False  # it has columns of words beside its keys


def find_layout(grid: AnswerGrid, index: TruthIndex) -> TableLayout | None:
    """None when the grid is not keyed as the truth is."""
    if not grid.height or not index.size:
        return None
    layout = _LayoutFinder(grid, index).layout()
    if _rows_found(layout, index) or grid.is_list or grid.height > _MOST_ROWS_TO_TRANSPOSE or len(grid.columns) < 2:
        return layout
    transposed = _LayoutFinder(grid.transposition, index).layout()  # it may list fields down its first column
    return transposed if _rows_found(transposed, index) else layout


def _rows_found(layout: TableLayout | None, index: TruthIndex) -> bool:
    return layout is not None and any(key in index.rows for key in layout.keys)


def read_keys(key: KeyColumn, column: GridColumn, years: Sequence[int | None] = (), title: str = "") -> list[KeyPart]:
    parts = key.read_column(column.cells, column.header, title)
    if isinstance(key, PeriodKey):
        return [key.in_year(part, year) for part, year in zip(parts, years or [None] * len(parts), strict=True)]
    return parts


class _LayoutFinder:
    """Finds where a grid keeps each key: down a column, across the headers or in the title."""

    def __init__(self, grid: AnswerGrid, index: TruthIndex) -> None:
        self.grid, self.index = grid, index
        self.free = dict(enumerate(grid.columns))
        self.parts: dict[KeyColumn, list[KeyPart]] = {}  # for each row
        self.across: KeyColumn | None = None
        self.headings: dict[int, Heading] = {}
        self.exact = True

    def layout(self) -> TableLayout | None:
        ranks = self._take_ranks()
        self._find_key_columns()
        for key in [key for key in self.index.keys if key not in self.parts]:
            if not (self._find_across(key) or self._find_titled(key) or self._find_headed(key)):
                return None
        labels = {at: column for at, column in self.free.items() if at not in self.headings and self._is_label(column)}
        columns = [self.parts.get(key) or [None] * self.grid.height for key in self.index.keys]
        keys: list[Key] = list(zip(*columns, strict=True)) or [()] * self.grid.height
        measured = {at: column for at, column in self.free.items() if at not in labels}
        if self.across is None and not (labels and self._repeats(keys)):
            series = [ValueSeries(column.header, dict(enumerate(column.cells)), at) for at, column in measured.items()]
            return TableLayout(self.grid, keys, series, ranks, self.exact, bool(labels))
        return self._regrouped(keys, list(labels.values()), measured)

    def _regrouped(
        self, keys: list[Key], labels: list[GridColumn], measured: dict[int, GridColumn]
    ) -> TableLayout | None:
        """For a pivot or a long table: gathers each record's figures, and names each series by its labels."""
        records: dict[tuple[Key, int], int] = {}
        series: dict[str, ValueSeries] = {}
        times: Counter[tuple[Key, str]] = Counter()
        position = self.index.keys.index(self.across) if self.across else 0
        for row, key in enumerate(keys):
            words = [cell_text(column.cells[row]) for column in labels]
            for at, column in measured.items():
                heading = self.headings.get(at) if self.across else Heading(None, column.header)
                if heading is None:
                    continue
                whole = (*key[:position], heading.part, *key[position + 1 :]) if self.across else key
                header = " ".join(filter(None, [*words, heading.rest]))
                record = records.setdefault((whole, times[whole, header]), len(records))
                times[whole, header] += 1
                one = series.setdefault(header, ValueSeries(header or self.grid.title, {}))
                one.cells[record] = column.cells[row]
                one.places[record] = row, at
            if len(series) > _MOST_SERIES:
                return None
        named = [key for key, _ in records] if measured else list(dict.fromkeys(keys))
        self.exact &= not self._repeats(named)  # else something that tells its rows apart was missed
        return TableLayout(self.grid, named, list(series.values()), None, self.exact, labelled=self.across is None)

    def _repeats(self, keys: list[Key]) -> bool:
        return any(count > len(rows) for key, count in Counter(keys).items() if (rows := self.index.rows.get(key)))

    def _is_label(self, column: GridColumn) -> bool:
        return column.holds_words and not any(
            is_same_name(column.header, one.name)
            or (isinstance(one, NameMeasure) and one.is_among(sample(column.cells)))
            for one in self.index.measures
        )

    def _take_ranks(self) -> list[int] | None:
        wanted = self.index.truth.columns
        for at, column in self.free.items():
            if column.header.strip(" .").lower() in _RANK_HEADERS and stems(column.header) not in map(stems, wanted):
                figures = [read_figure(cell) for cell in column.cells]
                ranks = [int(figure.value) if figure else row + 1 for row, figure in enumerate(figures)]
                if min(ranks) == 1 and max(ranks) <= len(ranks) and len(self.free) > len(wanted):
                    del self.free[at]
                    return ranks
        return None

    def _find_key_columns(self) -> None:
        fits = [
            (fit, -at, -position)
            for position, key in enumerate(self.index.keys)
            for at, column in self.free.items()
            if (fit := self._fit(column, at, key))
        ]
        unnamed = 0
        for (headed, _, named), at, position in sorted(fits, reverse=True):
            key = self.index.keys[-position]
            if key not in self.parts and -at in self.free:
                self._take(key, -at)
                unnamed += not (headed or named or isinstance(key, PeriodKey))
                rivals = (column for column in self.free.values() if key.numeric or column.holds_words)
                self.exact &= headed or not any(key.is_named_by(column.header) for column in rivals)
        # A column that only its values point to is certain if no other could have been meant.
        self.exact &= not unnamed or (unnamed == 1 and not any(map(self._is_label, self.free.values())))

    def _fit(self, column: GridColumn, at: int, key: KeyColumn) -> tuple[bool, float, bool] | None:
        """For ranking: is the header the key's name, what share of cells are keys, and does the header mention it?"""
        named, worded = key.is_named_by(column.header), column.holds_words
        if not (worded or named or key.numeric or at == 0):
            return None
        headed = is_same_name(column.header, key.name)
        if not headed and any(is_same_name(column.header, name) for name in self.index.truth.columns):
            return None
        parts = [
            part for part in key.read_column(sample(column.cells), column.header) if not isinstance(part, SummaryRow)
        ]
        known = [part for part in parts if key.recognises(part)]
        share = len(known) / len(parts) if known else 0
        return (headed, share, named) if share > (0 if worded or headed else 0.5 if named or at == 0 else 0.8) else None

    def _take(self, key: KeyColumn, at: int) -> None:
        column = self.free.pop(at)
        if len(self.index.keys) > 1 and None not in key.values:
            column = GridColumn(column.header, _filled_down(column.cells))
        years = self._years(key) if isinstance(key, PeriodKey) and key.grain != "year" else ()
        self.parts[key] = read_keys(key, column, years, self.grid.title)

    def _years(self, key: PeriodKey) -> list[int | None]:
        """The year for each row's month: from a column of years, or else from the title."""
        others = [*(one.name for one in self.index.keys), *(one.name for one in self.index.measures)]
        for at, column in self.free.items():
            yearly = grain_named(column.header) == "year" and stems(column.header) <= CALENDAR | {"yr"}
            if yearly and not any(is_same_name(column.header, name) for name in others):
                periods = [read_period(cell_text(cell)) for cell in _filled_down(column.cells)]
                if any(periods):
                    del self.free[at]
                    return [period and period.year for period in periods]
        return [self._year_in_title(key)] * self.grid.height

    def _year_in_title(self, key: PeriodKey) -> int | None:
        years = {found.period.year for found in find_periods(self.grid.title)} - {None}
        if len(years) != 1 or "FY" in self.grid.title:
            return None
        self.exact &= years == key.years  # else it may be a year to compare with, or the last of several
        return years.pop()

    def _find_across(self, key: KeyColumn) -> bool:
        """Takes a key from the headers, as in a pivot table."""
        if self.across or self.grid.is_list:
            return False
        columns = {at: column for at, column in self.free.items() if at or not self._is_label(column)}
        headings = {at: heading for at, column in columns.items() if (heading := key.read_header(column.header))}
        known = [heading for heading in headings.values() if not isinstance(heading.part, SummaryRow)]
        if len(known) < (min(2, len(key.values)) if self.index.measures else 2):
            return False
        parts = key.resolve([heading.part for heading in headings.values()], self.grid.columns[0].header, "")
        if isinstance(key, PeriodKey):
            year = self._year_in_title(key)
            parts = [key.in_year(part, year) for part in parts]
        if all(isinstance(part, SummaryRow) for part in parts):
            return False
        self.headings = {at: headings[at]._replace(part=part) for at, part in zip(headings, parts, strict=True)}
        self.exact &= all(at in headings or column.holds_words for at, column in self.free.items())
        self.across = key
        return True

    def _find_titled(self, key: KeyColumn) -> bool:
        """Takes a key from the title. The grid must hold another key, or the title may only be a headline."""
        found = {span.part for span in key.find(self.grid.title)}
        if len(found) != 1 or not (self.parts or self.across):
            return False
        title = GridColumn("", [self.grid.title.rstrip(":")])
        self.exact &= read_keys(key, title)[0] in key.values
        parts = key.resolve(list(found), "", "")
        self.parts[key] = [key.in_year(parts[0], None) if isinstance(key, PeriodKey) else parts[0]] * self.grid.height
        return True

    def _find_headed(self, key: KeyColumn) -> bool:
        """A column that is headed as a key holds it, even if none of its values is the truth's."""
        headed = [at for at, column in self.free.items() if is_same_name(column.header, key.name)]
        if headed:
            self._take(key, headed[0])
        return bool(headed)


def _filled_down(cells: Sequence[Cell]) -> list[Cell]:
    """A group's name is often written on its first row only."""
    filled = list(cells[:1])
    for cell in cells[1:]:
        filled.append(filled[-1] if cell in (None, "") else cell)
    return filled
