"""Extracts the provider's own text from an error, without echoed prompts or output, which could match any pattern."""

import re
from collections.abc import Iterator
from typing import Any

MAX_CHARACTERS = 20_000
_MAX_LEVELS = 8
_OWN_FIELD = re.compile(
    r"_*(err(or)?|status|inner)?_?(errors?|message|msg|details?|description|title|reason|cause|code|type|status)"
    r"|param|loc|metadata|raw|violations|quotaId|base_resp",
    re.IGNORECASE,
)
# Where an echo starts inside a message, as when a gateway quotes a whole error body.
_ECHO = re.compile(
    r"""["'](failed_generation|flagged_input|input)\\*["']\s*:|\b(input_value|raw)=|attempted to call tool"""
)


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def provider_text(error: Any) -> str:
    """A line for each message or label."""
    return "\n".join(_lines(error, _MAX_LEVELS))[:MAX_CHARACTERS]


def _lines(value: Any, levels: int) -> Iterator[str]:
    if isinstance(value, str):
        yield " ".join(_ECHO.split(value[:MAX_CHARACTERS], maxsplit=1)[0].split())
    elif levels and isinstance(value, dict):
        yield from _lines([item for name, item in value.items() if _OWN_FIELD.fullmatch(name)], levels)
    elif levels and isinstance(value, list):
        for item in value:
            yield from _lines(item, levels - 1)
