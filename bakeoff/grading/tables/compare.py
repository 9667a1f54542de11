"""Compares an answer's rows with a truth's, whether code or a judge read them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.grading.tables.column_match import ColumnMatch, MatchedTable
from bakeoff.grading.tables.keys import SummaryRow
from bakeoff.grading.tables.measures import Measure
from bakeoff.grading.tables.truth import Key, TruthIndex
from bakeoff.values.currencies import named_currencies
from bakeoff.values.numbers import read_figure
from bakeoff.values.words import cell_text, shortened

_MOST_ROWS_TO_SEARCH = 200  # of one key; more are paired in sorted order alone


class Mismatch(NamedTuple):
    """One way in which an answer contradicts a truth."""

    kind: Literal["cell", "extra", "order", "conflict"]
    message: str = ""  # empty for most wrong cells, which `TruthDiff.describe` words on demand
    row: int | None = None  # None: the truth has no such row
    match: ColumnMatch | None = None
    table: MatchedTable | None = None
    record: int = 0

    @property
    def stated(self) -> Cell:
        return self.match.series.cells.get(self.record) if self.match else None


@dataclass
class TruthDiff:
    """How an answer compares with one truth: what it has right, and what it has wrong."""

    index: TruthIndex
    tables: Sequence[MatchedTable] = ()
    named: set[int] = field(default_factory=set)  # the rows whose key is stated
    right: dict[Measure, dict[int, Cell]] = field(default_factory=lambda: defaultdict(dict))
    mismatches: list[Mismatch] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    says_none: bool = False
    ambiguous: bool = False  # a row was assumed to be a total, or two tables differ in their order

    @property
    def is_whole(self) -> bool:
        """Whether it has every row and figure of the truth, and no mismatch."""
        rows = range(self.index.size)
        partial = (one for one in self.index.measures if len(self.right[one]) < len(rows))
        stated = len(self.named) == len(rows) > 0 and all(self.is_stated(row, one) for one in partial for row in rows)
        return not self.mismatches and (self.says_none or stated)

    def is_stated(self, row: int, measure: Measure) -> bool:
        """A cell that is blank in the truth may be left out."""
        return row in self.right[measure] or (row in self.named and measure.truth_cells[row] is None)

    def name(self, row: int) -> str:
        return shortened(self.index.show(self.index.row_keys[row]))

    def describe(self, mismatch: Mismatch) -> str:
        if mismatch.message or mismatch.row is None or mismatch.match is None:
            return mismatch.message
        measure, key = mismatch.match.measure, self.name(mismatch.row)
        what = f" for {measure.name.replace('_', ' ')}" if len(self.index.measures) > 1 else ""
        source = measure.show(mismatch.row, mismatch.stated, mismatch.match.factor)
        wrong = f"answer gives {shortened(cell_text(mismatch.stated))}{what}, but it should be {source}"
        return f"{key}: the {wrong}" if key else f"The {wrong}"


def compare(tables: Sequence[MatchedTable], index: TruthIndex) -> TruthDiff:
    diff = TruthDiff(index, tables)
    orders = []
    for table in tables:
        rows = _rows_of(table, index)
        _compare_cells(table, rows, diff)
        extra = [record for record, row in enumerate(rows) if row is None]
        for record in extra:
            key = table.layout.keys[record]
            if any(isinstance(part, SummaryRow) for part in key):
                _check_total(table, record, diff)
            elif _looks_like_a_total(table, record, index):
                diff.ambiguous |= not (key and index.is_blank(key))  # a named row may add up by chance
            elif not _is_below_the_top(table, record, index):
                diff.mismatches += _extra_row(table, record, index)
        if index.truth.ordered:
            orders.append((len(rows) - len(extra) == index.size, _order_mismatch(table, rows, diff)))
    # Once one table has the whole order right, another may list the rows as it likes.
    mismatches = [mismatch for _, mismatch in orders if mismatch]
    if mismatches and (True, None) in orders:
        diff.ambiguous = True
    else:
        diff.mismatches += mismatches
    return diff


def _compare_cells(table: MatchedTable, rows: Sequence[int | None], diff: TruthDiff) -> None:
    if table.matches or not diff.index.measures:
        diff.named.update(row for row in rows if row is not None)
    for match in table.matches:
        check, factor, right = match.measure.check, match.factor, diff.right[match.measure]
        for record, cell in match.series.cells.items():
            if (row := rows[record]) is None:
                continue
            status = check(cell, row, factor)
            if status == "right" and match.measure.currencies and (message := _currency_message(cell, match)):
                diff.mismatches.append(Mismatch("cell", message, row, match, table, record))
            elif status == "right":
                right[row] = cell
            elif status == "wrong":
                diff.mismatches.append(Mismatch("cell", "", row, match, table, record))


def _currency_message(cell: Cell, match: ColumnMatch) -> str | None:
    """A message if the cell, or else its header, names another currency than the truth's column does."""
    text = cell_text(cell) if named_currencies(cell_text(cell)) else match.series.header
    if match.measure.allows_currency(text):
        return None
    wanted = match.measure.currencies
    name = min(wanted) if len(wanted) == 1 else "another currency"
    return f"The answer gives {shortened(text)}, but it should be in {name}"


def _rows_of(table: MatchedTable, index: TruthIndex) -> list[int | None]:
    """Each record's row in the truth, or None. In a multiset each row is matched at most once."""
    records: dict[Key, list[int]] = defaultdict(list)
    for record, key in enumerate(table.layout.keys):
        if key not in index.rows:
            continue
        # SQL's ROLLUP gives its total a blank key, which is also the key of the group that has no value.
        if len(records[key]) < len(index.rows[key]) or not _looks_like_a_total(table, record, index):
            records[key].append(record)
    rows: list[int | None] = [None] * len(table.layout.keys)
    for key, stated in records.items():
        own = index.rows[key]
        if len(own) == 1 and (len(stated) == 1 or not index.truth.multiset):
            pairs = [(record, own[0]) for record in stated]
        else:
            pairs = _paired(stated, own, table.matches)
        for record, row in pairs:
            rows[record] = row
    return rows


def _paired(records: list[int], rows: Sequence[int], matches: Sequence[ColumnMatch]) -> list[tuple[int, int]]:
    """Pairs records with rows that share their key, so that the fewest cells are wrong."""

    def misses(record: int, row: int) -> int:
        return sum(one.measure.check(one.series.cells.get(record), row, one.factor) != "right" for one in matches)

    # Both sides are sorted at the precision shown, so that rounding cannot change their order.
    figures = [{record: read_figure(one.series.cells.get(record)) for record in records} for one in matches]
    steps = [
        min((figure.step for figure in column.values() if figure), default=1) * abs(one.factor) or 1
        for one, column in zip(matches, figures, strict=True)
    ]

    def place(cells: Sequence[Cell], factors: Sequence[float]) -> list[float]:
        scaled = zip(map(read_figure, cells), factors, steps, strict=True)
        return [(figure.value * factor / step + 0.5) // 1 if figure else 0 for figure, factor, step in scaled]

    factors = [one.factor for one in matches]
    stated = sorted(records, key=lambda record: place([one.series.cells.get(record) for one in matches], factors))
    own = sorted(rows, key=lambda row: place([one.measure.truth_cells[row] for one in matches], [1] * len(matches)))
    pairs = list(zip(stated, own, strict=False))
    if max(len(records), len(rows)) > _MOST_ROWS_TO_SEARCH or not any(misses(*pair) for pair in pairs):
        return pairs
    if len(rows) == 1:
        return [(min(records, key=lambda record: misses(record, rows[0])), rows[0])]
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    chosen = linear_sum_assignment([[misses(record, row) for row in rows] for record in records])
    return [(records[record], rows[row]) for record, row in zip(*chosen, strict=True)]


def _extra_row(table: MatchedTable, record: int, index: TruthIndex) -> list[Mismatch]:
    """A mismatch for each figure of a row that the truth lacks, apart from zeros and blanks."""
    key, cells = table.layout.keys[record], {match: match.series.cells.get(record) for match in table.matches}
    name, repeated = shortened(index.show(key)), key in index.rows
    problem = " more often than it should" if repeated else ", which is not in the right answer"
    if not index.measures:
        blank = not repeated and all(part is None for part in key)
        return [] if blank else [Mismatch("extra", f"The answer gives {name}{problem}", None, None, table, record)]
    mismatches = []
    for match, cell in cells.items():
        if repeated or not match.measure.states_nothing(cell):
            figure = shortened(cell_text(cell))
            message = f"The answer gives {name} ({figure}){problem}" if name else f"The answer also gives {figure}"
            mismatches.append(Mismatch("extra", message, None, match, table, record))
    return mismatches


def _looks_like_a_total(table: MatchedTable, record: int, index: TruthIndex) -> bool:
    """Whether it is the last row, has no name of the truth's, and is the sum of the others."""
    if table.totals_removed or record != len(table.layout.keys) - 1 or record < 2:
        return False
    key = table.layout.keys[record]
    if key in index.rows and not index.is_blank(key):
        return False
    sums = {}  # by column: is its last figure the sum? Left out if that figure could be an average.
    for series in table.layout.series:
        figures = {at: figure for at, cell in series.cells.items() if (figure := read_figure(cell))}
        if (total := figures.pop(record, None)) and len(figures) > 1:
            values = [figure.value for figure in figures.values()]
            counts = all(isinstance(value, int) for value in (*values, total.value)) and not total.unit
            slack = 0 if counts else sum(figure.step for figure in (*figures.values(), total)) / 2
            if total.value and abs(sum(values) - total.value) <= slack + abs(total.value) * 1e-9:
                sums[series] = True
            elif not min(values) <= total.value <= max(values):
                sums[series] = False
    stated = (match for match in table.matches if record in match.series.cells)
    return any(sums.values()) and all(sums.get(match.series, not match.measure.additive) for match in stated)


def _check_total(table: MatchedTable, record: int, diff: TruthDiff) -> None:
    """A wrong grand total is reported, and not scored."""
    keys = table.layout.keys
    if set(keys[record]) != {SummaryRow.TOTAL} or diff.index.truth.ordered or len(keys) != diff.index.size + 1:
        return
    for match in table.matches:
        cell, total = match.series.cells.get(record), sum(match.measure.numbers)
        figure = read_figure(cell)
        if match.measure.additive and figure and not match.measure.meets(figure, total, match.factor):
            diff.remarks.append(f"Its total of {cell_text(cell)} is not the rows' sum, {total:,.10g} (not scored)")


def _is_below_the_top(table: MatchedTable, record: int, index: TruthIndex) -> bool:
    """Whether an extra row only extends a ranking, as rows 6 to 10 do when the truth is a top 5."""
    if not index.truth.ordered or index.truth.multiset or table.layout.keys[record] in index.rows:
        return False
    sorting = next((match for match in table.matches if match.measure is index.sorting_measure), None)
    if sorting and (figure := read_figure(sorting.series.cells.get(record))):
        first, last = sorting.measure.numbers[0], sorting.measure.numbers[-1]
        tied = sorting.measure.meets(figure, last, sorting.factor)
        return tied or (figure.value * sorting.factor < last) == (first >= last)
    return (table.layout.ranks[record] - 1 if table.layout.ranks else record) >= index.size


def _order_mismatch(table: MatchedTable, rows: Sequence[int | None], diff: TruthDiff) -> Mismatch | None:
    """The first pair of rows that is out of order, by the rank column if there is one. Ties go either way."""
    ranks, standings = table.layout.ranks or range(len(rows)), diff.index.standings
    placed = sorted((rank, standings[row], row) for rank, row in zip(ranks, rows, strict=True) if row is not None)
    for (rank, standing, row), (next_rank, next_standing, next_row) in pairwise(placed):
        if standing > next_standing or (rank == next_rank and standing != next_standing):
            how = "level with" if rank == next_rank else "before"
            names = [diff.name(each) or f"row {each + 1}" for each in (row, next_row)]
            return Mismatch("order", f"The answer puts {names[0]} {how} {names[1]}, which is the wrong order", row)
    return None
