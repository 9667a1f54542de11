import csv

import pytest

from bakeoff.domain.policy import Policy
from bakeoff.runner.importing import import_results
from support.server import Server, say


def imported(cli, rows):
    lines = ["model,case,score,cost_usd,seconds", *(",".join(map(str, row)) for row in rows)]
    return import_results(cli.write("results.csv", "\n".join(lines)), cli.folder / "runs", Policy(), print).manifest.id


def halves(model, flipped=(), cost=0.01, cases=range(200)):
    return [(model, f"c{case}", 100 * ((case % 2) != (case in flipped)), cost, 2) for case in cases]


def test_a_paired_drop_fails_the_gate_and_noise_does_not(cli):
    old = imported(cli, halves("m") + halves("gone"))
    noisy = imported(cli, halves("m", flipped=(1, 2, 3, 4, 5)))
    worse = imported(cli, halves("m", flipped=range(1, 24, 2), cost=0.03) + halves("m", cost=9, cases=[200]))
    assert "no change that can be told from noise" in cli("compare", old, noisy, "--fail-on-regression").stdout
    comparison = cli.json("compare", old, worse, "--fail-on-regression", exit=1)
    [row] = comparison["rows"]
    assert (row["task_change"], row["cost_ratio"], row["seconds_ratio"]) == pytest.approx((-6, 3, 1))
    assert row["task_change_ci"][0] < -6 < row["task_change_ci"][1] < 0
    assert (set(row["worse_cases"]), row["better_cases"]) == ({f"c{case}" for case in range(1, 24, 2)}, [])
    assert comparison["limits"] == [
        "Only in the old run, so not compared: gone.",
        "Of 201 cases, only some have a score on both sides for m (200).",
    ]


def test_two_models_of_one_run_in_every_format(cli):
    run = imported(cli, halves("=a", cost="") + halves("b|b", flipped=range(0, 40, 2)))
    [row] = csv.DictReader(cli("compare", "=a", "b|b", "--format", "csv").stdout.splitlines())
    assert (row["old_model"], row["task_change"], row["cost_ratio"]) == ("'=a", "10.0", "")
    markdown = cli("compare", "=a", "b|b", "--run", run, "--format", "markdown").stdout
    assert r"| =a → b\|b | 200 | 50 | 60 | +10 |" in markdown
    assert "has no model 'c'" in cli("compare", "=a", "c", exit=2).stderr


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (halves("other"), "no model in common"),
        (halves("m", cases=range(200, 210)), "Nothing to compare"),
        (halves("m", flipped=[1], cases=[1]), "too few cases to test m"),
    ],
)
def test_the_gate_does_not_pass_on_nothing(cli, new, message):
    runs = imported(cli, halves("m")), imported(cli, new)
    assert message in cli("compare", *runs, "--fail-on-regression", exit=2).stderr


@pytest.mark.parametrize(
    ("cases", "score", "exit"), [(5, 30, 2), (5, 100, 2), (6, 30, 2), (6, 0, 1), (12, 30, 1), (6, 100, 0)]
)
def test_the_gate_never_passes_a_collapse_on_few_cases(cli, cases, score, exit):
    old, new = (
        imported(cli, halves("wide") + [("m", f"c{case}", each, 0.01, 2) for case in range(cases)])
        for each in (100, score)
    )
    cli("compare", old, new, "--fail-on-regression", exit=exit)


def test_says_what_differs_in_the_set_up(cli):
    def run(expected, temperature, *flags):
        cases = [{"id": f"c{case}", "prompt": "How many?", "expect": f"SELECT {expected} AS n"} for case in range(2)]
        cli.write("bakeoff.yaml", {"models": {"m": {"model": "m", "params": {"temperature": temperature}}}})
        return cli.run(server, cli.write("boxes.yaml", {"cases": cases}), ["m"], *flags)["run"]

    with Server(lambda request: say("There are 42.")) as server:
        old, new = run(42, 0.5), run(43, 1, "--max-steps", 5)
    assert cli.json("compare", old, new)["differences"] == [
        "Harness: max_steps 20 → 5.",
        "Task boxes: the rubric or truth differs.",
        "Parameters of m: temperature 0.5 → 1.",
    ]
