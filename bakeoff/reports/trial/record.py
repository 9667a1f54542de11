"""All that a run has stored about a trial, gathered from its separate logs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pydantic_core import from_json

from bakeoff.domain.agent import AgentRequest
from bakeoff.domain.grade import Evidence, Score, TruthComparison, Verdict
from bakeoff.domain.result import Result
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Reply, ToolResult, Trial, TrialKey, UserTurn
from bakeoff.grading.tables.grader import TableGrader
from bakeoff.grading.trial_grading import TrialGrader
from bakeoff.reports.trial.blocks import Detail, excerpt
from bakeoff.store.reader import Run


class QueriedRows(NamedTuple):
    columns: list[str]
    first: list[list[object]]
    total: int
    note: str


class ToolOutput(NamedTuple):
    """A tool's result. They are most of a run's bytes, so each is shortened as it is read."""

    content: str
    failed: bool
    seconds: float
    rows: QueriedRows | None


@dataclass
class TrialRecord:
    result: Result
    judge: str | None
    task: Task | None = None  # an imported run has none
    case: Case | None = None
    trial: Trial | None = None
    steps: dict[int, Reply] = field(default_factory=dict)  # by index
    requests: dict[int, AgentRequest] = field(default_factory=dict)  # by index, under the user's own agent
    outputs: dict[str, ToolOutput] = field(default_factory=dict)  # by call id
    user_turns: dict[int, UserTurn] = field(default_factory=dict)  # by index
    verdicts: list[Verdict] = field(default_factory=list)

    @cached_property
    def cost_by_model(self) -> dict[str, float | None]:
        """Under the user's own agent, whose roles may each have a model."""
        costs: dict[str, float | None] = {}
        for index, request in self.requests.items():
            so_far, cost = costs.get(request.model, 0), self.steps[index].usage.cost_usd
            costs[request.model] = None if so_far is None or cost is None else so_far + cost
        return costs

    @cached_property
    def grading(self) -> TrialGrader | None:
        if not (self.trial and self.trial.outcome and self.task and self.case):
            return None
        transcript = Transcript(self.trial, self.case.prompt, self.user_turns.values)
        return TrialGrader(self.task, self.case, transcript, self.verdicts, self.judge)

    @cached_property
    def comparisons(self) -> list[TruthComparison]:
        return list(self.grading.comparisons(self.result.grade)) if self.grading and self.result.grade else []

    def add_turn(self, turn: UserTurn) -> None:
        """Skips a turn left from before a resume, if the conversation was shorter the second time."""
        if not (self.trial and self.trial.outcome) or turn.index < self.trial.user_turns:
            self.user_turns[turn.index] = turn

    def evidence(self, score: Score) -> list[Evidence]:
        # The table grader adds only what a judge said, and reads the whole answer again to find it.
        if self.grading is None or (score.grader == TableGrader.name and not self.verdicts):
            return list(score.evidence)
        return list(self.grading.explain(score))


def read_records(
    run: Run, results: Iterable[Result], wanted: Callable[[TrialKey], bool], detail: Detail
) -> dict[TrialKey, TrialRecord]:
    cases, judge = {case.id: (task, case) for task in run.tasks() for case in task.cases}, run.manifest.reader
    records = {
        result.key: TrialRecord(result, judge, *cases.get(result.case, ())) for result in results if wanted(result.key)
    }
    abandoned: set[tuple[TrialKey, int]] = set()
    for trial in run.trials():
        if trial.key in records:
            records[trial.key].trial = trial
            abandoned.update((trial.key, index) for index in trial.abandoned_steps)
    for step in run.steps():
        if not wanted(step.key) or (step.key, step.index) in abandoned:
            continue
        if step.key not in records:
            cut_short = Result(*step.key, task=None, outcome=None, error="The run stopped during this trial.")
            records[step.key] = TrialRecord(cut_short, judge, *cases.get(step.case, ()))
        # The message repeats the text and the calls, for the provider.
        records[step.key].steps[step.index] = step.reply.model_copy(update={"message": {}})
        if step.request:
            records[step.key].requests[step.index] = step.request.model_copy(update={"response": None})
    for tool_result in run.tool_results():
        if tool_result.key in records and (tool_result.key, tool_result.step) not in abandoned:
            records[tool_result.key].outputs[tool_result.call_id] = _output(tool_result, detail)
    for turn in (turn for turn in run.user_turns() if turn.key in records):
        records[turn.key].add_turn(turn)
    for verdict in run.verdicts():
        if verdict.key in records:
            records[verdict.key].verdicts.append(verdict)
    return records


def _output(result: ToolResult, detail: Detail) -> ToolOutput:
    queried = None
    with suppress(ValueError):  # a task's own tools may return anything
        match from_json(result.content):
            case {"columns": [_, *_] as columns, "rows": [*rows], **rest} if rest.keys() <= {"note"}:
                first = rows[: detail.output]
                if all(isinstance(row, list) and len(row) == len(columns) for row in first):
                    queried = QueriedRows(list(map(str, columns)), first, len(rows), str(rest.get("note", "")))
    length = detail.code if result.failed else detail.output_length
    return ToolOutput(excerpt(result.content, length), result.failed, result.seconds, queried)
