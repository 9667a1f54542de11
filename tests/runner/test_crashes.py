"""Whatever ends a run, `resume` goes on from the last stored step."""

import json
import os
import random
import resource
import shutil
import signal
import threading
import time
from functools import partial

import pytest

import bakeoff
from support.answers import right_in
from support.cli import SEED_TASK
from support.server import Server, say

STEPS = 4


def four_steps(request):
    return right_in(STEPS, request, delay=0.02)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


def scores(board):
    return [(row["task"], row["trials"], row["steps"], row["errors"]) for row in board["rows"]]


def test_signals_cost_only_the_calls_in_flight(cli):
    endings = [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)]
    with Server(four_steps) as server:
        command = ["run", SEED_TASK, "--models", "a,b", "--base-url", server.url, "--repeats", 20, "--concurrency", 3]
        for number, code in endings:
            target = len(server.requests) + 22
            # A shell's background job starts with Ctrl-C ignored, and must still end on SIGTERM.
            ctrl_c = signal.SIG_IGN if number == signal.SIGTERM else signal.SIG_DFL
            with cli.start(*command, preexec_fn=partial(signal.signal, signal.SIGINT, ctrl_c)) as process:
                wait_until(lambda target=target: len(server.requests) >= target, process)
                os.killpg(process.pid, number)
                stderr = process.communicate()[1]
            assert process.returncode == code
            assert "Traceback" not in stderr
            assert ("bakeoff resume" in stderr) == (code == 130)
            command = ["resume"]
        so_far = cli.json("leaderboard", exit=3)
        board = cli.json("resume")

    assert not so_far["complete"]
    assert [row["task"] for row in so_far["rows"]] == [100, 100]
    assert scores(board) == [(100, 20, STEPS, 0)] * 2
    assert len(server.requests) <= 40 * STEPS + 3 * len(endings)
    assert 40 * STEPS * 0.001 - 1e-9 <= board["spend_usd"] <= server.billed + 1e-9


def test_logs_cut_at_random_points_resume_to_the_same_scores(tmp_path):
    chance = random.Random(7)
    with Server(lambda request: right_in(STEPS, request)) as server:
        whole = bakeoff.run(SEED_TASK, models=["a", "b"], base_url=server.url, repeats=3, runs_dir=tmp_path)
        for number in range(8):
            copy = shutil.copytree(whole.folder, tmp_path / f"cut-{number}")
            kept = {}
            for log in sorted(copy.glob("*.jsonl")):
                content = log.read_bytes()
                log.write_bytes(content[: chance.randrange(len(content))])
                kept[log.stem] = [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]]
            ended = {(trial["model"], trial["repeat"]) for trial in kept["trials"]}
            stored = STEPS * len(ended) + sum((step["model"], step["repeat"]) not in ended for step in kept["steps"])
            before = len(server.requests)

            board = bakeoff.load_run(copy).resume().leaderboard()

            assert scores(board.model_dump()) == [(100, 3, STEPS, 0)] * 2
            assert [row.cost_usd for row in board.rows] == pytest.approx([STEPS * 0.001] * 2)
            assert len(server.requests) - before == 6 * STEPS - stored
    assert all("119" in result for request in server.requests for result in request.tool_results[:2])


def test_a_full_disk_stops_the_spending_and_loses_nothing(cli):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    task = cli.write("task.yaml", {"cases": [{"prompt": "How many?", "expect": "SELECT 1 AS n"}]})
    with Server(lambda request: right_in(1, request)) as server:
        command = ["run", task, "--models", "a", "--base-url", server.url, "--repeats", 200, "--concurrency", 2]
        command.append("--no-judge")
        stderr = cli(*command, exit=3, preexec_fn=small_disk).stderr
        assert "Make room" in stderr
        assert 0 < len(server.requests) < 200
        board = cli.json("resume")
    assert board["rows"][0]["trials"] == 200
    assert len(server.requests) <= 202


def test_a_full_disk_stops_the_judge_too(cli):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))

    rubric = [{"criterion": f"Says {n}.", "points": 1} for n in range(60)]
    task = cli.write("task.yaml", {"cases": [{"prompt": "Speak.", "rubric": rubric}]})
    verdict = json.dumps({"explanation": "It does. " * 100, "criteria_met": True})
    with Server(lambda request: say(verdict if request.model == "judge" else "Things.")) as server:
        command = ["run", task, "--models", "a", "--judge", "judge", "--base-url", server.url, "--concurrency", 1]
        assert "verdicts.jsonl" in cli(*command, exit=3, preexec_fn=small_disk).stderr
        assert cli.json("resume")["rows"][0]["task"] == 100
    assert len(server.calls("judge")) <= 62


def test_ctrl_c_is_heard_while_a_task_loads(cli):
    endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) AS n FROM r"
    task = cli.write("task.yaml", {"cases": [{"prompt": "How many?", "expect": endless}]})
    command = ["run", task, "--models", "a", "--base-url", "http://127.0.0.1:1/v1"]
    with cli.start(*command, preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL)) as process:
        wait_until(lambda: list(cli.folder.glob("runs/*/data")), process)
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        stderr = process.communicate()[1]
    assert (process.returncode, stderr.strip()) == (130, "Interrupted. Give the same command again to go on.")
    assert not list(cli.folder.glob("runs/*"))


def test_two_processes_cannot_write_one_run(cli):
    refused = threading.Event()

    def slow_until_refused(request):
        return right_in(2, request, delay=0 if refused.is_set() else 0.5)

    with Server(slow_until_refused) as server:
        command = ["run", SEED_TASK, "--models", "a", "--base-url", server.url, "--repeats", 100, "--concurrency", 1]
        with cli.start(*command) as first:
            wait_until(lambda: server.requests, first)
            try:
                assert "Another process is writing" in cli("resume", exit=2).stderr
            finally:
                refused.set()
            first.communicate()
    assert (first.returncode, len(server.requests)) == (0, 200)
