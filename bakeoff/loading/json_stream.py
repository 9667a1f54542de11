"""The JSON values in a log: one document, one a line, or several in a row."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bakeoff.datasets.decoding import read_text
from bakeoff.errors import InputError
from bakeoff.loading.document import refuse_larger

MAX_BYTES = 1_000_000_000

_START = re.compile(r"\S")
_NEXT_RECORD = re.compile(r"^\{", re.MULTILINE)


def json_records(path: Path, warnings: list[str]) -> Iterator[Any]:
    """A list at the top gives its items. A broken record, as when a log was cut short, is skipped with a warning."""
    refuse_larger(path, MAX_BYTES)
    text, decoder = read_text(path), json.JSONDecoder()
    whole, broken = 0, []
    start = _START.search(text)
    while start:
        # An error counts the lines before it, so the decoder gets this record alone where that is possible.
        following = _NEXT_RECORD.search(text, start.end()) if start[0] != "[" else None
        try:
            value, length = decoder.raw_decode(text[start.start() : following.start() if following else None])
        except (ValueError, RecursionError):
            broken.append(start.start())
            start = following
            continue
        whole += 1
        yield from value if isinstance(value, list) else [value]
        start = _START.search(text, start.start() + length)
    if broken:
        place = f"{path}, line {text.count(chr(10), 0, broken[0]) + 1}"
        if not whole:
            raise InputError(f"{place}: this is not valid JSON, or it is cut short. Export the file again.")
        more = f", as were {len(broken) - 1:,} more" * (len(broken) > 1)
        warnings.append(f"{place}: this record is not valid JSON and was skipped{more}.")
