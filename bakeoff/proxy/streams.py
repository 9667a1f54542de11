"""A whole reply as the server-sent events of its protocol. Models are always called unstreamed, for an exact meter."""

from collections.abc import Iterator

from pydantic_core import to_json

from bakeoff.domain.agent import Api
from bakeoff.domain.trial import JsonObject
from bakeoff.gateway.json_fields import dig

KEEP_ALIVE = b": waiting\n\n"


def stream_of(api: Api, request: JsonObject, response: JsonObject) -> bytes:
    if api == "chat":
        chunks = _chat(response, with_usage=bool(dig(request, "stream_options", "include_usage")))
        return b"".join(b"data: %s\n\n" % to_json(chunk) for chunk in chunks) + b"data: [DONE]\n\n"
    if api == "messages":
        return b"".join(map(named_event, _messages(response)))
    events = enumerate(_responses(response))
    return b"".join(named_event(event | {"sequence_number": number}) for number, event in events)


def named_event(event: JsonObject) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (event["type"].encode(), to_json(event))


def _chat(response: JsonObject, *, with_usage: bool) -> Iterator[JsonObject]:
    head = {name: value for name, value in response.items() if name != "usage"} | {"object": "chat.completion.chunk"}
    for index, choice in enumerate(response["choices"]):
        delta = dict(choice.get("message") or {})
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [call | {"index": position} for position, call in enumerate(calls)]
        opening = {"index": index, "delta": delta, "logprobs": choice.get("logprobs"), "finish_reason": None}
        yield head | {"choices": [opening]}
        yield head | {"choices": [{"index": index, "delta": {}, "finish_reason": choice.get("finish_reason")}]}
    if with_usage:
        yield head | {"choices": [], "usage": response.get("usage")}


def _messages(response: JsonObject) -> Iterator[JsonObject]:
    ending = {name: response.get(name) for name in ("stop_reason", "stop_sequence", "stop_details", "container")}
    usage = response.get("usage") or {}
    opening: JsonObject = response | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 0}}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(response["content"]):
        emptied, deltas = _block_deltas(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | emptied}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def _block_deltas(block: JsonObject) -> tuple[JsonObject, list[JsonObject]]:
    """What a block starts without, and the deltas that bring it."""
    if block.get("type") == "text":
        return {"text": ""}, [{"type": "text_delta", "text": block["text"]}]
    if block.get("type") == "thinking":
        fields = ("thinking", "signature")
        return dict.fromkeys(fields, ""), [{"type": f"{name}_delta", name: block.get(name) or ""} for name in fields]
    if "input" in block:
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": to_json(block["input"]).decode()}]
    return {}, []


def _responses(response: JsonObject) -> Iterator[JsonObject]:
    opening: JsonObject = response | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": opening}
    yield {"type": "response.in_progress", "response": opening}
    for index, item in enumerate(response["output"]):
        emptied, events = _item_events(item)
        yield {"type": "response.output_item.added", "output_index": index, "item": item | emptied}
        yield from (event | {"output_index": index, "item_id": item.get("id")} for event in events)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    ending = "incomplete" if response.get("status") == "incomplete" else "completed"
    yield {"type": f"response.{ending}", "response": response}


def _item_events(item: JsonObject) -> tuple[JsonObject, list[JsonObject]]:
    """What an item starts without, and the events that bring it."""
    match item.get("type"):
        case "function_call":
            return {"arguments": ""}, _delta_events("function_call_arguments", "arguments", item, name=item.get("name"))
        case "custom_tool_call":
            return {"input": ""}, _delta_events("custom_tool_call_input", "input", item)
        case "message":
            return {"content": []}, list(_part_events(item.get("content") or [], "content"))
        case "reasoning":
            return {"summary": []}, list(_part_events(item.get("summary") or [], "summary"))
    return {}, []


def _part_events(parts: list[JsonObject], holder: str) -> Iterator[JsonObject]:
    kind = "content_part" if holder == "content" else "reasoning_summary_part"
    for index, part in enumerate(parts):
        place = {f"{holder}_index": index}
        field = "refusal" if part.get("type") == "refusal" else "text"
        stream = str(part.get("type")) if holder == "content" else "reasoning_summary_text"
        yield {"type": f"response.{kind}.added", "part": part | {field: ""}, **place}
        yield from _delta_events(stream, field, part, logprobs=[], **place)
        yield {"type": f"response.{kind}.done", "part": part, **place}


def _delta_events(stream: str, field: str, holder: JsonObject, **shared: object) -> list[JsonObject]:
    value = holder.get(field) or ""
    return [
        {"type": f"response.{stream}.delta", "delta": value, **shared},
        {"type": f"response.{stream}.done", field: value, **shared},
    ]
