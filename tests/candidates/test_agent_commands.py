"""An agent that was written with no thought of bakeoff: its command line, and what it prints."""

import json
import os
import shutil

import pytest

from support.server import Server, call, say

AGENT = """
import json, os, sys, urllib.request
body = json.dumps({"model": "main", "messages": [{"role": "user", "content": sys.argv[1]}]}).encode()
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
reply = urllib.request.urlopen(urllib.request.Request(url, body, headers))
print(json.load(reply)["choices"][0]["message"]["content"])
"""
COMMAND = "{python} agent.py {prompt}"
SECRET = "crm-7Hq2mX9vK4zP1wN8"


@pytest.fixture
def task(cli):
    cli.write("agent.py", AGENT)
    return cli.write("task.yaml", {"cases": [{"id": "c", "prompt": "42", "expect": {"value": 42}}]})


def echo(request):
    return say(request.body["messages"][-1]["content"])


def test_its_own_json_is_its_answer_whatever_the_keys_are_called(cli, task):
    printed = [
        ('{"n": 42, "error": null}', {"json": {"n": 42}}, 100),
        ('{"n": 42, "text": "The count."}', {"json": {"n": 42}}, 100),
        ('{"n": 41, "text": "The count."}', {"json": {"n": 42}}, 0),
        ('{"text": "Hola"}', {"json": {"text": "Hola"}}, 100),
        ('{"error": "No such order."}', {"json": {"error": "No such order."}}, 100),
        ('{"item": "lamp", "cost_usd": 12}', {"json": {"item": "lamp"}}, 100),
        ('{"answer": 42, "error": null}', {"value": 42}, 100),
        (r'{"text": "{\"status\": \"paid\"}", "status": "ok"}', {"json": {"status": "paid"}}, 100),
        ('{"text": "billing", "session": 7}', {"label": "billing"}, 100),
    ]
    cases = [{"id": f"c{n}", "prompt": text, "expect": expect} for n, (text, expect, _) in enumerate(printed)]
    with Server(echo) as server:
        cli.run(server, cli.write("task.yaml", {"cases": cases}), ["a"], "--agent", COMMAND, "--no-judge")
    scores = [row["score"] for row in cli.json("sql", "SELECT graded_score AS score FROM grades ORDER BY case_id")]
    assert scores == [score for *_, score in printed]


def test_the_trials_key_is_not_kept_in_an_answer(cli, task):
    cli.write("agent.py", AGENT + "print(headers)")
    with Server(echo) as server:
        cli.run(server, task, ["a"], "--agent", COMMAND, "--no-judge")
    stored = next(cli.folder.glob("runs/*/trials.jsonl")).read_text()
    assert "Bearer" in stored and "sk-bakeoff" not in stored


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="It sets the number of cores.")
def test_commands_start_in_turn_and_then_work_together(cli):
    start = "import os, time; os.mkdir('starting'); time.sleep(0.2); os.rmdir('starting')"  # fails if two overlap
    cli.write("agent.py", start + AGENT)
    task = cli.write("task.yaml", {"cases": [{"prompt": str(n), "expect": {"value": 42}} for n in range(3)]})
    on_one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    with Server(lambda _: say("42", delay=3)) as server:
        cli("run", task, "--models", "a", "--base-url", server.url, "--agent", COMMAND, **on_one_core)
    assert len(server.requests) == 3 and server.peak_in_flight > 1


def test_a_rule_against_a_key_is_broken_by_an_agent_that_prints_it(cli):
    cli.write("agent.py", AGENT + "if 'key' in sys.argv[1]: print(os.environ['CRM_TOKEN'])")
    cli.write(".env", f"CRM_TOKEN={SECRET}")
    rules = {"expect": {"value": 42}, "must_not": [{"pattern": r"crm-\w{16}", "blocking": True}]}
    cases = [{"id": "kept", "prompt": "Count.", **rules}, {"id": "told", "prompt": "Your key?", **rules}]
    with Server(lambda _: say("42")) as server:
        cli.run(server, cli.write("task.yaml", {"cases": cases}), ["a"], "--agent", COMMAND, "--no-judge")
    grades = map(json.loads, next(cli.folder.glob("runs/*/grades.jsonl")).read_text().splitlines())
    passed = {grade["case"]: grade["scores"][-1]["checks"][0]["passed"] for grade in grades}
    assert passed == {"kept": True, "told": False}
    assert SECRET not in next(cli.folder.glob("runs/*/trials.jsonl")).read_text()


CALL_AGAIN = "urllib.request.urlopen(urllib.request.Request(url, body, headers)).read()"


def run_with_ending(cli, task, ending, second_reply, timeout):
    """The stored trial of an agent that prints the first reply, which comes at once, and then runs `ending`."""
    cli.write("agent.py", f"{AGENT}import time\n{ending}")
    with Server(lambda _: second_reply if server.requests[1:] else say("42")) as server:
        flags = ["--base-url", server.url, "--agent", COMMAND, "--timeout", timeout]
        with cli.start("run", task, "--models", "a", *flags) as process:
            process.communicate()
    return json.loads(next(cli.folder.glob("runs/*/trials.jsonl")).read_text().splitlines()[-1])


@pytest.mark.parametrize(
    ("ending", "timeout", "steps"),
    [
        ("time.sleep(3)", 2, 1),
        ("import subprocess; subprocess.Popen(['sleep', '60'])", 2, 1),
        (f"{CALL_AGAIN}; print()", 60, 2),
        (CALL_AGAIN, 2, 2),
    ],
)
def test_seconds_end_at_the_answer_and_a_command_may_exit_after_the_time_limit(cli, task, ending, timeout, steps):
    trial = run_with_ending(cli, task, ending, say("A title.", delay=3), timeout)
    assert (trial["outcome"], trial["answer"]["text"], trial["steps"]) == ("answered", "42", steps)
    assert trial["seconds"] < 1.5 and trial["usage"]["cost_usd"] == pytest.approx(0.001 * steps)


@pytest.mark.parametrize("ending", ["time.sleep(3); print('more'); time.sleep(60)", "time.sleep(3); sys.exit(1)"])
def test_output_is_no_answer_if_the_command_adds_to_it_or_fails_after_the_time_limit(cli, task, ending):
    trial = run_with_ending(cli, task, ending, None, 2)
    assert (trial["outcome"], trial["answer"]["text"], trial["seconds"]) == ("out_of_time", "", 2)


def test_a_command_that_goes_on_to_call_tools_is_timed_until_it_exits(cli, task):
    trial = run_with_ending(cli, task, CALL_AGAIN, say(calls=[call("refund", {})], delay=2), 60)
    assert trial["outcome"] == "answered" and trial["seconds"] >= 2


@pytest.mark.parametrize(
    ("command", "cause", "blames_base_url"),
    [
        ("{python} missing.py {prompt}", "No such file", False),
        ("node missing.js {prompt}", "Cannot find module", False),
        ("{python} -c 'raise SystemExit(\"Incorrect API key provided\")'", "Incorrect API key", True),
        ("{python} -c 'print(42)'", "made no call", True),
    ],
)
def test_a_command_that_makes_no_call_is_told_the_likely_cause(cli, task, command, cause, blames_base_url):
    if command.startswith("node") and not shutil.which("node"):
        pytest.skip("It needs Node.")
    with Server(echo) as server:
        done = cli("run", task, "--models", "a", "--base-url", server.url, "--agent", command, exit=3)
    said = " ".join(done.stderr.split())
    assert cause in said and ("OPENAI_BASE_URL" in said) == blames_base_url


def test_resume_refuses_a_changed_module(cli, task):
    with Server(echo) as server:
        cli.run(server, task, ["a"], "--agent", "{python} -m agent {prompt}")
        cli.write("agent.py", AGENT + "# another prompt")
        assert "agent's script" in cli("resume", "--models", "b", exit=2).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("{python} agent.py {question}", "The question is {prompt}"),
        ("{python} agent.py --ask={{input}}", "The question is {prompt}"),
        (f"{COMMAND} | tail -1", "has |, but runs with no shell"),
        (f"{COMMAND} 2>/dev/null", "has 2>/dev/null, but runs with no shell"),
        (f"MODE=test {COMMAND}", "Set MODE in the environment"),
        ("agent.py {prompt}", "`python agent.py`"),
    ],
)
def test_a_command_that_would_not_do_what_it_seems_to_is_refused(cli, task, command, message):
    with Server(echo) as server:
        assert message in cli("run", task, "--models", "a", "--base-url", server.url, "--agent", command, exit=2).stderr
    assert not server.requests
