"""Runs a trial in the user's own agent, whose model calls the proxy sends to the candidate."""

import asyncio
import hashlib
import json
import math
import os
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from secrets import token_hex
from typing import cast

from bakeoff.candidates.no_call_check import NoCallCheck
from bakeoff.candidates.pipelines.command import Command
from bakeoff.candidates.pipelines.python_function import ask_function
from bakeoff.candidates.pipelines.reply import ProgramResult, read_trial, with_own_json_as_text
from bakeoff.candidates.pipelines.service import Service
from bakeoff.candidates.prompt import briefing, opening_messages
from bakeoff.candidates.text_calls import has_call_as_text
from bakeoff.candidates.user import SimulatedUser
from bakeoff.domain.agent import PROMPT, AgentSetup
from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CommandSpec, ModelSpec, ServiceSpec
from bakeoff.domain.protocols import Assignment, CallLimiter, Journal, SharedLimiter
from bakeoff.domain.run import Harness, Opening, Options
from bakeoff.domain.task import Task
from bakeoff.domain.trial import JsonObject, Outcome, Step, Trial, Usage
from bakeoff.errors import InputError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.faults import TransientError
from bakeoff.gateway.meter import total_usage
from bakeoff.gateway.retries import with_retries
from bakeoff.gateway.secrets import Redactor
from bakeoff.grading.prompts import answer_as_text
from bakeoff.proxy.agent_environment import for_trial, without_keys
from bakeoff.proxy.routing import ModelRouter
from bakeoff.proxy.server import Proxy, TrialEndpoint
from bakeoff.proxy.session import Session, SessionConfig

_MIN_START_UP = 60  # seconds that an agent has for its first call, however short --timeout is
_MAX_START_UP_SLOT = 10  # seconds; a command that is slower to start is most likely waiting, and needs no core
# If an agent hangs up on a call that we had queued for this many seconds, our queue caused its time-out, and the trial
# is not scored. One that still answers may just not have needed the call, so it takes a longer wait to void its trial.
_TIMED_OUT_IF_CRASHED, _TIMED_OUT_IF_ANSWERED = 1, 10
_SCRIPT = re.compile(r"\.(py|[cm]?[jt]s|sh|rb)\Z")
_TRIALS_KEY = "[the trial's key]"
_FREE = Usage(input_tokens=0, output_tokens=0, cost_usd=0)


class _StartUpLimiter:
    """Lets only a few commands start at once, so that their imports don't slow the trials that are being timed."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._slots = asyncio.Semaphore(max(1, cores - 1))

    @asynccontextmanager
    async def slot(self, has_called: asyncio.Event) -> AsyncIterator[None]:
        """The slot is freed at the command's first call, or when it ends."""
        await self._slots.acquire()
        has_called.clear()
        starting = asyncio.create_task(has_called.wait())
        starting.add_done_callback(lambda _: self._slots.release())
        limit = asyncio.get_running_loop().call_later(_MAX_START_UP_SLOT, starting.cancel)
        try:
            yield
        finally:
            starting.cancel()
            limit.cancel()


class Agent:
    def __init__(self, setup: AgentSetup, options: Options, redact: Redactor, tasks: Sequence[Task]) -> None:
        self._setup, self._options, self._redact = setup, options, redact
        self._program = setup.spec.program
        cases = [case for task in tasks for case in task.cases]
        self._no_call_check = NoCallCheck(setup.spec, len(cases), has_called=setup.has_called)
        self._start_ups = _StartUpLimiter() if isinstance(self._program, CommandSpec) else None

    async def open(
        self, stack: AsyncExitStack, specs: Sequence[ModelSpec], gateway: Gateway, env: Mapping[str, str]
    ) -> None:
        """Whatever it starts is stopped by `stack`."""
        if isinstance(self._program, CommandSpec):
            self._command = Command(self._program, without_keys(env, self._setup.proxied), stack)
        elif isinstance(self._program, ServiceSpec):
            self._service = Service(self._program, env, self._redact, stack)
        elif self._setup.function is None:
            raise InputError("This run's agent is a Python function. Pass it again, from Python: run.resume(agent=…).")
        router = ModelRouter(gateway, self._setup.spec.swap, self._setup.resolve, env, stack)
        for spec in specs:
            await router.add(spec)
        self._config = SessionConfig(router, self._options, self._redact.for_content())
        self._proxy = await stack.enter_async_context(Proxy())

    def harness(self, tasks: Sequence[Task]) -> Harness:
        """The fingerprint covers the scripts that the command names. The rest of the agent's code can't be known."""
        program, swap = self._program, sorted(self._setup.spec.swap)
        scripts = _script_digests(program) if isinstance(program, CommandSpec) else []
        agent = [program.model_dump(mode="json", exclude={"folder"}), scripts, swap]
        openings = {task.name: Opening(system=briefing(task)) for task in tasks}
        limits = [self._options.max_steps, float(self._options.timeout)]
        return Harness(fingerprint=digest([agent, limits, list(map(briefing, tasks))]), openings=openings)

    async def answer(
        self,
        assignment: Assignment,
        task: Task,
        data: Mapping[str, str],
        limiter: CallLimiter,
        journal: Journal,
        user: SimulatedUser,
    ) -> Trial:
        key = assignment.key
        opening = opening_messages(briefing(task), assignment.prompt)
        request = {
            "messages": opening,
            "data": data,
            "case": key.case,
            "trial": token_hex(8),  # new each time, for a service that keeps state by it
        }
        has_called = asyncio.Event()

        def on_call(asked: str, swapped: bool) -> None:
            has_called.set()
            self._no_call_check.note_call(asked, swapped)

        shared = cast(SharedLimiter, limiter)  # only a cluster's limiter is not, and an agent never runs on one
        session = Session(self._config, assignment, shared, journal, on_call)
        try:
            with self._no_call_check.running(), self._proxy.serving(session) as endpoint:
                ask = partial(self._ask, session, endpoint, request, assignment.json_keys)
                while True:
                    async with self._start_ups.slot(has_called) if self._start_ups else nullcontext():
                        result = await with_retries(ask, limiter.back_off)
                    ending = session.ending.result() if session.ending.done() else None
                    if ending or not (assignment.user and await self._user_replies(result, session, user)):
                        break
                    request["messages"] = opening + user.messages()
            await session.settle()
        finally:
            await session.close()
        if isinstance(ending, Exception):
            raise ending
        trial = self._trial(read_trial(key, result, self._redact), result, ending, session)
        await self._no_call_check.check(trial, crashed=bool(result.crash))
        return trial.model_copy(update={"user_turns": len(user.turns)})

    async def _user_replies(self, result: ProgramResult, session: Session, user: SimulatedUser) -> bool:
        so_far = self._trial(read_trial(user.key, result, self._redact), result, None, session)
        next_step = 1 + max((step.index for step in session.steps), default=-1)
        return so_far.outcome == "answered" and bool(await user.reply_to(answer_as_text(so_far.answer), next_step))

    async def _ask(
        self, session: Session, endpoint: TrialEndpoint, request: JsonObject, json_keys: Sequence[str]
    ) -> ProgramResult:
        """One run of the agent. It may be asked again in the same session, with a longer conversation."""
        stop = asyncio.create_task(self._wait_for_stop(session))
        result = None
        try:
            result = await self._launch(session, endpoint, request, stop)
            output = result.output and result.output.replace(endpoint.api_key, _TRIALS_KEY)
            if output and session.steps:
                output = with_own_json_as_text(output, json_keys)
            return result._replace(output=output, stderr=result.stderr.replace(endpoint.api_key, _TRIALS_KEY))
        except TransientError as fault:
            if session.steps:  # a retry would pay for these again, while a resume reuses them
                raise UnfinishedError(str(fault)) from None
            raise
        finally:
            stop.cancel()
            session.stop_clock(has_answer=bool(result and result.output and not result.crash))

    async def _wait_for_stop(self, session: Session) -> None:
        """Returns when the session ends the trial, or when the agent is too slow to make its first call."""
        await asyncio.wait([session.ending], timeout=max(_MIN_START_UP, self._options.timeout))
        if session.clock.is_running:
            await asyncio.wait([session.ending])

    async def _launch(
        self, session: Session, endpoint: TrialEndpoint, request: JsonObject, stop: "asyncio.Task[None]"
    ) -> ProgramResult:
        payload = json.dumps(request | {"base_url": endpoint.base_url, "api_key": endpoint.api_key}).encode()
        if isinstance(self._program, CommandSpec):
            question = next((each["content"] for each in reversed(request["messages"]) if each["role"] == "user"), "")
            arguments = [_with_question(item, question) for item in self._program.command[1:]]
            return await self._command(
                payload,
                math.inf,
                arguments=arguments,
                variables=for_trial(endpoint),
                stop=stop,
                on_output=session.note_output,
            )
        if function := self._setup.function:
            running = asyncio.create_task(ask_function(function, payload, math.inf))
        else:
            running = asyncio.create_task(self._service(payload, math.inf, has_called=lambda: bool(session.steps)))
        try:
            await asyncio.wait([running, stop], return_when=asyncio.FIRST_COMPLETED)
            if not session.ending.done() and running.done():
                return running.result()
            return ProgramResult(0)
        finally:
            if not running.cancel() and not running.cancelled():
                running.exception()  # how it failed is of no interest once the trial has ended

    def _trial(self, reported: Trial, result: ProgramResult, ending: Outcome | None, session: Session) -> Trial:
        """`reported` is the agent's own account. Only its answer is used; the figures come from the session."""
        replies = [step.reply for step in session.steps if step.request and step.request.api != "embeddings"]
        outcome, error = (ending, None) if ending else _verdict(reported, result, session, has_reply=bool(replies))
        seconds = session.clock.read()
        if outcome == "out_of_time" or (outcome and seconds > self._options.timeout):
            outcome, seconds = "out_of_time", self._options.timeout
        elif outcome in ("crashed", "empty") and replies and (replies[-1].refused or replies[-1].overflowed):
            outcome = "refusal" if replies[-1].refused else "context_overflow"
        usage = total_usage([step.reply.usage for step in session.steps])
        if not session.steps and outcome in ("answered", "empty"):
            usage = _FREE
        return Trial(
            **reported.key._asdict(),
            outcome=outcome,
            error=error and self._redact(error),
            **({"answer": reported.answer, "hidden": reported.hidden} if outcome == "answered" else {}),
            usage=usage,
            seconds=seconds if outcome and (seconds or usage is _FREE) else None,
            steps=len(replies),
            cut_off=bool(replies) and replies[-1].cut_off,
            call_as_text=any(map(_has_call_as_text, session.steps[-1:])),
            stderr=reported.stderr,
            abandoned_steps=session.abandoned_steps,
        )


def _verdict(
    reported: Trial, result: ProgramResult, session: Session, *, has_reply: bool
) -> tuple[Outcome | None, str | None]:
    """The outcome of an agent that ended by itself, or why it has none."""
    if result.output is None and not result.crash:
        return None, "The agent neither called a model nor answered in the time that it had to start."
    waited = session.longest_abandoned_wait
    if waited > (_TIMED_OUT_IF_ANSWERED if reported.outcome else _TIMED_OUT_IF_CRASHED):
        return None, f"The agent gave up on a call that had waited {waited:.0f} s for its turn or for a retry."
    refused = session.last_error
    if refused and refused.code == "context_length_exceeded" and reported.outcome != "answered":
        return "context_overflow", reported.error
    if refused and refused.code != "context_length_exceeded" and (not reported.outcome or refused.status != 404):
        return None, f"The proxy refused the agent's request. {refused}"
    if reported.outcome or not has_reply:
        return reported.outcome, reported.error
    return "crashed", reported.error


def _has_call_as_text(step: Step) -> bool:
    tools = step.request.tools if step.request and not step.reply.tool_calls else ()
    return has_call_as_text(step.reply.text, tools)


def _with_question(item: str, question: str) -> str:
    return item.replace(PROMPT, question.replace("\0", ""))  # no argument can hold a NUL


def _script_digests(program: CommandSpec) -> list[str]:
    scripts, digests = list(filter(_SCRIPT.search, program.command)), []
    for flag, module in pairwise(program.command):
        if flag == "-m":
            scripts += [module.replace(".", "/") + ending for ending in (".py", "/__main__.py")]
    for item in scripts:
        with suppress(OSError, ValueError):
            digests.append(hashlib.sha256(Path(program.folder, item).read_bytes()).hexdigest())
    return digests
