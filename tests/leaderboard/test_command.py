import pytest

import bakeoff
from support.answers import box_of, boxes
from support.cli import Cli, by_model
from support.server import Server, canvas, fail, say

MODELS = {"dear": (10, 0.2), "cheap": (9, 0.01), "weak": (2, 0.001)}  # cases right of 10, and cost


def answer(request):
    if request.model == "refused":
        return fail(401, "Incorrect API key.")
    right, cost = MODELS[request.model]
    if request.step:
        return say("Attached.", cost=0)
    return say(calls=[canvas(["items"], [[42 if box_of(request) < right else 17]])], cost=cost)


def stored_run(cli, cases, models):
    cli.write("boxes.csv", "items\n42\n")
    task = cli.write("task.yaml", {"data": {"boxes": "boxes.csv"}, **cases})
    with Server(answer) as server:
        bakeoff.run(task, models=models, base_url=server.url, runs_dir=cli.folder / "runs")
    return cli


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    task = boxes(10, lambda n: [f"theme:{'early' if n < 4 else 'late'}", "themed"])
    return stored_run(Cli(tmp_path_factory.mktemp("stored")), task, list(MODELS))


def test_flags_replace_parts_of_the_runs_policy(stored):
    board = stored.json("leaderboard", "--margin", 10, "--baseline", "correct", "--calls-per-month", 1000)
    cheap = by_model(board)["cheap"]
    assert (board["default"], cheap["cost_points"], cheap["monthly_usd"]) == ("cheap", 100, pytest.approx(10))
    assert cheap["tags"] == {"theme:early": 100, "theme:late": pytest.approx(500 / 6), "themed": 90}
    assert "17" in cheap["note"] and "42" in cheap["note"]


def test_a_script_gets_the_bare_name(stored):
    assert stored("leaderboard", "--default-only", "--max-cost", 0.05, "--expect-default", "cheap").stdout == "cheap\n"


def test_a_failed_gate_exits_1_after_the_table(stored):
    unmet = stored("leaderboard", "--min-task", 95, "--max-cost", 0.05, exit=1)
    assert "No default: no model passes the gates." in unmet.stdout and "contender" in unmet.stderr
    assert "but it is dear" in stored("leaderboard", "--expect-default", "cheap", exit=1).stderr


def test_a_breakdown_by_theme(stored):
    text = stored("leaderboard", "--by", "Theme").stdout
    assert "theme:early" in text and "4 cases" in text and "themed" not in text and "\x1b" not in text
    assert "Its tags start with: theme, themed." in stored("leaderboard", "--by", "axis", exit=2).stderr


def test_a_margin_that_is_no_number_is_refused(stored):
    assert "--margin" in stored("leaderboard", "--margin", "nan", exit=2).stderr


def test_colour_is_for_terminals_without_no_color(stored):
    forced = Cli(stored.folder)
    forced.env.update(FORCE_COLOR="1", TERM="xterm")
    assert "\x1b[1;32m" in forced("leaderboard").stdout
    forced.env.update(NO_COLOR="1")
    assert "32m" not in forced("leaderboard").stdout


def test_nothing_heavy_is_imported(stored):
    traced = Cli(stored.folder)
    traced.env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = {line.rpartition("|")[2].strip() for line in traced("leaderboard").stderr.splitlines()}
    assert "bakeoff.leaderboard.board" in imported
    assert not imported & {"numpy", "scipy", "duckdb", "aiohttp", "jinja2", "markdown_it", "litellm"}


def test_an_incomplete_run_exits_3_even_where_a_gate_is_not_met_yet(cli):
    stored_run(cli, boxes(2), ["cheap", "refused"])
    done = cli("leaderboard", "--expect-default", "refused", exit=3)
    assert "Provisional default: cheap" in done.stdout
    assert "Incorrect API key" in done.stdout and "bakeoff resume" in done.stdout


def test_each_stored_judge_has_its_own_leaderboard(cli):
    def script(request):
        met = {"kind": "true", "harsh": "false"}.get(request.model)
        return say(f'{{"explanation": "Because.", "criteria_met": {met}}}' if met else "Hello.")

    task = cli.write("task.yaml", {"cases": [{"prompt": "Hi", "rubric": [{"criterion": "Greets.", "points": 1}]}]})
    with Server(script) as server:
        bakeoff.run(task, models=["m"], judge="kind", base_url=server.url, runs_dir=cli.folder / "runs")
        cli("regrade", "--judge", "harsh")
    board = cli.json("leaderboard", "--judge", "kind")
    assert (board["judge"], board["rows"][0]["task"]) == ("kind", 100)
    assert "no model scored above 0" in cli("leaderboard", "--default-only", exit=1).stderr
