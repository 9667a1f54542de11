"""Grade an answer against truth tables. First version: plain tables whose columns are in the truth's order."""

import re
from collections.abc import Sequence

from bakeoff.domain.grade import CellComparison, RowComparison, RuleResult, TableGrade, TruthComparison
from bakeoff.domain.rubric import Rubric, Rule, Truth
from bakeoff.domain.trial import Answer, Canvas


def _same(stated: object, source: object) -> bool:
    if isinstance(source, float) and isinstance(stated, int | float):
        return round(source, len(str(stated).partition(".")[2])) == stated or abs(stated - source) < 0.006
    return str(stated).casefold() == str(source).casefold()


def _compare(answer: Answer, name: str, truth: Truth) -> TruthComparison:
    keys = [truth.columns.index(column) for column in truth.key]
    tables = {canvas.title: canvas for canvas in answer.canvases if len(canvas.columns) == len(truth.columns)}
    stated = {tuple(str(row[k]) for k in keys): row for table in tables.values() for row in table.rows}
    if not keys and not stated and len(truth.columns) == 1:
        stated = {(): (float(n.replace(",", "")),) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", answer.text)[:1]}
    rows = []
    for row in truth.rows:
        key = tuple(str(row[k]) for k in keys)
        found = stated.get(key)
        cells = tuple(
            CellComparison(
                source=str(row[c]),
                stated=str(found[c]) if found else None,
                status="missing" if not found else "right" if _same(found[c], row[c]) else "wrong",
            )
            for c in map(truth.columns.index, truth.measures)
        )
        rows.append(RowComparison(key=", ".join(key), status="stated" if found else "missing", cells=cells))
    return TruthComparison(truth=name, key=truth.key, measures=truth.measures, rows=tuple(rows))


def compare_tables(
    answer: Answer, rubric: Rubric, *, question: str = "", prose: Sequence[Canvas] | None = None
) -> list[TruthComparison]:
    return [_compare(answer, name, truth) for name, truth in rubric.truth.items()]


def grade_tables(
    answer: Answer, rubric: Rubric, *, question: str = "", prose: Sequence[Canvas] | None = None
) -> TableGrade:
    compared = {one.truth: one for one in compare_tables(answer, rubric)}

    def wrong(rule: Rule) -> tuple[str, ...]:
        one = compared[rule.matches or rule.contradicts or ""]
        return tuple(
            f"{row.key}: {measure} stated {cell.stated}, source {cell.source}"
            for row in one.rows
            for measure, cell in zip(one.measures, row.cells, strict=True)
            if cell.status == "wrong" and measure in (rule.columns or one.measures)
        )

    def met(rule: Rule) -> bool:
        if not rule.matches:
            return bool(wrong(rule))
        rows = compared[rule.matches].rows
        return not wrong(rule) and all(rows[r].status == "stated" for r in rule.rows or range(len(rows)))

    tier = max(filter(met, rubric.tiers), key=lambda rule: rule.points, default=None)
    task = tier.points if tier and not any(map(met, rubric.zero_if)) else 0
    faults = [line for rule in rubric.tiers for line in wrong(rule)]
    return TableGrade(
        task=task,
        depth=sum(rule.points for rule in rubric.depth if met(rule)),
        tier=tier.name if tier and task else None,
        zero=None if task else "wrong" if faults else "missing",
        summary=tier.name if tier and task else faults[0] if faults else "Rows are missing",
        rules=tuple(
            RuleResult(kind="tier", name=rule.name, points=rule.points, met=met(rule), evidence=wrong(rule))
            for rule in rubric.tiers
        ),
    )


def unread_prose(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("|"))
