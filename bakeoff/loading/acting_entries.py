"""The task file's schema for SQL tools' parameters, a user who replies, and tool calls in a prompt."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from bakeoff.loading.document import typed
from bakeoff.loading.validation import NonEmptyText, StrictEntry, short_form

_TYPE_NAMES = {"str": "string", "text": "string", "int": "integer", "float": "number", "bool": "boolean"}


def _parameter(written: object) -> object:
    if isinstance(written, list) and len(written) == 1:
        return {"type": "array", "items": written[0]}
    return {"type": written} if isinstance(written, str) else written


def _type_name(written: object) -> object:
    written = written.get("type") if isinstance(written, dict) else written
    return _TYPE_NAMES.get(name := str(written).strip().lower(), name)


def _parameters(written: object) -> object:
    """The JSON Schema of an object, as a tool's definition is copied from elsewhere, is taken too."""
    if not (isinstance(written, dict) and written.get("type") == "object" and "properties" in written):
        return written
    required, properties = written.get("required") or (), written["properties"] or {}
    if not (isinstance(properties, dict) and all(isinstance(each, dict) for each in properties.values())):
        raise ValueError("must give each parameter's type, as in {order_id: integer}.")
    return {name: {**each, "optional": name not in required} for name, each in properties.items()}


_Scalar = Literal["string", "integer", "number", "boolean", "date"]


class ParameterEntry(StrictEntry):
    type: Annotated[Literal[_Scalar, "array"], BeforeValidator(_type_name)] = "string"
    items: Annotated[_Scalar, BeforeValidator(_type_name)] = Field("string", description="An array's type.")
    description: str = ""
    enum: tuple[str, ...] = Field((), description="The values that it may have.")
    optional: bool = Field(False, description="It is NULL when left out.")


Parameters = Annotated[
    dict[
        str,
        Annotated[ParameterEntry, BeforeValidator(_parameter, json_schema_input_type=str | list[str] | ParameterEntry)],
    ],
    BeforeValidator(_parameters),
]


class UserEntry(StrictEntry):
    replies: Annotated[tuple[NonEmptyText, ...], short_form(lambda one: [one], str | list[str | float])] = Field(
        (), description="Sent in turn, each after a reply that has no tool call."
    )
    persona: NonEmptyText | None = Field(
        None, description="Who the user is and what they know, for --user-model to play."
    )

    @model_validator(mode="before")
    @classmethod
    def _is_a_mapping(cls, value: Any) -> Any:
        if isinstance(value, str | list):
            raise ValueError("must be {replies: [It is order 7.]} or {persona: Who they are and what they know.}.")
        return value

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.replies) == bool(self.persona):
            raise ValueError("needs exactly one of `replies` and `persona`.")
        return self


def _call(written: Any) -> Any:
    if isinstance(written, dict) and isinstance(function := written.get("function"), dict):  # OpenAI's form
        return {"id": written.get("id"), **function}
    return written


def _arguments(written: object) -> object:
    if not isinstance(written, str):
        return typed(written)
    try:
        return json.loads(written or "{}")
    except (ValueError, RecursionError):
        raise ValueError("is not valid JSON. Write it as a mapping, as in {order_id: 7}.") from None


def _result(written: object) -> object:
    return json.dumps(typed(written), ensure_ascii=False) if isinstance(written, dict | list) else written


ToolResultText = Annotated[str, BeforeValidator(_result, json_schema_input_type=JsonValue)]


class PastCallEntry(StrictEntry):
    id: str | None = Field(None, description="By which a message whose role is tool gives its result.")
    name: NonEmptyText
    arguments: Annotated[dict[str, JsonValue], BeforeValidator(_arguments, json_schema_input_type=str | dict)] = {}
    result: ToolResultText | None = None


PastCalls = tuple[
    Annotated[PastCallEntry, BeforeValidator(_call, json_schema_input_type=PastCallEntry | dict[str, JsonValue])], ...
]
