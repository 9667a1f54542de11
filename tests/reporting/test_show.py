import csv
import json
import re

import pytest
from markdown_it import MarkdownIt

import bakeoff
from support.reporting import MARKUP
from support.server import Server, say


def test_a_wrong_cell_is_marked_beside_the_truth_without_colour_in_80_columns(seed, copy_of):
    cli = copy_of(seed)
    cli.env["COLUMNS"] = "80"
    shown = cli("show", "april").stdout
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert re.search(r"April 2025 +✗ 41 +43 +96\.28 +96\.2798", shown)
    assert re.search(r"March 2025 +6 +6 ", shown)
    assert "Scored 0 (wrong)" in shown
    assert re.search(r"Step 1 .*s · \$0\.012 · 100 in · 10 out", shown)
    assert re.search(r"SELEKT 1\n +error", shown)
    assert re.search(r"1 row\n.*\n.*\n +119", shown)


def test_rows_that_no_rule_asks_for_are_not_marked(seed):
    shown = seed("show", "right").stdout
    assert "✓ Template split" in shown
    assert re.search(r"Midterm +– +4 ", shown)
    assert "✗" not in shown


def test_a_zero_says_which_kind_and_an_unknown_cost_is_not_zero(seed):
    shown = seed("show", "=vague").stdout
    assert "Scored 0 (unreadable)" in shown
    assert "cost unknown" in shown
    assert "$0" not in shown


def test_an_unfinished_trial_shows_its_error_and_its_steps_so_far(seed):
    shown = seed("show", "broken").stdout
    assert all(text in shown for text in ("no score", "The gateway said no.", "Counting.", "SELECT count(*)"))


def test_a_trial_that_a_crash_cut_short_shows_its_steps(seed, copy_of):
    cli = copy_of(seed)
    for log in cli.folder.glob("runs/*/trials.jsonl"):
        log.write_text('{"model": "ri')
    shown = cli("show", "right").stdout
    assert "The run stopped during this trial." in shown
    assert "Step 3" in shown


def test_a_commands_stderr_is_shown(seed):
    assert re.search(r"Standard error\n +│ SECRET trouble", seed("show", "crash").stdout)


@pytest.mark.parametrize("format", ["table", "json", "markdown", "csv"])
def test_a_models_escape_codes_are_never_printed(seed, format):
    shown = seed("show", MARKUP, "--format", format).stdout
    assert not re.search("[\x1b\x07]", shown)
    if format == "table":
        assert "[bold]x[/bold]" in shown
    if format == "markdown":
        assert "<img" not in MarkdownIt("commonmark").enable("table").render(shown)


def test_json_and_csv_hold_the_steps_unrounded(seed):
    trial = seed.json("show", "april", "trends")
    assert [call["result"]["failed"] for call in trial["steps"][0]["tool_calls"]] == [True, False]
    assert (trial["score"], trial["grade"]["scores"][0]["zero"]) == (0, "wrong")
    steps = csv.DictReader(seed("show", "april", "--format", "csv").stdout.splitlines())
    assert [(step["cost_usd"], step["tools"]) for step in steps] == [
        ("0.0123", "query query"),
        ("0.0123", "attach_canvas"),
        ("0.001", ""),
    ]


def test_criteria_come_with_explanations_most_points_lost_first_then_checks(rubric):
    shown = rubric("show", "/SECRET/rash.gguf").stdout
    assert re.findall(r"✗ Lost (\d) \((.*)\).*\n +SECRET reasoning", shown) == [
        ("8", "not met"),
        ("5", "it happened"),
        ("2", "not met"),
    ]
    assert "✗ Must: “SECRET.*kind”. It did not." in shown
    assert re.search(r"✗ Must not \(blocking\): “SECRET gives a date”\. It did\.\n +SECRET reasoning True", shown)


def test_figures_that_a_judge_copied_from_prose_come_with_their_quotations(cli):
    quote = "April 2025 saw 41 evaluations"
    text = f"{quote}, not the 43 of the dashboard."
    case = {"prompt": "By month?", "expect": "SELECT '2025-04' AS month, 43 AS n"}
    results = [{"form": 1, "status": "given", "quote": quote, "rows": [["2025-04", "41"]]}]
    with Server(lambda request: say(json.dumps({"results": results}) if request.model == "j" else text)) as server:
        task = cli.write("task.yaml", {"cases": [case]})
        bakeoff.run(task, models=["wordy"], judge="j", base_url=server.url, runs_dir=cli.folder / "runs")
    shown = cli("show", "wordy").stdout
    assert "Read by j: April 2025: 41" in shown and quote in shown.partition("j went by")[2]
    assert re.search(r"April 2025 +✗ 41 +43", shown)


def test_several_cases_are_listed_lowest_first(repeated):
    done = repeated("show", "patchy", "--format", "csv")
    rows = [(row["case"], float(row["score"])) for row in csv.DictReader(done.stdout.splitlines())]
    assert rows == [("c1", 0), ("c1", 0), ("c2", 50), ("c0", 100), ("c0", 100), ("c2", 100)]
    assert "bakeoff show patchy CASE" in done.stderr


def test_a_repeat_and_its_override(repeated):
    shown = repeated("show", "patchy", "c2", "--repeat", 2).stdout
    assert "Scores by repeat: 1: 100, 2: 50." in shown
    assert re.search(r"Overridden to 50: Half right\.\n +The grader gave 100", shown)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["stedy"], "Did you mean steady?"),
        (["steady", "zebra"], "Its cases are: c0, c1, c2."),
        (["steady", "c0", "--repeat", 3], "one of: 1, 2"),
    ],
)
def test_a_mistaken_name_gets_a_hint(repeated, args, message):
    assert message in repeated("show", *args, exit=2).stderr
