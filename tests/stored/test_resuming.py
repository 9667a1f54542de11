"""A run stored by a release goes on with the system prompt and tools that it stored."""

import json
import shutil

import pytest

from support.cli import ROOT, by_model
from support.server import Server, canvas, query, say


def script(request):
    if request.model == "scripted-judge":
        return say(json.dumps({"explanation": "Scripted.", "criteria_met": True}))
    if request.step == 0:
        return say(calls=[query("SELECT count(*) * 1000 + 7 FROM sales"), canvas(["Orders"], [[4]])])
    return say("See the table.")


@pytest.fixture
def server():
    with Server(script) as running:
        yield running


@pytest.fixture
def manifest(cli, server):
    """Of a copy of the stored run, whose models are now at `server`."""
    path = shutil.copytree(ROOT / "tests/fixtures/format-1/run", cli.folder / "run") / "manifest.json"
    path.write_text(path.read_text().replace(json.loads(path.read_text())["options"]["base_url"], server.url))
    return path


def opening(request):
    return {"system": request.body["messages"][0]["content"], "tools": request.body["tools"]}


def test_old_and_new_models_are_sent_the_stored_prompt_and_tools(cli, server, manifest):
    stored = json.loads(manifest.read_text())["harness"]

    rows = by_model(cli.json("resume", "run", "--models", "added", exit=None))

    for model in ("scripted-down", "added"):
        assert (rows[model]["trials"], rows[model]["errors"]) == (3, 0)
        assert [opening(request) for request in server.calls(model)] == [stored["openings"]["task"]] * 6
        assert "4007" in server.calls(model)[-1].tool_results[0]
    assert json.loads(manifest.read_text())["harness"] == stored


def test_a_new_run_of_the_same_task_gets_todays_prompt(cli, server, manifest):
    task = ROOT / "tests/fixtures/format-1/task/task.yaml"
    cli.run(server, task, ["new"], "--cases", "orders", exit=None)
    today = opening(server.calls("new")[0])["system"]
    assert "in one table" in today
    assert today != json.loads(manifest.read_text())["harness"]["openings"]["task"]["system"]


def test_other_limits_are_refused(cli, server, manifest):
    manifest.write_text(manifest.read_text().replace('"max_steps": 20', '"max_steps": 21'))
    assert "limits" in cli("resume", "run", exit=2).stderr
    assert not server.requests


def test_a_change_to_the_users_own_tool_is_refused(cli, server):
    tool = 'def stock() -> int:\n    """{}"""\n    return {}\n'
    cli.write("tools.py", tool.format("Counts.", 4))
    case = {"id": "one", "prompt": "How many?", "expect": "SELECT 4 AS orders"}
    cli.run(server, cli.write("task.yaml", {"tools": ["tools.py:stock"], "cases": [case]}), ["old"], exit=None)
    for words, count, part in [("Counts.", 5, "Python tool's code"), ("Counts stock.", 4, "own tools")]:
        cli.write("tools.py", tool.format(words, count))
        assert part in cli("resume", "--models", "new", exit=2).stderr
    assert not server.calls("new")
