"""What a grade says, beside its score."""

import subprocess
import sys

import pytest

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer
from support.truths import canvas, case_of, grade, grading, markdown, one_tier, truth

MONTHLY = truth(["month", "loans", "avg_days"], [["2025-03", 6, 12.26], ["2025-04", 43, 9.5]], key=["month"])
HEADERS = ["Month", "Loans", "Average days"]
MARCH, APRIL = ["Mar 2025", 6, 12.3], ["Apr 2025", 43, 9.5]


def graded(*rows, rubric=None, text=""):
    return grade(Answer(text=text, canvases=[canvas(HEADERS, rows)]), rubric or one_tier(MONTHLY))


def said(text, value, name="answer", question="What is it?", **fields):
    key = [] if isinstance(value, int | float) and not isinstance(value, bool) else [name]
    result = grade(Answer(text=text), one_tier(truth([name], [[value]], key=key, multiset=True, **fields)), question)
    return result.task if result.sure else "unsure"


def test_a_wrong_cell_is_named():
    result = graded(MARCH, ["Apr 2025", 41, 9.5])
    assert (result.zero, result.sure) == ("wrong", True)
    assert result.summary == "April 2025: the answer gives 41 for loans, but it should be 43"


@pytest.mark.parametrize(
    ("stated", "source", "right"),
    [
        ("7.06", 5.427857143, "5.43"),
        ("$1,900", 2234.56, "$2,235"),
        ("31%", 0.2649, "26%"),
        ("14.1k", 12345, "12.3k"),
        ("8", 7.69, "7.7"),
        ("12,346", 12345, "12,345"),
    ],
)
def test_a_note_writes_the_truth_as_the_answer_was_written(stated, source, right):
    result = grade(Answer(text=f"It is {stated}."), one_tier(truth(["aov"], [[source]], multiset=True)))
    assert result.summary == f"The answer gives {stated}, but it should be {right}"


def test_a_missing_row_is_named():
    result = graded(MARCH)
    assert (result.zero, result.summary, result.sure) == ("missing", "The answer leaves out April 2025", True)


def test_prose_is_guessed_at_and_never_sure():
    result = grade(Answer(text="March had 6 loans of 12.3 days, and April 43 of 9.5."), one_tier(MONTHLY))
    assert (result.task, result.bounds) == (100, (0, 100))


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("See the table.", True),
        ("Loans peaked in April 2025, at 43. That makes 49 in all.", True),
        ("Loans peaked in April 2025, at 41.", False),
        ("Loans peaked in March 2025, at 43.", False),
    ],
)
def test_a_right_table_is_sure_unless_the_prose_offers_another_figure(text, sure):
    result = graded(MARCH, APRIL, text=text)
    assert (result.task, result.sure) == (100, sure)


def test_a_row_that_adds_up_the_others_is_guessed_to_be_a_total():
    result = graded(MARCH, APRIL, ["Citywide", 49, 9.8])
    assert (result.task, result.sure) == (100, False)
    assert graded(MARCH, APRIL, ["Citywide", 50, 9.8]).task == 0


@pytest.mark.parametrize("corner", ["", "Metric", "2025"])
def test_a_transposed_table_may_have_other_rows(corner):
    rows = [["Loans", 6, 43], ["Avg days", 12.3, 9.5], ["Change", "–", "+617%"]]
    assert grade(Answer(text=markdown([corner, "Mar", "Apr"], rows)), one_tier(MONTHLY)).task == 100


def test_a_wrong_total_is_reported_and_not_scored():
    result = graded(MARCH, APRIL, ["Total", 50, None])
    assert (result.task, result.scores[0].evidence[-1].text) == (
        100,
        "Its total of 50 is not the rows' sum, 49 (not scored)",
    )


@pytest.mark.parametrize(
    ("text", "value", "score"),
    [
        ("There are 1,234 crates.", 1234, 100),
        ("The total is $1{,}234$ crates.", 1234, 100),
        ("There are 1,243 crates.", 1234, 0),
        ("I could not work it out.", 1234, 0),
        ("Shop 7 got 1,234 in March 2025.", 1234, 100),
        ("It is not 1,234.", 1234, "unsure"),
        ("The dashboard says 1,243, and the database 1,234.", 1234, "unsure"),
        ("There are thirty-one.", 31, "unsure"),
        ("Only Ann.", 1, "unsure"),
        ("It fell by 4.5.", 4.5, "unsure"),
        ("We lost $500.", 500, "unsure"),
        ("412 customers were cancelled.", 412, "unsure"),
        ("Es waren nicht 412.", 412, "unsure"),
        ("412 million", 412, "unsure"),
        ("Four hundred twelve.", 412, "unsure"),
        ("Cuatro tiendas están abiertas.", 4, "unsure"),
        ("It is 1/3.", 0.3333, "unsure"),
        ("C", "C++", "unsure"),
        ("It is 1,234.\n</think>\nI could not work it out.", 1234, 0),
        ("9007199254740993", 9007199254740993, 100),
        ("9007199254740992", 9007199254740993, 0),
        ("**North**", "North", 100),
        ("South.", "North", 0),
        ("North East", "North", "unsure"),
        ("South beat North.", "North", "unsure"),
        ("Selkie", "MV Selkie", "unsure"),
        ("It was on 15 January 2026.", "2026-01-15", 100),
        ("15 January 2026", "2026-01-15", 100),
        ("2025-03-04T23:30:00-05:00", "2025-03-05T04:30:00+00:00", 100),
        ("2024-11-18 14:22:05", "2024-11-18", 100),
        ("2024-11-18 14:22", "2024-11-18T14:22:05", 100),
        ("Yes.", True, 100),
        ("No.", True, 0),
        ("None.", None, 100),
    ],
)
def test_code_settles_one_value_only_if_it_needs_no_english(text, value, score):
    assert said(text, value, question="What did shop 7 get, in crates?") == score


@pytest.mark.parametrize(
    ("text", "score"),
    [("14.6 minutes (about 14 min 38 s)", 100), ("14 min 38 s", 100), ("0.244 hours", 100), ("14 min 58 s", 0)],
)
def test_a_duration_is_read_in_its_own_unit(text, score):
    assert said(text, 14.6344, "avg_minutes") == score


@pytest.mark.parametrize(
    ("selected", "codes", "header", "names"),
    [
        ("isodow(day) AS d", [1, 7], "Weekday", ["Monday", "Sun"]),
        ("extract(dow FROM day)", [1, 0], "Day", ["Monday", "Sunday"]),
        ("month(day)", [1, 2], "Month", ["January", "February"]),
        ("hour(day) h", [9, 17], "Hour", ["9 AM", "5 PM"]),
    ],
)
def test_a_part_of_a_date_is_a_key_and_a_count_is_told_from_money(selected, codes, header, names):
    sql = f"SELECT {selected}, count(*), sum(amount) FROM t GROUP BY 1"
    table = truth(
        ["d", "count_star()", "sum(amount)"], [[codes[0], 41, 120.5], [codes[1], 52, 99.25]], multiset=True, sql=sql
    )
    text = markdown([header, "Orders", "Revenue"], [[names[0], 41, "$120.50"], [names[1], 52, "$99.25"]])
    result = grade(Answer(text=text), one_tier(table))
    assert (result.task, result.sure) == (100, True)


@pytest.mark.parametrize(
    "text",
    [
        markdown(["Town", "Orders"], [["Citywide", 51], ["Birch", 9], ["Cedar", 30], ["Arden", 12]]),
        markdown(["Town", "Orders"], [["Birch", 9], ["Cedar", 30], ["Arden", 12], ["Durchschnitt", 17]]),
        markdown(["Town", "Orders"], [["Birch", 9], ["Cedar", 30], ["Arden", 12]]) + "\n\nNo: Arden is 9, Birch 12.",
    ],
)
def test_a_table_that_may_not_mean_what_it_shows_is_left_to_a_judge(text):
    table = truth(["town", "orders"], [["Arden", 12], ["Birch", 9], ["Cedar", 30]], key=["town"])
    assert not grade(Answer(text=text), one_tier(table), "What are the orders by town?").sure


@pytest.mark.parametrize(
    "text", [markdown(["Town", "Late?"], [["Arden", "Yes"], ["Birch", "No"]]), "- Arden\n- Birch (not late)"]
)
def test_a_name_with_a_word_beside_it_is_left_to_a_judge(text):
    assert not grade(Answer(text=text), one_tier(truth(["town"], [["Arden"], ["Birch"]], key=["town"]))).sure


def test_a_time_with_the_wrong_offset_is_wrong():
    table = truth(["job", "ran_at"], [["nightly", "2025-03-05T04:30:00+00:00"]], key=["job", "ran_at"], multiset=True)
    answers = [
        Answer(canvases=[canvas(table.columns, [["nightly", f"2025-03-05T04:30:00{zone}"]])])
        for zone in ("Z", "-05:00")
    ]
    assert [grade(answer, one_tier(table)).task for answer in answers] == [100, 0]


@pytest.mark.parametrize(
    "selected", ["round(avg(x), 2) AS score", "round(avg(x), 2) score", 'ROUND( avg(x),2 ) "score"']
)
def test_how_the_sql_is_typed_changes_no_grade(selected):
    for sql in (f"SELECT {selected} FROM t", f"WITH s AS (SELECT {selected} FROM t) SELECT * FROM s"):
        assert said("96.27976744", 96.28, "score", sql=sql) == 100


@pytest.mark.parametrize(("limit", "score"), [({"rows": [0]}, 100), ({"columns": ["loans"]}, 100), ({"rows": [1]}, 0)])
def test_a_rule_minds_only_its_rows_and_columns(limit, score):
    rubric = Rubric(truth={"t": MONTHLY}, tiers=[{"name": "Part", "points": 100, "matches": "t", **limit}])
    assert graded(MARCH, ["Apr 2025", 43, 8.0], rubric=rubric).task == score


def test_a_comparison_marks_each_cell():
    answer = Answer(canvases=[canvas(HEADERS, [["Mar 2025", 7, 12.3], ["May 2025", 0, 4.0]])])
    graders = grading(answer, case_of(one_tier(MONTHLY)))
    (compared,) = graders.comparisons(graders.grade(None))
    assert [(row.key, row.status, [cell.status for cell in row.cells]) for row in compared.rows] == [
        ("March 2025", "stated", ["wrong", "right"]),
        ("April 2025", "missing", ["missing", "missing"]),
        ("May 2025", "extra", ["gap", "wrong"]),
    ]
    assert {(cell.row, cell.column) for cell in compared.wrong_canvas_cells} == {(0, 1), (1, 2)}


@pytest.mark.parametrize(
    ("source", "options", "right", "wrong"),
    [
        (96.2798, {}, ["96.28", "96.3%", "96", "0.963", "96.279801"], ["96.2", "1.0", "100", "96.27976744", "0.963%"]),
        (96.2798, {"from_file": True}, ["96.27976744"], ["96.27971"]),
        (96.28, {"sql": "SELECT round(avg(x), 2) AS score"}, ["96.27976744"], ["96.271"]),
        (93.5487, {}, ["93.5", "93.55", "93.6"], ["93.7", "93.56"]),
        (94.375, {}, ["94.37", "94.38"], ["94.36"]),
        (7.69, {}, ["8%", "7.7"], ["8", "7%"]),
        (12345, {}, ["12,345", "12.3k", "12k", "12345.0"], ["12,300", "12.4k", "12346", "0.01M"]),
        (-4, {}, ["(4)", "▼4", "−4", "-$4"], ["4", "▲4"]),
        (10.0, {"tolerance": {"score": 0.5}}, ["10.5", "9.5"], ["10.6"]),
    ],
)
def test_numbers_are_right_at_the_precision_shown(source, options, right, wrong):
    rubric = one_tier(truth(["team", "score"], [["Red", source]], key=["team"], **options))
    met = [n for n in right + wrong if grade(Answer(text=markdown(["Team", "Score"], [["Red", n]])), rubric).task]
    assert met == right


def test_importing_the_grader_leaves_scipy_unloaded():
    code = "import sys, bakeoff.grading.trial_grading; sys.exit('scipy' in sys.modules)"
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
        assert [grade(answer, rubric).task for answer in answers] == [100, 0]


@pytest.mark.parametrize("form", ["It costs {} a km.", "| Route | Cost |\n|---|---|\n| R1 | {} |"])
@pytest.mark.parametrize(
    ("column", "value", "written", "score"),
    [
        ("cost", 0.4127, "41.3p", 100),
        ("cost", 0.4127, "41¢", 100),
        ("cost", 0.4127, "41 cents", 100),
        ("cost", 0.4127, "42p", 0),
        ("cost_cents", 41.27, "41.3 cents", 100),
        ("cost_cents", 0.4127, "41.3 cents", 0),
    ],
)
def test_cents_and_pence_are_converted(form, column, value, written, score):
    assert grade(Answer(text=form.format(written)), one_tier(truth([column], [(value,)]))).task == score
