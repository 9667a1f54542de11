"""What an answer states, laid beside a truth row by row."""

from bakeoff.domain.grade import CanvasCell, CellComparison, RowComparison, TruthComparison
from bakeoff.grading.matching.findings import Findings
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.reading.words import cell_text


def lay_beside(name: str, found: Findings) -> TruthComparison:
    index = found.index
    wrong = {(fault.row, fault.measure): fault.stated for fault in found.faults}

    def cell(row: int, measure: Measure) -> CellComparison:
        source = measure.show(row)
        if (row, measure) in wrong:
            return CellComparison(source=source, stated=wrong[row, measure], status="wrong")
        if found.is_stated(row, measure):
            return CellComparison(source=source, stated=cell_text(found.right[measure].get(row)), status="right")
        return CellComparison(source=source, stated=None, status="missing")

    rows = [
        RowComparison(
            key=index.show(key),
            status="stated" if row in found.named else "missing",
            cells=tuple(cell(row, measure) for measure in index.measures),
        )
        for row, key in enumerate(index.row_keys)
    ]
    rows += [
        RowComparison(key=key, status="extra", cells=tuple(_extra(cells.get(measure)) for measure in index.measures))
        for key, cells in found.extra.items()
    ]
    marked = dict.fromkeys(fault.cell for fault in found.faults if fault.cell)
    return TruthComparison(
        truth=name,
        key=tuple(key.name for key in index.keys),
        measures=tuple(measure.name for measure in index.measures),
        rows=tuple(rows),
        wrong_canvas_cells=tuple(CanvasCell(canvas=canvas, row=row, column=column) for canvas, row, column in marked),
    )


def _extra(stated: tuple[str, bool] | None) -> CellComparison:
    text, gap = stated or (None, True)
    return CellComparison(source=None, stated=text, status="gap" if gap else "wrong")
