"""Validates a user's value against a schema, and rewrites pydantic's errors in plain words."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from bakeoff.domain.names import nfc
from bakeoff.loading.problems import Place, suggest

_Model = TypeVar("_Model", bound=BaseModel)

_WANTED = {
    "string_type": "text (quote it if it holds `: ` or starts with a bracket)",
    "path_type": "a path",
    "list_type": "a list, with `- ` before each item",
    "tuple_type": "a list, with `- ` before each item",
    "dict_type": "a mapping of `key: value` lines",
    "model_type": "a mapping of `key: value` lines",
    "float_type": "a number",
    "float_parsing": "a plain number, such as 0.5",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}
# What other tools call our keys, which no spelling distance would find.
_OTHER_NAMES = {
    "prompt": ("question", "input", "messages"),
    "expect": ("sql", "answer", "query", "expected_output"),
    "cases": ("tests", "questions", "examples"),
    "data": ("tables", "files"),
    "task": ("tiers",),
    "id": ("name",),
    "rubric": ("criteria",),
    "points": ("weight", "score"),
    "file": ("path",),
    "base_url": ("api_base",),
}
_SECRET_NAME = re.compile(
    r"(^|[_-])(api_?key|key|token|secret|password|passwd|authorization|auth|credentials?|sig|signature|cookie)$", re.I
)


class StrictEntry(BaseModel):
    """Part of a user's file. Unknown keys are refused, and a key left empty is as if it were not there."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, value: Any) -> Any:
        if isinstance(value, dict) and None in value.values():
            return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}
        return value


def short_form(expand: Callable[[str], object], accepts: Any) -> BeforeValidator:
    """Lets text stand for a longer form. `accepts` is what the JSON Schema says may be written."""
    return BeforeValidator(
        lambda value: expand(value) if isinstance(value, str) else value, json_schema_input_type=accepts
    )


def _split_command(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        raise ValueError("has an unclosed quote. Write it as a list: [python, agent.py].") from None


def _split_tags(tags: str) -> list[str]:
    return [tag.strip() for tag in re.split(r"[,;\n]", tags) if tag.strip()]


def names_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)))


def checked_url(url: str) -> str:
    """A URL may hold a key, so it is never quoted back."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not re.search(r"\s", url)
    except ValueError:
        valid = False
    if not valid:
        raise ValueError("must be a whole http:// or https:// URL, such as http://127.0.0.1:8000/v1.")
    if "@" in parts.netloc:
        raise ValueError(
            "holds a credential before its host. Put it in an environment variable: "
            "BAKEOFF_API_KEY for --base-url, or one named by `api_key_env` or `headers_env`."
        )
    return url


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Fill it in.")
    return text


def _variable(name: str) -> str:
    # A key pasted here by mistake is not quoted back. Keys without a hyphen are long, and mix cases with digits.
    pasted = len(name) >= 32 and name != name.upper() and re.search(r"\d", name)
    if pasted or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError("must be the name of an environment variable, such as MY_API_KEY: no $, and not its value.")
    return name


def _header(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise ValueError("is not a header's name. Write `Authorization: MY_VARIABLE`.")
    return name


NonEmptyText = Annotated[str, AfterValidator(_filled)]
Command = Annotated[tuple[str, ...], Field(min_length=1), short_form(_split_command, str | list[str | float])]
Tags = Annotated[
    tuple[Annotated[NonEmptyText, AfterValidator(nfc)], ...], short_form(_split_tags, str | list[str | float])
]
Names = Annotated[tuple[NonEmptyText, ...], short_form(lambda name: [name], str | int | list[str | int])]
Url = Annotated[str, AfterValidator(checked_url)]
Variable = Annotated[str, AfterValidator(_variable)]
Headers = dict[Annotated[str, AfterValidator(_header)], Variable]


def validated(schema: type[_Model], value: object, place: Place) -> _Model | None:
    """The value as `schema`, or None with each of its errors reported at its line."""
    try:
        return schema.model_validate(value)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    misspelt = set()
    for error in errors:
        if error["type"] == "extra_forbidden":
            *parent, key = error["loc"]
            fix = _key_fix(str(key), _keys_at(schema, parent))
            if error["input"] is None and not fix.startswith("Did you mean"):
                fix = f"Inside {{…}}, quote text that holds a comma. {fix}"
            misspelt |= {(*parent, meant) for meant in re.findall(r"mean '(\w+)'", fix)}
            place.at(*error["loc"]).error(f"unknown key {key!r}. {fix}")
    for error in errors:
        # A list whose only item is at fault is also called too short, which would mislead.
        emptied = error["type"] == "too_short" and error["input"]
        if error["type"] != "extra_forbidden" and error["loc"] not in misspelt and not emptied:
            place.at(*error["loc"]).error(_message_for(error, value))
    return None


def _key_fix(key: str, known: list[str]) -> str:
    if names_a_secret(key) and "api_key_env" in known:
        return "Keys are never stored: put it in the environment or .env, and name the variable in `api_key_env`."
    meant = next((name for name in known if key in _OTHER_NAMES.get(name, ())), key)
    fix = suggest(meant, known)
    if "params" in known and not fix.startswith("Did you mean"):
        return f"A model's own parameters go under `params`. {fix}"
    return fix


def _as_written(value: Any, location: tuple[str | int, ...]) -> str:
    """Names the spot as the user wrote it, which for a short form is not where the schema found the fault."""
    name = ""
    for part in location:
        if isinstance(value, dict) and part in value:
            name, value = f"`{part}`", value[part]
        elif isinstance(value, list) and isinstance(part, int):
            name, value = f"item {part + 1} of {name}", value[part]
        else:
            break
    return name or "this"


def _message_for(error: ErrorDetails, value: object) -> str:
    name, kind = _as_written(value, error["loc"]), error["type"]
    if kind == "missing":
        return f"`{error['loc'][-1]}` is missing. Add it."
    if kind == "too_short":
        return f"{name} is empty. Fill it in."
    if kind == "value_error":
        return f"{name} {error['ctx']['error']}"
    if kind in _WANTED:
        return f"{name} must be {_WANTED[kind]}."
    return f"{name} {error['msg'].replace('Input should', 'must')}."


def _keys_at(schema: type[BaseModel], location: list[str | int]) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in schema.model_fields:
            schema = next(_models_in(schema.model_fields[part].annotation), schema)
    return [field.alias or name for name, field in schema.model_fields.items()]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
