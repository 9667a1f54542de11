"""How each kind of Candidate is named and reached. Keys appear only as the names of variables."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from bakeoff.domain.base import Frozen


class Rates(Frozen):
    """Dollars per million tokens. A cached rate that is not given is the input rate."""

    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None


class LongContextRates(Rates):
    from_tokens: int  # a call with at least this many input tokens is priced whole at these rates


class Price(Rates):
    long_context: tuple[LongContextRates, ...] = ()


class UsedPrice(Frozen):
    source: Literal["config", "list"]
    price: Price


class ModelSpec(Frozen):
    """A model in the fixed loop: at `base_url` if there is one, else through LiteLLM."""

    kind: Literal["model"] = "model"
    name: str
    model: str
    params: dict[str, JsonValue] = {}
    base_url: str | None = None
    api_key_env: str | None = None  # at a base_url, the only key that is sent
    key_optional: bool = False  # --base-url sends BAKEOFF_API_KEY only if it is set
    price: Price | None = None


class CommandSpec(Frozen):
    kind: Literal["command"] = "command"
    name: str
    command: tuple[str, ...]
    folder: str  # where it runs: beside the config file
    timeout: float | None = None  # in place of the run's


class ServiceSpec(Frozen):
    kind: Literal["service"] = "service"
    name: str
    url: str
    headers_env: dict[str, str] = {}  # header -> name of the variable that holds its value
    timeout: float | None = None


class FunctionSpec(Frozen):
    """A callable given to the Python API. Only its name can be stored."""

    kind: Literal["function"] = "function"
    name: str


class ImportedSpec(Frozen):
    kind: Literal["imported"] = "imported"
    name: str


CandidateSpec = Annotated[
    ModelSpec | CommandSpec | ServiceSpec | FunctionSpec | ImportedSpec, Field(discriminator="kind")
]
