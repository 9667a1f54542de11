"""Counts the tokens and dollars of a call, and adds up a trial's calls. What is not known stays None."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from bakeoff.domain.candidate import Price, Rates, UsedPrice
from bakeoff.domain.trial import CostSource, Usage
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import amount, dig, fields_of, timestamp
from bakeoff.gateway.price_list import service_tier

_XAI_TICKS_PER_DOLLAR = 1e10
_MOST_TOKENS = 1e12  # a larger count is garbage
_LEAST_EXACT_FIRST: tuple[CostSource, ...] = ("list", "config", "reported", "billed")
_AMOUNTS = [name for name in Usage.model_fields if name.endswith(("_tokens", "_usd"))]
# A count -> the count that it is a part of. Gemini and vLLM leave such a part out when it is 0.
_SHARE_OF = {"cached_tokens": "input_tokens", "cache_write_tokens": "input_tokens", "reasoning_tokens": "output_tokens"}


class _Tokens(NamedTuple):
    input: int | None = None
    cached: int | None = None
    written: int | None = None
    output: int | None = None
    reasoning: int | None = None


def meter(
    exchange: Exchange, used: UsedPrice | None, *, served_model: str | None = None, substitute: str | None = None
) -> Usage:
    usage = fields_of(dig(exchange.body, "usage"))
    tokens = _tokens(usage, of_gemini="gemini" in (served_model or ""))
    source: CostSource = "billed"
    cost = _billed(exchange, usage)
    if cost is None and used and (price := _as_served(used.price, exchange, usage)):
        lasting = _lasting_writes(usage) if tokens.written else {}
        cost, source = _priced(tokens, lasting, price, _at_this_hour(price, exchange)), used.source
    return Usage(
        input_tokens=tokens.input,
        cached_tokens=tokens.cached,
        cache_write_tokens=tokens.written,
        output_tokens=tokens.output,
        reasoning_tokens=tokens.reasoning,
        cost_usd=cost,
        cost_source=None if cost is None else source,
        served_model=served_model,
        substitute=substitute,
    )


def cost_at(usage: Usage, price: Price) -> float | None:
    """The cost of a stored call. Its hour and its cache writes' lifetime are not stored, so standard rates apply."""
    tokens = _Tokens(usage.input_tokens, usage.cached_tokens, usage.cache_write_tokens, usage.output_tokens)
    return _priced(tokens, {}, price, price)


def total_usage(parts: Sequence[Usage]) -> Usage:
    """A sum is unknown if any call's amount is, or with no calls. One in _SHARE_OF needs only one call to state it."""
    sums: dict[str, Any] = {}
    for name in _AMOUNTS:
        amounts = [getattr(part, name) for part in parts]
        if amounts and None not in amounts:
            sums[name] = sum(amounts)
    for share, whole in _SHARE_OF.items():
        if share not in sums and whole in sums:
            stated = [count for part in parts if (count := getattr(part, share)) is not None]
            sums[share] = sum(stated) if stated else None
    if "cost_usd" in sums:
        sources = {part.cost_source for part in parts}
        sums["cost_source"] = next((source for source in _LEAST_EXACT_FIRST if source in sources), None)
    sums["served_model"] = next(filter(None, (part.served_model for part in reversed(parts))), None)
    sums["substitute"] = next(filter(None, (part.substitute for part in parts)), None)
    return Usage(**sums)


def _count(*values: object) -> int | None:
    number = amount(*values)
    return None if number is None or number > _MOST_TOKENS else round(number)


def _tokens(usage: dict[str, Any], *, of_gemini: bool) -> _Tokens:
    prompt = _count(usage.get("prompt_tokens"), usage.get("input_tokens"))
    output = _count(usage.get("completion_tokens"), usage.get("output_tokens"))
    total = _count(usage.get("total_tokens"))
    details = fields_of(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
    cached = _count(
        details.get("cached_tokens"),
        *map(usage.get, ("cache_read_input_tokens", "prompt_cache_hit_tokens", "cached_tokens")),
    )
    written = _count(
        details.get("cache_write_tokens"),
        details.get("cache_creation_tokens"),
        usage.get("cache_creation_input_tokens"),
    )
    reasoning = _count(
        dig(usage, "completion_tokens_details", "reasoning_tokens"),
        dig(usage, "output_tokens_details", "reasoning_tokens"),
        usage.get("reasoning_tokens"),
    )
    uncounted = (total or 0) - (prompt or 0) - (output or 0)
    if cached and cached == written and prompt and (of_gemini or (cached <= prompt < 2 * cached and not uncounted)):
        written = 0  # OpenRouter writes Gemini's cache and reads it in one call, and counts the tokens as both
    in_cache = (cached or 0) + (written or 0)
    if prompt is None or not prompt + in_cache:  # no request is empty: zeros stand for "not counted"
        return _Tokens(output=output or None)

    anthropic_form = "prompt_tokens" not in usage and "cache_read_input_tokens" in usage
    if anthropic_form or in_cache > prompt or uncounted == in_cache != reasoning:
        prompt += in_cache  # the cache was counted beside the prompt
    if output is not None and reasoning and reasoning > output:
        output += reasoning
    if total and total > prompt:
        output = max(output or 0, total - prompt)  # takes in reasoning that was counted beside the completion
    return _Tokens(prompt, cached, written, output, reasoning)


def _lasting_writes(usage: Any) -> dict[str, int]:
    """The cache writes that are kept longer and cost more, by their rate."""
    details = dig(usage, "prompt_tokens_details") or dig(usage, "input_tokens_details")
    split = dig(usage, "cache_creation") or dig(details, "cache_creation_token_details")
    twelve_hours = (
        dig(split, "ephemeral_12h_input_tokens"),
        dig(details, "cache_write_tokens_details", "ttl_12h_tokens"),
    )
    return {
        "cache_write_1h": _count(dig(split, "ephemeral_1h_input_tokens")) or 0,
        "cache_write_12h": _count(*twelve_hours) or 0,
    }


def _billed(exchange: Exchange, usage: dict[str, Any]) -> float | None:
    vercel = fields_of(dig(exchange.body, "choices", 0, "message", "provider_metadata", "gateway"))
    stated = amount(usage.get("cost"), dig(usage, "cost", "total_cost"), vercel.get("cost"))
    market = amount(usage.get("market_cost"), vercel.get("marketCost"))
    if usage.get("is_byok") is True:
        # The gateway's own charge is then a fee at most, and the provider bills the rest.
        upstream = amount(dig(usage, "cost_details", "upstream_inference_cost")) or market
        return upstream + (stated or 0) if upstream else None
    if ticks := amount(usage.get("cost_in_usd_ticks")):
        return stated or ticks / _XAI_TICKS_PER_DOLLAR
    # A LiteLLM proxy states 0 for a model that it has no price for.
    return stated or amount(exchange.headers.get("x-litellm-response-cost")) or market or stated


def _as_served(price: Price, exchange: Exchange, usage: dict[str, Any]) -> Price | None:
    """A provider may serve a call at another tier than was asked for, and bills the one that it served."""
    if not price.service_tiers:
        return price
    if usage.get("speed") == "fast":  # Anthropic's fast mode has rates of its own
        return None
    served = (
        exchange.headers.get("x-gemini-service-tier") or dig(exchange.body, "service_tier") or usage.get("service_tier")
    )
    return price.service_tiers.get(service_tier(served)) if served and served != "auto" else price


def _at_this_hour(price: Price, exchange: Exchange) -> Rates:
    if not price.off_peak:
        return price
    now = time.gmtime(timestamp(exchange.headers.get("Date", "")))  # by the clock of whoever bills
    minute = (now.tm_wday * 24 + now.tm_hour) * 60 + now.tm_min
    return price.off_peak if any(start <= minute < end for start, end in price.off_peak.minutes) else price


def _priced(tokens: _Tokens, lasting: dict[str, int], price: Price, base: Rates) -> float | None:
    if tokens.input is None or tokens.output is None:
        return 0 if price.is_free else None
    if price.unknown_from_tokens and tokens.input >= price.unknown_from_tokens:
        return None
    reached = [tier for tier in price.long_context if tokens.input >= tier.from_tokens]
    rates: Rates = max(reached, key=lambda tier: tier.from_tokens) if reached else base
    cached, written = tokens.cached or 0, tokens.written or 0
    counts = {"cached_input": cached, "cache_write": written - sum(lasting.values()), **lasting}
    if counts["cache_write"] < 0 or any(map(counts.get, rates.unlisted)):
        return None
    write_rate = rates.input if rates.cache_write is None else rates.cache_write
    cost = (tokens.input - cached - written) * rates.input + tokens.output * rates.output
    for name, count in counts.items():
        if count:
            rate, otherwise = getattr(rates, name), rates.input if name == "cached_input" else write_rate
            cost += count * (otherwise if rate is None else rate)
    return cost / 1e6
