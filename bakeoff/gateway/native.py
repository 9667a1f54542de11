"""Where LiteLLM's reading of a provider's own protocol would mislead the meter or the grade."""

import re
from dataclasses import replace
from typing import Any

from bakeoff.gateway.values import dig
from bakeoff.gateway.wire import Exchange

_COUNTS_TOKENS = re.compile(rb'"(usage|usageMetadata|prompt_eval_count)"\s*:\s*[{\d]')
_COUNTS_REASONING = re.compile(rb'"(reasoning_tokens|thinking_tokens|thoughtsTokenCount)"')


def read_natively(exchange: Exchange) -> Exchange | None:
    """A model's own failure, in the OpenAI form. LiteLLM would call these outages, and they would go unscored."""
    body = _malformed_gemini_call(exchange.body) or _response_without_words(exchange.body)
    return replace(exchange, body=body) if body else None


def without_estimates(exchange: Exchange, translated: dict[str, Any]) -> Exchange:
    """LiteLLM fills in the counts that a provider leaves out, with a tokenizer of its own."""
    if not _COUNTS_TOKENS.search(exchange.content):
        translated["usage"] = None
    elif translated.get("usage") and not _COUNTS_REASONING.search(exchange.content):
        translated["usage"].pop("completion_tokens_details", None)
    return replace(exchange, body=translated)


def _malformed_gemini_call(body: Any) -> dict[str, Any] | None:
    candidate, counts = dig(body, "candidates", 0), dig(body, "usageMetadata")
    if dig(candidate, "finishReason") not in ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"):
        return None
    call = {"function": {"name": "malformed_call", "arguments": dig(candidate, "finishMessage") or "malformed"}}
    usage = {
        "prompt_tokens": dig(counts, "promptTokenCount"),
        "cached_tokens": dig(counts, "cachedContentTokenCount"),
        "completion_tokens": dig(counts, "candidatesTokenCount") or 0,
        "reasoning_tokens": dig(counts, "thoughtsTokenCount"),
        "total_tokens": dig(counts, "totalTokenCount"),
    }
    return {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}], "usage": usage}


def _response_without_words(body: Any) -> dict[str, Any] | None:
    output = dig(body, "output")
    if dig(body, "status") != "completed" or not isinstance(output, list):
        return None
    refusal = next(filter(None, (dig(item, "content", 0, "refusal") for item in output)), None)
    if not refusal and not (output and all(dig(item, "type") == "reasoning" for item in output)):
        return None
    return {"choices": [{"message": {"refusal": refusal}, "finish_reason": "stop"}], "usage": dig(body, "usage")}
