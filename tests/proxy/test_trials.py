"""An agent's trials: the meter, the limits, whose fault each ending is, and resuming."""

import asyncio
import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bakeoff.errors import InputError
from bakeoff.store.reader import Run
from support.server import Server, call, fail, say

OVERFLOW = "This model's maximum context length is 100 tokens."


def test_the_meter_is_the_proxys_and_not_the_agents_own(desk):
    def agent(request):
        return {"text": desk.chat(request), "cost_usd": 9, "steps": 9, "input_tokens": 9}

    with Server(lambda _: say("42")) as server:
        row = desk.run(agent, server).rows[0]
    assert (row.task, row.cost_usd, row.steps, row.input_tokens) == (100, 0.001, 1, 100)


def test_seconds_hold_the_agents_work_and_not_its_start_up_queueing_or_back_off(desk):
    def agent(request):
        time.sleep(1)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda text: desk.chat(request, text), "wxyz"))
        time.sleep(0.3)
        return "42"

    with Server(lambda _: fail(429, retry_after=2) if len(server.requests) == 1 else say("", delay=0.6)) as server:
        row = desk.run(agent, server, concurrency=1).rows[0]
    assert (row.steps, server.peak_in_flight) == (4, 1)
    assert 0.9 <= row.seconds < 1.8


def test_a_call_left_running_at_the_answer_is_paid_for_but_not_waited_for(desk):
    def agent(request):
        ThreadPoolExecutor().submit(desk.chat, request, "slow")
        while not server.requests:
            time.sleep(0.01)
        return "42"

    with Server(lambda _: say("", delay=1.5)) as server:
        row = desk.run(agent, server).rows[0]
    assert row.cost_usd == 0.001 and row.seconds < 1


def test_an_sdk_that_hangs_up_and_asks_again_pays_once(desk):
    def agent(request):
        with contextlib.suppress(TimeoutError):
            desk.post(request, "/chat/completions", {"model": "main", "messages": request["messages"]}, timeout=0.2)
        time.sleep(0.3)
        return desk.chat(request)

    with Server(lambda _: say("42", delay=1.5)) as server:
        assert desk.run(agent, server).rows[0].task == 100
    assert len(server.requests) == 1


def endless(desk, request):
    while True:
        desk.chat(request)


def crashing(desk, request):
    return int(desk.chat(request))


def hanging(desk, request):
    desk.chat(request)
    time.sleep(5)
    return "42"


def forgiving(desk, request):
    try:
        return desk.chat(request)
    except LookupError:
        return "Sorry, something went wrong."


def impatient(desk, request):
    desk.post(request, "/chat/completions", {"model": "main", "messages": request["messages"]}, timeout=1.5)


def misspoken(desk, request):
    desk.chat(request)
    return desk.post(request, "/chat/completions", b"{")[1]["choices"]


@pytest.mark.parametrize(
    ("agent", "reply", "outcome"),
    [
        (endless, say("Hmm."), "out_of_steps"),
        (crashing, say("Not a number."), "crashed"),
        (crashing, say(None, refusal="No."), "refusal"),
        (crashing, fail(400, OVERFLOW), "context_overflow"),
        (hanging, say("42"), "out_of_time"),
        (forgiving, fail(400, "No such luck."), None),
        (forgiving, fail(401), None),
        (forgiving, fail(503, retry_after=999), None),
        (impatient, fail(429, retry_after=5), None),
        (misspoken, say("42"), None),
    ],
)
def test_whose_fault_an_ending_is(desk, agent, reply, outcome):
    with Server(lambda _: reply) as server:
        row = desk.run(lambda request: agent(desk, request), server, max_steps=3, timeout=2).rows[0]
    assert (desk.trial["outcome"], row.task) == (outcome, 0 if outcome else None)
    assert len(server.requests) == (3 if agent is endless else 1)


def test_an_agent_may_recover_from_a_full_context(desk):
    def agent(request):
        status, body = desk.post(request, "/chat/completions", {"model": "main", "messages": request["messages"]})
        assert (status, body["error"]["code"]) == (400, "context_length_exceeded")
        return desk.chat(request, "Shorter.")

    with Server(lambda request: say("42") if "Shorter" in request.text else fail(400, OVERFLOW)) as server:
        assert desk.run(agent, server).rows[0].task == 100


def test_a_crash_before_any_reply_is_unfinished_and_an_answer_with_no_call_is_free(desk):
    def agent(request):
        return {"c0": lambda: "42", "c1": lambda: 1 / 0}.get(request["case"], lambda: desk.chat(request))()

    with Server(lambda _: say("42")) as server:
        desk.run(agent, server, cases=3, concurrency=1)
    trials = {trial["case"]: (trial["outcome"], trial["usage"]["cost_usd"]) for trial in desk.lines("trials")}
    assert trials == {"c0": ("answered", 0), "c1": (None, None), "c2": ("answered", 0.001)}


def test_an_agent_that_never_calls_the_candidate_stops_the_run(desk):
    with Server(lambda _: say("42")) as server:
        board = desk.run(
            lambda request: desk.chat(request, model="gpt"), server, ["a", "b"], 40, swap="gtp", concurrency=1
        )
        assert (board.default, board.complete) == (None, False) and len(server.requests) <= 10
        assert "never asked for gtp, only for gpt" in desk.trial["error"]
        with pytest.raises(InputError, match="Start anew"):
            desk.latest.resume(agent=desk.chat)


def test_resume_pays_only_for_requests_that_are_new_and_keeps_their_seconds(desk):
    stamps = iter(["Monday", "Tuesday"])

    def agent(request):
        return [desk.chat(request, text) for text in ("same", "same", next(stamps), "last")][-1]

    with Server(lambda _: fail(401) if len(server.requests) == 4 else say("42", delay=0.3)) as server:
        assert not desk.run(agent, server).complete
        with pytest.raises(InputError, match="Pass it again"):
            desk.latest.resume()
        board = desk.latest.resume(agent=agent).leaderboard()
    assert [request.body["messages"][0]["content"] for request in server.requests[4:]] == ["Tuesday", "last"]
    row = board.rows[0]
    assert (row.task, row.steps, row.cost_usd, board.spend_usd) == pytest.approx((100, 4, 0.004, 0.005))
    assert row.seconds >= 1.2
    [transcript] = Run(desk.latest.folder).transcripts(lambda _: True)
    assert [turn.text for turn in transcript.turns if turn.role == "user"][1:] == ["same", "Tuesday", "last"]
    assert "Monday" not in desk.cli("show", "a", "c0").stdout


def test_stored_calls_that_were_made_side_by_side_count_once_after_a_resume(desk):
    def agent(request):
        def ask(text, after):
            time.sleep(after)
            return desk.chat(request, text)

        with ThreadPoolExecutor() as pool:
            list(pool.map(ask, ["first", "second"], [0, 0.3]))
        return desk.chat(request, "last")

    def script(request):
        if "last" not in request.text:
            return say("42", delay=4)
        return fail(401) if len(server.requests) == 3 else say("42")

    with Server(script) as server:
        assert not desk.run(agent, server, concurrency=8).complete
        row = desk.latest.resume(agent=agent).leaderboard().rows[0]
    assert len(server.requests) == 4 and 4 <= row.seconds < 8


def test_the_budget_holds_over_parallel_calls_and_other_roles(desk):
    def agent(request):
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda model: desk.chat(request, model=model), ["router", "router", "main"]))[-1]

    with Server(lambda _: say("42", cost=0.05)) as server:
        board = desk.run(agent, server, ["a", "b"], 20, swap="main", budget=1)
        assert 0.5 < server.billed <= 1.001 and board.spend_usd == pytest.approx(server.billed)
        board = desk.latest.resume(agent=agent, budget=10).leaderboard()
    assert [(row.task, row.cost_usd) for row in board.rows] == [(100, pytest.approx(0.15))] * 2
    assert server.billed == pytest.approx(6)


def test_another_role_with_no_price_stops_a_run_that_has_a_budget(desk):
    with Server(lambda request: say("42", cost=None if request.model == "router" else 0.001)) as server:
        desk.run(lambda r: desk.chat(r, model="router") and desk.chat(r), server, cases=9, swap="main", budget=1)
    assert len(server.requests) == 1 and "also calls router" in Run(desk.latest.folder).manifest.halted["a"]


def test_a_race_drops_a_model_under_an_agent(desk):
    async def agent(request):
        return await asyncio.to_thread(desk.chat, request)

    with Server(lambda request: say("42" if request.model == "right" else "7")) as server:
        board = desk.run(agent, server, ["right", "wrong"], 60, race=True)
    assert board.default == "right" and len(server.calls("wrong")) < 60


def tool_user(desk, request, result="7"):
    messages = [{"role": "system", "content": "You are the clerk."}, *request["messages"]]
    while True:
        reply = desk.post(request, "/chat/completions", {"model": "main", "messages": messages})[1]["choices"][0][
            "message"
        ]
        if not reply.get("tool_calls"):
            return reply["content"]
        results = [result, "Error: no such box."]
        pairs = zip(reply["tool_calls"], results, strict=False)
        messages += [reply, *({"role": "tool", "tool_call_id": each["id"], "content": text} for each, text in pairs)]


def test_the_transcript_is_whole_wherever_it_is_read(desk):
    calls = [call("count", {"box": 0}), call("count", {"box": 9})]
    with Server(lambda request: say("42") if request.step else say("Looking.", calls)) as server:
        desk.run(lambda request: tool_user(desk, request, "seven crates"), server)
    [transcript] = Run(desk.latest.folder).transcripts(lambda _: True)
    assert [turn.text for turn in transcript.turns] == ["How many in box 0?", "You are the clerk.", "Looking.", "42"]
    assert transcript.calls == (
        ("count", {"box": 0}, "seven crates", False),
        ("count", {"box": 9}, "Error: no such box.", True),
    )
    desk.cli("report", "-o", "report.html")
    page, steps = (desk.cli.folder / "report.html").read_text(), str(desk.cli.json("sql", "FROM steps"))
    for text in (desk.cli("show", "a", "c0").stdout, page, steps):
        assert all(part in text for part in ("You are the clerk.", "Looking.", "count", "seven crates"))


def test_a_secret_that_the_agents_tool_shows_the_model_is_used_but_not_stored(desk, monkeypatch):
    secret = "crm-9fK2mQ7xL4vB8nR1"
    monkeypatch.setenv("CRM_API_KEY", secret)

    def script(request):
        return say("42") if request.step == 2 else say(calls=[call("log_in", {"key": request.tool_results[-1:]})])

    with Server(script) as server:
        assert desk.run(lambda request: tool_user(desk, request, secret), server).rows[0].task == 100
    assert server.requests[-1].text.count(secret) == 3
    assert not [path for path in desk.latest.folder.glob("*.json*") if secret in path.read_text()]


def test_only_an_open_trials_key_is_served_and_a_body_has_a_limit(desk):
    seen = []

    def agent(request):
        body = {"model": "main", "messages": request["messages"]}
        for key in ("sk-wrong", *(earlier["api_key"] for earlier in seen)):
            assert (
                desk.post(request, "/chat/completions", body, key)[0]
                == desk.post(request, "/models", None, key)[0]
                == 401
            )
        assert desk.post(request, "/chat/completions", b"{}", **{"Content-Length": str(2**25 + 1)})[0] == 413
        assert desk.post(request, "/chat/completions", b"[" * 100_000)[0] == 400
        assert desk.post(request, "/files", body)[0] == 404
        seen.append(request)
        return desk.chat(request)

    with Server(lambda _: say("42")) as server:
        assert desk.run(agent, server, cases=2, concurrency=1).rows[0].task == 100
    assert len(server.requests) == 2
    assert all(request["base_url"].startswith("http://127.0.0.1:") for request in seen)
    assert all(seen[0][field] != seen[1][field] for field in ("base_url", "api_key", "trial"))


def test_only_trials_that_would_share_a_cache_get_a_marker(desk):
    def agent(request):
        desk.chat(request, model="router")
        body = {"model": "main", "max_tokens": 900, "system": "Be brief.", "messages": request["messages"]}
        return desk.post(request, "/messages", body)[1]["content"][0]["text"]

    def openings(*models):
        return [request.body["messages"][0]["content"] for model in models for request in server.calls(model)]

    with Server(lambda _: say("42")) as server:
        desk.run(agent, server, ["a", "b"], swap="main")
        assert openings("a", "b") == ["Be brief."] * 2 and len(set(openings("router"))) == 2
        desk.run(agent, server, ["c"], repeats=2, swap="main")
    assert len(set(openings("c"))) == 2 and sum(text.endswith("]\n\nBe brief.") for text in openings("c")) == 2


def test_a_local_servers_queue_is_not_in_the_seconds_of_parallel_calls(desk):
    free = 0

    def one_at_a_time(request):
        nonlocal free
        free = max(free, time.monotonic()) + {"quick": 0.2, "slow": 0.5}[request.model]
        return say("42", delay=free - time.monotonic())

    def agent(request):
        with ThreadPoolExecutor() as pool:
            return next(iter(pool.map(lambda text: desk.chat(request, text), "xy")))

    with Server(one_at_a_time) as server:
        board = desk.run(agent, server, ["quick", "slow"], 4)
    assert {row.model: row.seconds for row in board.rows} == pytest.approx({"quick": 0.2, "slow": 0.5}, rel=0.5)


def test_a_stall_is_unfinished_until_it_recurs_and_the_call_cut_off_is_not_free(desk):
    def agent(request):
        return desk.chat(request, "quick") and desk.chat(request, "slow")

    with Server(lambda request: say("42", delay=60 * ("slow" in request.text))) as server:
        assert desk.run(agent, server, timeout=1).rows[0].task is None
        row = desk.latest.resume(agent=agent).leaderboard().rows[0]
    assert (row.task, desk.trial["outcome"], len(server.requests)) == (0, "out_of_time", 3)
    assert row.cost_usd >= 0.002


def test_a_tool_call_written_as_text_is_named(desk):
    tools = [{"type": "function", "function": {"name": "count", "parameters": {}}}]
    with Server(lambda _: say('<tool_call>{"name": "count", "arguments": {}}</tool_call>')) as server:
        desk.run(lambda request: desk.chat(request, tools=tools), server)
    assert desk.trial["call_as_text"]
