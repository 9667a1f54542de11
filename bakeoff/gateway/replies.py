"""Turns a completion, however odd, into a Reply whose message a strict provider accepts back."""

import itertools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bakeoff.domain.reasoning import strip_reasoning
from bakeoff.domain.trial import Reply, ToolCall, Usage
from bakeoff.errors import UnfinishedError
from bakeoff.gateway.finish_reasons import finish_of, stated_reasons
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import TooDeepError, dig, fields_of, storable

_Redact = Callable[[str], str]

# Where providers and LiteLLM put reasoning and its signatures. All else is left out: some reject their own extras.
_SIGNED = ("extra_content", "provider_specific_fields", "thought_signature")
_REASONING = ("reasoning", "reasoning_content", "reasoning_details", "reasoning_items", "thinking_blocks", *_SIGNED)
_KEPT_ARGUMENT_CHARACTERS = 2000
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
# Stands for a call that Gemini could not parse and left out. The signature is Google's for a call that it did not sign.
_LOST_CALL = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
_LOST_CALL_PROBLEM = "Your tool call was malformed, so nothing was run. A call needs a tool's name and one JSON object."


def is_completion(body: Any) -> bool:
    choice = dig(body, "choices", 0)
    message = dig(choice, "message")
    if not isinstance(message, dict):
        return finish_of(choice) not in (None, "failure")
    # With neither content nor a finish reason, the provider broke off.
    reason = choice.get("finish_reason")
    if reason and isinstance(reason, str):
        return True
    return any(message.get(name) for name in ("content", "tool_calls", "refusal")) or finish_of(choice) is not None


def read_reply(exchange: Exchange, history: Sequence[Mapping[str, Any]], usage: Usage, redact: _Redact) -> Reply:
    choice = exchange.body["choices"][0]
    received, finish = fields_of(dig(choice, "message")), finish_of(choice)
    try:
        content = storable(received.get("content"), redact)
        calls, sent_back = _read_calls(received, history, redact)
        reasoning = _kept(received, _REASONING, redact)
    except TooDeepError as error:
        raise UnfinishedError(f"The reply can't be kept: {error}.") from None
    if finish == "malformed_call" and not calls:
        is_geminis = re.search("function_call|unexpected", stated_reasons(choice), re.IGNORECASE)
        stand_in = _LOST_CALL if is_geminis else {}  # others refuse a field that they don't know
        [lost], sent_back = _read_calls({"tool_calls": [stand_in]}, history, redact)
        raw = _shortened(choice.get("finish_message"), redact)
        calls = [lost.model_copy(update={"problem": _LOST_CALL_PROBLEM, "raw_arguments": raw})]
    text = _text_of(content)
    refusal = _refusal_of(received, content, redact)
    # A list goes back as it came only if it holds reasoning.
    reasons = isinstance(content, list) and any(dig(part, "thinking") or dig(part, "data") for part in content)
    message = {"role": "assistant", "content": content if reasons else text or refusal, **reasoning}
    if calls:
        message.update(tool_calls=sent_back, content=message["content"] if reasons or text.strip() else None)
    return Reply(
        text=strip_reasoning(text) or refusal,
        tool_calls=tuple(calls),
        message=message,
        refused=bool(refusal) or finish == "refusal",
        cut_off=finish == "cut_off",
        overflowed=finish == "overflow",
        usage=usage,
        seconds=exchange.seconds,
    )


def _shortened(arguments: Any, redact: _Redact) -> str | None:
    return redact(arguments)[:_KEPT_ARGUMENT_CHARACTERS] if isinstance(arguments, str) else None


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(map(_text_of, content))
    if isinstance(content, dict):
        is_text = content.get("type") in ("text", "output_text", None) and not content.get("thought")
        return _text_of(content.get("text", content.get("value"))) if is_text else ""
    return "" if content is None else str(content)


def _refusal_of(received: dict[str, Any], content: Any, redact: _Redact) -> str:
    holders = [received, received.get("provider_specific_fields"), *(content if isinstance(content, list) else ())]
    stated = [refusal for holder in holders if isinstance(refusal := dig(holder, "refusal"), str)]
    return redact("".join(stated).strip()) if stated else ""


def _kept(received: dict[str, Any], names: Sequence[str], redact: _Redact) -> dict[str, Any]:
    kept = {name: storable(value, redact) for name in names if (value := received.get(name))}
    if "reasoning_content" in names and received.get("reasoning_content") == "":
        kept["reasoning_content"] = ""  # DeepSeek wants the field back even when it is empty
    moved = kept.pop("provider_specific_fields", None)
    if isinstance(moved, dict):
        if details := moved.pop("reasoning_details", None):  # LiteLLM moves it here, where no gateway looks
            kept.setdefault("reasoning_details", details)
        if moved := {name: value for name, value in moved.items() if value}:
            kept["provider_specific_fields"] = moved
    return kept


def _read_calls(
    received: dict[str, Any], history: Sequence[Mapping[str, Any]], redact: _Redact
) -> tuple[list[ToolCall], list[dict[str, Any]]]:
    """The calls to make, and the same as they go back in the history."""
    stated = received.get("tool_calls") or received.get("function_call")
    if not stated:
        return [], []
    taken = {call["id"] for message in history for call in message.get("tool_calls") or ()}
    # Nine letters and digits: the only form that Mistral takes.
    spare_ids = (f"call{number:05}" for number in itertools.count(len(taken)))
    calls, sent_back = [], []
    for each in map(fields_of, stated if isinstance(stated, list) else [stated]):
        call_id = each.get("id")
        call_id = redact(call_id) if isinstance(call_id, str) else ""
        while not call_id.strip() or call_id in taken:
            call_id = next(spare_ids)
        taken.add(call_id)
        function = fields_of(each.get("function") or each)
        name = function.get("name")
        name = redact(name)[:200] if isinstance(name, str) else ""
        call, arguments = _read_call(call_id, name, function.get("arguments"), redact)
        calls.append(call)
        sent = {"name": _NOT_IN_A_NAME.sub("_", name)[:64] or "unnamed", "arguments": arguments}
        sent_back.append({"id": call_id, "type": "function", "function": sent, **_kept(each, _SIGNED, redact)})
    return calls, sent_back


def _read_call(call_id: str, name: str, stated: Any, redact: _Redact) -> tuple[ToolCall, str]:
    """The call, and its arguments as the text of a JSON object."""
    try:
        parsed = json.loads(stated.strip() or "null") if isinstance(stated, str) else stated
        arguments = {} if parsed is None else storable(parsed, redact)
        if not isinstance(arguments, dict):
            raise ValueError("it is not an object")
    except (ValueError, RecursionError) as error:
        reason = TooDeepError() if isinstance(error, RecursionError) else error
        problem = f"The arguments could not be read as JSON: {reason}. Call the tool again with one JSON object."
        raw = _shortened(stated, redact)
        return ToolCall(id=call_id, name=name, arguments={}, problem=problem, raw_arguments=raw), "{}"
    unchanged = isinstance(stated, str) and arguments == parsed and redact(stated) == stated
    text = stated if unchanged else json.dumps(arguments, ensure_ascii=False)
    return ToolCall(id=call_id, name=name, arguments=arguments), text
