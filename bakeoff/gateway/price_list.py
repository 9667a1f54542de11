"""LiteLLM's bundled price list, read without importing LiteLLM. A name matches exactly or not at all."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from bakeoff.domain.candidate import LongContextRates, ModelSpec, Price

_Row = dict[str, Any]

_FILE = "litellm/model_prices_and_context_window_backup.json"
_COLUMNS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached_input": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}
_THRESHOLD = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")
# What gateways call the vendors that LiteLLM names otherwise.
_VENDORS = {"google": "gemini", "x-ai": "xai", "mistralai": "mistral", "moonshotai": "moonshot", "z-ai": "zai"}
# Families that nobody else can serve, so that a bare name is surely theirs.
_FAMILIES = {"grok": "xai", "gemini": "gemini"}
_GATEWAYS = {"openrouter", "vercel_ai_gateway", "litellm_proxy", "openai"}


class PriceList:
    def __init__(self) -> None:
        self._rows: dict[str, _Row] = json.loads(Path(str(distribution("litellm").locate_file(_FILE))).read_bytes())

    def price(self, spec: ModelSpec) -> Price | None:
        row = self._as_gateways_name_it(spec.model) if spec.base_url else self._as_litellm_names_it(spec.model)
        tier = spec.params.get("service_tier")
        return _price(row, "" if tier in (None, "auto", "default") else f"_{tier}") if row else None

    def _as_litellm_names_it(self, name: str) -> _Row | None:
        provider, _, model = name.replace("/responses/", "/", 1).partition("/")
        row = self._rows.get(name) or self._of_provider(provider, model)
        return row or (self._as_gateways_name_it(model) if provider in _GATEWAYS else None)

    def _as_gateways_name_it(self, name: str) -> _Row | None:
        vendor, slash, model = name.partition("/")
        if not slash:
            vendor, model = _FAMILIES.get(name.partition("-")[0], ""), name
        return self._rows.get(name) or self._of_provider(_VENDORS.get(vendor, vendor), model)

    def _of_provider(self, provider: str, model: str) -> _Row | None:
        if not provider:
            return None
        bare = self._rows.get(model, {})
        is_theirs = re.match(rf"{re.escape(provider)}($|[-_])", bare.get("litellm_provider", ""))
        return self._rows.get(f"{provider}/{model}") or (bare if is_theirs else None)


def _rates(row: _Row, suffix: str = "") -> dict[str, float]:
    stated = {rate: row.get(column + suffix) for rate, column in _COLUMNS.items()}
    return {rate: round(per_token * 1e6, 9) for rate, per_token in stated.items() if per_token is not None}


def _price(row: _Row, service_tier: str) -> Price | None:
    if ranges := row.get("tiered_pricing"):
        base = _rates(ranges[0], service_tier)
        tiers = {int(each["range"][0]) + 1: _rates(each, service_tier) for each in ranges[1:] if "range" in each}
    else:
        base = _rates(row, service_tier)
        past = 0 if row.get("litellm_provider") == "xai" else 1  # xAI's threshold is the first token of its tier
        thousands = [found[1] for column in row if (found := _THRESHOLD.fullmatch(column))]
        tiers = {int(each) * 1000 + past: _rates(row, f"_above_{each}k_tokens{service_tier}") for each in thousands}
    # The list has 0 for local models and for prices that nobody has entered.
    if not base.get("input") or not base.get("output") or _charges_otherwise(row):
        return None
    long_context = [LongContextRates(from_tokens=start, **base | rates) for start, rates in tiers.items() if rates]
    return Price(**base, long_context=tuple(long_context))


def _charges_otherwise(row: _Row) -> bool:
    """Whether the four rates would give a wrong figure."""
    output = row.get("output_cost_per_token")
    return bool(row.get("input_cost_per_request")) or row.get("output_cost_per_reasoning_token", output) != output
