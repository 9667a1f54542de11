"""Turns a user's file into text."""

import codecs
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from bakeoff.errors import InputError

# What editors and spreadsheets write, strictest first. An open guess takes short Western files for other alphabets.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_CHUNK = 1 << 20


def read_text(path: Path) -> str:
    """The file's text with no byte-order mark, and with every kind of line end as a newline."""
    with open_text(path) as file:
        return file.read()


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    try:
        with reading(path), path.open(encoding=encoding or _encoding_of(path)) as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError:
        raise _not_text(path) from None


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports a file that is missing or can't be opened."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None


def _encoding_of(path: Path) -> str:
    matches = from_bytes(_telling_lines(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    for encoding in _ENCODINGS:
        if any(encoding in match.could_be_from_charset for match in matches):
            return encoding
    raise _not_text(path)


def _telling_lines(path: Path) -> bytes:
    """The first chunk of whole lines that is not plain ASCII, so that a large file is never held in memory."""
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK) + file.readline():
            if not chunk.isascii():
                return chunk + file.read(-len(chunk) % 4 if chunk.startswith(codecs.BOM_UTF16_LE) else 0)
    return b""


def _not_text(path: Path) -> InputError:
    return InputError(f"{path}: this is not text in one known encoding. Save it as UTF-8.")
