"""What a grade says, beside its score."""

import subprocess
import sys

import pytest

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer
from bakeoff.grading.tables import PROSE_NOT_CHECKED, compare_tables, grade_tables, unread_prose
from support.truths import canvas, markdown, one_tier, truth

MONTHLY = truth(["month", "loans", "avg_days"], [["2025-03", 6, 12.26], ["2025-04", 43, 9.5]], key=["month"])
HEADERS = ["Month", "Loans", "Average days"]
MARCH, APRIL = ["Mar 2025", 6, 12.3], ["Apr 2025", 43, 9.5]


def graded(*rows, rubric=None, **options):
    return grade_tables(Answer(canvases=[canvas(HEADERS, rows)]), rubric or one_tier(MONTHLY), **options)


def test_a_wrong_cell_is_named():
    grade = graded(MARCH, ["Apr 2025", 41, 9.5])
    assert (grade.zero, grade.summary) == ("wrong", "April 2025: loans stated 41, source 43")


def test_a_missing_row_is_named():
    grade = graded(MARCH)
    assert (grade.zero, grade.summary) == ("missing", "Not stated: April 2025")


def test_prose_alone_is_unreadable_and_said_to_be_unchecked():
    grade = grade_tables(Answer(text="March had 6 loans and April had 43."), one_tier(MONTHLY))
    assert (grade.zero, grade.remarks) == ("unreadable", (PROSE_NOT_CHECKED,))


def test_a_met_tier_says_what_matched():
    grade = graded(MARCH, APRIL)
    assert (grade.zero, grade.tier, grade.rules[0].evidence) == (None, "Right", ("2 rows match: loans, avg_days",))


def test_a_wrong_total_is_reported_and_not_scored():
    grade = graded(MARCH, APRIL, ["Total", 50, None])
    assert (grade.task, grade.remarks) == (100, ("Total: loans stated 50, source 49 (not scored)",))
    assert graded(MARCH, APRIL, ["Total", 49, None]).remarks == ()


def test_figures_copied_from_prose_are_compared_like_any_other():
    text = Answer(text="March had 6 loans of 12.3 days and April 43 of 9.5.")
    grade = grade_tables(text, one_tier(MONTHLY), prose=[canvas(HEADERS, [MARCH, APRIL])])
    assert (grade.task, grade.remarks) == (100, ())
    assert graded(MARCH, APRIL, prose=[canvas(HEADERS, [["April 2025", "41", None]])]).zero == "wrong"


@pytest.mark.parametrize(("limit", "score"), [({"rows": [0]}, 100), ({"columns": ["loans"]}, 100), ({"rows": [1]}, 0)])
def test_a_rule_minds_only_its_rows_and_columns(limit, score):
    rubric = Rubric(truth={"t": MONTHLY}, tiers=[{"name": "Part", "points": 100, "matches": "t", **limit}])
    assert graded(MARCH, ["Apr 2025", 43, 8.0], rubric=rubric).task == score


def test_a_comparison_marks_each_cell():
    answer = Answer(canvases=[canvas(HEADERS, [["Mar 2025", 7, 12.3], ["May 2025", 0, 4.0]])])
    (compared,) = compare_tables(answer, one_tier(MONTHLY))
    assert [(row.key, row.status, [cell.status for cell in row.cells]) for row in compared.rows] == [
        ("March 2025", "stated", ["wrong", "right"]),
        ("April 2025", "missing", ["missing", "missing"]),
        ("May 2025", "extra", ["gap", "wrong"]),
    ]
    assert {(cell.row, cell.column) for cell in compared.wrong_canvas_cells} == {(0, 1), (1, 2)}


def test_unread_prose_keeps_sentences_and_drops_tables_and_plain_lines():
    text = f"Loans rose.\n{markdown(HEADERS, [MARCH])}\n- Apr 2025: 43 loans\n- Lending peaked in April, at 43"
    assert unread_prose(text).split("\n\n") == ["Loans rose.", "- Lending peaked in April, at 43"]


@pytest.mark.parametrize(
    ("source", "options", "right", "wrong"),
    [
        (96.2798, {}, ["96.28", "96.3%", "96", "0.963", "96.279801"], ["96.2", "1.0", "100", "96.27976744", "0.963%"]),
        (96.2798, {"from_file": True}, ["96.27976744"], ["96.27971"]),
        (96.28, {"sql": "SELECT round(avg(x), 2) AS score"}, ["96.27976744"], ["96.271"]),
        (94.375, {}, ["94.37", "94.38"], ["94.36"]),
        (7.69, {}, ["8%", "7.7"], ["8", "7%"]),
        (12345, {}, ["12,345", "12.3k", "12k", "12345.0"], ["12,300", "12.4k", "12346", "0.01M"]),
        (-4, {}, ["(4)", "▼4", "−4", "-$4"], ["4", "▲4"]),
        (10.0, {"tolerance": {"score": 0.5}}, ["10.5", "9.5"], ["10.6"]),
    ],
)
def test_numbers_are_right_at_the_precision_shown(source, options, right, wrong):
    rubric = one_tier(truth(["team", "score"], [["Red", source]], key=["team"], **options))
    met = [
        n for n in right + wrong if grade_tables(Answer(text=markdown(["Team", "Score"], [["Red", n]])), rubric).task
    ]
    assert met == right


def test_importing_the_grader_leaves_scipy_unloaded():
    code = "import sys, bakeoff.grading.tables; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("finer", ["month", "quarter", "week"])
@pytest.mark.parametrize("blank", [[None, 3], [2025, None], [None, None]])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_blank_year_or_month_names_its_own_row(finer, blank, place):
    columns, dated = ["year", finer, "loans"], [[2024, 3, 17], [2025, 2, 28]]

    def with_row(key):
        return [*dated[:place], [*key, 39], *dated[place:]]

    for fields in ({"key": columns[:2]}, {"multiset": True}):
        rubric = one_tier(truth(columns, with_row(blank), **fields))
        answers = [Answer(canvases=[canvas(columns, with_row(key))]) for key in (blank, [2024, blank[1] or 1])]
        assert [grade_tables(answer, rubric).task for answer in answers] == [100, 0]
