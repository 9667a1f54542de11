import json
import shutil
import sys

import pytest

import bakeoff
from support.answers import COUNT, box_of, boxes, count_box, right_in, truth_canvas
from support.cli import SEED_TASK, Cli
from support.reporting import MARKUP
from support.server import Server, canvas, fail, query, say

CRITERIA = [
    {"criterion": "SECRET says hello", "points": 2},
    {"criterion": "SECRET cites the policy", "points": 8},
    {"criterion": "SECRET promises a refund", "points": -5},
]


def april_short(row):
    return [row[0], 41, row[2]] if row[0] == "2025-04" else row


def on_the_seed_task(request):
    if request.model == "right":
        templates = json.loads(truth_canvas("template")["function"]["arguments"])
        asked_for = canvas(**{**templates, "rows": templates["rows"][:3]})
        return right_in(3, request) if request.step else say(calls=[asked_for])
    if request.model == "broken":
        return fail(400, "The gateway said no.") if request.step else say("Counting.", [query(COUNT)])
    if request.model == "april":
        attach = truth_canvas("monthly", april_short)
        arguments = {**json.loads(attach["function"]["arguments"]), "chart": "line"}
        steps = [[query("SELEKT 1"), query(COUNT)], [canvas(**arguments)]]
        return say(calls=steps[request.step], cost=0.0123) if request.step < 2 else say("April was **busy**.")
    if request.model == "=vague":
        return say("Things went up, then down.", cost=None)
    text = f"{MARKUP} \x1b[2J\x1b]0;title\x07[bold]x[/bold] ![i](http://127.0.0.1:9/i.png) ``` done"
    odd = canvas(
        [MARKUP, "$5 to $9 \\frac"], [[MARKUP, 1], ["$x^$", 2], ["\x1b[2J漢字", None]], title=text, chart="bar"
    )
    return say(text, cost=0) if request.step else say(text, [odd, query(f"SELECT '{text}'")], cost=0)


def judged(request):
    if request.model != "judge":
        return say(f"SECRET answer, {'kind' if request.model == 'kind' else 'rash'}.")
    rash = "rash" in request.text
    met = rash if "promises a refund" in request.text or "gives a date" in request.text else not rash
    return say(json.dumps({"explanation": f"SECRET reasoning {met}", "criteria_met": met}))


@pytest.fixture(scope="package")
def folders(tmp_path_factory):
    return lambda: Cli(tmp_path_factory.mktemp("reporting"))


@pytest.fixture(scope="package")
def seed(folders):
    """A right answer, a wrong cell, nothing readable, markup, an unfinished trial and a command that crashes."""
    cli = folders()
    crash = [sys.executable, "-c", "import sys; sys.exit('SECRET trouble')"]
    config = cli.write("bakeoff.yaml", {"models": {"crash": {"command": crash}}})
    with Server(on_the_seed_task) as server:
        models = ["right", "april", "=vague", MARKUP, "broken", "crash"]
        bakeoff.run(SEED_TASK, models=models, base_url=server.url, config=config, runs_dir=cli.folder / "runs")
    return cli


@pytest.fixture(scope="package")
def rubric(folders):
    """Every piece of private text in this run holds the word SECRET."""
    cli = folders()
    case = {"id": "refund", "prompt": "SECRET question", "rubric": CRITERIA}
    checks = {
        "must": [{"pattern": "SECRET.*kind"}],
        "must_not": [{"criterion": "SECRET gives a date", "blocking": True}],
    }
    task = cli.write("task.yaml", {"context": "SECRET context", "cases": [case], **checks})
    params = {"stop": ["SECRET"], "temperature": 0.5, "reasoning_effort": "low"}
    config = cli.write("bakeoff.yaml", {"models": {"kind": {"model": "kind", "params": params}}})
    with Server(judged) as server:
        options = {"base_url": server.url, "config": config, "runs_dir": cli.folder / "runs"}
        bakeoff.run(task, models=["kind", "/SECRET/rash.gguf"], judge="judge", **options)
    return cli


@pytest.fixture(scope="package")
def repeated(folders):
    """Three cases, twice each. `patchy` misses c1, and its second try at c2 is overridden to 50."""
    cli = folders()
    with Server(lambda request: count_box(request.model == "steady" or box_of(request) != 1, cost=1 / 3)) as server:
        task = cli.write("boxes.yaml", boxes(3))
        bakeoff.run(task, models=["steady", "patchy"], repeats=2, base_url=server.url, runs_dir=cli.folder / "runs")
    cli("override", "patchy", "c2", "--repeat", 2, "--score", 50, "--reason", "Half right.")
    return cli


@pytest.fixture
def copy_of(cli):
    def copy(*others):
        for other in others:
            shutil.copytree(other.folder / "runs", cli.folder / "runs", dirs_exist_ok=True)
        return cli

    return copy
