"""A parameter that LiteLLM would drop or change stops the run before any request. One that works does not."""

import asyncio
from copy import deepcopy

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from support.calls import PRICE
from support.providers import environment
from support.server import Server, fail

CLAUDE, GEMINI, GPT = "anthropic/claude-sonnet-4-5", "gemini/gemini-3.8-flash", "openai/gpt-6-luna"
OLLAMA = "ollama_chat/m"


def set_up(model, params):
    spec = ModelSpec(name="m", model=model, params=deepcopy(params), price=PRICE)

    async def enter(server):
        async with Gateway([spec], environment(server)):
            pass

    with Server(lambda _: fail(500)) as server:
        try:
            asyncio.run(enter(server))
        finally:
            assert not server.requests
            assert spec.params == params


@pytest.mark.parametrize(
    ("model", "params", "words"),
    [
        (GEMINI, {"include_thoughts": True}, "not send include_thoughts"),
        (GEMINI, {"think": False}, "not send think"),
        (GEMINI, {"parallel_tool_calls": False}, "not send parallel_tool_calls"),
        (GPT, {"reasoning_effort": "low", "enable_thinking": True}, "not send enable_thinking"),
        (OLLAMA, {"tool_choice": "none"}, "not send tool_choice"),
        (CLAUDE, {"rpm": 5}, "not send rpm"),
        (CLAUDE, {"metadata": {"team": "data"}}, "not send metadata"),
        (GEMINI, {"reasoning_effort": "none"}, "reasoning_effort from none to low"),
        (GPT, {"reasoning_effort": "low", "max_tokens": 5}, "max_tokens from 5 to 16"),
    ],
)
def test_a_parameter_that_would_be_dropped_or_changed_is_refused(model, params, words):
    with pytest.raises(InputError, match=words):
        set_up(model, params)


@pytest.mark.parametrize(
    ("model", "params"),
    [
        (OLLAMA, {"think": True, "tool_choice": "auto", "num_ctx": 16384, "temperature": None}),
        (GEMINI, {"parallel_tool_calls": True, "reasoning_effort": "medium", "max_tokens": 500}),
        (GPT, {"reasoning_effort": "none", "max_tokens": 500}),
        (CLAUDE, {"reasoning_effort": "none", "max_tokens": 64000}),  # both are what it does anyway
        (CLAUDE, {"cache_control_injection_points": [{"location": "message", "role": "system"}]}),
        ("vercel_ai_gateway/acme/m", {"reasoning_effort": "low", "allowed_openai_params": ["reasoning_effort"]}),
    ],
)
def test_a_parameter_that_works_or_states_the_default_is_taken(model, params):
    set_up(model, params)
