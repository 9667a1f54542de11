"""One trial's calls: each is paced, metered and stored, or answered from what was stored before a resume."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, NamedTuple, cast

from pydantic_core import to_json

from bakeoff.domain.agent import AgentRequest, Api
from bakeoff.domain.protocols import Assignment, CallLimiter, Journal, SharedLimiter
from bakeoff.domain.run import Options
from bakeoff.domain.task import Message
from bakeoff.domain.trial import JsonObject, Outcome, Step, ToolResult
from bakeoff.errors import ContextOverflowError, HaltedError, OutOfTimeError, StoreError, UnfinishedError
from bakeoff.gateway.json_fields import storable
from bakeoff.proxy.clock import TrialClock
from bakeoff.proxy.history import History
from bakeoff.proxy.requests import RequestError, read_history, tool_names, with_marker
from bakeoff.proxy.routing import ModelRouter, ProxyRequest

MAX_TEXT = 190_000  # characters stored of one prompt or one tool's result
_MAX_STORED_VECTORS = 100_000  # bytes; larger embeddings are not stored, and are requested again on a resume
_EXIT_SECONDS = 30  # past --timeout, for a command that printed in time to finish and exit
_ECHOED: JsonObject = {"instructions": None, "tools": []}  # Responses repeats these from the request
_OVER = "The trial is over."


class SessionConfig(NamedTuple):
    """What all of a run's sessions share."""

    router: ModelRouter
    options: Options
    redact: Callable[[str], str]


class _AgentCall:
    """One of the agent's calls. It wraps the call's limiter, to measure the time spent in our queue or in back-off."""

    task: "asyncio.Task[JsonObject]"
    limiter: SharedLimiter

    def __init__(self) -> None:
        self._arrived = perf_counter()
        self.sent_at: float | None = None  # None unless it is in flight
        self.unwanted = False

    @property
    def waited(self) -> float:
        return (self.sent_at or perf_counter()) - self._arrived

    async def admit(self, *args: Any) -> None:
        await self.limiter.admit(*args)
        self.sent_at = perf_counter()

    async def back_off(self, seconds: float) -> None:
        self.sent_at = None
        if self.unwanted:
            raise asyncio.CancelledError
        await self.limiter.back_off(seconds)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.limiter, name)


class Session:
    def __init__(
        self,
        config: SessionConfig,
        assignment: Assignment,
        limiter: SharedLimiter,
        journal: Journal,
        on_call: Callable[[str, bool], None],
    ) -> None:
        """`on_call` takes the model name that the agent asked for, and whether the candidate answers for it."""
        self._on_call = on_call
        self._config, self._assignment, self._limiter, self._journal = config, assignment, limiter, journal
        self.clock = TrialClock()
        self.steps: list[Step] = []  # those that this attempt has used
        # Set when the agent must stop: to an outcome if the model is at fault, and otherwise to an exception.
        self.ending: asyncio.Future[Outcome | Exception] = asyncio.get_running_loop().create_future()
        self.last_error: RequestError | None = None  # until a later call succeeds
        self._history = History()
        self._stored: dict[str, deque[Step]] = defaultdict(deque)
        for step in assignment.steps:
            if step.request and step.request.response is not None:
                self._stored[step.request.digest].append(step)
        self._next_index = len(assignment.steps)
        self._asked = 0
        self._open: set[_AgentCall] = set()
        self._hung_up: dict[str, tuple[_AgentCall, float]] = {}  # by digest, with the seconds that each had been queued
        self._timer: asyncio.TimerHandle | None = None
        # The clock's reading when a command last printed. That was its answer if it exits with 0 and prints no more.
        self._printed_at: float | None = None

    @property
    def model_names(self) -> list[str]:
        return list(self._config.router.swap or [self._assignment.key.model])

    @property
    def abandoned_steps(self) -> tuple[int, ...]:
        """Stored steps that the agent did not ask for again."""
        return tuple(sorted(set(range(self._next_index)) - {step.index for step in self.steps}))

    @property
    def longest_abandoned_wait(self) -> float:
        """The longest time in our queue of a call that the agent hung up on and never sent again."""
        return max((waited for _, waited in self._hung_up.values()), default=0)

    @property
    def _time_limit(self) -> float:
        timeout = self._config.options.timeout
        return timeout + _EXIT_SECONDS if self._printed_at is not None and self._printed_at <= timeout else timeout

    def refused(self, error: RequestError) -> None:
        if error.status != 401 or not self.steps:  # anyone can send a wrong key
            self.last_error = error

    def internal_error(self, error: Exception) -> RequestError:
        """Leaves the trial unfinished, so that a bug in the proxy is not scored as the model's failure."""
        self.end(
            UnfinishedError(f"The proxy failed on one of the agent's calls: {self._for_storage(repr(error))[:300]}")
        )
        return RequestError(_OVER)

    def end(self, ending: Outcome | Exception) -> None:
        if not self.ending.done():
            self.ending.set_result(ending)

    @contextmanager
    def call(self, request: ProxyRequest, digest: str, arrived_at: float) -> Iterator["asyncio.Task[JsonObject]"]:
        """The task gives the response, or raises RequestError. It goes on if the agent hangs up, since it is paid for.

        An SDK that hangs up soon sends the same request again, and that one takes the first one's place.
        """
        if earlier := self._hung_up.pop(digest, None):
            call = earlier[0]
        else:
            call = _AgentCall()
            self._limiter.check_for_suspend()
            self.clock.start()
            call.task = asyncio.create_task(self._serve(call, request, digest, self.clock.read(arrived_at)))
            self._open.add(call)
            call.task.add_done_callback(lambda _: self._closed(call))
        try:
            yield call.task
            self.clock.replied(0)  # leaves out the time that we took to deliver the reply
        except (asyncio.CancelledError, ConnectionError):
            self._hung_up[digest] = call, call.waited
            raise

    def note_output(self) -> None:
        """A command has written to stdout. What it prints before any reply is a log, not an answer."""
        if self.steps and self.clock.is_running:
            self._printed_at = self.clock.read()
            if self._printed_at > self._config.options.timeout:
                self._enforce_time_limit()

    def stop_clock(self, *, has_answer: bool) -> None:
        """The agent has ended. The clock starts again at its next call, if a user replies."""
        self._limiter.check_for_suspend()
        self.clock.stop(self._printed_at if has_answer else None)
        self._printed_at = None
        if self._timer:
            self._timer.cancel()

    async def settle(self) -> None:
        """Waits for the calls in flight, so that they are metered, and cancels those not yet sent."""
        for call in self._open:
            call.unwanted = True
            if call.sent_at is None:
                call.task.cancel()
        if self._open:
            await asyncio.wait([call.task for call in self._open])

    async def close(self) -> None:
        """Cancels every call that is left, as after Ctrl-C."""
        for call in self._open:
            call.task.cancel()
        await self.settle()

    def _closed(self, call: _AgentCall) -> None:
        self._open.remove(call)
        if not call.task.cancelled():
            call.task.exception()  # the agent may be gone, and never ask for it
        self._enforce_time_limit()

    def _enforce_time_limit(self) -> None:
        """Ends the trial if time runs out between calls. An open call has its own time limit."""
        if self._timer:
            self._timer.cancel()
        if self._open or not self.clock.is_running:
            return
        if (left := self._time_limit - self.clock.read()) <= 0:
            self.end("out_of_time")
        else:
            self._timer = asyncio.get_running_loop().call_later(left, self._enforce_time_limit)

    async def _serve(self, call: _AgentCall, request: ProxyRequest, digest: str, arrived: float) -> JsonObject:
        try:
            if self.ending.done():
                raise RequestError(_OVER)
            response = await self._answer(call, request, digest, arrived)
        except RequestError:
            self.clock.replied(arrived)
            raise
        except ContextOverflowError as error:  # the agent may shorten its history and go on
            self.clock.replied(arrived)
            message = f"This model's maximum context length is exceeded: the prompt is too long. {error}"
            raise RequestError(message, code="context_length_exceeded") from None
        except OutOfTimeError:
            self.end("out_of_time")
            raise RequestError(_OVER) from None
        except (UnfinishedError, HaltedError, StoreError) as error:
            self.end(error)  # an agent that went on would answer worse, through no fault of the model's
            raise RequestError(f"{_OVER} {error}") from None
        except Exception as error:
            raise self.internal_error(error) from None
        self.last_error = None
        return response

    async def _answer(self, call: _AgentCall, request: ProxyRequest, digest: str, arrived: float) -> JsonObject:
        api, body, _ = request
        self._on_call(body["model"], self._config.router.is_swapped(api, body["model"]))
        prompts = await self._read(api, body)
        self._asked += api != "embeddings"
        if self._asked > self._config.options.max_steps:
            self.end("out_of_steps")
            raise RequestError(_OVER)
        if stored := self._stored.get(digest):
            step = stored.popleft()
            assert step.request and step.request.response is not None
            response = step.request.response
            # An instant reply would advance the clock before parallel calls arrive, and they would count twice.
            await asyncio.sleep(step.reply.seconds)
        else:
            step, response = await self._ask(call, request, digest, arrived, prompts)
        assert step.request
        self.steps.append(step)
        self._history.add(step)
        if step.reply.tool_calls:
            self._printed_at = None  # the agent is still at work, so what it printed was only progress
        if api == "responses":
            self._history.add_response(body, response, translated=step.request.translated)
        self.clock.replied(step.request.replied_at)
        return response

    async def _read(self, api: Api, body: JsonObject) -> tuple[Message, ...]:
        """Stores the tools' results that are new in this request, and returns its new prompts."""
        entries = list(read_history(api, body))
        for step, entry, seconds in self._history.new_results(entries):
            fields = {"call_id": entry.call_id, "content": self._for_storage(entry.text), "failed": entry.failed}
            await self._journal.record(
                ToolResult(**self._assignment.key._asdict(), step=step, seconds=seconds, **fields)
            )
        return tuple(
            Message(role=role, content=self._for_storage(text)) for role, text in self._history.new_prompts(entries)
        )

    async def _ask(
        self, call: _AgentCall, request: ProxyRequest, digest: str, arrived: float, prompts: tuple[Message, ...]
    ) -> tuple[Step, JsonObject]:
        (api, body, betas), router, key = request, self._config.router, self._assignment.key
        if (left := self._time_limit - arrived) < 0.001:
            raise OutOfTimeError
        swapped = router.is_swapped(api, body["model"])
        model = router.candidate(key.model) if swapped else await router.other(api, body["model"])
        call.limiter = self._limiter.for_call(None if swapped else model.spec)
        marker = self._assignment.marker if swapped else self._assignment.shared_marker
        marked = ProxyRequest(api, with_marker(api, body, marker), betas)
        try:
            sent = await router.send(model, marked, self._history, cast(CallLimiter, call), left)
        except UnfinishedError as error:
            raise error if swapped else type(error)(f"The agent also calls {model.spec.name}: {error}") from None
        reply = sent.reply
        if queued := min(await call.limiter.queued(), reply.seconds):
            reply = reply.model_copy(update={"seconds": reply.seconds - queued})
        response = self._well_formed(sent.response)
        record = AgentRequest(
            api=api,
            asked=body["model"],
            model=model.spec.name,
            swapped=swapped,
            digest=digest,
            prompts=prompts,
            tools=tool_names(body),
            translated=sent.translated,
            left_out=tuple(sorted(name for name, value in sent.adjusted.items() if value is None)),
            changed={name: value for name, value in sent.adjusted.items() if value},
            replied_at=arrived + reply.seconds,
            response=_to_keep(api, response),
        )
        step = Step(**key._asdict(), index=self._next_index, reply=reply, request=record)
        self._next_index += 1
        await self._journal.record(self._without_secrets(step))
        return step, response

    def _for_storage(self, text: str) -> str:
        text = self._config.redact(text)
        return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} […]"

    def _well_formed(self, response: JsonObject) -> JsonObject:
        try:
            to_json(response)
        except ValueError:  # a lone surrogate
            return cast(JsonObject, storable(response, self._config.redact))
        return response

    def _without_secrets(self, step: Step) -> Step:
        """The agent's tools may show a model a secret, which it then repeats."""
        text = step.model_dump_json()
        if self._config.redact(text) == text:
            return step
        fields = step.model_dump(mode="json")
        fields["request"]["response"] = None  # a resumed agent must not act on a redacted reply
        return Step.model_validate(storable(fields, self._config.redact, levels=128))


def _to_keep(api: Api, response: JsonObject) -> JsonObject | None:
    if api == "embeddings" and len(to_json(response)) > _MAX_STORED_VECTORS:
        return None
    return response | _ECHOED if api == "responses" else response
