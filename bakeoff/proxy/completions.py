"""Chat messages and completions in the plain form that every server and every SDK takes."""

import time
from secrets import token_hex
from typing import Any

from bakeoff.domain.trial import JsonObject, Reply, ToolCall, Usage
from bakeoff.gateway.json_fields import dig

_FINISH_REASONS = ("stop", "length", "tool_calls", "content_filter")


def plain_messages(messages: list[JsonObject]) -> list[JsonObject]:
    """Translated messages without another model's reasoning, and with one system prompt, as chat templates need."""
    plain: list[JsonObject] = []
    for given in messages:
        message: JsonObject = {name: given[name] for name in ("role", "tool_call_id", "cache_control") if name in given}
        message["content"] = _plain_content(given.get("content"))
        if message["role"] == "developer":
            message["role"] = "system"
        if calls := given.get("tool_calls"):
            message["tool_calls"] = [{name: call.get(name) for name in ("id", "type", "function")} for call in calls]
        elif message["role"] == "assistant" and not message["content"]:
            continue  # it held only reasoning
        is_second_system = len(plain) == 1 and plain[0]["role"] == message["role"] == "system"
        if is_second_system and isinstance(plain[0]["content"], str) and isinstance(message["content"], str):
            plain[0]["content"] += f"\n\n{message['content']}"
        else:
            plain.append(message)
    return plain


def _plain_content(content: Any) -> Any:
    if isinstance(content, list) and all(
        isinstance(part, dict) and part.keys() == {"type", "text"} for part in content
    ):
        return "\n\n".join(part["text"] for part in content)
    return content


def as_completion(reply: Reply, model: str, *, broken_calls: bool = True) -> JsonObject:
    """With `broken_calls`, arguments that are not JSON are passed on as they are, for the agent to deal with."""
    message: JsonObject = {"role": "assistant", "content": reply.text or (None if reply.tool_calls else "")}
    if reply.tool_calls:
        message["tool_calls"] = _calls(reply, broken_calls=broken_calls)
    return {
        "id": f"chatcmpl-{token_hex(12)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": _finish_reason(reply)}],
        "usage": _usage(reply.usage),
    }


def repaired(received: JsonObject, reply: Reply, model: str) -> JsonObject:
    """The model's own completion, with the fields that a strict SDK would reject taken from `reply` instead."""
    choice = received["choices"][0]
    if not isinstance(given := choice.get("message"), dict) or "output" in received:  # it came by Responses
        return as_completion(reply, model)
    message = {name: value for name, value in given.items() if name not in ("tool_calls", "function_call")}
    if isinstance(message.get("content"), list):
        message["content"] = reply.text
    if given.get("function_call") and not given.get("tool_calls"):
        message["function_call"] = given["function_call"]  # the older form, which the agent must have asked for
    elif dig(given, "tool_calls", 0, "type") == "custom":
        message["tool_calls"] = given["tool_calls"]
    elif reply.tool_calls:
        message["tool_calls"] = _calls(reply, broken_calls=True)
    reason = choice.get("finish_reason")
    if reason not in (*_FINISH_REASONS, "function_call") or (reason == "stop" and "tool_calls" in message):
        reason = _finish_reason(reply)
    first = choice | {"index": 0, "message": message | {"role": "assistant"}, "finish_reason": reason}
    stated = {name: value for name, value in received.items() if value}
    if not all(isinstance(dig(stated, "usage", f"{name}_tokens"), int) for name in ("prompt", "completion", "total")):
        stated["usage"] = _usage(reply.usage)
    head = {"id": "chatcmpl-0", "created": 1, "model": model}
    return head | stated | {"object": "chat.completion", "choices": [first, *received["choices"][1:]]}


def _calls(reply: Reply, *, broken_calls: bool) -> list[JsonObject]:
    def function(call: ToolCall, sent_back: JsonObject) -> JsonObject:
        broken = broken_calls and call.problem
        arguments = (call.raw_arguments or "{") if broken else sent_back["function"]["arguments"]
        return {"name": call.name or sent_back["function"]["name"], "arguments": arguments}

    pairs = zip(reply.tool_calls, reply.message["tool_calls"], strict=True)
    return [sent_back | {"id": call.id, "function": function(call, sent_back)} for call, sent_back in pairs]


def _finish_reason(reply: Reply) -> str:
    if reply.refused:
        return "content_filter"
    if reply.cut_off or reply.overflowed:
        return "length"
    return "tool_calls" if reply.tool_calls else "stop"


def _usage(usage: Usage) -> JsonObject:
    """SDKs need numbers here. What is unknown stays so in the stored step."""
    prompt, completion = usage.input_tokens or 0, usage.output_tokens or 0
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens or 0},
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens or 0},
    }
