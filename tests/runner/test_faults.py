"""One model's trouble never costs another's results."""

import asyncio

import pytest

import bakeoff
from support.answers import box_of, boxes, count_box
from support.cli import by_model
from support.server import Response, Server, fail, query, say


def run(cli, server, models, cases, **options):
    task = cli.write("task.yaml", boxes(cases))
    return bakeoff.run(task, models=models, base_url=server.url, runs_dir=cli.folder / "runs", **options)


def test_models_take_turns_within_the_concurrency(cli):
    with Server(lambda request: count_box(delay=0.01)) as server:
        run(cli, server, list("abc"), 4, concurrency=1)
    assert "".join(request.model for request in server.requests) == "abc" * 4
    assert server.peak_in_flight == 1


def run_until(reached, cli, server, models, cases, **options):
    """Cancels the run once the server has seen enough. It never does if a model is held up."""

    async def watch():
        task = cli.write("task.yaml", boxes(cases))
        running = asyncio.create_task(
            bakeoff.run_async(task, models=models, base_url=server.url, runs_dir=cli.folder / "runs", **options)
        )
        while not reached():
            assert not running.done(), running.result()
            await asyncio.sleep(0.01)
        running.cancel()
        await asyncio.wait([running])

    asyncio.run(asyncio.wait_for(watch(), 90))


@pytest.mark.parametrize("budget", [None, 1])
def test_a_rate_limited_model_makes_way(cli, budget):
    with Server(lambda request: count_box() if request.model == "free" else fail(429, retry_after=100)) as server:
        run_until(lambda: len(server.calls("free")) == 30, cli, server, ["limited", "free"], 30, budget=budget)
    asked = [request.text for request in server.calls("limited")]
    assert len(set(asked)) == len(asked) <= 8


def test_an_ample_budget_does_not_wait_for_a_slow_first_trial(cli):
    with Server(lambda request: count_box(delay=100 if request.model == "slow" else 0)) as server:
        run_until(
            lambda: len(server.calls("quick")) == 30, cli, server, ["slow", "quick"], 30, budget=200, concurrency=8
        )
    assert len(server.calls("slow")) == 1


def test_slow_failures_do_not_hold_every_place(cli):
    def script(request):
        if request.model == "fine":
            return count_box(delay=0.01 if len(server.calls("down")) > 4 else 0.3)
        first = [each.text for each in server.calls("down")].count(request.text) == 1
        return Response({"error": "Gateway timeout"}, 504, delay=0 if first else 100, headers={"Retry-After": "0"})

    with Server(script) as server:
        run_until(lambda: len(server.calls("fine")) == 30, cli, server, ["down", "fine"], 30)
    assert len({request.text for request in server.calls("down")}) <= 8


def test_a_mistyped_model_can_be_dropped_but_one_that_replied_can_not(cli):
    with Server(lambda request: fail(404) if request.model == "nwe" else count_box()) as server:
        run(cli, server, ["old"], 3)
        assert "--drop nwe" in cli("resume", "--models", "nwe", exit=3).stdout
        assert "has a reply" in cli("resume", "--drop", "old", exit=2).stderr
        assert "no model 'other'" in cli("resume", "--drop", "other", exit=2).stderr
        assert list(by_model(cli.json("resume", "--drop", "nwe"))) == ["old"]
        cli("resume", "--models", "nwe", exit=3)
        cli.write("bakeoff.yaml", {"models": {"nwe": {"model": "new"}}})
        board = cli.json("resume", "--drop", "nwe", "--models", "nwe")
    assert [(row["trials"], row["errors"]) for row in board["rows"]] == [(3, 0), (3, 0)]
    assert len(server.calls("new")) == 3


def test_a_dropped_model_leaves_no_failures_to_its_successor(cli):
    def script(request):
        if request.model == "halfway" and not request.step:
            return say(calls=[query("SELECT 1")])
        return fail(404) if request.model in ("nwe", "halfway") else count_box(cost=0.01)

    with Server(script) as server:
        stored = run(cli, server, ["old", "nwe", "halfway"], 10)
        assert stored.leaderboard().fixes[1].endswith("--drop nwe")
        cli.write("bakeoff.yaml", {"models": {"nwe": {"model": "new"}}})
        cap = stored.leaderboard().spend_usd + 0.035
        row = by_model(cli.json("resume", "--drop", "nwe", "--models", "nwe", "--budget", cap, exit=3))["nwe"]
    assert (0 < row["trials"] < 10, row["errors"]) == (True, 0)


def test_one_wave_lost_to_an_outage_does_not_stop_a_model(cli):
    def script(request):
        if request.model == "blip" and box_of(request) < 8:
            return fail(503, retry_after=0)
        return count_box()

    with Server(script) as server:
        board = run(cli, server, list("abc"), 12).resume(["blip"]).leaderboard()
    assert (board.rows[-1].trials, board.rows[-1].errors) == (4, 8)


def test_calls_narrow_to_what_a_server_takes_at_once(cli):
    with Server(lambda request: fail(429, retry_after=0) if server.in_flight >= 3 else count_box(delay=0.03)) as server:
        [row] = run(cli, server, ["a"], 60, concurrency=32).leaderboard().rows
    assert (row.task, row.trials) == (100, 60)
    assert len(server.requests) < 60 * 3


def test_a_judge_in_a_lasting_outage_is_stopped_and_resumed(cli):
    cases = [{"prompt": f"Speak {n}.", "rubric": [{"criterion": "Speaks.", "points": 1}]} for n in range(20)]
    replies = {"a": say("Words."), "judge": fail(503, retry_after=0)}
    with Server(lambda request: replies[request.model]) as server:
        options = {"base_url": server.url, "runs_dir": cli.folder / "runs", "concurrency": 1}
        stored = bakeoff.run(cli.write("task.yaml", {"cases": cases}), models=["a"], judge="judge", **options)
        assert len({request.text for request in server.calls("judge")}) == 5
        replies["judge"] = say('{"explanation": "It does.", "criteria_met": true}')
        [row] = stored.resume().leaderboard().rows
    assert (row.task, row.trials, len(server.calls("a"))) == (100, 20, 20)


def test_a_refused_key_or_a_lasting_outage_stops_that_model_alone(cli):
    broken = {"refused": fail(401), "down": fail(503, retry_after=0)}
    with Server(lambda request: broken.get(request.model) or count_box()) as server:
        stored = run(cli, server, ["refused", "down", "fine"], 30, concurrency=1)
        board = stored.leaderboard().model_dump()
        rows = {model: (row["task"], row["trials"], row["errors"]) for model, row in by_model(board).items()}
        assert rows == {"fine": (100, 30, 0), "refused": (None, 0, 30), "down": (None, 0, 30)}
        assert (board["complete"], board["provisional"]) == (False, True)
        assert len(server.calls("refused")) == 1
        assert len({request.text for request in server.calls("down")}) == 5
        broken.clear()
        board = stored.resume().leaderboard()
    assert [(row.task, row.trials, row.errors) for row in board.rows] == [(100, 30, 0)] * 3
    assert len(server.calls("fine")) == 30


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--models", "opnai/gpt-4o"], "openai"),
        (["--models", "anthropic/claude-sonnet-4-5"], "ANTHROPIC_API_KEY"),
        (["--models", "a,a"], "twice"),
        (["--models", "a", "--budget", "nan"], "--budget"),
        (["absent.yaml", "--models", "a", "--base-url", "http://127.0.0.1:1/v1"], "absent.yaml"),
    ],
)
def test_bad_set_up_is_one_message_and_leaves_no_run(cli, arguments, cause):
    done = cli("run", *arguments, exit=2)
    assert cause in done.stderr
    assert not done.stdout
    assert not list(cli.folder.glob("runs/*"))
