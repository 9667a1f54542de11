"""How each kind of Candidate is named and reached. Keys appear only as the names of variables."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, ValidationInfo, field_validator

from bakeoff.domain.base import Frozen
from bakeoff.domain.credentials import StoredCommand, StoredUrl

LASTING_WRITE_RATES = ("cache_write_1h", "cache_write_12h")
CACHE_RATES = ("cached_input", "cache_write", *LASTING_WRITE_RATES)


class Rates(Frozen):
    """Dollars per million tokens. A cache rate of None is the input rate; for a lasting write, `cache_write`."""

    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None
    cache_write_1h: float | None = None
    cache_write_12h: float | None = None
    unlisted: tuple[str, ...] = ()  # cache rates that the list lacks: a call that needs one has no known cost


class LongContextRates(Rates):
    from_tokens: int  # a call with at least this many input tokens is priced whole at these rates


class OffPeak(Rates):
    minutes: tuple[tuple[int, int], ...]  # when they hold: from and until, counted from Monday 00:00 UTC


class Price(Rates):
    long_context: tuple[LongContextRates, ...] = ()
    unknown_from_tokens: int | None = None  # where a long-context tier starts whose rates the list lacks
    off_peak: OffPeak | None = None
    service_tiers: dict[str, "Price"] = {}  # for a reply that names its tier; if empty, the tier makes no difference

    @property
    def is_free(self) -> bool:
        return not (self.input or self.output or self.long_context)

    @field_validator("long_context")
    @classmethod
    def _keep_cache_discounts(
        cls, tiers: tuple[LongContextRates, ...], info: ValidationInfo
    ) -> tuple[LongContextRates, ...]:
        """A cache rate that a tier leaves out rises with its input rate. A run's stored null stays."""

        base = info.data

        def filled(tier: LongContextRates) -> LongContextRates:
            rise = tier.input / base["input"] if base.get("input") else 1
            left_out = [name for name in CACHE_RATES if name not in tier.model_fields_set]
            return tier.model_copy(update={name: base[name] * rise for name in left_out if base.get(name) is not None})

        return tuple(map(filled, tiers))


class UsedPrice(Frozen):
    source: Literal["config", "list"]
    price: Price


class ModelSpec(Frozen):
    """A model in the fixed loop: at `base_url` if there is one, else through LiteLLM."""

    kind: Literal["model"] = "model"
    name: str
    model: str
    params: dict[str, JsonValue] = {}
    base_url: StoredUrl | None = None
    api_key_env: str | None = None  # at a base_url, the only key that is sent
    key_optional: bool = False  # --base-url sends BAKEOFF_API_KEY only if it is set
    price: Price | None = None


class CommandSpec(Frozen):
    kind: Literal["command"] = "command"
    name: str
    command: StoredCommand
    folder: str  # where it runs: beside the config file
    timeout: float | None = None  # in place of the run's


class ServiceSpec(Frozen):
    kind: Literal["service"] = "service"
    name: str
    url: StoredUrl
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
