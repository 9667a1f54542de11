"""List lines as grids: what begins a line names the row, and the words beside a figure name its column."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from bakeoff.domain.base import Cell
from bakeoff.grading.reading.grid import Caption, Column, Grid
from bakeoff.grading.reading.markdown import Item, ItemList
from bakeoff.grading.reading.mentions import Mention, find_mentions
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.periods import read_period
from bakeoff.grading.reading.words import read_label

_SEPARATOR = r":(?!\d\d)|\s[-–—=→|]+\s|—|\s\(|,\s|\s(?=(?:is|was|were|has|had|with|saw|at|leads|led|sold)\b)"
_FIRST_CUT = re.compile(_SEPARATOR)
_ANY_CUT = re.compile(rf"{_SEPARATOR}|\s(?=[-−+~$€£▼▲]?\d|[a-z])|\.?$")
_PIECES = re.compile(r"[,;|()]|\s[-–—]\s|—")
_BETWEEN_PAIRS = re.compile(r"[,;] | [|·•] ")
_PAIR = re.compile(r"(\d{4}|[^\W\d][^:–—]{0,40})(?::| [-–—=]) (.+)")
_PLAIN_LINE = re.compile(r"[^:]{1,40}(?::| [-–—] )\s*[-−+~$€£]?\d")
# "The busiest month, with 43 orders" says nothing more of the figure than "43 orders" does.
_PRAISE = re.compile(
    r"\b(?:peak\w*|spike\w*|record|busiest|quietest|slowest|strongest|weakest|best|worst|leads|only|sold"
    r"|handled|recorded|logged|generated|posted"
    r"|(?:highest|lowest|largest|smallest|biggest)(?=.*\b(?:with|at)\b))\b",
    re.IGNORECASE,
)
_LONGEST_KEY = 160
_MOST_CUTS = 12
_MOST_COLUMNS = 60

KeyTest = Callable[[str], bool]


def is_plain_line(item: Item) -> bool:
    """A label and its figures, with no sentence around them."""
    return bool(_PLAIN_LINE.match(item.text)) and sum(word.isalpha() for word in item.text.split()) <= 6


def list_grids(items: ItemList, is_key: KeyTest, holds_key: KeyTest) -> Iterator[Grid]:
    """One grid for each depth of nesting, with a column for the line's label and for each label above it."""
    split = cache(lambda text: _split(text, is_key, holds_key))
    depths: dict[int, list[Item]] = defaultdict(list)
    for item in items.items:
        depths[len(item.parents)].append(item)
    for depth, level in depths.items():
        labels = [Column("", [split(item.parents[above])[0] for item in level]) for above in range(depth)]
        labels.append(Column("", [split(item.text)[0] for item in level]))
        yield _grid(level, labels, [split(item.text)[1] for item in level], items.caption)


def _split(text: str, is_key: KeyTest, holds_key: KeyTest) -> tuple[str, str]:
    """A line's label and the rest. A key may hold separators itself, so the longest key wins."""
    best = None
    for _, cut in zip(range(_MOST_CUTS), _ANY_CUT.finditer(text, 1), strict=False):
        label, rest = text[: cut.start()], text[cut.start() :]
        if len(label) > _LONGEST_KEY or (best and _paired(best[1])):
            break
        # "Jan: Web 41, Store 22" is one row with two columns, and "North East" is not "North".
        pivoted = best and (
            holds_key(rest) or (best[1].startswith(": ") and cut[0] == " " and not _FIRST_CUT.match(rest))
        )
        if (not pivoted or read_period(label)) and is_key(label) and not _runs_on(label, cut[0], rest):
            best = label, rest
    if best:
        return best
    if cut_at := _FIRST_CUT.search(text, 1):
        return text[: cut_at.start()], text[cut_at.start() :]
    mentions = [mention for mention in find_mentions(text) if mention.start and not mention.faint]
    return (text[: mentions[-1].start].strip(), text[mentions[-1].start :]) if mentions else (text, "")


def _runs_on(label: str, cut: str, rest: str) -> bool:
    """Whether the name goes on, as in "Model 3: 40" or "Rain jacket: 58", but not in "March sales: 40"."""
    if read_period(label) and rest[1:2].islower():
        return False
    return cut == " " and not _FIRST_CUT.match(rest) and bool(re.match(r"(?: \w+){1,2}(?::| [-–—] )", rest))


def _grid(items: list[Item], labels: list[Column], bodies: list[str], caption: Caption) -> Grid:
    found: dict[object, tuple[str, bool, dict[int, Cell]]] = {}
    for row, body in enumerate(bodies):
        seen: Counter[object] = Counter()
        for kind, header, aside, cell in _cells(body):
            seen[kind] += 1
            if len(found) < _MOST_COLUMNS or (kind, seen[kind]) in found:
                found.setdefault((kind, seen[kind]), (header, aside, {}))[2][row] = cell
    rows = range(len(items))
    columns = [Column(header, [cells.get(row) for row in rows], aside) for header, aside, cells in found.values()]
    numbers = [item.number for item in items]
    if None not in numbers:
        columns.append(Column("Rank", numbers if len(set(numbers)) > 1 else [row + 1 for row in rows], aside=True))
    return Grid([*labels, *columns], caption, "list")


def _paired(body: str) -> list[Mention]:
    """The figures of a line that is all labels and figures, as "2023 – 41, 2024 – 56" is."""
    pairs = [_PAIR.fullmatch(piece) for piece in _BETWEEN_PAIRS.split(body.lstrip(":–—- "))]
    found = [(pair[1], find_mentions(f": {pair[2]}")) for pair in pairs if pair]
    if len(found) < max(len(pairs), 2) or any(len(mentions) != 1 for _, mentions in found):
        return []
    return [mention._replace(before=label) for label, (mention,) in found]


def _cells(body: str) -> Iterator[tuple[object, str, bool, str]]:
    """Each figure and remark of a line: what sets its column apart, its header, whether it is an aside, itself."""
    paired = _paired(body)
    for mention in paired or find_mentions(body):
        figure = read_figure(mention.figure)
        if figure and not mention.bound:
            header = _PRAISE.sub("", mention.words).strip(" :=–—-")
            label = read_label(header)
            spelt = mention.faint and len(mention.figure) < 4
            unit = "" if label.subject else (figure.unit, mention.figure[0] in "+-−▲▼")
            kind = (label.subject, label.aspects, unit, spelt or mention.base)
            yield kind, header, spelt or mention.base, mention.figure
    for piece in () if paired else _PIECES.split(body.lstrip(": ")):
        header, _, remark = piece.rpartition(": ")
        if remark.strip() and all(mention.faint for mention in find_mentions(remark)):
            yield header.strip(), header.strip(), True, remark.strip(" .")
