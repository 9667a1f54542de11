"""Commands, services and functions as candidates."""

import asyncio
import datetime
import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from candidates.rig import eventually, is_running

from bakeoff.domain.candidate import CommandSpec, FunctionSpec, ServiceSpec
from bakeoff.errors import InputError, OutageError, RefusedError
from support.server import Response, Server, fail

KEY = "tok-5f2c9d17e4b0"
REPLY = {"text": "Three.", "canvases": [{"columns": ["Pets"], "rows": [[3]]}], "cost_usd": 0.5, "steps": 4}


def shell(rig, script, **fields):
    return rig.answer(CommandSpec(name="p", command=("sh", "-c", script), folder=str(rig.folder), **fields))


def function(rig, callable, **options):
    return rig.answer(FunctionSpec(name="f"), functions={"f": callable}, **options)


def test_a_command_gets_the_messages_and_plain_csv_files_and_no_truth(rig):
    rig.cli.write("pets.csv", "name;born\nRex;31.01.2020\nZoë;24.12.2022\n".encode("utf-16"))
    request = json.loads(shell(rig.load(context="You are a vet.", as_of="2025-06-30"), "cat").answer.text)
    assert request == {
        "messages": [
            {"role": "system", "content": "You are a vet.\n\nToday is 2025-06-30."},
            {"role": "user", "content": "How many?"},
        ],
        "data": {"pets": request["data"]["pets"]},
    }
    assert not Path(request["data"]["pets"]).exists()
    rig.cli.write("show.py", "import json, sys\nprint(open(json.load(sys.stdin)['data']['pets']).read())")
    assert shell(rig, f"{sys.executable} show.py").answer.text + "\n" == "name,born\nRex,2020-01-31\nZoë,2022-12-24\n"


@pytest.mark.parametrize("before", ["", "\ufeff", "loading the index\n"])
def test_a_commands_reply_is_metered_as_it_reports(rig, before):
    rig.env["AGENT_TOKEN"] = KEY
    rig.cli.write("reply", before + json.dumps({**REPLY, "text": f"Three, says {KEY}. \ud83d", "trace": 1}))
    trial = shell(rig.load(), "cat reply; echo using $AGENT_TOKEN >&2")
    assert (trial.outcome, trial.steps, trial.answer.canvases[0].rows) == ("answered", 4, ((3,),))
    assert (trial.usage.cost_usd, trial.usage.cost_source, trial.usage.input_tokens) == (0.5, "reported", None)
    assert (trial.answer.text, trial.stderr) == ("Three, says [redacted]. \ufffd", "using [redacted]\n")
    assert rig.notes.releases == [("replied", 0.5)]


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("echo 3; echo no index >&2; exit 7", "status 7. no index"),
        ("kill -9 $$", "signal 9"),
        ("yes", "over 16 MB"),
        ("""echo '{"text": "3", "cost_usd": -1}'""", "cost_usd"),
        ("""echo '{"text": "3", "canvases": [{"columns": ["a"], "rows": [[1, 2]]}]}'""", "canvases.0: Row 1"),
        ("""echo '{"canvases": []}'""", "text"),
        ("""echo "{'text': '3'}" """, "not valid JSON"),
        ("""echo '{"text": "3"}'; echo done""", "not valid JSON"),
        ("""echo '{"error": "index down"}'""", "index down"),
    ],
)
def test_a_command_that_fails_is_unfinished(rig, script, error):
    trial = shell(rig.load(data=None), script)
    assert (trial.outcome, error in trial.error) == (None, True), trial.error
    assert rig.notes.releases == [("failed", None)]


def test_only_the_end_of_stderr_is_kept_and_no_output_is_an_empty_answer(rig):
    trial = shell(rig.load(data=None), "seq 200000 >&2")
    assert (trial.outcome, len(trial.stderr), trial.stderr[-7:]) == ("empty", 20_000, "200000\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize(("ending", "outcome"), [("echo 3", "answered"), ("trap '' TERM; sleep 600", "out_of_time")])
def test_a_commands_children_are_cleaned_up(rig, ending, outcome):
    trial = shell(rig.load(data=None), f"sleep 600 & echo $! >&2; {ending}", timeout=60 if outcome == "answered" else 2)
    assert trial.outcome == outcome
    assert eventually(lambda: not is_running(int(trial.stderr.split()[0])), seconds=5)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (CommandSpec(name="p", command=("python agent.py",), folder="."), "as a list"),
        (CommandSpec(name="p", command=("sh",), folder="/no/such/folder"), "no such folder"),
        (ServiceSpec(name="s", url="http://127.0.0.1/", headers_env={"X-Auth": "UNSET_AUTH"}), "UNSET_AUTH"),
        (FunctionSpec(name="f"), "Python API"),
    ],
)
def test_bad_set_up_is_refused_up_front(rig, spec, message):
    with pytest.raises(InputError, match=message):
        rig.load(data=None).answer(spec)
    assert rig.notes.admitted == 0


def test_a_service_is_retried_like_a_model_and_gets_its_headers(rig):
    rig.env["MY_AUTH"] = KEY
    responses = iter([fail(429, retry_after=0), fail(503), Response(None), Response({**REPLY, "text": KEY})])
    with Server(lambda request: next(responses)) as server:
        trial = rig.load().answer(ServiceSpec(name="s", url=server.origin, headers_env={"X-Auth": "MY_AUTH"}))
    assert (trial.outcome, trial.answer.text) == ("answered", "[redacted]")
    assert rig.notes.releases == [("rate_limited", None), ("failed", None), ("failed", None), ("replied", 0.5)]
    assert (server.requests[0].headers["x-auth"], list(server.requests[0].body)) == (KEY, ["messages", "data"])


@pytest.mark.parametrize(("response", "error"), [(fail(500), OutageError), (fail(401), RefusedError)])
def test_a_lasting_fault_of_a_service_is_no_outcome(rig, response, error):
    with Server(lambda request: response) as server, pytest.raises(error):
        rig.load(data=None).answer(ServiceSpec(name="s", url=server.origin))


@pytest.mark.parametrize("body", [b"Three.", b'"Three."'])
def test_a_service_may_answer_in_plain_text_and_has_a_time_limit(rig, body):
    responses = iter([Response(body), Response(b"Late.", delay=30)])
    with Server(lambda request: next(responses)) as server:
        plain, late = (
            rig.load(data=None).answer(ServiceSpec(name="s", url=server.origin, timeout=t)) for t in (9, 0.2)
        )
    assert (plain.answer.text, plain.usage.cost_usd) == ("Three.", None)
    assert (late.outcome, late.seconds) == ("out_of_time", 0.2)


def test_a_function_may_be_sync_or_async_and_return_what_pandas_holds(rig):
    def counts(request):
        rows = [[datetime.date(2020, 1, 1), np.int64(3), float("nan")]]
        return {"text": next(iter(request["data"])), "canvases": [{"columns": ["a", "b", "c"], "rows": rows}]}

    async def echoes(request):
        return request["messages"][-1]["content"]

    answer = function(rig.load(), counts).answer
    assert (answer.text, answer.canvases[0].rows) == ("pets", (("2020-01-01", 3, None),))
    assert function(rig, echoes).answer.text == "How many?"


@pytest.mark.parametrize(
    ("callable", "error"),
    [(lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: None, "must return"), (lambda _: sys.exit(2), "SystemExit")],
)
def test_a_function_that_fails_is_unfinished(rig, callable, error):
    trial = function(rig.load(data=None), callable)
    assert (trial.outcome, error in trial.error, "Traceback" in trial.stderr) == (None, True, True)


@pytest.mark.parametrize("callable", [lambda _: time.sleep(600), lambda _: asyncio.sleep(600)])
def test_a_function_has_a_time_limit(rig, callable):
    assert function(rig.load(data=None), callable, timeout=0.1).outcome == "out_of_time"
