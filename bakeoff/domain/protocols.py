"""The seams between the runner and what it runs. All are async, so that they can cross to another machine."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.result import Result
from bakeoff.domain.run import Harness
from bakeoff.domain.task import Message, User
from bakeoff.domain.trial import Event, Payer, Step, ToolResult, Trial, TrialKey, UserTurn

AttemptEnd = Literal["replied", "rate_limited", "failed", "out_of_time", "abandoned"]  # abandoned: with its process


class CallLimiter(Protocol):
    """Says when a paid call may start. It serves one call at a time; every `admit` is followed by a `release`."""

    async def admit(self, request_size: int) -> None:
        """Waits for a turn for a request of this many characters, or raises HaltedError."""

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        """Ends the attempt, and enters its cost in the ledger."""

    async def back_off(self, seconds: float) -> None:
        """Sleeps between attempts without holding up other models."""


class SharedLimiter(CallLimiter, Protocol):
    """For a trial that calls other models too, or makes several calls at once."""

    def for_call(self, other: ModelSpec | None, payer: Payer = "agent") -> "SharedLimiter":
        """A limiter for one more call on this trial's account: to the candidate, or to an `other` model."""

    async def queued(self) -> float:
        """The seconds that such a call waited at a local server. It may take other calls' replies to tell."""

    def check_for_suspend(self) -> None:
        """Leaves the trial unfinished if bakeoff has been suspended since its latest call."""


class Journal(Protocol):
    async def record(self, record: Event) -> None:
        """Stores it before returning."""


class Assignment(NamedTuple):
    """One trial to make or to go on with. It holds no rubric, so the truth can't leak."""

    key: TrialKey
    task: str
    prompt: tuple[Message, ...]
    steps: tuple[Step, ...] = ()  # stored earlier, from 0 with none left out
    tool_results: tuple[ToolResult, ...] = ()  # stored earlier; any may be missing
    marker: str = ""  # starts the system prompt, to keep it out of other trials' cache
    shared_marker: str = ""  # the same for a model that an agent calls under every candidate
    user: User | None = None
    user_turns: tuple[UserTurn, ...] = ()  # stored earlier, from 0
    json_keys: tuple[str, ...] = ()  # of an expected JSON answer, to tell it from a reply's envelope; never sent


class Answerer(Protocol):
    """The run's candidates, here or on a cluster."""

    @property
    def harness(self) -> Harness: ...

    async def answer(self, assignment: Assignment, limiter: CallLimiter, journal: Journal) -> Trial:
        """Returns an unfinished Trial for one crashed pipeline; lets UnfinishedError and HaltedError through."""


class Plan(Protocol):
    """Which trial to pay for next. The run ends when it offers none and none is open."""

    async def next(self, ready: Callable[[str], bool]) -> TrialKey | None:
        """A trial of a model that is `ready`, or None to be asked again when something changes."""

    def finished(self, key: TrialKey, result: Result | None) -> None:
        """A trial that it offered has ended. A race is given the graded result; None is no score."""

    def drop(self, model: str) -> list[TrialKey]:
        """Offers no more of this model, and returns the trials that it would still have had to run."""
