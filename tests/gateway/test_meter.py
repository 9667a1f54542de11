"""Tokens and dollars. The price is $10 input, $1 cached, $20 cache write and $100 output, per million."""

import json

import pytest

from bakeoff.domain.candidate import ModelSpec, Price, UsedPrice
from bakeoff.gateway.client import Gateway
from support.calls import PRICE, complete, model_at
from support.server import Response, Server, say

COUNTS = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}


def metered(usage, headers=None, message=None, **spec):
    body = {**say("42", **message or {}).body, "usage": usage}
    with Server(lambda _: Response(json.dumps(body).encode(), headers=headers or {})) as server:
        return complete(model_at(server, **spec)).usage


@pytest.mark.parametrize(
    ("usage", "tokens", "cost"),
    [
        (COUNTS, (1000, None, 100), 0.02),
        ({"prompt_tokens": "1000", "completion_tokens": 100.0}, (1000, None, 100), 0.02),
        ({**COUNTS, "prompt_tokens_details": {"cached_tokens": 800}}, (1000, 800, 100), 0.0128),
        ({**COUNTS, "prompt_cache_hit_tokens": 800}, (1000, 800, 100), 0.0128),
        (
            {**COUNTS, "prompt_tokens_details": {"cached_tokens": 800, "cache_write_tokens": 100}},
            (1000, 800, 100),
            0.0138,
        ),
        ({**COUNTS, "cache_read_input_tokens": 5000}, (6000, 5000, 100), 0.025),
        ({**COUNTS, "cache_read_input_tokens": 500, "total_tokens": 1600}, (1500, 500, 100), 0.0205),
        ({"input_tokens": 1000, "cache_read_input_tokens": 500, "output_tokens": 100}, (1500, 500, 100), 0.0205),
        ({**COUNTS, "completion_tokens_details": {"reasoning_tokens": 60}}, (1000, None, 100), 0.02),
        ({**COUNTS, "reasoning_tokens": 60, "total_tokens": 1160}, (1000, None, 160), 0.026),
        ({**COUNTS, "reasoning_tokens": 500, "total_tokens": None}, (1000, None, 600), 0.07),
        ({**COUNTS, "total_tokens": 1600}, (1000, None, 600), 0.07),
        ({"prompt_tokens": 1000}, (1000, None, None), None),
        ({"prompt_tokens": 1000, "completion_tokens": -1}, (1000, None, None), None),
        (dict.fromkeys(COUNTS, 0), (None, None, None), None),
        (dict.fromkeys(COUNTS), (None, None, None), None),
        (None, (None, None, None), None),
    ],
)
def test_tokens_in_each_providers_form(usage, tokens, cost):
    got = metered(usage)
    assert (got.input_tokens, got.cached_tokens, got.output_tokens) == tokens
    assert got.cost_usd == (cost and pytest.approx(cost))
    assert got.cost_source == (cost and "config")


UPSTREAM = {"cost_details": {"upstream_inference_cost": 0.5}}


@pytest.mark.parametrize(
    ("usage", "others", "billed"),
    [
        ({"cost": 0.3}, {}, 0.3),
        ({"cost": "0.3"}, {}, 0.3),
        ({"cost": 0}, {}, 0),
        ({"cost": 0.5, "is_byok": False, **UPSTREAM}, {}, 0.5),
        ({"cost": 0.025, "is_byok": True, **UPSTREAM}, {}, 0.525),
        ({"cost": 0, "is_byok": True, "market_cost": 0.4}, {}, 0.4),
        ({"cost": 0, "is_byok": True}, {}, None),
        ({"cost": {"total_cost": 0.3}}, {}, 0.3),
        ({"cost_in_usd_ticks": 3 * 10**9}, {}, 0.3),
        ({}, {"message": {"provider_metadata": {"gateway": {"cost": "0.3"}}}}, 0.3),
        ({}, {"message": {"provider_metadata": {"gateway": {"cost": "0", "marketCost": "0.4"}}}}, 0.4),
        ({}, {"headers": {"X-LiteLLM-Response-Cost": "3e-1"}}, 0.3),
        *(({}, {"headers": {"x-litellm-response-cost": text}}, None) for text in ("0.0", "None", "", "nan")),
        *(({"cost": nonsense}, {}, None) for nonsense in (-1, float("nan"), True, "free", [])),
    ],
)
def test_a_bill_beats_the_price_and_a_doubtful_one_does_not(usage, others, billed):
    got = metered(COUNTS | usage, **others)
    expected = (0.02, "config") if billed is None else (billed, "billed")
    assert (got.cost_usd, got.cost_source) == (pytest.approx(expected[0]), expected[1])


def test_a_model_priced_at_0_is_free_even_without_counts():
    assert metered(None, price=Price(input=0, output=0)).cost_usd == 0


@pytest.mark.parametrize(
    ("model", "prompt", "per_million"),
    [
        ("gpt-6-luna", 272_000, 0.1),
        ("gpt-6-luna", 272_001, 0.2),
        ("xai/grok-4.7", 199_999, 2),
        ("xai/grok-4.7", 200_000, 4),
    ],
)
def test_a_long_context_tier_reprices_the_whole_call(model, prompt, per_million):
    got = metered({"prompt_tokens": prompt, "completion_tokens": 0}, model=model, price=None)
    assert (got.cost_usd, got.cost_source) == (pytest.approx(prompt * per_million / 1e6), "list")


def at_base_url(name, **fields):
    return ModelSpec(**{"name": name, "model": name, "base_url": "http://127.0.0.1/v1", **fields})


def test_a_listed_name_matches_exactly_or_not_at_all():
    listed = {
        "gpt-6-luna": 0.1,
        "openai/gpt-6-luna": 0.1,
        "google/gemini-3.8-flash": 0.75,
        "x-ai/grok-4.7": 2,
        "grok-4.7": 2,
    }
    unlisted = [
        *("gpt-6-luna-distilled", "my-gpt-6-luna", "acme/gpt-6-luna", "google/gpt-6-luna", "gpt-6-luna:free"),
        *(
            "llama3",
            "ollama/llama3",
            "gpt-oss-20b",
            "openai/gpt-oss-20b",
            "sample_spec",
            "fallback_generalizations",
            "/",
        ),
    ]
    prices = Gateway([at_base_url(name) for name in [*listed, *unlisted]], {}).prices
    assert {name: used.price.input for name, used in prices.items()} == listed


def test_a_service_tier_has_its_own_list_price():
    specs = [at_base_url(tier, model="gpt-6-luna", params={"service_tier": tier}) for tier in ("auto", "flex", "new")]
    assert {name: used.price.output for name, used in Gateway(specs, {}).prices.items()} == {"auto": 0.5, "flex": 0.25}


def test_a_runs_stored_price_beats_the_config_which_beats_the_list():
    stored = UsedPrice(source="list", price=Price(input=1, output=1))
    specs = [at_base_url("gpt-6-luna", price=PRICE), at_base_url("gpt-6-sol", price=PRICE)]
    prices = Gateway(specs, {}, {"gpt-6-sol": stored}).prices
    assert prices["gpt-6-sol"] == stored
    assert prices["gpt-6-luna"].source == "config"
    assert prices["gpt-6-luna"].price.model_dump(include=PRICE.model_fields_set) == PRICE.model_dump(exclude_unset=True)
