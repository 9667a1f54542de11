"""A real MCP server for the tests: over stdio, or over streamable HTTP on a port that it prints."""

import os
import socket
import sys

import uvicorn
from mcp import types
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

server = MCPServer("test", log_level="ERROR")


@server.tool(name="math.add")
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@server.tool()
def header(name: str, context: Context) -> str:
    return context.request_context.request.headers[name]


@server.tool()
def die() -> str:
    print("the index is corrupt", file=sys.stderr, flush=True)
    os._exit(1)


if sys.argv[1:] == ["structured"]:

    @server.tool()
    def summary() -> types.CallToolResult:
        said = types.TextContent(type="text", text="Found 2 orders.")
        return types.CallToolResult(content=[said], structured_content={"orders": [7, 9]})

    @server.tool()
    def names() -> list[str]:
        return ["a", "5"]

    @server.tool()
    def order() -> dict[str, int]:
        return {"id": 7}


if sys.argv[1:] == ["http"]:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
else:
    server.run()
