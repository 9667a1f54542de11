"""Checks and reads an agent's request in any of the three protocols, and adds a cache marker to it."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from bakeoff.domain.agent import Api
from bakeoff.domain.trial import JsonObject
from bakeoff.gateway.json_fields import dig

Role = Literal["system", "user", "assistant"]

_CHARACTERS_A_TOKEN = 4
# Only Anthropic's protocol has a flag for a tool's error. This is how the frameworks word one in OpenAI's.
_TOOL_ERROR = re.compile(r"\A(Error\b|An error occurred while (running|parsing))|Fix the errors and try again\.\Z")


class RequestError(Exception):
    """The proxy can't serve this request. It is the agent's fault or ours, and never the model's."""

    def __init__(self, message: str, status: int = 400, code: str = "invalid_request") -> None:
        super().__init__(message)
        self.status, self.code = status, code


class HistoryItem(NamedTuple):
    """One message of a request's history, or one tool's result."""

    role: Role | Literal["tool"]
    text: str
    call_id: str = ""
    failed: bool = False


def check_request(api: Api, body: Any) -> JsonObject:
    if not isinstance(body, dict):
        raise RequestError("The request's body must be a JSON object.")
    if not isinstance(body.get("model"), str) or not body["model"].strip():
        raise RequestError("The request names no model.")
    field = "messages" if api in ("chat", "messages") else "input"
    history = body.get(field)
    is_text = isinstance(history, str) and field == "input"
    is_list = isinstance(history, list) and (api == "embeddings" or all(isinstance(item, dict) for item in history))
    if not (is_text or is_list):
        raise RequestError(f"The request's `{field}` must be a list of messages.")
    return body


def read_history(api: Api, body: JsonObject) -> Iterator[HistoryItem]:
    if api == "embeddings":
        return
    if system := body.get("instructions" if api == "responses" else "system"):
        yield HistoryItem("system", text_of(system))
    for item in items_of(body) if api == "responses" else body["messages"]:
        role, content = item.get("role"), item.get("content")
        if role == "tool":
            yield _result(item.get("tool_call_id"), content)
        elif "output" in item and "call_id" in item:
            yield _result(item["call_id"], item["output"])
        elif role:
            for block in content if isinstance(content, list) else ():
                if dig(block, "type") == "tool_result":
                    yield _result(block.get("tool_use_id"), block.get("content"), block.get("is_error"))
            if text := text_of(content):
                yield HistoryItem(role if role in ("user", "assistant") else "system", text)


def items_of(body: JsonObject) -> list[JsonObject]:
    """The input of a Responses request, which may be given as text."""
    given = body["input"]
    return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)


def _result(call_id: object, content: Any, failed: object = None) -> HistoryItem:
    text = text_of(content)
    return HistoryItem("tool", text, str(call_id), bool(failed or _TOOL_ERROR.search(text)))


def text_of(content: Any) -> str:
    """An image or a file is named and not kept."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if not isinstance(content, dict):
        return "" if content is None else str(content)
    if isinstance(text := content.get("text", content.get("refusal")), str):
        return text
    kind = re.search(r"image|audio|file|document|video", str(content.get("type")))
    return f"[{kind[0]}]" if kind else ""


def tool_names(body: JsonObject) -> tuple[str, ...]:
    tools = body.get("tools")
    return tuple(
        str(dig(tool, "function", "name") or dig(tool, "name") or dig(tool, "type"))
        for tool in (tools if isinstance(tools, list) else ())
    )


def estimate_tokens(api: Api, body: JsonObject) -> int:
    """The same for every model, so that an agent which trims its history by the count treats them all alike."""
    characters = sum(len(entry.text) for entry in read_history(api, body)) + len(json.dumps(body.get("tools") or ""))
    return math.ceil(characters / _CHARACTERS_A_TOKEN)


def with_marker(api: Api, body: JsonObject, marker: str) -> JsonObject:
    """The request with a marker at the start of its system prompt, which keeps it out of other trials' caches."""
    if not marker or api == "embeddings":
        return body
    if api != "chat":
        field = "system" if api == "messages" else "instructions"
        return body | {field: _marked(body.get(field), marker)}
    messages = body["messages"]
    if dig(messages, 0, "role") in ("system", "developer"):
        first = messages[0] | {"content": _marked(messages[0].get("content"), marker)}
        return body | {"messages": [first, *messages[1:]]}
    return body | {"messages": [{"role": "system", "content": marker}, *messages]}


def _marked(prompt: Any, marker: str) -> Any:
    if isinstance(prompt, list):
        return [{"type": "text", "text": marker}, *prompt]
    return f"{marker}\n\n{prompt}" if prompt else marker
