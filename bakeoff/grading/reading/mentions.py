"""Mentions: the figures in a line of running text, each with the words that belong to it."""

import re
from typing import NamedTuple

from bakeoff.grading.reading.numbers import CURRENCY, DIGITS, SCALE, read_figure
from bakeoff.grading.reading.periods import find_periods
from bakeoff.grading.reading.words import UNITS, stems

_COUNTING_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty"
)
_SPELT = {word: str(number) for number, word in enumerate(_COUNTING_WORDS.split())} | {"no": "0", "none": "0"}
_FIGURE = re.compile(
    rf"(?<![\w#/])(?<!\d[.:])(?<![^\W\d]-)(?:[-−+]|[▼▲↓↑] ?|(?<=: )–)?(?:(?:US\$|{CURRENCY}) ?)?[-−]?(?:{DIGITS})"
    rf"(?!\d|[.:]\d|st\b|nd\b|rd\b|th\b|-[a-zA-Z])(?: ?{SCALE})?"
    r"(?: ?%| percent\b| ?[€£]| (?:USD|EUR|GBP|dollars|euros)\b)?(?: ?(?:/|out of) ?(?:5|10|100)\b(?![.,]\d| [a-z]))?"
    rf"|(?P<spelt>\b(?ai:{'|'.join(_SPELT)})\b(?![-.,]\w| of\b|(?<=[nN]o)[.,]))"
)
_TIME_OF = re.compile(
    r"\b(?:in|for|since|during|from|to|through|until|on|year|fiscal|than|week of|vs\.?|versus) $", re.IGNORECASE
)
_BREAK = re.compile(r"[,;|•·()\[\]]|\.\s| [-–—/] |—")
_JOINER = re.compile(
    r"\b(?:with|at|and|from|across|on|for|over|averaging|totall?ing|worth"
    r"|out of|but|while|vs|versus|compared|of which)\b"
)
_HEDGE = re.compile(
    r"(?:[-–]| to )|(?: \w+){0,2}(?: \([^()]*\))?,? \(?(?:or|maybe|possibly|perhaps)"
    r"(?: (?:maybe|possibly|perhaps|about|roughly))? ~?"
)
_COUNTED = re.compile(r" (?:\w*[^\Ws] ){1,2}\w{3,}s\b|\s*\S+")  # "new unique customers", or else one word
_ADDS_UP = re.compile(r"\b(?:add|sum)\w{0,4} up to\b")  # neither a bound nor a rise
_RESTATED = re.compile(r"(?: \w+)? (?:each|per|apiece|on average|an? (?:day|week|month|year)|annual\w+|ARR)\b")
_MINUTES = re.compile(r"^ ?mins?\b")
# What stands before, between and after two figures that are offered for one, if they are of a size.
_LOOSE_HEDGES = [
    (re.compile(before, re.IGNORECASE), re.compile(between), re.compile(after))
    for before, between, after in (
        (r"\bbetween $", r" \w+ and ", ""),
        (r"\b(?:rang\w+|var\w+|\w+where) from $", r"(?: \w+)? to ", ""),
        (r"\beither $", r"[^.;]{0,80}\bor ", ""),
        ("", r"[^.;]{0,80}\bor (?:about |roughly )?", r"(?: \w+)?,? (?:if|depending)\b"),
    )
]
_FALL = r"(?:down|fell|dropped|declined|decreased|shrank|lost|(?:drop|decline|decrease|fall|loss) of)"
_FELL_BY = re.compile(rf"\b{_FALL}(?: by)?(?: about)? $", re.IGNORECASE)
_A_FALL = re.compile(r" (?:drop|decline|decrease|fall|loss|lower|fewer|less)\b|\s?[▼↓]")
_MOVED_TO = re.compile(
    r"\b(?:up|down|fell|rose|grew|(?:dropp|dipp|declin|decreas|increas|jump)(?:ed|ing))\b(?=.* to $)"
)
_COMPARED = re.compile(r"\b(?:(?:up|down|fell|rose|grew|\w+ed) from|vs\.?|versus|compared (?:to|with))\W*$")
_BOUND = re.compile(
    r"(?:\b(?:than|at least|at most|under|up to|nearly|almost|top|last|past|first)|[<>≤≥]) ?$", re.IGNORECASE
)
_NEGATIVE_BRACKET = re.compile(r"(?::\s*|\b(?:was|is|of) )\($")
_OUT_OF = re.compile(r" (?:out )?of (?:the |our |all )?| ?/ ?")


class Mention(NamedTuple):
    figure: str  # as a cell would hold it
    before: str
    after: str
    start: int
    faint: bool = False  # spelt out, or perhaps a year: it may well be no figure at all
    bound: bool = False  # "more than 40" and "top 5" state no figure
    base: bool = False  # the 312 of "38 of 312 orders"

    @property
    def words(self) -> str:
        return f"{self.before} {self.after}".strip()


class _Spot(NamedTuple):
    figure: str
    start: int
    end: int
    faint: bool


def find_mentions(text: str, *, one_asked: bool = False) -> list[Mention]:
    """`one_asked`: the text is to give one figure, so that even a loosely worded pair is a hedge."""
    text = _ADDS_UP.sub(lambda found: "is".ljust(len(found[0])), text)
    spots = _spots(text, one_asked)
    mentions: list[Mention] = []
    before = _BREAK.split(text[: spots[0].start].rstrip("( "))[-1] if spots else ""
    for at, spot in enumerate(spots):
        last = at + 1 == len(spots)
        gap = text[spot.end : None if last else spots[at + 1].start]
        after, next_before = (_BREAK.split(gap)[0], "") if last else _share_out(gap, spot.figure, before)
        after = _MINUTES.sub(" minutes", after)
        leading = text[max(spot.start - 40, 0) : spot.start]
        base = at > 0 and bool(_OUT_OF.fullmatch(text[spots[at - 1].end : spot.start]))
        if base:
            mentions[-1] = mentions[-1]._replace(after=after)
        if _MOVED_TO.search(leading):
            before = _MOVED_TO.sub("", before.rstrip() + " ")
        if _COMPARED.search(leading):
            before += " previous"
        figure = _signed(spot.figure, leading, gap)
        mentions.append(Mention(figure, before, after, spot.start, spot.faint, bool(_BOUND.search(leading)), base))
        before = next_before
    return mentions


def _signed(figure: str, leading: str, following: str) -> str:
    if _NEGATIVE_BRACKET.search(leading) and following.startswith(")"):
        return f"({figure})"
    return f"{figure} ▼" if _FELL_BY.search(leading) or _A_FALL.match(following) else figure


def _share_out(gap: str, figure: str, before: str) -> tuple[str, str]:
    """Splits the words between two figures into those of the first and those of the second."""
    pieces = _BREAK.split(gap.removesuffix("(") if _BREAK.search(gap[:-1]) else gap)
    if len(pieces) > 1:
        return pieces[0], pieces[-1]
    if joiner := _JOINER.search(gap):
        return gap[: joiner.start()], gap[joiner.start() :]
    if before.rstrip().endswith((":", "=")) and gap.rstrip().endswith((":", "=")):
        return "", gap
    if gap.rstrip().endswith(":") and len(gap.split()) > 2:
        return gap, ""  # "6.8 tickets a month: 41 in all"
    unit = _COUNTED.match(gap)
    return (unit[0].strip(), gap[unit.end() :].strip()) if unit and figure[-1].isdigit() else ("", gap)


def _spots(text: str, one_asked: bool) -> list[_Spot]:
    masked, years = _without_dates(text)
    spots: list[_Spot] = []
    for match in _FIGURE.finditer(masked):
        figure = _SPELT[match[0].lower()] if match["spelt"] else match[0]
        spot = _Spot(figure, *match.span(), faint=bool(match["spelt"]) or match.start() in years)
        if spots and _is_hedge(masked, spots[-1], spot, one_asked):
            first = spots.pop()
            spot = _Spot(f"{first.figure} or {figure}", first.start, spot.end, faint=first.faint)
        spots.append(spot)
    return spots


def _is_hedge(text: str, first: _Spot, second: _Spot, one_asked: bool) -> bool:
    gap, leading = text[first.end : second.start], text[max(first.start - 20, 0) : first.start]
    plainly = _HEDGE.fullmatch(gap) or (gap == " and " and leading.lower().endswith("between "))
    plainly = plainly and not leading.endswith("from ")
    loosely = one_asked and any(
        between.fullmatch(gap) and before.search(leading) and after.match(text, second.end)
        for before, between, after in _LOOSE_HEDGES
    )
    if not (plainly or loosely) or _is_restated(gap, text[second.end : second.end + 40]):
        return False
    one, other = read_figure(first.figure), read_figure(second.figure)
    if one is None or other is None or one.unit == "percent" != other.unit:  # "fell 10% to 3,828"
        return False
    if not plainly:
        return one.unit == other.unit and abs(one.value - other.value) <= max(abs(one.value), abs(other.value)) / 2
    return "or" not in gap or one.unit == other.unit


def _is_restated(gap: str, following: str) -> bool:
    """As in "312 orders, or 78 a month" and "90 minutes, or 1.5 hours"."""
    one, other = (stems(" ".join(words.split()[:1])) & UNITS for words in (gap, following))
    return bool(_RESTATED.match(following) or (one and other and min(one)[0] != min(other)[0]))


def _without_dates(text: str) -> tuple[str, set[int]]:
    """Hides the digits of dates. "Mar 31" and "2025" may be figures, unless a word such as "on" leads them."""
    pieces, years, done = [], set(), 0
    for period, start, end in find_periods(text):
        doubtful = period.grain == "year" or (period.grain == "day" and not period.year)
        if doubtful and not _TIME_OF.search(text[max(start - 10, 0) : start]):
            years.add(start)
        else:
            pieces += [text[done:start], "x" * (end - start)]
            done = end
    return "".join(pieces) + text[done:], years
