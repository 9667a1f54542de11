"""The fixed loop, the same for every model. A stored step or tool result is used as it is, never made again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bakeoff.candidates.metering import total_usage
from bakeoff.candidates.prompt import opening_messages
from bakeoff.domain.protocols import Assignment, Journal, Pacer
from bakeoff.domain.run import Options
from bakeoff.domain.trial import Answer, Outcome, Reply, Step, ToolResult, Trial
from bakeoff.errors import ContextOverflowError, OutOfTimeError
from bakeoff.gateway.client import Gateway
from bakeoff.tools.canvas import ATTACH_CANVAS, read_canvas
from bakeoff.tools.tool import failure
from bakeoff.tools.toolbox import Toolbox

VERSION = 1  # raise it with any change to what a model is shown or allowed, so that old runs refuse new models
MAX_CALLS_A_STEP = 50


@dataclass(frozen=True)
class Loop:
    gateway: Gateway
    system: str
    toolbox: Toolbox
    options: Options

    async def answer(self, assignment: Assignment, pacer: Pacer, journal: Journal) -> Trial:
        return await _Conversation(self, assignment, pacer, journal).run()


class _Conversation:
    def __init__(self, loop: Loop, assignment: Assignment, pacer: Pacer, journal: Journal) -> None:
        self._loop, self._assignment, self._pacer, self._journal = loop, assignment, pacer, journal
        self._messages: list[dict[str, Any]] = opening_messages(loop.system, assignment.prompt)
        self._stored_results = {(result.step, result.call_id): result for result in assignment.tool_results}
        self._steps: list[Step] = []
        self._results: list[ToolResult] = []
        self._seconds = 0.0

    async def run(self) -> Trial:
        try:
            for index in range(self._loop.options.max_steps):
                reply = await self._step(index)
                if reply.overflowed:
                    return self._trial("context_overflow")
                if reply.refused:
                    return self._trial("refusal")
                if not reply.tool_calls:
                    return self._trial("answered" if reply.text.strip() else "empty")
                await self._run_tools(index, reply)
        except ContextOverflowError:
            return self._trial("context_overflow")
        except OutOfTimeError:
            self._seconds = max(self._seconds, self._loop.options.timeout)  # the call in flight took the rest
            return self._trial("out_of_time")
        return self._trial("out_of_steps")

    async def _step(self, index: int) -> Reply:
        key = self._assignment.key
        if index < len(self._assignment.steps):
            step = self._assignment.steps[index]
        else:
            tools, seconds = self._loop.toolbox.schemas, self._seconds_left()
            reply = await self._loop.gateway.complete(key.model, self._messages, tools, self._pacer, seconds)
            step = Step(**key._asdict(), index=index, reply=reply)
            await self._journal.record(step)
        self._steps.append(step)
        self._seconds += step.reply.seconds
        self._messages.append(step.reply.message)
        return step.reply

    async def _run_tools(self, index: int, reply: Reply) -> None:
        for position, call in enumerate(reply.tool_calls):
            result = self._stored_results.get((index, call.id))
            if result is None:
                if position < MAX_CALLS_A_STEP:
                    output = await self._loop.toolbox.run(call, self._seconds_left())
                else:
                    output = failure(f"Not run: make at most {MAX_CALLS_A_STEP} tool calls in one reply.")
                result = ToolResult(**self._assignment.key._asdict(), step=index, call_id=call.id, **output._asdict())
                await self._journal.record(result)
            self._results.append(result)
            self._seconds += result.seconds
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result.content})

    def _seconds_left(self) -> float:
        left = self._loop.options.timeout - self._seconds
        if left < 0.001:
            raise OutOfTimeError
        return left

    def _trial(self, outcome: Outcome) -> Trial:
        return Trial(
            **self._assignment.key._asdict(),
            outcome=outcome,
            answer=replay(self._steps, self._results),
            usage=total_usage([step.reply.usage for step in self._steps]),
            seconds=self._seconds or None,  # with no call that worked, 0 would make it the fastest
            steps=len(self._steps),
            cut_off=bool(self._steps) and self._steps[-1].reply.cut_off,
        )


def replay(steps: Sequence[Step], tool_results: Sequence[ToolResult]) -> Answer:
    """What a trial had attached so far, and its text if it had come to an answer."""
    accepted = {(result.step, result.call_id) for result in tool_results if not result.failed}
    canvases = tuple(
        read_canvas(call.arguments)
        for step in steps
        for call in step.reply.tool_calls
        if call.name == ATTACH_CANVAS.name and (step.index, call.id) in accepted
    )
    return Answer(text=steps[-1].reply.text if steps and not steps[-1].reply.tool_calls else "", canvases=canvases)
