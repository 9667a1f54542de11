"""The HealthTasks bakeoff, replayed by a scripted gateway, and the demo that retells it."""

import shutil
import subprocess
import sys

import pytest

from support.answers import COUNT, truth_canvas
from support.cli import SEED_TASK, by_model
from support.server import Server, query, say

# dollars, seconds, steps, output tokens
METERS = {
    "gpt-6-luna": (0.009, 34.3, 6, 3100),
    "gemini-3.8-flash": (0.253, 61.6, 9, 3700),
    "grok-4.6": (0.251, 75.0, 6, 5800),
    "gpt-6-sol": (0.231, 65.0, 4, 4600),
    "grok-4.7": (0.150, 26.4, 4, 1700),
}
SPEED_UP = 50


def canvases(model):
    if model == "gemini-3.8-flash":
        return [truth_canvas(name) for name in ("monthly", "classroom", "template")]
    if model == "grok-4.7":
        return [truth_canvas("monthly", lambda row: [row[0], 41, row[2]] if row[0] == "2025-04" else row)]
    return [truth_canvas("quarterly" if model == "gpt-6-sol" else "monthly")]


def replay(request):
    dollars, seconds, steps, tokens = METERS[request.model]
    left = steps - request.step
    meter = {"cost": dollars / steps, "delay": seconds / SPEED_UP / steps}
    if left == 1:
        return say("The trend is attached.", tokens=(500, tokens - 100 * (steps - 1)), **meter)
    return say(calls=canvases(request.model) if left == 2 else [query(COUNT)], tokens=(500, 100), **meter)


def test_the_published_table_comes_out_and_its_run_stands_alone(cli):
    with Server(replay) as server:
        board = cli.run(server, SEED_TASK, sorted(METERS))

    table = [
        (row["model"], row["task"], round(row["cost_points"]), row["depth"], row["output_tokens"], row["steps"])
        for row in board["rows"]
    ]
    assert table == [
        ("gpt-6-luna", 100, 100, 0, 3100, 6),
        ("gemini-3.8-flash", 100, 4, 30, 3700, 9),
        ("grok-4.6", 100, 4, 0, 5800, 6),
        ("gpt-6-sol", 40, 4, 0, 4600, 4),
        ("grok-4.7", 0, 6, 0, 1700, 4),
    ]
    assert [row["recommend"] for row in board["rows"]] == ["default", "extra-depth", "neither", "neither", "neither"]
    assert board["spend_usd"] == pytest.approx(0.894)
    fastest = min(row["seconds"] for row in board["rows"])
    for model, row in by_model(board).items():
        assert row["cost_usd"] == pytest.approx(METERS[model][0])
        assert row["seconds"] >= METERS[model][1] / SPEED_UP
        assert row["speed_points"] == pytest.approx(100 * fastest / row["seconds"])
    assert "gives 41 for submissions, but it should be 43" in by_model(board)["grok-4.7"]["note"]
    openings = [{**request.body, "model": None} for request in server.requests if request.step == 0]
    assert openings == [openings[0]] * 5

    shutil.move(cli.folder / "runs" / board["run"], cli.folder / "elsewhere")
    assert cli.json("leaderboard", "elsewhere") == board


def test_the_demo_needs_nothing_and_says_that_it_is_scripted(cli):
    cli.write("bakeoff.yaml", "not: [valid")
    assert "scripted" in cli("demo").stdout.lower()
    board = cli.json("leaderboard")
    assert [(row["model"], row["task"], row["depth"], row["recommend"]) for row in board["rows"]] == [
        ("demo/thrifty", 100, 0, "default"),
        ("demo/thorough", 100, 30, "extra-depth"),
        ("demo/lavish", 100, 0, "neither"),
        ("demo/quarterly", 40, 0, "neither"),
        ("demo/inner-join", 0, 0, "neither"),
    ]

    for command in ("--help", "leaderboard"):
        program = [sys.executable, "-X", "importtime", "-c", "from bakeoff.cli.app import main; main()", command]
        log = subprocess.run(program, cwd=cli.folder, capture_output=True, text=True, check=True).stderr
        imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "typer" in imported
        assert not imported & {"litellm", "duckdb", "numpy", "scipy", "aiohttp", "matplotlib", "ray", "mcp"}
