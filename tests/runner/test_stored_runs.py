"""Adding a model, regrading, overriding and choosing cases again."""

import json

import pytest

from support.answers import box_of, boxes, count_box
from support.cli import by_model
from support.server import Server, fail, say


@pytest.fixture
def server():
    with Server(lambda request: count_box(request.model != "wrong")) as running:
        yield running


def stock(cli, expect="SELECT sum(items) AS items FROM stock", prompt="How many items?", items=(40, 2)):
    cli.write("stock.csv", "shelf,items\n" + "".join(f"s{n},{count}\n" for n, count in enumerate(items)))
    case = {"id": "total", "prompt": prompt, "expect": expect}
    return cli.write("task.yaml", {"data": {"stock": "stock.csv"}, "cases": [case]})


def tasks(board):
    return {model: row["task"] for model, row in by_model(board).items()}


def test_a_model_is_added_only_while_the_task_and_harness_are_the_same(cli, server):
    folder = cli.folder / "runs" / cli.run(server, stock(cli), ["old"])["run"]
    stock(cli, items=(41, 1))
    assert "data changed (table stock)" in cli("resume", "--models", "new", exit=2).stderr
    stock(cli)
    manifest = (folder / "manifest.json").read_text()
    (folder / "manifest.json").write_text(manifest.replace(json.loads(manifest)["harness"]["fingerprint"], "older"))
    assert "harness" in cli("resume", "--models", "new", exit=2).stderr
    (folder / "manifest.json").write_text(manifest)

    board = cli.json("resume", "--models", "new")

    assert tasks(board) == {"old": 100, "new": 100}
    assert [request.model for request in server.requests] == ["old", "new"]
    assert "different times" in " ".join(board["limits"])


def test_regrade_follows_the_truth_and_refuses_a_changed_prompt(cli, server):
    assert tasks(cli.run(server, stock(cli), ["right", "wrong"])) == {"right": 100, "wrong": 0}
    stock(cli, expect="SELECT 17 AS items")
    assert tasks(cli.json("regrade")) == {"right": 0, "wrong": 100}
    stock(cli, prompt="How many in all?")
    assert "prompt of case 'total' changed" in cli("regrade", exit=2).stderr
    (cli.folder / "task.yaml").unlink()
    assert tasks(cli.json("regrade")) == {"right": 0, "wrong": 100}
    assert len(server.requests) == 2


def test_an_override_needs_a_reason_is_shown_and_can_be_undone(cli, server):
    cli.run(server, stock(cli), ["wrong"])
    assert "--reason" in cli("override", "wrong", "total", "--score", 100, exit=2).stderr
    assert "Did you mean 'total'" in cli("override", "wrong", "totl", "--undo", exit=2).stderr
    assert "overrid" in cli("override", "wrong", "total", "--score", 80, "--reason", "17 are on sale").stdout
    assert tasks(cli.json("regrade")) == {"wrong": 80}
    assert tasks(cli.json("override", "wrong", "total", "--undo")) == {"wrong": 0}


def test_a_sample_and_the_hardest_cases_can_be_run_again_by_name(cli):
    task = cli.write("task.yaml", boxes(12, lambda number: [f"theme:{'few' if number < 4 else 'many'}"]))
    solved = {"strong": range(1, 12), "fair": range(3, 12), "weak": range(4, 12)}

    def asked(model, *arguments):
        cli("run", "--models", model, "--base-url", server.url, *arguments)
        return sorted(box_of(request) for request in server.calls(model))

    with Server(lambda request: count_box(box_of(request) in solved.get(request.model, ()))) as server:
        cli.run(server, task, solved)
        assert asked("h", "--hardest", 3, "--save-subset", "hard") == [1, 2, 3]
        sample = asked("s", task, "--sample", 6, "--stratify", "theme", "--seed", 5, "--save-subset", "six")
        assert (len(sample), sum(box < 4 for box in sample)) == (6, 2)
        assert asked("s2", "--subset", "six") == sample
        assert asked("h2", "--subset", "hard") == [1, 2, 3]
        assert "hard, six" in cli("run", "--models", "a", "--base-url", server.url, "--subset", "x", exit=2).stderr


def test_a_run_from_a_later_format_is_refused(cli):
    cli.write("runs/later/manifest.json", {"format": 99})
    assert "Upgrade bakeoff" in cli("leaderboard", exit=2).stderr


def test_a_second_judge_that_is_refused_leaves_the_first_in_force(cli):
    task = cli.write("task.yaml", {"cases": [{"prompt": "Speak.", "rubric": [{"criterion": "Speaks.", "points": 1}]}]})
    verdict = say('{"explanation": "It does.", "criteria_met": true}', cost=0.01)
    replies = {"a": say("Words.", cost=0.01), "first": verdict, "second": verdict, "mistyped": fail(404)}
    with Server(lambda request: replies[request.model]) as server:
        before = cli.run(server, task, ["a"], "--judge", "first", "--budget", 0.025)
        assert "mistyped gave no verdict" in cli("regrade", "--judge", "mistyped", "--budget", 0.035, exit=3).stderr
        assert cli.json("leaderboard") == before
        assert "budget of $0.02 " in cli("regrade", "--judge", "second", "--budget", 0.02, exit=3).stderr
