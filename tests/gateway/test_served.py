"""A reply that another model wrote is named and priced as that model's."""

import asyncio

import pytest

from bakeoff.domain.candidate import Price
from bakeoff.gateway.client import Gateway
from support.calls import KEY, QUESTION, Books, in_turn, model_at
from support.server import Response, Server, say


def served_by(name, **headers):
    return Response({**say("42", cost=None, tokens=(1_000_000, 0)).body, "model": name}, headers=headers)


def usages(asked, *responses, rival="large"):
    async def call(server):
        dear = model_at(server, "rival", model=rival, price=Price(input=17, output=17))
        async with Gateway([model_at(server, "m", model=asked, price=None), dear], {"M_KEY": KEY}) as gateway:
            return [(await gateway.complete("m", QUESTION, (), Books(), 30)).usage for _ in responses]

    with Server(in_turn(*responses)) as server:
        return asyncio.run(call(server))


@pytest.mark.parametrize(
    ("asked", "served"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06"),
        ("openai/gpt-4o-mini", "gpt-4o-mini-2024-07-18"),
        ("anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929"),
        ("claude-sonnet-4-5", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"),
        ("claude-sonnet-4-5", "claude-sonnet-4-5@20250929"),
        ("claude-sonnet-latest", "claude-sonnet-5-5"),
        ("gemini-flash-latest", "models/gemini-3.8-flash"),
        ("gemini-2.5-flash", "gemini-2.5-flash-preview-09-2025"),
        ("gpt-5.6", "gpt-5.6-sol"),
        ("openai/gpt-4o:nitro", "openai/gpt-4o"),
        ("fast", "gpt-4o-mini-2024-07-18"),
        ("gpt4o-prod", "gpt-4o"),
        ("llama3", "Meta-Llama-3-8B-Instruct"),
        ("gpt-4o", "our-deployment-7"),
        ("qwen3:8b", "/models/Qwen3-8B-Q4_K_M.gguf"),
    ],
)
def test_a_snapshot_or_an_alias_is_the_same_model(asked, served):
    [usage] = usages(asked, served_by(served))
    assert (usage.served_model, usage.substitute) == (served, None)


@pytest.mark.parametrize(
    ("asked", "served", "cost"),
    [
        ("mini", "large-2026-08-06", 17),
        ("gpt-4o", "gpt-4o-mini-2024-07-18", 0.15),
        ("gpt-4o-mini", "openai/gpt-4o", 2.5),
        ("gpt-4.1-mini", "gpt-4.1-2031-01-01", 2),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-08-06", 2.5),
        ("claude-sonnet-latest", "claude-haiku-4-5", 1),
        ("claude-sonnet-9", "gpt-4o", 2.5),
        ("gpt-4o", "deepseek-v4-flash", None),
    ],
)
def test_another_candidate_or_listed_model_is_not_and_has_its_own_price(asked, served, cost):
    [usage] = usages(asked, served_by(served))
    assert (usage.substitute, usage.cost_usd) == (served, pytest.approx(cost))


def test_two_candidates_on_one_model_do_not_stand_in_for_each_other():
    [usage] = usages("gpt-4o", served_by("gpt-4o-2024-08-06"), rival="gpt-4o-2024-08-06")
    assert (usage.substitute, usage.cost_usd) == (None, 2.5)


def test_a_fallback_behind_an_alias_shows_by_a_proxys_header_or_by_the_change():
    [told] = usages("fast", served_by("backup", **{"x-litellm-attempted-fallbacks": "1"}))
    assert told.substitute == "backup"
    assert [usage.substitute for usage in usages("fast", served_by("fast"), served_by("gpt-4o"))] == [None, "gpt-4o"]


def test_a_key_in_the_served_name_is_not_kept():
    [usage] = usages("fast", served_by(f"fast-{KEY}"))
    assert usage.served_model == "fast-[redacted]"
