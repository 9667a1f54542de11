"""`expect: {change: SQL}`: the trial's tables end as that SQL would leave them, and nothing else differs."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.base import Cell, digest
from bakeoff.domain.grade import Evidence, Score
from bakeoff.domain.trial import JsonObject
from bakeoff.errors import UnfinishedError
from bakeoff.grading.interface import Computation, Expectation, QuestionResult, RunResources, UnreadableError, Verdicts
from bakeoff.tools.sandbox.pool import DatabaseState
from bakeoff.tools.sandbox.working_copy import Statement, TableChange, decode
from bakeoff.values.words import shortened

MAX_ROWS = 10_000  # that the gold change may remove from one table, or add to it
_SECONDS = 120
_MOST_SHOWN = 20  # rows of one table

Row = tuple[Cell, ...]


class ChangeGrader(Expectation):
    """The run stores the gold change's rows, as `columns` (those that count, by table) and `tables`."""

    name = "change"
    about = "SQL that makes the right change to the tables, or `none`. As a mapping: {sql, ignore}."
    written_as = JsonValue

    def questions(self, verdicts: Verdicts) -> Sequence[Computation]:
        return [Computation(self._id, self._compare)] if self._writes else []

    def grade(self, verdicts: Verdicts) -> Score:
        if not self._writes:
            found = differences({}, self.expected["tables"])
        elif (verdict := verdicts.get(self._id)) and verdict.readable:
            found = verdict.content
        else:
            why = verdict.explanation if verdict else "The trial's tables have not been compared yet."
            return self.score(None, why, missing=(self._id,))
        evidence = tuple(Evidence(text=text, mark="bad", details=tuple(rows)) for text, *rows in found["faults"])
        if evidence:
            more = ", and other rows differ too" * (len(evidence) > 1)
            lead = "" if found["changed"] else "Changed nothing: "
            zero = "wrong" if found["changed"] else "missing"
            return self.score(0, f"{lead}{evidence[0].text}{more}", evidence=evidence, zero=zero)
        if self.expected["tables"]:
            return self.score(100, "Made the right change")
        if self.transcript.trial.outcome not in ("answered", "refusal"):  # a failed trial is not a refusal
            return self.score(0, "Changed nothing, but gave the user no answer", zero="missing")
        return self.score(100, "Rightly changed nothing")

    @cached_property
    def _writes(self) -> list[Statement]:
        return [Statement(write.sql, write.parameters, write.at) for write in self.transcript.writes]

    @cached_property
    def _id(self) -> str:
        return digest([self.name, self.version, self.expected])[:16]

    async def _compare(self, resources: RunResources) -> QuestionResult:
        database = DatabaseState(str(resources.data_dir.absolute() / self.task.database), self.task.as_of, self._writes)
        job = {"columns": self.expected["columns"], "most": 2 * MAX_ROWS}
        try:
            status, text, _ = await resources.sandbox.run(database, job, _SECONDS)
        except UnfinishedError as error:
            status, text = "error", str(error)
        if status != "rows":
            raise UnreadableError(f"The trial's tables could not be compared ({text or status}). Run `bakeoff resume`.")
        made = as_stored({table: TableChange(*change) for table, change in decode(text).items()})
        return QuestionResult(content=differences(made, self.expected["tables"]))


def as_stored(changes: Mapping[str, TableChange]) -> JsonObject:
    """The changes as JSON, without the rows that differ only by floating-point error."""
    stored = {}
    for table, (columns, removed, added) in changes.items():
        before, after = (Counter(tuple(map(_cell, row)) for row in rows) for rows in (removed, added))
        if before != after:
            rows = {"removed": before - after, "added": after - before}
            stored[table] = {"columns": list(columns)} | {key: [*map(list, of.elements())] for key, of in rows.items()}
    return stored


def _cell(value: Any) -> Cell:
    if isinstance(value, float):
        return round(float(f"{value:.14g}"), 9) + 0.0 if math.isfinite(value) else str(value)
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    return value if isinstance(value, str | int | None) else str(value)


def differences(made: JsonObject, gold: JsonObject) -> JsonObject:
    """Compares a trial's changes with the right ones. Each fault is a sentence, then the rows that it is about."""
    faults: list[list[str]] = []
    for table in dict.fromkeys([*gold, *made]):
        trial, right = made.get(table, {}), gold.get(table, {})
        # Both start from the same rows, so a row that only one of them removed is one that the other has.
        has = _rows(trial, "added") + _rows(right, "removed")
        should_have = _rows(right, "added") + _rows(trial, "removed")
        extra, lacking = (list(rows.elements())[:_MOST_SHOWN] for rows in (has - should_have, should_have - has))
        faults += _faults(table, (trial or right)["columns"], extra, lacking)
    return {"changed": bool(made), "faults": faults}


def _rows(change: JsonObject, key: str) -> Counter[Row]:
    return Counter(map(tuple, change.get(key, ())))


def _faults(table: str, columns: Sequence[str], extra: list[Row], lacking: list[Row]) -> Iterator[list[str]]:
    def whole(row: Row) -> str:
        return shortened(", ".join(f"{name} {_shown(cell)}" for name, cell in zip(columns, row, strict=True)), 300)

    def differing(row: Row, other: Row) -> list[int]:
        return [at for at, cell in enumerate(row) if cell != other[at]]

    for row in extra:
        # The first column is most often the key. This only words the fault, and can't change the score.
        alike = [other for other in lacking if other[0] == row[0]]
        if not alike:
            yield [f"{table} should not have the row with {whole(row)}"]
            continue
        lacking.remove(other := min(alike, key=lambda each: len(differing(row, each))))
        cells = (
            f"{columns[at]} is {_shown(row[at])}, but should be {_shown(other[at])}" for at in differing(row, other)
        )
        text = f"{table}, {columns[0]} {_shown(row[0])}: {shortened('; '.join(cells), 200)}"
        yield [text, f"It is: {whole(row)}", f"It should be: {whole(other)}"]
    for row in lacking:
        yield [f"{table} lacks the row with {whole(row)}"]


def _shown(cell: Cell) -> str:
    return "empty" if cell is None else shortened(json.dumps(cell, ensure_ascii=False), 60)
