"""Reads a judge's reply. Whatever is in doubt is unreadable, and is asked again."""

import json
import re
from typing import Any

_FENCED = re.compile(r"^```(?:json)?[ \t]*\n(.*?)^```", re.DOTALL | re.MULTILINE | re.IGNORECASE)


def json_object(reply: str, answer: str) -> dict[str, Any] | None:
    """The one JSON object in a reply, bare, fenced or among words. Numbers stay as written."""
    fenced = _FENCED.findall(reply)
    for text in (reply, *(fenced if len(fenced) == 1 else ())):
        span = text[text.find("{") : text.rfind("}") + 1]
        if span != reply.strip() and span in answer:
            continue  # the judge is quoting a verdict that the answer wrote for itself
        try:
            found: dict[str, Any] = json.loads(span, strict=False, parse_float=str, object_pairs_hook=_without_twins)
        except (ValueError, RecursionError):
            continue
        return found
    return None


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if any(found[name] != value for name, value in pairs):
        raise ValueError("a key has two values")
    return found


def read_met(reply: dict[str, Any]) -> bool | None:
    met = reply.get("criteria_met")
    if isinstance(met, str):
        return {"true": True, "false": False}.get(met.strip().lower())
    return met if isinstance(met, bool) else None
