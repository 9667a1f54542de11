"""The rows of LiteLLM's price file, each parsed when it is asked for. A run needs a few of its thousands."""

import json
import mmap
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

Row = dict[str, Any]

_FILE = "litellm/model_prices_and_context_window_backup.json"
_LONGEST_ROW = 2**18  # bytes


class PriceRows(Mapping[str, Row]):
    def __init__(self) -> None:
        with Path(str(distribution("litellm").locate_file(_FILE))).open("rb") as file:
            self._json = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._starts: dict[str, int] = {}
        previous = depth = 0
        while (brace := self._json.find(b"{", previous)) >= 0:
            before = self._json[previous:brace]
            depth += 1 - before.count(b"}")  # the few braces inside its strings come in pairs
            if depth == 2:
                self._starts[before.rsplit(b'"', 2)[1].decode()] = brace
            previous = brace + 1

    def __getitem__(self, name: str) -> Row:
        start = self._starts[name]
        row: Row = json.JSONDecoder().raw_decode(self._json[start : start + _LONGEST_ROW].decode(errors="replace"))[0]
        return self.get(row["alias_of"], {}) if "alias_of" in row else row

    def __iter__(self) -> Iterator[str]:
        return iter(self._starts)

    def __len__(self) -> int:
        return len(self._starts)
