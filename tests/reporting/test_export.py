import csv
import json
import re

import pytest

from support.cli import by_model


@pytest.mark.parametrize("name", ["seed", "repeated"])
def test_an_export_imports_as_the_same_leaderboard(name, request, cli):
    source = request.getfixturevalue(name)
    before = by_model(source.json("leaderboard", exit=None))
    after = by_model(cli.json("import", cli.write("again.csv", source("export").stdout), exit=None))
    assert before.keys() == after.keys()
    for model, row in before.items():
        for figure in ("task", "task_ci", "cost_usd", "seconds", "steps", "trials", "errors"):
            assert after[model][figure] == pytest.approx(row[figure]), (model, figure)


def test_unknown_is_blank_and_a_name_is_no_formula(seed):
    header, *lines = csv.reader(seed("export", "--format", "csv").stdout.splitlines())
    rows = {line[0]: line for line in lines}
    assert header == ["model", "case", "score", "cost_usd", "seconds", "steps"]
    assert rows["'=vague"][2:4] == ["0.0", ""]
    assert rows["broken"][2] == ""


def test_a_score_below_zero_stays_as_it_is_with_a_warning(rubric):
    done = rubric("export", "--format", "json")
    assert [row["score"] for row in json.loads(done.stdout)] == [100, -50]
    assert "below 0" in done.stderr


def test_a_shareable_export_has_verdicts_and_configuration_but_no_text(rubric):
    text = rubric("export", "--shareable").stdout
    assert not re.search(f"SECRET|127.0.0.1|{rubric.folder}", text)
    shared = json.loads(text)
    assert [(trial["model"], trial["verdicts"], trial["checks_passed"]) for trial in shared["trials"]] == [
        ("kind", {"judge": [True, True, False]}, [True, True]),
        ("withheld-2", {"judge": [False, False, True]}, [False, False]),
    ]
    assert shared["candidates"][0]["params"] == {"stop": ["withheld"], "temperature": 0.5, "reasoning_effort": "low"}
    assert all(re.fullmatch("[0-9a-f]{64}", shared["tasks"][0][name]) for name in ("task_sha256", "data_sha256"))


def test_a_shareable_export_has_no_truth_error_or_command(seed):
    text = seed("export", "--shareable").stdout
    assert not re.search(r"SECRET|said no|2025-04|Monthly|over time|python|/tmp", text)
    assert json.loads(text)["leaderboard"]["default"] == "right"
