"""Whose failure it is, and what is done about it."""

import asyncio
import json
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from bakeoff.errors import ContextOverflowError, HaltedError, OutageError, OutOfTimeError, RefusedError, RejectedError
from bakeoff.gateway.client import Gateway
from support.calls import KEY, QUESTION, Books, complete, in_turn, model_at
from support.server import Response, Server, fail, say


def in_choice(**fields):
    response = say("Half an ans", cost=0.002)
    response.body["choices"][0].update(fields)
    return response


def error(status, **fields):
    return Response({"error": fields}, status)


PASSING = {
    **{str(status): fail(status) for status in (408, 409, 500, 502, 503, 504, 529)},
    "dropped": Response(None),
    "html": Response(b"<html>Bad gateway</html>"),
    "empty": Response(b""),
    "cut short": Response(b'{"choices": [{"message": {"content": "It w'),
    "too deep to parse": Response(b"[" * 10**5),
    "no choices": Response({"choices": []}),
    "null choices": Response({"choices": None}),
    "no message": Response({"choices": [{"finish_reason": "stop"}]}),
    "broke off": Response({"choices": [{"message": {"content": ""}, "finish_reason": None}]}),
    "error with a code": error(200, message="Upstream error", code=502),
    "error as text": Response({"error": "Upstream error"}),
    "error in a list": Response([{"error": {"code": 503}}]),
    "errors": Response({"success": False, "errors": [{"message": "Capacity"}]}),
    "error object": Response({"object": "error", "message": "Engine died"}),
    "base_resp": Response({**say("", cost=None, tokens=(0, 0)).body, "base_resp": {"status_code": 1013}}),
    "a time-out in Go": fail(504, "Client.Timeout exceeded while awaiting headers: context deadline exceeded"),
    "a field called context": error(500, message="Deadline exceeded", context={}),
    "a slot shared with other calls": fail(500, "Context size has been exceeded."),
}
BILLED_FAILURES = {
    "beside choices": Response({**say("Half", cost=0.002).body, "error": {"message": "Upstream error"}}),
    "in the choice": in_choice(error={"code": 502, "message": "Upstream error"}),
    "in the message": say("Half", cost=0.002, error="Upstream error"),
    "as the finish": in_choice(finish_reason="error"),
    "as the native finish": in_choice(native_finish_reason="network_error"),
    "moved by a proxy": in_choice(provider_specific_fields={"native_finish_reason": "error"}),
    "a lost signature": in_choice(native_finish_reason="MISSING_THOUGHT_SIGNATURE"),
    "out of resources": in_choice(finish_reason="insufficient_system_resource"),
}


@pytest.mark.parametrize("name", [*PASSING, *BILLED_FAILURES])
def test_a_passing_fault_is_tried_again_and_any_bill_for_it_is_kept_apart(name):
    books = Books()
    with Server(in_turn({**PASSING, **BILLED_FAILURES}[name], say("42"))) as server:
        reply = complete(model_at(server), books)
    assert (reply.text, reply.usage.cost_usd) == ("42", 0.001)
    assert books.ends == [("failed", 0.002 if name in BILLED_FAILURES else None), ("replied", 0.001)]


def test_seconds_and_the_time_limit_are_the_successful_attempts_alone():
    slow_fault = Response({"error": "Oops"}, 500, delay=1)
    with Server(in_turn(slow_fault, say("42", delay=0.1))) as server:
        seconds = complete(model_at(server)).seconds
    assert 0.1 <= seconds <= time.monotonic() - server.requests[0].at - slow_fault.delay


GEMINI_QUOTA = "You exceeded your current quota, please check your plan and billing details."


def gemini_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return error(429, message=GEMINI_QUOTA, details=[{"violations": [violation]}, {"retryDelay": "31s"}])


@pytest.mark.parametrize(
    ("response", "wait"),
    [
        (fail(429, retry_after=3), 3),
        (fail(429, "Too many tokens, please wait.", retry_after="0.5"), 0.5),
        (Response({}, 429, headers={"Retry-After-Ms": "250", "Retry-After": "1"}), 0.25),
        (
            Response(
                {},
                429,
                headers={"Date": "Wed, 21 Oct 2015 07:28:00 GMT", "Retry-After": "Wed, 21 Oct 2015 07:28:09 GMT"},
            ),
            9,
        ),
        (fail(429, retry_after="Wed, 21 Oct 2015 07:28:09 GMT"), 0),
        (error(429, message=GEMINI_QUOTA, details=[{}, {"retryDelay": "31s"}]), 31),
        *((fail(429, retry_after=nonsense), None) for nonsense in ("soon", "-1", "nan", "inf")),
        (gemini_quota("Minute"), 31),
        *((fail(status, "Too many tokens, please wait before trying again."), None) for status in (200, 400, 503)),
        (error(200, code=429), None),
        (error(200, type="rate_limit_error"), None),
        (fail(429, "Quota exceeded for requests per minute. " + GEMINI_QUOTA), None),
    ],
)
def test_a_rate_limit_waits_as_long_as_it_is_told(response, wait):
    books = Books()
    with Server(in_turn(response, say("42"))) as server:
        complete(model_at(server), books)
    low, high = (0.25, 0.5) if wait is None else (wait, wait * 1.1)
    assert low <= books.waits[0] <= high
    assert books.ends[0] == ("rate_limited", None)


@pytest.mark.parametrize(
    ("response", "requests", "words"),
    [
        (fail(503, "Down."), 7, "HTTP 503: Down. .tried 7 times"),
        (fail(429), 11, "HTTP 429"),
        (fail(429, retry_after=1), 21, "HTTP 429"),
        (fail(429, retry_after=3600), 1, "wait of 3,600 s"),
    ],
)
def test_a_lasting_fault_is_an_outage(response, requests, words):
    with Server(lambda _: response) as server, pytest.raises(OutageError, match=words):
        complete(model_at(server))
    assert len(server.requests) == requests


def test_the_back_off_grows_with_jitter_and_names_a_server_that_is_gone():
    with Server(None) as server:
        pass
    first, second = Books(), Books()
    for books in (first, second):
        with pytest.raises(OutageError, match=server.origin):
            complete(model_at(server), books)
    assert all(shorter <= longer for shorter, longer in pairwise(first.waits))
    assert first.waits != second.waits


OVERFLOWS = [
    "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
    "Your input exceeds the context window of this model.",
    "prompt is too long: 210000 tokens > 200000 maximum",
    "input length and `max_tokens` exceed context limit: 199900 + 8192 > 200000",
    "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    "Input is too long for requested model.",
    "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
    "the input length exceeds the context length",
    "Prompt contains 40000 tokens, too large for model with 32768 maximum context length",
    "Please reduce the length of the messages or completion.",
    "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097.",
    "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
    "Invalid request: Your request exceeded model token limit: 131072",
    "Range of input length should be [1, 30720]",
    "too many tokens: total number of tokens in the prompt cannot exceed 4081",
    "Trying to keep the first 9000 tokens when context the overflows.",
    "Input tokens exceed the configured limit of 272000 tokens.",
    "Prompt exceeds max length",
    "Context size has been exceeded.",
    "Too many input tokens. Max input tokens: 8192, request input token count: 9000",
]


def no_room_for(output, prompt):
    """How servers say that a prompt and max_tokens together pass a context of 32,768."""
    context, total = "maximum context length is 32768 tokens", prompt + output
    return [
        f"'max_tokens' is too large: {output}. This model's {context} and your request has {prompt} input tokens.",
        f"This endpoint's {context}. You requested {total} tokens ({prompt} of text input, {output} in the output).",
        f"This model's {context}. However, you requested {output} output tokens and your prompt has {prompt}.",
        f"input length and `max_tokens` exceed context limit: {prompt} + {output} > 32768",
        f"`inputs` tokens + `max_new_tokens` must be <= 32768. Given: {prompt} `inputs` and {output} `max_new_tokens`",
    ]


REFUSALS = [
    *(fail(status) for status in (401, 402, 403, 404)),
    error(429, message=GEMINI_QUOTA, code="insufficient_quota"),
    fail(429, GEMINI_QUOTA),
    gemini_quota("Day"),
    fail(429, f"RateLimitError: {json.dumps(gemini_quota('Day').body)}", retry_after=5),
    *(fail(400, words) for output in (32768, 64000) for words in no_room_for(output, 312)),
    fail(400, "max_tokens=64000 cannot be greater than max_model_len=max_total_tokens=32768."),
    Response({"detail": [{"loc": ["body", "temperature"], "msg": "Extra inputs are not permitted", "input": 0}]}, 422),
    fail(429, "Rate limit exceeded: free-models-per-day."),
    fail(400, "Your credit balance is too low to access the API."),
    fail(400, "Budget has been exceeded! Current cost: 10.1, Max budget: 10"),
    fail(400, "API key not valid. Please pass a valid API key."),
    fail(400, "acme/m is not a valid model ID"),
    fail(400, "Invalid model name passed in model=m."),
    fail(400, "model 'm' not found"),
    fail(400, "Unsupported parameter: 'temperature' is not supported with this model."),
    error(200, code=401, message="No auth credentials found"),
    error(200, code="invalid_api_key"),
]
OTHERS = [
    fail(400, "messages.2: unexpected role"),
    fail(400, "max_tokens is too large: 90000. This model supports at most 16384 completion tokens."),
    fail(400, "Invalid 'tools[0].function.description': string too long."),
    fail(400, "Invalid 'messages[1].tool_calls[0].id': exceeds the maximum length of 40."),
    fail(413, "Request too large on tokens per minute (TPM): Limit 6000, please reduce the length of the messages."),
    fail(422),
]


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        *((fail(400, words), ContextOverflowError) for words in OVERFLOWS),
        *((fail(400, words), ContextOverflowError) for words in no_room_for(30000, 32700) + no_room_for(100, 40000)),
        *((Response({name: OVERFLOWS[2]}, 400), ContextOverflowError) for name in ("detail", "Message", "error_msg")),
        *((fail(status, OVERFLOWS[0]), ContextOverflowError) for status in (200, 413, 422, 500, 503)),
        (Response(OVERFLOWS[2].encode(), 400), ContextOverflowError),
        (error(400, message="Bad request", code="context_length_exceeded"), ContextOverflowError),
        (error(500, message="Too much", type="exceed_context_size_error"), ContextOverflowError),
        (error(200, code=400, message="Provider returned error", metadata={"raw": OVERFLOWS[2]}), ContextOverflowError),
        *((response, RefusedError) for response in REFUSALS),
        *((response, RejectedError) for response in OTHERS),
    ],
)
def test_what_another_try_cannot_mend_is_tried_once(response, kind):
    with Server(lambda _: response) as server, pytest.raises(kind) as raised:
        complete(model_at(server, params={"temperature": 0}))
    assert (raised.type, len(server.requests)) == (kind, 1)


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: 90000. This model supports at most 16384 completion tokens.",
        "max_tokens: 90000 > 64000, which is the maximum allowed number of output tokens",
    ],
)
def test_a_max_tokens_past_the_models_output_limit_is_a_refused_parameter(words):
    with Server(lambda _: fail(400, words)) as server, pytest.raises(RefusedError, match="max_tokens"):
        complete(model_at(server, params={"max_tokens": 90000}))


@pytest.mark.parametrize(
    "echo",
    [
        "insufficient_funds",
        "max_input_tokens",
        "invalid temperature",
        "invalid api key",
        "content_filter",
        "tool_use_failed",
    ],
)
def test_text_that_an_error_echoes_decides_nothing(echo):
    groq = error(400, message="Failed to generate JSON.", code="json_validate_failed", failed_generation=echo)
    invalid = [{"type": "string_type", "loc": ["body", "messages"], "input": {"message": echo}}]
    for response, kind in [
        (groq, RejectedError),
        (error(200, code=400, message="Provider error", metadata={"raw": json.dumps(groq.body)}), RejectedError),
        (fail(400, f"GroqException - {json.dumps(groq.body)}"), RejectedError),
        (Response({"detail": invalid}, 422), RejectedError),
        (fail(400, str(invalid)), RejectedError),
        (fail(500, f"error decoding: raw='{echo}'"), OutageError),
    ]:
        with Server(in_turn(response)) as server, pytest.raises(kind) as raised:
            complete(model_at(server, params={"temperature": 0}))
        assert raised.type is kind, response


MALFORMED_CALLS = [
    (error(400, message="Failed to call a function.", code="tool_use_failed", failed_generation="query(1"), 0),
    (error(200, code=400, message="Provider error", metadata={"raw": "tool call validation failed: no sql"}), 0),
    (fail(424, "Model produced invalid sequence as part of ToolUse."), 0),
    (fail(500, "Failed to parse tool call arguments as JSON: parse error at line 1, column 31"), None),
    (fail(500, "error parsing tool call: raw='invalid api key'"), None),
]


@pytest.mark.parametrize(("response", "cost"), MALFORMED_CALLS)
def test_a_malformed_call_that_comes_as_an_error_is_the_models_step(response, cost):
    with Server(lambda _: replace(response, delay=0.05)) as server:
        reply = complete(model_at(server))
    [call] = reply.message["tool_calls"]
    assert "malformed" in reply.tool_calls[0].problem
    assert call.keys() == {"id", "type", "function"}  # Groq refuses any other
    assert (len(server.requests), reply.usage.cost_usd, reply.seconds >= 0.05) == (1, cost, True)


@pytest.mark.parametrize(
    "response",
    [
        error(400, message="The response was filtered.", code="content_filter"),
        error(400, message="Invalid prompt: your prompt was flagged as potentially violating our usage policy."),
        error(403, message="Your input was flagged", metadata={"flagged_input": "invalid api key"}),
        error(200, code=403, message="Provider error", metadata={"raw": "PROHIBITED_CONTENT"}),
        fail(400, "Output blocked by content filtering policy"),
        fail(400, "Content Exists Risk"),
        fail(403, "Content violates usage guidelines."),
        error(400, message="Input data may contain inappropriate content.", code="data_inspection_failed"),
    ],
)
def test_a_filtered_prompt_is_a_refusal(response):
    with Server(lambda _: response) as server:
        reply = complete(model_at(server))
    assert (reply.refused, len(server.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (fail(503, "The content filter is unavailable."), OutageError),
        (fail(404, "No endpoints match your content policy."), RefusedError),
        (fail(403, "Your organization was suspended under our content policy."), RefusedError),
        (fail(400, "The request violates the schema."), RejectedError),
    ],
)
def test_a_filter_that_is_down_or_an_account_that_is_barred_is_no_refusal(response, kind):
    with Server(lambda _: response) as server, pytest.raises(kind):
        complete(model_at(server))


@pytest.mark.parametrize("wording", range(6))
def test_a_max_tokens_that_the_context_cannot_hold_beside_the_prompt_is_lowered(wording):
    def script(request):
        asked = request.body["max_tokens"]
        bound = f"However, you requested {asked} output tokens and your prompt contains at least {32769 - asked}"
        words = [*no_room_for(asked, 3000), f"This model's maximum context length is 32768 tokens. {bound}"]
        return fail(400, words[wording]) if asked + 3000 > 32768 else say("42")

    with Server(script) as server:
        assert complete(model_at(server, params={"max_tokens": 32000})).text == "42"
    assert server.requests[-1].body["max_tokens"] == (29768 if wording < 5 else 15999)


def test_a_conversation_that_ollama_cut_in_silence_is_not_scored():
    messages = [{"role": "user", "content": "How many boxes? " * 2000}]
    replies = [
        Response({**say("42", tokens=(read, 5)).body, "system_fingerprint": "fp_ollama"}) for read in (8000, 4096)
    ]
    with Server(in_turn(*replies)) as server:
        assert complete(model_at(server), messages=messages).text == "42"
        with pytest.raises(RejectedError, match="OLLAMA_CONTEXT_LENGTH"):
            complete(model_at(server), messages=messages)


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="only Linux lists a connection's timers")
def test_a_silent_connection_is_kept_alive():
    def script(_):
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        port = f":{int(server.origin.rpartition(':')[2]):04X}"
        return say(next(row[5] for row in rows if row[2].endswith(port) and row[3] == "01"))

    with Server(script) as server:
        timer, ticks = complete(model_at(server)).text.split(":")
    assert timer == "02" and int(ticks, 16) < 60 * 100  # the keep-alive timer, due within a minute


def test_the_providers_message_is_shown_without_the_key_even_where_it_is_cut():
    words = f"Incorrect key {KEY}. " + "x" * 465 + KEY
    with Server(lambda _: fail(401, words)) as server, pytest.raises(RefusedError) as raised:
        complete(model_at(server))
    assert str(raised.value).startswith("HTTP 401: Incorrect key [redacted]. xx")
    assert "sk-" not in str(raised.value)


def test_a_call_that_outlasts_the_time_left_is_the_models_failure():
    books = Books()
    with Server(lambda _: say("Late.", delay=5)) as server, pytest.raises(OutOfTimeError):
        complete(model_at(server), books, timeout=0.1)
    assert books.ends == [("out_of_time", None)]


def test_a_redirect_is_followed_only_on_the_same_origin():
    def to(location):
        return Response(b"", 307, headers={"Location": location})

    with Server(in_turn(to("/v2/chat/completions"), say("42"))) as server:
        assert complete(model_at(server)).text == "42"
        with Server(lambda _: to(server.url)) as other, pytest.raises(RefusedError, match="not followed"):
            complete(model_at(other))
    assert [request.path for request in server.requests] == ["/v1/chat/completions", "/v2/chat/completions"]


def test_a_halt_sends_nothing():
    class Halting(Books):
        async def admit(self, request_size):
            raise HaltedError

    books = Halting()
    with Server(None) as server, pytest.raises(HaltedError):
        complete(model_at(server), books)
    assert not server.requests + books.ends


def test_a_cancelled_call_gives_up_its_turn():
    async def cancel(server, books):
        async with Gateway([model_at(server)], {"M_KEY": KEY}) as gateway:
            await asyncio.wait_for(gateway.complete("m", QUESTION, (), books, 30), 0.1)

    books = Books()
    with Server(lambda _: say("Late.", delay=5)) as server, pytest.raises(TimeoutError):
        asyncio.run(cancel(server, books))
    assert books.ends == [("failed", None)]
