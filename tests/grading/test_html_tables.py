"""A table written in HTML is read as the same table in Markdown is."""

import pytest

from bakeoff.domain.trial import Answer
from support.truths import grade as grade_answer
from support.truths import markdown, one_tier, truth

TEAMS = truth(["team", "loans", "avg_days"], [["R&D", 6, 12.26], ["Legal", 43, 9.5]], key=["team"])
HEADERS = ["Team", "Loans", "Average days"]
RESEARCH, LEGAL = ["R&amp;D", 6, 12.3], ["<b>Legal</b>", 43, 9.5]


def html(*rows, between="", caption=""):
    head = [f"<th>{header}</th>" for header in HEADERS]
    body = [tag for row in rows for tag in ("<tr>", *(f'<td align="right">{cell}</td>' for cell in row), "</tr>")]
    return between.join(['<table border="1">', caption, "<thead><tr>", *head, "</tr></thead>", *body, "</table>"])


def graded(text, table=TEAMS):
    return grade_answer(Answer(text=text), one_tier(table))


@pytest.mark.parametrize(
    "text",
    [
        html(RESEARCH, LEGAL),
        html(RESEARCH, LEGAL, between="\n    "),
        html(RESEARCH, LEGAL).upper(),
        html(RESEARCH, LEGAL).replace("</td>", "").replace("</tr>", ""),
        html(RESEARCH, LEGAL).replace("th>", "td>"),
        html(RESEARCH, LEGAL).removesuffix("</table>"),
        html(RESEARCH, ["Legal", "<del>41</del> 43", 9.5]),
        f"Here it is: {html(RESEARCH, LEGAL)} That is all.",
        f"```html\n{html(RESEARCH, LEGAL)}\n```",
        f"{html(RESEARCH, LEGAL)}<!-- {html(['Legal', 41, 9.5])} -->",
        "<table><tr><td>R&D<td>6 loans<td>12.3 days<tr><td>Legal<td>43 loans<td>9.5 days</table>",
    ],
)
def test_a_right_table_is_right(text):
    assert graded(text).task == 100


@pytest.mark.parametrize("beside", ["", markdown(HEADERS, [RESEARCH, LEGAL])])
def test_a_wrong_cell_is_named(beside):
    grade = graded(beside + "\n" + html(RESEARCH, ["Legal", 41, 9.5], between="\n"))
    assert (grade.zero, grade.summary) == ("wrong", "Legal: the answer gives 41 for loans, but it should be 43")


@pytest.mark.parametrize(
    ("above", "caption"), [("", "<caption>Web only</caption>"), ("<h3>Web only</h3>\n<div>\n", "")]
)
def test_a_second_table_that_may_be_a_part_is_left_to_a_judge(above, caption):
    part = html(["R&D", 2, 11.0], ["Legal", 20, 8.1], caption=caption)
    grade = graded(f"{html(RESEARCH, LEGAL)}\n{above}{part}")
    assert (grade.task, grade.sure) == (100, False)


@pytest.mark.parametrize(("last", "score"), [(9, 100), (8, 0)])
def test_cells_span_rows_and_columns(last, score):
    rows = [["Oslo", "Web", 5, 2], ["Oslo", "Shop", 7, 3], ["Rome", "Web", 11, 9]]
    table = truth(["site", "channel", "orders", "returns"], rows, key=["site", "channel"])
    text = (
        '<table><tr><th rowspan="2">Site<th rowspan="2">Channel<th colspan="2">Number of<tr><th>orders<th>returns'
        f"<tr><td rowspan=2>Oslo<td>Web<td>5<td>2<tr><td>Shop<td>7<td>3<tr><td>Rome<td>Web<td>11<td>{last}"
        '<tr><td colspan="2">Total<td>23<td>14</table>'
    )
    assert graded(text, table).task == score


def test_the_prose_around_it_is_still_read():
    assert graded(f"I used a <table>.\n{html(RESEARCH, LEGAL)}\nLoans rose.").sure
    assert not graded(f"{html(RESEARCH, LEGAL)}\nLegal had 41 loans.").sure
