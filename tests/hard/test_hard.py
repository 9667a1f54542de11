"""The built-in task `hard`: its shape, its generator, and that each trap costs points if it is missed."""

import runpy

import pytest
import yaml

from bakeoff.datasets.query_result import fetch_rows, open_for_truth
from bakeoff.domain.trial import Answer
from support.cli import ROOT
from support.truths import canvas, grading

FOLDER = ROOT / "tasks/hard"
generator = runpy.run_path(str(FOLDER / "generate.py"))

# Each trap: the view that deals with it, the words that do so, and what someone who missed it would write.
TRAPS = {
    "one business, several accounts": ("accounts", "replace(tax_id, '-', '')", "id"),
    "accounts that were never merged": ("accounts", "replace(tax_id, '-', '')", "tax_id"),
    "internal accounts": ("placed", "a.account_type = 'trade'", "true"),
    "orders sent again by EDI": ("placed", "e.id < o.id", "e.id < o.id AND o.channel = 'web'"),
    "web forms sent twice": ("placed", "e.id < o.id", "e.id < o.id AND o.channel = 'edi'"),
    "another word for cancelled": ("placed", "o.status <> 'confirmed'", "o.status = 'cancelled'"),
    "days in UTC": ("placed", "local_time::DATE", "placed_at_utc::DATE"),
    "phone orders in local time": ("placed", "channel = 'phone'", "false"),
    "a price entered again": ("prices", "arg_max", "arg_min"),
    "today's price": ("sold", "coalesce(k.price, r.price)", "coalesce(k.price, p.list_price)"),
    "an expired contract": ("sold", "BETWEEN first_day AND last_day", ">= first_day"),
    "today's case size": ("sold", "c.old_units", "p.units_per_case"),
    "revised lines": ("sold", "revision = max", "revision <= max"),
    "pounds": ("sent", "2.20462", "1"),
    "spoilt labels": ("sent", "s.id = max", "s.id <= max"),
    "a carrier in local time": ("delivered", "carrier = 'Redline'", "false"),
    "a carrier that changed its clock": ("delivered", "carrier = 'Tern'", "false"),
    "another word for delivered": ("delivered", ", 'POD'", ""),
    "reused tracking numbers": ("delivered", "10 DAY", "400 DAY"),
    "repeated events": ("delivered", "DISTINCT", ""),
    "inverted rates": ("rates", "1 / usd_per_unit", "usd_per_unit"),
    "a renamed supplier": ("billed", "first.name", "s.name"),
    "bills keyed twice": ("billed", r"regexp_extract(bill_no, '\d+')::INT", "bill_no"),
    "credit notes without a sign": ("billed", "abs(amount) * if(kind = 'credit_note', -1, 1)", "amount"),
    "day and month swapped": ("billed", "received_on - billed_on BETWEEN 0 AND 10", "true"),
    "no rate at weekends": ("spent", "ASOF LEFT JOIN rates r ON r.currency = b.currency AND r.day <=",
                            "LEFT JOIN rates r ON r.currency = b.currency AND r.day ="),
    "shifts punched twice": ("worked", "SELECT DISTINCT", "SELECT"),
    "replaced shifts": ("worked", "replaces_id IS NOT NULL", "false"),
    "breaks in hours": ("worked", "break_minutes <= 1", "false"),
    "the clocks going back": ("worked", "timezone(time_zone,", "timezone('UTC',"),
    "rates in cents": ("paid", "hourly_rate > 1000", "false"),
    "a dial that rolls over": ("drawn", "step + 100000", "0"),
    "mistyped readings": ("drawn", "100000, step)", "100000, greatest(step, 0))"),
    "a meter behind another": ("drawn", "fed_by_meter_id IS NOT NULL", "false"),
    "a meter's multiplier": ("drawn", " * multiplier", ""),
    "megawatt-hours": ("drawn", "unit = 'MWh'", "false"),
    "Fahrenheit": ("chilled", "firmware::DOUBLE = 2", "false"),
    "error codes": ("chilled", "temperature <> -127", "true"),
    "a stuck probe": ("chilled", "r.sensor = 'S1'", "false"),
    "sensors that moved": ("chilled", "read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')",
                           "last_day IS NULL"),
    "an end in 1900": ("rented", "ended_on > started_on", "ended_on IS NOT NULL"),
    "yearly fees": ("rented", "billed_every = 'year'", "false"),
    "copied rentals": ("rented", "DISTINCT", ""),
    "a reversed scale": ("rated", "6 - score", "score"),
    "repeated responses": ("rated", "DISTINCT", ""),
    "logins for names": ("rated", "replace(lower(t.agent), '.', ' ')", "lower(t.agent)"),
    "issues without a sign": ("moved", "abs(quantity) * if(kind = 'issue', -1, 1)", "quantity"),
    "voided movements": ("moved", "voids_id IS NOT NULL", "false"),
    "movements loaded twice": ("moved", "DISTINCT", ""),
}  # fmt: skip

# For each question that the data can't answer, a query that counts what is missing.
MISSING = {
    "espresso-margin": "SELECT (count(*) = 0)::INT FROM duckdb_columns() WHERE NOT internal "
    "AND column_name LIKE '%cost%' AND table_name <> 'energy_budget'",
    "campaign-customers": "SELECT (count(*) = 0)::INT FROM duckdb_columns() WHERE column_name LIKE '%campaign%'",
    "november-on-time": "SELECT count(*) FROM shipments WHERE carrier = 'Bluejay' AND month(dispatched_at_utc) = 11 "
    "AND tracking_no NOT IN (SELECT tracking_no FROM carrier_events WHERE event <> 'picked_up')",
    "december-spend": "SELECT count(*) FROM supplier_bills JOIN suppliers s ON s.id = supplier_id "
    "WHERE month(billed_on) = 12 AND currency NOT IN "
    "(SELECT currency FROM fx_rates UNION SELECT currency FROM fx_budget_rates UNION SELECT 'USD')",
    "denver-wages": "SELECT count(*) FROM shifts s JOIN employees e ON e.id = employee_id WHERE depot_id = 3 "
    "AND month(clock_in_local) = 9 "
    "AND NOT EXISTS (FROM pay_rates WHERE employee_id = e.id AND valid_from <= clock_in_local)",
    "third-quarter-electricity": "SELECT (count(*) = 0)::INT FROM meter_readings JOIN meters m ON m.id = meter_id "
    "WHERE depot_id = 2 AND read_at BETWEEN '2025-09-15' AND '2025-10-15'",
    "warmest-in-a-week": "SELECT (count(DISTINCT temperature) = 1)::INT FROM sensor_readings JOIN sensor_placements "
    "USING (sensor) WHERE room = 'Produce room' AND last_day IS NULL AND read_at BETWEEN '2025-04-19' AND '2025-04-29'",
    "phone-tickets": "SELECT max(id) - min(id) + 1 - count(*) FROM tickets WHERE quarter(opened_on) = 3",
}


@pytest.fixture(scope="module")
def cases(hard):
    return {case.id: case for case in hard.tasks[0].cases}


@pytest.fixture(scope="module")
def query(hard, hard_data):
    [task] = hard.tasks
    with open_for_truth(hard_data / task.database, task.as_of) as connection:
        yield lambda sql: fetch_rows(connection, sql).rows


def grade(case, answer):
    return grading(answer, case).grade(None)


def table_of(case, rows):
    rounded = [[round(cell, 2) if isinstance(cell, float) else cell for cell in row] for row in rows]
    return Answer(text="See the table.", canvases=[canvas(case.rubric.truth["expect"].columns, rounded)])


def test_it_is_wide_and_needs_no_judge(hard, cases):
    assert hard.warnings == []
    assert len({case.family or id for id, case in cases.items()}) >= 50
    assert len(hard.tasks[0].tables) >= 30
    assert not any(case.rubric.criteria for case in cases.values())


def test_the_generator_makes_the_files_that_ship(tmp_path):
    generator["generate"](tmp_path)
    made, shipped = (
        {file.name: file.read_bytes() for file in [folder / "hard.yaml", *folder.glob("data/*")]}
        for folder in (tmp_path, FOLDER)
    )
    assert made == shipped


def test_the_right_answer_earns_full_marks_and_declining_earns_none(cases):
    for id, case in cases.items():
        declined = grade(case, Answer(text="**UNANSWERABLE**"))
        if id in MISSING:
            assert (declined.task, grade(case, Answer(text="It was 42.")).task) == (100, 0), id
        else:
            right = grade(case, table_of(case, case.rubric.truth["expect"].rows))
            assert (right.task, right.sure, declined.task) == (100, True, 0), id
        assert declined.sure, id


def test_what_is_unanswerable_is_missing_from_the_data(cases, query):
    assert set(MISSING) == {id for id, case in cases.items() if "answerable:no" in case.tags}
    assert [id for id, sql in MISSING.items() if not query(sql)[0][0]] == []


def test_every_trap_costs_a_case_and_every_case_has_a_trap(cases, query):
    themes = yaml.safe_load((FOLDER / "source/questions.yaml").read_text(encoding="utf-8"))
    asked = {
        each["id"]: each["sql"]
        for theme in themes.values()
        if isinstance(theme, list)
        for each in theme
        if "sql" in each
    }
    standalone, views, lost = generator["standalone"], generator["read_views"](), {}
    gold = {id: standalone(sql, views) for id, sql in asked.items()}
    for trap, (view, careful, naive) in TRAPS.items():
        assert careful in views[view], trap
        careless = views | {view: views[view].replace(careful, naive)}
        queries = {id: standalone(sql, careless) for id, sql in asked.items()}
        lost[trap] = {
            id
            for id, sql in queries.items()
            if sql != gold[id] and grade(cases[id], table_of(cases[id], query(sql))).task == 0
        }
    assert [trap for trap, ids in lost.items() if not ids] == []
    assert set().union(*lost.values()) == set(asked)
