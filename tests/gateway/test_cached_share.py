"""Gemini and vLLM state no cached count for a cold call."""

import pytest

from support.answers import box_of, boxes
from support.cli import by_model
from support.server import Response, Server, query, say


def script(request):
    """Two steps of 1,000 tokens for each of two boxes. A warm step has 900 cached."""
    step, box = request.step, box_of(request)
    warm = {"second-step": step, "all-but-one": step or box, "one-trial": box, "never": False, "uncounted": True}
    usage = {"prompt_tokens": 1000, "completion_tokens": 10}
    if warm[request.model]:
        usage["prompt_tokens_details"] = {"cached_tokens": 900}
    if request.model == "uncounted" and step and box:
        usage = None
    return Response({**(say("There are 42.") if step else say(calls=[query("SELECT 1")])).body, "usage": usage})


def test_a_call_with_no_cached_count_is_uncached_if_the_model_ever_states_one(cli):
    shares = {"second-step": 0.45, "all-but-one": 0.675, "one-trial": 0.45, "never": None, "uncounted": 0.9}
    cli.write("items.csv", "n\n42\n")
    task = cli.write("task.yaml", {**boxes(2), "data": {"items": "items.csv"}})
    with Server(script) as server:
        rows = by_model(cli.run(server, task, shares))
    assert {model: row["cached_share"] for model, row in rows.items()} == pytest.approx(shares)
