"""Comparing: every cell of a tied series against the truth."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bakeoff.domain.base import Cell
from bakeoff.grading.matching.findings import Fault, Findings, Position, quote
from bakeoff.grading.matching.keys import NotKey
from bakeoff.grading.matching.measures import is_blank
from bakeoff.grading.matching.pairing import pair_rows
from bakeoff.grading.matching.series import Place, Sheet
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import Key
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.words import cell_text


def compare_cells(ties: Sequence[Tie], ignored: set[Key], findings: Findings) -> None:
    """For the ties of one table. `ignored` are its keys past the end of an ordered truth."""
    index = findings.index
    grid = ties[0].sheet.grid
    counted = index.truth.multiset and bool(index.keys or index.size > 1) and grid.source != "prose"
    repeats = len(index.rows) < index.size or (counted and any(_has_repeats(tie.series.places) for tie in ties))
    findings.named |= ties[0].sheet.listed
    paired = pair_rows(ties) if repeats else None
    for which, tie in enumerate(ties):
        places = tie.series.places
        rows = paired[which] if paired else [place.rows[0] if place.rows else None for place in places]
        check, factor, label, right = tie.measure.check, tie.agreement.factor, tie.label, findings.right[tie.measure]
        for at, (row, cell) in enumerate(zip(rows, tie.series.cells, strict=True)):
            if row is None:
                if places[at].key not in ignored:
                    _unlisted(tie, at, findings)
            elif (status := check(cell, row, factor, label)) == "right":
                right[row] = cell
            elif status == "wrong" and not (row in right and _is_rollup(tie, at)):
                findings.wrong_cell(row, tie.measure, cell_text(cell), _canvas_cell(tie, at))
        findings.named.update(row for row in rows if row is not None)
        _check_totals(tie, findings)


def compare_names(sheet: Sheet, ignored: set[Key], findings: Findings) -> None:
    """Where the truth has no measures, naming a row states it, and naming another contradicts it."""
    index = findings.index
    times: Counter[Key] = Counter()
    for place in sheet.places:
        times[place.key] += 1
        if times[place.key] <= len(place.rows):
            findings.named.add(place.rows[times[place.key] - 1])
        elif place.rows and (not index.truth.multiset or sheet.grid.source == "prose"):
            continue
        elif not place.is_summary and place.key not in ignored and any(part is not None for part in place.key):
            name = index.show(place.key)
            findings.extra.setdefault(name, {})
            problem = "stated more often than in the source" if place.rows else "stated, but not in the source"
            findings.faults.append(Fault(f"{quote(name)}: {problem}"))


def _has_repeats(places: Sequence[Place]) -> bool:
    keys = [place.key for place in places if place.rows]
    return len(set(keys)) < len(keys)


def _canvas_cell(tie: Tie, at: int) -> Position | None:
    grid = tie.sheet.grid
    row, column = tie.series.places[at].row, tie.series.columns[at]
    if grid.canvas is None:
        return None
    if grid.sectioned:
        column = max(column - 1, 0)
    return (grid.canvas, column - 1, row + 1) if grid.turned else (grid.canvas, row, column)


def _unlisted(tie: Tie, at: int, findings: Findings) -> None:
    place, cell, measure = tie.series.places[at], tie.series.cells[at], tie.measure
    if place.is_summary or _is_rollup(tie, at):
        return
    name = findings.index.show(place.key)
    gap = measure.is_gap(cell) and not place.rows
    findings.extra.setdefault(name, {})[measure] = cell_text(cell), gap
    if not gap:
        source = "has no further such row" if place.rows else "has no such row"
        message = f"{quote(name) + ': ' if name else ''}{measure.name} stated {quote(cell_text(cell))}, source {source}"
        findings.faults.append(Fault(message, None, measure, cell_text(cell), _canvas_cell(tie, at)))


def _is_rollup(tie: Tie, at: int) -> bool:
    """SQL's ROLLUP, and some writers, leave the key of a total row blank."""
    key = tie.series.places[at].key
    blank = all(part is None or (isinstance(part, str) and is_blank(part)) for part in key)
    if not key or not blank or at + 1 < len(tie.series.places) or at < 2:
        return False
    figure = read_figure(tie.series.cells[at])
    numbers = tie.measure.numbers
    if figure is None or not tie.measure.additive:
        return figure is None or min(numbers, default=0) <= figure.value * tie.agreement.factor <= max(
            numbers, default=0
        )
    return tie.measure.meets(figure, sum(numbers), tie.agreement.factor)


def _check_totals(tie: Tie, findings: Findings) -> None:
    """A wrong total is reported, and not scored."""
    measure, places = tie.measure, tie.series.places
    totals: list[tuple[Key, Cell]] = [
        (place.key, cell)
        for place, cell in zip(places, tie.series.cells, strict=True)
        if not place.rows and NotKey.TOTAL in place.key and NotKey.OTHER not in place.key
    ]
    partial = findings.index.truth.ordered or (totals and any(NotKey.OTHER in place.key for place in places))
    if not measure.additive or "distinct" in measure.aspects or partial:
        return
    sums: dict[Key, float] = defaultdict(float)
    for shape in {tuple(part is NotKey.TOTAL for part in key) for key, _ in totals}:
        for row in {row for place in places for row in place.rows}:
            key, source = findings.index.row_keys[row], measure.sources[row]
            summed = tuple(NotKey.TOTAL if total else part for part, total in zip(key, shape, strict=True))
            sums[summed] += source if isinstance(source, int | float) else 0
    for key, cell in totals:
        figure = read_figure(cell)
        if (
            figure
            and key in sums
            and not any(
                measure.meets(figure, total, tie.agreement.factor) for total in (sums[key], sum(measure.numbers))
            )
        ):
            name = quote(findings.index.show(key))
            findings.remarks.append(
                f"{name}: {measure.name} stated {quote(cell_text(cell))}, source {sums[key]:.10g} (not scored)"
            )
