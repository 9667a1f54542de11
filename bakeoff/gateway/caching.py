"""Asks Claude to cache the prompt. Other models cache by default, so without this Claude would look too expensive."""

import json
import re
from typing import Any

from pydantic_core import to_json

SWITCH = "enable_prompt_caching"  # the parameter that overrides the guess from a model's name
_CLAUDE = re.compile(r"claude|anthropic|(?<![a-z])(?:sonnet|opus|haiku)(?![a-z])", re.IGNORECASE)
# In a request's JSON. Quotes inside a prompt are escaped, so a prompt can't match.
_OWN_MARKS = re.compile(rb'"(?:cache_control|cache_control_injection_points|caching)":')
_MARK = {"cache_control": {"type": "ephemeral"}}


def is_claude(name: object) -> bool:
    return isinstance(name, str) and bool(_CLAUDE.search(name))


def has_own_marks(request: bytes) -> bool:
    return bool(_OWN_MARKS.search(request))


def marked_chat_request(request: bytes, host: str | None) -> bytes:
    """Vercel's gateway reads a mark on a message, and the others on a part of its content."""
    on_parts = not (host or "").endswith(".vercel.sh")
    return to_json(with_cache_marks(json.loads(request), on_parts=on_parts), ensure_ascii=True)


def with_cache_marks(request: dict[str, Any], *, on_parts: bool) -> dict[str, Any]:
    """Marks the system prompt, which cases share, and in a tool loop the end of this request and of the last.

    A write costs extra, so a conversation that no later step will read is not marked. The end of the last request is,
    since Anthropic looks back only 20 blocks from a mark.
    """
    messages = list(request["messages"])
    roles = [message.get("role") for message in messages]
    opening = next((at for at, role in enumerate(roles) if role not in ("system", "developer")), len(roles))
    ends = {opening}
    if request.get("tools"):
        ends |= {len(roles), max((at for at, role in enumerate(roles) if role == "assistant"), default=0)}
    for end in ends - {0}:
        messages[end - 1] = _marked(messages[end - 1], on_parts=on_parts)
    return request | {"messages": messages}


def _marked(message: dict[str, Any], *, on_parts: bool) -> dict[str, Any]:
    content = message.get("content")
    if not content:  # Anthropic refuses a mark on an empty text
        return message
    # It also refuses one inside a tool's result.
    if message.get("role") == "tool" or (isinstance(content, str) and not on_parts):
        return message | _MARK
    *earlier, last = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return message | {"content": [*earlier, last | _MARK]} if isinstance(last, dict) else message
