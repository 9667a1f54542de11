"""Sends a turn's blocks back to Claude in their original order. LiteLLM would sort them: thinking, text, calls."""

from collections.abc import Iterator
from typing import Any

from bakeoff.gateway.json_fields import dig

_Json = dict[str, Any]

_FIELD = "block_order"
_RANKS = {"thinking": 0, "redacted_thinking": 0, "text": 1, "tool_use": 2}
_CALL = {"type": "tool_use"}  # a place for a call, which goes back as the history has it, under its unique id


def note_order(message: _Json, body: Any) -> None:
    """Keeps the blocks in the message, and so in the stored step, if LiteLLM would not send them back the same."""
    blocks = dig(body, "content")
    if isinstance(of_bedrock := dig(body, "output", "message", "content"), list):
        blocks = list(map(_from_bedrock, of_bedrock))
    if not isinstance(blocks, list) or not any(dig(block, "signature") or dig(block, "data") for block in blocks):
        return
    kept = [block for block in blocks if dig(block, "type") != "text" or str(block.get("text") or "").strip()]
    ranks = [_RANKS.get(str(dig(block, "type")), -1) for block in kept]
    if -1 not in ranks and (ranks != sorted(ranks) or ranks.count(_RANKS["text"]) > 1):
        order = [_CALL if block["type"] == "tool_use" else block for block in kept]
        message["provider_specific_fields"] = {**(message.get("provider_specific_fields") or {}), _FIELD: order}


def in_order(messages: list[_Json]) -> Iterator[_Json]:
    """Splits each turn that has a noted order into a message for each block. LiteLLM joins them in that order."""
    for message in messages:
        order, calls = dig(message, "provider_specific_fields", _FIELD), list(message.get("tool_calls") or ())
        if not order or len(calls) != order.count(_CALL):
            yield message
            continue
        for block in order:
            part = {"role": "assistant", "content": block.get("text")}
            if block == _CALL:
                yield part | {"tool_calls": [calls.pop(0)]}
            else:
                yield part if block["type"] == "text" else part | {"thinking_blocks": [block]}


def as_bedrock_takes_them(blocks: list[_Json]) -> list[_Json]:
    """In place of LiteLLM's sorting. Bedrock only refuses text after a call, and the thinking must not move."""
    first = next((at for at, block in enumerate(blocks) if "toolUse" in block), len(blocks))
    return blocks[:first] + sorted(blocks[first:], key=lambda block: "text" not in block)


def _from_bedrock(block: Any) -> Any:
    if thought := dig(block, "reasoningContent", "reasoningText"):
        return {"type": "thinking", "thinking": dig(thought, "text") or "", "signature": dig(thought, "signature")}
    if hidden := dig(block, "reasoningContent", "redactedContent"):
        return {"type": "redacted_thinking", "data": hidden}
    return _CALL if dig(block, "toolUse") else {"type": "text", "text": dig(block, "text")}
