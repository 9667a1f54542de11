"""The interface of a tool: its schema, the state that it runs on, and what it returns."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import JsonValue

from bakeoff.domain.trial import ToolCall, Write

Arguments = dict[str, JsonValue]


@dataclass
class Environment:
    """The state behind one trial's tools. It is rebuilt from the trial's stored calls, and never saved."""

    writes: list[Write] = field(default_factory=list)  # the trial's tables are the task's, after these
    calls: list[ToolCall] = field(default_factory=list)  # replayed to a `fresh` MCP server after a resume
    servers: dict[object, Any] = field(default_factory=dict)  # the tools of each `fresh` MCP server that it started
    opened: AsyncExitStack = field(default_factory=AsyncExitStack)  # closed when the trial ends

    def add(self, call: ToolCall, writes: tuple[Write, ...]) -> None:
        """A call that was just made, or one that was stored before a resume."""
        self.calls.append(call)
        self.writes += writes


class Output(NamedTuple):
    content: str
    seconds: float = 0
    failed: bool = False
    writes: tuple[Write, ...] = ()


def failure(message: str, seconds: float = 0) -> Output:
    """A mistake of the model's, worded so that it can mend it."""
    return Output(f"Error: {message}", seconds, failed=True)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, JsonValue]  # JSON Schema
    # Takes the trial's remaining seconds and its state too. A fault that is not the model's raises UnfinishedError.
    run: Callable[[Arguments, float, Environment], Awaitable[Output]]
    source: str = ""  # its SQL, or a digest of its Python file, for the harness's fingerprint

    @property
    def schema(self) -> dict[str, JsonValue]:
        function: JsonValue = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}


class Toolbox:
    """The tools of one task. It answers any call that a model makes, even a malformed one."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self.names = tuple(self._tools)
        self.schemas = tuple(tool.schema for tool in tools)
        self.sources = [tool.source for tool in tools]

    async def run(self, call: ToolCall, seconds_left: float, environment: Environment) -> Output:
        tool = self._tools.get(call.name)
        if tool is None:
            instead = f"The tools are: {', '.join(self._tools)}." if self._tools else "Answer without tools."
            unknown = f'There is no tool named "{call.name[:100]}".'
            return failure(f"{call.problem if call.problem and not call.name else unknown} {instead}")
        if call.problem:
            required = tool.parameters.get("required")
            keys = f" with the keys {', '.join(map(str, required))}" if required and isinstance(required, list) else ""
            return failure(f"{call.problem} Call {tool.name} again with a JSON object{keys}.")
        return await tool.run(call.arguments, seconds_left, environment)
