"""The tokens and dollars of one call. What is not known stays None."""

from typing import Any

from bakeoff.domain.candidate import Price, Rates, UsedPrice
from bakeoff.domain.trial import Usage
from bakeoff.gateway.values import amount, dig
from bakeoff.gateway.wire import Exchange

_XAI_TICKS_PER_DOLLAR = 1e10
_MOST_TOKENS = 1e12  # more is no count


def meter(exchange: Exchange, used: UsedPrice | None) -> Usage:
    tokens = _tokens(dig(exchange.body, "usage"))
    if (billed := _billed(exchange)) is not None:
        return tokens.model_copy(update={"cost_usd": billed, "cost_source": "billed"})
    if used and (cost := _priced(tokens, used.price)) is not None:
        return tokens.model_copy(update={"cost_usd": cost, "cost_source": used.source})
    return tokens


def _count(*values: object) -> int | None:
    number = amount(*values)
    return None if number is None or number > _MOST_TOKENS else round(number)


def _tokens(usage: Any) -> Usage:
    prompt = _count(dig(usage, "prompt_tokens"), dig(usage, "input_tokens"))
    output = _count(dig(usage, "completion_tokens"), dig(usage, "output_tokens"))
    total = _count(dig(usage, "total_tokens"))
    details = dig(usage, "prompt_tokens_details") or dig(usage, "input_tokens_details")
    cached = _count(
        dig(details, "cached_tokens"),
        *(dig(usage, name) for name in ("cache_read_input_tokens", "prompt_cache_hit_tokens", "cached_tokens")),
    )
    written = _count(
        dig(details, "cache_write_tokens"),
        dig(details, "cache_creation_tokens"),
        dig(usage, "cache_creation_input_tokens"),
    )
    reasoning = _count(
        dig(usage, "completion_tokens_details", "reasoning_tokens"),
        dig(usage, "output_tokens_details", "reasoning_tokens"),
        dig(usage, "reasoning_tokens"),
    )
    in_cache = (cached or 0) + (written or 0)
    if prompt is None or not prompt + in_cache:  # no request is empty: zeros stand for "not counted"
        return Usage(output_tokens=output or None)

    uncounted = (total or 0) - prompt - (output or 0)
    anthropic_form = "prompt_tokens" not in usage and "cache_read_input_tokens" in usage
    if anthropic_form or in_cache > prompt or uncounted == in_cache != reasoning:
        prompt += in_cache  # the cache was counted beside the prompt
    if output is not None and reasoning and reasoning > output:
        output += reasoning
    if total and total > prompt:
        output = max(output or 0, total - prompt)  # takes in reasoning that was counted beside the completion
    return Usage(
        input_tokens=prompt,
        cached_tokens=cached,
        cache_write_tokens=written,
        output_tokens=output,
        reasoning_tokens=reasoning,
    )


def _billed(exchange: Exchange) -> float | None:
    usage = dig(exchange.body, "usage")
    vercel = dig(exchange.body, "choices", 0, "message", "provider_metadata", "gateway")
    stated = amount(dig(usage, "cost"), dig(usage, "cost", "total_cost"), dig(vercel, "cost"))
    market = amount(dig(usage, "market_cost"), dig(vercel, "marketCost"))
    if dig(usage, "is_byok") is True:
        # The gateway's own charge is then a fee at most, and the provider bills the rest.
        upstream = amount(dig(usage, "cost_details", "upstream_inference_cost")) or market
        return upstream + (stated or 0) if upstream else None
    if ticks := amount(dig(usage, "cost_in_usd_ticks")):
        return stated or ticks / _XAI_TICKS_PER_DOLLAR
    # A LiteLLM proxy states 0 for a model that it has no price for.
    return stated or amount(exchange.headers.get("x-litellm-response-cost")) or market or stated


def _priced(tokens: Usage, price: Price) -> float | None:
    if tokens.input_tokens is None or tokens.output_tokens is None:
        return None if price.input or price.output or price.long_context else 0
    reached = [tier for tier in price.long_context if tokens.input_tokens >= tier.from_tokens]
    rates: Rates = max(reached, key=lambda tier: tier.from_tokens) if reached else price
    cached, written = tokens.cached_tokens or 0, tokens.cache_write_tokens or 0
    return (
        (tokens.input_tokens - cached - written) * rates.input
        + cached * (rates.input if rates.cached_input is None else rates.cached_input)
        + written * (rates.input if rates.cache_write is None else rates.cache_write)
        + tokens.output_tokens * rates.output
    ) / 1e6
