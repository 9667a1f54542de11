"""`bakeoff.yaml` and `.env`: what the names given to --models and --judge mean."""

import io
import math
import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from dotenv import dotenv_values
from pydantic import AfterValidator, Field, JsonValue, model_validator

from bakeoff.datasets.text import read_text
from bakeoff.domain.candidate import CandidateSpec, CommandSpec, ModelSpec, Price, ServiceSpec
from bakeoff.errors import InputError
from bakeoff.loading.document import Unquoted
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.task_file import Command
from bakeoff.loading.validation import Entry, Headers, Text, Url, Variable, checked_url, names_a_secret, validated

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
_KEYS_OF_KIND = {
    "command": {"command", "timeout"},
    "url": {"url", "headers_env", "timeout"},
    "model": {"model", "params", "base_url", "api_key_env", "price"},
}


def _typed(value: Any) -> JsonValue:
    """Unquoted numbers and true or false become what they look like; `no`, `off` and dates stay text."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, Unquoted):
        if value.lower() in ("true", "false"):
            return value.lower() == "true"
        if re.fullmatch(r"[-+]?\d{1,30}", value):
            return int(value)
        if re.fullmatch(r"[-+]?(\d+\.\d*|\.?\d+)([eE][-+]?\d+)?", value) and math.isfinite(float(value)):
            return float(value)
    return None if value is None else str(value)


Dollars = Annotated[float, Field(ge=0)]


class _RatesEntry(Entry):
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


class _CandidateEntry(Entry):
    model: Text | None = None
    params: Annotated[dict[str, Any], AfterValidator(_typed)] = {}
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


class _ConfigFile(Entry):
    models: dict[str, Any] = {}


def resolve_models(names: Sequence[str], config: Path | None, base_url: str | None) -> list[CandidateSpec]:
    """A name that the config file lacks is a model's own name."""
    if base_url is not None:
        try:
            checked_url(base_url)
        except ValueError as error:
            raise InputError(f"--base-url {error}") from None
    named = read_config(config)
    specs: dict[str, CandidateSpec] = {}
    for name in map(str.strip, names):
        if not name:
            raise InputError("A model's name is empty. Separate names with single commas: --models a,b.")
        if name in specs:
            raise InputError(f"The model {name!r} is named twice. To run each case again, use --repeats.")
        spec = named.get(name) or ModelSpec(name=name, model=name)
        if named and name not in named and not base_url and "/" not in name:
            _refuse_near_miss(name, list(named))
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


def read_config(config: Path | None) -> dict[str, CandidateSpec]:
    """The candidates that the config file names. Only the default file may be absent."""
    path = config or DEFAULT_CONFIG
    if not path.exists():
        if config is None:
            return {}
        raise InputError(f"There is no config file {path}. Check the path given to --config.")
    problems = Problems()
    top = Place.of_document(path, problems)
    file = validated(_ConfigFile, top.root or {}, top)
    specs = {}
    for name, value in file.models.items() if file else ():
        place = top.at("models", name).about(f"model {name!r}")
        if "," in name or name != name.strip() or not name:
            place.error("a name may not be empty, hold a comma or end in a space, since --models lists names.")
        if entry := validated(_CandidateEntry, {"model": value} if isinstance(value, str) else value, place):
            for location, fault in _param_faults(entry.params):
                place.at("params", *location).error(f"the parameter `{location[-1]}` {fault}")
            specs[name] = _spec(name, entry, path.absolute().parent)
    problems.raise_errors()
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
    return ModelSpec(
        name=name,
        model=entry.model or name,
        params=entry.params,
        base_url=entry.base_url,
        api_key_env=entry.api_key_env,
        price=Price.model_validate(entry.price.model_dump(exclude_none=True)) if entry.price else None,
    )


def read_environment() -> dict[str, str]:
    """The process's variables, over those of `./.env`. os.environ is left as it is."""
    path = Path(".env")
    saved = dotenv_values(stream=io.StringIO(read_text(path))) if path.is_file() else {}
    return {name: value for name, value in saved.items() if value is not None} | dict(os.environ)
