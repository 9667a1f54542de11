"""Answers that code alone can't grade: another currency, a translated name, or a last row that may be a total."""

import json

import pytest

from bakeoff.domain.trial import Answer
from support.calls import in_turn
from support.judges import judged, reading
from support.server import say
from support.truths import case_of, grade, markdown, one_tier, truth


def table(headers, *rows):
    return Answer(text=markdown(headers, rows))


def revenue(column):
    return one_tier(truth([column], [[120]], multiset=True))


@pytest.mark.parametrize(
    ("column", "text"),
    [
        ("revenue_usd", "€120"),
        ("revenue_usd", "120 PLN"),
        ("revenue_usd", "120 euros"),
        ("revenue_usd", "C$120"),
        ("revenue_usd", "| Revenue (EUR) |\n|---|\n| 120 |"),
        ("revenue_dollars", "£120"),
        ("revenueEur", "$120"),
        ("Revenue (£)", "120 USD"),
    ],
)
def test_code_is_unsure_of_a_figure_in_another_currency(column, text):
    assert not grade(Answer(text=text), revenue(column)).sure


@pytest.mark.parametrize(
    ("column", "text"), [("revenue_usd", "$120"), ("revenue_cad", "$120"), ("revenue_eur", "120"), ("revenue", "€120")]
)
def test_a_currency_that_the_column_allows_is_surely_right(column, text):
    result = grade(Answer(text=text), revenue(column))
    assert (result.task, result.sure) == (100, True)


@pytest.mark.parametrize(
    ("text", "copied", "score", "note"),
    [
        ("€120", "€120", 0, "The answer gives €120, but it should be in USD"),
        ("$120 CAD", "$120 CAD", 0, "The answer gives $120 CAD, but it should be in USD"),
        ("$120, or about €110", "$120", 100, "Right"),
    ],
)
def test_the_currency_that_a_judge_copies_is_compared(text, copied, score, note):
    result, _ = judged(lambda _: reading([[copied]]), Answer(text=text), case_of(revenue("revenue_usd")))
    assert (result.task, result.sure, result.summary) == (score, True, note)


def test_a_header_gives_its_cells_their_currency():
    rubric = one_tier(truth(["town", "revenue_usd"], [["Arden", 120], ["Birch", 95]], key=["town"]))
    result = grade(table(["Town", "Revenue (€)"], ["Arden", 120], ["Birch", 95]), rubric)
    assert (result.task, result.sure) == (0, False)


@pytest.mark.parametrize(("pairs", "score"), [([["Deutschland", "Germany"]], 100), ([], 0)])
@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        (["country"], [["Germany"]]),
        (["country"], [["France"], ["Germany"], ["Spain"]]),
        (["country", "orders"], [["France", 12], ["Germany", 40], ["Spain", 7]]),
        (["city", "country"], [["Paris", "France"], ["Bonn", "Germany"]]),
    ],
)
def test_a_judge_decides_whether_an_unknown_name_is_a_translation(columns, rows, pairs, score):
    stated = [["Deutschland" if cell == "Germany" else cell for cell in row] for row in rows]
    answer = table(columns, *stated) if len(rows) > 1 else Answer(text="Deutschland")
    case = case_of(one_tier(truth(columns, rows, key=columns[:1])), "Welche Länder sind es?")
    result, _ = judged(in_turn(reading(stated), say(json.dumps({"pairs": pairs}))), answer, case)
    assert (result.task, result.sure, result.scores[0].read_by) == (score, True, "judge")


ORDERS = [["Arden", 12], ["Birch", 9]]
BY_TOWN = one_tier(truth(["town", "orders"], ORDERS, key=["town"], multiset=True))


def test_a_name_that_is_like_none_of_the_truths_is_surely_wrong_under_an_english_question():
    result = grade(table(["Town", "Orders"], ["Arden", 12], ["Cedar", 9]), BY_TOWN)
    assert (result.task, result.sure) == (0, True)


def test_an_unknown_name_with_another_figure_is_surely_wrong():
    result = grade(table(["Town", "Orders"], ["Arden", 12], ["Cedar", 30]), BY_TOWN)
    assert (result.task, result.sure) == (0, True)


@pytest.mark.parametrize(
    ("name", "copied", "score"), [("Citywide", ORDERS, 100), ("Cedar", [*ORDERS, ["Cedar", 21]], 0)]
)
def test_a_judge_decides_whether_a_last_row_that_adds_up_is_a_total(name, copied, score):
    result, _ = judged(lambda _: reading(copied), table(["Town", "Orders"], *ORDERS, [name, 21]), case_of(BY_TOWN))
    assert (result.task, result.sure, result.scores[0].read_by) == (score, True, "judge")


@pytest.mark.parametrize("name", ["Total", None])
def test_a_last_row_that_adds_up_is_surely_a_total_if_it_says_so_or_has_no_name(name):
    result = grade(table(["Town", "Orders"], *ORDERS, [name, 21]), BY_TOWN)
    assert (result.task, result.sure) == (100, True)


def test_a_row_of_the_truth_is_never_taken_for_a_total():
    assert grade(table(["Town", "Orders"], *ORDERS, ["Arden", 21]), BY_TOWN).task == 0
    rows = [*ORDERS, ["Cedar", 21]]
    result = grade(table(["Town", "Orders"], *rows), one_tier(truth(["town", "orders"], rows, key=["town"])))
    assert (result.task, result.sure) == (100, True)
