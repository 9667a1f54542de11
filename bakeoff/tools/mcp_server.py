"""The tools of one MCP server. Importing this needs the `mcp` extra."""

import asyncio
import dataclasses
import functools
import json
import logging
import os
import re
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

import httpx2
from mcp import (
    Client,
    ConnectionClosedError,
    MCPError,
    SessionNotFoundError,
    StdioServerParameters,
    stdio_client,
    types,
)
from mcp.client.streamable_http import streamable_http_client

from bakeoff.domain.task import McpServer
from bakeoff.errors import InputError, OutageError, UnfinishedError
from bakeoff.tools.launching import read_headers, read_variables, resolve_command
from bakeoff.tools.tool import Arguments, Environment, Output, Tool, failure

_START_SECONDS = 60
_SIGN_OF_LIFE_SECONDS = 5
_REPLAY_SECONDS = 600
_STDERR_TAIL = 1000
_GRACE = 0.05  # seconds for a call to reach the server, or for its result to be read

# Without a handler, Python prints the SDK's tracebacks on the terminal; every fault is reported as our own error.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class _CallQueue:
    """Keeps a server's own queue out of a tool's seconds.

    Calls wait here, untimed, until the server shows that it can answer one request while it works on another.
    """

    def __init__(self) -> None:
        self._waiting = asyncio.Lock()
        self._latest: asyncio.Future[None] | None = None
        self._overlaps = False

    @asynccontextmanager
    async def turn(self, probe: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
        """`probe` is a request that takes the server no work."""
        async with self._waiting:
            if self._latest and not self._overlaps:
                self._overlaps = await _is_answered_during(probe, self._latest)
            ended = self._latest = asyncio.get_running_loop().create_future()
        try:
            yield
        finally:
            ended.set_result(None)


async def _is_answered_during(probe: Callable[[], Awaitable[object]], call: asyncio.Future[None]) -> bool:
    async def ask() -> None:
        await asyncio.sleep(_GRACE)
        with suppress(Exception):  # a fault is the calls' to report
            await probe()
        await asyncio.sleep(_GRACE)

    if not call.done():
        asking = asyncio.create_task(ask())
        try:
            await asyncio.wait([asking, call], return_when=asyncio.FIRST_COMPLETED)
        finally:
            asking.cancel()
    return not call.done()


class McpConnection:
    """One session. After a server that trials share dies, the next call starts or reaches it again."""

    def __init__(self, server: McpServer, folder: str, env: Mapping[str, str], redact: Callable[[str], str]) -> None:
        self._server, self._folder, self._redact = server, folder, redact
        self._name = f"The MCP server {' '.join(server.command or ()) or server.url}"
        self._command = resolve_command(server.command, folder, env, self._name) if server.command else None
        self._variables = read_variables(server.env, env, self._name)
        self._headers = read_headers(server.headers_env, env, self._name)
        self._stderr = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._connecting = asyncio.Lock()
        self._queue = _CallQueue()
        self._holder: asyncio.Task[None] | None = None
        self._client: Client | None = None
        self._listed: list[types.Tool] | None = None

    async def tools(self) -> list[Tool]:
        try:
            await self._connected()
        except UnfinishedError as error:
            raise InputError(str(error)) from error
        if not self._listed:
            raise InputError(self._redact(f"{self._name} offers no tools."))
        return [
            Tool(
                name=re.sub(r"[^A-Za-z0-9_-]", "_", tool.name)[:64],  # all that OpenAI and Anthropic allow
                description=tool.description or tool.name,
                parameters={"type": "object", "properties": {}, **tool.input_schema},
                run=functools.partial(self._call_in_turn, tool.name),
            )
            for tool in self._listed
        ]

    async def aclose(self) -> None:
        await self._disconnect()
        self._stderr.close()

    async def _call_in_turn(self, name: str, arguments: Arguments, seconds_left: float, _: Environment) -> Output:
        async with self._queue.turn((await self._connected()).list_tools):
            return await self._call(name, arguments, seconds_left)

    async def _call(self, name: str, arguments: Arguments, seconds_left: float) -> Output:
        client = await self._connected()
        started = time.perf_counter()
        try:
            return await self._ask(client, name, arguments, seconds_left)
        except Exception as error:
            if self._is_about_the_call(error):
                return failure(str(error), time.perf_counter() - started)
            if self._client is client and (self._command or isinstance(error, SessionNotFoundError)):
                self._client = None
            raise UnfinishedError(self._fault(f"failed during {name}", error)) from error

    async def _ask(self, client: Client, name: str, arguments: Arguments, seconds_left: float) -> Output:
        started = time.perf_counter()
        try:
            result = await asyncio.wait_for(client.call_tool(name, arguments), seconds_left)
        except TimeoutError:
            # The time-out counts against the model only if the server still answers.
            await asyncio.wait_for(client.list_tools(), _SIGN_OF_LIFE_SECONDS)
            return failure(f"{name} ran out of time.", seconds_left)
        seconds = time.perf_counter() - started
        return failure(_text(result), seconds) if result.is_error else Output(_text(result), seconds)

    def _is_about_the_call(self, error: Exception) -> bool:
        """Whether the model caused it. Over HTTP a 5xx looks like a tool's error, so only bad arguments count."""
        if not isinstance(error, MCPError) or isinstance(error, ConnectionClosedError):
            return False
        return self._command is not None or error.code == types.INVALID_PARAMS

    async def _connected(self) -> Client:
        async with self._connecting:
            if self._client is None:
                if self._server.fresh and self._holder:  # only a resume can replay the trial's calls
                    raise UnfinishedError(self._fault("lost the trial's state", ValueError("it stopped")))
                await self._disconnect()
                ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
                self._holder = asyncio.create_task(self._hold(ready))
                try:
                    self._client = await asyncio.wait_for(ready, _START_SECONDS)
                except Exception as error:
                    raise OutageError(self._fault("could not be started or reached", error)) from error
            return self._client

    async def _hold(self, ready: "asyncio.Future[Client]") -> None:
        """The SDK cancels the task that opened a session when the session fails, so it gets a task of its own."""
        try:
            async with AsyncExitStack() as stack:
                client = await self._open(stack)
                listed = await _list_tools(client)
                if self._listed not in (None, listed):
                    raise ValueError("its tools have changed")
                self._listed = listed
                ready.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
        finally:
            self._client = None

    async def _open(self, stack: AsyncExitStack) -> Client:
        if self._command:
            program, *args = self._command
            parameters = StdioServerParameters(command=program, args=args, env=self._variables, cwd=self._folder)
            transport = stdio_client(parameters, errlog=self._stderr)
        else:
            limits = httpx2.Limits(max_connections=None)  # a wait for a connection would count as working time
            http = httpx2.AsyncClient(headers=self._headers, timeout=httpx2.Timeout(30, read=None), limits=limits)
            await stack.enter_async_context(http)
            transport = streamable_http_client(str(self._server.url), http_client=http, keep_open_on_network_error=True)
        return await stack.enter_async_context(Client(transport, validate_tool_results=False, cache=None))

    async def _disconnect(self) -> None:
        if self._holder:
            self._holder.cancel()
            await asyncio.wait([self._holder])

    def _fault(self, what: str, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        size = os.fstat(self._stderr.fileno()).st_size
        # More is read than is shown, so that a key is never cut in two before it is removed.
        stderr = os.pread(self._stderr.fileno(), 2**16, max(0, size - 2**16)).decode(errors="replace")
        stderr = self._redact(stderr).strip()[-_STDERR_TAIL:]
        message = self._redact(f"{self._name} {what}: {str(error) or 'it did not answer in time'}")
        return f"{message}\nIts stderr ends:\n{stderr}" if stderr else message


async def fresh_tools(connect: Callable[[], McpConnection], unmasked: Callable[[Arguments], Arguments]) -> list[Tool]:
    """Each trial gets its own server on its first call. After a resume, it replays the earlier calls."""
    async with aclosing(connect()) as connection:
        listed = await connection.tools()

    async def own_tools(environment: Environment) -> dict[str, Tool]:
        connection = await environment.opened.enter_async_context(aclosing(connect()))
        try:
            tools = {tool.name: tool for tool in await connection.tools()}
        except InputError as error:
            raise OutageError(str(error)) from None
        if [tool.schema for tool in tools.values()] != [tool.schema for tool in listed]:
            raise UnfinishedError("The tools of an MCP server have changed since the run began.")
        for call in environment.calls:
            if call.name in tools and not call.problem:
                await tools[call.name].run(unmasked(call.arguments), _REPLAY_SECONDS, environment)
        return tools

    async def run(name: str, arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
        if connect not in environment.servers:
            environment.servers[connect] = await own_tools(environment)
        tool: Tool = environment.servers[connect][name]
        return await tool.run(arguments, seconds_left, environment)

    return [dataclasses.replace(tool, run=functools.partial(run, tool.name)) for tool in listed]


async def _list_tools(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return sorted(tools, key=lambda tool: tool.name)


def _text(result: types.CallToolResult) -> str:
    """A server's text may be only a summary of its structured result."""
    texts, structured = list(map(_part_text, result.content)), result.structured_content
    if structured is not None and not _is_repeated(structured, texts):
        texts.append(json.dumps(structured, ensure_ascii=False))
    return "\n".join(texts)


def _is_repeated(structured: object, texts: list[str]) -> bool:
    # The SDK wraps what is no object, and gives each item of a list a text of its own.
    value = structured["result"] if isinstance(structured, dict) and structured.keys() == {"result"} else structured
    if isinstance(value, list) and value and len(value) == len(texts) and all(map(_holds_value, texts, value)):
        return True
    return any(_holds_value(text, value) or _holds_value(text, structured) for text in texts)


def _holds_value(text: str, value: object) -> bool:
    try:
        return text == value or bool(json.loads(text) == value)
    except (ValueError, RecursionError):
        return False


def _part_text(part: types.ContentBlock) -> str:
    held = part.resource if isinstance(part, types.EmbeddedResource) else part
    if isinstance(held, types.TextContent | types.TextResourceContents):
        return held.text
    return str(held.uri) if isinstance(held, types.ResourceLink) else f"[{part.type} left out: only text is passed on]"
