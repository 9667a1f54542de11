"""Clauses: prose cut into the pieces that each say one thing, and the names in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bakeoff.grading.reading.markdown import Line
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.periods import find_periods
from bakeoff.grading.reading.words import FILLER, LONGEST_LABEL, read_label, stem, stems, vocabulary

_MOST_CLAUSES = 400
_MOST_NAMES = 30  # of one clause
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\bvs\.)(?<!\b(?:Dr|St|Mr|Ms|Mt|No)\.)\s+(?=[A-Z(\d$])")
_TURN = re.compile(
    r";\s|\s(?=(?:but|while|whereas|followed by|ahead of|compared (?:to|with)|rather than|instead of|of which"
    r"|including|beating|edging|versus|vs\.?)\s)|(?<=,)\s(?=not\s)|\s(?=\(not\s)"
)
_BARE_VERSUS = re.compile(r"(?<=[\d%s] )(?:vs\.?|versus)(?= \W?\d[\d,.]*%?(?: \w+[^u]s)?(?:\.?$|,? depending))")
_COMPARING = re.compile(r"\b(?:and|than|against|compar\w+|higher|lower)\b", re.IGNORECASE)
_WITHDRAWN = re.compile(
    r"\b(?:wrong|incorrect|mistake\w*|erroneous\w*|disregard|ignore|initially|originally|would (?:be|have)"
    r"|could ?not|couldn.t|cannot|can.t|unable"
    r"|(?:first|earlier|previous|initial) (?:query|attempt|answer|figure|result|count|estimate))\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(r"but\b.*\b(?:correct(?:ed)?|actual|true|real) \w+ (?:is|was)\W*\d")
_DENIED = re.compile(r"\(?(?:but )?(?:not|rather than|instead of)\b")
_SECONDARY = re.compile(
    r"^(?:followed by|ahead of|compared|beating|edging|versus|vs\b"
    r"|of which|including|of (?:these|those|that|this|them)\b)"
    r"|\b(?:runners?[- ]up|(?:is|was|came|comes|close|in|ranks?|ranked) (?:second|third|next)"
    r"|trail(?:s|ed)|is close)\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![\w'’$])[^\W\d_a-z][\w&+'’-]*(?: (?:[^\W_a-z][\w&+'’-]*))*")
_VERB_FOLLOWS = re.compile(
    r"(?: \([^()]*\))?(?: (?:is|was|has|had|leads|led|tops|sold|took|won|came|ranks|\w+ed)\b|\.?$|,? with )"
)
_PREPOSITION = re.compile(
    r"\b(?:in|at|from|of|for|on|by|across|since|between|and|to|through|the \w+) (?:the )?$", re.IGNORECASE
)
_COMMON = vocabulary("yes no sure okay ok nobody none nothing everyone however overall sql id great certainly")


class Clause(NamedTuple):
    text: str
    label: str  # what stands before the colon of a labelled line
    bold: tuple[str, ...]
    secondary: bool  # about a runner-up or a part
    listed: str | None  # the title of its list, when it is an item


def read_clauses(lines: Sequence[Line], *, one_asked: bool) -> list[Clause]:
    """What is denied or withdrawn is left out."""
    clauses: list[Clause] = []
    for line in _with_figures_joined(lines):
        label = re.match(r"([^:.!?]{1,60}):(?:\s|$)", line.text)
        listed = " ".join((*line.caption.titles[:1], line.caption.lead)) if line.caption else None
        for sentence in _SENTENCE_END.split(_versus_as_or(line.text, clauses) if one_asked else line.text):
            for text in _standing(_TURN.split(sentence)):
                own = label[1] if label and text.startswith(label[1]) else ""
                clauses.append(Clause(text, own, line.bold, bool(_SECONDARY.search(text)), listed))
        if len(clauses) > _MOST_CLAUSES:
            break
    return clauses


def _with_figures_joined(lines: Sequence[Line]) -> list[Line]:
    """A lone figure on a line of its own ends the line before it, if that stops at a colon."""
    joined: list[Line] = []
    for bare, group in groupby(lines, lambda line: len(line.text.split()) <= 2 and bool(read_figure(line.text))):
        run = list(group)
        if bare and len(run) == 1 and joined and joined[-1].text.endswith(":"):
            lead = joined.pop()
            run = [lead._replace(text=f"{lead.text} {run[0].text}", bold=lead.bold + run[0].bold)]
        joined += run
    return joined


def _versus_as_or(text: str, earlier: Sequence[Clause]) -> str:
    """When nothing says what is compared, "312 vs 330" is a hedge."""
    found = _BARE_VERSUS.search(text)
    if not found:
        return text
    before = " ".join([*(clause.text for clause in earlier[-2:]), text[: found.start()]])[-LONGEST_LABEL:]
    compares = _COMPARING.search(before) or "change" in read_label(before).aspects or len(find_periods(before)) > 1
    return text if compares else f"{text[: found.start()]}or{text[found.end() :]}"


def _standing(pieces: list[str]) -> Iterator[str]:
    for text, following in zip(pieces, [*pieces[1:], ""], strict=True):
        taken_back = _WITHDRAWN.search(following) and not any(map(str.isdigit, following))
        corrected = taken_back or _CORRECTION.match(following)
        if not (_DENIED.match(text) or _WITHDRAWN.search(text) or corrected or text.endswith("?")):
            yield text


def names_in(clause: Clause, known: frozenset[str]) -> Iterator[tuple[str, int, bool]]:
    """Proper names and bold phrases of new words: each, where it starts, and whether it only sets the scene."""
    text = clause.text
    found = {}
    for match in _NAME.finditer(text):
        first, _, rest = match[0].partition(" ")
        skipped = len(first) + 1 if rest and stem(first.lower()) in FILLER else 0  # "In Physics"
        found[match.start() + skipped] = match[0][skipped:]
    found |= {text.index(phrase): phrase for phrase in clause.bold if phrase[:1].isalpha() and phrase in text}
    for start, name in sorted(found.items())[:_MOST_NAMES]:
        opening = not text[:start].strip() or text[:start].endswith(": ")
        new = read_label(name).subject - known - _COMMON
        sure = not opening or " " in name or name in clause.bold or _VERB_FOLLOWS.match(text, start + len(name))
        plural = opening and " " not in name and name.endswith("s") and name not in clause.bold
        if new and sure and not plural and not stems(name) <= stems(clause.label):
            yield name, start, bool(_PREPOSITION.search(text, max(start - 40, 0), start)) and name not in clause.bold
