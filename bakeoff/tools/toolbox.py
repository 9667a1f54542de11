"""The tools of one task, and the answer to any call that a model makes."""

from collections.abc import Sequence

from bakeoff.domain.trial import ToolCall
from bakeoff.tools.tool import Output, Tool, failure


class Toolbox:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self.schemas = tuple(tool.schema for tool in tools)
        self.sources = [tool.source for tool in tools]

    async def run(self, call: ToolCall, seconds_left: float) -> Output:
        tool = self._tools.get(call.name)
        if tool is None:
            instead = f"The tools are: {', '.join(self._tools)}." if self._tools else "Answer without tools."
            unknown = f'There is no tool named "{call.name[:100]}".'
            return failure(f"{call.problem if call.problem and not call.name else unknown} {instead}")
        if call.problem:
            required = tool.parameters.get("required")
            keys = f" with the keys {', '.join(map(str, required))}" if required and isinstance(required, list) else ""
            return failure(f"{call.problem} Call {tool.name} again with a JSON object{keys}.")
        return await tool.run(call.arguments, seconds_left)
