"""Turns a user's file into text."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_path

from bakeoff.errors import InputError

# What editors and spreadsheets write. An open guess takes short Western files for other alphabets.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


class Text(io.TextIOWrapper):
    """A file's lines, with no byte-order mark, and with every kind of line end as a newline."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        with reading(path):
            # With nothing to score, the first encoding that fits wins. Scoring takes a UTF-8 "£5" for Windows-1252.
            match = from_path(
                path,
                cp_isolation=[encoding] if encoding else _ENCODINGS,
                steps=1,
                chunk_size=1,
                threshold=math.inf,
                preemptive_behaviour=False,
            ).best()
        if match is None:
            raise InputError(f"{path}: this is not text in {encoding or 'one known encoding'}. Save it as UTF-8.")
        super().__init__(io.BytesIO(match.output()), encoding="utf-8")
        self.saved_as = match.encoding


def read_text(path: Path) -> str:
    return Text(path).read()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports a file that is missing or can't be opened."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
