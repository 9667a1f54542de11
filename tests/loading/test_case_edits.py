from pathlib import Path

import pytest

from bakeoff.errors import InputError
from bakeoff.loading.case_edits import add_drafts, change_cases
from bakeoff.loading.tasks import written_cases

SQL = "SELECT 3 AS n -- it's: three\nFROM range(1)"
LAYOUTS = {
    "block": {
        "task.yaml": "cases:\n  - prompt: A\n    expect: |\n      SELECT 1\n\n"
        "  # note\n  - expect: SELECT 2\n    prompt: B\n\n# end\ncontext: C\n"
    },
    "flush": {
        "task.yaml": "cases:\r\n- prompt: A  # note\r\n  expect: SELECT 1\r\n- prompt: B\r\n  expect: {sql: SELECT 2}"
    },
    "flow": {"task.yaml": "cases: [{prompt: A, expect: SELECT 1}, {prompt: B, expect: SELECT 2}]  # note\n"},
    "json": {
        "task.json": '{\n\t"context": "é note",\n\t"cases": [\n'
        '\t\t{"prompt": "A", "expect": "SELECT 1"},\n\t\t{"prompt": "B", "expect": "SELECT 2"}\n\t]\n}'
    },
    "list": {
        "task.yaml": "cases: c.yaml  # c\n",
        "c.yaml": "\ufeff# note é\n- {prompt: A, expect: SELECT 1}\n-\n  prompt: B\n  expect: SELECT 2\n",
    },
    "csv": {
        "task.yaml": "cases:\n  - c.csv\n",
        "c.csv": 'Question;SQL;Notes\r\nA;"SELECT\n1";a note\r\nB;SELECT 2;note\r\n',
    },
}


@pytest.fixture(params=LAYOUTS)
def task(request, project):
    task, *_ = (project.write(name, text.encode()) for name, text in LAYOUTS[request.param].items())
    return task


def cases(task):
    return [(entry.prompt[0].content, " ".join(entry.expect.sql.split())) for entry, _ in written_cases(task)]


@pytest.mark.parametrize("at", [0, 1])
def test_a_case_is_changed_where_it_is_written_and_the_rest_stays(task, at):
    place, before = written_cases(task)[at][1], cases(task)
    change_cases([(place, {"expect": SQL, "confirmed": True, "waiting": None})])
    entry = written_cases(task)[at][0]
    assert (entry.expect.sql, entry.confirmed) == (SQL, True)
    assert cases(task)[1 - at] == before[1 - at]
    assert "note" in place.path.read_text()


@pytest.mark.parametrize("at", [0, 1])
def test_a_case_is_dropped(task, at):
    before = cases(task)
    change_cases([(written_cases(task)[at][1], None)])
    assert cases(task) == [before[1 - at]]


def test_drafts_are_listed_once_after_the_cases_that_were_there(task, project):
    before = cases(task)
    add_drafts(task, [{"prompt": "no", "expect": "SELECT 4"}])
    change_cases([(written_cases(task)[2][1], None)])
    assert len(project.load(str(task.parent)).tasks) == 1
    add_drafts(task, [{"prompt": "yes", "expect": "SELECT 5"}])
    assert cases(task) == [*before, ("yes", "SELECT 5")]


def test_a_change_that_would_break_another_case_is_refused(project):
    text = "cases:\n  - {prompt: A, expect: &one SELECT 1}\n  - {prompt: B, expect: *one}\n"
    task = project.write("task.yaml", text)
    with pytest.raises(InputError, match="can't be changed safely"):
        change_cases([(written_cases(Path(task))[0][1], None)])
    assert task.read_text() == text


@pytest.mark.parametrize(
    ("prompt", "selected", "spare"),
    [
        ("Units by region?", "min(id) AS region_id, region, sum(units) AS units FROM sales GROUP BY 2", "region_id"),
        ("Each sale's ID and region?", "id, region FROM sales", None),
        ("Units in each sale?", "id, units FROM sales", None),
        ("Which region sold most?", "region, sum(units) AS n FROM sales GROUP BY 1 ORDER BY n DESC LIMIT 1", "n"),
        ("Which region sold most, and how much?", "region, units FROM sales ORDER BY units DESC LIMIT 1", None),
        ("Who are our customers?", "'Ann' AS name, 'a@example.com' AS email", "email"),
        ("How do I reach our customers?", "'Ann' AS name, 'a@example.com' AS email", None),
    ],
)
def test_check_warns_of_a_column_that_the_prompt_does_not_ask_for(project, prompt, selected, spare):
    project.write(
        "task.yaml", f'data: {{sales: sales.csv}}\ncases: [{{prompt: "{prompt}", expect: "SELECT {selected}"}}]'
    )
    assert [f"selects {spare}, which" in each for each in project.load("task.yaml").warnings] == [True] * bool(spare)
