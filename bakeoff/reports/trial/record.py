"""All that a run has stored about a trial, gathered from its separate logs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pydantic_core import from_json

from bakeoff.domain.grade import TruthComparison, Verdict
from bakeoff.domain.result import Result
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Reply, ToolResult, Trial, TrialKey
from bakeoff.grading.grade import Explained, compare_trial, explain_criteria
from bakeoff.reports.trial.blocks import Detail, shortened
from bakeoff.store.run import Run


class QueriedRows(NamedTuple):
    columns: list[str]
    first: list[list[object]]
    total: int
    note: str


class Output(NamedTuple):
    """A tool's result. They are most of a run's bytes, so each is shortened as it is read."""

    content: str
    failed: bool
    seconds: float
    rows: QueriedRows | None


@dataclass
class TrialRecord:
    result: Result
    case: Case | None  # an imported run has none
    judge: str | None
    trial: Trial | None = None
    steps: dict[int, Reply] = field(default_factory=dict)  # by index
    outputs: dict[str, Output] = field(default_factory=dict)  # by call id
    verdicts: list[Verdict] = field(default_factory=list)

    @cached_property
    def comparisons(self) -> list[TruthComparison]:
        if not (self.trial and self.trial.outcome and self.case):
            return []
        return compare_trial(self.trial, self.case, self.verdicts, self.judge)

    @cached_property
    def explanations(self) -> list[Explained]:
        if not (self.trial and self.trial.outcome and self.case):
            return []
        return explain_criteria(self.trial, self.case, self.verdicts, self.judge)


def read_records(
    run: Run, results: Iterable[Result], wanted: Callable[[TrialKey], bool], detail: Detail
) -> dict[TrialKey, TrialRecord]:
    cases = run.cases()
    judge = run.manifest.judge.name if run.manifest.judge else None
    records = {
        result.key: TrialRecord(result, cases.get(result.case), judge) for result in results if wanted(result.key)
    }
    for step in run.steps():
        if not wanted(step.key):
            continue
        if step.key not in records:
            cut_short = Result(*step.key, task=None, outcome=None, error="The run stopped during this trial.")
            records[step.key] = TrialRecord(cut_short, cases.get(step.case), judge)
        # The message repeats the text and the calls, for the provider.
        records[step.key].steps[step.index] = step.reply.model_copy(update={"message": {}})
    for tool_result in run.tool_results():
        if tool_result.key in records:
            records[tool_result.key].outputs[tool_result.call_id] = _output(tool_result, detail)
    for trial in run.trials():
        if trial.key in records:
            records[trial.key].trial = trial
    for verdict in run.verdicts():
        if verdict.key in records:
            records[verdict.key].verdicts.append(verdict)
    return records


def _output(result: ToolResult, detail: Detail) -> Output:
    queried = None
    with suppress(ValueError):  # a task's own tools may return anything
        match from_json(result.content):
            case {"columns": [_, *_] as columns, "rows": [*rows], **rest} if rest.keys() <= {"note"}:
                first = rows[: detail.output]
                if all(isinstance(row, list) and len(row) == len(columns) for row in first):
                    queried = QueriedRows(list(map(str, columns)), first, len(rows), str(rest.get("note", "")))
    length = detail.code if result.failed else detail.output_length
    return Output(shortened(result.content, length), result.failed, result.seconds, queried)
