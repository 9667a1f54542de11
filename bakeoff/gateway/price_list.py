"""LiteLLM's bundled price list, read without importing LiteLLM. A name matches exactly or not at all."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from bakeoff.domain.candidate import CACHE_RATES, LASTING_WRITE_RATES, LongContextRates, ModelSpec, Price
from bakeoff.gateway.values import dig

_Row = dict[str, Any]

_FILE = "litellm/model_prices_and_context_window_backup.json"
_COLUMNS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached_input": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "cache_write_1h": "cache_creation_input_token_cost_above_1hr",
    "cache_write_12h": "cache_creation_input_token_cost_above_12hr",
}
_SERVICE_TIER = re.compile(r"input_cost_per_token_(?!batches)([a-z]+)")
_STANDARD = "default"
_SYNONYMS = {**dict.fromkeys(("auto", "standard", "standard_only", "on_demand"), _STANDARD), "fast": "priority"}
_THRESHOLD = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")
# What gateways call the vendors that LiteLLM names otherwise.
_VENDORS = {"google": "gemini", "x-ai": "xai", "mistralai": "mistral", "moonshotai": "moonshot", "z-ai": "zai"}
# Families that nobody else can serve, so that a bare name is surely theirs.
_FAMILIES = {"grok": "xai", "gemini": "gemini"}
_GATEWAYS = {"openrouter", "vercel_ai_gateway", "litellm_proxy", "openai"}


def service_tier(name: object) -> str:
    """The list's name for it."""
    tier = str(name or _STANDARD).lower()
    return _SYNONYMS.get(tier, tier)


class PriceList:
    def __init__(self) -> None:
        self._rows: dict[str, _Row] = json.loads(Path(str(distribution("litellm").locate_file(_FILE))).read_bytes())

    def price(self, spec: ModelSpec) -> Price | None:
        """That of the service tier asked for, with those of all the tiers that a reply may name."""
        row = self._as_gateways_name_it(spec.model) if spec.base_url else self._as_litellm_names_it(spec.model)
        if not row or _charges_otherwise(row):
            return None
        tiers = [_STANDARD, *(found[1] for column in row if (found := _SERVICE_TIER.fullmatch(column)))]
        prices = {tier: price for tier in tiers if (price := _price(row, tier))}
        asked = spec.params.get("service_tier") or dig(spec.params, "extra_body", "service_tier")
        price = prices.get(service_tier(asked))
        return price and price.model_copy(update={"service_tiers": prices})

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


def _price(row: _Row, tier: str) -> Price | None:
    suffix = "" if tier == _STANDARD else f"_{tier}"
    if ranges := row.get("tiered_pricing"):
        first = ranges[0]
        longer = {int(each["range"][0]) + 1: _rates(each, suffix, first) for each in ranges[1:] if "range" in each}
    else:
        first = row
        past = 0 if row.get("litellm_provider") == "xai" else 1  # xAI's threshold is the first token of its tier
        thousands = [found[1] for column in row if (found := _THRESHOLD.fullmatch(column))]
        longer = {int(each) * 1000 + past: _rates(row, f"_above_{each}k_tokens{suffix}", row) for each in thousands}
    if not (base := _rates(first, suffix, first)):
        return None
    return Price(
        **base,
        long_context=tuple(LongContextRates(from_tokens=start, **rates) for start, rates in longer.items() if rates),
        unknown_from_tokens=min((start for start, rates in longer.items() if not rates), default=None),
    )


def _rates(row: _Row, suffix: str, standard: _Row) -> dict[str, Any] | None:
    stated = {rate: row.get(column + suffix) for rate, column in _COLUMNS.items()}
    if not stated["input"] or not stated["output"]:  # the list has 0 for local models and for prices not entered
        return None
    # What has a rate of its own at the standard tier has one at every tier. A lasting write always has.
    own_rates = [rate for rate in CACHE_RATES if standard.get(_COLUMNS[rate]) or rate in LASTING_WRITE_RATES]
    rates = {rate: per_token and round(per_token * 1e6, 9) for rate, per_token in stated.items()}
    return {**rates, "unlisted": tuple(rate for rate in own_rates if stated[rate] is None)}


def _charges_otherwise(row: _Row) -> bool:
    """Whether these rates would give a wrong figure."""
    output = row.get("output_cost_per_token")
    return bool(row.get("input_cost_per_request")) or row.get("output_cost_per_reasoning_token", output) != output
