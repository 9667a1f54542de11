"""Words: how names are spelt alike, and what a header or a phrase says a figure is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bakeoff.domain.base import Cell

WORD = re.compile(r"[^\W_]+")
LONGEST_LABEL = 400  # characters of a header, title or phrase that are read
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")
_SPELT_OUT = {"%": " percent ", "#": " number ", "Δ": " change ", "w/o": " without ", "'s ": " ", "’s ": " "}


def cell_text(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell)


def fold(text: str) -> str:
    """Without letter case or accents."""
    if text.isascii():
        return text.lower()
    text = text.replace("™", "").replace("−", "-").replace("–", "-")
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not "\u0300" <= c <= "\u036f").casefold()


def tokens(text: str) -> list[str]:
    return WORD.findall(fold(text))


def squash(words: Iterable[str]) -> str:
    """One spelling whatever the spacing and punctuation. Digits stay apart, so that 1.1 is not 11."""
    joined = ""
    for word in words:
        after_digit = joined[-1:].isdigit()
        if word != "and" and not (word == "to" and after_digit):
            joined += "." + word if after_digit and word[0].isdigit() else word
    return joined


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Refund, refunds and refunded are one word."""
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and len(word) > 2 and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if word.endswith("ment") and len(word) > 7:
        word = word[:-4]
    for ending in ("ing", "ed", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            return word[:-1] if ending != "e" and word[-1] == word[-2] and word[-1] != "s" else word
    return word[:-1] if word.endswith("ll") and len(word) > 3 else word


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    for sign, word in _SPELT_OUT.items():
        text = text.replace(sign, word)
    return frozenset(map(stem, tokens(_CAMEL.sub(" ", text))))


# Words that turn a figure into another figure about the same thing.
ASPECTS = {
    "average": vocabulary("avg average mean"),
    "median": vocabulary("median p50"),
    "minimum": vocabulary("min minimum lowest smallest shortest cheapest earliest"),
    "maximum": vocabulary("max maximum highest largest longest biggest"),
    "spread": vocabulary("std stddev stdev sd deviation spread percentile p90 p95 p99"),
    "cumulative": vocabulary("cumulative cum cumul running rolling moving ytd accumulated"),
    "change": vocabulary(
        "change delta diff difference growth grew mom yoy qoq wow vs versus variance increase decrease decline"
        " drop fell rose up down gain jump dip fewer more less above below ahead behind gap"
    ),
    "share": vocabulary("share proportion fraction portion contribution"),
    "distinct": vocabulary("distinct unique"),
    "rank": vocabulary("rank position"),
    "planned": vocabulary("target budget forecast projected projection goal expected quota benchmark"),
    "previous": vocabulary("previous prev prior baseline ly"),
    "gross": vocabulary("gross"),
    "net": vocabulary("net"),
}
COUNTING = vocabulary("count cnt n num number no nb volume qty frequency tally")
PERCENT = vocabulary("percent percentage pct perc")
TOTALLING = vocabulary("total subtotal overall sum grand combined all altogether")
ALTERNATIVE = vocabulary(
    "version alternative alternate alt option method approach attempt query estimate revised corrected updated"
    " recomputed recalculated recount recheck rerun second another again cross check v1 v2 variant draft final"
)
UNITS = vocabulary("days hours hrs hr h minutes seconds secs sec ms km kg miles kwh mw")
CALENDAR = vocabulary(
    "day daily date week weekly month monthly quarter quarterly year yearly annual period time calendar"
)
FILLER = vocabulary(
    "a an the of by per for in on at to from with and or as is are was were be been being it its this that these those"
    " there here we our us you your i my me they their them has have had do does did will would can could so far each"
    " every what which who how many much when where about around approximately approx roughly exactly just also then"
    " than but if into over across between during through within please give show shown list tell see find found get"
    " got came come comes made make took take saw stand stood reach reached bring brought currently"
    " now today data dataset database table chart graph result summary summarize overview breakdown split trend"
    " detail detailed analysis figure value val amount amt metric measure key main highlight takeaway"
    " insight finding observation note notable full complete whole entire following follow attached based according"
    " look looks like sorted top first history comparison snapshot recap glance quick"
    " s b usd eur gbp dollar euro pound k m thousand million billion col column same led moved"
)
# These say nothing in a title or a sentence, but in a header they may be what is measured.
NARRATION = vocabulary(
    "view report record answer lead activity performance return star issue list raw underlying reference"
)
_ASPECT_OF = {word: aspect for aspect, words in ASPECTS.items() for word in words}
_NOT_CONTENT = FILLER | COUNTING | PERCENT | TOTALLING | ALTERNATIVE | frozenset(_ASPECT_OF)
_LAST_PERIOD = re.compile(r"\blast[ _](?:year|month|quarter|week)\b", re.IGNORECASE)
_MINUTES = re.compile(r"([(\[]|(?:time|duration|wait|length|delay|in)[ _])mins?(?![a-z])", re.IGNORECASE)
_LOOSE_COMPARISON = re.compile(r"\b(?:up|down|more|less|above|below|ahead|behind)\b", re.IGNORECASE)
_ABBREVIATION = re.compile(r"\b(?:US|IT)\b(?! ?\$| [Dd]ollar)")  # in capitals, these are no pronouns
_NEGATED = re.compile(r"(?<![a-z])not[ _]", re.IGNORECASE)
_TIME_UNIT = re.compile(r"(?<![a-z])(?:seconds|secs|minutes|mins|hours|hrs)(?![a-z])")
_SHARE_OF = re.compile(r"(?:%|percent|pct)[ _]of[ _]", re.IGNORECASE)
_NUMBERED_ALTERNATIVE = re.compile(r"\b(version|option|method|approach|attempt|query|estimate)[ _]\w\b", re.IGNORECASE)


def time_units(header: str) -> set[str]:
    """The first letters of the units of time that a header gives."""
    return {unit[0] for unit in _TIME_UNIT.findall(_MINUTES.sub(r"\1minutes", header.lower()))}


class Label(NamedTuple):
    """What a header or a phrase says about its figures."""

    subject: frozenset[str]  # what is measured: {refund} in "Average refund (%)"
    aspects: frozenset[str]  # {average}
    counts: bool
    percent: bool
    total: bool


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    text = text[:LONGEST_LABEL]
    phrased = {aspect for aspect, phrase in (("negated", _NEGATED), ("latest", _LAST_PERIOD)) if phrase.search(text)}
    text = _MINUTES.sub(r"\1minutes", _LAST_PERIOD.sub("previous", text))
    words = stems(_NUMBERED_ALTERNATIVE.sub("", _SHARE_OF.sub("percent share ", text)))
    return Label(
        subject=words - _NOT_CONTENT | set(map(str.lower, _ABBREVIATION.findall(text))),
        aspects=frozenset(_ASPECT_OF[word] for word in words if word in _ASPECT_OF) | phrased,
        counts=bool(words & COUNTING),
        percent=bool(words & PERCENT),
        total=bool(words & TOTALLING),
    )


def read_caption(text: str) -> Label:
    """A title or a lead-in. "The table below" names no change, nor does a sentence that tells of one."""
    label = read_label(_LOOSE_COMPARISON.sub("", text))
    told = text.endswith((".", "!")) or len(text.split()) > 10
    return label._replace(aspects=label.aspects - {"negated", *(("change", "share", "planned") if told else ())})
