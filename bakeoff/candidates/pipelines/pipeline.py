"""Runs a pipeline's trial: builds the request, waits for the limiter, retries, and adds up a conversation's turns."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from bakeoff.candidates.pipelines.command import Command
from bakeoff.candidates.pipelines.python_function import ask_function
from bakeoff.candidates.pipelines.reply import ProgramResult, read_trial, stated_cost
from bakeoff.candidates.pipelines.service import Service
from bakeoff.candidates.prompt import briefing, opening_messages
from bakeoff.candidates.user import SimulatedUser
from bakeoff.domain.candidate import CommandSpec, FunctionSpec, ServiceSpec
from bakeoff.domain.protocols import Assignment, AttemptEnd, CallLimiter
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Trial, TrialKey
from bakeoff.errors import InputError
from bakeoff.gateway.faults import TransientError
from bakeoff.gateway.meter import total_usage
from bakeoff.gateway.retries import with_retries
from bakeoff.gateway.secrets import Redactor
from bakeoff.grading.prompts import answer_as_text

PipelineSpec = CommandSpec | ServiceSpec | FunctionSpec


@dataclass(frozen=True)
class Pipeline:
    call: Callable[[bytes, float], Awaitable[ProgramResult]]  # takes the request and its time limit
    timeout: float
    redact: Redactor

    async def answer(
        self, assignment: Assignment, task: Task, data: Mapping[str, str], limiter: CallLimiter, user: SimulatedUser
    ) -> Trial:
        """Each time that the user replies, it is asked again with the longer conversation."""
        opening = opening_messages(briefing(task), assignment.prompt)
        parts: list[Trial] = []
        while True:
            request = json.dumps({"messages": opening + user.messages(), "data": data}).encode()
            left = max(0.001, self.timeout - sum(part.seconds or 0 for part in parts))
            trial = await with_retries(partial(self._attempt, assignment.key, request, left, limiter), limiter.back_off)
            parts.append(trial)
            if not (assignment.user and trial.outcome == "answered"):
                break
            if not await user.reply_to(answer_as_text(trial.answer), 0):
                break
        if not (user.turns and trial.outcome):
            return trial
        steps = [part.steps for part in parts if part.steps is not None]
        totals = {
            "usage": total_usage([part.usage for part in parts]),
            "seconds": sum(part.seconds or 0 for part in parts),
            "steps": sum(steps) if len(steps) == len(parts) else None,
            "hidden": tuple(sorted({tag for part in parts for tag in part.hidden})),
        }
        return trial.model_copy(update={**totals, "user_turns": len(user.turns)})

    async def _attempt(self, key: TrialKey, request: bytes, seconds: float, limiter: CallLimiter) -> Trial:
        await limiter.admit(len(request))
        end: AttemptEnd = "failed"
        cost = None
        try:
            result = await self.call(request, seconds)
            trial = read_trial(key, result, self.redact)
            if trial.outcome == "out_of_time":
                end = "out_of_time"
            elif result.output is not None:
                end, cost = ("replied", trial.usage.cost_usd) if trial.outcome else (end, stated_cost(result.output))
            return trial
        except TransientError as fault:
            end = "rate_limited" if fault.rate_limited else "failed"
            raise
        finally:
            await limiter.release(end, cost)


def open_pipeline(
    spec: PipelineSpec,
    stack: AsyncExitStack,
    *,
    timeout: float,
    env: Mapping[str, str],
    functions: Mapping[str, Callable[..., Any]],
    redact: Redactor,
) -> Pipeline:
    """Whatever it starts is stopped by `stack`."""
    if isinstance(spec, CommandSpec):
        return Pipeline(Command(spec, env, stack), spec.timeout or timeout, redact)
    if isinstance(spec, ServiceSpec):
        return Pipeline(Service(spec, env, redact, stack), spec.timeout or timeout, redact)
    function = functions.get(spec.name)
    if not callable(function):
        raise InputError(f"{spec.name} is a Python function, which a run can't store. Pass it to the Python API.")
    return Pipeline(partial(ask_function, function), timeout, redact)
