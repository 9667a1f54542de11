"""The conversations in production logs: OpenAI's request format, and OpenTelemetry's GenAI spans."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

_QUERY = re.compile(r"(?is)(?:\s|\(|--[^\n]*+)*+(?:select\b.*\bfrom\b|with\b.*\bselect\b|from\b.*\bselect\b)")
_NESTING = ("resourceSpans", "scopeSpans", "spans", "resourceLogs", "scopeLogs", "logRecords", "events")
_INDEXED = re.compile(r"gen_ai\.(prompt|completion)\.(\d+)\.(role|content|tool_calls\.\d+\.arguments)")
_ROLES = {"developer": "system", "human": "user", "model": "assistant", "ai": "assistant"}
_TEXT = ("text", "input_text", "output_text")
_CALLS = ("tool_call", "function_call", "tool_use")
_NON_MEDIA_PARTS = (*_CALLS, "tool_call_response", "tool_result", "reasoning", "thinking", "refusal")


class LoggedMessage(NamedTuple):
    role: str
    text: str
    queries: tuple[str, ...] = ()  # the SQL in its tool calls
    has_media: bool = False


class Conversation(NamedTuple):
    model: str | None
    messages: list[LoggedMessage]  # with the reply, if it was logged


def conversations(record: Any) -> Iterator[Conversation]:
    """None from a record of another kind, such as the span of a database call."""
    if not isinstance(record, dict):
        return
    for key in _NESTING:
        for inner in record.get(key) or ():
            yield from conversations(inner)
    found = _from_span(_attributes(record["attributes"])) if "attributes" in record else _from_request(record)
    if found.messages:
        yield found


def _from_request(record: Any) -> Conversation:
    """Chat Completions or Responses: the request alone, beside its response, or as a line of a batch."""
    request = _parsed(record.get("request") or record.get("body") or record)
    request = request.get("body", request)
    asked = request.get("messages") or request.get("input") or []
    response = _parsed(record.get("response") or record)
    if isinstance(response, str):
        replies = [{"role": "assistant", "content": response}]
    else:
        response = response.get("body", response)
        replies = [choice["message"] for choice in (response.get("choices") or [])[:1]] or response.get("output") or []
    system = [{"role": "system", "content": request["instructions"]}] if request.get("instructions") else []
    messages = [*system, *_as_messages(asked, "user"), *_as_messages(replies, "assistant")] if asked else []
    return Conversation(request.get("model"), list(map(_message, messages)))


def _from_span(attributes: Mapping[str, Any]) -> Conversation:
    system = _parsed(attributes.get("gen_ai.system_instructions"))
    messages = [{"role": "system", "content": system}] if system else []
    for key, role in (("gen_ai.input.messages", "user"), ("gen_ai.output.messages", "assistant")):
        if isinstance(listed := _parsed(attributes.get(key)), list):  # not if a limit on length has cut it
            messages += _as_messages(listed, role)
        elif listed or role == "user":
            break
    # Earlier instrumentations spread the messages over numbered attributes.
    numbered: dict[tuple[bool, int], dict[str, Any]] = {}
    for key, value in attributes.items():
        if match := _INDEXED.fullmatch(key):
            message = numbered.setdefault((match[1] == "completion", int(match[2])), {"tool_calls": []})
            if match[3] in ("role", "content"):
                message[match[3]] = value
            else:
                message["tool_calls"].append({"arguments": value})
    messages = [numbered[place] for place in sorted(numbered)] or messages
    return Conversation(attributes.get("gen_ai.request.model"), list(map(_message, messages)))


def _attributes(written: Any) -> Mapping[str, Any]:
    """OTLP lists them, each value under the name of its type; the console exporter maps them."""

    def plain(value: Any) -> Any:
        if "arrayValue" in value:
            return [plain(item) for item in value["arrayValue"].get("values", ())]
        if "kvlistValue" in value:
            return _attributes(value["kvlistValue"].get("values", []))
        return next(iter(value.values()), None)

    return {each["key"]: plain(each["value"]) for each in written} if isinstance(written, list) else written or {}


def _as_messages(value: Any, role: str) -> list[Any]:
    return [{"role": role, "content": value}] if isinstance(value, str) else list(value)


def _message(message: Any) -> LoggedMessage:
    content = message.get("parts") or message.get("content") or []
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    text = "\n".join(part.get("text") or part.get("content") or "" for part in parts if part.get("type") in _TEXT)
    calls = [call.get("function", call) for call in message.get("tool_calls") or ()]
    calls += [part for part in (*parts, message) if part.get("type") in _CALLS]
    arguments = (_parsed(call.get("arguments") or call.get("input")) for call in calls)
    values = (value for each in arguments for value in (each.values() if isinstance(each, dict) else [each]))
    queries = tuple(value.strip() for value in values if isinstance(value, str) and _QUERY.match(value))
    role = message.get("role") or ("assistant" if calls else "tool")
    has_media = any(part.get("type") not in (*_TEXT, *_NON_MEDIA_PARTS) for part in parts)
    if role == "user" and not (text.strip() or has_media):
        role = "tool"  # some protocols send a tool's result as the user
    # A logger that cuts text short can leave half of an emoji, which no file can hold.
    return LoggedMessage(_ROLES.get(role, role), text.strip().encode(errors="ignore").decode(), queries, has_media)


def _parsed(value: Any) -> Any:
    """Logs often hold JSON as text."""
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value
