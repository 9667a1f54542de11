"""The fixed loop: outcomes, the meter, odd calls, and going on from stored steps."""

import pytest
from candidates.rig import Rig

from bakeoff.candidates.loop import replay
from support.cli import Cli
from support.server import call, canvas, fail, query, say

ATTACH = say(calls=[canvas(["Pets"], [[3]])])
OVERFLOW = fail(400, "This model's maximum context length is 8192 tokens.")
ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"


@pytest.mark.parametrize(
    ("last", "outcome", "steps"),
    [
        (say("Three."), "answered", 2),
        (say(" \n"), "empty", 2),
        (say(None, finish="content_filter"), "refusal", 2),
        (say("Still looking.", [query("SELECT 1")]), "out_of_steps", 2),
        (OVERFLOW, "context_overflow", 1),
    ],
)
def test_every_outcome_keeps_its_canvas_and_its_cost(rig, last, outcome, steps):
    trial = rig.load().play([ATTACH, last], max_steps=2)
    assert (trial.outcome, trial.steps, trial.usage.cost_usd) == (outcome, steps, steps * 0.001)
    assert [each.rows for each in trial.answer.canvases] == [((3,),)]
    assert trial.answer.text.strip() == ("Three." if outcome == "answered" else "")


@pytest.mark.parametrize("slow", [say("Late.", delay=30), say(calls=[query(ENDLESS)])], ids=["call", "query"])
def test_the_time_limit_covers_the_call_or_query_in_flight(rig, slow):
    trial = rig.load().play([ATTACH, slow], timeout=3)
    assert (trial.outcome, len(trial.answer.canvases), len(rig.requests)) == ("out_of_time", 1, 2)
    assert trial.seconds == pytest.approx(3)


def test_the_meter_adds_up_steps_and_tools(rig):
    trial = rig.load().play([say(calls=[query("SELECT 1")], cost=0.25, tokens=(7, 3)), say("3", finish="length")])
    assert (trial.usage.cost_usd, trial.usage.cost_source, trial.usage.input_tokens) == (0.251, "billed", 107)
    assert trial.seconds == pytest.approx(sum(s.reply.seconds for s in rig.notes.steps) + rig.notes.results[0].seconds)
    assert trial.cut_off


def test_what_is_unknown_never_becomes_zero(rig):
    half_known = rig.load().play([say(calls=[query("SELECT 1")], cost=None)])
    assert (half_known.usage.cost_usd, half_known.usage.output_tokens) == (None, 20)
    stepless = rig.play([OVERFLOW])
    assert (stepless.usage.cost_usd, stepless.usage.input_tokens, stepless.seconds) == (None, None, None)


def test_a_trial_goes_on_from_any_stored_point_without_paying_again(rig):
    replies = [say(calls=[query("SELECT random()"), query("FROM pets")]), ATTACH]
    whole = rig.load().play(replies)
    notes, last_request = rig.notes, rig.requests[-1].body
    records = list(notes.records)
    for cut in range(2, len(records) + 1):
        notes.records = records[:cut]
        trial = rig.play(replies, stored={"steps": notes.steps, "tool_results": notes.results})
        assert (trial.answer, trial.usage, trial.steps) == (whole.answer, whole.usage, 3)
        assert len(rig.requests) == 3 - len(notes.steps)
        assert len(rig.notes.records) == len(records) - cut
        assert not rig.requests or rig.requests[-1].body == last_request
    assert replay(notes.steps, notes.results) == whole.answer
    assert replay(notes.steps[:2], notes.results[:2]).canvases == ()


def test_each_malformed_call_is_told_what_to_mend(rig):
    table = {"title": "t", "chart": "table", "columns": ["a", "b"], "rows": [[1, 2]]}
    mistakes = [
        (call("query", '{"sql": "SELECT co'), "with the keys sql"),
        (call("query", {"statement": "SELECT 1"}), '"sql"'),
        (call("query", {"sql": ["SELECT 1"]}), '"sql"'),
        (query("SELECT nmae FROM pets"), "name"),
        (query("SELECT 1 " + " " * 100_000), "shorter"),
        (call("run_python", {"code": "1"}), "query, attach_canvas"),
        (call("attach_canvas", {**table, "chart": "pie"}), '"line"'),
        (call("attach_canvas", {**table, "columns": []}), '"columns"'),
        (call("attach_canvas", {**table, "rows": "1,2"}), '"rows"'),
        (call("attach_canvas", {**table, "rows": [[1, 2], [3]]}), "Row 2"),
        (call("attach_canvas", {**table, "rows": [[1, [2]]]}), "Row 1"),
    ]
    trial = rig.load().play([say(calls=[mistake for mistake, _ in mistakes])])
    for (_, hint), shown in zip(mistakes, rig.requests[-1].tool_results, strict=True):
        assert shown.startswith("Error: ") and hint in shown, shown
    assert (trial.outcome, trial.answer.canvases) == ("answered", ())


def test_a_flood_of_calls_is_answered_but_not_run(rig):
    rig.load().play([say(calls=[canvas(["n"], [[n]]) for n in range(60)])])
    assert [result.failed for result in rig.notes.results] == [False] * 50 + [True] * 10


def test_a_canvas_holds_a_million_cells_and_has_a_limit(rig):
    big, too_big = canvas(list("abcdefghij"), [[0] * 10] * 100_000), canvas(["a"] * 2000, [[]] * 1001)
    trial = rig.load().play([say(calls=[big, too_big])], max_steps=1)
    assert [len(each.rows) for each in trial.answer.canvases] == [100_000]
    assert "at most 2,000,000 cells" in rig.notes.results[1].content


def test_the_prompt_gives_the_tables_the_dialect_and_the_day(rig):
    rig.cli.write("visits.csv", "order,pet\n1,Rex\n")
    rig.load(
        data={"pets": "pets.csv", "visits": "visits.csv"}, context="You keep a vet's records.", as_of="2025-06-30"
    ).play([])
    system, user = rig.requests[0].body["messages"]
    for part in ("vet's records", "2025-06-30", "DuckDB", 'pets(name VARCHAR, born DATE, "weight kg" ', "canvas"):
        assert part in system["content"]
    assert 'visits("order" ' in system["content"]
    assert len(system["content"]) < 600
    assert user == {"role": "user", "content": "How many?"}


def test_a_task_without_data_offers_and_mentions_no_tools(rig):
    prompt = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
    case = {"prompt": prompt, "rubric": [{"criterion": "Greets.", "points": 1}]}
    trial = rig.load(data=None, context="You are a host.", cases=[case]).play([ATTACH])
    assert "tools" not in rig.requests[0].body
    assert [message["content"] for message in rig.requests[0].body["messages"]] == [
        "You are a host.\n\nBe brief.",
        "Hello",
    ]
    assert trial.answer.canvases == ()


def test_a_tasks_own_system_prompt_is_sent_as_written(rig):
    rig.load(system_prompt="Talk like a vet.").play([])
    body = rig.requests[0].body
    assert body["messages"][0]["content"] == "Talk like a vet."
    assert "pets(name" in body["tools"][0]["function"]["description"]


def test_the_fingerprint_follows_what_a_model_meets_and_no_path(tmp_path):
    def fingerprint(folder, fields, **options):
        rig = Rig(Cli(tmp_path / folder)).load(**fields)
        rig.play([], **options)
        return rig.harness.fingerprint

    base = fingerprint("a", {})
    assert fingerprint("b", {}, concurrency=3, budget=1, timeout=600.0) == base
    assert len({base, fingerprint("a", {}, max_steps=3), fingerprint("a", {"context": "Hi."})}) == 3
