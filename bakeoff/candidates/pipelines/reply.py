"""Turns what a pipeline gave back into a Trial. Its reply is plain text, or a JSON object with `text`."""

import json
import re
from collections.abc import Callable, Collection
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from bakeoff.domain.reasoning import strip_reasoning
from bakeoff.domain.trial import Answer, Canvas, Trial, TrialKey, Usage
from bakeoff.gateway.json_fields import amount, dig, storable
from bakeoff.gateway.secrets import Redactor
from bakeoff.tools.canvas import read_canvas
from bakeoff.values.json_text import json_values

MAX_STDERR = 20_000  # characters kept, from its end
_REPLY_KEYS = {"text", "canvases", "cost_usd", "error"}  # an object with any of these is not plain text
_OPENS_A_REPLY = re.compile(rf"""\{{\s*["']({"|".join(_REPLY_KEYS)})["']\s*:""")

_Count = Annotated[int, Field(ge=0)]


class ProgramResult(NamedTuple):
    """How one call to a command, service or function ended. With neither output nor a crash, it ran out of time."""

    seconds: float
    output: str | None = None
    crash: str | None = None
    stderr: str = ""


def _canvas(fields: object) -> Canvas:
    if not isinstance(fields, dict):
        raise ValueError('A canvas is an object with "columns" and "rows".')
    return read_canvas(fields)


class PipelineReply(BaseModel, defer_build=True):
    """Other keys are ignored, since a service may answer other clients too."""

    text: str
    canvases: list[Annotated[Canvas, BeforeValidator(_canvas)]] | None = None
    cost_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    input_tokens: _Count | None = None
    output_tokens: _Count | None = None
    steps: _Count | None = None

    @property
    def answer(self) -> Answer:
        return Answer(text=strip_reasoning(self.text), canvases=tuple(self.canvases or ()))

    @property
    def usage(self) -> Usage:
        source = None if self.cost_usd is None else "reported"
        return Usage(**self.model_dump(include={"input_tokens", "output_tokens", "cost_usd"}), cost_source=source)


def read_trial(key: TrialKey, result: ProgramResult, redact: Redactor) -> Trial:
    known = {**key._asdict(), "stderr": redact(result.stderr)[-MAX_STDERR:]}
    if result.crash:
        return Trial(**known, outcome=None, error=f"{redact(result.crash)} {_error_line(known['stderr'])}".strip())
    if result.output is None:
        return Trial(**known, outcome="out_of_time", seconds=result.seconds)
    hide = redact.for_content()
    try:
        reply = _read_reply(result.output, hide)
    except ValueError as error:
        return Trial(**known, outcome=None, error=redact(str(error)))
    return Trial(
        **known,
        outcome="answered" if reply.answer.text.strip() or reply.canvases else "empty",
        answer=reply.answer,
        usage=reply.usage,
        seconds=result.seconds,
        steps=reply.steps,
        hidden=tuple(sorted(hide.hidden)),
    )


def _error_line(stderr: str) -> str:
    """The last line, except from Node, which ends a crash with a stack trace and its own version."""
    last = stderr.strip().rpartition("\n")[2]
    errors = re.findall(r"^\w*Error\b.*", stderr, re.MULTILINE) if last.startswith("Node.js v") else []
    return (errors[-1] if errors else last)[:300]


def _read_reply(output: str, redact: Callable[[str], str]) -> PipelineReply:
    """Raises ValueError for an object that is meant as a reply and is not one."""
    output = output.strip()
    fields = _fields(output)
    if fields is None:
        if _OPENS_A_REPLY.match(output) or _OPENS_A_REPLY.match(output.rpartition("\n")[2]):
            raise ValueError("Its reply is not valid JSON. Write it with a JSON library, and nothing after it.")
        return PipelineReply(text=redact(output))
    if fields.get("error") and not fields.get("text"):
        raise ValueError(f"It gave an error: {redact(str(fields['error']))[:500]}")
    try:
        return PipelineReply.model_validate(
            {name: storable(fields[name], redact) for name in PipelineReply.model_fields.keys() & fields.keys()}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        place, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        raise ValueError(f"Its reply can't be read, at {place}: {message}") from None


def stated_cost(output: str) -> float | None:
    """What a pipeline says that it paid, even in a reply that is no answer."""
    return amount(dig(_fields(output.strip()), "cost_usd"))


def with_own_json_as_text(output: str, expected_keys: Collection[str]) -> str:
    """Wraps JSON that is the agent's answer, but happens to use a reply's keys such as `text`, to keep it whole.

    `expected_keys` are those of the JSON object that the case asks for, if any.
    """
    fields = _fields(output.strip())
    if fields is None:
        return output
    text = fields.get("text")
    wraps_json = isinstance(text, str) and any(isinstance(value, dict) for value in json_values(text))
    is_asked_for = any(key in fields for key in expected_keys) and not wraps_json
    gives_nothing = "text" not in fields and not fields.get("canvases") and not fields.get("error")
    return json.dumps({"text": output.strip()}) if is_asked_for or gives_nothing else output


def _fields(output: str) -> dict[str, Any] | None:
    # A program that logs to stdout still ends with its reply.
    last_line = output.rpartition("\n")[2]
    return _reply_object(output) or (_reply_object(last_line) if last_line.startswith("{") else None)


def _reply_object(text: str) -> dict[str, Any] | None:
    if not text.startswith(("{", '"')):
        return None
    try:
        value = json.loads(text, parse_constant=lambda _: None)  # pandas writes NaN for no value
    except (ValueError, RecursionError):
        return None
    if isinstance(value, str):  # how a web framework sends plain text
        return {"text": value}
    return value if value.keys() & _REPLY_KEYS else None
