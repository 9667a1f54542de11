"""OpenAI's Responses protocol, to and from the chat form. Its newer models take tools in no other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import dig

_Json = dict[str, Any]

ITEMS = "responses_items"  # where a message keeps its reasoning and texts, with a place for each call
# Reasoning goes back whole. Sent by id, it is refused in some orders of items, and lost when OpenAI's store expires.
STATELESS: _Json = {"store": False, "include": ["reasoning.encrypted_content"]}
_CALL = {"type": "function_call"}
_ENDS = {"max_output_tokens": "length", "content_filter": "content_filter"}


def not_strict(tools: list[_Json]) -> list[_Json]:
    """Here a tool is strict unless it says otherwise, and that makes its optional arguments required."""
    return [
        tool | {"function": {"strict": False, **tool["function"]}} if "function" in tool else tool for tool in tools
    ]


def responses_request(chat: _Json) -> _Json:
    request = dict(chat)
    request["input"] = [item for message in request.pop("messages") for item in _items(message)]
    if "tools" in request:
        request["tools"] = [_flat(tool, "function") for tool in not_strict(request["tools"])]
    if "tool_choice" in request:
        request["tool_choice"] = _flat(request["tool_choice"], "function")
    for name in ("max_tokens", "max_completion_tokens"):
        if name in request:
            request["max_output_tokens"] = request.pop(name)
    moves = (("reasoning_effort", "reasoning", "effort"), ("verbosity", "text", "verbosity"))
    for name, group, inner in (*moves, ("response_format", "text", "format")):
        if name in request:
            request[group] = {**(request.get(group) or {}), inner: _flat(request.pop(name), "json_schema")}
    return request


def as_completion(exchange: Exchange) -> Exchange:
    """Adds `choices` in the chat form. A body that is not a finished response is returned as it is."""
    body = exchange.body
    if dig(body, "status") not in ("completed", "incomplete") or not isinstance(body.get("output"), list):
        return exchange
    output = [item for item in body["output"] if dig(item, "type") in ("reasoning", "message", "function_call")]
    calls = [
        {"id": item.get("call_id"), "function": {"name": item.get("name"), "arguments": item.get("arguments")}}
        for item in output
        if item["type"] == "function_call"
    ]
    message = {
        "role": "assistant",
        "content": answer_text(output),
        "refusal": _joined(output, "refusal") or None,
        "tool_calls": calls,
        "provider_specific_fields": {ITEMS: [_CALL if item["type"] == "function_call" else item for item in output]},
    }
    end = _ENDS.get(str(dig(body, "incomplete_details", "reason")), "tool_calls" if calls else "stop")
    return replace(exchange, body={**body, "choices": [{"message": message, "finish_reason": end}]})


def answer_text(output: list[Any]) -> str:
    """Commentary is a model's progress note. It is kept beside a tool call, and left out of a final answer."""
    if not any(dig(item, "type") == "function_call" for item in output):
        output = [item for item in output if dig(item, "phase") != "commentary"]
    return _joined(output, "text")


def refusal_in(output: list[Any]) -> Any:
    return next(filter(None, (dig(item, "content", 0, "refusal") for item in output)), None)


def _joined(output: list[Any], field: str) -> str:
    contents = [item.get("content") for item in output if dig(item, "type") == "message"]
    texts = ["".join(str(dig(part, field) or "") for part in parts) for parts in contents if isinstance(parts, list)]
    return "\n\n".join(filter(None, texts))


def _items(message: _Json) -> Iterator[_Json]:
    role, content = message.get("role"), message.get("content")
    if isinstance(content, list):
        content = [_part(part, "output_text" if role == "assistant" else "input_text") for part in content]
    if role == "tool":
        yield {"type": "function_call_output", "call_id": message.get("tool_call_id"), "output": content}
        return
    # A call goes back as the history has it, under its unique id and with arguments that are JSON.
    calls = [{**_CALL, "call_id": call["id"], **call["function"]} for call in message.get("tool_calls") or ()]
    said = [{"type": "message", "role": role, "content": content}] if content else []
    for item in dig(message, "provider_specific_fields", ITEMS) or said:
        if item != _CALL:
            yield {name: value for name, value in item.items() if value is not None}
        elif calls:
            yield calls.pop(0)
    yield from calls


def _part(part: Any, text_type: str) -> Any:
    if dig(part, "type") == "image_url":
        return {"type": "input_image", "image_url": dig(part, "image_url", "url")}
    return part | {"type": text_type} if dig(part, "type") == "text" else part


def _flat(value: Any, inner: str) -> Any:
    """From chat's {"type": "function", "function": {…}} to Responses' {"type": "function", …}."""
    return {"type": value.get("type"), **value[inner]} if isinstance(dig(value, inner), dict) else value
