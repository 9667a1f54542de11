"""Finds which value of a truth's key column a cell or a phrase names."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from dateutil.parser import parserinfo

from bakeoff.domain.base import Cell
from bakeoff.values.numbers import find_figures, read_figure
from bakeoff.values.words import (
    AVERAGING,
    CALENDAR,
    FILLER,
    TOTALLING,
    WORD,
    cell_text,
    fold,
    is_same_name,
    squash,
    stem,
    stems,
    tokens,
    vocabulary,
)

KeyPart = Hashable  # one cell of a key: a value of the truth's, None if it is blank, an UnknownName or a SummaryRow
Aliases = Mapping[str, Sequence[str]]


class SummaryRow(Enum):
    """A row that sums up other rows."""

    TOTAL = "total"  # of all the rows
    OTHER = "other"  # a subtotal, an average, a remainder, or a period of another grain


class UnknownName(NamedTuple):
    """A name that the truth lacks."""

    text: str


class KeyMention(NamedTuple):
    part: KeyPart
    start: int
    end: int


class Heading(NamedTuple):
    """A header that names a value of a key, as in a pivot table."""

    part: KeyPart
    rest: str  # "orders", of web_orders


_MISSING = vocabulary(
    "null none unknown unassigned unspecified uncategorized uncategorised unclassified unallocated unattributed"
    " unlabeled unlabelled undefined untagged unmapped unset missing blank empty na nan nil"
)
_LACKING = vocabulary("no not without")
_NO_VALUE = _MISSING | _LACKING
_GIVEN = vocabulary("assigned specified set recorded given provided listed known available applicable stated file name")
_SUMMING = vocabulary("total subtotal overall sum") | AVERAGING
_REMAINDER = vocabulary("all other rest remaining remainder everything everyone else more combined grand sub ytd")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
LEADING_RANK = re.compile(r"^\W*(?:#\d{1,3}[.:)]?|\d{1,3}[.)])\s+")
_CALLED = re.compile(r"\b(?:by|each|per|which|every) (\w+)", re.IGNORECASE)
_SIGNS = re.compile(r"(?<=\w)[+#]+(?!\w)")  # C is not C++, nor A A+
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
    """Whether a label such as "Unknown" or "No region" stands for the rows whose key is NULL."""
    rest = {stem(word) for word in words} - _GIVEN
    if not words or list(words) == ["n", "a"]:
        return True
    lacking = bool(rest & _LACKING) and len(words) > 1
    return (lacking or bool(rest & _MISSING)) and rest - _MISSING - _LACKING <= nouns | FILLER


def summary_kind(words: Sequence[str], nouns: frozenset[str]) -> SummaryRow | None:
    """Whether a row's label makes it a total, or another summary of rows."""
    said = [stem(word) for word in words]
    rest = set(said) - nouns - FILLER - CALENDAR
    if rest and rest <= TOTALLING - {"subtotal"}:
        return SummaryRow.TOTAL
    if _SUMMING.intersection(said[:2] + said[-1:]) or said[:2] == ["all", "other"]:
        return SummaryRow.OTHER
    return SummaryRow.OTHER if rest & _REMAINDER and all(word.isdigit() for word in rest - _REMAINDER) else None


class KeyColumn:
    """A truth column of names. Subclasses read numbers, booleans and periods."""

    numeric = False  # if so, a column of figures may hold this key

    def __init__(self, name: str, parts: Sequence[KeyPart], aliases: Aliases, question: str, about: str = "") -> None:
        """`about` is what the truth's SQL says the column holds, such as "weekday"."""
        self.name = name
        self.parts = parts  # one for each row of the truth
        self.values = set(parts)
        self.nouns = stems(f"{name} {about}") - FILLER
        self._aliases = aliases
        # A column may be called `name` while the question calls its values wards.
        self._asked = stems(question)
        self._called = stems(" ".join(_CALLED.findall(question))) | _HONORIFICS
        self._cached_read = lru_cache(maxsize=64, typed=True)(
            lambda header, title, *cells: self._read_column(cells, header, title)
        )
        self.read_header = lru_cache(maxsize=256)(self._read_header)
        self.is_named_by = lru_cache(maxsize=256)(self._is_named_by)
        self._may_start_a_name = lru_cache(maxsize=256)(self._starts_some_name)

    def show(self, part: KeyPart) -> str:
        if isinstance(part, SummaryRow):
            return part.value.title()
        return "(none)" if part is None else part.text if isinstance(part, UnknownName) else str(part)

    def read_column(self, cells: Sequence[Cell], header: str, title: str = "") -> list[KeyPart]:
        """Short columns are cached, since each layout reads them and answers to one case share their labels."""
        if len(cells) > _SHORT_COLUMN:
            return self._read_column(cells, header, title)
        return list(self._cached_read(header, title, *cells))

    def _read_column(self, cells: Sequence[Cell], header: str, title: str) -> list[KeyPart]:
        nouns = self.nouns | stems(header) | self._called
        return [self.read(cell, nouns) for cell in cells]

    def read(self, cell: Cell, nouns: frozenset[str]) -> KeyPart:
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
        if not isinstance(outside, UnknownName):
            return outside
        inside = (self._read_words(words, nouns) for words in _BRACKETED.findall(text) if not words.isdigit())
        return next((part for part in inside if part is not None and part in self.values), whole)

    def find(self, text: str) -> list[KeyMention]:
        """The values named in a phrase, leftmost and longest first."""
        if text.isascii() and not any(map(self._may_start_a_name, set(tokens(text)))):
            return []
        words = list(WORD.finditer(text))
        folded = [fold(word[0]) for word in words]
        spans, at = [], 0
        while at < len(words):
            if not self._may_start_a_name(folded[at]):
                at += 1
                continue
            part, length = self._starting(folded[at : at + self._longest])
            as_written = words[at][0] == part or text.startswith(f"{folded[at]}_")
            if length == 1 and stem(folded[at]) in FILLER and not as_written:
                length = 0  # "in" is not the state IN
            if length:
                spans.append(KeyMention(part, words[at].start(), words[at + length - 1].end()))
            at += length or 1
        return [self._exactly(span, text) for span in spans]

    def resolve(self, parts: list[KeyPart], header: str, title: str) -> list[KeyPart]:
        """Decides what only the whole column can show, such as whether its dates stand for months."""
        return parts

    def recognises(self, part: KeyPart) -> bool:
        """Whether this value is evidence that an answer's column holds this key."""
        return part is not None and part in self.values

    def _is_named_by(self, header: str) -> bool:
        return is_same_name(header, self.name) or bool(stems(header) & self.nouns)

    def _read_header(self, header: str) -> Heading | None:
        whole = self.read(header, self.nouns)
        heads = self.recognises(whole) or whole is SummaryRow.TOTAL or (whole is None and None in self.values)
        if heads and tokens(header) and "(" not in header:
            return Heading(whole, "")
        for part, start, end in [] if self.numeric else self.find(header):
            return Heading(part, f"{header[:start]} {header[end:]}".strip(" _"))
        return None

    def _exactly(self, span: KeyMention, text: str) -> KeyMention:
        """Tells C from C++ and A from A+, where the truth has both."""
        for end in (span.end + 2, span.end + 1, span.end):
            written = text[span.start : end]
            part = written if written in self.values else self._spellings.get(fold(written), _AMBIGUOUS)
            if part is not _AMBIGUOUS:
                return KeyMention(part, span.start, min(end, len(text)))
        return span._replace(part=UnknownName(text[span.start : span.end])) if span.part is _AMBIGUOUS else span

    def _starts_some_name(self, word: str) -> bool:
        """A quick test that rules out most words of a text."""
        names = self._sorted_names
        at = bisect_left(names, word)
        return (at < len(names) and names[at].startswith(word)) or stem(word) in _NO_VALUE

    def _starting(self, words: list[str]) -> tuple[KeyPart, int]:
        for length in range(len(words), 0, -1):
            name = words[:length]
            if "and" in (name[0], name[-1]) or name[-1] == "to":
                continue
            if (spelling := _spelling(name)) in self._squashed:
                return self._squashed[spelling], length
            tight = length <= 2 and stem(name[0]) in _NO_VALUE and stem(name[-1]) not in FILLER
            if tight and self.missing_group in self.values and names_missing_group(name, self.nouns | self._asked):
                return self.missing_group, length
        return None, 0

    def _read_words(self, text: str, nouns: frozenset[str]) -> KeyPart:
        words = tokens(text)
        for spelling in (_spelling(words), _spelling([word for word in words if stem(word) not in nouns])):
            part = self._squashed.get(spelling, _AMBIGUOUS)
            if part is not _AMBIGUOUS and _SIGNS.findall(text) == _SIGNS.findall(str(part)):
                return part
        punctuated = " ".join(word for word in fold(text).split() if stem(word) not in nouns)
        if punctuated in self._spellings:
            return self._spellings[punctuated]
        if names_missing_group(words, nouns | self._asked):
            return self.missing_group
        return summary_kind(words, nouns | self._asked) or UnknownName(text.strip())

    @cached_property
    def _names(self) -> list[tuple[str, KeyPart]]:
        names: list[tuple[str, KeyPart]] = [(value, value) for value in self.values if isinstance(value, str)]
        shown = {_spelling(tokens(self.show(value))): value for value in self.values} if self._aliases else {}
        for value, spellings in self._aliases.items():
            for part in self._aliased(value, shown):
                names += [(spelling, part) for spelling in spellings]
        return names

    def _aliased(self, value: str, shown: Mapping[str, KeyPart]) -> list[KeyPart]:
        spelling = _spelling(tokens(value))
        if value in self.values or spelling in shown:
            return [value if value in self.values else shown[spelling]]
        return [None] if None in self.values and names_missing_group(tokens(value), self.nouns) else []

    @cached_property
    def _spellings(self) -> dict[str, KeyPart]:
        """Names by their spelling with punctuation, for those that differ in nothing else."""
        by_fold = _unambiguous([(fold(name), part) for name, part in self._names])
        return {name: part for name, part in by_fold.items() if part is not _AMBIGUOUS}

    @cached_property
    def _squashed(self) -> dict[str, KeyPart]:
        """Names by their spelling without punctuation, with and without the column's own noun."""
        worded = [(tokens(name), part) for name, part in self._names]
        dropped = self.nouns | _HONORIFICS | {"the"}
        shortened = [([word for word in words if stem(word) not in dropped], part) for words, part in worded]
        squashed: dict[str, KeyPart] = {}
        for names in (shortened, worded):
            squashed |= _unambiguous([(_spelling(words), part) for words, part in names])
        squashed.pop("", None)
        return squashed

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self._squashed)

    @cached_property
    def _longest(self) -> int:
        return min(max((len(tokens(name)) for name, _ in self._names), default=0) + 2, _LONGEST_NAME)

    @cached_property
    def missing_group(self) -> KeyPart:
        """The truth's value for rows that have no key: None, or a name such as "Unassigned"."""
        if None in self.values:
            return None
        named = [value for value in self.values if isinstance(value, str) and len(value) < 30]
        named = [value for value in named if names_missing_group(tokens(value), self.nouns)]
        return named[0] if len(named) == 1 else None


class NumberKey(KeyColumn):
    """Ids, ratings, hours and the like."""

    numeric = True
    _HOUR = re.compile(r"(\d\d?)(?::00)? ?([ap])?\.?m?\.?(?:$| ?[-–])")

    def show(self, part: KeyPart) -> str:
        return cell_text(part) if isinstance(part, float) else super().show(part)

    def read(self, cell: Cell, nouns: frozenset[str]) -> KeyPart:
        if isinstance(cell, int | float) and not isinstance(cell, bool):
            return cell
        text = fold(cell_text(cell))
        if "hour" in self.nouns and (hour := self._HOUR.match(text)):
            return int(hour[1]) % 12 + 12 * (hour[2] == "p") if hour[2] else int(hour[1])
        if self.nouns & {"weekday", "dow"} and text in _WEEKDAYS:
            number = [names[-1].lower() for names in parserinfo.WEEKDAYS].index(_WEEKDAYS[text]) + 1
            return 0 if number == 7 and 7 not in self.values else number  # Sunday is 0 in dow, and 7 in isodow
        if text.isdecimal() and len(text) < 40:
            return int(text)
        bare = WORD.sub(lambda word: "" if stem(word[0]) in nouns | {"id", "no"} else word[0], text)
        figure = read_figure(re.sub(r"^\W*[a-z]?(?=\d)", "", bare) if "-" not in bare else bare)
        if figure and not (figure.other or ":" in text) and not summary_kind(tokens(text), nouns):
            return figure.value
        return super().read(cell, nouns)

    def find(self, text: str) -> list[KeyMention]:
        numbers = [KeyMention(figure.value, at, at + len(written)) for figure, written, at in find_figures(text)]
        return [span for span in numbers if span.part in self.values] or super().find(text)


class BooleanKey(KeyColumn):
    numeric = True
    _YES = frozenset({"true", "yes", "y", "t", "1", "✓", "✔", "✔️", "✅"})
    _NO = frozenset({"false", "no", "n", "f", "0", "✗", "✘", "❌"})

    def show(self, part: KeyPart) -> str:
        return cell_text(part) if isinstance(part, bool) else super().show(part)

    def read_column(self, cells: Sequence[Cell], header: str, title: str = "") -> list[KeyPart]:
        """For a column called is_rejected with the labels "Rejected" and one other, the other is false."""
        parts = super().read_column(cells, header, title)
        unknown = {part for part in parts if isinstance(part, UnknownName)}
        named = any(stems(cell_text(cell)) & self.nouns for cell in cells[:_SHORT_COLUMN])
        if len(unknown) == 1 and named and True in parts and False not in parts:
            return [False if part in unknown else part for part in parts]
        return parts

    def read(self, cell: Cell, nouns: frozenset[str]) -> KeyPart:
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

    def find(self, text: str) -> list[KeyMention]:
        pattern = rf"(?i)\b(?:(?:not|non|no)[-_ ])?{WORD.pattern}"
        words = (word for word in re.finditer(pattern, text) if len(word[0]) > 1)
        spans = [KeyMention(self.read(word[0], self.nouns), *word.span()) for word in words]
        return [span for span in spans if isinstance(span.part, bool)]


def _spelling(words: Sequence[str]) -> str:
    spelling = squash(words)
    return _WEEKDAYS.get(spelling, spelling)


def _unambiguous(names: Sequence[tuple[str, KeyPart]]) -> dict[str, KeyPart]:
    parts: dict[str, KeyPart] = {}
    for name, part in names:
        if parts.setdefault(name, part) != part:
            parts[name] = _AMBIGUOUS
    return parts
