"""With no judge named, the cheapest scripted model that passes the reading test reads the unsure answers."""

import re

import pytest

from support.answers import box_of, boxes
from support.cli import by_model
from support.judges import is_for_a_judge, reading, sit_the_test
from support.server import Server, fail, say

COSTS = {"muddled": 0.001, "careful": 0.002, "plain": 0.003, "fourth": 0.004}
ANSWERS = {
    "muddled": "The list says 42, but I counted 17.",
    "careful": "The list says 17, but I counted 42.",
    "plain": "There are 42.",
    "fourth": "There are 42.",
}


def models(readers=("careful",), delay=0):
    def script(request):
        cost = COSTS[request.model]
        if not is_for_a_judge(request):
            return say(ANSWERS[request.model], cost=cost)
        if request.model not in readers:
            return say("I would rather not say.", cost=cost)
        counted = re.search(r"I counted (\d+)", request.text)
        return sit_the_test(request, cost=cost) or reading([[counted[1]]], cost=cost, delay=delay)

    return script


def judging(server):
    return [request.model for request in server.requests if is_for_a_judge(request)]


@pytest.fixture
def task(cli):
    return cli.write("task.yaml", boxes(6))


@pytest.mark.parametrize("flags", [(), ("--race",), ("--budget", 5), ("--race", "--concurrency", 1)])
def test_the_cheapest_model_that_can_read_settles_the_default(cli, task, flags):
    with Server(models()) as server:
        board = cli.run(server, task, ["plain", "careful", "muddled"], *flags)
    rows = by_model(board)
    assert (board["default"], board["provisional"], board["judge"]) == ("careful", False, "careful")
    assert (rows["muddled"]["task"], rows["muddled"]["unsure"], rows["careful"]["task_range"]) == (0, 0, [100, 100])
    assert judging(server)[:3] == ["muddled", "muddled", "careful"] and "plain" not in judging(server)
    assert board["spend_usd"] == pytest.approx(server.billed)
    assert board["judge_usd"] == pytest.approx(sum(map(COSTS.get, judging(server))))
    assert rows["careful"]["cost_usd"] == pytest.approx(COSTS["careful"])


def test_its_time_is_in_no_models_seconds_and_its_readings_are_shown_and_kept(cli, task):
    with Server(models(delay=3)) as server:
        board = cli.run(server, task, ["careful"], "--concurrency", 8)
        asked = len(server.requests)
        assert cli.json("regrade")["rows"] == cli.json("resume")["rows"] == board["rows"]
        assert cli.run(server, task, ["careful"], "--dry-run")["estimate_usd"] == pytest.approx(server.billed)
        assert len(server.requests) == asked
    assert board["rows"][0]["seconds"] < 3
    assert "Read by careful: 42" in cli("show", "careful", "c0").stdout
    assert cli.json("sql", "SELECT DISTINCT sure, read_as, read_by FROM grades") == [
        {"sure": True, "read_as": "42", "read_by": "careful"}
    ]


def test_plain_answers_need_no_judge(cli, task):
    with Server(models()) as server:
        board = cli.run(server, task, ["plain", "fourth"])
    assert (board["judge"], judging(server)) == (None, [])


def test_if_three_models_fail_the_test_the_doubt_is_shown_everywhere_until_a_judge_is_named(cli, task):
    with Server(models(readers=("fourth",))) as server:
        board = cli.run(server, task, list(COSTS))
        assert set(judging(server)) == {"muddled", "careful", "plain"}
        asked = len(server.requests)
        cli("resume")
        assert len(server.requests) == asked
        assert (board["default"], board["provisional"], board["complete"]) == ("muddled", True, True)
        assert (by_model(board)["muddled"]["unsure"], by_model(board)["muddled"]["task_range"]) == (6, [0, 100])
        table = " ".join(cli("leaderboard").stdout.split())
        assert "6 (0–100)" in table and "failed the reading test" in table and "--judge MODEL" in table
        assert "95% sure" not in table
        assert "This score is a guess" in " ".join(cli("show", "muddled", "c0").stdout.split())
        cli("report", "-o", "page.html")
        assert "Unsure" in (cli.folder / "page.html").read_text()
        board = cli.json("regrade", "--judge", "fourth")
    assert (board["default"], board["provisional"]) == ("careful", False)


def test_no_judge_holds_for_the_run_and_an_override_is_sure(cli, task):
    with Server(models()) as server:
        cli.run(server, task, ["careful"], "--no-judge")
        cli("resume")
        cli("regrade")
    assert judging(server) == []
    assert cli.json("override", "careful", "c0", "--score", 100, "--reason", "Read it.")["rows"][0]["unsure"] == 5
    assert "Give one of them" in cli("regrade", "--no-judge", "--judge", "careful", exit=2).stderr


def test_a_budget_that_leaves_answers_unread_is_held_and_resume_reads_them(cli, task):
    with Server(models()) as server:
        board = cli.run(server, task, ["careful"], "--budget", 0.02, exit=None)
        assert server.billed <= 0.02 + COSTS["careful"] and board["rows"][0]["unsure"]
        board = cli.json("resume", "--budget", 1)
    assert (board["complete"], board["rows"][0]["unsure"], board["provisional"]) == (True, 0, False)


def test_a_judge_that_is_refused_strands_nothing(cli, task):
    def script(request):
        return fail(403) if is_for_a_judge(request) and refusing else models()(request)

    refusing = True
    with Server(script) as server:
        assert cli.run(server, task, ["careful"])["rows"][0]["unsure"] == 6
        refusing = False
        assert cli.json("regrade", "--no-judge")["rows"][0]["unsure"] == 6
        assert cli.json("regrade")["rows"][0]["unsure"] == 0


def test_doubt_that_cannot_change_the_default_leaves_it_firm(cli):
    def script(request):
        doubtful = request.model == "careful" and box_of(request) == 0
        return say(
            ANSWERS["careful"] if doubtful else f"There are {42 if request.model == 'plain' else 17}.",
            cost=COSTS[request.model],
        )

    with Server(script) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(12)), ["careful", "plain"], "--no-judge")
    assert (board["default"], board["provisional"], by_model(board)["careful"]["unsure"]) == ("plain", False, 1)
