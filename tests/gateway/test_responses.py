"""OpenAI's newer models take tools only in the Responses protocol, also behind a server that passes requests on."""

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import OutageError, RefusedError
from support.calls import QUESTION, complete, model_at
from support.cli import by_model
from support.providers import any_provider, environment
from support.server import Response, Server, fail

TOOLS = [{"type": "function", "function": {"name": "query", "parameters": {"type": "object", "properties": {}}}}]
NO_TOOLS = fail(
    400,
    "Function tools with reasoning_effort are not supported for gpt-6-luna in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
)


def passing_on(script):
    return lambda request: NO_TOOLS if request.path.endswith("/chat/completions") else script(request)


def text(words, **fields):
    content = [{"type": "output_text", "text": words, "annotations": []}]
    return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content, **fields}


def response(*output, status="completed", **fields):
    usage = {"input_tokens": 9, "output_tokens": 5, "total_tokens": 14}
    return Response(
        {"id": "r", "created_at": 1, "model": "m", "status": status, "output": output, "usage": usage, **fields}
    )


@pytest.fixture(params=["base URL", "provider"])
def ask(request):
    def ask(server, messages=QUESTION, **params):
        spec = model_at(server, "gpt-6-luna", params=params)
        if request.param == "provider":
            spec = ModelSpec(name="m", model="openai/gpt-6-luna", params=params)
        return complete(spec, messages=messages, tools=TOOLS, env=environment(server))

    return ask


@pytest.mark.parametrize("at_base_url", [True, False])
def test_a_run_switches_once_and_resumes_mid_loop_with_its_reasoning(cli, at_base_url):
    cli.write("items.csv", "n\n42\n")
    case = {"prompt": "How many are there?", "expect": "SELECT n FROM items"}
    task = cli.write("task.yaml", {"data": {"items": "items.csv"}, "cases": [case]})
    broken = [True]

    def script(request):
        return fail(400) if broken and "SELECT 40 + 2" in str(request.body) else any_provider(request)

    with Server(passing_on(script)) as server:
        cli.env |= {**environment(server), "BAKEOFF_API_KEY": "sk-openai-5512"}
        route = ["gpt-6-luna", "--base-url", server.url] if at_base_url else ["openai/gpt-6-luna"]
        cli("run", task, "--models", *route, exit=3)
        assert [request.path for request in server.requests] == ["/v1/chat/completions", *["/v1/responses"] * 3]
        broken.clear()
        [row] = by_model(cli.json("resume")).values()
    assert (row["task"], row["steps"]) == (100, 3)
    assert row["cost_usd"] == pytest.approx(3 * (400 * 0.10 + 600 * 0.01 + 200 * 0.50) / 1e6)


def test_tools_are_not_strict_nothing_is_stored_and_parameters_are_reworded(ask):
    with Server(passing_on(lambda _: response(text("42")))) as server:
        ask(server, reasoning_effort="low", max_tokens=900)
    sent = server.requests[-1].body
    assert (sent["tools"][0]["name"], sent["tools"][0]["strict"], sent["store"]) == ("query", False, False)
    assert sent["include"] == ["reasoning.encrypted_content"]
    assert (sent["reasoning"]["effort"], sent["max_output_tokens"]) == ("low", 900)


def test_commentary_is_no_part_of_the_answer(ask):
    reply = response(text("Perhaps 17.", phase="commentary"), text("42", phase="final_answer"))
    with Server(passing_on(lambda _: reply)) as server:
        assert ask(server).text == "42"


def test_a_model_that_cannot_encrypt_its_reasoning_is_not_asked_to(ask):
    def script(request):
        refusal = fail(400, "Encrypted content is not supported with this model.")
        return refusal if "include" in request.body else response(text("42"))

    with Server(passing_on(script)) as server:
        assert ask(server).text == "42"


def test_reasoning_that_is_known_by_its_id_alone_is_still_looked_up():
    earlier = {
        "role": "assistant",
        "content": "Hm.",
        "reasoning_items": [{"type": "reasoning", "id": "rs", "summary": []}],
    }
    with Server(lambda _: response(text("42"))) as server:
        spec = ModelSpec(name="m", model="openai/responses/gpt-6-luna")
        complete(spec, messages=[*QUESTION, earlier, *QUESTION], tools=TOOLS, env=environment(server))
    assert "store" not in server.requests[0].body


def test_how_a_response_ends(ask):
    cut = response(text("It is"), status="incomplete", incomplete_details={"reason": "max_output_tokens"})
    refused = response({**text(""), "content": [{"type": "refusal", "refusal": "No."}]})
    with Server(passing_on(lambda _: cut)) as server:
        assert ask(server).cut_off
    with Server(passing_on(lambda _: refused)) as server:
        assert ask(server).refused
    broke_off = response(text("It is"), status="in_progress")
    with Server(passing_on(lambda _: broke_off)) as server, pytest.raises(OutageError):
        ask(server)


def test_a_server_without_responses_stops_the_model_with_its_first_reason(ask):
    with Server(passing_on(lambda _: fail(404))) as server, pytest.raises(RefusedError, match="Function tools"):
        ask(server)
    assert len(server.requests) == 2
