"""What a trial stated beside the truth, as tables with the differing cells marked."""

from collections.abc import Iterator
from dataclasses import replace

from bakeoff.domain.grade import CellComparison, RowComparison, TruthComparison
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph, TableBlock
from bakeoff.reports.trial.record import TrialRecord
from bakeoff.values.phrases import counted


def comparison_blocks(record: TrialRecord, detail: Detail, *, narrow: bool = False) -> Iterator[Block]:
    """`narrow` gives each measure a table of its own, so that a phone shows the truth beside what was stated."""
    comparisons = record.comparisons
    if not comparisons:
        return
    yield Heading("Stated beside the truth")
    stated = [each for each in comparisons if any(row.status != "missing" for row in each.rows)]
    # With nothing stated, the first truth still shows what a right answer holds.
    shown = stated or comparisons[:1]
    for each in shown:
        if narrow and each.measures:
            tables = [_comparison(one, detail.rows) for one in _by_measure(each)]
            tables = [replace(table, columns=(*table.columns[:-2], "stated", "truth")) for table in tables]
            yield from (table for table in tables if table.wrong)
            yield from (replace(table, minor=len(tables) > 1) for table in tables if not table.wrong)
        else:
            yield _comparison(each, detail.rows)
    if unstated := [each.truth for each in comparisons if each not in shown]:
        yield Paragraph(f"Not stated: {', '.join(unstated)}.")


def _by_measure(comparison: TruthComparison) -> Iterator[TruthComparison]:
    for place, measure in enumerate(comparison.measures):
        rows = tuple(row.model_copy(update={"cells": row.cells[place : place + 1]}) for row in comparison.rows)
        yield TruthComparison(
            truth=f"{comparison.truth}, {measure}", key=comparison.key, measures=(measure,), rows=rows
        )


def _comparison(comparison: TruthComparison, limit: int) -> TableBlock:
    differing = [position for position, row in enumerate(comparison.rows) if _differs(row)]
    agreeing = [position for position, row in enumerate(comparison.rows) if not _differs(row)]
    rows = [comparison.rows[position] for position in sorted([*differing, *agreeing][:limit])]
    keyed = bool(comparison.key) or not comparison.measures
    columns = [", ".join(comparison.key)] * keyed
    columns += [f"{measure}\n{side}" for measure in comparison.measures for side in ("stated", "truth")] or ["stated"]
    wrong = {
        (position, keyed + 2 * measure)
        for position, row in enumerate(rows)
        for measure, differs in enumerate([_cell_differs(cell) for cell in row.cells] or [_differs(row)])
        if differs
    }
    state = f"faults in {len(differing):,} of {counted(len(comparison.rows), 'row')}" if differing else "no faults"
    return TableBlock(
        f"{comparison.truth}: {state}",
        tuple(columns),
        tuple((row.key,) * keyed + _cells(row) for row in rows),
        frozenset(wrong),
        len(comparison.rows) - len(rows),
    )


def _cells(row: RowComparison) -> tuple[str, ...]:
    if not row.cells:
        return ({"stated": "yes", "missing": "missing", "extra": "not in the truth"}[row.status],)
    return tuple(
        text
        for cell in row.cells
        for text in (
            cell.stated or ("missing" if cell.status == "missing" else "–"),
            cell.source or ("no such row" if row.status == "extra" else "–"),
        )
    )


def _differs(row: RowComparison) -> bool:
    return any(map(_cell_differs, row.cells)) if row.cells else row.status != "stated"


def _cell_differs(cell: CellComparison) -> bool:
    return cell.status in ("wrong", "missing")
