"""--budget caps the spend, and spreads it evenly."""

import json

import pytest

import bakeoff
from support.answers import box_of, boxes, count_box, right_in
from support.cli import SEED_TASK, by_model
from support.server import Server, fail, query, say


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


@pytest.mark.parametrize("concurrency", [8, 64])
def test_short_trials_do_not_stand_for_the_long_ones_that_the_cap_cut(cli, concurrency):
    prices = {"cheap": 0.0005, "dear": 0.02}

    def script(request):
        long, cost = box_of(request) % 2, prices[request.model] * (1 + request.step / 2)
        if request.step < (9 if long else 1):
            return say(calls=[query("SELECT 1")], cost=cost, delay=0.005)
        return count_box(right=not long, cost=cost)

    with Server(script) as server:
        task = cli.write("task.yaml", boxes(40))
        board = run(server, cli.folder, list(prices), task, budget=3, concurrency=concurrency).leaderboard()
    cheap, dear = sorted(board.rows, key=lambda row: row.model)
    assert dear.trials >= 4
    assert cheap.trials - dear.trials in (0, 1)
    assert any("not like for like" in limit for limit in board.limits) == (cheap.trials != dear.trials)
    assert server.billed - dear.cost_usd * dear.trials < 0.65 + 0.2  # one long trial, and all of the cheap model's


def test_a_free_model_does_not_run_ahead_of_a_slow_one(cli):
    with Server(lambda r: count_box(cost=0) if r.model == "free" else count_box(cost=0.3, delay=0.3)) as server:
        board = run(server, cli.folder, ["free", "dear"], cli.write("task.yaml", boxes(40)), budget=1).leaderboard()
    assert [row.trials for row in board.rows] == [3, 3]


def test_dear_cases_at_the_end_of_a_file_do_not_pass_the_cap(cli):
    def script(request):
        return count_box(cost=0.002) if box_of(request) < 60 else count_box(cost=0.1, delay=0.05)

    with Server(script) as server:
        run(server, cli.folder, ["a", "b"], cli.write("task.yaml", boxes(120)), budget=1, concurrency=64)
    assert 0.8 <= server.billed <= 1.1


def test_a_resumed_run_remembers_what_a_call_costs(tmp_path):
    with Server(lambda request: right_in(6, request, cost=0.4)) as server:
        run(server, tmp_path, ["a"], budget=1).resume()
    assert server.billed == pytest.approx(0.8)


def test_a_resumed_trial_needs_room_only_for_the_steps_that_it_lacks(tmp_path):
    def script(request):
        return fail(400) if len(server.requests) == 38 else right_in(10, request, cost=0.01)

    with Server(script) as server:
        stored = run(server, tmp_path, ["a"], repeats=4, budget=0.41, concurrency=1)
        assert not stored.leaderboard().complete
        board = stored.resume().leaderboard()
    assert (board.complete, board.spend_usd) == (True, pytest.approx(0.4))


def test_a_call_cut_off_by_the_time_limit_is_not_taken_for_free(cli):
    def script(request):
        return count_box(cost=0.1, delay=60) if request.step else say(calls=[query("SELECT 1")], cost=0.1)

    with Server(script) as server:
        stored = run(server, cli.folder, ["slow"], cli.write("task.yaml", boxes(10)), budget=0.6, timeout=1)
        board = stored.resume().leaderboard()
    assert (server.billed, board.spend_usd) == pytest.approx((0.6, 0.3))
    assert "The spend leaves out 3 calls of unknown cost." in board.limits


def test_a_model_whose_calls_all_run_out_of_time_is_stopped(cli):
    with Server(lambda request: count_box(delay=60)) as server:
        with pytest.warns(UserWarning, match="can't hold the cap"):
            run(server, cli.folder, ["slow"], cli.write("task.yaml", boxes(10)), budget=1, timeout=0.3)
        assert len(server.requests) <= 3
        assert bakeoff.load_run(runs_dir=cli.folder / "runs").resume(budget=100).leaderboard().complete


def test_a_free_model_that_runs_out_of_time_costs_nothing(cli):
    config = cli.write("bakeoff.yaml", {"models": {"local": {"model": "m", "price": {"input": 0, "output": 0}}}})
    with Server(lambda request: count_box(delay=60)) as server:
        task = cli.write("task.yaml", boxes(4))
        stored = run(server, cli.folder, ["local"], task, config=config, budget=1, timeout=0.3)
        assert stored.resume().leaderboard().complete


def test_a_budget_added_later_evens_up_the_same_cases_first(cli):
    def script(request):
        broken = refusing and (request.model == "b" or box_of(request) >= 10)
        return fail(401) if broken else count_box(right=box_of(request) < 10, cost=0.01)

    with Server(script) as server:
        refusing = True
        stored = run(server, cli.folder, ["a", "b"], cli.write("task.yaml", boxes(40)), concurrency=1)
        refusing = False
        board = stored.resume(budget=0.2).leaderboard()
    assert [(row.task, row.trials) for row in board.rows] == [(100, 10)] * 2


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
        assert "--cases c0 --repeats 1" in cli(*command).stdout
        assert not server.requests
        assert not (cli.folder / "runs").exists()
        run(server, cli.folder, ["a", "b"], task, cases=["c0"])
        estimate = cli.json(*command)
    assert (estimate["trials"], estimate["estimate_usd"]) == (40, pytest.approx(0.8))
    assert len(server.requests) == 2
    assert "ANTHROPIC_API_KEY" in cli("run", task, "--models", "anthropic/claude-sonnet-4-5", "--dry-run").stderr


def test_a_dry_run_prices_the_judge_by_the_criterion(cli):
    def case(number):
        rubric = [{"criterion": f"Says thing {n}.", "points": 1} for n in range(number)]
        return {"id": f"c{number}", "prompt": "Speak.", "rubric": rubric}

    task = cli.write("task.yaml", {"cases": [case(2), case(10)]})
    verdict = '{"explanation": "It does.", "criteria_met": true}'
    with Server(lambda request: say(verdict if request.model == "judge" else "Things.", cost=0.01)) as server:
        run(server, cli.folder, ["a"], task, judge="judge", cases=["c2"])
        estimate = cli.json("run", task, "--models", "a", "--judge", "judge", "--base-url", server.url, "--dry-run")
    assert [row["estimate_usd"] for row in estimate["rows"]] == pytest.approx([0.02, 0.12])


def test_a_dry_run_does_not_go_by_trials_that_a_lower_limit_cut_short(cli):
    with Server(lambda request: right_in(4, request, cost=0.01)) as server:
        run(server, cli.folder, ["a"], max_steps=1)
        command = ["run", SEED_TASK, "--models", "a", "--base-url", server.url, "--dry-run"]
        assert cli.json(*command)["estimate_usd"] is None
        assert cli.json(*command, "--max-steps", 1)["estimate_usd"] == pytest.approx(0.01)
