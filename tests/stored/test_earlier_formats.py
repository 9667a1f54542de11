"""Runs and task files stored by a release open in every later one. Never edit or remake these fixtures."""

import json
import shutil

import pytest

from support.cli import ROOT, by_model

FORMATS = sorted((ROOT / "tests/fixtures").glob("format-*"))
HELD = {"format-1": ("stated 21, source 20", 10), "format-2": ("the answer gives 21, but it should be 20", 24)}
FIGURES = ("rank", "task", "depth", "cost_usd", "seconds", "output_tokens", "steps", "trials", "errors", "recommend")


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def stored(request, cli):
    return shutil.copytree(request.param, cli.folder / request.param.name)


def assert_same(board, file):
    then = json.loads(file.read_text())
    assert (board["default"], board["spend_usd"]) == (then["default"], pytest.approx(then["spend_usd"]))
    assert then.keys() <= board.keys()
    for model, row in by_model(then).items():
        now = by_model(board)[model]
        assert row.keys() <= now.keys()
        assert {name: now[name] for name in FIGURES} == pytest.approx({name: row[name] for name in FIGURES})


def test_a_run_opens_whole_and_its_task_file_regrades_it(cli, stored):
    run, then = stored / "run", stored / "run.leaderboard.json"
    note, steps = HELD[stored.name]
    assert_same(cli.json("leaderboard", run, exit=3), then)
    shown = cli("show", "scripted-wrong", "regions", "--run", run).stdout
    assert "GROUP BY 1" in shown
    assert note in shown
    cli("report", run, "-o", "page.html")
    assert "One order has no region." in (cli.folder / "page.html").read_text()
    counts = cli.json("sql", "SELECT count(*) AS steps FROM steps", "--runs-dir", stored)
    assert counts == [{"steps": steps}]
    assert_same(cli.json("regrade", run, "--task", stored / "task/task.yaml", exit=3), then)


def test_the_same_task_file_keeps_its_fingerprints(cli, stored):
    manifest = stored / "run/manifest.json"
    then = json.loads(manifest.read_text())["tasks"]
    cli("regrade", stored / "run", "--task", stored / "task/task.yaml", exit=3)
    assert json.loads(manifest.read_text())["tasks"] == then


def test_an_import_opens(cli, stored):
    assert_same(cli.json("leaderboard", stored / "import"), stored / "import.leaderboard.json")


def test_a_run_of_the_users_own_agent_opens(cli):
    stored = shutil.copytree(ROOT / "tests/fixtures/format-2", cli.folder / "stored")
    assert_same(cli.json("leaderboard", stored / "agent"), stored / "agent.leaderboard.json")
    assert "There are 3." in cli("show", "scripted-wrong", "orders", "--run", stored / "agent").stdout
