"""`bakeoff init --traces`."""

import json
from pathlib import Path

import pytest
import yaml

from bakeoff.errors import InputError
from bakeoff.loading.starter.traces import read_traces
from bakeoff.loading.tasks import load_tasks

TRACES = Path(__file__).parents[1] / "fixtures/other-tools/traces"
ORDERS = "region,amount\nNorth,10\nNorth,20\nSouth,5\n"


def user(content):
    return {"role": "user", "content": content}


def query(sql):
    return {"role": "assistant", "tool_calls": [{"function": {"name": "q", "arguments": json.dumps({"query": sql})}}]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(tmp_path, text, count=100):
    (tmp_path / "log.jsonl").write_text(text)
    return read_traces(tmp_path / "log.jsonl", count)


def asked(traces):
    return [question.prompt[-1].text for question in traces.questions]


def written(cli, name):
    return yaml.safe_load((cli.folder / "tasks" / name / "cases.yaml").read_text())


@pytest.mark.parametrize("path", [*sorted(TRACES.iterdir()), TRACES], ids=lambda path: path.name)
def test_every_real_format_gives_the_same_questions_once_each(path):
    traces = read_traces(path, 100)
    assert (traces.system_prompt, traces.notes) == ("You answer questions about the shop.", [])
    assert [([said.text for said in each.prompt], each.queries, each.answer) for each in traces.questions] == [
        (["How many orders are there?"], ("SELECT count(*) FROM orders",), "It is 3."),
        (["What did the North sell?"], ("SELECT sum(amount) FROM orders WHERE region = 'North'",), "It is 30."),
        (
            ["What did the North sell?", "It is 30.", "And the South?"],
            ("SELECT sum(amount) FROM orders WHERE region = 'South'",),
            "It is 5.",
        ),
    ]
    assert {each.model for each in traces.questions} == {"scripted-strong"}


def test_a_logged_query_is_a_truth_only_once_a_person_takes_it(cli):
    cli.write("orders.csv", ORDERS)
    assert "bakeoff review tasks/orders" in cli("init", "orders.csv", "--traces", TRACES / "otlp.json").stdout
    _, opening, follow_up = written(cli, "orders")
    assert opening["family"] == follow_up["family"]

    def cases():
        return load_tasks([str(cli.folder / "tasks")], cli.folder / "built").tasks[0].cases

    assert cases() == ()
    cli("review", "tasks/orders", "--decide", f"draft:{follow_up['id']}=1")
    (case,) = cases()
    assert (len(case.prompt), case.rubric.truth["expect"].rows) == (3, ((5,),))


def test_the_last_query_that_runs_is_offered_and_else_the_answer_too(cli):
    cli.write("orders.csv", ORDERS)
    good, bad = "SELECT max(amount) FROM orders", "SELECT top FROM elsewhere"
    reply = {"role": "assistant", "content": "20"}
    cli.write(
        "log.jsonl",
        lines(
            {"messages": [user("Largest?"), query("SELECT * FROM orders"), query(good), query(bad), reply]},
            {"messages": [user("Best?"), query(bad), reply]},
            {"messages": [user("Worst?")]},
        ),
    )
    cli("init", "orders.csv", "--traces", "log.jsonl")
    assert [case.get("proposals") for case in written(cli, "orders")] == [
        [{"by": "the log", "sql": good}],
        [{"by": "the log", "sql": bad, "answer": "20"}],
        None,
    ]


def test_logs_alone_make_a_task_and_any_text_comes_through_but_a_key(cli):
    key = "sk-" + "a1B2c3D4" * 5
    cli.env["OPENAI_API_KEY"] = key
    text, system = "- no: {a}\n\t# 'b' \x1b[2J", "Be brief.\n  - rule: 1\nEnd."
    cli.write(
        "log.jsonl",
        lines({"messages": [{"role": "system", "content": system}, user(text)]}, {"input": f"Is {key} valid? \ud83d"}),
    )
    assert "\x1b" not in cli("init", "--traces", "log.jsonl").stdout
    first, second = written(cli, "traces")
    assert first["prompt"] == text
    assert key not in str(second)
    assert load_tasks([str(cli.folder / "tasks")], cli.folder / "built").tasks[0].context.strip() == system


def test_batches_and_responses_are_read_and_pictures_are_left_out(tmp_path):
    call = {"type": "function_call", "arguments": '{"sql": "SELECT 1 FROM t"}'}
    reply = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "One."}]}
    text = lines(
        {"custom_id": "1", "body": {"messages": [user([{"type": "text", "text": "In a batch?"}])]}},
        {
            "request": {"input": [user("Responses?"), call, {"type": "function_call_output"}]},
            "response": {"output": [reply]},
        },
        {"messages": [user([{"type": "text", "text": "And this?"}, {"type": "image_url"}])]},
    )
    traces = read(tmp_path, text)
    assert asked(traces) == ["In a batch?", "Responses?"]
    assert (traces.questions[1].queries, traces.questions[1].answer) == (("SELECT 1 FROM t",), "One.")


def test_spans_with_numbered_attributes_are_read(tmp_path):
    parts = {"prompt.0.role": "user", "prompt.0.content": "Orders?", "completion.0.role": "assistant"}
    parts["completion.0.tool_calls.0.arguments"] = '{"sql": "SELECT 1 FROM t"}'
    (question,) = read(
        tmp_path, lines({"attributes": {f"gen_ai.{key}": text for key, text in parts.items()}})
    ).questions
    assert (question.prompt[0].text, question.queries) == ("Orders?", ("SELECT 1 FROM t",))


def test_a_sample_covers_every_family_and_does_not_depend_on_the_order_of_the_log(tmp_path):
    prompts = [f"Where is order {n}?" for n in range(200)] + ["Is 1.5 > 2?", "Is 1.5 < 2?", "Who buys most?"]
    records = [{"messages": [user(prompt)]} for prompt in prompts]
    traces = read(tmp_path, lines(*records), 5)
    assert asked(traces)[2:] == prompts[-3:]
    assert "203 different questions" in traces.notes[0]
    assert sorted(asked(read(tmp_path, lines(*reversed(records)), 5))) == sorted(asked(traces))


def test_a_broken_line_costs_only_itself(tmp_path):
    text = lines({"messages": [user("One?")]}) + '{"messages": [\n' + lines({"messages": [7]}, {"input": "Two?"})
    traces = read(tmp_path, text)
    assert asked(traces) == ["One?", "Two?"]
    assert "line 2" in traces.notes[0] and "1 of its records" in traces.notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines({"attributes": {"gen_ai.request.model": "m"}}), "CAPTURE_MESSAGE_CONTENT"),
        ("question,answer\n", "line 1: this is not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=["no content", "csv", "deep"],
)
def test_a_log_with_no_questions_says_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
