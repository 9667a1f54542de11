"""Shows what was read in an answer: as one line, and row by row beside the truth."""

from collections.abc import Mapping
from itertools import islice

from bakeoff.domain.grade import CanvasCell, CellComparison, RowComparison, TruthComparison
from bakeoff.grading.tables.compare import Mismatch, TruthDiff
from bakeoff.grading.tables.measures import Measure
from bakeoff.values.words import cell_text, shortened

_ROWS_IN_A_LINE = 6


def rows_read(diffs: Mapping[str, TruthDiff]) -> str:
    lines = []
    for diff in diffs.values():
        index = diff.index
        for table in diff.tables:
            for record, key in enumerate(table.layout.keys[: _ROWS_IN_A_LINE + 1]):
                cells = ", ".join(cell_text(one.series.cells.get(record)) or "blank" for one in table.matches)
                lines.append(": ".join(filter(None, (index.show(key), cells))))
        for row in () if diff.tables else islice(sorted(diff.named), _ROWS_IN_A_LINE + 1):
            cells = ", ".join(one.show(row) for one in index.measures if row in diff.right[one])
            lines.append(": ".join(filter(None, (diff.name(row), cells))))
        lines += ["that there are none"] * diff.says_none
    return "; ".join([*map(shortened, lines[:_ROWS_IN_A_LINE]), *["…"] * (len(lines) > _ROWS_IN_A_LINE)])


def side_by_side(name: str, diff: TruthDiff, *, satisfied: bool) -> TruthComparison:
    """`satisfied`: the truth's rules are met, so a cell that they did not ask for is not marked missing."""
    index = diff.index
    wrong = {
        (mismatch.row, mismatch.match.measure): mismatch
        for mismatch in diff.mismatches
        if mismatch.match and mismatch.kind == "cell"
    }

    def cell(row: int, measure: Measure) -> CellComparison:
        if (mismatch := wrong.get((row, measure))) and mismatch.match:
            source = measure.show(row, mismatch.stated, mismatch.match.factor)
            return CellComparison(source=source, stated=cell_text(mismatch.stated), status="wrong")
        if diff.is_stated(row, measure):
            return CellComparison(
                source=measure.show(row), stated=cell_text(diff.right[measure].get(row)), status="right"
            )
        return CellComparison(source=measure.show(row), stated=None, status="gap" if satisfied else "missing")

    rows = [
        RowComparison(
            key=index.show(key),
            status="stated" if row in diff.named else "missing",
            cells=tuple(cell(row, measure) for measure in index.measures),
        )
        for row, key in enumerate(index.row_keys)
    ]
    extra: dict[tuple[int, int], list[Mismatch]] = {}
    for mismatch in diff.mismatches:
        if mismatch.kind == "extra" and mismatch.table:
            extra.setdefault((id(mismatch.table), mismatch.record), []).append(mismatch)
    for mismatches in extra.values():
        stated = {mismatch.match.measure: cell_text(mismatch.stated) for mismatch in mismatches if mismatch.match}
        cells = (
            CellComparison(source=None, stated=stated.get(one), status="wrong" if one in stated else "gap")
            for one in index.measures
        )
        key = mismatches[0].table.layout.keys[mismatches[0].record] if mismatches[0].table else ()
        rows.append(RowComparison(key=index.show(key), status="extra", cells=tuple(cells)))
    return TruthComparison(
        truth=name,
        key=tuple(key.name for key in index.keys),
        measures=tuple(measure.name for measure in index.measures),
        rows=tuple(rows),
        wrong_canvas_cells=tuple(dict.fromkeys(filter(None, map(_canvas_cell, diff.mismatches)))),
    )


def _canvas_cell(mismatch: Mismatch) -> CanvasCell | None:
    if not (mismatch.table and mismatch.match) or (grid := mismatch.table.layout.grid).canvas is None:
        return None
    series = mismatch.match.series
    row, column = series.places.get(mismatch.record, (mismatch.record, series.column))
    row, column = (column - 1, row + 1) if grid.transposed else (row, column)
    return CanvasCell(canvas=grid.canvas, row=row, column=column)
