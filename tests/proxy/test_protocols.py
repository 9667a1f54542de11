"""Each protocol that an agent may speak, on each that a model may."""

import base64
import json

import openai
import pytest

from bakeoff.store.reader import Run
from support.providers import ANSWER, any_provider
from support.server import Response, Server, call, fail, say

CLAUDE, GEMINI, GPT = "anthropic/claude-sonnet-4-5", "gemini/gemini-3.8-flash", "openai/responses/gpt-6-luna"
SCHEMA = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
STRICT = SCHEMA | {"additionalProperties": False}
PIXELS = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
IMAGE = f"data:image/png;base64,{PIXELS}"


def client(request):
    return openai.OpenAI(base_url=request["base_url"], api_key=request["api_key"], max_retries=0)


def in_chat(desk, request):
    """Like most frameworks, each of these sends back only the fields that it knows."""
    messages = request["messages"]
    tools = [{"type": "function", "function": {"name": "query", "parameters": SCHEMA}}]
    while True:
        with client(request).chat.completions.stream(model="main", messages=messages, tools=tools) as events:
            reply = events.get_final_completion().choices[0].message
        if not reply.tool_calls:
            return reply.content
        calls = [
            call(each.function.name, each.function.arguments.replace(": ", ":"), each.id) for each in reply.tool_calls
        ]
        messages += [{"role": "assistant", "content": reply.content, "tool_calls": calls}]
        messages += [{"role": "tool", "tool_call_id": each["id"], "content": "7"} for each in calls]


def in_responses(desk, request):
    items = request["messages"]
    tools = [{"type": "function", "name": "query", "parameters": SCHEMA}]
    while True:
        with client(request).responses.stream(model="main", input=items, tools=tools) as events:
            reply = events.get_final_response()
        if not (calls := [item for item in reply.output if item.type == "function_call"]):
            return reply.output_text
        items += [item.model_dump(exclude_none=True, warnings=False) for item in reply.output]
        items += [{"type": "function_call_output", "call_id": each.call_id, "output": "7"} for each in calls]


def in_messages(desk, request):
    messages, tools = request["messages"], [{"name": "query", "input_schema": SCHEMA}]
    while True:
        _, reply = desk.post(
            request, "/messages", {"model": "main", "max_tokens": 900, "messages": messages, "tools": tools}
        )
        if reply["stop_reason"] != "tool_use":
            return "".join(block.get("text", "") for block in reply["content"])
        calls = [block for block in reply["content"] if block["type"] == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": each["id"], "content": "7"} for each in calls]
        messages += [{"role": "assistant", "content": reply["content"]}, {"role": "user", "content": results}]


@pytest.mark.parametrize(("agent", "shared"), [(in_chat, None), (in_responses, GPT), (in_messages, CLAUDE)])
def test_parallel_calls_and_signed_reasoning_survive_on_every_provider(desk, providers, agent, shared):
    providers(any_provider)
    board = desk.run(lambda request: agent(desk, request), None, [CLAUDE, GEMINI, GPT])
    assert [(row.task, row.steps, row.input_tokens, row.output_tokens) for row in board.rows] == [
        (100, 3, 3000, 600)
    ] * 3
    assert all(row.cost_usd for row in board.rows)
    assert {trial["answer"]["text"] for trial in desk.lines("trials")} == {ANSWER}
    assert [result["content"] for result in desk.lines("tool_results")] == ["7"] * 9
    if shared:
        assert {step["model"] for step in desk.lines("steps") if not step["request"]["translated"]} == {shared}


def test_a_shared_protocol_is_passed_through_with_what_only_it_has(desk, providers):
    server = providers(any_provider)
    system = [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral", "ttl": "1h"}}]
    body = {"max_tokens": 9, "system": system, "tools": [{"type": "bash_20250124", "name": "bash"}], "brand_new": 1}

    def agent(request):
        body["messages"] = request["messages"]
        _, reply = desk.post(request, "/messages", body | {"model": "main"}, **{"anthropic-beta": "new-1"})
        assert "choices" not in reply and reply["content"][1] == {"type": "redacted_thinking", "data": "hidden-0"}
        return "42"

    assert desk.run(agent, None, [CLAUDE]).rows[0].task == 100
    [sent] = server.requests
    assert (sent.body, sent.headers["anthropic-beta"]) == (body | {"model": "claude-sonnet-4-5"}, "new-1")


def test_chat_goes_to_a_base_url_as_it_came_under_the_candidates_params(desk):
    desk.cli.write("bakeoff.yaml", {"models": {"a": {"params": {"max_tokens": 99, "stop": None}}}})
    with Server(lambda _: say("42")) as server:
        desk.run(lambda request: desk.chat(request, top_k=3, stop=["x"], max_completion_tokens=5000), server)
    messages = [{"role": "user", "content": "How many in box 0?"}]
    assert server.requests[0].body == {"model": "a", "messages": messages, "top_k": 3, "max_tokens": 99}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            "/responses",
            {
                "instructions": "Be brief.",
                "input": [{"role": "user", "content": [{"type": "input_image", "image_url": IMAGE}]}],
                "text": {"format": {"type": "json_schema", "name": "count", "schema": STRICT, "strict": True}},
                "tools": [{"type": "function", "name": "query", "parameters": SCHEMA}],
                "max_output_tokens": 900,
                "parallel_tool_calls": False,
                "temperature": 0,
                "store": False,
            },
        ),
        (
            "/messages",
            {
                "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
                "messages": [
                    {
                        "role": "user",
                        "content": [
                            {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXELS}}
                        ],
                    }
                ],
                "output_config": {"format": {"type": "json_schema", "schema": STRICT}},
                "tools": [{"name": "query", "input_schema": SCHEMA}],
                "tool_choice": {"type": "auto", "disable_parallel_tool_use": True},
                "max_tokens": 900,
                "temperature": 0,
                "metadata": {"user_id": "u"},
            },
        ),
    ],
)
def test_images_structured_output_and_settings_are_translated(desk, path, body):
    with Server(lambda _: say('{"sql": "42"}')) as server:
        desk.run(lambda request: json.dumps(desk.post(request, path, body | {"model": "main"})), server)
    [sent] = [request.body for request in server.requests]
    assert sent["messages"][0] == {"role": "system", "content": "Be brief."}
    assert sent["messages"][1]["content"][0]["image_url"]["url"] == IMAGE
    assert sent["response_format"]["json_schema"]["schema"] == STRICT
    assert (sent["max_tokens"], sent["temperature"], sent["parallel_tool_calls"]) == (900, 0, False)
    assert not sent.keys() & {"store", "user", "metadata"}
    assert [prompt["content"] for prompt in desk.lines("steps")[0]["request"]["prompts"]] == ["Be brief.", "[image]"]


def test_responses_may_refer_to_an_earlier_reply_that_no_provider_holds(desk):
    def agent(request):
        create = client(request).responses.create
        first = create(model="main", input="Count.")
        result = {"type": "function_call_output", "call_id": first.output[-1].call_id, "output": "7"}
        second = create(model="main", previous_response_id=first.id, input=[result])
        said = {"type": "item_reference", "id": second.output[0].id}
        return create(model="main", input=[said, {"role": "user", "content": "Sure?"}]).output_text

    replies = iter([say(calls=[call("query", {})]), say("Seven."), say("42")])
    with Server(lambda _: next(replies)) as server:
        assert desk.run(agent, server).rows[0].task == 100
    histories = [[message["content"] for message in request.body["messages"]] for request in server.requests]
    assert histories == [["Count."], ["Count.", None, "7"], ["Seven.", "Sure?"]]


@pytest.mark.parametrize("agent", [in_chat, in_responses, in_messages])
def test_a_small_servers_odd_calls_reach_the_agent_in_a_form_that_it_can_send_back(desk, agent):
    def script(request):
        if request.step == 2:
            return say([{"type": "text", "text": "42"}])
        nameless = {"function": {"name": "query", "arguments": {"sql": "1"}}}
        return say(
            calls=[call("query", '{"sql": ', "same"), nameless], finish="stop", reasoning_details=[{"data": "x"}]
        )

    with Server(script) as server:
        assert desk.run(lambda request: agent(desk, request), server).rows[0].task == 100
    turns = [message for message in server.requests[-1].body["messages"] if message["role"] == "assistant"]
    assert [turn["reasoning_details"] for turn in turns] == [[{"data": "x"}]] * 2
    assert len({result["call_id"] for result in desk.lines("tool_results")}) == 4


def test_a_slow_stream_is_kept_alive(desk):
    def agent(request):
        body = {
            "model": "main",
            "messages": request["messages"],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        _, events = desk.post(request, "/chat/completions", body)
        assert events.startswith(": waiting\n\n") and '"prompt_tokens":100' in events
        return in_chat(desk, request)

    with Server(lambda _: say("42", delay=2.2)) as server:
        assert desk.run(agent, server).rows[0].task == 100


def test_side_calls_are_answered_for_free_and_embeddings_are_metered(desk):
    desk.cli.write("bakeoff.yaml", {"models": {"small": {"price": {"input": 100, "output": 0}}}})

    def agent(request):
        sdk = client(request)
        assert [model.id for model in sdk.models.list()] == ["a"] and sdk.models.retrieve("gpt-5").id == "gpt-5"
        counted = {"model": "main", "messages": [{"role": "user", "content": "word " * 80}]}
        assert 80 < desk.post(request, "/messages/count_tokens", counted)[1]["input_tokens"] < 120
        assert desk.post(request, "/traces/ingest", {})[0] == 204
        assert sdk.embeddings.create(model="small", input=["box"]).data[0].embedding == [0.5]
        return desk.chat(request)

    def script(request):
        usage = {"prompt_tokens": 30, "total_tokens": 30}
        return Response({"data": [{"embedding": [0.5]}], "usage": usage}) if request.model == "small" else say("42")

    with Server(script) as server:
        board = desk.run(agent, server)
    assert [request.path for request in server.requests] == ["/v1/embeddings", "/v1/chat/completions"]
    row = board.rows[0]
    assert (row.task, row.steps, row.cost_usd, board.spend_usd) == pytest.approx((100, 1, 0.004, 0.004))


def test_roles_that_are_not_swapped_go_to_the_agents_own_vendor_at_its_prices(desk, providers):
    def script(request):
        if request.path.endswith("/embeddings"):
            return Response({"data": [{"embedding": [0.5]}], "usage": {"prompt_tokens": 1000, "total_tokens": 1000}})
        return say("42", cost=None) if request.path.endswith("/completions") else any_provider(request)

    def agent(request):
        client(request).embeddings.create(model="text-embedding-3-small", input="box")
        desk.post(
            request, "/messages", {"model": "claude-haiku-4-5", "max_tokens": 900, "messages": request["messages"]}
        )
        desk.chat(request, model="gpt-4o-mini")
        return desk.chat(request)

    server = providers(script)
    assert desk.run(agent, None, ["openai/gpt-4.1"], swap="main").rows[0].task == 100
    assert [sent.model for sent in server.requests] == [
        "text-embedding-3-small",
        "claude-haiku-4-5",
        "gpt-4o-mini",
        "gpt-4.1",
    ]
    costs = desk.cli.json("show", "openai/gpt-4.1", "c0")["cost_by_model"]
    assert (
        len(costs) == 4
        and all(costs.values())
        and sum(costs.values()) == pytest.approx(desk.trial["usage"]["cost_usd"])
    )


def test_a_tuning_parameter_that_a_server_refuses_is_left_out_and_the_leaderboard_says_so(desk):
    def script(request):
        if request.model == "b" and "temperature" in request.body:
            return fail(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if request.model == "b" and "max_tokens" in request.body:
            return fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return say("42")

    with Server(script) as server:
        board = desk.run(
            lambda request: desk.chat(request, temperature=0, max_tokens=900), server, ["a", "b"], 3, concurrency=1
        )
    assert [row.task for row in board.rows] == [100, 100]
    assert all(request.body["temperature"] == 0 for request in server.calls("a"))
    assert len(server.calls("b")) == 3 + 2 and server.calls("b")[-1].body["max_completion_tokens"] == 900
    assert "b does not take the agent's temperature" in desk.cli("leaderboard").stdout
    assert "temperature, so this was sent without it" in desk.cli("show", "b", "c0").stdout


def test_a_parameter_that_litellm_would_not_send_is_told_of_too(desk, providers):
    providers(any_provider)
    board = desk.run(lambda request: desk.chat(request, temperature=0, seed=1) and "42", None, [GPT, CLAUDE])
    assert [row.task for row in board.rows] == [100, 100]
    left_out = {step["model"]: step["request"]["left_out"] for step in desk.lines("steps")}
    assert "temperature" in left_out[GPT] and left_out[CLAUDE] == ["seed"]


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("/chat/completions", {"messages": [], "stop": ["x"]}, "set it to null"),
        ("/responses", {"input": "Hi", "tools": [{"type": "web_search"}]}, "web_search"),
        ("/responses", {"input": "Hi", "conversation": "conv_1"}, "conversation"),
    ],
)
def test_what_an_agent_depends_on_and_a_model_lacks_stops_that_model(desk, path, body, named):
    with Server(lambda _: fail(400, "Unsupported parameter: 'stop'.")) as server:
        board = desk.run(
            lambda request: str(desk.post(request, path, body | {"model": "main"})), server, cases=3, concurrency=1
        )
    assert board.rows[0].task is None and named in desk.trial["error"] and len(server.requests) <= 1


def test_a_request_can_not_send_litellm_to_another_host(desk, providers):
    server = providers(any_provider)
    with Server(lambda _: say("42")) as other:
        desk.run(lambda request: desk.chat(request, api_base=other.url), None, [GEMINI])
        assert "api_base" in desk.trial["error"]
        picture = [{"type": "image_url", "image_url": {"url": f"{other.url}/picture"}}]
        desk.run(lambda request: desk.chat(request, picture), None, [GEMINI])
        assert "download is disabled" in desk.trial["error"]
    assert server.requests == other.requests == []


@pytest.mark.parametrize("agent", [in_chat, in_responses, in_messages])
def test_claude_is_asked_to_cache_for_an_agent_that_does_not_ask(desk, providers, agent):
    server = providers(lambda request: any_provider(request) if request.path.endswith("/messages") else say("42"))
    desk.cli.write("bakeoff.yaml", {"models": {"at-a-gateway": {"model": CLAUDE, "base_url": server.url}}})
    board = desk.run(lambda request: agent(desk, request), None, [CLAUDE, "at-a-gateway"])
    assert [row.task for row in board.rows] == [100, 100]
    assert all("cache_control" in json.dumps(request.body["messages"][-1]) for request in server.requests)


@pytest.mark.parametrize("agent", [in_chat, in_messages])
def test_a_base_url_that_takes_tools_only_in_responses_is_spoken_to_in_that(desk, agent):
    def script(request):
        if request.path.endswith("/responses"):
            request.headers["authorization"] = "Bearer sk-openai-5512"
            return any_provider(request)
        return fail(400, "Function tools are not supported for gpt-6-luna in /v1/chat/completions. Use /v1/responses.")

    with Server(script) as server:
        row = desk.run(lambda request: agent(desk, request), server, ["gpt-6-luna"]).rows[0]
    assert (row.task, row.input_tokens) == (100, 3000)


def test_responses_is_translated_for_an_openai_address_that_turns_out_to_lack_it(desk, providers):
    server = providers(lambda request: fail(404) if request.path.endswith("/responses") else say("42 \ud83d"))
    assert desk.run(lambda request: in_responses(desk, request), None, ["openai/gpt-4.1"], 2, concurrency=1).complete
    assert [request.path for request in server.requests] == ["/v1/responses", *["/v1/chat/completions"] * 2]
    assert desk.run(desk.chat, None, ["openai/gpt-4.1"]).rows[0].task == 100


def test_a_filtered_prompt_is_a_refusal_in_the_agents_own_protocol(desk, providers):
    providers(lambda _: Response({"error": {"message": "The prompt was filtered.", "code": "content_filter"}}, 400))
    desk.run(lambda request: in_responses(desk, request), None, [GPT])
    assert desk.trial["outcome"] == "refusal"


def test_a_reply_from_another_model_keeps_the_candidate_from_being_the_default(desk):
    def script(_):
        reply = say("42")
        reply.body["model"] = "b"
        return reply

    with Server(script) as server:
        board = desk.run(desk.chat, server, ["a", "b"], 3)
    assert board.default == "b" and "b" in {trial["usage"].get("substitute") for trial in desk.lines("trials")}


@pytest.mark.parametrize("model", [CLAUDE, GEMINI, GPT])
def test_an_inline_image_and_a_schema_reach_a_named_provider(desk, providers, model):
    server = providers(any_provider)
    picture = [{"type": "image_url", "image_url": {"url": IMAGE}}]
    shape = {"type": "json_schema", "json_schema": {"name": "count", "schema": STRICT, "strict": True}}
    desk.run(lambda request: str(desk.chat(request, picture, response_format=shape)), None, [model])
    [sent] = [json.dumps(request.body) for request in server.requests]
    assert PIXELS in sent and '"sql"' in sent and desk.trial["outcome"] == "answered"


def test_a_reply_that_the_proxy_can_not_stream_is_not_the_models_failure(desk, providers):
    usage = {"input_tokens": 9, "output_tokens": 9}
    providers(
        lambda _: Response(
            {"type": "message", "content": [{"type": "text"}], "stop_reason": "end_turn", "usage": usage}
        )
    )
    body = {"model": "main", "max_tokens": 900, "messages": [], "stream": True}
    desk.run(lambda request: desk.post(request, "/messages", body)[1]["content"], None, [CLAUDE])
    assert desk.trial["outcome"] is None and "The proxy failed" in desk.trial["error"]


def test_an_effort_that_a_model_lacks_becomes_its_nearest_and_the_leaderboard_says_so(desk, providers):
    server = providers(any_provider)
    desk.run(lambda request: str(desk.chat(request, reasoning_effort="none")), None, [GEMINI])
    level = server.requests[0].body["generationConfig"]["thinkingConfig"]["thinkingLevel"]
    assert level in ("minimal", "low") and f"sent with {level}" in Run(desk.latest.folder).manifest.warnings[0]
