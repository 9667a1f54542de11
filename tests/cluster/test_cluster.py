"""`run --ray` on a real two-node cluster."""

import csv
import json
import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from support.acting import REFUND, REFUND_7, doing, scores, shop
from support.cli import by_model
from support.loopback_ray import SWITCHES, loopback_ray
from support.server import Server, canvas, fail, query, say

KEY = "sk-cluster-7d1e40aa92"
CASES = 12
AGENT = """
import csv, json, os, sys
request = json.load(sys.stdin)
limit = int(request["messages"][-1]["content"].split()[-1])
total = sum(int(row["n"]) for row in csv.DictReader(open(request["data"]["numbers"])) if int(row["n"]) <= limit)
print(request["data"]["numbers"], os.environ["BAKEOFF_API_KEY"], file=sys.stderr)
print(json.dumps({"text": "Attached.", "canvases": [{"columns": ["Total"], "rows": [[total]]}], "cost_usd": 0.01}))
"""
CANCEL = """
def cancel(db, order_id: int) -> str:
    db.execute("UPDATE orders SET status = 'cancelled' WHERE id = ?", [order_id])
    return "Cancelled."
"""


@pytest.fixture(scope="module")
def cluster():
    with loopback_ray([1, 1]) as started:
        yield started


@pytest.fixture
def task(cli):
    cli.env.update(SWITCHES, BAKEOFF_API_KEY=KEY)
    cli.write("numbers.csv", "n\n" + "\n".join(map(str, range(100))))
    cases = [
        {"id": f"to{n}", "prompt": f"Total up to {n}", "expect": f"SELECT sum(n) AS total FROM numbers WHERE n <= {n}"}
        for n in range(20, 20 + CASES)
    ]
    return cli.write("task.yaml", {"data": {"numbers": "numbers.csv"}, "cases": cases})


def add_up(request):
    """Three steps, built on what the query returned. `careless` is wrong when the limit is odd."""
    limit = int(request.body["messages"][1]["content"].split()[-1])
    if request.step == 0:
        sign = "<" if request.model == "careless" and limit % 2 else "<="
        return say(calls=[query(f"SELECT sum(n) FROM numbers WHERE n {sign} {limit}")], delay=0.05)
    if request.step == 1:
        return say(calls=[canvas(["Total"], json.loads(request.tool_results[0])["rows"])], delay=0.05)
    return say("It is attached.", delay=0.05)


def grades(cli):
    rows = csv.DictReader(cli("export", "--format", "csv").stdout.splitlines())
    return {(row["model"], row["case"]): (row["score"], row["cost_usd"], row["steps"]) for row in rows}


def actors_of(raylet):
    children = [pid for file in Path(f"/proc/{raylet}/task").glob("*/children") for pid in file.read_text().split()]
    return [int(pid) for pid in children if Path(f"/proc/{pid}/cmdline").read_bytes().startswith(b"ray::Worker")]


def test_both_nodes_answer_and_the_driver_holds_the_budget_and_the_keys(cli, task, cluster):
    cli.write("agent.py", AGENT)
    agent = {"command": [sys.executable, "agent.py"]}
    # Two, since a tight budget runs one round at a time, and a lone agent would always land on the same node.
    cli.write("bakeoff.yaml", {"models": {"agent": agent, "twin": agent}})

    def script(request):
        if request.model == "refused":
            return fail(401, f"Incorrect API key: {KEY}")
        return fail(429, retry_after=0) if len(server.calls("careful")) == 2 else add_up(request)

    with Server(script) as server:
        models = ["careful", "agent", "twin", "refused"]
        board = cli.run(server, task, models, "--ray", cluster["address"], "--budget", 0.1, exit=3)
    rows = by_model(board)
    assert (rows["careful"]["task"], rows["agent"]["task"], rows["refused"]["task"]) == (100, 100, None)
    assert 0.05 < board["spend_usd"] <= 0.11
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}

    trials = map(json.loads, next(cli.folder.glob("runs/*/trials.jsonl")).read_text().splitlines())
    copies = {Path(trial["stderr"].split()[0]) for trial in trials if trial.get("stderr")}
    assert len(copies) == 2, "one copy of the data on each node"
    assert not any(copy.exists() for copy in copies)
    written = [*cluster["folder"].rglob("*"), *cli.folder.rglob("*")]
    assert not [file for file in written if file.is_file() and KEY.encode() in file.read_bytes()]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
def test_a_killed_worker_costs_only_its_calls_in_flight(cli, task, cluster):
    models, killed = ["careful", "careless"], []
    with Server(add_up) as server:
        local = cli.run(server, task, models)
    expected, calls = grades(cli), len(server.requests)

    def script(request):
        if len(server.requests) == calls // 2:
            killed.extend(actors_of(cluster["raylets"][1]))
            os.kill(*killed, signal.SIGKILL)
        return add_up(request)

    with Server(script) as server:
        board = cli.run(server, task, models, "--ray", cluster["address"], "--concurrency", 4)
    assert len(killed) == 1
    assert grades(cli) == expected
    assert [row["task"] for row in board["rows"]] == [100, 50]
    assert calls < len(server.requests) <= calls + 3
    assert board["spend_usd"] == pytest.approx(local["spend_usd"])
    assert server.peak_in_flight <= 4 + 3
    manifests = [json.loads(path.read_text()) for path in cli.folder.glob("runs/*/manifest.json")]
    assert manifests[0]["harness"] == manifests[1]["harness"]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
def test_tools_that_write_get_the_same_grades_even_if_a_worker_is_lost(cli, cluster):
    cli.env.update(SWITCHES)
    cli.write("tools.py", CANCEL)
    cases = [{"expect": {"change": REFUND_7}}, {"expect": {"change": "none"}}]
    task = shop(cli, cases, [REFUND, "tools.py:cancel"])
    look = ("query", {"sql": "SELECT id, status FROM orders"})
    plans = {
        "right": [("refund", {"order_id": 7}), look],
        "wrong": [("refund", {"order_id": 7}), ("cancel", {"order_id": 9}), look],
        "idle": [look],
    }

    def rows_seen(server):
        done = [request for request in server.requests if len(request.tool_results) == len(plans[request.model])]
        return {(request.model, *request.tool_results) for request in done}

    with Server(doing(plans)) as here:
        cli.run(here, task, plans)
    expected, killed = scores(cli), []

    def script(request):
        if request.model == "wrong" and request.tool_results and not killed:
            killed.extend(pid for raylet in cluster["raylets"] for pid in actors_of(raylet))
            for pid in killed:
                os.kill(pid, signal.SIGKILL)
        return doing(plans)(request)

    with Server(script) as there:
        cli.run(there, task, plans, "--ray", cluster["address"], "--concurrency", 2)
    assert killed and scores(cli) == expected
    assert {key for key, score in expected.items() if score} == {("right", "c0"), ("idle", "c1")}
    assert rows_seen(there) == rows_seen(here)


def test_an_address_with_no_cluster_is_refused_before_any_call(cli, task):
    with socket.socket() as closed, Server(add_up) as server:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = cli("run", task, "--models", "a", "--base-url", server.url, "--ray", address, exit=2)
    assert "no Ray cluster answers" in done.stderr
    assert not server.requests
