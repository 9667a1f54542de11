"""A real MCP server's queue is not charged to the trials that wait in it."""

import asyncio

import pytest
from candidates.rig import Notes, model_at

from support.server import Server, call, say

PROGRAM = """
import asyncio, time
from mcp.server import MCPServer

server, running = MCPServer("test", log_level="ERROR"), []

@server.tool()
async def blocking() -> int:
    time.sleep(1)
    return 1

@server.tool()
async def overlapping() -> int:
    running.append(None)
    while len(running) < 5:
        await asyncio.sleep(0.01)
    return len(running)

server.run()
"""


def five_at_once(rig, tool):
    async def run(server):
        async with rig.answerer([model_at(server)], timeout=60) as answerer:
            await asyncio.gather(*(answerer.answer(rig.assignment("m"), notes, notes) for _ in range(5)))

    notes = Notes()
    rig.load(data=None, tools=[{"command": ["{python}", str(rig.cli.write("server.py", PROGRAM))]}])
    with Server(lambda request: say("Done.") if request.step else say(calls=[call(tool, {})])) as server:
        asyncio.run(run(server))
    return notes.results


def test_a_server_that_answers_one_call_at_a_time_charges_each_its_own_seconds(rig):
    assert [result.seconds for result in five_at_once(rig, "blocking")] == pytest.approx([1.9] * 5, abs=0.91)


def test_a_server_that_overlaps_calls_gets_them_all_at_once(rig):
    assert [result.content for result in five_at_once(rig, "overlapping")] == ["5"] * 5
