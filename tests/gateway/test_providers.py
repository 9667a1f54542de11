"""Through LiteLLM, against loopback servers that speak each provider's own protocol."""

import asyncio
import os
import re
from importlib.metadata import requires

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.trial import Reply
from bakeoff.errors import ContextOverflowError, InputError, OutageError, OutOfTimeError, RefusedError
from bakeoff.gateway.client import Gateway
from support.answers import boxes
from support.calls import PRICE, QUESTION, Books, complete, in_turn
from support.cli import by_model
from support.providers import ANSWER, any_provider, environment
from support.server import Response, Server, fail, query, say

TOOLS = [
    {
        "type": "function",
        "function": {"name": "query", "parameters": {"type": "object", "properties": {"sql": {"type": "string"}}}},
    }
]
CLAUDE, GEMINI, GPT = "anthropic/claude-sonnet-4-5", "gemini/gemini-3.8-flash", "openai/gpt-6-luna"
NATIVE = [CLAUDE, GEMINI, GPT]
THINK = {"reasoning_effort": "low"}


@pytest.fixture(autouse=True)
def _no_keys_of_the_machine(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_AUTH_TOKEN", "_API_BASE"))]:
        monkeypatch.delenv(name)


def named(model, **fields):
    return ModelSpec(name=model, model=model, **{"price": PRICE, **fields})


def ask(server, model, books=None, **options):
    spec = named(model, params=THINK if model in NATIVE else {})
    return complete(spec, books, tools=TOOLS, env=environment(server), **options)


def converse(server, model):
    messages, replies = list(QUESTION), []
    while not replies or replies[-1].tool_calls:
        reply = Reply.model_validate_json(ask(server, model, messages=messages).model_dump_json())  # as on a resume
        results = [{"role": "tool", "tool_call_id": call.id, "content": "42"} for call in reply.tool_calls]
        messages += [reply.message, *results]
        replies.append(reply)
    return replies


@pytest.mark.parametrize(
    ("model", "written", "reasoning", "cost"),
    [(CLAUDE, 100, None, 0.0256), (GEMINI, 0, 150, 0.0246), (GPT, 0, 150, 0.0246)],
)
def test_a_tool_loop_keeps_signed_reasoning_and_is_metered(model, written, reasoning, cost):
    with Server(any_provider) as server:
        replies = converse(server, model)
    assert [len(reply.tool_calls) for reply in replies] == [2, 1, 0]
    assert replies[-1].text == ANSWER
    assert len(server.requests) == 3
    for usage in (reply.usage for reply in replies):
        assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (1000, 600, 200)
        assert (usage.cache_write_tokens or 0, usage.reasoning_tokens) == (written, reasoning)
        assert usage.cost_usd == pytest.approx(cost)


@pytest.mark.parametrize("model", ["openrouter/acme/m", "vercel_ai_gateway/acme/m", "litellm_proxy/m", "openai/acme/m"])
def test_a_gateways_reply_is_read_as_it_came_and_its_reasoning_goes_back(model):
    details = [{"type": "reasoning.encrypted", "data": "sig-1"}]
    first = say([{"type": "text", "text": "Looking."}], [query("SELECT 1")], cost=0.07, reasoning_details=details)
    with Server(in_turn(first, say("Done."))) as server:
        replies = converse(server, model)
    assert (replies[0].text, replies[0].usage.cost_usd, replies[0].usage.cost_source) == ("Looking.", 0.07, "billed")
    assert server.requests[1].body["messages"][1]["reasoning_details"] == details
    assert server.requests[0].model == model.partition("/")[2]


@pytest.mark.parametrize("model", [*NATIVE, "openai/acme/m", "openrouter/acme/m"])
def test_every_fault_is_one_request_that_the_limiter_sees(model):
    faults = [
        fail(500),
        fail(429, retry_after=7),
        Response(None),
        Response({}),
        Response({"id": "x"}),
        Response(b"<p>"),
    ]
    books = Books()
    with Server(in_turn(*faults, fail(503))) as server, pytest.raises(OutageError, match="HTTP 503"):
        ask(server, model, books)
    assert len(server.requests) == books.admitted == 7
    assert 7 <= books.waits[1] < 8


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (CLAUDE, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        (CLAUDE, {"type": "message", "role": "assistant", "content": [], "stop_reason": None, "usage": {}}),
        (GEMINI, {"candidates": [], "usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9}}),
        (GEMINI, {"candidates": [{"index": 0}]}),
        (GEMINI, [{"error": {"code": 503, "message": "Busy"}}]),
        (GPT, {"object": "response", "status": "failed", "error": {"code": "server_error"}, "output": []}),
    ],
)
def test_a_failure_in_a_native_200_is_no_answer(model, body):
    with Server(lambda _: Response(body)) as server, pytest.raises(OutageError):
        ask(server, model)


def _claude(stop_reason):
    usage = {"input_tokens": 9, "output_tokens": 5}
    return {"type": "message", "model": "m", "content": [], "stop_reason": stop_reason, "usage": usage}


def _gemini(**fields):
    return {**fields, "usageMetadata": {"promptTokenCount": 9, "thoughtsTokenCount": 5, "totalTokenCount": 14}}


def _gpt(status, *output, **fields):
    usage = {"input_tokens": 9, "output_tokens": 5, "total_tokens": 14}
    return {"id": "r", "created_at": 1, "model": "m", "status": status, "output": output, "usage": usage, **fields}


THOUGHT = {"type": "reasoning", "id": "rs", "summary": []}
REFUSAL = {"type": "message", "id": "m", "role": "assistant", "status": "completed"} | {
    "content": [{"type": "refusal", "refusal": "No."}]
}


@pytest.mark.parametrize(
    ("model", "body", "refused", "cut_off"),
    [
        (CLAUDE, _claude("refusal"), True, False),
        (CLAUDE, _claude("max_tokens"), False, True),
        (CLAUDE, _claude("end_turn"), False, False),
        (GEMINI, _gemini(promptFeedback={"blockReason": "SAFETY"}), True, False),
        (GEMINI, _gemini(promptFeedback={"blockReason": "MODEL_ARMOR"}), True, False),
        (GEMINI, _gemini(candidates=[{"finishReason": "SAFETY"}]), True, False),
        (GEMINI, _gemini(candidates=[{"finishReason": "MODEL_ARMOR"}]), True, False),
        (GEMINI, _gemini(candidates=[{"content": {"role": "model"}, "finishReason": "MAX_TOKENS"}]), False, True),
        (GEMINI, _gemini(candidates=[{"finishReason": "STOP"}]), False, False),
        (GPT, _gpt("incomplete", THOUGHT, incomplete_details={"reason": "max_output_tokens"}), False, True),
        (GPT, _gpt("completed", REFUSAL), True, False),
        (GPT, _gpt("completed", THOUGHT), False, False),
    ],
)
def test_the_models_own_failures_are_replies_and_are_billed(model, body, refused, cut_off):
    with Server(lambda _: Response(body)) as server:
        reply = ask(server, model)
    assert (reply.refused, reply.cut_off, len(server.requests)) == (refused, cut_off, 1)
    assert reply.usage.cost_usd == pytest.approx(0.00059)


def test_geminis_malformed_call_is_billed_and_can_be_answered():
    malformed = _gemini(candidates=[{"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": "print(query("}])
    answer = _gemini(candidates=[{"finishReason": "STOP", "content": {"role": "model", "parts": [{"text": "42"}]}}])
    with Server(in_turn(Response(malformed), Response(answer))) as server:
        first, second = converse(server, GEMINI)
    assert first.tool_calls[0].problem
    assert (first.usage.cost_usd, second.text) == (pytest.approx(0.00059), "42")
    assert server.requests[1].body["contents"][1]["parts"][0]["thoughtSignature"]  # Gemini 3 wants one on each call


def _said(part, finish="STOP"):
    return _gemini(candidates=[{"finishReason": finish, "content": {"role": "model", "parts": [part]}}])


def test_geminis_call_without_arguments_is_a_step():
    bare = _said({"functionCall": {"name": "query"}, "thoughtSignature": "c2ln"})
    with Server(in_turn(Response(bare), Response(_said({"text": "42"})))) as server:
        first, _ = converse(server, GEMINI)
    assert [(call.name, call.arguments) for call in first.tool_calls] == [("query", {})]
    assert first.usage.cost_usd == pytest.approx(0.00059)
    assert server.requests[1].body["contents"][1]["parts"][0]["thoughtSignature"] == "c2ln"


def test_a_whole_call_that_gemini_ends_as_unexpected_is_made():
    part = {"functionCall": {"name": "query", "args": {"sql": "1"}}, "thoughtSignature": "c2ln"}
    with Server(in_turn(Response(_said(part, "UNEXPECTED_TOOL_CALL")), Response(_said({"text": "42"})))) as server:
        first, _ = converse(server, GEMINI)
    assert [(call.arguments, call.problem) for call in first.tool_calls] == [({"sql": "1"}, None)]
    assert server.requests[1].body["contents"][1]["parts"][0]["thoughtSignature"] == "c2ln"


def test_a_budget_for_thinking_does_not_cut_claudes_answer_short():
    with Server(any_provider) as server:
        ask(server, CLAUDE)
    assert server.requests[0].body["max_tokens"] == 64000


BEDROCK = "bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0"


def _bedrock(stop_reason, *blocks):
    usage = {"inputTokens": 9, "outputTokens": 5, "totalTokens": 14}
    message = {"role": "assistant", "content": blocks}
    return Response({"output": {"message": message}, "stopReason": stop_reason, "usage": usage})


def test_bedrock_lets_claude_write_all_it_can_cache_its_prompt_and_keep_its_order():
    def thought(mark):
        return {"reasoningContent": {"reasoningText": {"text": f"Hm {mark}.", "signature": f"sig{mark}"}}}

    def call(mark):
        return {"toolUse": {"toolUseId": f"tool{mark}", "name": "query", "input": {"sql": mark}}}

    turn = [thought("a"), {"text": "Looking."}, call("a"), thought("b"), call("b")]
    with Server(in_turn(_bedrock("tool_use", *turn), _bedrock("guardrail_intervened", {"text": "No."}))) as server:
        _, last = converse(server, BEDROCK)
    sent = server.requests[1].body
    assert sent["inferenceConfig"] == {"maxTokens": 64000}
    assert sent["messages"][1]["content"] == turn
    assert "cachePoint" in sent["messages"][2]["content"][-1]
    assert last.refused


HALF = {**REFUSAL, "content": [{"type": "output_text", "text": "There are", "annotations": []}]}
GEMINI_FAULTS = [None, "FINISH_REASON_UNSPECIFIED", "MISSING_THOUGHT_SIGNATURE", "MALFORMED_RESPONSE"]


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (CLAUDE, {**_claude(None), "content": [{"type": "text", "text": "There are"}]}),
        *((GEMINI, _said({"text": "There are"}, finish)) for finish in GEMINI_FAULTS),
        (GEMINI, _gemini()),
        (GEMINI, _gemini(error={"code": 503})),
        (GPT, _gpt("in_progress", HALF)),
        ("ollama_chat/m", {"message": {"content": "There"}, "done": False, "prompt_eval_count": 9, "eval_count": 5}),
    ],
)
def test_a_native_reply_that_broke_off_is_tried_again_and_its_bill_is_kept(model, body):
    books = Books()
    with Server(lambda _: Response(body)) as server, pytest.raises(OutageError):
        ask(server, model, books)
    assert books.ends == [("failed", pytest.approx(0.00059))] * 7


def test_a_context_that_fills_up_during_a_reply_is_a_billed_overflow():
    with Server(lambda _: Response(_claude("model_context_window_exceeded"))) as server:
        reply = ask(server, CLAUDE)
    assert (reply.overflowed, reply.cut_off, reply.usage.cost_usd) == (True, False, pytest.approx(0.00059))


@pytest.mark.parametrize("order", ["think text call think call", "text think call", "think text text call hide text"])
def test_interleaved_thinking_goes_back_as_it_came(order):
    def turn(step):
        def block(kind, mark):
            return {
                "think": {"type": "thinking", "thinking": f"é {mark}", "signature": f"sig{mark}"},
                "hide": {"type": "redacted_thinking", "data": f"hidden{mark}"},
                "text": {"type": "text", "text": f"Text {mark}."},
                "call": {"type": "tool_use", "id": f"toolu_{mark}", "name": "query", "input": {"sql": mark}},
            }[kind]

        return [block(kind, f"{step}{n}") for n, kind in enumerate(order.split())]

    replies = [{**_claude("tool_use"), "content": turn(step)} for step in range(2)] + [_claude("end_turn")]
    with Server(in_turn(*map(Response, replies))) as server:
        converse(server, CLAUDE)
    assert server.requests[2].body["messages"][1::2] == [{"role": "assistant", "content": turn(n)} for n in range(2)]


def test_tokens_that_the_provider_did_not_count_are_not_estimated():
    message = {"model": "m", "message": {"role": "assistant", "content": "Hi."}, "done": True, "done_reason": "stop"}
    counted = {**message, "prompt_eval_count": 9, "eval_count": 5}
    with Server(in_turn(Response(message), Response(counted))) as server:
        unknown, known = (ask(server, "ollama_chat/m").usage for _ in range(2))
    assert (unknown.input_tokens, unknown.output_tokens, unknown.cost_usd) == (None, None, None)
    assert (known.input_tokens, known.output_tokens) == (9, 5)
    assert [request.path for request in server.requests] == ["/api/chat"] * 2


@pytest.mark.parametrize(
    ("response", "error"),
    [
        (fail(400, "prompt is too long: 210000 tokens > 200000 maximum"), ContextOverflowError),
        (fail(401, "invalid x-api-key sk-anthropic-5512"), RefusedError),
        (say("Late.", delay=60), OutOfTimeError),
    ],
)
def test_failures_are_sorted_as_at_a_base_url(response, error):
    with Server(lambda _: response) as server, pytest.raises(error) as raised:
        ask(server, CLAUDE, timeout=1 if error is OutOfTimeError else 60)
    assert "5512" not in str(raised.value)
    assert len(server.requests) == 1


def test_a_redirect_to_another_host_is_not_followed():
    with Server(any_provider) as other:
        moved = Response(b"", 307, headers={"Location": f"{other.url}/messages"})
        with Server(lambda _: moved) as server, pytest.raises(RefusedError, match="not followed"):
            ask(server, CLAUDE)
    assert not other.requests


def enter(specs, env):
    async def set_up():
        async with Gateway(specs, env):
            pass

    asyncio.run(set_up())


def test_every_fault_of_name_and_key_is_in_one_message():
    models = ["opnai/gpt-6-luna", "llama3", "xai/a", "xai/b", GEMINI, "gemini-3.8-flash", "openai/"]
    with pytest.raises(InputError) as raised:
        Gateway([named(model) for model in models], {"XAI_API_KEY": " "})
    lines = str(raised.value).splitlines()
    expected = [
        "Did you mean openai/gpt-6-luna?",
        "--base-url",
        "xai/a, xai/b: XAI_API_KEY is not set",
        "GEMINI_API_KEY or GOOGLE_API_KEY is not set",
        "gemini/gemini-3.8-flash or vertex_ai/",
        "name a model",
    ]
    assert len(lines) == len(expected)
    assert all(words in line for words, line in zip(expected, lines, strict=True)), lines


@pytest.mark.parametrize(
    ("model", "params", "words"),
    [
        (GPT, {"temperature": 0}, "temperature=0"),
        (CLAUDE, {"seed": 1}, "seed"),
        (GEMINI, {"temprature": 0.5}, "temprature"),
        (GEMINI, {"service_tier": "auto"}, "priority, which costs more"),
        (GEMINI, {"thinking": {"type": "disabled"}}, "no limit on thinking"),
        ("zai/glm", {}, "ZAI_API_KEY is not set"),  # LiteLLM would send OpenAI's
    ],
)
def test_what_would_be_refused_dropped_or_borrowed_is_caught_with_no_request(model, params, words):
    with Server(any_provider) as server, pytest.raises(InputError, match=words) as raised:
        enter([named(model, params=params)], {**environment(server), "LITELLM_DROP_PARAMS": "True"})
    assert "litellm." not in str(raised.value)
    assert not server.requests


def test_parameters_and_a_named_key_reach_the_provider():
    spec = named("openai/acme/m", params={"temperature": 0.5, "top_k": 3}, api_key_env="M_KEY")
    with Server(lambda _: say("Hi.")) as server:
        complete(spec, env=environment(server) | {"M_KEY": "sk-its-own-1"})
    [request] = server.requests
    assert (request.body["temperature"], request.body["top_k"]) == (0.5, 3)
    assert request.headers["authorization"] == "Bearer sk-its-own-1"


def test_the_process_environment_is_left_as_it_was():
    with Server(any_provider) as server:
        ask(server, CLAUDE)
    assert not {"ANTHROPIC_API_KEY", "ANTHROPIC_API_BASE", "LITELLM_MODE"} & set(os.environ)


@pytest.mark.parametrize("version", ["1.114.1", "1.116.0", "2.0.0", "1.114.2"])
def test_a_litellm_that_the_patches_do_not_fit_is_refused_before_any_request(cli, version):
    cli.write("site/litellm/__init__.py", "")
    cli.write(f"site/litellm-{version}.dist-info/METADATA", f"Name: litellm\nVersion: {version}\n")
    with Server(any_provider) as server:
        cli.env |= {**environment(server), "PYTHONPATH": str(cli.folder / "site")}
        said = cli("run", cli.write("task.yaml", boxes(1)), "--models", GPT, exit=2).stderr
    declared = next(each for each in requires("bakeoff") if each.startswith("litellm"))
    assert all(bound in declared for bound in re.search("'litellm(.*?)'", said)[1].split(","))
    assert f"({version})" in said and not server.requests


ONLY_LOOPBACK = """
import sys

def refuse_other_hosts(event, arguments):
    host = {"socket.getaddrinfo": lambda: arguments[0], "socket.connect": lambda: arguments[1][0]}.get(event, str)()
    if "." in str(host) and host != "127.0.0.1":
        open("contacted.txt", "a").write(f"{host}\\n")
        raise OSError("only loopback")

sys.addaudithook(refuse_other_hosts)
open("guarded.txt", "w").close()
"""


def test_a_run_with_keys_in_dotenv_resumes_mid_loop_and_contacts_nobody_else(cli):
    cli.env["PYTHONPATH"] = str(cli.write("guard/sitecustomize.py", ONLY_LOOPBACK).parent)
    cli.write("items.csv", "n\n42\n")
    case = {"prompt": "How many are there?", "expect": "SELECT n FROM items"}
    task = cli.write("task.yaml", {"data": {"items": "items.csv"}, "cases": [case]})
    cli.write("bakeoff.yaml", {"models": {model: {"model": model, "params": THINK} for model in NATIVE}})
    broken = [True]

    def script(request):
        return fail(400) if broken and "SELECT 40 + 2" in str(request.body) else any_provider(request)

    with Server(script) as server:
        cli.write(".env", "\n".join(f"{name}={value}" for name, value in environment(server).items()))
        first = cli("run", task, "--models", ",".join(NATIVE), exit=3)
        broken.clear()
        rows = by_model(cli.json("resume"))
    assert [(rows[model]["task"], rows[model]["steps"]) for model in NATIVE] == [(100, 3)] * 3
    assert rows[GPT]["cost_usd"] == pytest.approx(3 * (400 * 0.10 + 600 * 0.01 + 200 * 0.50) / 1e6)
    assert len(server.requests) == 12
    assert not any(noise in first.stdout + first.stderr for noise in ("litellm", "LiteLLM:", "Warning:", "\x1b"))
    assert (cli.folder / "guarded.txt").exists()
    assert not (cli.folder / "contacted.txt").exists()
