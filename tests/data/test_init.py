"""`bakeoff init` on files."""

import csv
import datetime
import re
import resource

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


def cases(folder):
    (task,) = load_tasks([str(folder / "tasks")], folder / "built").tasks
    return task.cases


def truths(folder):
    return {case.id: case.rubric.truth["expect"] for case in cases(folder)}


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
    by_prompt = {case.prompt[0].content: case.rubric.truth["expect"] for case in cases(cli.folder)}
    assert by_prompt["Across all orders, what is the total amount?"].rows == ((413.5,),)

    def script(request):
        if request.step > 0:
            return say("See the table.")
        truth = by_prompt[request.body["messages"][-1]["content"]]
        rows = [[*row[:-1], 9876.5] for row in truth.rows] if request.model == "wrong" else truth.rows
        return say(calls=[canvas(truth.columns, rows)])

    with Server(script) as server:
        board = cli.json("run", "--models", "right,wrong", "--base-url", server.url, "--no-judge")
    assert {row["model"]: row["task"] for row in board["rows"]} == {"right": 100, "wrong": 0}


def test_the_commented_question_works_and_nothing_is_overwritten(cli):
    cli.write("my data/pets.csv", "name,kind\nRex,Dog\nTom,cat\nAl,Cat\nBo,Dog\n")
    assert "too few to tell close models apart" in cli("init", "my data/pets.csv").stderr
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
    assert "date_order: day-first" in (cli.folder / "tasks/mine/task.yaml").read_text()
    assert truths(cli.folder)["a-overall"].rows == ((4,),)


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


def test_a_full_disk_is_reported_and_nothing_is_left(cli):
    cli.write("a.csv", "n\n1\n2\n")
    done = cli("init", "a.csv", exit=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "Make room" in done.stderr
    assert [path.name for path in cli.folder.iterdir()] == ["a.csv"]
