TASK = "data: {sales: sales.csv}\ncases: %s\n"
LIST = """
    # Drafts.
    - prompt: Units in the North?
      family: units
      expect: SELECT sum(units) FROM sales WHERE region = 'North'
      drafted_by: [a, b]
    - prompt: Best region?
      waiting: a and b disagree
      proposals: [{by: a, sql: SELECT nonsense}, {by: b, answer: West}]
"""


def test_a_yaml_list_beside_the_task_holds_its_cases_and_is_no_task(project):
    project.write("tasks/drafts.yaml", LIST)
    project.write("tasks/sales.yaml", TASK.replace("sales.csv", "../sales.csv") % "drafts.yaml")
    loaded = project.load("tasks")
    [task] = loaded.tasks
    assert [(case.family, case.drafted_by, case.confirmed) for case in task.cases] == [("units", ("a", "b"), False)]
    assert "1 case waits" in loaded.warnings[0]


def test_a_fault_in_a_list_names_its_own_line(project):
    project.write("cases.yaml", "- prompt: A?\n  expect: SELECT 1\n- prompt: B?\n  expect: SELECT nothing\n")
    assert project.refusal(TASK % "cases.yaml").startswith("cases.yaml:4")


def test_a_spreadsheet_has_a_family_column_and_families_change_no_fingerprint(project):
    project.write("with.csv", "Question,SQL,Family\nA?,SELECT 1,7\nB?,SELECT 2,\n")
    project.write("without.csv", "Question,SQL\nA?,SELECT 1\nB?,SELECT 2\n")
    task, plain = project.task(TASK % "with.csv"), project.task(TASK % "without.csv")
    assert [case.family for case in task.cases] == ["7", None]
    assert task.fingerprint == plain.fingerprint
    assert set(plain.cases[0].model_dump()) == {"id", "prompt", "tags", "rubric"}
