"""The fixed loop, the same for every model, and its fingerprint. A stored step or tool result is never made again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bakeoff.candidates.prompt import opening_messages
from bakeoff.candidates.text_calls import has_call_as_text
from bakeoff.candidates.user import SimulatedUser
from bakeoff.domain.base import digest
from bakeoff.domain.protocols import Assignment, CallLimiter, Journal
from bakeoff.domain.run import Harness, Opening, Options
from bakeoff.domain.trial import Answer, Outcome, Reply, Step, ToolResult, Trial
from bakeoff.errors import ContextOverflowError, OutOfTimeError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.meter import total_usage
from bakeoff.tools import canvas, own_tools, query
from bakeoff.tools.sandbox import rows
from bakeoff.tools.tool import Environment, Toolbox, failure

# Part of the harness's fingerprint, so no stored run can resume once it is raised. A run stores its own prompt and tool
# descriptions, so changing those needs no new version.
VERSION = 1
MAX_CALLS_A_STEP = 50
_FIXED_LIMITS = (
    MAX_CALLS_A_STEP,
    canvas.MAX_CELLS,
    query.MAX_SQL,
    rows.MAX_ROWS,
    rows.MAX_CHARACTERS,
    own_tools.MAX_RESULT,
)


@dataclass(frozen=True)
class Loop:
    gateway: Gateway
    system: str
    toolbox: Toolbox
    options: Options
    system_with_user: str | None = None  # for the cases whose user replies

    async def answer(
        self, assignment: Assignment, limiter: CallLimiter, journal: Journal, user: SimulatedUser
    ) -> Trial:
        conversation = _Conversation(self, assignment, limiter, journal, user)
        async with conversation.environment.opened:
            return await conversation.run()


def describe_harness(loops: Mapping[str, Loop], options: Options) -> Harness:
    """`loops` are by task. The fingerprint holds no path, so it is the same on every machine."""
    openings = {
        task: Opening(system=each.system, tools=each.toolbox.schemas, system_with_user=each.system_with_user)
        for task, each in loops.items()
    }
    limits = [options.max_steps, float(options.timeout), float(options.query_timeout), _FIXED_LIMITS]
    shown = {
        task: [each.system, each.toolbox.schemas, each.toolbox.sources, *filter(None, [each.system_with_user])]
        for task, each in loops.items()
    }
    return Harness(fingerprint=digest([VERSION, limits, shown]), openings=openings)


class _Conversation:
    def __init__(
        self, loop: Loop, assignment: Assignment, limiter: CallLimiter, journal: Journal, user: SimulatedUser
    ) -> None:
        self._loop, self._assignment, self._limiter, self._journal = loop, assignment, limiter, journal
        self._user = user
        self.environment = Environment()
        system = loop.system_with_user if assignment.user and loop.system_with_user is not None else loop.system
        self._messages: list[dict[str, Any]] = opening_messages(system, assignment.prompt, assignment.marker)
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
                if reply.tool_calls:
                    await self._run_tools(index, reply)
                elif not reply.text.strip():
                    return self._trial("empty")
                elif text := await self._user.reply_to(reply.text, index + 1):
                    self._messages.append({"role": "user", "content": text})
                else:
                    return self._trial("answered")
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
            reply = await self._loop.gateway.complete(key.model, self._messages, tools, self._limiter, seconds)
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
                    output = await self._loop.toolbox.run(call, self._seconds_left(), self.environment)
                else:
                    output = failure(f"Not run: make at most {MAX_CALLS_A_STEP} tool calls in one reply.")
                result = ToolResult(**self._assignment.key._asdict(), step=index, call_id=call.id, **output._asdict())
                await self._journal.record(result)
            if position < MAX_CALLS_A_STEP:
                self.environment.add(call, result.writes)
            self._results.append(result)
            self._seconds += result.seconds
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result.content})

    def _seconds_left(self) -> float:
        left = self._loop.options.timeout - self._seconds
        if left < 0.001:
            raise OutOfTimeError
        return left

    def _trial(self, outcome: Outcome) -> Trial:
        answer = replay(self._steps, self._results)
        if outcome != "answered" and self._user.turns and self._user.turns[-1].next_step == len(self._steps):
            answer = answer.model_copy(update={"text": ""})  # the user replied to it, so it was no final answer
        return Trial(
            **self._assignment.key._asdict(),
            outcome=outcome,
            answer=answer,
            usage=total_usage([step.reply.usage for step in self._steps]),
            seconds=self._seconds or None,  # with no call that worked, 0 would make it the fastest
            steps=len(self._steps),
            cut_off=bool(self._steps) and self._steps[-1].reply.cut_off,
            call_as_text=has_call_as_text(answer.text, self._loop.toolbox.names),
            user_turns=len(self._user.turns),
        )


def replay(steps: Sequence[Step], tool_results: Sequence[ToolResult]) -> Answer:
    """What a trial had attached so far, and its text if it had come to an answer."""
    accepted = {(result.step, result.call_id) for result in tool_results if not result.failed}
    canvases = tuple(
        canvas.read_canvas(call.arguments)
        for step in steps
        for call in step.reply.tool_calls
        if call.name == canvas.ATTACH_CANVAS.name and (step.index, call.id) in accepted
    )
    return Answer(text=steps[-1].reply.text if steps and not steps[-1].reply.tool_calls else "", canvases=canvases)
