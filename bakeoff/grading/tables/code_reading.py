"""Reads an answer with code alone, and says how far that reading can be trusted."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import islice, product
from statistics import fmean

from bakeoff.domain.trial import Answer
from bakeoff.grading.tables.column_match import MatchedTable, match_columns
from bakeoff.grading.tables.compare import Mismatch, TruthDiff, compare
from bakeoff.grading.tables.grids import AnswerGrid, GridColumn, read_answer
from bakeoff.grading.tables.keys import KeyColumn, KeyPart, SummaryRow, UnknownName
from bakeoff.grading.tables.layout import TableLayout, ValueSeries, find_layout, read_keys
from bakeoff.grading.tables.measures import Measure, NameMeasure
from bakeoff.grading.tables.prose import LONGEST_PROSE, Prose, is_english
from bakeoff.grading.tables.search import Search, named_in, values_in
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.values.currencies import find_currencies
from bakeoff.values.numbers import read_figure
from bakeoff.values.words import FILLER, may_be_one_name, stems, tokens

_MOST_CELLS_TO_SEEK = 200
_FEW = 3  # a count this small can be given with no number, as "only Ann"
_NOTHING = (["none"], ["nothing"], ["null"], ["0"])


class CodeReading:
    """What code makes of an answer, for each of a rubric's truths."""

    def __init__(self, answer: Answer, indexes: Mapping[str, TruthIndex]) -> None:
        self.document = document = read_answer(answer)
        self._search = Search(document)
        self._tables = {name: _tables_for(index, document.grids) for name, index in indexes.items()}
        # A grid that certainly belongs to one truth does not compete with another's, and is not read as prose too.
        self._certain = {one.layout.grid.place for tables in self._tables.values() for one in tables if one.certain}
        listed = {line for grid in document.grids if grid.place in self._certain for line in grid.lines}
        lines = [line for at, line in enumerate(document.lines) if line and at not in listed]
        question = next(iter(indexes.values())).question
        self._prose = Prose(lines, question, many_rows=all(index.size > 1 for index in indexes.values()))
        self._single_values = {name: table for name, index in indexes.items() if (table := self._single_value(index))}
        self.diffs = {name: self._diff(name, index) for name, index in indexes.items()}

    @property
    def has_figures(self) -> bool:
        return any(grid.height for grid in self.document.grids) or self._prose.has_figures

    def is_unambiguous(self, name: str) -> bool:
        """Whether the diff holds all that the answer says about this truth, and took no guessing."""
        diff, prose = self.diffs[name], self._prose
        index = diff.index
        if self._names_another_currency(index):
            return False
        says_none = index.is_empty and not self.document.grids and tokens(prose.text) in _NOTHING
        if says_none or name in self._single_values:
            return True
        if len(prose.text) > LONGEST_PROSE or diff.ambiguous or not all(table.certain for table in diff.tables):
            return False
        if any(self._competing_grids(name)) or prose.competes_with(diff, list(self.diffs.values())):
            return False
        if index.is_empty and not diff.tables:
            return bool(self.document.grids) and prose.adds_nothing(index)
        if diff.named and not diff.tables:  # only the text search found it
            return self._gives_one_value(index)
        if index.size == 1 or not index.measures:  # one word, such as "not", could change such an answer
            return not prose.is_qualified(index) and (bool(index.measures) or all(map(_lists_only_names, diff.tables)))
        return True

    def is_sure_mismatch(self, name: str, mismatch: Mismatch | None) -> bool:
        """Whether any judge would find this mismatch too. None stands for a missing row."""
        diff = self.diffs[name]
        index = diff.index
        if mismatch and mismatch.kind == "cell" and mismatch.match and mismatch.row is not None:
            measure = mismatch.match.measure
            if isinstance(measure, NameMeasure):
                return not _may_be_one_name(
                    measure.read(mismatch.stated), measure.names.parts[mismatch.row], measure.names, index
                )
            return mismatch.match.share > 0 or not self._appears_anywhere(measure, mismatch.row)
        if not (diff.tables and all(map(_is_exact_shape, diff.tables))):
            return False
        if not (name in self._single_values or self._prose.adds_nothing(index)):
            return False
        if len(diff.named) < index.size:
            return not any(_may_hold_missing_rows(table, diff) for table in diff.tables)
        if mismatch and mismatch.kind == "extra" and mismatch.table:
            return not _may_be_context(mismatch.table, mismatch.record, index)
        return True

    def lacks_a_figure(self, name: str, cells: Iterator[tuple[Measure, int]]) -> bool:
        """Whether one of these truth cells appears nowhere in the answer, so that no judge could find it."""
        if not self._search.text.strip():
            return True
        few_rows = self.diffs[name].index.size <= _FEW
        for measure, row in islice(cells, _MOST_CELLS_TO_SEEK):
            source = measure.truth_cells[row]
            if not isinstance(source, int | float) or isinstance(measure, NameMeasure) or not source:
                continue
            hidden = source in range(_FEW + 1) or self._prose.may_hide_a_figure
            if not (hidden and few_rows) and not self._appears_anywhere(measure, row):
                return True
        return False

    def _names_another_currency(self, index: TruthIndex) -> bool:
        allowed = {code for measure in index.measures for code in measure.currencies}
        return bool(allowed) and any(codes.isdisjoint(allowed) for codes in find_currencies(self._search.text))

    def _appears_anywhere(self, measure: Measure, row: int) -> bool:
        return self._search.figures.holds(measure, measure.truth_cells[row], at_any_scale=True)

    def _diff(self, name: str, index: TruthIndex) -> TruthDiff:
        """Compares the answer's tables with the truth, unless a text search is the better guess."""
        own = [table for table in self._tables[name] if table.certain or table.layout.grid.place not in self._certain]
        tables = _without_subsets([table for table in own if table.matches or not index.measures])
        diff = compare([self._single_values[name]] if name in self._single_values else tables, index)
        grids = [grid for grid in self.document.grids if not grid.is_list]
        diff.says_none = index.is_empty and any(not grid.height for grid in grids)
        if not index.size and any(grid.height for grid in grids):
            diff.mismatches.append(Mismatch("extra", "The answer gives rows, but there should be none"))
            return diff
        if diff.says_none or _beats_a_search(diff):
            return diff
        guess = self._search.guess(index)
        return guess if guess.is_whole or not diff.tables else diff

    def _single_value(self, index: TruthIndex) -> MatchedTable | None:
        """Where the truth is one cell, reads an answer of one name or one figure as a table of one cell."""
        prose = self._prose
        if (len(index.truth.columns), index.size) != (1, 1) or self.document.grids or len(prose.text) > LONGEST_PROSE:
            return None
        if index.keys:
            column = GridColumn(index.keys[0].name, [text := prose.text.strip(" .!\"'“”")])
            [part] = read_keys(index.keys[0], column)
            table = MatchedTable(TableLayout(AnswerGrid([column]), [(part,)], []), [], certain=True)
            return table if _is_one_name(text, part, index.keys[0]) else None
        if len(prose.figures) != 1 or prose.is_qualified(index):
            return None
        mention = prose.figures[0].mention
        cell = mention.text if read_figure(mention.text) else mention.figure.value
        layout = TableLayout(AnswerGrid([GridColumn("", [cell])]), [()], [ValueSeries("", {0: cell})])
        table = match_columns(layout, index)
        return table if table.matches else None

    def _gives_one_value(self, index: TruthIndex) -> bool:
        """Whether the truth is one cell, and the prose gives a figure or one date, with no qualification."""
        prose = self._prose
        if (len(index.truth.columns), index.size) != (1, 1) or prose.is_qualified(index):
            return False
        if index.measures:
            return bool(prose.figures and index.measures[0].numbers)
        [key] = index.keys
        return len(prose.dates) == 1 and not prose.figures and named_in(prose.dates[0], key) == key.values

    def _competing_grids(self, name: str) -> Iterator[AnswerGrid]:
        """The grids that were not compared with this truth, but may be about it."""
        index = self.diffs[name].index
        compared = {table.layout.grid.place for table in self.diffs[name].tables}
        keyed = {table.layout.grid.place for table in self._tables[name]}
        for grid in self.document.grids:
            if grid.place in compared or not grid.height or (grid.place in self._certain and grid.place not in keyed):
                continue
            any_will_do = grid.place in keyed or index.size <= 1 or not index.keys or not index.measures
            if any_will_do or (not grid.is_list and all(values_in(grid.as_text(), key) for key in index.keys)):
                yield grid


def _tables_for(index: TruthIndex, grids: list[AnswerGrid]) -> list[MatchedTable]:
    return [match_columns(layout, index) for grid in grids if (layout := find_layout(grid, index))]


def _without_subsets(tables: list[MatchedTable]) -> list[MatchedTable]:
    """Drops a column that mostly differs from the truth if another mostly agrees: it may cover part of the data."""
    agreeing = {match.measure for table in tables for match in table.matches if match.share > 0.5}
    kept = []
    for table in tables:
        matches = [match for match in table.matches if match.share >= 0.5 or match.measure not in agreeing]
        if len(matches) == len(table.matches):
            kept.append(table)
        elif matches:
            kept.append(MatchedTable(table.layout, matches, certain=False))
    return kept


def _beats_a_search(diff: TruthDiff) -> bool:
    """Whether the tables are a better guess than a text search. A ranking is not, if the truth is only its winner."""
    index, tables = diff.index, diff.tables
    if not tables or diff.is_whole:
        return bool(tables)
    shaped = all(_is_exact_shape(table) and not table.layout.grid.is_list for table in tables)
    if shaped and (index.size > 1 or tables[0].certain):
        return True
    if index.size > 1 and index.measures:
        return bool(diff.named) and any(table.certain or not table.layout.grid.is_list for table in tables)
    return len(diff.named) == index.size > 1 and len(tables) == 1


def _is_exact_shape(table: MatchedTable) -> bool:
    return len(table.layout.series) == len(table.matches) and not table.layout.labelled


def _lists_only_names(table: MatchedTable) -> bool:
    """False if a name has a remark beside it, which might say that it does not belong."""
    cells = (cell for column in table.layout.grid.columns for cell in column.cells if isinstance(cell, str))
    own = {part for key in table.layout.keys for part in key}
    return not table.layout.labelled and not any("(" in cell and cell not in own for cell in cells)


def _is_one_name(text: str, part: KeyPart, key: KeyColumn) -> bool:
    if not tokens(text) or isinstance(part, SummaryRow) or ("(" in text and text != part):
        return False
    if not isinstance(part, UnknownName):
        return True
    short = len(text.split()) <= 4 and not re.search(r"[,;:\n]", text) and not stems(text) & FILLER
    return short and not named_in(text, key)


def _may_hold_missing_rows(table: MatchedTable, diff: TruthDiff) -> bool:
    """Whether a row that the truth lacks could be one that the answer lacks, under another name."""
    index = diff.index
    unknown = [key for key in table.layout.keys if key not in index.rows]
    missing = [key for row, key in enumerate(index.row_keys) if row not in diff.named]
    if unknown and len(missing) > max(1, index.size / 2):
        return True  # so many that the whole column may be misread or translated
    return len(missing) * len(unknown) > _MOST_CELLS_TO_SEEK or any(
        _may_be_one_name(stated, own, column, index)
        for stated_key, own_key in product(unknown, missing)
        for column, stated, own in zip(index.keys, stated_key, own_key, strict=True)
        if stated not in column.values
    )


def _may_be_one_name(stated: KeyPart, own: KeyPart, column: KeyColumn, index: TruthIndex) -> bool:
    """Whether a judge might pair the two. A wrong date or number, or a name with no likeness, is plainly wrong."""
    if not isinstance(stated, UnknownName):
        return stated is None or isinstance(stated, SummaryRow)
    if own is None or isinstance(own, bool):  # a blank, a yes or a no can be said in too many ways
        return True
    return not is_english(index.question) or may_be_one_name(stated.text, column.show(own))


def _may_be_context(table: MatchedTable, record: int, index: TruthIndex) -> bool:
    """Whether an extra row could be a total, an average or a runner-up."""
    count = len(table.layout.keys)
    for match in table.matches if index.keys else ():
        values = [figure.value for cell in match.series.cells.values() if (figure := read_figure(cell))]
        if len(values) == count:
            ranked = values == sorted(values, reverse=True) or (count > index.size + 1 and values == sorted(values))
            own, others = values[record], values[:record] + values[record + 1 :]
            average = min(values) < own < max(values) and (not match.measure.additive or abs(own - fmean(others)) < 1)
            total = math.isclose(own, sum(others), rel_tol=0.01)
            if ranked or (record in (0, count - 1) and (average or total)):
                return True
    return bool(table.layout.ranks)
