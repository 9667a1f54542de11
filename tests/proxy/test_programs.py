"""An agent as a command or a service, from the command line and the config file."""

import json
import signal
import time
import urllib.request

import psutil
import pytest

from support.server import Response, Server, fail, say

KEY, OTHER_KEY = "sk-gateway-7Hq2mX9vK4", "gm-3Rt8bN5wZ1pL6cD"
AGENT = """
import json, os, sys, time, urllib.request
json.dump({"env": dict(os.environ), "argv": sys.argv[1:], "request": json.load(sys.stdin)}, open("seen.json", "w"))
body = json.dumps({"model": "main", "messages": [{"role": "user", "content": sys.argv[1]}]}).encode()
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
reply = urllib.request.urlopen(urllib.request.Request(url, body, headers))
print(int(json.load(reply)["choices"][0]["message"]["content"]))
"""
COMMAND = "{python} agent.py {prompt}"
PROMPT = "How many; $(touch ran) 'crates'?"


@pytest.fixture
def task(cli):
    cli.write("agent.py", AGENT)
    return cli.write("task.yaml", {"cases": [{"id": "c", "prompt": PROMPT, "expect": "SELECT 42 AS n"}]})


def test_a_command_gets_the_question_and_the_trials_key_but_no_real_one(cli, task):
    cli.write("agent.py", AGENT + "time.sleep(2)")
    cli.write(".env", f"BAKEOFF_API_KEY={KEY}\nOPENAI_API_KEY=sk-real-8Jd3kP0q\nCRM_TOKEN=its-own")
    cli.write("bakeoff.yaml", {"models": {"router": "gemini/gemini-3.8-flash"}})
    cli.env |= {"GEMINI_API_KEY": OTHER_KEY, "MY_HEADER": f"Bearer {KEY}"}
    with Server(lambda _: say("42")) as server:
        row = cli.run(server, task, ["a"], "--agent", f"{COMMAND} --again={{prompt}}")["rows"][0]
    assert row["task"] == 100 and row["seconds"] < 1.5  # its slow exit is not counted
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    text = (cli.folder / "seen.json").read_text()
    assert not any(key in text for key in (KEY, OTHER_KEY, "sk-real"))
    env, argv, request = json.loads(text).values()
    assert argv == [PROMPT, f"--again={PROMPT}"] and not (cli.folder / "ran").exists()
    assert (request["case"], request["base_url"], env["CRM_TOKEN"]) == ("c", env["OPENAI_API_BASE"], "its-own")
    assert (env["ANTHROPIC_BASE_URL"] + "/v1", env["ANTHROPIC_API_KEY"]) == (request["base_url"], request["api_key"])


def test_no_credential_of_a_proxied_provider_reaches_a_command(cli, task):
    withheld = [
        *("OPENAI_ADMIN_KEY", "OPENAI_API_KEY_PROD", "MY_OPENAI_KEY", "ANTHROPIC_ADMIN_KEY", "CLAUDE_CODE_OAUTH_TOKEN"),
        *(
            "OPENROUTER_PROVISIONING_KEY",
            "TOGETHERAI_API_KEY",
            "TOGETHER_AI_TOKEN",
            "GOOGLE_API_KEY",
            "AZUREAI_API_KEY",
        ),
    ]
    real = {name: f"{OTHER_KEY}{number}x" for number, name in enumerate(withheld)}
    real |= {"LLM": "sk-proj-4Kd8sQ2mZ7xV1nB5", "SETTINGS": '{"key": "sk-ant-api03-4Kd8sQ2mZ7xV1nB5"}'}
    # Of providers that are not in the run, of a whole platform, or no credential at all.
    kept = dict.fromkeys(("AZURE_OPENAI_API_KEY", "MISTRAL_API_KEY", "GITHUB_TOKEN"), "kept-9Vb2xN6qL3wT8rM")
    kept |= {"OPENAI_MAX_TOKENS": "4096", "OPENAI_CACHE_KEY": "support-agent", "OPENAI_ORG_ID": "org-5Tg7hY2kP9sD4fG1"}
    cli.env |= real | kept
    models = ["openrouter/m", "together_ai/m", "gemini/m", "github/m", "azure_ai/m"]
    cli.write("bakeoff.yaml", {"models": {f"m{number}": model for number, model in enumerate(models)}})
    with Server(lambda _: say("42")) as server:
        cli.run(server, task, ["a"], "--agent", COMMAND)
    env = json.loads((cli.folder / "seen.json").read_text())["env"]
    assert {name: env[name] for name in real | kept} == dict.fromkeys(real, "withheld-by-bakeoff") | kept


def test_a_command_that_fails_on_a_reply_scores_0_and_show_says_how(cli, task):
    cli.write("bakeoff.yaml", {"agent": {"command": COMMAND}})
    with Server(lambda request: say("42" if request.model == "a" else "Many.")) as server:
        assert [row["task"] for row in cli.run(server, task, ["a", "b"])["rows"]] == [100, 0]
    shown = cli("show", "b", "c").stdout
    assert "made the agent fail" in shown and "invalid literal for int()" in shown and "Many." in shown


def test_an_agent_may_be_mended_until_it_has_a_result_and_is_then_part_of_the_harness(cli, task):
    cli.write("agent.py", "import no_such_package")
    with Server(lambda _: say("42")) as server:
        done = cli("run", task, "--models", "a", "--base-url", server.url, "--agent", COMMAND, exit=3)
        assert "no_such_package" in done.stderr and "OPENAI_BASE_URL" not in done.stderr
        cli.write("agent.py", AGENT)
        assert cli.json("resume")["complete"] and cli.json("resume", "--models", "b")["complete"]
        cli.write("agent.py", AGENT + "# another prompt")
        assert "agent's script" in cli("resume", "--models", "c", exit=2).stderr
        cli.write("agent.py", AGENT)
        cli.run(server, task, ["a"], "--agent", f"{COMMAND} --careful")
    assert len(cli.json("sql", "SELECT DISTINCT harness FROM runs")) == 2


def test_a_service_is_handed_the_address_and_key_with_each_request(cli, task):
    def service(request):
        if len(agent.requests) == 1:
            return fail(500, "Starting up.", retry_after=0)
        body = json.dumps({"model": "main", "messages": request.body["messages"]}).encode()
        asked = urllib.request.Request(
            request.body["base_url"] + "/chat/completions", body, {"x-api-key": request.body["api_key"]}
        )
        text = json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked))["choices"][0][
            "message"
        ]["content"]
        return Response({"text": text}) if text.isdigit() else fail(500, "Not a number.")

    with Server(lambda request: say("42" if request.model == "a" else "Many.")) as server, Server(service) as agent:
        board = cli.run(server, task, ["a", "b"], "--agent", f"{agent.origin}/answer", "--concurrency", 1)
    assert [(row["task"], row["cost_usd"]) for row in board["rows"]] == [(100, 0.001), (0, 0.001)]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--agent", ""], "--agent is empty"),
        (["--agent", "python 'agent.py"], "unclosed quote"),
        (["--agent", "no-such-program"], "found no program 'no-such-program'"),
        (["--agent", "sh -c 'agent {prompt}'"], "inside a longer item"),
        (["--agent", COMMAND, "--ray"], "Leave out --ray"),
        (["--swap", "main"], "Add --agent"),
    ],
)
def test_a_fault_of_set_up_is_named_before_any_call(cli, task, flags, message):
    with Server(lambda _: say("42")) as server:
        assert message in cli("run", task, "--models", "a", "--base-url", server.url, *flags, exit=2).stderr
    assert not server.requests


def started(cli, task, server, ready):
    heeds_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = cli.start("run", task, "--models", "a", "--base-url", server.url, "--agent", COMMAND, **heeds_ctrl_c)
    while not ready():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return process


def test_ctrl_z_while_the_agent_works_costs_no_seconds_and_no_second_payment(cli, task):
    cli.write("agent.py", AGENT.replace("print(", "time.sleep(0.5)\nprint("))
    with Server(lambda _: say("42")) as server:
        with started(cli, task, server, lambda: any(cli.folder.glob("runs/*/steps.jsonl"))) as process:
            process.send_signal(signal.SIGSTOP)
            time.sleep(2.5)
            process.send_signal(signal.SIGCONT)
            assert "suspended" in process.communicate()[0]
        [row] = cli.json("resume")["rows"]
    assert (row["task"], len(server.requests)) == (100, 1) and row["seconds"] < 2


def test_ctrl_c_ends_the_agent_and_leaves_a_run_that_resumes(cli, task):
    with Server(lambda _: say("42", delay=60 if len(server.requests) == 1 else 0)) as server:
        with started(cli, task, server, lambda: server.requests) as process:
            children = psutil.Process(process.pid).children()
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=30)[1]
        assert children and not psutil.wait_procs(children, timeout=10)[1]
        assert cli.json("resume")["rows"][0]["task"] == 100
