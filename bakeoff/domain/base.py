"""The base class of stored values, and their fingerprints."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

# Dates and times are ISO text, and a number is always finite.
Cell = str | bool | int | float | None


class Frozen(BaseModel):
    # Validators are built on first use, so that a command pays only for the classes that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def omitted_if(default: object) -> Any:
    """A field that is left out of dumps while it has this default, so that adding it changes no fingerprint."""
    return Field(default=default, exclude_if=lambda value: value == default)


def digest(value: object) -> str:
    """SHA-256 of a JSON value, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
