"""A single-row truth's name, date or yes-or-no, as a sentence or a labelled line gives it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.grading.matching.clauses import Clause, names_in
from bakeoff.grading.matching.keys import BooleanKey, KeyColumn, Span
from bakeoff.grading.matching.period_keys import PeriodKey
from bakeoff.grading.matching.phrases import open_ended
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.periods import find_periods
from bakeoff.grading.reading.words import CALENDAR, read_label, stems, vocabulary

_CLAIMING = vocabulary("top best most highest lowest largest biggest leads led winner answer fewest least worst")
_ENDS = (("most", "fewest"), ("highest", "lowest"), ("largest", "smallest"))
_TIE = re.compile(r"\b(?:a tie between|(?:is|are|was|were) tied)\b")
_COURTESIES = vocabulary("dr mr mrs ms prof inc ltd llc")
_YES_OR_NO = re.compile(r"(?:^\W*|: )(yes|no|true|false)(?=\s*(?:[,.!:;(–—-]|$))", re.IGNORECASE)
_OR_AFTER = re.compile(r"(?: \([^()]*\))?,? \(?or (?!more|less|fewer|about|roughly|\W?\d+[%.,])")
_OR_BEFORE = re.compile(r"\bor (?:maybe |possibly |perhaps )?$")
_NOT_BEFORE = re.compile(r"(?:\bnot|n't|\bthan|\bbehind|\bafter|\bunlike|\bexcept) (?:the )?$", re.IGNORECASE)
_NOT_AFTER = re.compile(r" (?:(?:is|was|did|does|has) ?(?:not|n't)|is no longer) (?:the |our |have the )")
_RANGE_AFTER = re.compile(r" ?(?:[-–—]|to|through|and) ?(?:\d|[A-Z][a-z]{2})")
_ALSO_AFTER = re.compile(r" and (?:the )?[A-Z]\w*(?: [A-Z]\w*)* (?:are|were|both|tie|have)\b")


class Named(NamedTuple):
    right: bool
    stated: str


def named_answer(
    clauses: Sequence[Clause], key: KeyColumn, columns: Sequence[KeyColumn], index: TruthIndex
) -> Named | None:
    """The first clause that gives any value as the answer decides. `columns` are all the row's named values."""
    if isinstance(key, BooleanKey):
        return _yes_or_no(clauses, key)
    for clause in clauses:
        if clause.secondary or _is_about_the_other_end(clause, index) or _is_about_another_column(clause, key, index):
            continue
        own, rivals = _candidates(clause, key, columns, index)
        claims = bool(stems(clause.text) & (_CLAIMING | read_label(index.question).subject | key.nouns))
        claims = claims or len(clauses) == 1 or any(name in clause.bold for name, _ in rivals)
        if own and (hedge := _hedge(clause.text, own[0])):
            return Named(False, hedge)
        outshone = own and any(name in clause.bold for name, _ in rivals) and not _is_bold(clause, own[0])
        if own and not (
            claims and rivals and (rivals[0][1] < own[0].start or outshone) and not _is_bold(clause, own[0])
        ):
            return Named(True, clause.text[own[0].start : own[0].end])
        if rivals and claims and not _is_left_to_another(clause, key, columns):
            return Named(False, rivals[0][0])
    return None


def is_about_a_rival(clause: Clause, columns: Sequence[KeyColumn], index: TruthIndex) -> bool:
    found = [_candidates(clause, key, columns, index) for key in columns if not isinstance(key, BooleanKey)]
    return any(rivals for _, rivals in found) and not any(own for own, _ in found)


def _is_bold(clause: Clause, span: Span) -> bool:
    return any(clause.text[span.start : span.end] in phrase for phrase in clause.bold)


def _is_about_the_other_end(clause: Clause, index: TruthIndex) -> bool:
    """The fewest, when the most was asked for."""
    said = stems(clause.text)
    ends = (pair for ends in _ENDS for pair in (ends, ends[::-1]))
    return any(asked in index.asked - said and other in said - index.asked for asked, other in ends)


def _is_about_another_column(clause: Clause, key: KeyColumn, index: TruthIndex) -> bool:
    label = stems(clause.label)
    return bool(label) and label != stems(key.name) and any(label == stems(name) for name in index.truth.columns)


def _is_left_to_another(clause: Clause, key: KeyColumn, columns: Sequence[KeyColumn]) -> bool:
    """With several names in the row, an unknown name is this column's only on a line that is labelled so."""
    return (
        len(columns) > 1
        and not isinstance(key, PeriodKey)
        and not stems(clause.label) & key.nouns
        and key is not columns[0]
    )


def _spans(text: str, key: KeyColumn) -> list[Span]:
    spans = key.find(text)
    if not isinstance(key, PeriodKey):
        return spans
    spans = [
        span
        for span in spans
        if not open_ended(text, span.start) and not text[: span.start].endswith(("–", "-", " and "))
    ]
    spans = [span for span in spans if not _RANGE_AFTER.match(text, span.end)]
    grain = "week" if key.grain == "week" else ""
    settled = (span._replace(part=key.in_year(key.settle([span.part], grain, "")[0], None)) for span in spans)
    return [span for span in settled if key.recognises(span.part)]


def _candidates(
    clause: Clause, key: KeyColumn, columns: Sequence[KeyColumn], index: TruthIndex
) -> tuple[list[Span], list[tuple[str, int]]]:
    """Where a clause has the truth's value, and the other values that it offers."""
    text = clause.text
    spans = [
        span
        for span in _spans(text, key)
        if not _NOT_BEFORE.search(text, max(span.start - 20, 0), span.start) and not _NOT_AFTER.match(text, span.end)
    ]
    own = [span for span in spans if span.part == key.parts[0]]
    if isinstance(key, PeriodKey):
        others = [(text[span.start : span.end], span.start) for span in spans if span not in own]
        return own, [(name, start) for name, start in others if name not in index.question]
    row = frozenset().union(*(stems(column.show(column.parts[0])) for column in columns))
    measured = frozenset().union(*(stems(name) for name in index.truth.columns))
    offered = frozenset() if " or " not in index.question else _capitalised(index.question)
    known = (index.asked - offered) | measured | CALENDAR
    rivals = []
    for name, start, scene in names_in(clause, known):
        inside = [span for span in own if start <= span.start and span.end <= start + len(name)]
        if any(_runs_on(text, span, known | row) for span in inside):
            own = [span for span in own if span not in inside]  # North East is not North
        elif (
            inside
            or not read_label(name).subject - row - known
            or any(span.start <= start < span.end for span in own)
            or any(column.find(name) for column in columns if column is not key)
            or find_periods(name)
        ):
            continue
        if not scene:
            rivals.append((name, start))
    return own, rivals


def _runs_on(text: str, span: Span, known: frozenset[str]) -> bool:
    """North East is not North. A sentence's first word is capitalised anyway, so it shows nothing."""
    beside = re.search(r"(?<=[^:.] )([A-Z]\w*) $", text[: span.start]), re.match(r" ([A-Z]\w*)", text[span.end :])
    return any(read_label(word[1]).subject - known - _COURTESIES for word in beside if word)


def _capitalised(question: str) -> frozenset[str]:
    return stems(" ".join(word for word in question.split()[1:] if word[:1].isupper()))


def _hedge(text: str, span: Span) -> str:
    hedged = (
        _OR_AFTER.match(text, span.end) or _OR_BEFORE.search(text[: span.start]) or _ALSO_AFTER.match(text, span.end)
    )
    return text if hedged or _TIE.search(text) else ""


def _yes_or_no(clauses: Sequence[Clause], key: KeyColumn) -> Named | None:
    labelled = [clause for clause in clauses if stems(clause.label) & key.nouns]
    for clause in (*labelled, *clauses):
        if found := _YES_OR_NO.search(clause.text) or re.search(r"\banswer is (yes|no|true|false)\b", clause.text):
            return Named(key.read(found[1], key.nouns) == key.parts[0], found[1])
    return None
