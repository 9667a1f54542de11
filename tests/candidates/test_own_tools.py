"""A task's own tools: real MCP servers, and typed Python functions."""

import asyncio
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from candidates.rig import Notes, model_at

from bakeoff.errors import InputError, UnfinishedError
from support.server import Server, call, canvas, say

KEY = "tok-5f2c9d17e4b0"
MCP_SERVER = str(Path(__file__).with_name("mcp_server.py"))
TOOLS = '''
from __future__ import annotations
import datetime, time
from typing import Literal

def weekday(day: datetime.date, json: Literal["short", "long"] = "long") -> dict:
    """Names the day of the week."""
    print("called")
    return {"day": day, "name": day.strftime("%A" if json == "long" else "%a")}

async def repeat(text: str, times: int) -> str:
    if times < 0:
        raise ValueError("times can't be negative")
    return text * times

def hang() -> None:
    time.sleep(600)

def untyped(day): ...

def query(sql: str): ...
'''


def trials_of(rig, *conversations):
    """Several trials on one answerer: for each, what its calls were shown, or the error that left it unfinished."""

    async def run():
        outcomes = []
        async with rig.answerer([model_at(server)]) as answerer:
            for conversation in conversations:
                calls[:], notes = conversation, Notes()
                try:
                    await answerer.answer(rig.assignment("m"), notes, notes)
                    outcomes.append([result.content for result in notes.results])
                except UnfinishedError as error:
                    assert not notes.results
                    outcomes.append(error)
        return outcomes

    calls = []
    with Server(lambda request: say("Done.") if request.step else say(calls=calls)) as server:
        return asyncio.run(run())


def test_a_stdio_server_gets_only_its_variables_and_its_death_costs_one_trial(rig):
    rig.env.update(MY_AUTH=KEY, OTHER="private")
    rig.load(data=None, tools=[{"command": ["{python}", MCP_SERVER], "env": ["MY_AUTH"]}])
    add = call("math_add", {"a": 2, "b": 3})
    variables = [call("variable", {"name": name}) for name in ("MY_AUTH", "OTHER")]
    first, died, after = trials_of(rig, [add, *variables, call("math_add", {"a": "x"})], [call("die", {})], [add])
    assert first[:3] == ["5", "[redacted]", "unset"]
    assert first[3].startswith("Error: ")
    assert "the index is corrupt" in str(died)
    assert after == ["5"]
    offered = {tool["function"]["name"]: tool["function"] for tool in rig.harness.openings[rig.task.name].tools}
    assert list(offered) == ["attach_canvas", "die", "header", "math_add", "variable"]
    assert offered["math_add"]["description"] == "Adds two numbers."


def test_a_structured_result_is_shown_unless_the_text_already_holds_it(rig):
    rig.load(data=None, tools=[{"command": ["{python}", MCP_SERVER, "structured"]}])
    [(summary, names, order)] = trials_of(rig, [call(name, {}) for name in ("summary", "names", "order")])
    assert (summary, names, json.loads(order)) == ('Found 2 orders.\n{"orders": [7, 9]}', "a\n5", {"id": 7})


def test_an_http_server_gets_its_headers_and_its_death_leaves_trials_unfinished(rig):
    rig.env["MY_AUTH"] = KEY
    with subprocess.Popen([sys.executable, MCP_SERVER, "http"], stdout=subprocess.PIPE) as process:
        try:
            url = f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
            rig.load(data=None, tools=[{"url": url, "headers_env": {"X-Auth": "MY_AUTH"}}])
            add = call("math_add", {"a": 2, "b": 3})
            first, *dead = trials_of(rig, [add, call("header", {"name": "x-auth"})], [call("die", {})], [add])
        finally:
            process.kill()
    assert first == ["5", "[redacted]"]
    assert [isinstance(error, UnfinishedError) and url in str(error) for error in dead] == [True, True]


def test_a_server_that_cannot_be_reached_is_refused_up_front(rig):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        faults = [
            ({"url": f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"}, "could not be started or reached"),
            ({"command": ["sh", "-c", "echo bad $((6 * 7)) >&2"]}, "bad 42"),
            ({"command": ["sh"], "env": ["UNSET_AUTH"]}, "UNSET_AUTH"),
        ]
        for server, message in faults:
            with pytest.raises(InputError, match=message):
                rig.load(data=None, tools=[server]).play([])


def test_python_functions_are_called_with_checked_arguments(rig, capsys):
    rig.cli.write("tools.py", TOOLS)
    calls = [
        call("weekday", {"day": "2025-06-30", "json": "short"}),
        call("weekday", {"day": "soon", "style": "short"}),
        call("repeat", {"text": "a", "times": -1}),
        call("repeat", {"text": "a", "times": 0}),
        call("repeat", {"text": "a", "times": 10**6}),
    ]
    day, wrong, raised, empty, long = rig.load(tools=["tools.py:weekday", "tools.py:repeat"]).shown(calls)
    assert json.loads(day) == {"day": "2025-06-30", "name": "Mon"}
    assert "day: " in wrong and "style: " in wrong
    assert (raised, empty) == ("Error: ValueError: times can't be negative", "(empty)")
    assert len(long) < 200_000 and "Cut" in long
    offered = rig.requests[0].body["tools"][2]["function"]
    assert (offered["description"], offered["parameters"]["required"]) == ("Names the day of the week.", ["day"])
    assert capsys.readouterr().out == ""


def test_a_function_that_hangs_ends_at_the_time_limit_and_its_source_is_fingerprinted(rig):
    fingerprints = []
    for source in (TOOLS, TOOLS.replace("\n", "\r\n"), TOOLS.replace("600", "6000")):
        rig.cli.write("tools.py", source)
        trial = rig.load(data=None, tools=["tools.py:hang"]).play([say(calls=[call("hang", {})])], timeout=0.3)
        assert trial.outcome == "out_of_time"
        fingerprints.append(rig.harness.fingerprint)
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


@pytest.mark.parametrize(
    ("tool", "message"),
    [
        ("tools.py:untyped", "day has none"),
        ("tools.py:absent", "no function 'absent'"),
        ("tools.py:query", "named 'query'"),
        ("broken.py:f", "ModuleNotFoundError"),
    ],
)
def test_a_function_that_cannot_be_a_tool_is_refused_up_front(rig, tool, message):
    rig.cli.write("tools.py", TOOLS)
    rig.cli.write("broken.py", "import no_such_library")
    with pytest.raises(InputError, match=message):
        rig.load(tools=[tool]).play([])


def test_the_example_can_be_answered_from_its_tools(cli):
    def script(request):
        asked, results = request.body["messages"][1]["content"], request.tool_results
        if not results:
            order = {"order_id": "A-1002" if "A-1002" in asked else "A-1003"}
            return say(
                calls=[call("list_orders", {"customer": "priya"}) if "Priya" in asked else call("get_order", order)]
            )
        if results[-1].startswith("Attached"):
            return say("It is attached.")
        found = json.loads(results[-1])
        if "Priya" in asked:
            return say(calls=[canvas(["Orders"], [[sum(status != "shipped" for status in found.values())]])])
        if "express" not in asked:
            return say(calls=[canvas(["Total"], [[found["total_usd"]]])])
        if len(results) == 1:
            return say(calls=[call("shipping_cost", {"weight_kg": found["weight_kg"], "speed": "express"})])
        return say(calls=[canvas(["Cost"], [[found]])])

    with Server(script) as server:
        [row] = cli.run(server, "mcp-tools", ["scripted"])["rows"]
    assert (row["task"], row["trials"]) == (100, 3)
