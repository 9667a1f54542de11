import csv
import json

import jsonschema
import pytest
import yaml

from bakeoff.loading.builtin import builtin_tasks
from support.cli import ROOT

SCHEMA = ROOT / "docs/task.schema.json"


def test_check_prints_types_and_truths_in_each_format(cli):
    table = cli("check").stdout
    assert all(text in table for text in ("119 rows", "submitted_at", "TIMESTAMP", "month (key)", "96.2798"))
    assert "| 2025-04 | 43 | 96.2798 |" in cli("check", "--format", "markdown").stdout
    cells = list(csv.reader(cli("check", "--format", "csv").stdout.splitlines()))
    assert ["evaluation-trends", "trends", "monthly", "2", "submissions", "integer", "43"] in cells
    assert not list(cli.folder.iterdir())


def test_a_warning_leaves_the_task_valid(cli):
    cases = [{"id": "none", "prompt": "a", "expect": "SELECT 1 WHERE false"}, {"prompt": "b", "expect": "SELECT 2"}]
    cli.write("task.yaml", {"cases": cases})
    cli.write("bakeoff.yaml", {"models": {"mine": {"model": "openai/m"}}})
    done = cli("check", "task.yaml", "--cases", "none", "--format", "json")
    printed = json.loads(done.stdout)
    assert ([case["id"] for case in printed["tasks"][0]["cases"]], printed["models"]) == (["none"], ["mine"])
    assert printed["warnings"][0] in done.stderr
    assert "Valid: 1 task, 2 cases, 1 configured model; 1 warning." in done.stderr


def test_faults_in_the_task_and_the_config_come_together_and_as_plain_text(cli):
    cli.write("task.yaml", 'cases: [{promt: a, expect: SELECT 1}, {prompt: b, expect: "SELECT \\e[31m"}]')
    cli.write("bakeoff.yaml", "modles: {}")
    done = cli("check", "task.yaml", exit=2)
    assert all(text in done.stderr for text in ("3 problems", "bakeoff.yaml:1", "'models'", "task.yaml:1", "'prompt'"))
    assert "\x1b" not in done.stderr
    assert done.stdout == ""


def test_the_published_schema_is_current(cli):
    assert cli("schema").stdout == SCHEMA.read_text(), "Run: bakeoff schema > docs/task.schema.json"


def test_the_schema_takes_the_built_in_tasks_and_refuses_a_typo():
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
    for file in {file for files in builtin_tasks().values() for file in files}:
        validator.validate(json.loads(json.dumps(yaml.safe_load(file.read_text()), default=str)))
    validator.validate({"cases": "questions.xlsx", "data": {"t": {"file": "a.xlsx", "sheet": "Q1"}}})
    with pytest.raises(jsonschema.ValidationError):
        validator.validate({"cases": [{"promt": "a", "expect": "SELECT 1"}]})
