"""The tools that a task brings: its MCP servers' and its Python functions."""

import dataclasses
import importlib.util
import sys
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, redirect_stdout
from pathlib import Path

from bakeoff.domain.task import McpServer, Task
from bakeoff.errors import InputError
from bakeoff.tools.functions import FunctionFiles
from bakeoff.tools.tool import Arguments, Output, Tool

MAX_RESULT = 190_000


class OwnTools:
    """Whatever it starts is stopped by `stack`."""

    def __init__(self, stack: AsyncExitStack, env: Mapping[str, str], redact: Callable[[str], str]) -> None:
        self._stack, self._env, self._redact = stack, env, redact
        self._files = FunctionFiles()

    async def of(self, task: Task) -> list[Tool]:
        tools = []
        for entry in task.tools:
            if isinstance(entry, McpServer):
                tools += await self._served(entry, task)
            else:
                if sys.stdout is not sys.stderr:  # a tool's print() is no part of the run's result
                    self._stack.enter_context(redirect_stdout(sys.stderr))
                tools.append(self._files.tool(Path(task.folder, entry.file), entry.function))
        return [self._tidied(tool) for tool in tools]

    async def _served(self, server: McpServer, task: Task) -> list[Tool]:
        if importlib.util.find_spec("mcp") is None:
            raise InputError(
                f"{task.source} has MCP tools, which need an extra. In a clone of bakeoff: uv tool install '.[mcp]'"
            )
        from bakeoff.tools.mcp_server import McpConnection

        connection = McpConnection(server, task.folder, self._env, self._redact)
        self._stack.push_async_callback(connection.close)
        return await connection.tools()

    def _tidied(self, tool: Tool) -> Tool:
        async def run(arguments: Arguments, seconds_left: float) -> Output:
            output = await tool.run(arguments, seconds_left)
            text = self._redact(output.content) or "(empty)"  # some providers refuse an empty result
            if len(text) > MAX_RESULT:
                text = f"{text[:MAX_RESULT]}\n[Cut: only the first {MAX_RESULT:,} characters are shown.]"
            return output._replace(content=text)

        return dataclasses.replace(tool, run=run)
