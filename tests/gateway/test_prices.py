"""Rates that depend on how a call was served. Every call reads 100,000 tokens and writes none, unless it says so."""

import json
from importlib.metadata import distribution

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.price_list import PriceList
from bakeoff.loading.config import read_config
from support.answers import boxes
from support.calls import PRICE, complete, model_at
from support.cli import by_model
from support.providers import environment
from support.server import Response, Server, fail, say

COUNTS = {"prompt_tokens": 100_000, "completion_tokens": 0}
CACHED = {**COUNTS, "prompt_tokens_details": {"cached_tokens": 90_000}}


def reply(usage=COUNTS, **fields):
    return Response({**say("There are 42.").body, "usage": usage, **fields})


def cost_at_base_url(response, **spec):
    with Server(lambda _: response) as server:
        return complete(model_at(server, **{"price": None, **spec})).usage.cost_usd


def cost_at_provider(response, model, **spec):
    with Server(lambda _: response) as server:
        return complete(ModelSpec(name="m", model=model, **spec), env=environment(server)).usage.cost_usd


@pytest.mark.parametrize(
    ("params", "served", "cost"),
    [
        ({}, "priority", 0.02),
        ({}, "on_demand", 0.01),
        ({}, "scale", None),
        ({"service_tier": "priority"}, "default", 0.01),
        ({"service_tier": "priority"}, None, 0.02),
        ({"service_tier": "flex"}, "auto", 0.005),
        ({"extra_body": {"service_tier": "flex"}}, None, 0.005),
    ],
)
def test_the_list_price_is_of_the_tier_served_else_of_the_one_asked_for(params, served, cost):
    assert cost_at_base_url(reply(service_tier=served), model="gpt-6-luna", params=params) == pytest.approx(cost)


def test_a_config_price_holds_at_every_tier():
    assert cost_at_base_url(reply(service_tier="priority"), model="gpt-6-luna", price=PRICE) == pytest.approx(1)


def test_gemini_names_its_tier_in_a_header():
    candidate = {"content": {"role": "model", "parts": [{"text": "42"}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 100_000, "candidatesTokenCount": 0, "totalTokenCount": 100_000}
    response = Response(
        {"candidates": [candidate], "usageMetadata": usage}, headers={"X-Gemini-Service-Tier": "standard"}
    )
    cost = cost_at_provider(response, "gemini/gemini-3.8-flash", params={"service_tier": "priority"})
    assert cost == pytest.approx(0.075)


@pytest.mark.parametrize(
    ("model", "tier", "usage", "cost"),
    [
        ("gpt-5.5-pro", "flex", COUNTS, 1.5),
        ("gpt-5.5-pro", "flex", {**COUNTS, "prompt_tokens": 300_000}, None),
        ("gpt-5.5-pro", "default", {**COUNTS, "prompt_tokens": 300_000}, 18),
        ("gpt-5.4", "flex", {**COUNTS, "prompt_tokens": 300_000}, 0.75),
        ("azure/gpt-5.4", "flex", COUNTS, 0.125),
        ("azure/gpt-5.4", "flex", CACHED, None),
    ],
)
def test_a_call_that_needs_a_rate_which_the_list_lacks_has_unknown_cost(model, tier, usage, cost):
    assert cost_at_base_url(reply(usage), model=model, params={"service_tier": tier}) == pytest.approx(cost)


@pytest.mark.parametrize(
    ("price", "others", "cost"),
    [
        (None, {"service_tier": "standard"}, 0.04 * 3.75 + 0.06 * 6),
        (None, {"speed": "fast"}, None),
        (PRICE, {}, 0.1 * 20),
        (PRICE.model_copy(update={"cache_write_1h": 30}), {}, 0.04 * 20 + 0.06 * 30),
    ],
)
def test_anthropics_cache_writes_are_priced_by_how_long_they_last(price, others, cost):
    split = {"ephemeral_5m_input_tokens": 40_000, "ephemeral_1h_input_tokens": 60_000}
    usage = {"input_tokens": 0, "output_tokens": 0, "cache_creation_input_tokens": 100_000, "cache_creation": split}
    message = {"type": "message", "model": "m", "content": [{"type": "text", "text": "42"}], "stop_reason": "end_turn"}
    response = Response({**message, "usage": usage | others})
    assert cost_at_provider(response, "anthropic/claude-sonnet-4-5", price=price) == pytest.approx(cost)


def test_openais_cache_writes_are_too():
    split = {"ttl_30m_tokens": 40_000, "ttl_12h_tokens": 60_000}
    details = {"cached_tokens": 0, "cache_write_tokens": 100_000, "cache_write_tokens_details": split}
    usage = {"input_tokens": 100_000, "output_tokens": 0, "total_tokens": 100_000, "input_tokens_details": details}
    text = {"type": "output_text", "text": "42", "annotations": []}
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}]
    response = Response(
        {"id": "r", "created_at": 1, "model": "m", "status": "completed", "output": output, "usage": usage}
    )
    assert cost_at_provider(response, "openai/responses/gpt-6-luna") == pytest.approx(0.04 * 0.125 + 0.06 * 0.25)


@pytest.mark.parametrize(
    ("date", "cost"),
    [
        ("Mon, 05 Oct 2026 02:00:00 GMT", 0.132),
        ("Mon, 05 Oct 2026 09:59:00 GMT", 0.132),
        ("Mon, 05 Oct 2026 10:00:00 GMT", 0.066),
        ("Fri, 09 Oct 2026 23:59:00 GMT", 0.066),
        ("Sun, 11 Oct 2026 02:00:00 GMT", 0.066),
    ],
)
def test_a_call_at_an_off_peak_hour_costs_less(date, cost):
    with Server(lambda _: Response(reply().body, headers={"Date": date})) as server:
        env = {"DEEPSEEK_API_BASE": server.url, "DEEPSEEK_API_KEY": "sk-deepseek-1"}
        usage = complete(ModelSpec(name="m", model="deepseek/deepseek-v4-pro"), env=env).usage
    assert usage.cost_usd == pytest.approx(cost)


def listed(model, env=None, **fields):
    price = PriceList(env or {}).price(ModelSpec(name="m", model=model, **fields))
    return price and price.input


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost", "[::1]:80", "0.0.0.0"])
@pytest.mark.parametrize("model", ["deepseek-v4-flash", "mistralai/mistral-small-latest", "groq/openai/gpt-oss-20b"])
def test_open_weights_on_this_machine_have_no_hosts_price(host, model):
    assert listed(model, base_url="https://gateway.example/v1")
    assert listed(model, base_url=f"http://{host}/v1") is None
    assert listed(f"openai/{model}", {"OPENAI_API_BASE": f"http://{host}/v1"}) is None


@pytest.mark.parametrize("model", ["gpt-6-luna", "anthropic/claude-sonnet-4-5", "x-ai/grok-4.7", "gemini-3.8-flash"])
def test_closed_weights_on_this_machine_are_behind_a_proxy_and_keep_their_price(model):
    assert listed(model, base_url="http://127.0.0.1/v1") == listed(model, base_url="https://gateway.example/v1") > 0


def test_embeddings_have_a_price_though_they_write_nothing():
    assert cost_at_base_url(reply(), model="text-embedding-3-small") == pytest.approx(0.002)


def test_an_alias_has_the_price_of_what_it_stands_for():
    assert listed("openai/gpt-luna-latest") == listed("openai/gpt-6-luna") > 0


def test_a_regions_surcharge_is_in_the_list_price():
    claude, vertex = "anthropic/claude-opus-4-6", "vertex_ai/claude-sonnet-4-5"
    assert listed(claude, params={"inference_geo": "us"}) == pytest.approx(1.1 * listed(claude))
    assert listed(vertex) == pytest.approx(1.1 * listed(vertex, {"VERTEXAI_LOCATION": "global"}))
    assert listed("gpt-5.5", base_url="https://eu.api.openai.com/v1") == pytest.approx(1.1 * listed("openai/gpt-5.5"))


@pytest.mark.parametrize("both", [90_000, 30_000])
def test_gemini_tokens_that_openrouter_calls_both_cached_and_written_count_once(both):
    counts = {**COUNTS, "prompt_tokens_details": {"cached_tokens": both, "cache_write_tokens": both}}
    with Server(lambda _: reply(counts, model="google/gemini-3.8-flash")) as server:
        usage = complete(model_at(server)).usage
    assert (usage.input_tokens, usage.cached_tokens, usage.cache_write_tokens) == (100_000, both, 0)


def configured(cli, **entry):
    return read_config(cli.write("bakeoff.yaml", {"models": {"m": entry}}))["m"]


@pytest.mark.parametrize(("own", "cached_rate"), [({}, 0.4), ({"cached_input": 1}, 1), ({"cached_input": 0}, 0)])
def test_a_configs_long_context_tier_keeps_the_cache_discount(cli, own, cached_rate):
    tier = {"from_tokens": 50_000, "input": 4, "output": 12, **own}
    spec = configured(cli, price={"input": 2, "cached_input": 0.2, "output": 8, "long_context": [tier]})
    assert cost_at_base_url(reply(CACHED), price=spec.price) == pytest.approx(0.01 * 4 + 0.09 * cached_rate)


def test_a_price_among_the_params_is_pointed_to_price(cli):
    with pytest.raises(InputError, match="Set `price`"):
        configured(cli, params={"input_cost_per_token": 1e-6})


def test_resume_prices_as_the_run_did_even_with_a_plainer_stored_price(cli):
    task = cli.write("task.yaml", boxes(1))
    with Server(lambda _: responses[-1]) as server:
        responses = [fail(400)]
        cli.run(server, task, ["gpt-6-luna", "gpt-6-sol"], "--runs-dir", "runs", exit=None)
        [file] = cli.folder.glob("runs/*/manifest.json")
        manifest = json.loads(file.read_text())
        rates = {"input": 2, "output": 8, "cached_input": 0.2, "cache_write": None}
        tier = {**rates, "from_tokens": 50_000, "input": 4, "cached_input": None}
        manifest["prices"]["gpt-6-sol"]["price"] = {**rates, "long_context": [tier]}
        file.write_text(json.dumps(manifest))
        responses.append(reply(CACHED, service_tier="priority"))
        rows = by_model(cli.json("resume", file.parent))
    assert rows["gpt-6-luna"]["cost_usd"] == pytest.approx(0.01 * 0.2 + 0.09 * 0.02)
    assert rows["gpt-6-sol"]["cost_usd"] == pytest.approx(0.1 * 4)


@pytest.mark.parametrize(
    ("model", "own", "cached_rate"),
    [
        ("claude-sonnet-4-5", {}, 0.2),
        ("team-sonnet", {}, 0.2),
        ("gpt-4o", {}, 1),
        ("claude-sonnet-4-5", {"cached_input": 2}, 2),
        ("in-house", {}, 2),
    ],
)
def test_a_config_price_with_no_cache_rate_has_the_models_usual_discount(cli, model, own, cached_rate):
    price = configured(cli, price={"input": 2, "output": 8, **own}).price
    assert cost_at_base_url(reply(CACHED), model=model, price=price) == pytest.approx(0.01 * 2 + 0.09 * cached_rate)


def test_claudes_cache_writes_cost_extra_at_a_config_price_and_in_its_long_context_tier(cli):
    tier = {"from_tokens": 50_000, "input": 4, "output": 12}
    price = configured(cli, price={"input": 2, "output": 8, "long_context": [tier]}).price
    written = reply({**COUNTS, "prompt_tokens_details": {"cache_write_tokens": 90_000}})
    assert cost_at_base_url(written, model="claude-sonnet-4-5", price=price) == pytest.approx(0.01 * 4 + 0.09 * 5)


def test_each_row_of_the_list_is_read_as_a_whole_parse_reads_it():
    file = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    whole = json.loads(file.read_bytes())
    aliases = {name: whole.get(row["alias_of"], {}) for name, row in whole.items() if "alias_of" in row}
    assert len(whole) > 1000 and dict(PriceList({}).rows) == whole | aliases
