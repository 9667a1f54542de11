"""Trial: one candidate on one case, once. Its text is always valid Unicode and free of keys."""

from typing import Any, Literal, NamedTuple

from bakeoff.domain.agent import AgentRequest
from bakeoff.domain.base import Cell, Frozen, omitted_if

JsonObject = dict[str, Any]  # pydantic's JsonValue would call into Python for every cell of a canvas
# reported: by a command, service or function. estimated: in part, for a call that the time limit cut off.
CostSource = Literal["billed", "config", "list", "reported", "estimated"]
# The role in which a model was called. agent: one that is not swapped. user: playing a persona.
Payer = Literal["candidate", "judge", "agent", "user"]
# All but "answered" are the model's own failures, which are graded on what it had attached.
Outcome = Literal["answered", "out_of_steps", "out_of_time", "context_overflow", "refusal", "empty", "crashed"]
Mishap = Literal["cut_off", "call_as_text"]  # a cause of failure that a setting may fix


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
    served_model: str | None = None  # as the reply names it; of a sum, the last
    substitute: str | None = None  # that name, if it is another model than was asked for; of a sum, the first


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
    request: AgentRequest | None = omitted_if(None)  # under the user's own agent


class Write(Frozen):
    """A statement that a tool ran on its trial's tables, with what is needed to replay it."""

    sql: str
    parameters: str  # JSON
    at: str  # ISO


class ToolResult(OfTrial):
    step: int
    call_id: str
    content: str  # exactly what the model was shown
    failed: bool = False
    seconds: float  # working time, without the wait for a worker
    writes: tuple[Write, ...] = omitted_if(())


class UserTurn(OfTrial):
    """A simulated user's response to one of the candidate's replies. Its usage and seconds are not the candidate's."""

    index: int  # from 0; a later record takes the place of an earlier one
    next_step: int  # the index of the first step after it
    said: str  # the candidate's reply
    text: str  # empty if the user only ended the talk
    last: bool = False
    usage: Usage | None = None  # of the model that played a persona
    seconds: float | None = None


Event = Step | ToolResult | UserTurn  # what is stored while a trial goes on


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
    call_as_text: bool = False  # its answer holds a tool call, which was therefore never run
    stalled: bool = False  # unfinished because its gateway was silent
    stderr: str = ""  # a command's
    abandoned_steps: tuple[int, ...] = omitted_if(())  # stored before a resume, and not asked for again by the agent
    user_turns: int = omitted_if(0)
    hidden: tuple[str, ...] = omitted_if(())  # a tag for each secret that was taken out of a program's answer

    @property
    def mishap(self) -> Mishap | None:
        return "cut_off" if self.cut_off else "call_as_text" if self.call_as_text else None


class Charge(Frozen):
    """A line of the run's ledger: a call that replied, or a failed one that was or may be billed all the same."""

    model: str
    cost_usd: float | None
    payer: Payer = "candidate"
    out_of_time: bool = False  # cut off by the time limit, so its cost is unknown unless the model is free
