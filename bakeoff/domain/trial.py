"""Trial: one candidate on one case, once. Its text is always valid Unicode and free of keys."""

from typing import Any, Literal, NamedTuple

from bakeoff.domain.base import Cell, Frozen

JsonObject = dict[str, Any]  # pydantic's JsonValue would call into Python for every cell of a canvas
CostSource = Literal["billed", "config", "list", "reported"]  # reported: by a command, service or function
# All but "answered" are the model's own failures, which are graded on what it had attached.
Outcome = Literal["answered", "out_of_steps", "out_of_time", "context_overflow", "refusal", "empty"]


class TrialKey(NamedTuple):
    model: str  # the candidate's name
    case: str
    repeat: int  # from 0


class OfTrial(Frozen):
    """A record that belongs to one trial."""

    model: str
    case: str
    repeat: int

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.model, self.case, self.repeat)


class Usage(Frozen):
    """None is unknown, never 0. Cached and written tokens are inside input; reasoning is inside output."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    cost_source: CostSource | None = None  # of a sum, the least exact of its parts


class ToolCall(Frozen):
    id: str  # unique in the conversation
    name: str
    arguments: JsonObject
    problem: str | None = None  # why the arguments could not be read, worded for the model
    raw_arguments: str | None = None  # kept only when there is a problem


class Reply(Frozen):
    """One metered model reply."""

    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    message: JsonObject  # the assistant message as it goes back in the history
    refused: bool = False
    cut_off: bool = False  # by the token limit
    overflowed: bool = False  # the context filled up while it was written
    usage: Usage
    seconds: float  # of the successful attempt alone


class Step(OfTrial):
    index: int  # from 0
    reply: Reply


class ToolResult(OfTrial):
    step: int
    call_id: str
    content: str  # exactly what the model was shown
    failed: bool = False
    seconds: float  # working time, without the wait for a worker


class Canvas(Frozen):
    title: str = ""
    chart: Literal["table", "line", "bar"] = "table"
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]  # each as long as columns


class Answer(Frozen):
    text: str = ""
    canvases: tuple[Canvas, ...] = ()  # in the order attached, replaced ones too


class Trial(OfTrial):
    """With no outcome it is unfinished, and `error` says why."""

    outcome: Outcome | None
    error: str | None = None
    answer: Answer = Answer.model_construct()
    usage: Usage = Usage.model_construct()
    seconds: float | None = None
    steps: int | None = None
    cut_off: bool = False
    stderr: str = ""  # a command's


class Charge(Frozen):
    """A line of the run's ledger: a call that replied, or a failed one that was or may be billed all the same."""

    model: str
    cost_usd: float | None
    by_judge: bool = False
    out_of_time: bool = False  # it was hung up on, so only a free model's cost is known
