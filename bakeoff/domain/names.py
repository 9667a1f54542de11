"""Unicode has two spellings of `é`, and which one a name has depends on where it was typed. Both are one name."""

import unicodedata
from collections.abc import Collection


def nfc(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def spelled_as(name: str, known: Collection[str]) -> str:
    """The name as `known` spells it, or else as it is."""
    return name if name in known else next((other for other in known if nfc(other) == nfc(name)), name)
