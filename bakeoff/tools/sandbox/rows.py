"""A query's rows as the JSON text that a model is shown."""

import json
import math
from collections.abc import Sequence
from decimal import Decimal

MAX_ROWS = 500
MAX_CHARACTERS = 190_000
_FEWEST_ROWS = 200  # long cells are shortened before the result is cut below this
_SHORTEST_CELL = 40
_NOTE_ROOM = 300

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def rows_text(columns: Sequence[str], fetched: Sequence[Sequence[object]]) -> str:
    """`fetched` holds one row more than MAX_ROWS if the query has more."""
    rows = [[_plain(value) for value in row] for row in fetched[:MAX_ROWS]]
    if len(rows) == len(fetched) and len(text := _encode({"columns": columns, "rows": rows})) <= MAX_CHARACTERS:
        return text
    room = MAX_CHARACTERS - _NOTE_ROOM - len(_encode(columns))
    if room < 0:
        raise OverflowError("The result has too many columns to show. Select fewer.")
    notes = []
    whole, shown, width = rows, _fitting(rows, room), room
    while len(shown) < min(len(rows), _FEWEST_ROWS) and width > _SHORTEST_CELL:
        width = max(width // 2, _SHORTEST_CELL)
        rows = [[_shortened(cell, width) for cell in row] for row in rows]
        shown = _fitting(rows, room)
    if rows != whole:
        notes.append(f"Any cell over {width} characters is cut, and ends in ….")
    if len(shown) < len(fetched):
        notes.append(f"Cut: only the first {len(shown)} rows are shown, and there are more. Aggregate or filter.")
    return _encode({"columns": columns, "rows": shown, "note": " ".join(notes)})


def _fitting(rows: list[list[object]], room: int) -> list[list[object]]:
    for count, row in enumerate(rows):
        room -= len(_encode(row)) + 1
        if room < 0:
            return rows[:count]
    return rows


def _shortened(cell: object, width: int) -> object:
    text = _encode(cell) if isinstance(cell, list | dict) else cell
    return text[:width] + "…" if isinstance(text, str) and len(text) > width else cell


def _plain(value: object) -> object:
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Decimal):
        if value == int(value):
            return int(value)
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return str(value)
