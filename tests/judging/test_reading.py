"""A scripted judge copies out an answer's rows, and code checks and compares them."""

import json
import re

import pytest

from bakeoff.domain.trial import Answer
from bakeoff.grading.reading_test import ITEMS
from support.calls import in_turn
from support.judges import ask, judged, reading
from support.server import Server, say
from support.truths import canvas, case_of, grading, markdown, one_tier, truth

TOWNS = truth(["town", "orders"], [["Arden", 4317], ["MV Selkie", 29], [None, 7305]], key=["town"])
CASE = case_of(one_tier(TOWNS), "Orders by town?")
PROSE = Answer(text="Of 11,651 orders, Arden had 4,317 and MV Selkie had 29; 7,305 had no town.")
ROWS = [["Arden", "4,317"], ["MV Selkie", "29"], [None, "7,305"]]


def test_what_the_judge_copies_is_compared_and_the_grade_is_sure():
    grade, [_] = judged(lambda _: reading(ROWS), PROSE, CASE)
    assert (grade.task, grade.sure, grade.scores[0].read_by) == (100, True, "judge")
    assert grade.scores[0].read == "Arden: 4,317; MV Selkie: 29; (none): 7,305"


def test_a_search_would_pass_swapped_figures_and_the_reading_does_not():
    answer = Answer(text="Arden had 29 orders and MV Selkie had 4,317; 7,305 had no town.")
    grade, _ = judged(lambda _: reading([["Arden", "29"], ["MV Selkie", "4,317"], [None, "7,305"]]), answer, CASE)
    assert grading(answer, CASE).grade(None).task == 100
    assert (grade.task, grade.summary) == (0, "Arden: the answer gives 29, but it should be 4,317")


def test_the_judge_sees_the_columns_but_no_figure_name_or_model():
    answer = Answer(text="It was one or two, I think; anyway, not many.")
    _, [request] = judged(
        lambda _: reading("none"), answer, case_of(one_tier(truth(["town", "n"], [["Arden", 2]], key=["town"])))
    )
    assert '{"town": "text", "n": "number"}' in request.body["messages"][-1]["content"]
    assert not re.search("Arden|kestrel", json.dumps(request.body))


@pytest.mark.parametrize(
    ("status", "zero", "note"),
    [
        ("conflict", "wrong", "conflicting results"),
        ("none", "missing", "does not give"),
        ("empty", "wrong", "there are none"),
    ],
)
def test_an_answer_that_commits_to_nothing_scores_nothing(status, zero, note):
    grade, _ = judged(lambda _: reading(status), PROSE, CASE)
    assert (grade.task, grade.sure, grade.zero) == (0, True, zero)
    assert note in grade.summary


@pytest.mark.parametrize("rows", [[], [[None]], [[0]]])
@pytest.mark.parametrize(("reply", "score"), [("empty", 100), ([["0"]], 100), ("none", 0)])
def test_a_truth_of_nothing_is_met_by_saying_so(rows, reply, score):
    table = truth(["sales"], rows, multiset=True).model_copy(update={"kinds": ("integer",)})
    grade, _ = judged(lambda _: reading(reply), Answer(text="We did not sell a thing then."), case_of(one_tier(table)))
    assert (grade.task, grade.sure) == (score, True)


def test_figures_may_be_copied_from_another_language_or_from_words():
    answer = Answer(text="Arden hatte 4.317 Bestellungen, MV Selkie 29, und 7 305 hatten keinen Ort.")
    assert judged(lambda _: reading(ROWS), answer, CASE)[0].scores[0].read_by == "judge"
    reply = {"results": [{"form": 1, "status": "given", "quote": "thirty-one", "rows": [["31"]]}]}
    case = case_of(one_tier(truth(["n"], [[31]], multiset=True)))
    assert judged(lambda _: say(json.dumps(reply)), Answer(text="There are thirty-one."), case)[0].task == 100


def test_one_figure_given_twice_is_one_figure():
    case, answer = case_of(one_tier(truth(["top"], [[50]], multiset=True))), Answer(text="Of 9, A and B each cost 50.")
    assert judged(lambda _: reading([["50"], ["50"]]), answer, case)[0].task == 100


@pytest.mark.parametrize("invented", ["4,318", "431", "43.17", "4317.5"])
def test_a_figure_that_is_not_in_the_answer_is_asked_again_and_never_graded(invented):
    bad = reading([["Arden", invented], *ROWS[1:]])
    grade, requests = judged(in_turn(bad, reading(ROWS)), PROSE, CASE)
    assert (grade.task, grade.sure) == (100, True)
    assert f"does not hold the figure {invented}" in requests[1].text
    grade, requests = judged(lambda _: bad, PROSE, CASE)
    assert (grade.sure, grade.missing_verdicts, len(requests)) == (False, 0, 3)


@pytest.mark.parametrize(
    "reply",
    [
        {"results": []},
        {"results": "none"},
        {"results": [{"form": 1, "status": "maybe"}]},
        {"results": [{"form": 1, "status": "given", "rows": [["Arden"]]}]},
        {"results": [{"form": 1, "status": "given", "rows": [[["Arden"], {}]]}]},
        {"results": [{"form": 1, "status": "given", "long_table": {"number": 0, "columns": {}}}]},
    ],
)
def test_a_malformed_reading_leaves_the_guess(reply):
    grade, _ = judged(lambda _: say(json.dumps(reply)), PROSE, CASE)
    assert (grade.task, grade.sure) == (100, False)


@pytest.mark.parametrize(
    ("pairs", "score"),
    [([["Selkie", "MV Selkie"]], 100), ([], 0), ([["Selkie", "Arden"]], 0), ([["Selkie", "Elsewhere"]], 0)],
)
def test_names_that_are_left_over_are_paired_by_a_second_question(pairs, score):
    answer = Answer(text=PROSE.text.replace("MV ", ""))
    script = in_turn(reading([ROWS[0], ["Selkie", "29"], ROWS[2]]), say(json.dumps({"pairs": pairs})))
    grade, [_, second] = judged(script, answer, CASE)
    assert (grade.task, grade.sure) == (score, True)
    assert "MV Selkie" in second.text and not re.search("Arden|4,?317|7,?305", second.text)


@pytest.mark.parametrize(("wrong", "score"), [(0, 100), (1, 0)])
def test_the_judge_describes_a_long_table_and_code_reads_its_cells(wrong, score):
    rows = [[f"Shop {n}", 1000 + 3 * n] for n in range(2000)]
    stated = [[name, orders + 1, orders + wrong * (name == "Shop 999")] for name, orders in rows] + [
        ["Typical", 9, 4000]
    ]
    answer = Answer(
        text=f"Shop 5 was the surprise, up 17 on last week.\n\n{markdown(['Name', 'Visits', 'Sold'], stated)}"
    )
    described = {"number": 1, "columns": {"shop": "Name", "orders": "Sold"}, "skip_rows": [2001]}
    reply = say(json.dumps({"results": [{"form": 1, "status": "given", "long_table": described}]}))
    grade, [request] = judged(lambda _: reply, answer, case_of(one_tier(truth(["shop", "orders"], rows, key=["shop"]))))
    assert (grade.task, grade.sure) == (score, True)
    assert "2001 | Typical" in request.text and len(request.text) < 12_000


def test_a_long_pivot_is_described_by_its_headers():
    rows = [[f"Shop {n}", way, 100 * n + at] for n in range(1, 31) for at, way in enumerate(["Web", "Store"])]
    answer = Answer(
        text="Shop 5 is up 17.",
        canvases=[canvas(["Shop", "Web", "Store"], [[f"Shop {n}", 100 * n, 100 * n + 1] for n in range(1, 31)])],
    )
    described = {"number": 1, "columns": {"shop": "Shop", "orders": ["Web", "Store"]}}
    reply = say(json.dumps({"results": [{"form": 1, "status": "given", "long_table": described}]}))
    table = truth(["shop", "channel", "orders"], rows, key=["shop", "channel"])
    grade, _ = judged(lambda _: reply, answer, case_of(one_tier(table)))
    assert (grade.task, grade.scores[0].read_by) == (100, "judge")


def test_a_reading_stands_until_the_truths_shape_changes():
    mended = case_of(
        one_tier(truth(TOWNS.columns, [["Arden", 29], ["MV Selkie", 4317]], key=["town"])), "Orders by town?"
    )
    renamed = case_of(one_tier(truth(["town", "sales"], TOWNS.rows, key=["town"])), "Orders by town?")
    with Server(lambda _: reading(ROWS)) as server:
        verdicts = ask(server, PROSE, CASE)
    assert [grading(PROSE, case, verdicts).grade(None).sure for case in (CASE, mended, renamed)] == [True, True, False]


@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.asked)
def test_the_reading_test_takes_the_known_reading_and_no_other(item):
    def marks(rows):
        content = json.loads(reading(rows).body["choices"][0]["message"]["content"])
        return item.is_read_rightly(item.question.read(content).content)

    assert marks(item.reading)
    assert not marks("empty")
    assert not marks([[None] * len(item.columns)])
