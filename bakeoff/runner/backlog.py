"""The stored steps of trials that have no outcome yet."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count, takewhile

from bakeoff.domain.protocols import Assignment
from bakeoff.domain.trial import Step, ToolResult, TrialKey
from bakeoff.store.run import Run


class Backlog:
    def __init__(self, run: Run, finished: Collection[TrialKey]) -> None:
        self._cases = {case.id: (task.name, case.prompt) for task in run.tasks() for case in task.cases}
        self._steps: dict[TrialKey, dict[int, Step]] = defaultdict(dict)
        self._results: dict[TrialKey, dict[tuple[int, str], ToolResult]] = defaultdict(dict)
        for step in run.steps():
            if step.key not in finished:
                self._steps[step.key][step.index] = step
        for result in run.tool_results():
            if result.key in self._steps:
                self._results[result.key][result.step, result.call_id] = result
        # What each had cost when the run was taken up, in the order that they began.
        self.paid = {
            key: sum(step.reply.usage.cost_usd or 0 for step in own.values()) for key, own in self._steps.items()
        }

    def take(self, key: TrialKey) -> Assignment:
        stored = self._steps.pop(key, {})
        steps = tuple(stored[index] for index in takewhile(stored.__contains__, count()))
        results = tuple(result for result in self._results.pop(key, {}).values() if result.step < len(steps))
        return Assignment(key, *self._cases[key.case], steps, results)
