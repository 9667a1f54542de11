"""`bakeoff.yaml` and `.env`: what the names given to --models and --judge mean."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from dotenv import dotenv_values
from pydantic import AfterValidator, Field, JsonValue, ValidationError, model_validator

from bakeoff.datasets.decoding import read_text
from bakeoff.domain.agent import PROMPT, AgentSpec
from bakeoff.domain.candidate import CandidateSpec, CommandSpec, ModelSpec, Price, ServiceSpec
from bakeoff.domain.efforts import candidate_named, configured_as, split_effort
from bakeoff.domain.names import spelled_as
from bakeoff.errors import InputError
from bakeoff.loading.document import typed
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.validation import (
    Command,
    Headers,
    NonEmptyText,
    StrictEntry,
    Tags,
    Url,
    Variable,
    checked_url,
    names_a_secret,
    validated,
)

DEFAULT_CONFIG = Path("bakeoff.yaml")
SHARED_KEY = "BAKEOFF_API_KEY"

_KEEP_KEYS_OUT = "may hold a key, and params are stored with the run. Name the key's variable in `api_key_env`."
_REDIRECTS = ("api_base", "base_url", "azure_endpoint", "aws_bedrock_runtime_endpoint", "custom_llm_provider", "proxy")
_REFUSED_PARAMS = {
    **dict.fromkeys(_REDIRECTS, "redirects the request. Set `base_url` beside `model` instead."),
    **dict.fromkeys(
        ("model", "models", "model_list", "fallbacks", "context_window_fallback_dict", "mock_response"),
        "lets something other than `model` answer. Remove it, and give each model a candidate of its own.",
    ),
    **dict.fromkeys(
        ("messages", "tools", "functions", "stream", "stream_options", "n"),
        "is set by the loop, the same for every model. Remove it.",
    ),
    **dict.fromkeys(("num_retries", "max_retries", "caching"), "would hide calls from the meter. Remove it."),
    **dict.fromkeys(("drop_params", "additional_drop_params"), "would drop parameters in silence. Remove it."),
    "timeout": "is the same for every model. Remove it, and use --timeout.",
    "aws_access_key_id": _KEEP_KEYS_OUT,
}
_LITELLM_PRICE = re.compile(r"_cost_per_|_token_cost|^tiered_pricing$")
_HARMLESS_PARAMS = ("prompt_cache_key", "eos_token", "bos_token", "pad_token", "stop_token")
_QUESTION_ITEM = re.compile(rf"(--?[\w-]+=)?{re.escape(PROMPT)}")
_PLACEHOLDER = re.compile(r"(--?[\w-]+=)?(?P<name>\$?\{+ *\w* *\}+)")
_SHELL_OPERATOR = re.compile(r"\|[|&]?|&&?|;|<|[\d&]?>>?(&\d|[\w./-]*[./][\w./-]+)?")
_KEYS_OF_KIND = {
    "command": {"command", "timeout"},
    "url": {"url", "headers_env", "timeout"},
    "model": {"model", "params", "base_url", "api_key_env", "price"},
}


Dollars = Annotated[float, Field(ge=0)]


class _RatesEntry(StrictEntry):
    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None
    cache_write_1h: Dollars | None = None
    cache_write_12h: Dollars | None = None


class _LongContextEntry(_RatesEntry):
    from_tokens: int = Field(gt=0)


class _PriceEntry(_RatesEntry):
    long_context: tuple[_LongContextEntry, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _one_tier_needs_no_list(cls, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(value.get("long_context"), dict):
            return value | {"long_context": [value["long_context"]]}
        return value


class _CandidateEntry(StrictEntry):
    model: NonEmptyText | None = None
    params: Annotated[dict[str, Any], AfterValidator(typed)] = {}
    base_url: Url | None = None
    api_key_env: Variable | None = None
    price: _PriceEntry | None = None
    command: Command | None = None
    url: Url | None = None
    headers_env: Headers = {}
    timeout: float | None = Field(None, gt=0)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        kind = "command" if self.command else "url" if self.url and not self.model else "model"
        if strays := sorted(self.model_fields_set - _KEYS_OF_KIND[kind]):
            allowed = ", ".join(sorted(_KEYS_OF_KIND[kind]))
            raise ValueError(f"can't have `{strays[0]}`: a candidate with `{kind}` takes only {allowed}.")
        return self


class _AgentEntry(StrictEntry):
    command: Command | None = None
    url: Url | None = None
    headers_env: Headers = {}
    swap: Tags = ()

    @model_validator(mode="before")
    @classmethod
    def _text_is_a_command_or_a_url(cls, value: Any) -> Any:
        if isinstance(value, str | list):
            return {"url" if re.match(r"https?://", str(value)) else "command": value}
        return value

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.command) == bool(self.url) or (self.headers_env and not self.url):
            raise ValueError("needs either a `command`, or a `url` with any `headers_env`.")
        # Inside a longer item, as for `sh -c`, the question could be run as code.
        if any(PROMPT in item and not _QUESTION_ITEM.fullmatch(item) for item in self.command or ()):
            raise ValueError(f"has {PROMPT} inside a longer item. Write it alone, or as --option={PROMPT}.")
        # An agent would take either as plain words, and be scored on what it made of them.
        for item in self.command[1:] if self.command else ():
            if _SHELL_OPERATOR.fullmatch(item):
                raise ValueError(f"has {item}, but runs with no shell. Put that in a script, and name the script.")
            if (found := _PLACEHOLDER.fullmatch(item)) and found["name"] not in (PROMPT, "{python}", "{}"):
                raise ValueError(f"has {found['name']}, which stands for nothing. The question is {PROMPT}.")
        return self

    def spec(self, folder: Path, swap: Sequence[str]) -> AgentSpec:
        program: CommandSpec | ServiceSpec
        if self.command:
            program = CommandSpec(name="The agent", command=self.command, folder=str(folder))
        else:
            program = ServiceSpec(name="The agent", url=self.url, headers_env=self.headers_env)
        return AgentSpec(program=program, swap=tuple(swap or self.swap))


class _ConfigFile(StrictEntry):
    models: dict[str, Any] = {}
    agent: _AgentEntry | None = None


def resolve_agent(given: str | None, swap: Sequence[str], config: Path | None) -> AgentSpec | None:
    """`given` is --agent, which comes before the config file's."""
    if given is not None:
        try:
            return _AgentEntry.model_validate(given).spec(Path.cwd(), swap)
        except ValidationError as error:
            fault = error.errors()[0]
            why = fault["msg"].removeprefix("Value error, ") if fault["type"] == "value_error" else "is empty."
            raise InputError(f"--agent {why}") from None
    if (opened := _open_config(config, problems := Problems())) and opened.file.agent:
        return opened.file.agent.spec(opened.folder, swap)
    problems.raise_errors()
    if swap:
        raise InputError("--swap chooses among the calls of your own agent. Add --agent COMMAND.")
    return None


def resolve_models(
    names: Sequence[str], config: Path | None, base_url: str | None, warn: Callable[[str], None] | None = None
) -> list[CandidateSpec]:
    """A name that the config file lacks is a model's own name."""
    if base_url is not None:
        try:
            checked_url(base_url)
        except ValueError as error:
            raise InputError(f"--base-url {error}") from None
    named = read_config(config, warn)
    specs: dict[str, CandidateSpec] = {}
    for name in map(str.strip, names):
        if not name:
            raise InputError("A model's name is empty. Separate names with single commas: --models a,b.")
        name = spelled_as(name, [*named, *specs])
        if name in specs:
            raise InputError(f"The model {name!r} is named twice. To run each case again, use --repeats.")
        spec = candidate_named(name, named)
        if named and not configured_as(name, named) and not base_url and "/" not in name:
            _refuse_near_miss(split_effort(name)[0], list(named))
        if isinstance(spec, ModelSpec) and base_url and not spec.base_url:
            # A key named for the model's own provider must not reach the gateway.
            spec = spec.model_copy(update={"base_url": base_url, "api_key_env": SHARED_KEY, "key_optional": True})
        specs[name] = spec
    return list(specs.values())


def _refuse_near_miss(name: str, configured: list[str]) -> None:
    if near := get_close_matches(name, configured, n=1, cutoff=0.85):
        raise InputError(
            f"The config file has no model {name!r}. Did you mean {near[0]!r}? "
            "For a provider's model of that name, add its prefix, such as openai/."
        )


class _OpenConfig(NamedTuple):
    file: _ConfigFile
    top: Place
    folder: Path


def _open_config(config: Path | None, problems: Problems) -> _OpenConfig | None:
    """Only the default file may be absent."""
    path = config or DEFAULT_CONFIG
    if not path.exists():
        if config is None:
            return None
        raise InputError(f"There is no config file {path}. Check the path given to --config.")
    top = Place.of_document(path, problems)
    file = validated(_ConfigFile, top.root or {}, top)
    return _OpenConfig(file, top, path.absolute().parent) if file else None


def read_config(config: Path | None, warn: Callable[[str], None] | None = None) -> dict[str, CandidateSpec]:
    """The candidates that the config file names."""
    problems = Problems()
    if not (opened := _open_config(config, problems)):
        problems.raise_errors()
        return {}
    file, top, folder = opened
    specs = {}
    for name, value in file.models.items():
        place = top.at("models", name).about(f"model {name!r}")
        if "," in name or name != name.strip() or not name:
            place.error("a name may not be empty, hold a comma or end in a space, since --models lists names.")
        if entry := validated(_CandidateEntry, {"model": value} if isinstance(value, str) else value, place):
            for location, fault in _param_faults(entry.params):
                place.at("params", *location).error(f"the parameter `{location[-1]}` {fault}")
            specs[name] = _spec(name, entry, folder)
    problems.raise_errors()
    if warn:
        for warning in problems.warnings:
            warn(warning)
    return specs


def _param_faults(params: JsonValue, within: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(params, list):
        for item in params:
            yield from _param_faults(item, within)
    for name, value in params.items() if isinstance(params, dict) else ():
        if within in ((), ("extra_body",)) and name in _REFUSED_PARAMS:
            yield (*within, name), _REFUSED_PARAMS[name]
        elif not within and _LITELLM_PRICE.search(name):
            yield (name,), "is not read by the meter. Set `price` beside `model`, in dollars per million tokens."
        elif _holds_key(name, value):
            yield (*within, name), _KEEP_KEYS_OUT
        else:
            yield from _param_faults(value, (*within, name))


def _holds_key(name: str, value: JsonValue) -> bool:
    if not isinstance(value, str):
        return name.endswith("credentials")
    looks_like_one = re.match(r"Bearer \S|sk-[\w-]{16}|\w+://[^/\s]*@", value)
    return bool(looks_like_one) or (names_a_secret(name) and name not in _HARMLESS_PARAMS)


def _spec(name: str, entry: _CandidateEntry, folder: Path) -> CandidateSpec:
    if entry.command:
        return CommandSpec(name=name, command=entry.command, folder=str(folder), timeout=entry.timeout)
    if entry.url:
        return ServiceSpec(name=name, url=entry.url, headers_env=entry.headers_env, timeout=entry.timeout)
    model, level = split_effort(entry.model or name)
    return ModelSpec(
        name=name,
        model=model,
        params=entry.params | ({"reasoning_effort": level} if level else {}),
        base_url=entry.base_url,
        api_key_env=entry.api_key_env,
        price=Price.model_validate(entry.price.model_dump(exclude_none=True)) if entry.price else None,
    )


def read_environment() -> dict[str, str]:
    """The process's variables, over those of `./.env`. os.environ is left as it is."""
    path = Path(".env")
    saved = dotenv_values(stream=io.StringIO(read_text(path))) if path.is_file() else {}
    return {name: value for name, value in saved.items() if value is not None} | dict(os.environ)
