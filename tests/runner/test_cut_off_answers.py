"""An answer that was cut off, or is a tool call written as text, is reported with the setting to change."""

import json

import pytest

from bakeoff.candidates.text_calls import has_call_as_text
from support.cli import by_model
from support.server import Server, say

CALL = json.dumps({"name": "query", "arguments": {"sql": "SELECT sum(crates) FROM t"}})


def test_the_note_and_show_name_the_cause_and_the_fix(cli):
    replies = {
        "texting": say(CALL),
        "cut": say("Let me work this", finish="length"),
        "thinking": say("", finish="length"),
        "right": say("| Crates |\n|--:|\n| 1234 |\n\nAnd to say a little", finish="length"),
    }
    cli.write("t.csv", "depot,crates\nAlder,700\nBirch,534\n")
    cases = [{"id": n, "prompt": f"Crates, {n}?", "expect": "SELECT sum(crates) AS crates FROM t"} for n in "xy"]
    with Server(lambda request: replies[request.model]) as server:
        rows = by_model(cli.run(server, cli.write("task.yaml", {"data": {"t": "t.csv"}, "cases": cases}), replies))
    for model, cause, fix in [
        ("texting", "tool call written as text", "turn on tool calling"),
        ("cut", "cut off by the token limit", "raise max_tokens"),
        ("thinking", "cut off by the token limit", "raise max_tokens"),
    ]:
        for said in (rows[model]["note"], " ".join(cli("show", model, "x").stdout.split())):
            assert cause in said
            assert fix in said
        assert "unreadable" not in rows[model]["note"]
    assert "max_tokens" not in rows["right"]["note"]


@pytest.mark.parametrize(
    "text",
    [
        f"I will look.\n```json\n{CALL}\n```",
        f"<tool_call>\n{CALL}\n</tool_call>",
        "{'type': 'function', 'name': 'query', 'parameters': {'sql': 'SELECT 1'}}",
        "<function=query><parameter=sql>SELECT 1</parameter></function>",
        '<invoke name="query">',
        '[TOOL_CALLS]query[ARGS]{"sql": "SELECT 1"}',
        '[query(sql="SELECT 1")]',
        '<|tool_call_begin|>functions.query:0<|tool_call_argument_begin|>{"sql": "SELECT 1"}',
        '<|tool_call>call:query{sql:<|"|>SELECT 1<|"|>}',
        '{"query": {"sql": "SELECT 1"}}',
        '<query>{"sql": "SELECT 1"}</query>',
        'Let me look.\nquery {"sql": "SELECT 1"}',
        "Thought: I need the total.\nAction: query\nAction Input: SELECT 1",
    ],
)
def test_calls_are_recognised_in_the_usual_formats(text):
    assert has_call_as_text(text, ["query", "attach_canvas"])


@pytest.mark.parametrize(
    "text", ["My query (a sum) gave 12.", '{"name": "Alder", "query": 3}', "A subquery('x') fails."]
)
def test_a_mention_is_no_call(text):
    assert not has_call_as_text(text, ["query", "attach_canvas"])
