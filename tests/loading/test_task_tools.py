"""What `check` finds in a task's tools, before a run would."""

import json

import pytest

from support.acting import doing, shop
from support.server import Server

ANY = {"expect": {"value": 1}}
PAY = {"name": "pay", "parameters": {"amount": "number"}, "sql": "INSERT INTO refunds VALUES (7, $amount, 'Late')"}


def tool(sql, **parameters):
    return {"name": "t", "sql": sql, "parameters": parameters}


def task(tools, case=ANY, **data):
    return json.dumps({"data": {"sales": "sales.csv", **data}, "tools": tools, "cases": [{"prompt": "Go.", **case}]})


LOOK = tool("SELECT * FROM sales WHERE id = $id", id="integer")


@pytest.mark.parametrize(
    ("tools", "case", "message"),
    [
        ([LOOK, LOOK], ANY, "two of the task's tools are named 't'"),
        ([LOOK | {"name": "query"}], ANY, "two of the task's tools are named 'query'"),
        ([LOOK | {"name": "f"}, "tools.py:f"], ANY, "two of the task's tools are named 'f'"),
        ([LOOK], {"expect": {"change": "none"}}, "no tool can write them"),
        ([LOOK], {"expect": {"calls": ["tt"]}}, "a tool 'tt', which the task lacks. Did you mean 't'?"),
        ([LOOK], ANY | {"must_not": [{"call": "refund"}]}, "a tool 'refund', which the task lacks"),
        ([LOOK], {"expect": {"calls": [{"t": {"ids": 1}}]}}, "t has no argument 'ids'. Did you mean 'id'?"),
        ([tool("DELETE FROM sales WHERE id IN ($ids)", ids=["integer"])], ANY, "(BIGINT -> INTEGER[])"),
        ([tool("SELECT * FROM sales WHERE sold_on = $day", day="integer")], ANY, "(INTEGER -> DATE)"),
        ([tool("SELECT strftime(sold_on, '%Q') FROM sales")], ANY, "format specifier %Q"),
        # A broken tool is not also reported as missing.
        ([tool("DELETE FROM sale")], {"expect": {"change": "none", "calls": ["t"]}}, "sale does not exist"),
        ([LOOK | {"fresh": True}], {"expect": {"change": "none"}}, "may have `fresh` only"),
    ],
)
def test_a_mistake_in_the_tools_is_refused_once_with_its_place(project, tools, case, message):
    project.write("tools.py", "def f(): ...")
    refusal = project.refusal(task(tools, case))
    assert refusal.startswith("task.yaml:1: ")
    assert message in refusal


@pytest.mark.parametrize("tools", [[], [LOOK, {"command": "server"}]])
def test_an_agent_or_a_server_may_bring_the_tool_that_a_case_names(project, tools):
    assert project.task(task(tools, {"expect": {"calls": ["refund"]}})).cases


def test_a_test_call_changes_nothing_and_its_arguments_are_no_fault(project):
    tools = [
        tool("DELETE FROM sales; SELECT error('No.')"),
        tool("UPDATE sales SET sold_on = $day, units = $units::INT", day="string", units="string") | {"name": "u"},
    ]
    project.write("task.yaml", task(tools, {"expect": {"change": "DELETE FROM sales"}}))
    loaded = project.load("task.yaml")
    assert loaded.warnings == []
    assert len(loaded.tasks[0].cases[0].rubric.expect["change"]["tables"]["sales"]["removed"]) == 5


@pytest.mark.parametrize(
    "expression",
    [
        "strftime(sold_on, $text)",
        "timezone($text, sold_on::TIMESTAMP)::VARCHAR",
        "date_trunc($text, sold_on)",
        "date_part($text, sold_on)",
        "strptime(region, $text)",
        "json_extract('{}', $text)",
        "sold_on + $text::INTERVAL",
        "format($text, id)",
    ],
)
def test_a_string_argument_may_be_a_format_a_zone_or_a_unit(project, expression):
    assert project.task(task([tool(f"SELECT {expression} FROM sales", text="string")])).cases


def test_a_text_column_compared_with_a_number_gets_a_warning(project):
    project.write("task.yaml", task([tool("SELECT * FROM sales WHERE region = $region", region="integer")]))
    [warning] = project.load("task.yaml").warnings
    assert "tool 't': a test call failed: Could not convert string 'North'" in warning


@pytest.mark.parametrize(
    ("rows", "types", "tools", "untyped"),
    [
        ("", {}, [PAY], "id, amount, note"),
        ("", {"ID": "integer"}, ["tools.py:f"], "amount, note"),
        ("1,,Lost\n", {}, [PAY], "amount"),
        ("", {"id": "integer", "amount": "number", "note": "text"}, [PAY], None),
        ("", {}, [tool("DELETE FROM sales")], None),
    ],
)
def test_a_written_column_with_no_values_needs_a_type(project, rows, types, tools, untyped):
    project.write("tools.py", "def f(): ...")
    project.write("refunds.csv", f"id,amount,note\n{rows}")
    project.write("task.yaml", task(tools, refunds={"file": "refunds.csv", "types": types}))
    warnings = [warning for warning in project.load("task.yaml").warnings if "`types: " in warning]
    assert [f"read as text: {untyped}. " in warning for warning in warnings] == [True] * bool(untyped)


def test_run_warns_of_an_untyped_column_and_a_typed_one_sorts_as_numbers(cli):
    cli.write("refunds.csv", "id,amount,note\n")
    plan = [("pay", {"amount": 9}), ("pay", {"amount": 10}), ("query", {"sql": "SELECT max(amount) FROM refunds"})]
    types = {"id": "integer", "amount": "number", "note": "text"}
    with Server(doing({"m": plan})) as server:
        for entry, warned in (("refunds.csv", True), ({"file": "refunds.csv", "types": types}, False)):
            path = shop(cli, [ANY], [PAY], data={"refunds": entry})
            done = cli("run", path, "--models", "m", "--base-url", server.url, "--no-judge")
            assert ("read as text" in " ".join(done.stderr.split())) == warned
    assert "10" in server.requests[-1].tool_results[-1]
