"""Checks the figures that a judge copied out of prose against the answer, and lays them out as tables."""

import re
import unicodedata
from collections import defaultdict
from typing import Any, NamedTuple

from bakeoff.domain.trial import Canvas
from bakeoff.grading.judging.questions import ProseQuestion, Shape

# A hyphen is a minus only where it can't be a range or part of a word.
_NUMBER = re.compile(
    r"(?<![\w.])(?P<minus>(?<![%)])[-−▼])?[$€£¥₹]?(?P<digits>\d+(?:[.,]\d+)*|\.\d+)"
    r"(?:\s?%|(?:k|m|bn?)\b|\s(?:percent|thousand|million|billion)\b)?",
    re.IGNORECASE,
)
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "*": None, "`": None})


class _Figure(NamedTuple):
    shape: Shape
    key: tuple[str, ...]
    measure: str | None  # None in a table that is only a list of keys
    value: str | None
    quote: str


def read_figures(stated: list[Any], question: ProseQuestion) -> tuple[tuple[Canvas, ...], str]:
    """The figures that the answer bears out, and a line for each with its quotation."""
    prose = _plain(question.prose)
    checked = [_checked(each, question.shapes, prose) for each in stated]
    figures = list(dict.fromkeys(filter(None, checked)))
    lines = [f'{" ".join(filter(None, (*each.key, each.measure, each.value)))}: "{each.quote}"' for each in figures]
    if discarded := checked.count(None):
        lines.append(f"Discarded {discarded} that the answer does not bear out.")
    tables = (_table(shape, figures, number) for number, shape in enumerate(question.shapes, 1))
    return tuple(table for table in tables if table.rows), "\n".join(lines)


def _plain(text: object) -> str:
    """Without the differences of spacing and emphasis that copying brings."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(_TYPOGRAPHY).split())


def _checked(stated: Any, shapes: tuple[Shape, ...], prose: str) -> _Figure | None:
    try:
        shape = {str(number): shape for number, shape in enumerate(shapes, 1)}[str(stated["table"])]
        named = [stated["key"][column] for column in shape.key]
        copied = _plain(stated["quote"] or "")
    except (KeyError, TypeError):
        return None
    found = re.search(re.escape(copied), prose, re.IGNORECASE) if copied else None
    if not found or not all(isinstance(part, str | int) for part in named):
        return None
    quote = found[0]
    key = tuple(str(part).encode(errors="replace").decode() for part in named)
    if not shape.measures:
        return _Figure(shape, key, None, None, quote) if all(_holds(quote, _plain(part)) for part in key) else None
    if stated.get("measure") not in shape.measures or not all(_is_mentioned(part, prose) for part in key):
        return None
    value = _as_written(stated.get("value"), prose, *found.span())
    return _Figure(shape, key, stated["measure"], value, quote) if value else None


def _holds(text: str, words: str) -> bool:
    return bool(words and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE))


def _is_mentioned(key: str, prose: str) -> bool:
    """Loosely, since a judge may spell out `Apr` or add the year from another sentence."""
    words, folded = re.findall(r"[^\W\d]+", _plain(key).casefold()) or re.findall(r"\d+", key), prose.casefold()
    return any(word[:3] in folded for word in words)


def _as_written(value: object, prose: str, start: int, end: int) -> str | None:
    """The figure in the answer's own spelling, so that a judge can't drop a digit, a sign or a scale."""
    if not isinstance(value, str | int):
        return None
    text = _plain(value)
    numbers = list(_NUMBER.finditer(text))
    if len(numbers) != 1 or numbers[0].start() > 0:  # a name or a date
        return str(value) if _holds(prose[start:end], text) else None
    digits = numbers[0]["digits"].replace(",", "")
    # The search runs past the quotation's ends, which may cut a number in two.
    for found in _NUMBER.finditer(prose, max(0, start - 20), end + 20):
        inside = start <= found.start("digits") and found.end("digits") <= end
        if inside and found["digits"].replace(",", "") == digits and (found["minus"] or not numbers[0]["minus"]):
            return found[0]
    return None


def _table(shape: Shape, figures: list[_Figure], number: int) -> Canvas:
    rows: dict[tuple[str, ...], list[dict[str | None, str | None]]] = defaultdict(list)
    for figure in figures:
        if figure.shape == shape:
            # A second figure for one cell starts a second row, so that the grader sees both.
            row = next((row for row in rows[figure.key] if row.get(figure.measure) in (None, figure.value)), None)
            if row is None:
                rows[figure.key].append(row := {})
            row[figure.measure] = figure.value
    cells = tuple((*key, *map(row.get, shape.measures)) for key, stated in rows.items() for row in stated)
    return Canvas(title=f"Prose {number}", columns=shape.key + shape.measures, rows=cells)
