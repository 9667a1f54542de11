"""Normalises words, so that two spellings of one name compare equal."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from bakeoff.domain.base import Cell

WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")
_SPELT_OUT = {"%": " percent ", "#": " number ", "'s ": " ", "’s ": " "}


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


def split_camel_case(text: str) -> str:
    return _CAMEL.sub(" ", text)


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
    return frozenset(map(stem, tokens(split_camel_case(text))))


@lru_cache(maxsize=4096)
def is_same_name(one: str, other: str) -> bool:
    """True of "Avg. Scores" and avg_score, or of Custid and custId."""
    return stems(one) == stems(other) or "".join(tokens(one)) == "".join(tokens(other))


def may_be_one_name(one: str, other: str) -> bool:
    """They share a word or most letters, or one may be a code, an abbreviation or a translation of the other."""
    short, long = sorted(("".join(tokens(one))[:80], "".join(tokens(other))[:80]), key=len)
    letters = iter(long)
    abbreviated = all(letter in letters for letter in short)
    coded = short.isdigit() or long.isdigit() or (len(short) == 2 and (one.isupper() or other.isupper()))
    alike = short[:1] == long[:1] and SequenceMatcher(None, short, long).ratio() > 0.6
    return abbreviated or coded or alike or bool(stems(one) & stems(other)) or short.isascii() != long.isascii()


def shortened(text: str, most: int = 80) -> str:
    """The text on one line of at most `most` characters, with an ellipsis if it was cut."""
    text = " ".join(text.split(maxsplit=most)[:most])  # that many words are enough, however long the text
    return text if len(text) <= most else f"{text[: most - 1]}…"


PERCENT = vocabulary("percent percentage pct perc")
AVERAGING = vocabulary("avg average mean median")
TOTALLING = vocabulary("total subtotal overall sum grand combined all altogether")
CALENDAR = vocabulary(
    "day daily date week weekly month monthly quarter quarterly year yearly annual period time calendar"
)
# Words that name nothing.
FILLER = vocabulary(
    "a an the of by per for in on at to from with and or as is are was were be it its this that these those there here"
    " we our us you your i my me they their each every what which who how many much about see below above attached"
    " data table chart canvas result summary breakdown figure value answer"
)
