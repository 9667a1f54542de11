"""A user who replies: from a list or played by a model, to the fixed loop, an agent or a pipeline."""

import json
import sys

import pytest

from support.acting import REFUND_7, grades, scores, shop
from support.server import Server, call, fail, say

PERSONA = {"prompt": "I want a refund.", "user": {"persona": "Your order is number 7. Your cat is called Pim."}}
AGENT = """
import json, sys, urllib.request

request = json.load(sys.stdin)
messages = request["messages"]
while True:
    body = json.dumps({"model": "any", "messages": messages}).encode()
    headers = {"Authorization": "Bearer " + request["api_key"], "Content-Type": "application/json"}
    asked = urllib.request.Request(request["base_url"] + "/chat/completions", body, headers)
    messages.append(message := json.load(urllib.request.urlopen(asked))["choices"][0]["message"])
    if not message.get("tool_calls"):
        break
    messages += [{"role": "tool", "tool_call_id": each["id"], "content": "ok"} for each in message["tool_calls"]]
print(message["content"])
"""


def assistant(request):
    if "It is 7" not in request.text:
        return say("Which order?")
    return say("Refunded.") if request.tool_results else say(calls=[call("refund", {"order_id": 7})])


def user(request):
    return say("[END]" if "Refunded." in request.text else "It is 7.", cost=0.5, tokens=(9000, 900))


def both(request):
    return user(request) if request.model == "u" else assistant(request)


def test_only_a_case_with_a_user_is_told_that_one_replies(cli):
    cases = [{"prompt": "Refund.", "user": {"replies": ["It is 7.", "Thanks."]}}, {"prompt": "Alone."}]
    with Server(assistant) as server:
        cli.run(server, shop(cli, [{**case, "expect": {"change": REFUND_7}} for case in cases]), ["m"])
    assert scores(cli) == {("m", "c0"): 100, ("m", "c1"): 0}
    assert all(("cannot reply" in request.text) == ("Alone." in request.text) for request in server.requests)
    shown = cli("show", "m", "c0").stdout
    assert shown.index("Which order?") < shown.index("It is 7.") < shown.index("order_id") < shown.index("Thanks.")
    assert [turn["text"] for turn in cli.json("show", "m", "c0")["user_turns"]] == ["It is 7.", "Thanks."]


def test_a_persona_knows_only_its_brief_and_is_paid_for_apart(cli):
    task = shop(cli, [{**PERSONA, "expect": {"change": REFUND_7}}], context="The secret policy.")
    with Server(both) as server:
        board = cli.run(server, task, ["m"], "--user-model", "u")
    [row] = board["rows"]
    assert (row["task"], row["steps"], row["input_tokens"], row["cost_usd"]) == (100, 3, 300, pytest.approx(0.003))
    assert (board["user_usd"], board["spend_usd"]) == (1, pytest.approx(1.003))
    assert not any("Pim" in request.text for request in server.calls("m"))
    assert not any(word in request.text for request in server.calls("u") for word in ("secret", "order_id"))


def test_a_yes_beside_the_end_is_acted_on_and_an_endless_talk_is_ended(cli):
    task = shop(cli, [{**PERSONA, "expect": {"change": REFUND_7}}])
    for line, score, asked in (("It is 7. [END]", 100, 1), ("Hm.", 0, 10)):
        with Server(lambda request, line=line: say(line) if request.model == "u" else assistant(request)) as server:
            assert cli.run(server, task, ["m"], "--user-model", "u")["rows"][0]["task"] == score
        assert len(server.calls("u")) == asked and not any("END" in request.text for request in server.calls("m"))


def test_a_persona_counts_toward_the_budget(cli):
    task = shop(cli, [{**PERSONA, "expect": {"change": REFUND_7}}])
    with Server(both) as server:
        board = cli.run(server, task, ["m"], "--user-model", "u", "--repeats", 10, "--budget", 3.2, exit=3)
    assert board["rows"][0]["trials"] == 3 and server.billed <= 3.2


@pytest.mark.parametrize("own_agent", [False, True])
def test_a_failing_user_leaves_the_trial_unfinished_and_a_resume_pays_for_nothing_twice(cli, own_agent):
    flags = ["--agent", f"{sys.executable} {cli.write('agent.py', AGENT)}"] * own_agent
    rubric = [{"criterion": "Asks first.", "points": 1}]
    task = shop(cli, [{**PERSONA, "expect": {"calls": [{"refund": {"order_id": 7}}]}, "rubric": rubric}])
    down = True

    def script(request):
        if request.model == "judge":
            return say(json.dumps({"explanation": "", "criteria_met": True}))
        return fail(401) if down and request.model == "u" and "Refunded." in request.text else both(request)

    with Server(script) as server:
        [row] = cli.run(server, task, ["m"], "--user-model", "u", "--judge", "judge", *flags, exit=3)["rows"]
        assert (row["task"], row["errors"]) == (None, 1) and "simulated user (u)" in row["note"]
        down = False
        assert cli.json("resume")["rows"][0]["task"] == 100
    assert (len(server.calls("m")), len(server.calls("u"))) == (3, 3)
    judged = server.calls("judge")[0].text
    assert judged.index("Which order?") < judged.index("It is 7.") < judged.index("order_id")
    assert (
        judged.count("It is 7.") == judged.count("Which order?") == cli("show", "m", "c0").stdout.count("It is 7.") == 1
    )


def test_a_pipeline_is_asked_again_with_the_longer_conversation(cli):
    program = "import json, sys; print(json.dumps({'text': str(len(json.load(sys.stdin)['messages'])), 'cost_usd': 1}))"
    cli.write("bakeoff.yaml", {"models": {"piped": {"command": [sys.executable, "-c", program]}}})
    task = cli.write(
        "task.yaml", {"cases": [{"prompt": "Count.", "user": {"replies": ["a", "b"]}, "expect": {"value": 5}}]}
    )
    [row] = cli.json("run", task, "--models", "piped")["rows"]
    assert (row["task"], row["cost_usd"]) == (100, 3)


def test_the_answer_is_the_latest_reply_that_gives_one(cli):
    case = {"prompt": "How many orders?", "user": {"replies": ["The paid ones.", "Thanks!"]}, "expect": {"value": 42}}
    talks = {
        "polite": ["Which ones?", "42", "You are welcome."],
        "late": ["17", "Let me see.", "42"],
        "fickle": ["Which ones?", "42", "17"],
    }
    with Server(lambda request: say(talks[request.model][request.step])) as server:
        cli.run(server, cli.write("task.yaml", {"cases": [case]}), talks, "--no-judge")
    assert {model: grade["task"] for (model, _), grade in grades(cli).items()} == {
        "polite": 100,
        "late": 100,
        "fickle": 0,
    }
    assert "Read by code" in cli("show", "polite", next(iter(grades(cli)))[1]).stdout


def test_a_sheet_of_cases_may_hold_changes_and_replies(cli):
    cli.write("cases.csv", f'id,prompt,replies,change\na,Refund.,"Hm.\nIt is 7.",{REFUND_7}\nb,Hello.,,none\n')
    task = shop(cli, [])
    cli.write("task.yaml", json.loads(task.read_text()) | {"cases": "cases.csv"})
    with Server(assistant) as server:
        assert cli.run(server, task, ["m"])["rows"][0]["task"] == 100
