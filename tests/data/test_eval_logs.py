"""`bakeoff import` on the files that Inspect and promptfoo write."""

import json
import shutil
from pathlib import Path

import pytest

from bakeoff.errors import InputError
from bakeoff.loading.eval_logs.read_logs import read_logs

LOGS = Path(__file__).parents[1] / "fixtures/other-tools"
JUDGED, PROMPTFOO = LOGS / "inspect/judged.json", LOGS / "promptfoo/results.json"


def scores(file):
    found = {}
    for result in file.results:
        found.setdefault(result.model.rpartition("-")[2], {}).setdefault(result.case, []).append(result.task)
    return found


def edited(source, target, change):
    log = json.loads(source.read_text())
    change(log)
    target.write_text(json.dumps(log))
    return target


def test_a_folder_of_inspect_logs_becomes_a_leaderboard_with_tokens(cli):
    rows = cli.json("import", LOGS / "inspect/sums")["rows"]
    assert [(row["task"], row["input_tokens"], row["output_tokens"]) for row in rows] == [(100, 100, 7), (50, 100, 7)]
    assert cli.json("sql", "SELECT sum(cached_tokens) AS n FROM trials") == [{"n": 400}]


def test_epochs_are_repeats_and_a_sample_that_failed_is_not_a_zero():
    file = read_logs(LOGS / "inspect/sums", None)
    assert scores(file)["weak"] == {"sum-2": [100, 100], "sum-4": [0, 0], "sum-7": [None, None]}
    assert file.tags["sum-7"] == ("size:large",)


def test_a_scorers_calls_and_time_are_not_the_models():
    file = read_logs(LOGS / "inspect/priced.eval", None)
    (result,) = file.results
    assert (result.input_tokens, result.cached_tokens, result.output_tokens, result.steps) == (100, 40, 7, 1)
    assert result.cost_usd == pytest.approx((60 * 10 + 40 * 1 + 7 * 20) / 1e6)
    assert result.seconds == pytest.approx(0.333, abs=0.001)  # of the sample's 0.648
    assert "model_graded_qa" in file.warnings[0]


def test_the_cases_of_several_tasks_are_kept_apart():
    assert set(read_logs(LOGS / "inspect", None).tags) == {"judged/sum-2", "sums/sum-2", "sums/sum-4", "sums/sum-7"}


def test_a_retry_replaces_its_attempt_and_other_settings_make_another_row(tmp_path):
    def fail(log):
        log["samples"][0]["scores"]["model_graded_qa"]["value"] = "I"

    def warm(log):
        fail(log)
        log["eval"]["task_id"] = "other"
        log["plan"]["config"]["temperature"] = 1

    edited(JUDGED, tmp_path / "1.json", fail)
    shutil.copy(JUDGED, tmp_path / "2.json")
    edited(JUDGED, tmp_path / "3.json", warm)
    (tmp_path / "notes.json").write_text("{}")
    assert scores(read_logs(tmp_path, None)) == {"strong #1": {"sum-2": [100]}, "strong #2": {"sum-2": [0]}}


@pytest.mark.parametrize(
    ("value", "most", "expected"),
    [("P", None, 50), (True, None, 100), ("0.25", None, 25), ({"a": 0.5}, None, 50), (4, 5, 80),
     (4, None, "--max-score"), ("good", None, "not a number"), (float("nan"), None, "no scored samples")],
)  # fmt: skip
def test_inspects_kinds_of_score(tmp_path, value, most, expected):
    log = edited(
        JUDGED, tmp_path / "a.json", lambda log: log["samples"][0]["scores"]["model_graded_qa"].update(value=value)
    )
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read_logs(log, most)
    else:
        assert read_logs(log, most).results[0].task == expected


@pytest.mark.parametrize("name", ["results.json", "results.jsonl", "."])
def test_promptfoos_results_in_either_form_count_once(name):
    file = read_logs(LOGS / "promptfoo" / name, None)
    assert scores(file) == {
        "strong": {"two": [100, 100], "a=4": [100, 100], "a=7": [100, 100]},
        "weak": {"two": [100, 100], "a=4": [50, 50], "a=7": [None, None]},
    }
    first = file.results[0]
    assert (first.seconds, first.input_tokens, first.cached_tokens, first.output_tokens) == (0.335, 100, 40, 7)
    assert first.cost_usd is None  # promptfoo wrote 0, having no price


def test_promptfoos_prompts_are_rows_and_a_cached_reply_took_no_known_time(tmp_path):
    def change(log):
        for row in log["results"]["results"]:
            row["provider"], row["prompt"]["label"] = {"id": "m"}, ["terse", "chatty"][row["promptIdx"]]
            row["response"]["cached"], row["cost"], row["testCase"]["description"] = True, 0.002, "sum"

    file = read_logs(edited(PROMPTFOO, tmp_path / "a.json", change), None)
    assert {(r.model, r.seconds, r.cost_usd) for r in file.results} == {
        ("m (terse)", None, 0.002),
        ("m (chatty)", None, 0.002),
    }
    assert len(file.tags) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.eval", (LOGS / "inspect/priced.eval").read_bytes()[:3000], "not a whole Inspect log"),
        ("a.json", JUDGED.read_bytes()[:3000], "cut short"),
        ("a.json", b'{"eval": {}}', "not laid out as"),
        ("a.txt", b"", "has no log"),
    ],
    ids=["archive", "json", "layout", "none"],
)
def test_a_damaged_log_is_named_and_makes_no_run(cli, name, content, message):
    cli.write(f"logs/{name}", content)
    assert message in cli("import", "logs", exit=2).stderr
    assert not (cli.folder / "runs").exists()
