"""--budget caps the spend, and spreads it evenly."""

import json

import pytest

import bakeoff
from support.answers import box_of, boxes, count_box, right_in
from support.cli import SEED_TASK, by_model
from support.server import Server, query, say


def run(server, tmp_path, models, task=SEED_TASK, **options):
    return bakeoff.run(task, models=models, base_url=server.url, runs_dir=tmp_path / "runs", **options)


def test_a_run_cut_short_gives_each_model_the_same_trials(tmp_path):
    prices = {"cheap": (0.001, 0), "dear": (0.02, 0.03), "middling": (0.004, 0.01)}

    def script(request):
        cost, delay = prices[request.model]
        return right_in(4, request, cost=cost, delay=delay)

    with Server(script) as server:
        stored = run(server, tmp_path, list(prices), repeats=10, budget=0.55, concurrency=16)
        board = stored.leaderboard()
        assert (board.complete, [row.trials for row in board.rows]) == (False, [5, 5, 5])
        assert board.spend_usd == pytest.approx(server.billed) == pytest.approx(0.5)
        assert stored.resume().leaderboard().spend_usd == pytest.approx(0.5)
        assert stored.resume(budget=1).leaderboard().complete
    assert len(server.requests) == 120


@pytest.mark.parametrize("budget", [0.005, 0.03, 0.11, 0.4, 1.3])
def test_costs_that_grow_pass_the_cap_by_one_call_at_most(tmp_path, budget):
    with Server(lambda request: right_in(5, request, cost=0.01 * (1 + request.step), delay=0.01)) as server:
        run(server, tmp_path, list("abcde"), repeats=20, budget=budget, concurrency=32)
    assert budget / 2 <= server.billed <= budget + 0.05


def test_a_cheap_first_case_does_not_open_the_floodgates(cli):
    with Server(lambda request: count_box(cost=0.04 if box_of(request) else 0.002, delay=0.02)) as server:
        run(server, cli.folder, ["a", "b"], cli.write("task.yaml", boxes(60)), budget=0.5, concurrency=64)
    assert 0.4 <= server.billed <= 0.54


def test_a_large_tool_result_does_not_end_the_run(tmp_path):
    large = say(calls=[query("SELECT repeat('x', 200) FROM range(200)")], cost=0.01)
    with Server(lambda request: right_in(3, request, cost=0.01) if request.step else large) as server:
        board = run(server, tmp_path, ["a", "b"], repeats=10, budget=0.2).leaderboard()
    assert [row.trials for row in board.rows] == [3, 3]


def test_the_judge_is_inside_the_budget(cli):
    criteria = [{"criterion": f"Says thing {n}.", "points": 1} for n in range(4)]
    cases = [{"id": f"c{n}", "prompt": "Speak.", "rubric": criteria} for n in range(20)]
    verdict = '{"explanation": "It does.", "criteria_met": true}'
    with Server(lambda request: say(verdict if request.model == "judge" else "Things.", cost=0.01)) as server:
        task = cli.write("task.yaml", {"cases": cases})
        stored = run(server, cli.folder, ["a", "b"], task, judge="judge", budget=0.45)
        board = stored.leaderboard()
        assert server.billed == pytest.approx(0.4)
        assert (board.judge_usd, [row.trials for row in board.rows]) == (pytest.approx(0.32), [4, 4])
        board = stored.resume(budget=0.65).leaderboard()
    assert (server.billed, [row.trials for row in board.rows]) == (pytest.approx(0.6), [6, 6])


@pytest.mark.parametrize(("reply", "status"), [({"error": "Tired."}, 0), ({"text": "42"}, 1)])
def test_what_a_failed_pipeline_paid_is_inside_the_budget(cli, reply, status):
    script = f"echo '{json.dumps(reply | {'cost_usd': 0.25})}'; exit {status}"
    config = cli.write("bakeoff.yaml", {"models": {"pipeline": {"command": ["sh", "-c", script]}}})
    task = cli.write("task.yaml", boxes(10))
    board = bakeoff.run(task, models=["pipeline"], config=config, budget=1, runs_dir=cli.folder / "runs").leaderboard()
    assert (board.spend_usd, board.rows[0].errors) == (1, 4)


def test_a_model_of_unknown_cost_is_stopped_until_it_has_a_price(cli):
    task = cli.write("task.yaml", boxes(5))
    with Server(lambda request: count_box(cost=0.01 if request.model == "priced" else None)) as server:
        done = cli("run", task, "--models", "priced,vague", "--base-url", server.url, "--budget", 1, exit=3)
        assert "can't hold the cap" in " ".join(done.stderr.split())
        assert (len(server.calls("priced")), len(server.calls("vague"))) == (5, 1)
        cli.write("bakeoff.yaml", {"models": {"vague": {"model": "vague", "price": {"input": 1, "output": 10}}}})
        board = cli.json("resume")
    assert by_model(board)["vague"]["trials"] == 5
    assert board["spend_usd"] == pytest.approx(0.05 + 4 * 0.0002)


def test_a_dry_run_spends_nothing_and_estimates_from_earlier_trials(cli):
    task = cli.write("task.yaml", boxes(10))
    with Server(lambda request: count_box(cost={"a": 0.01, "b": 0.03}[request.model])) as server:
        command = ["run", task, "--models", "a,b", "--base-url", server.url, "--repeats", 2, "--dry-run"]
        assert "--cases c0" in cli(*command).stdout
        assert not server.requests
        assert not (cli.folder / "runs").exists()
        run(server, cli.folder, ["a", "b"], task, cases=["c0"])
        estimate = cli.json(*command)
    assert (estimate["trials"], estimate["estimate_usd"]) == (40, pytest.approx(0.8))
    assert len(server.requests) == 2
    assert "ANTHROPIC_API_KEY" in cli("run", task, "--models", "anthropic/claude-sonnet-4-5", "--dry-run").stderr
