"""Claude is asked to cache on every route, and no other model is."""

import asyncio
import json

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.gateway.client import Gateway
from support.calls import KEY, Books, complete, model_at
from support.providers import environment
from support.server import Response, Server, fail, query, say

MARK = {"type": "ephemeral"}
TOOLS = [{"type": "function", "function": {"name": "query", "parameters": {"type": "object", "properties": {}}}}]
OPENING = [{"role": "system", "content": "Be exact."}, {"role": "user", "content": "How many?"}]


def after_steps(count):
    messages = list(OPENING)
    for step in range(count):
        call = query("SELECT 1")
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": f"Result {step}"})
    return messages


def marked_texts(value):
    if isinstance(value, dict) and "cache_control" in value:
        assert value["cache_control"] == MARK
        return [value.get("text") or value["content"]]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sorted(text for item in inner for text in marked_texts(item))


def answer(request):
    if not request.path.endswith("/messages"):
        return say("42")
    usage, content = {"input_tokens": 9, "output_tokens": 5}, [{"type": "text", "text": "42"}]
    return Response({"type": "message", "model": "m", "content": content, "stop_reason": "end_turn", "usage": usage})


def sent_twice(script, name, **fields):
    async def call(spec):
        async with Gateway([spec], {"M_KEY": KEY}) as gateway:
            for _ in range(2):
                assert (await gateway.complete(name, OPENING, TOOLS, Books(), 30)).text == "42"

    with Server(script) as server:
        asyncio.run(call(model_at(server, name, **fields)))
    return [bool(marked_texts(request.body)) for request in server.requests]


@pytest.mark.parametrize(
    "prefix", [None, "anthropic/", "openrouter/anthropic/", "vercel_ai_gateway/anthropic/", "litellm_proxy/"]
)
def test_the_system_prompt_and_the_ends_of_this_request_and_the_last_are_marked(prefix):
    name, messages = "claude-sonnet-4-5", after_steps(3)
    with Server(answer) as server:
        spec = ModelSpec(name="m", model=prefix + name) if prefix else model_at(server, name)
        complete(spec, messages=messages, tools=TOOLS, env=environment(server))
    assert marked_texts(server.requests[0].body) == ["Be exact.", "Result 1", "Result 2"]
    assert not marked_texts(messages)


def test_a_conversation_that_no_step_will_read_again_is_not_written_to_the_cache():
    with Server(answer) as server:
        complete(model_at(server, "claude-sonnet-4-5"), messages=OPENING)
    assert marked_texts(server.requests[0].body) == ["Be exact."]


@pytest.mark.parametrize(
    ("name", "params", "marked"),
    [
        ("gpt-6-luna", {}, False),
        ("octopus", {}, False),
        ("us.anthropic.claude-opus-5", {}, True),
        ("team-sonnet", {}, True),
        ("smart", {"enable_prompt_caching": True}, True),
        ("claude-opus-5", {"enable_prompt_caching": False}, False),
        ("claude-opus-5", {"cache_control": {"type": "ephemeral", "ttl": "1h"}}, False),
    ],
)
def test_who_is_asked(name, params, marked):
    with Server(answer) as server:
        complete(model_at(server, name, params=params), messages=OPENING, tools=TOOLS)
    [request] = server.requests
    assert (request.body["messages"] != OPENING) == marked
    assert "enable_prompt_caching" not in request.body


def test_a_gateways_alias_is_asked_once_a_reply_shows_that_it_is_claude():
    assert sent_twice(lambda _: Response({**say("42").body, "model": "claude-opus-5"}), "smart") == [False, True]


@pytest.mark.parametrize(
    "words", ["Extra inputs are not permitted: cache_control", "messages.0.content must be a string"]
)
def test_a_server_that_refuses_the_marks_gets_none_from_then_on(words):
    def script(request):
        return fail(400, words) if "cache_control" in json.dumps(request.body) else say("42")

    assert sent_twice(script, "claude-opus-5") == [True, False, False]
