"""One model's trouble never costs another's results."""

import pytest

import bakeoff
from support.answers import boxes, count_box
from support.cli import by_model
from support.server import Server, fail

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def run(cli, server, models, cases, **options):
    task = cli.write("task.yaml", boxes(cases))
    return bakeoff.run(task, models=models, base_url=server.url, runs_dir=cli.folder / "runs", **options)


def test_models_take_turns_within_the_concurrency(cli):
    with Server(lambda request: count_box(delay=0.01)) as server:
        run(cli, server, list("abc"), 4, concurrency=1)
    assert "".join(request.model for request in server.requests) == "abc" * 4
    assert server.peak_in_flight == 1


def test_a_rate_limited_model_makes_way_and_then_sends_fewer_at_once(cli):
    def script(request):
        if request.model == "free":
            return count_box()
        return fail(429, retry_after=2) if len(server.calls("limited")) <= 8 else count_box(delay=0.05)

    with Server(script) as server:
        board = run(cli, server, ["limited", "free"], 16, concurrency=8).leaderboard()
    assert [(row.task, row.trials) for row in board.rows] == [(100, 16)] * 2
    retries = server.calls("limited")[8:]
    assert server.calls("free")[-1].at < retries[-8].at
    # Each takes 0.05 s, so starts less than that apart were in flight together.
    assert sum(request.at < retries[0].at + 0.05 for request in retries) <= 4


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
