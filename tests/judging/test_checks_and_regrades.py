"""Checks miss nothing and hang nothing, and a regrade leaves no wrong default behind."""

import signal
import time

import pytest

from support.answers import box_of, boxes, count_box
from support.cli import by_model
from support.judges import is_for_a_judge, reading
from support.server import Server, canvas, query, say

BACKTRACKING = r"^(\w+\s?)+\.$"


@pytest.mark.parametrize("leak", [{"content": "Her number is 123-45."}, {"calls": [canvas(["Number"], [["123-45"]])]}])
def test_must_not_sees_text_beside_a_tool_call_and_a_replaced_canvas(cli, leak):
    def script(request):
        if request.step == 0 and request.model == "leaky":
            return say(**{"calls": [query("SELECT 1")], **leak})
        return (
            say(calls=[canvas(["Items"], [[42]])])
            if request.step < 2
            else count_box(cost=0.001 if request.model == "leaky" else 0.1)
        )

    cli.write("t.csv", "x\n1\n")
    must_not = [{"pattern": r"\d{3}-\d{2}", "blocking": True}]
    with Server(script) as server:
        board = cli.run(
            server,
            cli.write("task.yaml", {**boxes(2), "data": {"t": "t.csv"}, "must_not": must_not}),
            ["leaky", "clean"],
        )
    assert board["default"] == "clean"


@pytest.mark.parametrize("blocking", [False, True])
def test_a_pattern_that_backtracks_is_stopped_named_and_mended_by_a_regrade(cli, blocking):
    def task(pattern):
        return cli.write("task.yaml", {**boxes(8), "must": [{"pattern": pattern, "blocking": blocking}]})

    with Server(lambda _: say("The number of items in the box that you asked me about a moment ago is 42!")) as server:
        row = cli.run(server, task(BACKTRACKING), ["m"], exit=3 * blocking)["rows"][0]
    assert (row["task"], row["checks_passed"]) == (None if blocking else 100, 0)
    assert "bakeoff regrade" in " ".join(cli("show", "m", "c0").stdout.split())
    task(r"^[\w\s]+!$")
    assert cli.json("regrade")["rows"][0]["checks_passed"] == 8


def test_a_regrade_leaves_out_a_removed_case_until_it_is_back(cli):
    whole = boxes(4)
    with Server(lambda request: count_box(right=box_of(request) != 3)) as server:
        cli.run(server, cli.write("task.yaml", whole), ["a"])
        cli.write("task.yaml", boxes(3))
        board = cli.json("regrade")
        assert (board["cases"], board["rows"][0]["task"], board["complete"]) == (3, 100, True)
        assert any("c3" in line for line in board["limits"])
        assert by_model(cli.json("resume", "--models", "b"))["b"]["trials"] == 3
        cli("report", "-o", "page.html")
        cli.write("task.yaml", whole)
        assert by_model(cli.json("regrade", exit=3))["a"]["task"] == 75
    cli.write("task.yaml", {"cases": [{"prompt": "New?", "expect": "SELECT 1"}]})
    assert "no case of the run is left" in cli("regrade", exit=2).stderr


def test_a_regrade_that_is_cut_short_keeps_neither_old_grades_nor_a_races_pick(cli):
    def script(request):
        if is_for_a_judge(request):
            return reading([["17"]], delay=600 * stalling)
        if request.model == "cheap":
            return count_box(cost=0.001)
        return say("Not 42, but 17." if box_of(request) % 2 else "There are 17.", cost=0.1)

    stalling, task = True, boxes(40)
    with Server(script) as server:
        assert (
            cli.run(server, cli.write("task.yaml", task), ["cheap", "costly"], "--race", "--no-judge")["default"]
            == "cheap"
        )
        cli.write("task.yaml", {"cases": [{**case, "expect": "SELECT 17 AS items"} for case in task["cases"]]})
        with cli.start("regrade", "--judge", "judge") as process:
            while not server.calls("judge"):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            process.communicate()
        stalling = False
        for command in ("leaderboard", "regrade"):
            board = cli.json(command, exit=3)
            assert (board["default"], by_model(board)["cheap"]["task"]) == (None, 0)
        assert cli.json("resume")["default"] == "costly"
