"""No trial reads another's prompt out of a provider's cache."""

import json

import pytest

from support.answers import boxes, count_box
from support.cli import by_model
from support.server import Server, fail, query, say

PRICE = {"input": 2, "cached_input": 0.2, "output": 8}
COLD = (1000 * 2 + 10 * 8) / 1e6


class Caching:
    """A provider that has a prompt in its cache once the same model has been sent it."""

    def __init__(self):
        self.seen = set()

    def __call__(self, request):
        reply = count_box(cost=None, tokens=(1000, 10))
        reply.body["model"] = request.model
        reply.body["usage"]["prompt_tokens_details"] = {
            "cached_tokens": 900 * ((request.model, request.text) in self.seen)
        }
        self.seen.add((request.model, request.text))
        return reply


@pytest.fixture(autouse=True)
def config(cli):
    models = {"cold": "m", "warm": "m", "third": "m", "other": "n", "another": "o"}
    cli.write("bakeoff.yaml", {"models": {name: {"model": model, "price": PRICE} for name, model in models.items()}})


def costs(board):
    return {model: row["cost_usd"] for model, row in by_model(board).items()}


def systems(server, model):
    return {request.body["messages"][0]["content"] for request in server.calls(model)}


def test_twins_pay_alike_and_other_models_get_the_plain_prompt(cli):
    with Server(Caching()) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(3)), ["cold", "warm", "other", "another"])
    assert costs(board) == pytest.approx(dict.fromkeys(["cold", "warm", "other", "another"], COLD))
    [plain] = systems(server, "n") | systems(server, "o")
    one, two = systems(server, "m")  # one for all of a twin's cases, so its own system prompt is still cached
    assert len(one) == len(two)
    assert all(marked.endswith(f"\n\n{plain}") for marked in (one, two))


def test_a_repeat_pays_as_the_first_did_and_all_models_get_the_same_bytes(cli):
    with Server(Caching()) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(2)), ["other", "another"], "--repeats", 3)
    assert costs(board) == pytest.approx({"other": COLD, "another": COLD})
    assert systems(server, "n") == systems(server, "o")
    assert len(systems(server, "n")) == 3


def test_two_cases_that_ask_the_same_are_kept_apart(cli):
    [case] = boxes(1)["cases"]
    with Server(Caching()) as server:
        board = cli.run(server, cli.write("task.yaml", {"cases": [case, case | {"id": "again"}]}), ["other"])
    assert costs(board) == pytest.approx({"other": COLD})


def test_twins_added_later_gain_nothing_from_those_before_them(cli):
    with Server(Caching()) as server:
        cli.run(server, cli.write("task.yaml", boxes(2)), ["cold"])
        cli("resume", "--models", "warm")
        board = cli.json("resume", "--models", "third")
    assert costs(board) == pytest.approx(dict.fromkeys(["cold", "warm", "third"], COLD))


def test_a_resumed_trial_keeps_its_marker(cli):
    def script(request):
        return (fail(401) if refusing else count_box()) if request.step else say(calls=[query("SELECT 1")])

    refusing = True
    with Server(script) as server:
        cli.run(server, cli.write("task.yaml", boxes(1)), ["cold", "warm"], exit=3)
        before, refusing = systems(server, "m"), False
        cli("resume")
    assert systems(server, "m") == before
    assert len(before) == 2


def test_one_model_under_two_spellings_is_a_pair_of_twins(cli):
    twins = ["claude-sonnet-4-5", "anthropic/claude-4.5-sonnet-20250929"]
    apart = ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06", "tuned-1000", "tuned-2000"]
    with Server(Caching()) as server:
        cli.run(server, cli.write("task.yaml", boxes(1)), twins + apart)
    openings = [json.dumps(server.calls(model)[0].body["messages"][0]) for model in twins + apart]
    assert len(set(openings[:3])) == 3
    assert len(set(openings[2:])) == 1
