"""Odd completions become a Reply that can be stored, with a message that a strict provider takes back."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bakeoff.domain.trial import Reply
from bakeoff.errors import UnfinishedError
from support.answers import boxes
from support.calls import KEY, QUESTION, Books, complete, in_turn, model_at
from support.server import Response, Server, call, fail, query, say


@pytest.fixture(scope="module")
def server():
    with Server(None) as server:
        yield server


def read(server, response, books=None, **options):
    server.script = lambda _: response
    reply = complete(model_at(server), books, **options)
    assert Reply.model_validate_json(reply.model_dump_json()) == reply
    sent_back = reply.message.get("tool_calls", [])
    assert [each["id"] for each in sent_back] == [each.id for each in reply.tool_calls]
    assert len({each["id"] for each in sent_back}) == len(sent_back)
    for each, made in zip(sent_back, reply.tool_calls, strict=True):
        assert json.loads(each["function"]["arguments"], parse_constant=pytest.fail) == made.arguments
        assert re.fullmatch(r"[\w-]{1,64}", each["function"]["name"], re.ASCII)
    return reply


def with_arguments(arguments):
    return say(calls=[{"id": "a", "function": {"name": "query", "arguments": arguments}}])


@pytest.mark.parametrize(
    ("stated", "arguments"),
    [
        ({"sql": "SELECT 1"}, {"sql": "SELECT 1"}),
        ("", {}),
        (" ", {}),
        ("null", {}),
        (None, {}),
        ('{"rows": [[NaN, 1e999, 1.5]]}', {"rows": [[None, None, 1.5]]}),
        ('{"sql": "\\ud83d"}', {"sql": "\ufffd"}),
    ],
)
def test_arguments_in_any_readable_form(server, stated, arguments):
    [made] = read(server, with_arguments(stated)).tool_calls
    assert (made.arguments, made.problem) == (arguments, None)


@pytest.mark.parametrize(
    "stated",
    [
        '{"sql": "SELECT co',
        "[1]",
        '"SELECT 1"',
        "{}{}",
        7,
        '{"n": ' + "9" * 5000 + "}",
        "[" * 10**5,
        '{"a":' * 70 + "1" + "}" * 70,
    ],
    ids=range(8),
)
def test_unreadable_arguments_are_a_problem_for_the_model_and_are_billed(server, stated):
    reply = read(server, with_arguments(stated))
    assert "one JSON object" in reply.tool_calls[0].problem
    assert reply.usage.cost_usd == 0.001


def test_call_ids_are_unique_over_the_whole_conversation(server):
    earlier = [call("query", {}, "c"), call("query", {}, "call00002")]
    results = [{"role": "tool", "tool_call_id": each["id"], "content": "1"} for each in earlier]
    history = [*QUESTION, {"role": "assistant", "tool_calls": earlier}, *results]
    calls = [{**query("SELECT 1"), "id": stated} for stated in ("c", "d", "d", None, "", 3)]
    ids = [each.id for each in read(server, say(calls=calls), messages=history).tool_calls]
    assert ids[1] == "d"
    assert not {"c", "call00002"} & set(ids)


@pytest.mark.parametrize(
    "fields",
    [
        {"function_call": {"name": "query", "arguments": '{"sql": "1"}'}},
        {"tool_calls": call("query", {"sql": "1"})},
        {"tool_calls": [{"name": "query", "arguments": {"sql": "1"}}]},
    ],
)
def test_calls_in_older_and_looser_forms(server, fields):
    assert [(each.name, each.arguments) for each in read(server, say(**fields)).tool_calls] == [("query", {"sql": "1"})]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ([{"type": "thinking", "thinking": []}, {"type": "text", "text": "A"}, "B", None], "AB"),
        ({"type": "text", "text": "A"}, "A"),
        (42, "42"),
        ("<think>Perhaps 17.</think>\n\n42", "42"),
        ("<think>Perhaps 17, or", ""),
        ("Use a <think> tag.", "Use a <think> tag."),
        ("\ud83d and 😀", "\ufffd and 😀"),
        ("Error: rate limit exceeded, prompt is too long", "Error: rate limit exceeded, prompt is too long"),
    ],
)
def test_the_text_is_the_answer_without_its_drafts(server, content, text):
    assert read(server, say(content)).text == text


def test_reasoning_goes_back_unchanged_and_other_extras_do_not(server):
    content = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]
    signed = {**query("SELECT 1"), "extra_content": {"google": {"thought_signature": "s"}}}
    reasoning = {"reasoning_content": "", "thinking_blocks": [{"signature": "t"}], "reasoning": "Hm."}
    moved = {"reasoning_details": [{"data": "u"}], "refusal": None}
    response = say(content, [{**signed, "index": 0}], annotations=[1], provider_specific_fields=moved, **reasoning)
    expected = {"role": "assistant", "content": content, "tool_calls": [signed], "reasoning_details": [{"data": "u"}]}
    assert read(server, response).message == expected | reasoning


@pytest.mark.parametrize(
    ("response", "refused", "cut_off"),
    [
        (say(None, refusal="I can't."), True, False),
        (say([{"type": "refusal", "refusal": "I can't."}]), True, False),
        (say(None, finish="content_filter"), True, False),
        (Response({"choices": [{"finish_reason": "content_filter"}]}), True, False),
        (Response({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), True, False),
        (say("It was", finish="length"), False, True),
        (Response({"choices": [{"finish_reason": "length"}]}), False, True),
        (say("Fine.", refusal=None, error=None), False, False),
    ],
)
def test_refusals_and_cut_offs(server, response, refused, cut_off):
    reply = read(server, response)
    assert (reply.refused, reply.cut_off) == (refused, cut_off)


def ended(**fields):
    response = say("")
    response.body["choices"][0].update(fields)
    return response


MALFORMED = "MALFORMED_FUNCTION_CALL"


@pytest.mark.parametrize(
    ("response", "cost"),
    [
        (ended(finish_reason="error", native_finish_reason=MALFORMED), 0.001),
        (ended(finish_reason="error", native_finish_reason=MALFORMED, error={"code": 502}), 0.001),
        (ended(native_finish_reason=MALFORMED), 0.001),
        (ended(provider_specific_fields={"native_finish_reason": MALFORMED}), 0.001),
        (ended(finish_reason=f"function_call_filter: {MALFORMED}", message=None), 0.001),
        (fail(500, f"Gemini finished with {MALFORMED} and returned no output"), None),
    ],
)
def test_geminis_malformed_call_is_a_step_through_any_gateway(server, response, cost):
    books = Books()
    reply = read(server, response, books)
    assert "malformed" in reply.tool_calls[0].problem
    assert reply.message["tool_calls"][0]["extra_content"]["google"]["thought_signature"]
    assert books.ends == [("replied" if cost else "failed", cost)]


def test_a_malformed_call_is_answered_and_a_full_context_ends_the_trial_with_its_cost(cli):
    cli.write("items.csv", "n\n42\n")
    task = cli.write("task.yaml", {**boxes(1), "data": {"items": "items.csv"}})
    overflow = say(calls=[query("SELECT 1")], finish="model_context_window_exceeded", cost=0.25)
    with Server(in_turn(ended(native_finish_reason=MALFORMED), overflow)) as server:
        cli("run", task, "--models", "m", "--base-url", server.url)
    [told] = server.requests[1].tool_results
    assert "call was malformed" in told and "query, attach_canvas" in told
    [trial] = cli.json("sql", "SELECT outcome, steps, cost_usd FROM trials")
    assert trial == {"outcome": "context_overflow", "steps": 2, "cost_usd": 0.251}


def test_a_key_is_removed_from_every_part_even_when_escaped(server):
    escaped = '{"sql": "' + "".join(f"\\u{ord(letter):04x}" for letter in KEY) + '"}'
    calls = [call(KEY, {KEY: KEY}, KEY), call("query", escaped), call("query", "{" + KEY)]
    reply = read(server, say(f"It is {KEY}.", calls, reasoning_details=[{"text": KEY}]))
    assert reply.text == "It is [redacted]."
    assert KEY not in reply.model_dump_json()
    assert reply.tool_calls[1].arguments == {"sql": "[redacted]"}


def test_replies_past_the_limits_are_refused_once(server):
    nested = json.loads("[" * 70 + "]" * 70)
    for response, words, cost in [(say("x" * 2**24), "16 MB", None), (say("A", reasoning=nested), "64 levels", 0.001)]:
        books = Books()
        with pytest.raises(UnfinishedError, match=words):
            read(server, response, books)
        assert books.ends == [("failed", cost)]


FIELDS = """message content text type tool_calls function name arguments id finish_reason refusal error code details
    provider_specific_fields reasoning_details prompt_tokens completion_tokens total_tokens prompt_tokens_details
    cached_tokens cost is_byok cost_details"""
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=100)
@given(content=ANYTHING, calls=ANYTHING, extras=ANYTHING, finish=ANYTHING, usage=ANYTHING)
def test_any_body_is_a_sound_reply_or_someone_elses_failure(server, content, calls, extras, finish, usage):
    message = {"content": content, "tool_calls": calls, "provider_specific_fields": extras}
    body = {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}
    books = Books()
    try:
        cost = read(server, Response(json.dumps(body).encode()), books).usage.cost_usd
        assert cost is None or cost >= 0
    except UnfinishedError:
        assert "replied" not in dict(books.ends)
    assert len(books.ends) == books.admitted
