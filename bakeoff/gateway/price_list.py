"""LiteLLM's bundled price list, read without importing LiteLLM. A name matches exactly or not at all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from bakeoff.domain.candidate import (
    CACHE_RATES,
    LASTING_WRITE_RATES,
    LongContextRates,
    ModelSpec,
    OffPeak,
    Price,
    Rates,
    UsedPrice,
)
from bakeoff.domain.model_names import has_closed_weights, identity, maker, undated
from bakeoff.gateway.caching import is_claude
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.price_rows import PriceRows, Row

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
_ADDRESSES = {"openai": ("OPENAI_BASE_URL", "OPENAI_API_BASE"), "litellm_proxy": ("LITELLM_PROXY_API_BASE",)}
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+)+|::1?|0\.0\.0\.0|host\.docker\.internal")
_VERTEX_LOCATIONS = ("VERTEXAI_LOCATION", "VERTEX_LOCATION")
_DAY = 24 * 60
_CLAUDES_SHARES = Rates(input=1, output=5, cached_input=0.1, cache_write=1.25, cache_write_1h=2)


def service_tier(name: object) -> str:
    """The price list's name for a service tier."""
    tier = str(name or _STANDARD).lower()
    return _SYNONYMS.get(tier, tier)


def used_prices(specs: Sequence[ModelSpec], env: Mapping[str, str]) -> dict[str, UsedPrice]:
    prices = {
        spec.name: UsedPrice(source="config", price=with_cache_rates(spec.price, spec, env))
        for spec in specs
        if spec.price
    }
    if unpriced := [spec for spec in specs if not spec.price]:
        listed = PriceList(env)
        prices |= {
            spec.name: UsedPrice(source="list", price=price) for spec in unpriced if (price := listed.price(spec))
        }
    return prices


def with_cache_rates(price: Price, spec: ModelSpec, env: Mapping[str, str]) -> Price:
    """A user's own price. A cache rate that it leaves out is the same share of `input` as on the list."""
    listed = PriceList(env).price(spec) if maker(spec.model) else None
    usual: Rates | None = listed or (_CLAUDES_SHARES if is_claude(spec.model) else None)
    if usual is None:
        return price
    shares = {name: rate / usual.input for name in CACHE_RATES if (rate := getattr(usual, name)) is not None}

    def left_out(rates: Rates) -> dict[str, Any]:
        return {name: rates.input * share for name, share in shares.items() if getattr(rates, name) is None}

    tiers = tuple(tier.model_copy(update=left_out(tier)) for tier in price.long_context)
    return price.model_copy(update={**left_out(price), "long_context": tiers})


class PriceList:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.rows = PriceRows()

    def price(self, spec: ModelSpec) -> Price | None:
        """The price at the service tier asked for. It also holds those of the other tiers, which a reply may name."""
        row = self.row(spec)
        if not row or _charges_otherwise(row) or (self._is_local(spec) and not has_closed_weights(spec.model)):
            return None
        row = _with_surcharge(_as_of_today(row), self._surcharge(spec, row))
        tiers = [_STANDARD, *(found[1] for column in row if (found := _SERVICE_TIER.fullmatch(column)))]
        prices = {tier: price for tier in tiers if (price := _price(row, tier))}
        asked = spec.params.get("service_tier") or dig(spec.params, "extra_body", "service_tier")
        price = prices.get(service_tier(asked))
        return price and price.model_copy(update={"service_tiers": prices})

    def price_of_served(self, spec: ModelSpec, served: str) -> Price | None:
        """The price of the model that a reply names, at the provider of the one asked for."""
        prefix = "" if spec.base_url else spec.model.partition("/")[0] + "/"
        prices = (self.price(spec.model_copy(update={"model": prefix + name})) for name in (served, undated(served)))
        return next(filter(None, prices), None)

    def knows(self, name: str) -> bool:
        """Whether it has this model, in any spelling and at any provider."""
        sought = identity(name)
        word = max(sought.words, key=len, default="")
        return any(identity(listed) == sought for listed in self.rows if word in listed.lower())

    def row(self, spec: ModelSpec) -> Row | None:
        return self._as_gateways_name_it(spec.model) if spec.base_url else self._as_litellm_names_it(spec.model)

    def _address(self, spec: ModelSpec) -> str:
        """The host, if the user named a server that may front any model."""
        variables = _ADDRESSES.get(spec.model.partition("/")[0], ())
        url = spec.base_url or next(filter(None, map(self._env.get, variables)), "")
        try:
            return urlsplit(url.strip()).hostname or ""
        except ValueError:
            return ""

    def _is_local(self, spec: ModelSpec) -> bool:
        return bool(_LOOPBACK.fullmatch(self._address(spec)))

    def _surcharge(self, spec: ModelSpec, row: Row) -> float:
        """What keeping a call inside one region multiplies its price by."""
        if spec.model.startswith("vertex_ai/"):
            named = spec.params.get("vertex_location") or next(
                filter(None, map(self._env.get, _VERTEX_LOCATIONS)), None
            )
            location = named or dig(row, "supported_regions", 0)  # else LiteLLM takes us-central1
            return 1 if location == "global" else float(row.get("regional_endpoint_uplift_multiplier", 1))
        region = self._address(spec).removesuffix(".api.openai.com")
        geo = dig(row, "provider_specific_entry", str(spec.params.get("inference_geo")))
        return float(geo or row.get(f"regional_processing_uplift_multiplier_{region}", 1))

    def _as_litellm_names_it(self, name: str) -> Row | None:
        provider, _, model = name.replace("/responses/", "/", 1).partition("/")
        row = self.rows.get(name) or self._of_provider(provider, model)
        return row or (self._as_gateways_name_it(model) if provider in _GATEWAYS else None)

    def _as_gateways_name_it(self, name: str) -> Row | None:
        vendor, slash, model = name.partition("/")
        if not slash:
            vendor, model = _FAMILIES.get(name.partition("-")[0], ""), name
        return self.rows.get(name) or self._of_provider(_VENDORS.get(vendor, vendor), model)

    def _of_provider(self, provider: str, model: str) -> Row | None:
        if not provider:
            return None
        bare = self.rows.get(model, {})
        is_theirs = re.match(rf"{re.escape(provider)}($|[-_])", bare.get("litellm_provider", ""))
        return self.rows.get(f"{provider}/{model}") or (bare if is_theirs else None)


def _price(row: Row, tier: str) -> Price | None:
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
        off_peak=_off_peak(row) if tier == _STANDARD else None,
    )


def _off_peak(row: Row) -> OffPeak | None:
    cheaper = row.get("off_peak_pricing")
    if not cheaper or not (rates := _rates(row | cheaper, "", row)):
        return None
    return OffPeak(
        **rates, minutes=tuple(span for window in cheaper.get("windows", [cheaper]) for span in _spans(window))
    )


def _spans(window: Row) -> Iterator[tuple[int, int]]:
    """The list has hours such as "22:00-06:00" in UTC, on weekdays from 1 for Monday."""
    hours = window["hours_utc"]
    for span in [hours] if isinstance(hours, str) else hours:
        start, end = (int(clock[:2]) * 60 + int(clock[3:]) for clock in span.split("-"))
        for day in window.get("weekdays", range(1, 8)):
            midnight = (day - 1) * _DAY
            pieces = [(start, end)] if start < end else [(0, end), (start, _DAY)]
            yield from ((midnight + first, midnight + last) for first, last in pieces if first < last)


def _as_of_today(row: Row) -> Row:
    for change in row.get("scheduled_pricing", ()):
        if datetime.fromisoformat(change["effective_at"]) <= datetime.now(UTC):
            row = row | change
    return row


def _with_surcharge(row: Row, factor: float) -> Row:
    columns = tuple(_COLUMNS.values())
    return row | {name: rate * factor for name, rate in row.items() if rate and name.startswith(columns)}


def _rates(row: Row, suffix: str, standard: Row) -> dict[str, Any] | None:
    stated = {rate: row.get(column + suffix) for rate, column in _COLUMNS.items()}
    if row.get("mode") == "embedding":
        stated["output"] = 0
    # The list has 0 for local models and for prices not entered.
    if not stated["input"] or not (stated["output"] or row.get("mode") == "embedding"):
        return None
    # A cache rate that the standard tier has, or one for a long-lived write, is unknown if this tier lacks it.
    own_rates = [rate for rate in CACHE_RATES if standard.get(_COLUMNS[rate]) or rate in LASTING_WRITE_RATES]
    rates = {rate: per_token and round(per_token * 1e6, 9) for rate, per_token in stated.items()}
    return {**rates, "unlisted": tuple(rate for rate in own_rates if stated[rate] is None)}


def _charges_otherwise(row: Row) -> bool:
    """Whether these rates would give a wrong figure."""
    output = row.get("output_cost_per_token")
    return bool(row.get("input_cost_per_request")) or row.get("output_cost_per_reasoning_token", output) != output
