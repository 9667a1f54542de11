"""What every noun shares."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict

# Dates and times are ISO text, and a number is always finite.
Cell = str | bool | int | float | None


class Frozen(BaseModel):
    # Validators are built on first use, so that a command pays only for the nouns it reads.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def digest(value: object) -> str:
    """SHA-256 of a JSON value, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
