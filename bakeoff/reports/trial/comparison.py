"""What a trial stated beside the truth, as tables with the differing cells marked."""

from collections.abc import Iterator

from bakeoff.domain.grade import CellComparison, RowComparison, TruthComparison
from bakeoff.leaderboard.phrases import counted
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Line, Table
from bakeoff.reports.trial.record import TrialRecord


def comparison_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    comparisons = record.comparisons
    if not comparisons:
        return
    yield Heading("Stated beside the truth")
    stated = [each for each in comparisons if any(row.status != "missing" for row in each.rows)]
    # With nothing stated, the first truth still shows what a right answer holds.
    shown = stated or comparisons[:1]
    satisfied = _satisfied_truths(record)
    yield from (_comparison(_excused(each) if each.truth in satisfied else each, detail.rows) for each in shown)
    if unstated := [each.truth for each in comparisons if each not in shown]:
        yield Line(f"Not stated: {', '.join(unstated)}.")


def _satisfied_truths(record: TrialRecord) -> set[str | None]:
    tables = record.result.grade and record.result.grade.tables
    if not (tables and record.case):
        return set()
    unmet = {rule.name for rule in tables.rules if not rule.met}
    rules = [*record.case.rubric.tiers, *record.case.rubric.depth]
    return {rule.matches for rule in rules} - {rule.matches for rule in rules if rule.name in unmet}


def _excused(comparison: TruthComparison) -> TruthComparison:
    """A rule may ask for only some rows or measures, and then leaving out the others is no fault."""

    def gap(cell: CellComparison) -> CellComparison:
        return cell.model_copy(update={"status": "gap"}) if cell.status == "missing" else cell

    rows = tuple(row.model_copy(update={"cells": tuple(map(gap, row.cells))}) for row in comparison.rows)
    return comparison.model_copy(update={"rows": rows})


def _comparison(comparison: TruthComparison, limit: int) -> Table:
    differing = [position for position, row in enumerate(comparison.rows) if _differs(row)]
    agreeing = [position for position, row in enumerate(comparison.rows) if not _differs(row)]
    rows = [comparison.rows[position] for position in sorted([*differing, *agreeing][:limit])]
    keyed = bool(comparison.key) or not comparison.measures
    columns = [", ".join(comparison.key)] * keyed
    columns += [f"{measure}\n{side}" for measure in comparison.measures for side in ("stated", "source")] or ["stated"]
    wrong = {
        (position, keyed + 2 * measure)
        for position, row in enumerate(rows)
        for measure, differs in enumerate([_cell_differs(cell) for cell in row.cells] or [_differs(row)])
        if differs
    }
    state = f"faults in {len(differing):,} of {counted(len(comparison.rows), 'row')}" if differing else "no faults"
    return Table(
        f"{comparison.truth}: {state}",
        tuple(columns),
        tuple((row.key,) * keyed + _cells(row) for row in rows),
        frozenset(wrong),
        len(comparison.rows) - len(rows),
    )


def _cells(row: RowComparison) -> tuple[str, ...]:
    if not row.cells:
        return ({"stated": "yes", "missing": "missing", "extra": "not in the source"}[row.status],)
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
