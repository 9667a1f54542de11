"""What every tool is to the loop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

Arguments = dict[str, JsonValue]


class Output(NamedTuple):
    content: str
    seconds: float = 0
    failed: bool = False


def failure(message: str, seconds: float = 0) -> Output:
    """A mistake of the model's, worded so that it can mend it."""
    return Output(f"Error: {message}", seconds, failed=True)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, JsonValue]  # JSON Schema
    # Takes the trial's remaining seconds too. A fault that is not the model's raises UnfinishedError.
    run: Callable[[Arguments, float], Awaitable[Output]]
    source: str = ""  # a digest of a Python tool's file, for the harness's fingerprint

    @property
    def schema(self) -> dict[str, JsonValue]:
        function: JsonValue = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}
