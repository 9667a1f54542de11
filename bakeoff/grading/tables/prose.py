"""Checks whether the prose of an answer could change what its tables, or its one figure, seem to say.

Every test here errs toward doubt, which costs only a judge's call.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bakeoff.grading.tables.column_match import names_another_figure
from bakeoff.grading.tables.compare import TruthDiff
from bakeoff.grading.tables.search import values_in
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.values.numbers import FigureMention, find_figures
from bakeoff.values.periods import find_periods
from bakeoff.values.words import FILLER, stems, tokens, vocabulary

LONGEST_PROSE = 20_000  # characters; more is left to the judge
_MOST_ROWS = 200  # that a figure or a word is held against

# Words that change nothing about a figure.
_NEUTRAL = FILLER | vocabulary(
    "total overall altogether all exactly approximately roughly around currently so far has have had got took came"
    " comes stands based according query database records found shows number count amount units dollars now"
)
_QUALIFIERS = re.compile(
    r"[?<>≤≥]|\d\+|n['’]t\b|\b(?:no|none|not|never|cannot|un(?:able|succ\w+)|fail\w*|wrong|incorrect|or|if|but"
    r"|than|over|under|least|most|up to|may|might|could|would|example|sample|down|fell|fall\w*|drop\w*|dip\w*"
    r"|decl\w+|decr\w+|reduc\w+|shr[aiu]nk|los[st]|deficit|less|lower|fewer|minus|negative|median)\b",
    re.IGNORECASE,
)
_MOST_OTHER_WORDS = 4
# A figure may be there in a form that only a judge can read: in words, on a clock, or in another language.
_OTHER_FORMS = re.compile(
    r"\d[:/]\d|[^\W\da-z_]|\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|lakh|crore|dozen|half"
    r"|third|quarter|twice|double\w*|single|both|pair|all|none)\b",
    re.IGNORECASE,
)
_ENGLISH = vocabulary("the a an of is are was were to it i we what which how who by per each for and")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")


class SentenceFigure(NamedTuple):
    sentence: str
    mention: FigureMention


class Prose:
    """`many_rows`: every truth has several, so a number such as 2025 is a year and can't be the answer."""

    def __init__(self, lines: Sequence[str], question: str, *, many_rows: bool) -> None:
        self.text = "\n".join(lines)
        self._lines, self._question, self._many_rows = lines, question, many_rows

    @cached_property
    def figures(self) -> list[SentenceFigure]:
        """Every figure, apart from dates and those that echo the question, such as the 7 of "store 7"."""
        return list(self._figures())

    @cached_property
    def has_figures(self) -> bool:
        return any(self._figures())

    @cached_property
    def dates(self) -> list[str]:
        """Every date, apart from those in the question."""
        written = (self.text[found.start : found.end] for found in find_periods(self.text))
        return [date for date in written if date not in self._question]

    @cached_property
    def may_hide_a_figure(self) -> bool:
        foreign = len(tokens(self.text)) > 1 and not is_english(self.text)
        return foreign or bool(_OTHER_FORMS.search(self.text))

    def is_qualified(self, index: TruthIndex) -> bool:
        """Whether it may deny a figure, hedge it, or give it to something else.

        Any word that is not in the question or the truth could do that. A few are allowed beside a figure of three
        digits or more, which seldom equals the truth by chance, unless one of them says what that figure counts.
        """
        dates, known = find_periods(self.text), _NEUTRAL | self._known(index)
        between = zip([0, *(date.end for date in dates)], [*(date.start for date in dates), None], strict=True)
        text = " ".join(self.text[start:end] for start, end in between)
        mentions = list(find_figures(text))
        ends = (start + len(written) for _, written, start in mentions)
        counted = [word for end in ends for word in tokens(text[end : end + 40])[:1]]
        unknown = stems(" ".join(word for word in tokens(text) if word.isalpha())) - known
        unknown -= stems(" ".join(mention.text for mention in mentions))
        precise = any(abs(mention.figure.value) >= 100 * mention.figure.step for _, mention in self.figures)
        lenient = precise and is_english(text) and not unknown & stems(" ".join(counted))
        derived = any(names_another_figure(text, measure, index) for measure in index.measures)
        return derived or len(unknown) > _MOST_OTHER_WORDS * lenient or bool(_QUALIFIERS.search(self.text))

    def _known(self, index: TruthIndex) -> frozenset[str]:
        return index.asked | stems(" ".join([*index.truth.columns, *map(index.show, index.row_keys[:_MOST_ROWS])]))

    def adds_nothing(self, index: TruthIndex) -> bool:
        """Whether it adds nothing to the tables, as "See the table" does."""
        if self.has_figures or self.is_qualified(index):
            return False
        return not any(values_in(self.text, key) for key in index.keys)

    def competes_with(self, diff: TruthDiff, everything: Sequence[TruthDiff]) -> bool:
        """Whether it has a figure that could be meant for this truth, and is not rightly stated for any."""
        index, figures = diff.index, self.figures
        labels = (line.strip("#: ") for line in self._lines if len(line) < 80)
        sectioned = any(key.read(label, key.nouns) in key.values - {None} for label in labels for key in index.keys)
        if index.size > 1 and index.keys and index.measures and diff.tables and not sectioned:
            # Beside a table, only a sentence that names one of its rows can dispute a cell.
            figures = [each for each in figures if any(values_in(each.sentence, key) for key in index.keys)]
        return not all(any(_is_repeated(stated, one) for one in everything) for stated in figures)

    def _figures(self) -> Iterator[SentenceFigure]:
        sentences = (sentence for line in self._lines for sentence in _SENTENCE_END.split(line))
        return (SentenceFigure(sentence, mention) for sentence in sentences for mention in self._figures_in(sentence))

    def _figures_in(self, sentence: str) -> Iterator[FigureMention]:
        in_dates = {
            position
            for period, start, end in find_periods(sentence)
            if period.grain != "year" or self._many_rows or f" {period.year} " in self._asked
            for position in range(start, end)
        }
        for mention in find_figures(sentence):
            if mention.start in in_dates:
                continue
            start, end, own = mention.start, mention.start + len(mention.text), tokens(mention.text)
            before, after = tokens(sentence[max(start - 30, 0) : start])[-1:], tokens(sentence[end : end + 30])[:1]
            pairs = (pair for pair in (before + own, own + after) if pair != own)
            if not any(f" {' '.join(pair)} " in self._asked for pair in pairs):
                yield mention

    @cached_property
    def _asked(self) -> str:
        return f" {' '.join(tokens(self._question))} "


def is_english(text: str) -> bool:
    return bool(stems(text) & _ENGLISH)


def _is_repeated(stated: SentenceFigure, diff: TruthDiff) -> bool:
    """Whether a figure in the prose is harmless: a right cell, a column's sum, a key, the row count or a share."""
    index, figure = diff.index, stated.mention.figure
    measures = [one for one in index.measures if one.may_be_percent or figure.unit != "percent"]
    if not measures and index.size > 1 and diff.tables and figure.unit == "percent":
        return True
    named = [values_in(stated.sentence, key) for key in index.keys]
    if any(figure.value in parts for parts in named) or (figure.value == index.size > 1 and not any(named)):
        return True
    if any(len(parts) > 1 for parts in named):  # code can't tell which figure belongs to which name
        return False
    for measure in (one for one in measures if one.numbers and diff.right[one]):
        for factor in measure.factors("", figure.unit):
            rows = range(index.size) if index.size <= _MOST_ROWS else measure.closest_rows(figure.value * factor)
            truth_cells = [
                measure.truth_cells[row]
                for row in rows
                if row in diff.right[measure]
                and all(part in parts or not parts for part, parts in zip(index.row_keys[row], named, strict=True))
            ]
            truth_cells += [sum(measure.numbers)] if measure.additive and not any(named) else []
            if any(isinstance(source, int | float) and measure.meets(figure, source, factor) for source in truth_cells):
                return True
    return False
