"""Corrects LiteLLM's reading of a provider's own protocol, where it would give a wrong cost or grade."""

import json
import re
from dataclasses import replace
from typing import Any

from bakeoff.gateway.block_order import note_order
from bakeoff.gateway.finish_reasons import finish_of
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.responses import answer_text, refusal_in

_COUNTS_TOKENS = re.compile(rb'"(usage|usageMetadata|prompt_eval_count)"\s*:\s*[{\d]')
_COUNTS_REASONING = re.compile(rb'"(reasoning_tokens|thinking_tokens|thoughtsTokenCount)"')
_UNEXPECTED = "UNEXPECTED_TOOL_CALL"


def read_natively(exchange: Exchange) -> Exchange | None:
    """A failure, in the OpenAI form, that LiteLLM would wrongly blame on the model or on the provider. Else None."""
    body = exchange.body
    if _broke_off(body):
        return replace(exchange, body={**body, "error": "the reply broke off"})
    choice = _gemini_failure(body) or _response_without_text(body)
    return replace(exchange, body={**body, "choices": [choice]}) if choice else None


def with_usage(exchange: Exchange) -> Exchange:
    """A body that LiteLLM did not translate was billed all the same, so the meter must be able to read its counts."""
    usage = _usage(exchange.body)
    return replace(exchange, body={**exchange.body, "usage": usage}) if usage else exchange


def translatable(exchange: Exchange) -> bytes:
    """The body for LiteLLM to read. Gemini leaves out empty arguments, and may label a valid call as unexpected."""
    if not (calls := _gemini_calls(exchange.body)):
        return exchange.content
    for call in calls:
        call.update({"name": "", "args": {}} | call)
    if dig(exchange.body, "candidates", 0, "finishReason") == _UNEXPECTED:
        exchange.body["candidates"][0]["finishReason"] = "STOP"
    return json.dumps(exchange.body).encode()


def corrected(exchange: Exchange, translated: dict[str, Any]) -> Exchange:
    """LiteLLM's translation, without the token counts that it only estimated, and with the fields that it dropped."""
    if not _COUNTS_TOKENS.search(exchange.content):
        translated["usage"] = None
    elif translated.get("usage") and not _COUNTS_REASONING.search(exchange.content):
        translated["usage"].pop("completion_tokens_details", None)
    if choice := dig(translated, "choices", 0):
        choice["native_finish_reason"] = dig(exchange.body, "stop_reason") or dig(exchange.body, "stopReason")
        note_order(choice["message"], exchange.body)
        if isinstance(output := exchange.body.get("output"), list) and any(dig(item, "phase") for item in output):
            choice["message"]["content"] = answer_text(output)
    translated["model"] = exchange.body.get("model") or exchange.body.get("modelVersion")  # not the name asked for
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
    reason = "content_filter" if dig(body, "promptFeedback", "blockReason") else dig(candidate, "finishReason")
    choice = {"finish_reason": reason, "finish_message": dig(candidate, "finishMessage")}
    if choice["finish_reason"] == _UNEXPECTED and _gemini_calls(body):
        return None
    return choice if finish_of(choice) in ("malformed_call", "failure", "refusal") else None


def _gemini_calls(body: Any) -> list[dict[str, Any]]:
    parts = dig(body, "candidates", 0, "content", "parts")
    calls = [dig(part, "functionCall") for part in parts] if isinstance(parts, list) else []
    return [call for call in calls if isinstance(call, dict)]


def _response_without_text(body: Any) -> dict[str, Any] | None:
    output = dig(body, "output")
    if dig(body, "status") != "completed" or not isinstance(output, list):
        return None
    refusal = refusal_in(output)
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
