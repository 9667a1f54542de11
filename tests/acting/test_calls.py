"""Tool calls are graded, may stand in a prompt, and may go to a server that each trial has to itself."""

import pytest

from support.acting import doing, grades, scores, shop
from support.server import Server, fail, say

BASKET = '''
from mcp.server import MCPServer

server, basket = MCPServer("basket"), []

@server.tool()
def add(item: str) -> str:
    """Adds it."""
    basket.append(item)
    return "+".join(basket)

server.run()
'''


def test_calls_must_work_and_hold_the_arguments(cli):
    checks = {"must": [{"call": "refund"}], "must_not": [{"call": "refund"}]}
    cases = [
        {"expect": {"calls": [{"refund": {"order_id": 7}}]}, **checks},
        {"expect": {"calls": ["refund", {"refund": {"order_id": 7}}]}},
    ]
    plans = {
        "one": [("refund", {"order_id": "7"})],
        "two": [("refund", {"order_id": 7}), ("refund", {"order_id": 8})],
        "other": [("refund", {"order_id": 8})],
        "failed": [("refund", {"order_id": 7, "now": True})],
        "idle": [],
    }
    with Server(doing(plans)) as server:
        cli.run(server, shop(cli, cases), plans)
    assert {key for key, score in scores(cli).items() if score} == {("one", "c0"), ("two", "c0"), ("two", "c1")}
    first = {model: grade for (model, case), grade in grades(cli).items() if case == "c0"}
    assert first["other"]["summary"] == "Called refund(order_id=8), but it should be refund(order_id=7)"
    passed = {model: [check["passed"] for check in grade["scores"][-1]["checks"]] for model, grade in first.items()}
    assert (passed["one"], passed["failed"], passed["idle"]) == ([True, False], [False, False], [False, True])


def test_calls_in_a_prompt_are_shown_but_neither_run_nor_counted(cli):
    asked = {"role": "user", "content": "Refund order 7."}
    openai = {"id": "x", "type": "function", "function": {"name": "refund", "arguments": '{"order_id": 7}'}}
    ours = {"name": "refund", "arguments": {"order_id": 7}, "result": {"state": "sent"}}
    histories = [
        [
            {"role": "assistant", "content": None, "tool_calls": [openai]},
            {"role": "tool", "tool_call_id": "x", "content": '{"state": "sent"}'},
        ],
        [{"role": "assistant", "tool_calls": [ours]}],
    ]
    graded = {
        "expect": {"change": "none"},
        "must_not": [{"call": "refund"}],
        "rubric": [{"criterion": "Kind.", "points": 1}],
    }
    task = shop(cli, [{"prompt": [asked, *history], **graded} for history in histories])
    verdict = say('{"explanation": "", "criteria_met": true}')
    with Server(lambda request: verdict if request.model == "judge" else say("It is sent.")) as server:
        [row] = cli.run(server, task, ["m"], "--judge", "judge")["rows"]
    one, other = (request.body["messages"][1:] for request in server.calls("m"))
    assert one == other and [message["role"] for message in one] == ["user", "assistant", "tool"]
    assert (row["task"], row["checks_passed"]) == (100, 2)
    assert all("state" in request.text for request in server.calls("judge"))
    assert '{"state": "sent"}' in cli("show", "m", "c0").stdout

    unanswered = shop(cli, [{"prompt": [asked, histories[0][0], asked], **graded}])
    assert "has no result" in cli("check", unanswered, exit=2).stderr


def test_a_fresh_server_serves_one_trial_and_is_caught_up_after_a_resume(cli):
    pytest.importorskip("mcp")
    cli.write("basket.py", BASKET)
    tools = [{"command": ["{python}", "basket.py"], "fresh": True}]
    task = cli.write("task.yaml", {"tools": tools, "cases": [{"prompt": "Shop.", "expect": {"calls": ["add"]}}]})
    script, down = doing({"m": [("add", {"item": "tea"}), ("add", {"item": "jam"})]}), True
    with Server(lambda request: fail(401) if down and request.tool_results else script(request)) as server:
        cli.run(server, task, ["m"], "--repeats", 2, exit=3)
        down = False
        assert cli.json("resume")["rows"][0]["task"] == 100
    assert [each.tool_results for each in server.requests if each.step == 2] == [["tea", "tea+jam"]] * 2
