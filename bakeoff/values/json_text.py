"""JSON as models write it: bare, in a code fence, or among words."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_OPENING = re.compile(r'\{\s*["}]|\[')
_FENCE = re.compile(r"\A```\w*\s|```\Z")
_MOST_TRIES = 500  # each may read to the end of the text, so their number bounds the time


def json_values(text: str) -> list[Any]:
    """The whole text's value; or else each outermost object and list that stands in it."""
    decoder = json.JSONDecoder(object_pairs_hook=_refuse_conflicting_keys)
    with suppress(ValueError, RecursionError):
        return [decoder.decode(_FENCE.sub("", text.strip()))]
    return [value for value, _ in embedded_json(text, decoder)]


def embedded_json(text: str, decoder: json.JSONDecoder) -> Iterator[tuple[Any, str]]:
    """Each outermost value, with its text. Values inside a broken one are skipped."""
    position = 0
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, position)):
            return
        try:
            value, position = decoder.raw_decode(text, opening.start())
            yield value, text[opening.start() : position]
        except (ValueError, RecursionError) as error:
            position = max(opening.start() + 1, getattr(error, "pos", 0))


def lenient_decoder() -> json.JSONDecoder:
    """Takes line breaks inside strings, and keeps decimals as they are written."""
    return json.JSONDecoder(strict=False, parse_float=str, object_pairs_hook=_refuse_conflicting_keys)


def _refuse_conflicting_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if any(found[name] != value for name, value in pairs):
        raise ValueError("a key has two values")
    return found
