"""The cases that `init` draws from tables."""

import csv
import datetime
import random
import re
import sqlite3
import statistics
from collections import Counter
from contextlib import chdir, closing

import duckdb
import pytest

from bakeoff.datasets.source import DataSource
from bakeoff.loading.starter.new_task import start_from_files
from bakeoff.loading.tasks import load_tasks


def make_shop():
    """Customers with no order, orders of no or of an unknown customer, split payments, and a month with none."""
    draw = random.Random(1)
    names = [f"{first} {last}" for first in ("Ana", "Bo", "Cy", "Di") for last in ("Ash", "Elm", "Fir", "Oak", "Yew")]
    customers = [
        {"id": n, "name": name, "email": f"c{n}@example.com", "segment": draw.choice(["Retail", "Trade", "Online"])}
        | {"zip": 10000 + 977 * n, "latitude": 50 + draw.random(), "credit_limit": draw.randrange(5, 90) * 100}
        for n, name in enumerate(names, 1)
    ]
    orders = [
        {
            "order_id": 500 + n,
            "customer_id": draw.choice([*range(1, 17), None, 99]),
            "ordered_on": datetime.date(2024, draw.choice([1, 2, 3, 4, 6, 7, 8, 9, 10, 11]), draw.randint(1, 28)),
            "channel": draw.choice(["Web", "Web", "Store", "Phone", None]),
            "discount_rate": draw.randrange(30) / 100,
            "amount": draw.randrange(500, 40000) / 100,
        }
        for n in range(240)
    ]
    payments = [
        {"id": n, "order_id": draw.randrange(500, 700), "method": draw.choice(["Card", "Cash", "Voucher"])}
        | {"amount": draw.randrange(100, 9000) / 100}
        for n in range(300)
    ]
    return {"customers": customers, "orders": orders, "payments": payments}


SHOP = make_shop()


def start(folder, files=None, **tables):
    """The task that `init` writes, and the warnings of loading it."""
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    with chdir(folder):
        start_from_files([DataSource(file=file) for file in files or sorted(folder.glob("*.csv"))], "mine", None)
    loaded = load_tasks([str(folder / "tasks")], folder / "built")
    assert list(loaded.warnings) == []
    return loaded.tasks[0]


def all_sql(task):
    return "\n".join(case.rubric.truth["expect"].sql for case in task.cases)


def joins(task):
    return re.findall(r"(\S+) refers to (\S+)\.", task.context)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shop")


@pytest.fixture(scope="module")
def shop(folder):
    return start(folder, **SHOP)


def drawn(task, family):
    case = next(case for case in task.cases if case.family == family)
    return case.prompt[0].content, case.rubric.truth["expect"].rows


def test_a_few_related_tables_give_a_hundred_different_cases_beside_a_short_task_file(shop, folder):
    assert len(shop.cases) == len({case.rubric.truth["expect"].rows for case in shop.cases}) == 100
    assert len({case.family for case in shop.cases}) >= 40
    tags = Counter(tag for case in shop.cases for tag in case.tags)
    assert all(
        tags[f"kind:{kind}"] >= 3 for kind in ("filter", "split", "ranking", "share", "period", "change", "trap")
    )
    assert tags["join"] >= 15
    assert len((folder / "tasks/mine/task.yaml").read_text().splitlines()) < 30


def test_the_same_data_gives_the_same_cases(shop, folder, cli):
    cli("init", *sorted(folder.glob("*.csv")), "--name", "mine")
    assert (cli.folder / "tasks/mine/cases.yaml").read_text() == (folder / "tasks/mine/cases.yaml").read_text()


def test_only_amounts_are_added_up_and_no_person_is_named(shop, folder):
    assert set(re.findall(r"sum\(\w+\.(\w+)\)", all_sql(shop))) == {"amount"}
    assert set(re.findall(r"avg\(\w+\.(\w+)\)", all_sql(shop))) == {"amount", "discount_rate", "credit_limit"}
    text = (folder / "tasks/mine/cases.yaml").read_text()
    assert not [each for each in SHOP["customers"] if each["name"] in text or each["email"] in text]


def test_order_counts_exactly_where_it_is_asked_for(shop):
    asked = {case.id for case in shop.cases if "highest first" in case.prompt[0].content}
    assert asked
    assert {case.id for case in shop.cases if case.rubric.truth["expect"].ordered} == asked


def test_a_group_that_a_join_would_lose_is_settled_by_the_prompt(shop):
    for case in shop.cases:
        sql, prompt = case.rubric.truth["expect"].sql, case.prompt[0].content
        assert not re.search(r"FROM orders AS o\s+JOIN customers", sql)
        if re.search(r"(c\.\w+|o\.channel) IS NOT NULL", sql) and " IN (" not in sql:
            assert "Leave out" in prompt


def test_the_traps_have_the_truth_that_their_prompts_ask_for(shop):
    orders = Counter(order["customer_id"] for order in SHOP["orders"])
    counts = [orders[customer["id"]] for customer in SHOP["customers"]]
    assert drawn(shop, "customers-count-without") == ("How many customers have no orders?", ((counts.count(0),),))
    assert drawn(shop, "customers-average-with-zeros")[1] == ((pytest.approx(statistics.mean(counts)),),)
    assert drawn(shop, "orders-orphans")[1] == ((orders[99],),)

    paid = {payment["order_id"] for payment in SHOP["payments"]}
    prompt, ((figure,),) = drawn(shop, "orders-counted-once")
    column, function = ("amount", sum) if "total amount" in prompt else ("discount_rate", statistics.mean)
    assert figure == pytest.approx(function(order[column] for order in SHOP["orders"] if order["order_id"] in paid))

    prompt, months = drawn(shop, "orders-empty-months")
    assert "with 0 for a month that has none" in prompt
    assert dict(months)["2024-05"] == 0


def test_traps_that_the_data_lacks_are_not_drawn(tmp_path):
    teams = [{"id": n, "name": name} for n, name in enumerate(["Red", "Blue", "Green"], 1)]
    tasks = [{"id": n, "team_id": n % 3 + 1, "hours": n * n} for n in range(20)]
    task = start(tmp_path, teams=teams, tasks=tasks)
    assert [case.id for case in task.cases if "kind:trap" in case.tags] == []


def test_a_ranking_stops_short_of_a_tie(tmp_path):
    prices = dict(zip(["Axe", "Bag", "Cap", "Cup", "Fan", "Hat", "Jar"], [90, 80, 70, 60, 50, 50, 10], strict=True))
    task = start(tmp_path, products=[{"name": name, "price": price} for name, price in prices.items()])
    prompt, rows = drawn(task, "products-top-rows")
    assert prompt == "Which four products have the highest price? Give the name and price of each, highest first."
    assert rows == tuple(prices.items())[:4]


@pytest.mark.parametrize(
    "column",
    [
        *("Ticket", "id_customer", "Employee #", "ReportsTo", "customerid", "postal_code", "lat", "longitude"),
        *("fiscal_year", "priority", "week", "ShipVia", "rank", "epoch_ms"),
    ],
)
def test_a_number_that_names_something_is_neither_added_nor_averaged(tmp_path, column):
    rows = [{column: 1990 + n * n % 31, "kind": "abc"[n % 3] * 2} for n in range(30)]
    assert not re.search(r"(sum|avg|median)\((CAST\()?\w+\.", all_sql(start(tmp_path, t=rows)))


@pytest.mark.parametrize("column", ["life_expect", "tax_rate", "unit_cost", "balance", "age", "revenue_per_user"])
def test_a_level_is_averaged_and_never_added(tmp_path, column):
    sql = all_sql(start(tmp_path, t=[{column: 1.5 + n * n % 31, "kind": "abc"[n % 3] * 2} for n in range(30)]))
    assert f"avg(t.{column})" in sql
    assert "sum(t." not in sql


def test_money_in_several_currencies_is_left_alone(tmp_path):
    rows = [{"id": n, "amount": n * 3.5, "currency": ["USD", "JPY"][n % 2], "qty": n % 7 + 1} for n in range(30)]
    sql = all_sql(start(tmp_path, sales=rows))
    assert "sum(s.qty)" in sql
    assert "amount" not in sql


def test_rows_are_called_orders_only_if_each_order_has_one(tmp_path):
    rows = [{"id": n, "order_id": n // 3, "region": ["North", "South"][n % 5 > 1], "sales": n * 1.5} for n in range(30)]
    prompts = [case.prompt[0].content for case in start(tmp_path, orders=rows).cases]
    assert "How many records are there for each region?" in prompts
    assert not [prompt for prompt in prompts if "all orders" in prompt]


def test_names_lose_their_prefixes_and_only_an_unreadable_one_is_quoted(tmp_path):
    rows = [{"crmTxId": n, "crmTxAmt": n * 2.5, "crmTxKpx": ["Aa", "Bb"][n % 5 > 1]} for n in range(30)]
    text = " ".join(case.prompt[0].content for case in start(tmp_path, transactions=rows).cases)
    assert "Across all transactions, what is the total amount?" in text
    assert set(re.findall(r"“(.*?)”", text)) == {"crmTxKpx"}


def test_joins_are_found_by_name_and_by_text_values_but_not_by_small_numbers(tmp_path):
    ports = [{"code": code, "name": f"Port {code}"} for code in ("AMS", "HAM", "OSL", "RIX")]
    ships = [{"id": n, "name": f"Ship {n}"} for n in range(1, 9)]
    trips = [
        {"id": n, "ship_id": n % 7 + 1, "bound_for": ports[n % 3]["code"], "crew": n % 5 + 1, "port_id": n + 40}
        for n in range(1, 30)
    ]
    assert joins(start(tmp_path, ports=ports, ships=ships, trips=trips)) == [
        ("trips.ship_id", "ships.id"),
        ("trips.bound_for", "ports.code"),
    ]


@pytest.mark.parametrize(("name", "connect"), [("a.sqlite", sqlite3.connect), ("a.duckdb", duckdb.connect)])
def test_a_declared_key_is_followed_whatever_its_name(tmp_path, name, connect):
    with closing(connect(tmp_path / name)) as database:
        database.execute("CREATE TABLE Employee (EmployeeId INTEGER PRIMARY KEY, Name TEXT)")
        database.execute("CREATE TABLE Client (Id INTEGER PRIMARY KEY, SupportRepId INTEGER REFERENCES Employee)")
        database.execute("INSERT INTO Employee VALUES (1, 'Ana'), (2, 'Bo')")
        database.executemany("INSERT INTO Client VALUES (?, ?)", [(n, 1 + (n > 3)) for n in range(10)])
        database.commit()
    task = start(tmp_path, [tmp_path / name])
    assert joins(task) == [("client.SupportRepId", "employee.EmployeeId")]
    assert drawn(task, "client-count-by") == (
        "How many clients are there for each support rep?",
        (("Ana", 4), ("Bo", 6)),
    )


def test_odd_names_and_values_stay_text_in_the_sql(tmp_path):
    rows = [{"select": ["it's", 'a "b" --'][n % 5 > 1], "группа": ["Да", "Нет"][n % 3 > 0], "%": n} for n in range(30)]
    assert "'it''s'" in all_sql(start(tmp_path, order=rows))


def test_a_prompt_has_its_nouns(shop, tmp_path):
    prompts = "\n".join(case.prompt[0].content for case in shop.cases)
    assert re.search(r"What percentage of all \w+ have \w+ as their [\w ]+\?", prompts)
    assert not re.search("the most,|are ones|refer to some", prompts)
    rows = [{"id": n, "method": ["Card", "Cash"][n % 5 > 1]} for n in range(30)]
    task = start(tmp_path, payments_received=rows, teams=[{"id": 1, "name": "Red"}])
    assert drawn(task, "payments-received-count-by")[0] == "How many payments received are there for each method?"
