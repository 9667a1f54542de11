"""Scope: a table that differs from the truth may be about something else, such as a part of the data."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from bakeoff.grading.matching.clauses import Clause, names_in
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.matching.phrases import without_keys
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.periods import find_periods
from bakeoff.grading.reading.words import ALTERNATIVE, CALENDAR, NARRATION, read_caption, read_label, stems, vocabulary

_RESTRICTION = re.compile(
    r"\b(?:excluding|excl|without|except|filtered|limited to|restricted to|among|only|just|subset)\b([^,:;()]*)"
    r"|([^,:;()]{1,60})[- ](?:only|alone|excluded)\b",
    re.IGNORECASE,
)
_SET_APART = re.compile(r"\(([^()]*)\)|\b(?:for|in|at|within) ([^,:;()]*)|^([^:–—]*)[:–—]|(?:[:–—]| - )([^:–—]*)$")
_NOTHING = vocabulary("empty zero gap missing no none blank row least one")  # leaving these out leaves the whole
_METHODS = vocabulary("join joined deduplicated deduped")
_OTHER_FIGURES = {"gross", "cumulative", "planned", "previous", "change", "share", "median"}


def within_scope(ties: Sequence[Tie], index: TruthIndex, setting: Setting, said: Collection[Measure]) -> list[Tie]:
    """Drops the ties of tables that are about something else. A table that agrees with the truth always stays."""
    by_sheet = defaultdict(list)
    for tie in ties:
        by_sheet[id(tie.sheet)].append(tie)
    answered = {*said, *(tie.measure for tie in ties if tie.agrees and tie.agreement.right >= min(index.size, 2))}
    kept = []
    for found in by_sheet.values():
        differing = [tie for tie in found if not tie.agrees]
        elsewhere = all(tie.measure in answered for tie in differing)
        if differing and _is_about_something_else(differing, elsewhere, index, setting):
            found = [tie for tie in found if tie.agrees and tie.agreement.right >= min(index.size, 30)]
        kept += found
    return kept


def _is_about_something_else(ties: Sequence[Tie], answered: bool, index: TruthIndex, setting: Setting) -> bool:
    sheet = ties[0].sheet
    caption = sheet.grid.caption
    texts = (text.replace("US dollars", "USD") for text in (caption.lead, *caption.titles, sheet.subtitle))
    lead, *titles = (without_keys(text, index) for text in texts)
    nearest = " ".join([*titles[:1], titles[-1]])
    if setting.hedges or stems(nearest) & (ALTERNATIVE | _METHODS) - index.asked:
        return False
    compared = sum(tie.agreement.compared for tie in ties)
    share = sum(tie.agreement.right for tie in ties) / (compared or 1)
    headers = frozenset().union(*(stems(column.header) for column in sheet.grid.columns[:60]))
    known = index.asked | index.nouns | setting.measured_words(index) | CALENDAR | NARRATION | headers
    # No part is greater than the whole.
    smaller = compared and not any(tie.agreement.larger for tie in ties if tie.measure.additive)
    restricted = any(_restricts(text, known - headers) for text in (*titles, lead))
    if restricted or any(setting.names_a_part(title, index) for title in titles):
        return share <= 0.5 or bool(smaller and (answered or share < 0.8))
    if share > 0.5:
        return False
    if (
        sheet.titled
        and answered
        and all(tie.agreement.larger + tie.agreement.right == tie.agreement.compared for tie in ties)
        and not all(tie.agreement.near == tie.agreement.compared for tie in ties)
    ):
        return True  # totals, under words that happen to name a key
    if any(_names_another_figure(text, headers, ties) for text in (nearest, lead)):
        return True
    named = setting.names_a_part(lead, index) or _has_new_words(sheet.subtitle, known)
    # A slip gives figures close to the truth's; a part seldom does, so only a proper name excuses them.
    close = any(tie.agreement.mostly_near for tie in ties if tie.measure.additive)
    aside = " ".join(_set_apart(text, proper=close or text.endswith(".")) for text in (*titles[:1], lead))
    named = named or _has_new_words(aside, known)
    if answered and named and not stems(lead) & ALTERNATIVE:
        return _may_be_part(ties, smaller)
    far = smaller and not close
    named = named or (answered and _has_a_name(lead, known))
    sure = answered or any(tie.measure.additive for tie in ties)
    return bool(far and sure and (named or _has_new_words(nearest, known))) or bool(
        answered and smaller and sheet.finer
    )


def _may_be_part(ties: Sequence[Tie], smaller: object) -> bool:
    """Another year's figures can be larger, but they would not agree in some rows."""
    return bool(smaller) or (_names_a_year(ties[0]) and not any(tie.agreement.right for tie in ties))


def _names_a_year(tie: Tie) -> bool:
    return any(re.search(r"\b(?:19|20)\d\d\b", title) for title in tie.sheet.grid.caption.titles[:1])


def _has_new_words(text: str, known: frozenset[str]) -> bool:
    return any(not (word.isdigit() and len(word) < 4) for word in read_label(text).subject - known)


def _has_a_name(sentence: str, known: frozenset[str]) -> bool:
    return any(not find_periods(name) for name, _, _ in names_in(Clause(sentence, "", (), False, None), known))


def _restricts(text: str, known: frozenset[str]) -> bool:
    phrases = (" ".join(found.groups("")) for found in _RESTRICTION.finditer(text))
    return any(_has_new_words(phrase, known | _NOTHING) for phrase in phrases)


def _set_apart(text: str, *, proper: bool) -> str:
    """`proper`: only its names and years. The first word is capitalised anyway."""
    if proper and text[1:2].islower():
        text = text[0].lower() + text[1:]
    words = " ".join(" ".join(found.groups("")) for found in _SET_APART.finditer(text.rstrip(":"))).split()
    return " ".join(word for word in words if not (proper and word.islower()))


def _names_another_figure(title: str, headers: frozenset[str], ties: Sequence[Tie]) -> bool:
    """As "Cumulative orders" does, unless one of the table's own columns is what the title means."""
    aspects = read_caption(title).aspects & _OTHER_FIGURES - read_label(" ".join(headers)).aspects
    if "befor" in stems(title) and any("net" in tie.measure.aspects for tie in ties):
        aspects |= {"gross"}
    return all(aspects - tie.measure.aspects and not tie.label.aspects & {"net"} for tie in ties)
