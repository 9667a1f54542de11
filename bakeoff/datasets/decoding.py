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
_NOT_UNICODE = (
    "its encoding is not UTF-8, so it is read as Windows-1252. That garbles text in any other, such as Windows-1251 "
    "(Cyrillic). Save it as UTF-8."
)


class TextFile(io.TextIOWrapper):
    """A file's lines, with no byte-order mark, and with every kind of line end as a newline."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        with reporting_file_errors(path):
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
            tried = encoding or "UTF-8, UTF-16 or Windows-1252"
            raise InputError(f"{path}: this is not text in the encoding {tried}. Save it as UTF-8.")
        super().__init__(io.BytesIO(match.output()), encoding="utf-8")
        self.notes = [_NOT_UNICODE] if match.encoding == "cp1252" and not encoding else []


def read_text(path: Path) -> str:
    return TextFile(path).read()


@contextmanager
def reporting_file_errors(path: Path) -> Iterator[None]:
    """Reports a file that is missing or can't be opened."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
