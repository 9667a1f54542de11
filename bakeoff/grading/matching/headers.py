"""Keys across the headers of a pivoted or transposed grid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bakeoff.grading.matching.keys import KeyColumn, NotKey, Part, Stranger
from bakeoff.grading.matching.period_keys import PeriodKey
from bakeoff.grading.matching.phrases import carve
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.grid import Column, Grid, sample
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.periods import Period, find_periods
from bakeoff.grading.reading.words import CALENDAR, WORD, read_label, stem, stems


class Heading(NamedTuple):
    parts: dict[KeyColumn, Part]
    rest: str  # "orders", of web_orders
    year: int | None = None


def read_headings(
    columns: Mapping[int, Column], down: Mapping[KeyColumn, Sequence[Part]], grid: Grid, index: TruthIndex
) -> dict[int, Heading]:
    """The columns whose header holds a key. Empty when the keys are all elsewhere."""
    keys = [key for key in index.keys if key not in down]
    if not keys:
        return _years_across(columns, down)
    columns = {at: column for at, column in columns.items() if not (column.aside and column.header == "Rank")}
    carved = {at: _read_header(column.header, keys) for at, column in columns.items()}
    keys = [key for key in keys if any(key.recognises(heading.parts.get(key)) for heading in carved.values())]
    headings = {at: heading for at, heading in carved.items() if keys and all(key in heading.parts for key in keys)}
    if not index.measures and len(headings) < 2:
        return {}
    corner, title = grid.columns[0].header, " ".join(grid.caption.titles[:1])
    for key in keys:
        parts = key.settle([heading.parts[key] for heading in headings.values()], corner, title)
        for heading, part in zip(headings.values(), parts, strict=True):
            heading.parts[key] = part
    if len(keys) == 1 and headings:
        headings |= _unlisted(columns, headings, keys[0], index)
    return dict(sorted(headings.items()))


def _read_header(header: str, keys: Sequence[KeyColumn]) -> Heading:
    if len(keys) == 1 and header:
        whole = keys[0].read(header, keys[0].nouns)
        if "(" not in header and (keys[0].recognises(whole) or whole in keys[0].values):
            return Heading({keys[0]: whole}, "")
    return Heading(*carve(header, keys))


def _unlisted(
    columns: Mapping[int, Column], headings: dict[int, Heading], key: KeyColumn, index: TruthIndex
) -> dict[int, Heading]:
    """Beside the headers that are keys: a total, and names that the truth lacks."""
    rest = Counter(heading.rest for heading in headings.values()).most_common(1)[0][0]
    shared, units = stems(rest), {_unit(columns[at]) for at in headings}
    measured = index.asked.union(CALENDAR, *(measure.label.subject for measure in index.measures))
    found: dict[int, Heading] = {}
    for at, column in columns.items():
        label = read_label(column.header)
        own = label.subject - shared - key.nouns
        if at in headings:
            partial = read_label(headings[at].rest).subject - shared - measured
            if partial and not rest and "(" not in column.header and column.header.istitle():
                found[at] = Heading({key: Stranger(column.header)}, rest)  # North West, where the truth has North
        elif label.total and not label.aspects and not own - measured:
            found[at] = Heading({key: NotKey.TOTAL}, rest)
        elif own and not own & measured and not label.aspects and not label.counts and shared <= stems(column.header):
            # A name is singular and stands among the names; "Customers" after "Total" is another measure.
            name = [word for word in WORD.findall(column.header) if stem(word.lower()) in own]
            plural = not shared and any(word.endswith("s") and not word.endswith("ss") for word in name[-1:])
            plural = plural and not (min(headings) < at and _is_total(columns.get(at + 1)))
            after_total = at > max(headings) and any(one.parts[key] is NotKey.TOTAL for one in found.values())
            if not (plural or after_total or column.aside or isinstance(key, PeriodKey)) and _unit(column) in units - {
                None
            }:
                found[at] = Heading({key: key.read(" ".join(name), key.nouns)}, rest)
    return found


def _is_total(column: Column | None) -> bool:
    return column is not None and stems(column.header) == {"total"}


def _unit(column: Column) -> str | None:
    figures = [figure for cell in sample(column.cells, 8) if (figure := read_figure(cell))]
    return "percent" if read_label(column.header).percent else figures[0].unit if figures else None


def _years_across(columns: Mapping[int, Column], down: Mapping[KeyColumn, Sequence[Part]]) -> dict[int, Heading]:
    """Bare months down the side, and a column for each year."""
    for key, parts in down.items():
        if not isinstance(key, PeriodKey) or not any(isinstance(part, Period) and not part.year for part in parts):
            continue
        headings = {}
        for at, column in columns.items():
            found = find_periods(column.header)
            if len(found) == 1 and found[0].period.grain == "year":
                rest = column.header[: found[0].start] + column.header[found[0].end :]
                headings[at] = Heading({}, rest, found[0].period.year)
        # Beside the truth's own years, another is an extra column for comparison.
        wanted = {at: heading for at, heading in headings.items() if heading.year in key.years}
        unheaded = {at: Heading({}, column.header) for at, column in columns.items() if at not in headings}
        return unheaded | (wanted or headings) if headings and key.years else {}
    return {}
