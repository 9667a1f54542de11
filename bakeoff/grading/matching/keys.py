"""Keys: which of a truth column's values a cell or a phrase names."""

import re
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from dateutil.parser import parserinfo

from bakeoff.domain.base import Cell
from bakeoff.grading.reading.grid import sample
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.words import (
    ASPECTS,
    CALENDAR,
    FILLER,
    TOTALLING,
    WORD,
    cell_text,
    fold,
    squash,
    stem,
    stems,
    tokens,
    vocabulary,
)

Part = Hashable  # of a key: a value of the truth's, None for the missing group, a Stranger or a NotKey
Aliases = Mapping[str, Sequence[str]]


class NotKey(Enum):
    TOTAL = "total"  # of all the rows
    OTHER = "other"  # a subtotal, an average, a remainder, or a period of another grain


class Stranger(NamedTuple):
    """A name that the truth lacks."""

    text: str


class Span(NamedTuple):
    part: Part
    start: int
    end: int


_MISSING = vocabulary(
    "null none unknown unassigned unspecified uncategorized uncategorised unclassified unallocated unattributed"
    " unlabeled unlabelled undefined untagged unmapped unset missing blank empty na nan nil"
)
_LACKING = vocabulary("no not without")
_GIVEN = vocabulary("assigned specified set recorded given provided listed known available applicable stated file name")
_SUMMING = vocabulary("total subtotal overall sum") | ASPECTS["average"] | ASPECTS["median"]
_REMAINDER = vocabulary("all other rest remaining remainder everything everyone else more combined grand sub ytd")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
LEADING_RANK = re.compile(r"^\W*(?:#\d{1,3}[.:)]?|\d{1,3}[.)])\s+")
_CALLED = re.compile(r"\b(?:by|each|per|which|every) (\w+)", re.IGNORECASE)
_HONORIFICS = vocabulary("dr mr mrs ms prof")
_WEEKDAYS = {name.lower(): names[-1].lower() for names in parserinfo.WEEKDAYS for name in names} | {
    "tues": "tuesday",
    "thur": "thursday",
    "thurs": "thursday",
}
_LONGEST_NAME = 24  # words, of a name that is looked for in running text
_SHORT_COLUMN = 32
_AMBIGUOUS = object()


def names_missing_group(words: Sequence[str], nouns: frozenset[str]) -> bool:
    rest = {stem(word) for word in words} - _GIVEN
    if not words or list(words) == ["n", "a"]:
        return True
    lacking = bool(rest & _LACKING) and len(words) > 1
    return (lacking or bool(rest & _MISSING)) and rest - _MISSING - _LACKING <= nouns | FILLER


def summary_kind(words: Sequence[str], nouns: frozenset[str]) -> NotKey | None:
    """Whether a row's label makes it a total, or another summary of rows."""
    said = [stem(word) for word in words]
    rest = set(said) - nouns - FILLER - CALENDAR
    if rest and rest <= TOTALLING - {"subtotal"}:
        return NotKey.TOTAL
    if _SUMMING.intersection(said[:2] + said[-1:]) or said[:2] == ["all", "other"]:
        return NotKey.OTHER
    return NotKey.OTHER if rest & _REMAINDER and all(word.isdigit() for word in rest - _REMAINDER) else None


class KeyColumn:
    """A truth column of names. Subclasses read numbers, booleans and periods."""

    numeric = False  # so a column of figures could be taken for it

    def __init__(self, name: str, parts: Sequence[Part], aliases: Aliases, question: str) -> None:
        self.name = name
        self.parts = parts  # one for each row of the truth
        self.values = set(parts)
        self.nouns = stems(name) - FILLER
        self._aliases = aliases
        # A column may be called `name` while the question calls its values wards.
        self._asked = stems(question)
        self._called = stems(" ".join(_CALLED.findall(question))) | _HONORIFICS
        self._remembered = lru_cache(maxsize=64, typed=True)(
            lambda header, title, *cells: self._read_column(cells, header, title)
        )
        self.find_again = lru_cache(maxsize=64)(self.find)  # for labels, which recur; its lists are shared

    def show(self, part: Part) -> str:
        if isinstance(part, NotKey):
            return part.value.title()
        return "(none)" if part is None else part.text if isinstance(part, Stranger) else str(part)

    def read_column(self, cells: Sequence[Cell], header: str, title: str = "") -> list[Part]:
        """Short columns are remembered: each layout tries them, and answers to one case share their labels."""
        if len(cells) > _SHORT_COLUMN:
            return self._read_column(cells, header, title)
        return list(self._remembered(header, title, *cells))

    def _read_column(self, cells: Sequence[Cell], header: str, title: str) -> list[Part]:
        nouns = self.nouns | stems(header) | self._called
        return [self.read(cell, nouns) for cell in cells]

    def read(self, cell: Cell, nouns: frozenset[str]) -> Part:
        if isinstance(cell, str) and cell in self.values:
            return cell
        text = cell_text(cell)
        if fold(text) in self._spellings:
            return self._spellings[fold(text)]
        bare = _BRACKETED.sub(" ", LEADING_RANK.sub("", text))
        if bare == text:
            return self._read_words(text, nouns)
        whole = self._read_words(text, nouns)
        if whole in self.values:
            return whole
        outside = self._read_words(bare, nouns) if tokens(bare) else whole
        if not isinstance(outside, Stranger):
            return outside
        inside = (self._read_words(words, nouns) for words in _BRACKETED.findall(text) if not words.isdigit())
        return next((part for part in inside if part is not None and part in self.values), whole)

    def find(self, text: str) -> list[Span]:
        """The values named in a phrase, leftmost and longest first."""
        words = list(WORD.finditer(text))
        folded = [fold(word[0]) for word in words]
        spans, at = [], 0
        while at < len(words):
            part, length = self._starting(folded[at : at + self._longest])
            as_written = words[at][0] == part or text.startswith(f"{folded[at]}_")
            if length == 1 and stem(folded[at]) in FILLER and not as_written:
                length = 0  # "in" is not the state IN
            if length:
                spans.append(Span(part, words[at].start(), words[at + length - 1].end()))
            at += length or 1
        return [self._exactly(span, text) for span in spans]

    def settle(self, parts: list[Part], header: str, title: str) -> list[Part]:
        """What can be decided only from a whole column of parts."""
        return parts

    def recognises(self, part: Part) -> bool:
        """Whether a part shows that its column holds this key."""
        return part is not None and part in self.values

    def _exactly(self, span: Span, text: str) -> Span:
        """Tells C from C++ and A from A+, where the truth has both."""
        for end in (span.end + 2, span.end + 1, span.end):
            written = text[span.start : end]
            part = written if written in self.values else self._spellings.get(fold(written), _AMBIGUOUS)
            if part is not _AMBIGUOUS:
                return Span(part, span.start, min(end, len(text)))
        return span._replace(part=Stranger(text[span.start : span.end])) if span.part is _AMBIGUOUS else span

    def _starting(self, words: list[str]) -> tuple[Part, int]:
        for length in range(len(words), 0, -1):
            name = words[:length]
            if "and" in (name[0], name[-1]) or name[-1] == "to":
                continue
            if (spelling := _spelling(name)) in self._squashed:
                return self._squashed[spelling], length
            tight = length <= 2 and stem(name[0]) in _MISSING | _LACKING and stem(name[-1]) not in FILLER
            if tight and self._missing in self.values and names_missing_group(name, self.nouns | self._asked):
                return self._missing, length
        return None, 0

    def _read_words(self, text: str, nouns: frozenset[str]) -> Part:
        words = tokens(text)
        for spelling in (_spelling(words), _spelling([word for word in words if stem(word) not in nouns])):
            if self._squashed.get(spelling, _AMBIGUOUS) is not _AMBIGUOUS:
                return self._squashed[spelling]
        punctuated = " ".join(word for word in fold(text).split() if stem(word) not in nouns)
        if punctuated in self._spellings:
            return self._spellings[punctuated]
        if names_missing_group(words, nouns | self._asked):
            return self._missing
        return summary_kind(words, nouns | self._asked) or Stranger(text.strip())

    @cached_property
    def _names(self) -> list[tuple[str, Part]]:
        names: list[tuple[str, Part]] = [(value, value) for value in self.values if isinstance(value, str)]
        shown = {_spelling(tokens(self.show(value))): value for value in self.values} if self._aliases else {}
        for value, spellings in self._aliases.items():
            for part in self._aliased(value, shown):
                names += [(spelling, part) for spelling in spellings]
        return names

    def _aliased(self, value: str, shown: Mapping[str, Part]) -> list[Part]:
        spelling = _spelling(tokens(value))
        if value in self.values or spelling in shown:
            return [value if value in self.values else shown[spelling]]
        return [None] if None in self.values and names_missing_group(tokens(value), self.nouns) else []

    @cached_property
    def _spellings(self) -> dict[str, Part]:
        """Punctuation tells two names apart only where nothing else does."""
        by_fold = _unambiguous([(fold(name), part) for name, part in self._names])
        return {name: part for name, part in by_fold.items() if part is not _AMBIGUOUS}

    @cached_property
    def _squashed(self) -> dict[str, Part]:
        worded = [(tokens(name), part) for name, part in self._names]
        dropped = self.nouns | _HONORIFICS | {"the"}
        shortened = [([word for word in words if stem(word) not in dropped], part) for words, part in worded]
        squashed: dict[str, Part] = {}
        for names in (shortened, worded):
            squashed |= _unambiguous([(_spelling(words), part) for words, part in names])
        squashed.pop("", None)
        return squashed

    @cached_property
    def _longest(self) -> int:
        return min(max((len(tokens(name)) for name, _ in self._names), default=0) + 2, _LONGEST_NAME)

    @cached_property
    def _missing(self) -> Part:
        """A truth may call its missing group "Unassigned"."""
        if None in self.values:
            return None
        named = [value for value in self.values if isinstance(value, str) and len(value) < 30]
        named = [value for value in named if names_missing_group(tokens(value), self.nouns)]
        return named[0] if len(named) == 1 else None


class NumberKey(KeyColumn):
    """Ids, ratings, hours and the like."""

    numeric = True
    _HOUR = re.compile(r"(\d\d?)(?::00)? ?([ap])?\.?m?\.?(?:$| ?[-–])")

    def show(self, part: Part) -> str:
        return cell_text(part) if isinstance(part, float) else super().show(part)

    def read(self, cell: Cell, nouns: frozenset[str]) -> Part:
        if isinstance(cell, int | float) and not isinstance(cell, bool):
            return cell
        text = fold(cell_text(cell))
        if "hour" in self.nouns and (hour := self._HOUR.match(text)):
            return int(hour[1]) % 12 + 12 * (hour[2] == "p") if hour[2] else int(hour[1])
        if text.isdecimal() and len(text) < 40:
            return int(text)
        bare = WORD.sub(lambda word: "" if stem(word[0]) in nouns | {"id", "no"} else word[0], text)
        figure = read_figure(re.sub(r"^\W*[a-z]?(?=\d)", "", bare) if "-" not in bare else bare)
        if figure and not (figure.hedge or figure.aside or ":" in text) and not summary_kind(tokens(text), nouns):
            return figure.value
        return super().read(cell, nouns)

    def find(self, text: str) -> list[Span]:
        numbers = [
            Span(float(n[0]), *n.span()) for n in re.finditer(r"(?<![\d.,$])\d{1,15}(?:\.\d+)?(?![\d%]|,\d)", text)
        ]
        return [span for span in numbers if span.part in self.values] or super().find(text)


class BooleanKey(KeyColumn):
    numeric = True
    _YES = frozenset({"true", "yes", "y", "t", "1", "✓", "✔", "✔️", "✅"})
    _NO = frozenset({"false", "no", "n", "f", "0", "✗", "✘", "❌"})

    def show(self, part: Part) -> str:
        return cell_text(part) if isinstance(part, bool) else super().show(part)

    def read_column(self, cells: Sequence[Cell], header: str, title: str = "") -> list[Part]:
        """Beside "Rejected", the one other name is its opposite."""
        parts = super().read_column(cells, header, title)
        strangers = {part for part in parts if isinstance(part, Stranger)}
        named = any(stems(cell_text(cell)) & self.nouns for cell in sample(cells))
        if len(strangers) == 1 and named and True in parts and False not in parts:
            return [False if part in strangers else part for part in parts]
        return parts

    def read(self, cell: Cell, nouns: frozenset[str]) -> Part:
        text = _BRACKETED.sub("", fold(cell_text(cell))).strip(" .*_")
        words = tokens(text)
        for said in (text, " ".join(words)):
            if said in self._YES or said in self._NO:
                return said in self._YES
        # For a column called is_active: "Active", "Not active" and "Inactive".
        said = "".join(map(stem, words))
        for noun in self.nouns:
            if said in (noun, *(prefix + noun for prefix in ("not", "non", "no", "un", "in"))):
                return said == noun
        return super().read(cell, nouns)

    def find(self, text: str) -> list[Span]:
        pattern = rf"(?i)\b(?:(?:not|non|no)[-_ ])?{WORD.pattern}"
        spans = [Span(self.read(n[0], self.nouns), *n.span()) for n in re.finditer(pattern, text) if len(n[0]) > 1]
        return [span for span in spans if isinstance(span.part, bool)]


def _spelling(words: Sequence[str]) -> str:
    spelling = squash(words)
    return _WEEKDAYS.get(spelling, spelling)


def _unambiguous(names: Sequence[tuple[str, Part]]) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for name, part in names:
        if parts.setdefault(name, part) != part:
            parts[name] = _AMBIGUOUS
    return parts
