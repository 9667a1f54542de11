"""`bakeoff init` on files."""

import csv
import datetime
import re
import resource
from collections import Counter

import openpyxl
import pytest

from bakeoff.loading.tasks import load_tasks
from support.server import Server, canvas, say

PRODUCTS = {"Axe": 90, "Bag": 80, "Cap": 70, "Cup": 60, "Fan": 50, "Hat": 50, "Jar": 10}
SALES = [
    (
        100 + n,
        datetime.date(2025, n % 3 + 1, 20),
        n % 4 + 1,
        ["North", "South", None][n // 5],
        product,
        amount / 2 + 0.25,
    )
    for n, (product, amount) in enumerate([*PRODUCTS.items()] * 2)
]


def truths(folder):
    loaded = load_tasks([str(folder / "tasks")], folder / "built")
    return {case.id: next(iter(case.rubric.truth.values())) for task in loaded.tasks for case in task.cases}


def sums(key):
    totals = Counter()
    for row in SALES:
        totals[key(row)] += row[-1]
    return {name: total for name, total in totals.items() if name}


def test_a_messy_workbook_becomes_a_leaderboard_with_no_editing(cli):
    book = openpyxl.Workbook()
    book.active["A1"] = "Ask Bob about March"
    sheet = book.create_sheet("Q1")
    header = ["Order No", "Order date", "Customer ID", "group", 'The "Item": #1', "Amount ($)"]
    for row in [["Sales report"], [], header, *SALES, ["Total", *[None] * 4, 413.5]]:
        sheet.append(row)
    book.save(cli.folder / "Order.xlsx")
    cli.write("customers.csv", "id;Segment\n1;Café\n2;Café\n3;Shop\n4;Shop\n".encode("cp1252"))

    done = cli("init", "Order.xlsx", "customers.csv")
    assert "The sheet is left out" in done.stderr
    assert "bakeoff run tasks/order" in done.stdout
    found = truths(cli.folder)
    assert found["order-total-amount"].rows == ((413.5,),)
    assert dict(found["order-by-group"].rows) == sums(lambda row: row[3])
    assert dict(found["order-by-month"].rows) == sums(lambda row: f"{row[1]:%Y-%m}")
    assert dict(found["order-by-customers-segment"].rows) == sums(lambda row: "Café" if row[2] <= 2 else "Shop")
    top = found["order-top-the-item-1"]  # the fifth and sixth are tied, so it asks for four
    assert (top.ordered, [name for name, _ in top.rows]) == (True, ["Axe", "Bag", "Cap", "Cup"])

    (task,) = load_tasks([str(cli.folder / "tasks")], cli.folder / "built").tasks
    by_prompt = {case.prompt[0].content: found[case.id] for case in task.cases}
    assert any("which four values" in prompt for prompt in by_prompt)
    assert any(prompt.endswith("Leave out rows that have no group.") for prompt in by_prompt)

    def script(request):
        if request.step > 0:
            return say("See the table.")
        truth = by_prompt[request.body["messages"][-1]["content"]]
        error = 7 if request.model == "wrong" else 0
        return say(calls=[canvas(truth.columns, [[*row[:-1], row[-1] + error] for row in truth.rows])])

    with Server(script) as server:
        board = cli.json("run", "--models", "right,wrong", "--base-url", server.url)
    assert {row["model"]: row["task"] for row in board["rows"]} == {"right": 100, "wrong": 0}


def test_the_commented_question_works_and_nothing_is_overwritten(cli):
    cli.write("my data/pets.csv", "name,kind\nRex,Dog\nTom,cat\nAl,Cat\nBo,Dog\n")
    cli("init", "my data/pets.csv")
    task = cli.folder / "tasks/pets/task.yaml"
    edited = re.sub(r"# (- prompt|  expect)", r"\1", task.read_text())
    task.write_text(edited)
    # There is no split by kind: cat and Cat could be one group or two.
    assert [truth.rows for truth in truths(cli.folder).values()] == [((4,),), ((4,),)]
    assert "--name" in cli("init", "my data/pets.csv", exit=2).stderr
    assert task.read_text() == edited


def test_an_ambiguous_date_names_the_flag_which_is_then_kept_in_the_task(cli):
    cli.write("a.csv", "day,amount\n01/02/2024,1.5\n01/03/2024,2.5\n")
    assert "--date-order day-first or --date-order month-first" in cli("init", "a.csv", exit=2).stderr
    assert [path.name for path in cli.folder.iterdir()] == ["a.csv"]
    cli("init", "a.csv", "--date-order", "day-first", "--name", "mine")
    assert truths(cli.folder)["a-by-month"].rows == (("2024-02", 1.5), ("2024-03", 2.5))


def test_a_spreadsheet_of_questions_replaces_the_drawn_cases(cli):
    cli.write("a.csv", "n\n1\n2\n")
    rows = [["ID", "Question", "SQL"], ["no", "Sum: all?\nThanks", "SELECT sum(n) -- all\n\tFROM a;"]]

    def write(*rows):
        with (cli.folder / "q.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)

    write(*rows, ["bad", "Oops?", "SELECT m FROM a"])
    assert "q.csv:5" in cli("init", "a.csv", "--questions", "q.csv", exit=2).stderr
    write(*rows)
    cli("init", "a.csv", "--questions", "q.csv")
    assert {id: truth.rows for id, truth in truths(cli.folder).items()} == {"no": ((3,),)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv: No such file"),
        (["empty.csv"], "nothing to ask about"),
        (["empty.csv", "--name", "../up"], "use only letters"),
    ],
)
def test_bad_arguments_write_nothing(cli, arguments, message):
    cli.write("empty.csv", "a,b\n")
    assert message in cli("init", *arguments, exit=2).stderr
    assert [path.name for path in cli.folder.iterdir()] == ["empty.csv"]


def test_numbers_that_name_things_are_not_added_up_and_months_as_text_make_a_trend(cli):
    rows = [f"{5000 + 3 * n},{n % 5},{n * 7},{10**12 + n * n}.0,{n % 2},{n % 3},2025-0{n % 3 + 1}" for n in range(9)]
    cli.write("a.csv", "\n".join(["Ticket,id_customer,Employee #,barcode,is_open,priority,period", *rows]))
    cli("init", "a.csv")
    assert {id: truth.rows for id, truth in truths(cli.folder).items()} == {
        "a-row-count": ((9,),),
        "a-by-period": (("2025-01", 3), ("2025-02", 3), ("2025-03", 3)),
    }


def test_a_full_disk_is_reported_and_nothing_is_left(cli):
    cli.write("a.csv", "n\n1\n2\n")
    done = cli("init", "a.csv", exit=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "Make room" in done.stderr
    assert [path.name for path in cli.folder.iterdir()] == ["a.csv"]
