"""Which columns of a truth its question asks for. An answer must state them all, so a spare one fails right answers."""

import re
from collections.abc import Sequence

from bakeoff.domain.rubric import Truth
from bakeoff.grading.tables.sql_hints import SqlHint, column_hints
from bakeoff.values.words import FILLER, stems, vocabulary

_ID = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|guid))$|[a-z](?:Id|ID)$")
_IDENTIFYING = vocabulary("id identifier uuid guid code key")
_NAMING = vocabulary("name title label first last surname symbol")
_CONTACT_DETAILS = vocabulary("email phone fax address zip postcode url homepage description note comment")
_EVERYTHING = vocabulary("detail column field information info everything record row")
_FIGURES = re.compile(
    r"\bhow (?:many|much|long|often|large|big)\b|\b(?:each|per|every|compare\w*)\b"
    r"|\bwhat (?:is|are|was|were) the (?:total|average|mean|median|number|sum|count|share|percent|rat[ei])",
    re.IGNORECASE,
)
_WHICH = re.compile(r"\W*(?:(?:in|on|for|at) )?(?:which|who)\b", re.IGNORECASE)
_LISTING = re.compile(
    r"\b(?:which|who|list|top|bottom|rank|names?|titles?|what \w+s (?:are|were|ha[dv]e?|did|do))\b", re.IGNORECASE
)
_MORE = re.compile(r"[?.!]\s+\w|[,(]|\b(?:and|along with|with (?:its|their|his|her))\b", re.IGNORECASE)
# What follows these words says which columns are wanted, up to a word that starts a condition.
_REQUEST = re.compile(
    r"\b(?:return|show|include|give|list|provide|display|along with|(?:and|with) (?:its|their|his|her|what|how))\b"
    r"(.*?)(?=[.?]\s|\b(?:that|who|whose|which|where|with|order(?:ed)? by|sorted)\b|$)",
    re.IGNORECASE | re.DOTALL,
)


def unasked_columns(truth: Truth, question: str) -> list[str]:
    """The columns that the question clearly does not ask for. The last one that names a row is never among them."""
    asked = stems(question)
    if len(truth.columns) < 2 or asked & _EVERYTHING or not question.isascii():
        return []
    names = [
        column
        for column, kind in zip(truth.columns, truth.kinds, strict=True)
        if kind == "text" and not _ID.search(column) and _is_name(column, asked)
    ]
    if not names:
        return []
    # "Which region sold the most?" asks for a region, and the figure only picks it.
    only_a_name = len(truth.rows) == 1 and _WHICH.match(question) and not _MORE.search(question)

    def hint(column: str) -> SqlHint:  # called last, since it parses the SQL
        return column_hints(truth.sql, truth.columns)[truth.columns.index(column)]

    def is_spare(column: str, kind: str) -> bool:
        if _ID.search(column):
            return not asked & _IDENTIFYING and "number" not in question.lower().replace("number of", "")
        if kind in ("integer", "number"):
            return bool(only_a_name and not _FIGURES.search(question) and hint(column).sorts)
        return kind == "text" and column not in names and _is_contact(column, asked) and not hint(column).calls

    return [column for column, kind in zip(truth.columns, truth.kinds, strict=True) if is_spare(column, kind)]


def leaves_out_what_is_asked(narrow: Truth, wide: Truth, question: str) -> bool:
    """Whether the question asks for a column that `wide` has and `narrow` lacks."""

    def count(truth: Truth, *, figures: bool) -> int:
        kinds = (kind for column, kind in zip(truth.columns, truth.kinds, strict=True) if not _ID.search(column))
        return sum((kind in ("integer", "number")) == figures for kind in kinds)

    if count(wide, figures=True) and not count(narrow, figures=True):
        only_which = _WHICH.match(question) and not _MORE.search(question)
        if not only_which and (_FIGURES.search(question) or not _LISTING.search(question)):
            return True
    if len(narrow.rows) > 1 and count(wide, figures=False) and not count(narrow, figures=False):
        return True
    requested = stems(" ".join(_REQUEST.findall(question))) - FILLER
    return bool(requested & (_words(wide.columns) - _words(narrow.columns)) - _EVERYTHING) and not (
        set(wide.columns) - set(narrow.columns) <= set(unasked_columns(wide, question))
    )


def _words(columns: Sequence[str]) -> frozenset[str]:
    return stems(" ".join(columns))


def _is_name(column: str, asked: frozenset[str]) -> bool:
    return bool(stems(column) & (_NAMING | asked) - FILLER)


def _is_contact(column: str, asked: frozenset[str]) -> bool:
    return bool(stems(column) & _CONTACT_DETAILS) and not asked & (
        _CONTACT_DETAILS | vocabulary("contact reach where mail")
    )
