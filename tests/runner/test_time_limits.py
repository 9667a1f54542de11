"""Whose fault it is when time runs out, and what the call that was cut off costs."""

import os
import signal
import time
from functools import partial

import pytest

from support.answers import box_of, boxes, count_box
from support.cli import by_model
from support.server import Response, Server, query, say

LIMITS = ("--timeout", 4, "--concurrency", 8)


def figures(board, *names):
    return {model: tuple(row[name] for name in names) for model, row in by_model(board).items()}


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


@pytest.mark.parametrize(("stall", "limits"), [(60, LIMITS), (8, ("--concurrency", 8))], ids=["time-outs", "slow"])
def test_a_stall_of_the_gateway_costs_no_points_and_no_seconds(cli, stall, limits):
    def script(request):
        delay = stall if 60 < len(server.requests) <= 68 else 0.05
        return count_box(delay=delay) if request.step else say(calls=[query("SELECT 1")], delay=delay)

    with Server(script) as server:
        first = cli.run(server, cli.write("task.yaml", boxes(24)), ["a", "b"], *limits, exit=3)
        board = cli.json("resume")
    assert sum(row["errors"] for row in first["rows"]) == 8
    assert "No call was answered" in first["rows"][0]["note"]
    assert figures(board, "task", "trials") == {"a": (100, 24), "b": (100, 24)}
    assert cli.json("sql", "SELECT max(seconds) < 3 AS quick FROM trials") == [{"quick": True}]
    assert len(server.requests) == 96 + 8


def test_a_time_out_is_the_models_own_if_others_were_answered_meanwhile(cli):
    with Server(lambda request: count_box(delay=60 if box_of(request) == 1 else 0.05)) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(10)), ["a", "b"], *LIMITS)
    assert figures(board, "task", "errors") == {"a": (90, 0), "b": (90, 0)}


def test_a_time_out_is_the_models_own_if_it_recurs(cli):
    with Server(lambda request: count_box(delay=60)) as server:
        first = cli.run(server, cli.write("task.yaml", boxes(2)), ["a"], "--timeout", 0.5, exit=3)
        board = cli.json("resume")
    assert figures(first, "task", "errors") == {"a": (None, 2)}
    assert figures(board, "task", "errors") == {"a": (0, 0)}


def test_a_trial_that_used_up_its_own_time_is_not_excused(cli):
    with Server(lambda request: say(calls=[query("SELECT 1")], delay=0.6)) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(1)), ["a"], "--timeout", 2)
    assert figures(board, "task", "errors") == {"a": (0, 0)}


def test_one_gateways_stall_is_not_hidden_by_anothers_replies(cli):
    with Server(lambda request: count_box(delay=60)) as silent, Server(lambda r: count_box(delay=0.3)) as sound:
        entries = {"silent": silent, "sound": sound}
        cli.write(
            "bakeoff.yaml", {"models": {name: {"model": name, "base_url": at.url} for name, at in entries.items()}}
        )
        board = cli.json("run", cli.write("task.yaml", boxes(3)), "--models", "silent,sound", *LIMITS, exit=3)
    assert figures(board, "task", "errors") == {"silent": (None, 3), "sound": (100, 0)}


def test_a_service_that_stalls_is_unfinished_too(cli):
    with Server(lambda request: Response({"text": "42"}, delay=60 if len(server.requests) <= 3 else 0)) as server:
        cli.write("bakeoff.yaml", {"models": {"service": {"url": f"{server.origin}/answer"}}})
        first = cli.json("run", cli.write("task.yaml", boxes(3)), "--models", "service", *LIMITS, exit=3)
        board = cli.json("resume")
    assert figures(first, "task", "errors") == {"service": (None, 3)}
    assert figures(board, "task", "errors") == {"service": (100, 0)}


@pytest.mark.parametrize("timeout", [3, 600])
def test_ctrl_z_costs_no_points_and_no_seconds(cli, timeout):
    with Server(
        lambda request: count_box(delay=0.5) if request.model else Response({"text": "42"}, delay=0.5)
    ) as server:
        cli.write("bakeoff.yaml", {"models": {"service": {"url": f"{server.origin}/answer"}}})
        options = ("--models", "a,service", "--base-url", server.url, "--timeout", timeout, "--concurrency", 4)
        with cli.start("run", cli.write("task.yaml", boxes(6)), *options) as process:
            wait_for(lambda: len(server.requests) >= 4, process)
            os.kill(process.pid, signal.SIGSTOP)
            time.sleep(4)
            os.kill(process.pid, signal.SIGCONT)
            stdout = process.communicate()[0]
        board = cli.json("resume")
    assert process.returncode == 3
    assert "suspended" in stdout
    assert figures(board, "task", "trials") == {"a": (100, 6), "service": (100, 6)}
    assert cli.json("sql", "SELECT max(seconds) < 3 AS quick FROM trials") == [{"quick": True}]


def thinker_and_plain(plain_usd, plain_right=True):
    """Both miss case 3: `thinker` by running out of time, after a first call that cost $0.001."""

    def script(request):
        hard = box_of(request) == 3
        if request.model == "plain":
            return count_box(plain_right and not hard, cost=plain_usd)
        return count_box(cost=0.004, delay=60 * hard) if request.step else say(calls=[query("SELECT 1")])

    return Server(script)


def finished(cli, server):
    cli.run(server, cli.write("task.yaml", boxes(8)), ["thinker", "plain"], *LIMITS, exit=None)
    return cli.json("resume")


def test_a_call_that_was_cut_off_is_not_free_and_leaves_the_default_provisional(cli):
    with thinker_and_plain(0.02) as server:
        board = finished(cli, server)
    row = by_model(board)["thinker"]
    # It ran for 4 s, so it counts as up to four of the dearest call.
    assert 0.005 <= row["cost_usd"] <= (7 * 0.005 + 0.001 + 4.5 * 0.004) / 8
    assert (row["cost_source"], board["default"], board["provisional"]) == ("estimated", "thinker", True)
    assert "Cost is an estimate for thinker" in " ".join(board["limits"])


@pytest.mark.parametrize(("rival", "default"), [((0.001, True), "plain"), ((0.02, False), "thinker")])
def test_the_default_is_firm_if_no_bill_could_change_it(cli, rival, default):
    with thinker_and_plain(*rival) as server:
        board = finished(cli, server)
    assert (board["default"], board["provisional"]) == (default, False)


def test_calls_lost_to_ctrl_c_are_in_the_ledger_and_count_against_the_budget(cli):
    with Server(lambda request: count_box(cost=0.1, delay=60 * (len(server.requests) == 2))) as server:
        options = ("--models", "a", "--base-url", server.url, "--budget", 0.4)
        ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with cli.start("run", cli.write("task.yaml", boxes(9)), *options, preexec_fn=ctrl_c) as process:
            wait_for(lambda: len(server.requests) == 2, process)
            process.send_signal(signal.SIGINT)
            process.communicate()
        board = cli.json("resume", exit=3)
    assert server.billed == pytest.approx(0.4)
    assert "The spend leaves out 1 call of unknown cost." in board["limits"]
