"""The tools that a task brings: its MCP servers', its Python functions and its SQL statements."""

import dataclasses
import importlib.util
import sys
from collections.abc import Mapping
from contextlib import AsyncExitStack, redirect_stdout
from functools import partial
from pathlib import Path

from bakeoff.domain.task import McpServer, SqlTool, Task
from bakeoff.errors import InputError
from bakeoff.gateway.json_fields import storable
from bakeoff.gateway.secrets import Redactor
from bakeoff.tools.functions import FunctionFiles
from bakeoff.tools.sql_tools import sql_tool
from bakeoff.tools.tool import Arguments, Environment, Output, Tool
from bakeoff.tools.trial_database import TaskTables

MAX_RESULT = 190_000


class OwnTools:
    """Whatever it starts is stopped by `stack`."""

    def __init__(self, stack: AsyncExitStack, env: Mapping[str, str], redact: Redactor) -> None:
        self._stack, self._env, self._redact = stack, env, redact
        self._secrets = redact.for_content()
        self._files = FunctionFiles()

    async def of(self, task: Task, tables: TaskTables | None) -> list[Tool]:
        tools: list[Tool] = []
        for entry in task.tools:
            if isinstance(entry, McpServer):
                tools += map(self._masked_and_cut, await self._mcp_tools(entry, task))
            elif isinstance(entry, SqlTool):
                assert tables
                tools.append(sql_tool(entry, tables))
            else:
                if sys.stdout is not sys.stderr:  # a tool's print() is no part of the run's result
                    self._stack.enter_context(redirect_stdout(sys.stderr))
                path = Path(task.folder, entry.file)
                tools.append(self._masked_and_cut(self._files.tool(path, entry.function, tables, self._secrets.mask)))
        return tools

    async def _mcp_tools(self, server: McpServer, task: Task) -> list[Tool]:
        if importlib.util.find_spec("mcp") is None:
            raise InputError(
                f"{task.source} has MCP tools, which need an extra. In a clone of bakeoff: uv tool install '.[mcp]'"
            )
        from bakeoff.tools.mcp_server import McpConnection, fresh_tools

        connect = partial(McpConnection, server, task.folder, self._env, self._redact)
        if server.fresh:
            return await fresh_tools(connect, lambda arguments: storable(arguments, self._secrets.unmask))
        connection = connect()
        self._stack.push_async_callback(connection.aclose)
        return await connection.tools()

    def _masked_and_cut(self, tool: Tool) -> Tool:
        async def run(arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
            output = await tool.run(storable(arguments, self._secrets.unmask), seconds_left, environment)
            text = self._secrets.mask(output.content) or "(empty)"  # some providers refuse an empty result
            if len(text) > MAX_RESULT:
                text = f"{text[:MAX_RESULT]}\n[Cut: only the first {MAX_RESULT:,} characters are shown.]"
            return output._replace(content=text)

        return dataclasses.replace(tool, run=run)
