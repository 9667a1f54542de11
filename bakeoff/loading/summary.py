"""What `check` shows of loaded tasks: each table's types, and each truth."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bakeoff.domain.rubric import Truth
from bakeoff.domain.task import Case, Task
from bakeoff.values.phrases import counted

ROWS_SHOWN = 20
CASES_SHOWN = 100
CELL_COLUMNS = ("task", "case", "table", "row", "column", "type", "value")


class SummaryTable(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


def as_json(task: Task) -> dict[str, object]:
    return {
        "name": task.name,
        "tables": [table.model_dump(mode="json", exclude={"sha256"}) for table in task.tables],
        "cases": [
            {
                "id": case.id,
                "tags": case.tags,
                "family": case.family,
                "truth": {
                    name: truth.model_dump(mode="json", include={"columns", "key", "rows", "ordered"})
                    for name, truth in case.rubric.truth.items()
                },
                "expect": case.rubric.expect,
                "criteria": len(case.rubric.criteria),
                "checks": len(case.rubric.checks),
            }
            for case in task.cases
        ],
    }


def as_cells(task: Task) -> Iterator[tuple[object, ...]]:
    """One flat table for CSV: a line for each column of the data, then one for each cell of each truth."""
    for table in task.tables:
        for column in table.columns:
            yield task.name, "", table.name, "", column.name, column.type, ""
    for case in task.cases:
        for name, truth in case.rubric.truth.items():
            for number, row in enumerate(truth.rows, start=1):
                for header, kind, cell in zip(truth.columns, truth.kinds, row, strict=True):
                    yield task.name, case.id, name, number, header, kind, cell


def as_sections(task: Task) -> Iterator[SummaryTable]:
    """For reading, so long truths and long tasks are cut, and the titles say so."""
    for table in task.tables:
        types = [(column.name, column.type) for column in table.columns]
        yield SummaryTable(f"{task.name}: table {table.name} ({counted(table.rows, 'row')})", ("Column", "Type"), types)
    shown = task.cases[:CASES_SHOWN]
    for case in shown:
        for name, truth in case.rubric.truth.items():
            yield _truth_section(f"{case.id}: truth {name}", truth)
        yield from _change_sections(case)
    cut = f" (the first {CASES_SHOWN}; name others with --cases)" if len(task.cases) > CASES_SHOWN else ""
    rows = [(case.id, _scored_by(case), ", ".join(case.tags)) for case in shown]
    yield SummaryTable(f"{task.name}: {counted(len(task.cases), 'case')}{cut}", ("Case", "Scored by", "Tags"), rows)


def verdict(tasks: Sequence[Task], models: Sequence[str], warnings: Sequence[str]) -> str:
    parts = [counted(len(tasks), "task"), counted(sum(len(task.cases) for task in tasks), "case")]
    if models:
        parts.append(counted(len(models), "configured model"))
    return f"Valid: {', '.join(parts)}{'; ' + counted(len(warnings), 'warning') if warnings else ''}."


def _truth_section(title: str, truth: Truth) -> SummaryTable:
    size = counted(len(truth.rows), "row")
    if len(truth.rows) > ROWS_SHOWN:
        size = f"the first {ROWS_SHOWN} of {size}"
    columns = [f"{column} (key)" if column in truth.key else column for column in truth.columns]
    # Ten digits hide the noise in a sum of floats, and are more than grading looks at.
    rows = [[float(f"{c:.10g}") if isinstance(c, float) else c for c in row] for row in truth.rows[:ROWS_SHOWN]]
    order = ", in order" if truth.ordered else ", in any order" if len(truth.rows) > 1 else ""
    return SummaryTable(f"{title} ({size}{order})", columns, rows)


def _change_sections(case: Case) -> Iterator[SummaryTable]:
    gold: Any = case.rubric.expect.get("change")
    for table, change in gold["tables"].items() if gold else ():
        rows = [
            (when, *row)
            for when, key in (("before", "removed"), ("after", "added"))
            for row in change[key][:ROWS_SHOWN]
        ]
        size = counted(max(len(change["removed"]), len(change["added"])), "row")
        cut = f", of which {ROWS_SHOWN} are shown" * (len(rows) < len(change["removed"]) + len(change["added"]))
        yield SummaryTable(f"{case.id}: change to {table} ({size}{cut})", ("", *change["columns"]), rows)


def _scored_by(case: Case) -> str:
    rubric = case.rubric
    parts = (
        (len(rubric.tiers), "tier"),
        (len(rubric.zero_if), "zero_if rule"),
        (len(rubric.depth), "depth rule"),
        (len(rubric.criteria), "criterion", "criteria"),
        (len(rubric.checks), "check"),
    )
    return ", ".join([*rubric.expect, *(counted(*part) for part in parts if part[0])])
