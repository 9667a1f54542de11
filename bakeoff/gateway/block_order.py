"""Anthropic wants a turn's blocks back as they came. LiteLLM sorts them: thinking, then one text, then the calls."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from bakeoff.gateway.values import dig

_FIELD = "block_order"
_RANKS = {"thinking": 0, "redacted_thinking": 0, "text": 1, "tool_use": 2}
_CALL = {"type": "tool_use"}  # a place for a call, which goes back as the history has it, under its unique id

Orders = dict[str, list[dict[str, Any]]]  # by the turn's first signature


def note_order(message: dict[str, Any], blocks: Any) -> None:
    """Keeps the blocks in the message, and so in the stored step, if LiteLLM would not send them back the same."""
    if not isinstance(blocks, list) or not _signature(blocks):
        return
    kept = [block for block in blocks if dig(block, "type") != "text" or str(block.get("text") or "").strip()]
    ranks = [_RANKS.get(str(dig(block, "type")), -1) for block in kept]
    if -1 not in ranks and (ranks != sorted(ranks) or ranks.count(_RANKS["text"]) > 1):
        order = [_CALL if block["type"] == "tool_use" else block for block in kept]
        message["provider_specific_fields"] = {**(message.get("provider_specific_fields") or {}), _FIELD: order}


def noted_orders(messages: Sequence[Mapping[str, Any]]) -> Orders:
    orders = (dig(message, "provider_specific_fields", _FIELD) for message in messages)
    return {_signature(order): order for order in orders if order}


def in_order(request: bytes, orders: Orders) -> bytes:
    """LiteLLM's request, with those turns put back as they came."""
    body = json.loads(request)
    for turn in body.get("messages", ()):
        blocks = turn["content"]
        if isinstance(blocks, list) and (order := orders.get(_signature(blocks))):
            calls = [block for block in blocks if block["type"] == "tool_use"]
            if len(calls) == order.count(_CALL):
                turn["content"] = [calls.pop(0) if block == _CALL else block for block in order]
                # A mark for the prompt cache must not be lost with the text that bore it.
                if mark := next((b["cache_control"] for b in blocks if "text" in b and "cache_control" in b), None):
                    turn["content"][-1] = {**turn["content"][-1], "cache_control": mark}
    return json.dumps(body).encode()


def _signature(blocks: list[Any]) -> str:
    signatures = (dig(block, "signature") or dig(block, "data") for block in blocks)
    return next((signature for signature in signatures if isinstance(signature, str)), "")
