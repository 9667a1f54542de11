"""Keys inside a phrase: a header such as web_orders, a title, or a cell such as "Ford Mustang"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.grading.matching.keys import LEADING_RANK, KeyColumn, NotKey, Part, Stranger
from bakeoff.grading.matching.period_keys import PeriodKey
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.grid import Caption
from bakeoff.grading.reading.periods import Period, find_periods
from bakeoff.grading.reading.words import CALENDAR, read_label, stems

_OPEN_ENDED = re.compile(
    r"\b(?:since|through|to|from|until|as of|before|after|excluding|except|vs\.?) $", re.IGNORECASE
)
_BRACKETED = re.compile(r"\([^()]*\)")


class Carved(NamedTuple):
    parts: dict[KeyColumn, Part]
    rest: str


def carve(text: str, keys: Sequence[KeyColumn]) -> Carved:
    """Takes one value of each key out of a phrase. James may be a first name or a last, so both ways are tried."""
    ordered = sorted(keys, key=lambda key: (not isinstance(key, PeriodKey), key.numeric))
    carved = _carve_in_order(text, ordered)
    if 0 < len(carved.parts) < len(keys):
        return max(carved, _carve_in_order(text, ordered[::-1]), key=lambda one: len(one.parts))
    return carved


def _carve_in_order(text: str, keys: Sequence[KeyColumn]) -> Carved:
    parts = {}
    for key in keys:
        if spans := key.find_again(text):
            parts[key] = spans[0].part
            text = f"{text[: spans[0].start]} {text[spans[0].end :]}"
    return Carved(parts, text.strip())


def without_keys(text: str, index: TruthIndex) -> str:
    """What a caption says besides naming the table's own rows."""
    for key in index.keys:
        for span in reversed(key.find(text.removesuffix("."))):
            text = f"{text[: span.start]} {text[span.end :]}"
    return text.strip()


def is_key(text: str, index: TruthIndex) -> bool:
    """Whether a phrase names a row, or part of its key, and says nothing else."""
    if any(len(found) > 1 and any(map(str.isdigit, found)) for found in _BRACKETED.findall(text)):
        return text.endswith(")") and _is_only_keys(text, index)
    parts = ((key, key.read(text, key.nouns)) for key in index.keys)
    if any(key.recognises(part) or (part is None and None in key.values) for key, part in parts):
        return True
    return len(index.keys) > 1 and _is_only_keys(text, index)


def _is_only_keys(text: str, index: TruthIndex) -> bool:
    parts, rest = carve(text, index.keys)
    return bool(parts) and stems(rest) <= index.nouns | {"id"}


def holds_key(text: str, index: TruthIndex) -> bool:
    return any(not key.numeric and key.find(text) for key in index.keys)


def open_ended(text: str, start: int) -> bool:
    """Whether a period at this place only bounds a stretch of time, as in "since March"."""
    return bool(_OPEN_ENDED.search(text[max(start - 12, 0) : start]))


def caption_keys(caption: Caption, keys: Sequence[KeyColumn], index: TruthIndex) -> dict[KeyColumn, Part]:
    """The one value of each key that a table's caption names. When the table holds no key at all, only a title
    that says little else is trusted."""
    alone = len(keys) == len(index.keys)
    known = index.asked.union(index.nouns, CALENDAR, *(measure.label.subject for measure in index.measures))
    found: dict[KeyColumn, Part] = {}
    for text in caption.titles if alone else (*caption.titles[:1], caption.lead, *caption.titles[1:]):
        text = LEADING_RANK.sub("", text)
        parts, rest = carve(text, [key for key in keys if key not in found])
        several = any(span.part != parts[key] for key in parts for span in key.find(rest))
        if several or (not parts and read_label(text).total):
            break
        if alone and any(word not in known and not word.isdigit() for word in read_label(rest).subject):
            continue
        for key, part in parts.items():
            settled = key.settle([part], "", "")[0]
            if not isinstance(settled, NotKey | Stranger) and not any(
                open_ended(text, span.start) for span in key.find(text)
            ):
                found[key] = settled
    return found


def caption_year(caption: Caption, key: PeriodKey) -> int | None:
    """The year that a caption gives to bare months."""
    for text in (*caption.titles[:1], caption.lead, *caption.titles[1:]):
        periods: list[Period] = [found.period for found in find_periods(text) if found.period.year]
        if "FY" in text or len({period.year for period in periods}) > 1:
            return None
        loosely = text is caption.lead or (periods and periods[0].grain != "year")
        if periods and not (loosely and len(key.years) > 1 and periods[0].grain != "year"):
            return periods[0].year if text is not caption.lead or periods[0].year in key.years else None
    return None
