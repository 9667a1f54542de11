"""A plain search of an answer for a truth's keys and figures. It knows no English, so it can only guess."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter

from bakeoff.domain.base import Cell
from bakeoff.grading.tables.compare import TruthDiff
from bakeoff.grading.tables.grids import ParsedAnswer
from bakeoff.grading.tables.keys import BooleanKey, KeyColumn, KeyPart
from bakeoff.grading.tables.measures import Measure, NameMeasure
from bakeoff.grading.tables.period_keys import PeriodKey
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.values.numbers import Figure, find_figures, read_figure
from bakeoff.values.words import tokens

_ANY_SCALE = (1, 100, 0.01, 1e3, 1e-3, 1e6, 1e-6, 1e9, 60, 1 / 60, 3600, 1 / 3600, 24, 1 / 24)
_value = attrgetter("value")
_PLAIN_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,15})?")  # has only one reading
_GROUPED = re.compile(r"(?<!\d)\d+(?:[ .,]\d+)+")
_ANY_DIGITS = re.compile(r"(?<![\d.])\d{1,40}(?:\.\d+)?")
_NONE = re.compile(r"\b(?:no|none|nobody|nothing|zero|0|null|(?:not|n't)(?: \w+)? any)\b", re.IGNORECASE)


class FigureIndex:
    """Numbers, sorted so that those close to a value are found at once."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        by_kind: dict[object, list[Figure]] = defaultdict(list)
        for figure in figures:
            if figure.value < 0 or figure.other or figure.falling:
                figure = figure._replace(value=abs(figure.value), other=None, falling=False)
            by_kind[figure.step, figure.unit, figure.seconds, _is_plain(figure)].append(figure)
        self._kinds = [sorted(kind, key=_value) for kind in by_kind.values()]

    def holds(self, measure: Measure, source: Cell, *, at_any_scale: bool = False) -> bool:
        """Whether one of them states this value, whatever its sign."""
        if not isinstance(source, int | float):
            return False
        source, slack = abs(source), measure.widest_miss(source)
        for kind in self._kinds:
            step, unit, seconds, plain = kind[0].step, kind[0].unit, kind[0].seconds, _is_plain(kind[0])
            if unit == "percent" and not (at_any_scale or measure.may_be_percent):
                continue
            factors = _ANY_SCALE if at_any_scale else map(abs, measure.factors("", unit))
            lowest, highest = kind[0].value - step, kind[-1].value + step
            for factor in [seconds / measure.seconds] if seconds and measure.seconds else factors:
                if plain and not lowest * factor - slack <= source <= highest * factor + slack:
                    continue  # as at most scales
                at = bisect_left(kind, source / factor, key=_value)
                if any(measure.meets(figure, source, factor) for figure in kind[max(at - 1, 0) : at + 1]):
                    return True
        return False


def _is_plain(figure: Figure) -> bool:
    """Whether it has no unit or scale of its own, by which it could be converted."""
    return figure.scale == 1 and not (figure.seconds or figure.metres or figure.cents)


class Search:
    def __init__(self, document: ParsedAnswer) -> None:
        self._document = document

    @cached_property
    def figures(self) -> FigureIndex:
        """Every number in the answer, however a reader might take it."""
        texts = list(self._document.source)
        found = []
        for grid in self._document.grids:
            texts += [grid.title, *(column.header for column in grid.columns)]
            for cell in {cell for column in grid.columns for cell in column.cells}:
                found.append(read_figure(cell))
                if isinstance(cell, str) and grid.canvas is not None and not _PLAIN_NUMBER.fullmatch(cell):
                    texts.append(cell)
        text = "\n".join(dict.fromkeys([*texts, *self._document.lines]))
        found += [mention.figure for mention in find_figures(text)]
        found += map(read_figure, _GROUPED.findall(text))  # 1 234,5
        found += map(read_figure, set(_ANY_DIGITS.findall(text)))  # [120,345]
        return FigureIndex(dict.fromkeys(filter(None, found)))

    @cached_property
    def text(self) -> str:
        tables = (grid.as_text() for grid in self._document.grids if not grid.is_list)
        return "\n".join([*self._document.lines, *tables])

    @cached_property
    def _written(self) -> FigureIndex:
        """Each number as it is most plainly read."""
        return FigureIndex(dict.fromkeys(mention.figure for mention in find_figures(self.text)))

    def guess(self, index: TruthIndex) -> TruthDiff:
        """Takes a row as stated if its key and its figures each appear somewhere in the answer."""
        diff = TruthDiff(index, says_none=index.is_empty and bool(_NONE.search(self.text)))
        mentioned = [named_in(self.text, key) for key in index.keys]
        for row, key in enumerate(index.row_keys):
            if all(part is None or part in parts for part, parts in zip(key, mentioned, strict=True)):
                diff.named.add(row)
        if not (diff.named and index.measures):
            return diff
        for measure in index.measures:
            if isinstance(measure, NameMeasure):
                names = named_in(self.text, measure.names)
                stated = [row for row in diff.named if measure.names.parts[row] in names]
            else:
                stated = [row for row in diff.named if self._written.holds(measure, measure.truth_cells[row])]
            diff.right[measure] = {row: measure.truth_cells[row] for row in stated}
        if not any(diff.right.values()):
            diff.named.clear()
        return diff


def named_in(text: str, key: KeyColumn) -> set[KeyPart]:
    """What a text names of a key column, whether or not the truth has it."""
    if isinstance(key, BooleanKey):
        return {key.read(word, key.nouns) for word in tokens(text[:200])[:1]}
    parts: Sequence[KeyPart] = [span.part for span in key.find(text)]
    if isinstance(key, PeriodKey):
        parts = [key.in_year(part, None) for part in key.resolve(list(parts), "", "")]
    # `find` misses very long names, such as titles and URLs.
    lengthy = (value for value in key.values if isinstance(value, str) and len(value) > 40 and len(key.values) < 100)
    return {*parts, *(value for value in lengthy if value in text)}


def values_in(text: str, key: KeyColumn) -> set[KeyPart]:
    """The truth's own values of a key that a text names."""
    return named_in(text, key) & key.values
