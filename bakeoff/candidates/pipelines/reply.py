"""Reads what a pipeline gave back: plain text, or an object with `text`."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from bakeoff.domain.trial import Answer, Canvas, Usage
from bakeoff.gateway.values import amount, dig
from bakeoff.tools.canvas import read_canvas

_NOT_AN_ANSWER = {"text", "canvases", "cost_usd", "error"}  # an object with any of these is not plain text
_OPENS_A_REPLY = re.compile(rf"""\{{\s*["']({"|".join(_NOT_AN_ANSWER)})["']\s*:""")

_Count = Annotated[int, Field(ge=0)]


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
        return Answer(text=self.text, canvases=tuple(self.canvases or ()))

    @property
    def usage(self) -> Usage:
        source = None if self.cost_usd is None else "reported"
        return Usage(**self.model_dump(include={"input_tokens", "output_tokens", "cost_usd"}), cost_source=source)


def read_reply(output: str, redact: Callable[[str], str]) -> PipelineReply:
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
        # Written out again first, so that a key or a lone surrogate is found however it was escaped.
        return PipelineReply.model_validate(json.loads(redact(json.dumps(fields, ensure_ascii=False))))
    except ValidationError as error:
        fault = error.errors()[0]
        place, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        raise ValueError(f"Its reply can't be read, at {place}: {message}") from None


def stated_cost(output: str) -> float | None:
    """What a pipeline says that it paid, even in a reply that is no answer."""
    return amount(dig(_fields(output.strip()), "cost_usd"))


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
    return value if value.keys() & _NOT_AN_ANSWER else None
