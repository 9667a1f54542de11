"""Where LiteLLM's reading of a provider's own protocol would mislead the meter or the grade."""

import json
import re
from dataclasses import replace
from typing import Any

from bakeoff.gateway.block_order import note_order
from bakeoff.gateway.finishes import finish_of
from bakeoff.gateway.values import dig
from bakeoff.gateway.wire import Exchange

_COUNTS_TOKENS = re.compile(rb'"(usage|usageMetadata|prompt_eval_count)"\s*:\s*[{\d]')
_COUNTS_REASONING = re.compile(rb'"(reasoning_tokens|thinking_tokens|thoughtsTokenCount)"')


def read_natively(exchange: Exchange) -> Exchange | None:
    """In the OpenAI form, a failure that LiteLLM would lay at the wrong door: the provider's, or the model's own."""
    body = exchange.body
    if _broke_off(body):
        return replace(exchange, body={**body, "error": "the reply broke off"})
    choice = _gemini_failure(body) or _response_without_words(body)
    return replace(exchange, body={**body, "choices": [choice]}) if choice else None


def with_usage(exchange: Exchange) -> Exchange:
    """A body that LiteLLM did not translate was billed all the same, so the meter must be able to read its counts."""
    usage = _usage(exchange.body)
    return replace(exchange, body={**exchange.body, "usage": usage}) if usage else exchange


def translatable(exchange: Exchange) -> bytes:
    """Gemini leaves out a call's arguments when there are none, and LiteLLM can't read it then."""
    parts = dig(exchange.body, "candidates", 0, "content", "parts")
    calls = [dig(part, "functionCall") for part in parts] if isinstance(parts, list) else []
    bare = [call for call in calls if isinstance(call, dict) and not {"name", "args"} <= call.keys()]
    for call in bare:
        call.update({"name": "", "args": {}} | call)
    return json.dumps(exchange.body).encode() if bare else exchange.content


def corrected(exchange: Exchange, translated: dict[str, Any]) -> Exchange:
    """Without the counts that LiteLLM estimates with a tokenizer of its own, and with what it loses."""
    if not _COUNTS_TOKENS.search(exchange.content):
        translated["usage"] = None
    elif translated.get("usage") and not _COUNTS_REASONING.search(exchange.content):
        translated["usage"].pop("completion_tokens_details", None)
    if choice := dig(translated, "choices", 0):
        choice["native_finish_reason"] = dig(exchange.body, "stop_reason") or dig(exchange.body, "stopReason")
        note_order(choice["message"], dig(exchange.body, "content"))
    return replace(exchange, body=translated)


def _broke_off(body: dict[str, Any]) -> bool:
    """Each of these protocols says when a reply is whole."""
    candidate = dig(body, "candidates", 0)
    return (
        (body.get("type") == "message" and not body.get("stop_reason"))  # Anthropic
        or (candidate is not None and not dig(candidate, "finishReason"))  # Gemini
        or body.get("status") in ("in_progress", "queued")  # OpenAI Responses
        or body.get("done") is False  # Ollama
    )


def _gemini_failure(body: Any) -> dict[str, Any] | None:
    candidate = dig(body, "candidates", 0)
    choice = {"finish_reason": dig(candidate, "finishReason"), "finish_message": dig(candidate, "finishMessage")}
    return choice if finish_of(choice) in ("malformed_call", "failure") else None


def _response_without_words(body: Any) -> dict[str, Any] | None:
    output = dig(body, "output")
    if dig(body, "status") != "completed" or not isinstance(output, list):
        return None
    refusal = next(filter(None, (dig(item, "content", 0, "refusal") for item in output)), None)
    if not refusal and not (output and all(dig(item, "type") == "reasoning" for item in output)):
        return None
    return {"message": {"refusal": refusal}, "finish_reason": "stop"}


def _usage(body: Any) -> dict[str, Any] | None:
    if counts := dig(body, "usageMetadata"):
        return {
            "prompt_tokens": dig(counts, "promptTokenCount"),
            "cached_tokens": dig(counts, "cachedContentTokenCount"),
            "completion_tokens": dig(counts, "candidatesTokenCount") or 0,
            "reasoning_tokens": dig(counts, "thoughtsTokenCount"),
            "total_tokens": dig(counts, "totalTokenCount"),
        }
    if prompt := dig(body, "prompt_eval_count"):
        return {"prompt_tokens": prompt, "completion_tokens": dig(body, "eval_count")}
    return None
