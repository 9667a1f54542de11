"""Reasoning that is left in a reply's text is no part of the answer."""

import pytest

from bakeoff.domain.reasoning import strip_reasoning
from support.calls import complete, model_at
from support.cli import by_model
from support.server import Server, say

DRAFT, ANSWER = "The total is 1,200. Wait, add again.", "The total is 1,234."
MARKED = [
    "<think>{draft}</think>\n\n{answer}",
    "{draft}\n</think>\n{answer}",
    "{draft} </think> {answer}",
    "{draft}</thinking>{answer}",
    "  <THINKING>\n{draft}\n</THINKING>{answer}",
    "<think>{draft}</think><think>{draft}</think>{answer}",
    "<think>{draft}</think>{draft}</think>{answer}",
    "<think>I end with `</think>`. {draft}</think>{answer}",
    "<think>```sql\n{draft}</think>{answer}",
    "```sql\nSELECT 1\n```\n{draft}\n</think>{answer}",
    "{answer}\n<thought>{draft}</thought>",
    "{answer}\n<think>{draft}",
    "<reasoning>{draft}</reasoning>{answer}",
    "<scratchpad>{draft}</scratchpad>{answer}",
    "<seed:think>{draft}</seed:think>{answer}",
    "[THINK]{draft}[/THINK]{answer}",
    "{draft}[/THINK]{answer}",
    "◁think▷{draft}◁/think▷{answer}",
    "<|begin_of_thought|>{draft}<|end_of_thought|><|begin_of_solution|>{answer}<|end_of_solution|>",
    "<|START_THINKING|>{draft}<|END_THINKING|><|START_RESPONSE|>{answer}<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>{draft}<|end|><|start|>assistant<|channel|>final<|message|>{answer}<|return|>",
    "analysis{draft}assistantfinal{answer}",
    "<|channel>thought\n{draft}<channel|>{answer}",
    "Here is my thought process: {draft}\nHere is my response: {answer}",
    "{draft}\n[BEGIN FINAL RESPONSE]\n{answer}\n[END FINAL RESPONSE]",
    "Thinking...\n{draft}\n...done thinking.\n\n{answer}",
]


@pytest.mark.parametrize("form", MARKED)
def test_only_the_answer_is_left(form):
    assert strip_reasoning(form.format(draft=DRAFT, answer=ANSWER)) == ANSWER


@pytest.mark.parametrize("text", [f"<think>{DRAFT}", f"{DRAFT}</think>\n", f"<|channel|>analysis<|message|>{DRAFT}"])
def test_reasoning_alone_is_no_answer(text):
    assert strip_reasoning(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Use a <think> tag.",
        "12 replies end with a </think> tag, and 3 with `</think>`.",
        "Put it between <think> and </think>.",
        '{"explanation": "It prints \'</think>\' at the end.", "criteria_met": false}',
        "The template is:\n```\n<think>\n</think>\n```\nIt has 2 lines. ",
        "It is 5 < 7. Here is my response: 42",
        "Here is my thought process: add them up. That gives 42.",
        "Thinking...\nIt is <b>42</b>.",
    ],
)
def test_a_marker_that_is_only_spoken_of_stays(text):
    assert strip_reasoning(text) == text


def test_a_model_gets_its_own_words_back_whole():
    text = f"{DRAFT}</think>{ANSWER}"
    with Server(lambda _: say(text)) as server:
        reply = complete(model_at(server))
    assert (reply.text, reply.message["content"]) == (ANSWER, text)


def test_a_pipeline_gets_no_points_for_its_reasoning(cli):
    cli.write("t.csv", "depot,crates\nAlder,700\nBirch,534\n")
    case = {"id": "c", "prompt": "How many crates in total?", "expect": "SELECT sum(crates) AS crates FROM t"}
    task = cli.write("task.yaml", {"data": {"t": "t.csv"}, "cases": [case]})
    said = {"right": f"{DRAFT}</think>{ANSWER}", "lost": f"{ANSWER}</think>I could not work it out."}
    models = {name: {"command": ["{python}", "-c", f"print({text!r})"]} for name, text in said.items()}
    cli.write("bakeoff.yaml", {"models": models})
    rows = by_model(cli.json("run", task, "--models", "right,lost"))
    assert {name: row["task"] for name, row in rows.items()} == {"right": 100, "lost": 0}
