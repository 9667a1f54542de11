"""The kinds of `expect`, from the task file to the score."""

import json
import re

import pytest

from bakeoff.domain.trial import Answer
from bakeoff.errors import InputError
from bakeoff.loading.tasks import load_tasks
from support.judges import judged
from support.server import Server, query, say
from support.truths import canvas, grading

FRUIT = "fruit,kg,grade\nquince,1,b\nmedlar,3,a\npear,3,b\nplum,2,a\n"


@pytest.fixture
def case(tmp_path):
    def load(expect, prompt="Which?", more=""):
        (tmp_path / "fruit.csv").write_text(FRUIT)
        data = "data: {fruit: fruit.csv}\n" if "SELECT" in expect else ""
        (tmp_path / "task.yaml").write_text(
            f"{data}cases:\n- prompt: {json.dumps(prompt)}\n  expect: {expect}\n  {more}\n"
        )
        return load_tasks([str(tmp_path / "task.yaml")], tmp_path).tasks[0].cases[0]

    return load


@pytest.mark.parametrize(
    ("expect", "reply", "score", "sure"),
    [
        ("{label: billing}", "**Billing**.", 100, True),
        ("{label: billing}", '```\n"billing"\n```', 100, True),
        ("{label: not_spam}", "not\\_spam", 100, True),
        ("{label: no}", "No.", 100, True),
        ("{label: spam}", "not_spam", 0, True),
        ("{label: spam}", "non-spam", 0, True),
        ("{label: spam}", "This is not spam.", 0, False),
        ("{label: billing}", "billing, shipping", 0, False),
        (
            "{json: {from: Oslo, bags: 2}}",
            'Sure [1]:\n```json\n{"bags": 2.0, "from": "Oslo", "seat": null}\n```',
            100,
            True,
        ),
        ("{json: {zip: '007', seat: null}}", '{"zip": "007", "seat": null}', 100, True),
        ("{json: {seat: null}}", "{}", 0, True),
        ("{json: {bags: 2}}", '{"bags": "2"}', 0, True),
        ("{json: {paid: true}}", '{"paid": 1}', 0, True),
        ("{json: [a, b]}", '["b", "a"]', 0, True),
        ("{json: {items: [{sku: tent}]}}", '{"items": [{"sku": "tent", "qty": 2}]}', 100, True),
        ("{json: {bags: 2}}", '{"bags": 2} or {"bags": 3}', 0, True),
        ("{json: {bags: 2}}", '{"old": {"bags": 2}, "new": ', 0, True),
        ("{json: {bags: 2}}", '{"bags": 3, "bags": 2}', 0, True),
        ("{json: false}", "false", 100, True),
        ("{value: 412}", "There were 412.", 100, True),
        ("{value: 412}", "412.3", 0, True),
        ("{value: 0}", "0", 100, True),
        ("{value: 12.50}", "$12.53", 0, True),
        ("{value: 3.14}", "3.14159", 100, True),
        ("{value: '$1,234.50'}", "1234.5", 100, True),
        ("{value: 12%}", "It is 12.3%.", 100, True),
        ("{value: '007'}", "007", 100, True),
        ("{value: North}", "South", 0, True),
        ("{value: 2025-06-30}", "On June 30, 2025.", 100, True),
        ("{value: yes}", "Yes.", 100, True),
        ("{value: 2, json: {bags: 2}}", '{"bags": 2}', 100, True),
        ("{value: 2, json: {seats: 2}}", '{"bags": 2}', 0, True),
    ],
)
def test_a_reply_meets_what_is_expected(case, expect, reply, score, sure):
    grade = grading(Answer(text=reply), case(expect)).grade(None)
    assert (grade.task, grade.sure) == (score, sure), grade.summary


@pytest.mark.parametrize(("label", "score"), [("spam", 100), ("not spam", 0), (None, 0)])
def test_a_judge_copies_out_the_label_of_a_longer_reply(case, label, score):
    answer = Answer(text="It could pass for not spam, but I call it spam.")
    grade, _ = judged(lambda _: say(json.dumps({"label": label})), answer, case("{label: spam}"))
    assert (grade.task, grade.sure) == (score, True)


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ("{}", "needs one of `sql`, `file`, `value`, `label`"),
        ("{labels: spam}", "Did you mean 'label'"),
        ("{value: [1, 2]}", "must be one number, name or date"),
        ("{value: 01/02/2025}", "day first or month first"),
        ("{value: 1, sql: SELECT 1}", "Keep one"),
        ("{python: grade}", "file.py:function"),
        ("{python: 'absent.py:grade'}", "absent.py is not a Python file"),
    ],
)
def test_a_bad_expectation_is_refused_at_its_line(case, expect, message):
    with pytest.raises(InputError, match=rf"(?s)task.yaml:\d.*{re.escape(message)}"):
        case(expect)


@pytest.mark.parametrize(
    ("prompt", "more", "ordered"),
    [
        ("List the fruits from the heaviest to the lightest.", "", True),
        ("List the fruits, sorted by weight.", "", True),
        ("Rank the fruits by weight.", "", True),
        ("List the fruits ordered by weight.", "", True),
        ("Which fruits are there? Heaviest first.", "", True),
        ("Order the fruits by weight (high-to-low).", "", True),
        ("Which fruits are there?", "", False),
        ("List the fruits by weight, in any order; no need to sort them.", "", False),
        ("How many fruits were sorted in each order?", "", False),
        ("Which fruits came from the newest farms to date?", "", False),
        ("Which fruits were ordered by Ann, from the West?", "", False),
        ("What sort of fruit came from the largest farm?", "", False),
        ("Which fruits are there?", "ordered: true", True),
        ("List the fruits, sorted by weight.", "ordered: false", False),
    ],
)
def test_order_counts_when_the_prompt_asks_and_ties_go_either_way(case, prompt, more, ordered):
    loaded = case("SELECT fruit FROM fruit ORDER BY kg DESC, fruit", prompt, more)

    def score(*names):
        return grading(Answer(canvases=[canvas(["Fruit"], [[name] for name in names])]), loaded).grade(None).task

    assert score("medlar", "pear", "plum", "quince") == score("pear", "medlar", "plum", "quince") == 100
    assert score("medlar", "plum", "pear", "quince") == (0 if ordered else 100)
    assert score("medlar", "pear", "plum", "quince", "sloe") == 0


def test_a_case_list_may_have_answers_in_place_of_sql(cli):
    cli.write("cases.csv", "Question;Answer;SQL\nHow many?;1,234;\nWho?;Ann;\nWhat sum?;ignored;SELECT 7\n")
    [task] = cli.json("check", cli.write("task.yaml", "cases: cases.csv"))["tasks"]
    assert [case["truth"]["expect"]["rows"] for case in task["cases"]] == [[[1234]], [["Ann"]], [[7]]]


GRADER = """
def grade(trial):
    open(__file__ + ".ran", "a").write("x")
    assert trial["prompt"] == "Go." and trial["messages"][-1] == {"role": "assistant", "content": trial["text"]}
    assert [(call["name"], call["failed"]) for call in trial["calls"]] == [("query", False)]
    return RESULT
"""


def test_a_function_is_called_by_run_and_regrade_and_never_by_reading(cli):
    def write(result):
        return cli.write("marks.py", GRADER.replace("RESULT", result))

    cli.write("fruit.csv", FRUIT)
    cases = [{"id": "c", "prompt": "Go.", "expect": {"python": "marks.py:grade"}}]
    task = cli.write("task.yaml", {"data": {"fruit": "fruit.csv"}, "cases": cases})
    write("1 / 0")
    with Server(lambda request: say("Done!") if request.step else say(calls=[query("SELECT 1")])) as server:
        row = cli.run(server, task, ["m"], exit=3)["rows"][0]
    assert row["task"] is None
    assert "ZeroDivisionError" in cli("show", "m", "c").stdout
    for result, score in (("True", 100), ("'yes'", None), ("{'score': 75, 'reason': 'By its marks.'}", 75)):
        write(result)
        assert cli.json("regrade", exit=None)["rows"][0]["task"] == score
    (next((cli.folder / "runs").glob("*/grades.jsonl"))).unlink()
    assert "By its marks." in cli("show", "m", "c").stdout
    assert (cli.folder / "marks.py.ran").read_text() == "xxxx"
