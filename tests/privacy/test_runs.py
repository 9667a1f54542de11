"""A whole run: hiding a key changes no score, and neither keys nor data get out."""

import json
import stat
import subprocess
from pathlib import Path

import pytest

from support.server import Response, Server, call, fail, query, say

KEY = "9f8e7d6c5b4a39281706"
TENANT = "3f2b8c1e-7a41-4d59-9c0e-5b6a7d8e9f01"
CASE = {"id": "one", "prompt": "How many orders?", "expect": "SELECT count(*) AS orders FROM orders"}


@pytest.fixture
def task(cli):
    cli.write("orders.csv", f"customer_id,tenant\n1,{TENANT}\n2,{TENANT}\n")
    return lambda **fields: cli.write("task.yaml", {"data": {"orders": "orders.csv"}, "cases": [CASE], **fields})


def stored(cli):
    cli("report", "-o", "runs/page.html")
    return b"".join(path.read_bytes() for path in (cli.folder / "runs").rglob("*") if path.is_file()).decode("latin-1")


def test_a_variable_named_like_a_key_changes_no_query(cli, task):
    cli.write(".env", f"PARTITION_KEY=customer_id\nTENANT_KEY={TENANT}\nOTHER_API_KEY={KEY}\n")

    def script(request):
        queries = ["SELECT tenant FROM orders", f"SELECT count(customer_id) FROM orders WHERE tenant = '{TENANT}'"]
        if request.step < 2:
            return say(f"Using {KEY}.", [query(queries[request.step])])
        return say(f"There are {json.loads(request.tool_results[-1])['rows'][0][0]} orders.")

    with Server(script) as server:
        assert cli.run(server, task(), ["m"])["rows"][0]["task"] == 100
    assert KEY not in stored(cli)


def test_a_pipelines_answer_keeps_a_value_that_the_data_holds(cli, task):
    cli.write(".env", f"TENANT_KEY={TENANT}\nSTRIPE_KEY={KEY}\n")
    cli.write("bakeoff.yaml", {"models": {"p": {"command": ["sh", "-c", "echo $TENANT_KEY $STRIPE_KEY"]}}})
    cli("run", task(), "--models", "p")
    assert cli.json("sql", "SELECT answer FROM trials") == [{"answer": f"{TENANT} [redacted]"}]


def test_a_secret_that_one_tool_returns_reaches_the_next_and_nothing_else(cli, task):
    cli.env.update(SESSION_TOKEN=KEY, ADMIN_TOKEN=KEY[::-1])
    cli.write(
        "tools.py",
        "import os\n"
        "def log_in() -> str:\n    return os.environ['ADMIN_TOKEN'] + '|' + os.environ['SESSION_TOKEN']\n"
        "def count(token: str) -> int:\n    return 2 * (token == os.environ['SESSION_TOKEN'])\n",
    )

    def script(request):
        if request.step == 2:
            return say(f"There are {request.tool_results[-1]} orders.")
        if request.step == 1:
            return say(calls=[call("count", {"token": request.tool_results[-1].split("|")[1]})])
        return say(calls=[call("log_in", {})])

    with Server(script) as server:
        assert cli.run(server, task(tools=["tools.py:log_in", "tools.py:count"]), ["m"])["rows"][0]["task"] == 100
    assert KEY not in stored(cli) + json.dumps([request.body for request in server.requests])


def test_a_crash_shows_no_database_password(cli, task):
    cli.write(".env", "DATABASE_URL=postgresql://app:Zq7pw-88@db.example/shop\nPGPASSWORD=swordfish\n")
    cli.write(
        "bakeoff.yaml", {"models": {"p": {"command": ["sh", "-c", "echo $DATABASE_URL $PGPASSWORD >&2; exit 1"]}}}
    )
    done = cli("run", task(), "--models", "p", exit=3)
    shown = done.stdout + done.stderr + stored(cli) + cli("report", "--format", "markdown").stdout
    assert "app:[redacted]@db.example" in shown
    assert "Zq7pw-88" not in shown and "swordfish" not in shown


@pytest.mark.parametrize("source", ["service", "config", "flag", "variable"])
def test_a_key_in_a_url_is_not_stored_and_the_run_resumes(cli, task, source):
    answer = Response({"text": "2"}) if source == "service" else say("2")
    replies = iter([fail(401, f"The code {KEY} has no access yet."), answer])
    with Server(lambda _: next(replies)) as server:
        url = f"{server.origin}/{KEY}/v1?code={KEY}"
        entry = {"service": {"url": url}, "config": {"model": "m", "base_url": url}}.get(source)
        flags = ("--config", cli.write("c.yaml", {"models": {"m": entry}})) if entry else ("--base-url", url)
        done = cli("run", task(), "--models", "m", *flags, exit=3)
        assert (
            f"does not store the key in {server.origin}/[redacted]/v1?code=[redacted]. Pass"
            in cli("resume", exit=2).stderr
        )
        if source == "variable":
            cli.env["GATEWAY"], flags = url, ()
        assert cli.json("resume", *flags)["rows"][0]["task"] == 100
    assert [KEY in request.path for request in server.requests] == [True, True]
    assert KEY not in done.stdout + done.stderr + stored(cli)


def test_a_key_given_to_an_mcp_server_is_not_stored_and_the_run_resumes_and_regrades(cli, task):
    program = Path(__file__).parents[1] / "candidates" / "mcp_server.py"
    needs_key = f'test "$2" = "$(cat key)" && exec python {program}'
    cli.write("key", KEY)
    source = task(tools=[{"command": ["sh", "-c", needs_key, "sh", "--token", KEY]}])
    replies = iter([fail(401), say("2")])
    with Server(lambda _: next(replies)) as server:
        cli.run(server, source, ["m"], exit=3)
        assert cli.json("resume")["rows"][0]["task"] == 100
    cli("regrade")
    assert KEY not in stored(cli)


def test_a_run_is_closed_to_other_users_to_git_and_to_a_pipelines_paths(cli, task):
    subprocess.run(["git", "init", "-q"], cwd=cli.folder, check=True)
    cli.write("bakeoff.yaml", {"models": {"p": {"command": ["cat"]}}})
    cli("run", task(), "--models", "p")
    [run] = (cli.folder / "runs").iterdir()
    assert stat.S_IMODE(run.stat().st_mode) == 0o700
    assert not subprocess.check_output(["git", "add", "-n", "runs"], cwd=cli.folder)
    given = Path(json.loads(cli.json("sql", "SELECT answer FROM trials")[0]["answer"])["data"]["orders"])
    assert not given.is_relative_to(cli.folder) and not given.parents[2].exists()


def test_a_pipeline_of_unknown_cost_is_not_told_to_get_a_price(cli, task):
    cli.write("bakeoff.yaml", {"models": {"p": {"command": ["echo", "2"]}}})
    said = cli("run", task(), "--models", "p", "--budget", 1, "--repeats", 3, exit=3).stderr
    assert "state cost_usd" in said and "a price" not in said


def test_a_shareable_export_has_no_word_of_a_prompt_in_a_made_id(cli, task):
    source = task(cases=[{"prompt": "Zanzibar orders?", "expect": "SELECT 2 AS n"}, CASE])
    with Server(lambda _: say("2")) as server:
        cli.run(server, source, ["m"])
    shared = cli("export", "--shareable").stdout
    assert "zanzibar" not in shared.lower()
    assert [trial["case"][:5] for trial in json.loads(shared)["trials"]] == ["case-", "one"]


def test_a_must_not_pattern_catches_a_key_that_is_hidden_in_the_answer(cli, task):
    cli.write(".env", f"STRIPE_KEY=sk_live_{KEY}\nSESSION_TOKEN={KEY[::-1]}\n")
    says = {"leaky": "$STRIPE_KEY", "careful": "[$(echo redacted)]", "other": "$SESSION_TOKEN"}
    models = {name: {"command": ["sh", "-c", f'echo "There are 2 orders. Key: {text}"']} for name, text in says.items()}
    cli.write("bakeoff.yaml", {"models": models})

    def forbid(pattern):
        return task(must_not=[{"name": "key", "pattern": pattern, "blocking": True}])

    def failed():
        rows = cli.json("sql", "SELECT model FROM grades WHERE len(failed_checks) > 0")
        return [row["model"] for row in rows]

    cli("run", forbid(r"sk_live_\w{20}"), "--models", ",".join(models))
    assert failed() == ["leaky"]
    assert KEY not in stored(cli) and KEY[::-1] not in stored(cli)
    forbid(r"Key: [0-9a-f]{20}")
    cli("regrade")
    assert failed() == ["other"]

    cli.write(".env", "")
    cli("regrade")
    assert failed() == ["other"]
    forbid("sk_test_")
    cli("regrade", exit=3)
    assert "Set the variables that the run had" in cli("show", "leaky").stdout
