import json

import openpyxl
import pytest

from bakeoff.errors import InputError
from bakeoff.loading.builtin import builtin_tasks

LISTED = "data: {sales: sales.csv}\ncases: "


def one_case(id):
    return f"cases: [{{id: {id}, prompt: Hi, expect: SELECT 1}}]"


def names(loaded):
    return {task.name: [case.id for case in task.cases] for task in loaded.tasks}


def test_with_no_tasks_folder_the_seed_task_runs(project):
    [task] = project.load().tasks
    assert (task.name, task.source) == ("evaluation-trends", "evaluation-trends")
    assert task.cases[0].rubric.truth["monthly"].rows[1] == ("2025-04", 43, 96.2798)
    assert task.cases[0].rubric.depth[1].rows == (0, 1, 2)
    assert (project.folder / ".data" / task.database).is_file()


def test_a_folder_means_its_task_files_and_those_one_level_down(project):
    project.write("tasks/one.yml", one_case("shared"))
    project.write("tasks/two.json", json.dumps({"cases": [{"id": "own", "prompt": "Hi", "expect": "SELECT 1"}]}))
    project.write("tasks/one/task.yaml", one_case("shared"))
    project.write("tasks/deep/er/task.yaml", one_case("deep"))
    project.write("tasks/rows.json", '[{"cases": 3}]')
    project.write("tasks/rows.jsonl", '{"prompt": "a"}')
    project.write("tasks/bakeoff.yaml", "models: {}")
    assert names(project.load()) == {"one": ["one/shared"], "two": ["own"], "one-2": ["one-2/shared"]}


def test_sources_load_the_same_tasks_again(project):
    project.write("my task.yaml", one_case("a"))
    loaded = project.load("my task.yaml", "shop", "./my task.yaml")
    assert [task.name for task in loaded.tasks] == ["my-task", "shop"]
    assert project.load(*(task.source for task in loaded.tasks)).tasks == loaded.tasks


def test_built_in_names():
    named = builtin_tasks()
    assert named["suite"] == [file for name in ("bikes", "billing", "helpdesk", "shop") for file in named[name]]
    assert all(file.is_file() for files in named.values() for file in files)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("suit", "Did you mean 'suite'?"),
        ("mine.yml", "Did you mean 'mine.yaml'?"),
        ("empty", "holds no task file"),
        ("sales.csv", "bakeoff init sales.csv"),
    ],
)
def test_a_source_that_is_no_task(project, source, said):
    project.write("mine.yaml", one_case("a"))
    (project.folder / "empty").mkdir()
    with pytest.raises(InputError) as refused:
        project.load(source)
    assert said in str(refused.value)


def test_a_spreadsheet_of_questions(project):
    rows = [
        ["Our gold questions"],
        [],
        ["Question ", "Gold SQL", "Notes", "Tags", "ID"],
        ["How many?", "SELECT count(*)\nFROM sales", "ask Kim", "theme:a, easy", 7],
        [],
        ["Most units?", "SELECT max(units) FROM sales"],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(project.folder / "questions.xlsx")
    first, second = project.task(LISTED + "questions.xlsx").cases
    assert (first.id, first.tags, first.rubric.truth["expect"].rows) == ("7", ("theme:a", "easy"), ((5,),))
    assert second.id.startswith("most-units-")


def test_a_case_list_stands_among_other_cases(project):
    project.write("more.csv", "prompt;expect;id\nTwo?;SELECT 2;b\n")
    task = project.task(LISTED + "[{id: a, prompt: One, expect: SELECT 1}, more.csv]")
    assert [case.id for case in task.cases] == ["a", "b"]


def test_a_fault_in_a_spreadsheet_names_its_line(project):
    project.write("questions.csv", "question,sql\nOne?,SELECT 1\n\nTwo?,\nThree?,SELECT nothing FROM sales\n")
    message = project.refusal(LISTED + "questions.csv")
    assert "questions.csv:4: `sql` is empty" in message
    assert "questions.csv:5: " in message
    project.write("questions.csv", "question,notes\nOne?,1\n")
    assert "no column named expect, sql or answer; it has question, notes" in project.refusal(LISTED + "questions.csv")


EXAMPLE = {
    "prompt_id": "p1",
    "prompt": [
        {"role": "user", "content": "It hurts.\u2028A lot."},
        {"role": "assistant", "content": "Where?"},
        {"role": "user", "content": "Here."},
    ],
    "example_tags": ["theme:pain"],
    "rubrics": [{"criterion": "Asks more.", "points": 7, "tags": ["axis:context"]}],
    "ideal_completions_data": None,
    "canary": "x",
}


def test_healthbench_runs_as_it_is(project):
    task = project.task((json.dumps(EXAMPLE, ensure_ascii=False) + "\r\n\r\n").encode(), "hard.jsonl")
    [case] = task.cases
    [criterion] = case.rubric.criteria
    assert (task.name, task.tables, case.id, case.tags) == ("hard", (), "p1", ("theme:pain",))
    assert [message.model_dump() for message in case.prompt] == EXAMPLE["prompt"]
    assert (criterion.criterion, criterion.points, criterion.tags) == ("Asks more.", 7, ("axis:context",))


def test_bad_healthbench_lines_are_named(project):
    lines = [json.dumps(EXAMPLE), '{"prompt": ', "[]", json.dumps(EXAMPLE), json.dumps(EXAMPLE | {"prompt": "\ud83d"})]
    message = project.refusal("\n".join(lines), "hard.jsonl")
    for fault in ("hard.jsonl:2: is not valid JSON", "hard.jsonl:3: each line", "hard.jsonl:4: case 'p1'", "jsonl:5:"):
        assert fault in message


def test_what_is_left_out_of_any_file_is_noted_under_its_shortest_path(project):
    project.write("data.csv", "Report\n\nregion,n\nA,1\nB,2\n")
    project.write("truth.csv", "region,n\nA,1\nB,2\nTotal,3\n")
    project.write("cases.csv", "Gold\n\nquestion,sql\nOne?,SELECT 1\nTwo?,SELECT 2\n")
    cases = [{"prompt": "By region?", "expect": {"file": "../../truth.csv"}}, "../../cases.csv"]
    project.write("tasks/a/task.json", json.dumps({"data": {"t": "../../data.csv"}, "cases": cases}).encode("utf-16"))
    assert [note.split(":")[0] for note in project.load().warnings] == ["data.csv", "truth.csv", "cases.csv"]
