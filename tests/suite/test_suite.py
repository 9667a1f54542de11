"""The built-in suite: its shape, its generator, and that its traps catch the query that falls into them."""

import runpy
from collections import Counter

import pytest

from bakeoff.datasets.query_result import fetch_rows, open_for_truth
from bakeoff.domain.trial import Answer, Canvas
from support.cli import ROOT
from support.truths import grade as grade_answer

NET = "sum(o.amount - coalesce(r.amount, 0))"
ORDERS = "orders o LEFT JOIN refunds r ON r.order_id = o.id"
RATED = "ratings r JOIN tickets t ON t.id = r.ticket_id JOIN agents a ON a.id = t.agent_id"
INVOICES = "invoices i JOIN customers c ON c.id = i.customer_id"
STATIONS = "stations s JOIN daily_rides d ON d.station_id = s.id"

# The query that a careless analyst would write, for each trap of each case.
NAIVE = {
    "null-group": {
        "revenue-by-region": f"SELECT g.name, {NET} FROM {ORDERS} JOIN regions g ON g.id = o.region_id GROUP BY 1",
        "tickets-by-team": "SELECT team, count(a.id) FROM tickets LEFT JOIN agents a ON a.id = agent_id GROUP BY 1",
        "tickets-by-category": "SELECT category, count(category) FROM tickets GROUP BY 1",
        "billed-by-country": f"SELECT country, sum(amount) FROM {INVOICES} "
        "WHERE status <> 'void' AND country IS NOT NULL GROUP BY 1",
        "rides-and-docks": "SELECT district, rides, docks FROM (SELECT district, sum(docks) AS docks FROM stations "
        f"GROUP BY 1) JOIN (SELECT district, sum(rides) AS rides FROM {STATIONS} GROUP BY 1) USING (district)",
    },
    "refunds": {
        "revenue-by-region": "SELECT name, sum(amount) FROM orders LEFT JOIN regions g ON g.id = region_id GROUP BY 1",
        "monthly-revenue": "SELECT strftime(ordered_on, '%Y-%m'), sum(amount) FROM orders GROUP BY 1",
        "revenue-last-month": "SELECT sum(amount) FROM orders WHERE month(ordered_on) = 4",
        "net-cash": "SELECT '2025-Q' || quarter(paid_on), sum(amount) FROM payments GROUP BY 1",
        "best-customers": f"SELECT c.name, sum(p.amount) FROM {INVOICES} JOIN payments p ON p.invoice_id = i.id "
        "GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
    },
    "lost-rows": {
        "refund-rate": "SELECT channel, 100 * count(order_id) / count(*) FROM orders JOIN refunds ON order_id = id "
        "GROUP BY 1",
        "tickets-by-team": "SELECT team, count(*) FROM tickets JOIN agents a ON a.id = agent_id GROUP BY 1",
        "idle-agents": "SELECT name FROM agents WHERE id NOT IN (SELECT agent_id FROM tickets)",
        "outstanding": "SELECT sum(amount - paid) FROM invoices JOIN (SELECT invoice_id, sum(amount) AS paid "
        "FROM payments GROUP BY 1) ON invoice_id = id WHERE status <> 'void'",
    },
    "fan-out": {
        "workload-by-priority": "SELECT priority, count(*), sum(minutes_spent) FROM tickets t "
        "LEFT JOIN replies ON ticket_id = t.id GROUP BY 1",
        "billed-and-paid": f"SELECT l.name, sum(i.amount), sum(p.amount) FROM {INVOICES} "
        "JOIN plans l ON l.id = plan_id LEFT JOIN payments p ON p.invoice_id = i.id WHERE status <> 'void' GROUP BY 1",
        "rides-and-docks": f"SELECT district, sum(rides), sum(docks) FROM {STATIONS} GROUP BY 1",
        "costliest-stations": f"SELECT name, sum(cost), sum(rides) FROM {STATIONS} "
        "JOIN repairs r ON r.station_id = s.id GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    },
    "average-of-averages": {
        "order-value-overall": "SELECT avg(a) FROM (SELECT avg(amount) AS a FROM orders GROUP BY channel)",
        "stars-by-team": f"SELECT team, avg(a) FROM (SELECT team, avg(stars) AS a FROM {RATED} GROUP BY team, a.id) "
        "GROUP BY 1",
        "ride-length": "SELECT avg(average_minutes) FROM daily_rides",
        "ride-length-by-month": "SELECT strftime(day, '%Y-%m'), avg(average_minutes) FROM daily_rides GROUP BY 1",
    },
    "empty-period": {
        "phone-orders-a-month": "SELECT count(*) / count(DISTINCT month(ordered_on)) FROM orders "
        "WHERE channel = 'Phone'",
        "urgent-a-month": "SELECT count(*) / count(DISTINCT month(opened_at)) FROM tickets WHERE priority = 'urgent'",
        "months-without-signups": "SELECT strftime(signed_up_on, '%Y-%m') FROM customers "
        "GROUP BY 1 HAVING count(*) = 0",
        "days-without-rides": "SELECT count(*) FROM (SELECT day FROM daily_rides GROUP BY 1 HAVING sum(rides) = 0)",
        "rides-a-day": "SELECT sum(rides) / count(DISTINCT day) FROM daily_rides WHERE month(day) = 3",
    },
    "relative-date": {
        "revenue-last-month": f"SELECT {NET} FROM {ORDERS} "
        "WHERE month(ordered_on) = (SELECT month(max(ordered_on)) - 1 FROM orders)",
        "busiest-agents": "SELECT name, count(*) FROM tickets JOIN agents a ON a.id = agent_id "
        "WHERE quarter(opened_at) = (SELECT quarter(max(opened_at)) - 1 FROM tickets) "
        "GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    },
    "follow-up": {
        "order-value-overall": f"SELECT {NET} / count(*) FROM {ORDERS}",
        "store-orders-in-march": "SELECT count(*) FROM orders WHERE channel = 'Store'",
        "first-reply-by-channel": "SELECT channel, median(first_reply_minutes) FROM tickets GROUP BY 1",
        "seats-after-a-correction": "SELECT sum(seats) FROM customers WHERE country = 'Canada'",
        "busiest-stations-in-may": f"SELECT name, sum(rides) FROM {STATIONS} GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    },
}


def cases_of(suite):
    return {case.id: (task, case) for task in suite.tasks for case in task.cases}


def score(case, rows):
    """The task score of an answer that attaches `rows` under the headers of the best tier's truth."""
    truth = case.rubric.truth[case.rubric.tiers[0].matches]
    rounded = [[round(cell, 2) if isinstance(cell, float) else cell for cell in row] for row in rows]
    canvas = Canvas(title="Result", chart="table", columns=truth.columns, rows=rounded)
    return grade_answer(
        Answer(text="See the table.", canvases=(canvas,)), case.rubric, question=case.prompt[-1].content
    ).task


def test_the_suite_is_wide_and_raises_no_warning(suite):
    cases = [case for _, case in cases_of(suite).values()]
    tags = Counter(tag for case in cases for tag in case.tags)
    assert suite.warnings == []
    assert len(cases) >= 40
    assert tags["difficulty:easy"] >= 10
    for case in cases:
        kinds = Counter(tag.partition(":")[0] for tag in case.tags)
        assert (kinds["theme"], kinds["difficulty"]) == (1, 1), case.id


def test_the_generator_makes_the_files_that_ship(tmp_path):
    folder = ROOT / "tasks/suite"
    runpy.run_path(str(folder / "generate.py"))["generate"](tmp_path)
    made = {file.relative_to(tmp_path): file.read_bytes() for file in tmp_path.glob("*/*.csv")}
    shipped = [file for file in folder.glob("*/*.csv") if file.parent.name != "shop"]
    assert made == {file.relative_to(folder): file.read_bytes() for file in shipped}


def test_the_right_table_alone_earns_full_marks(suite):
    scores = {
        id: score(case, case.rubric.truth[case.rubric.tiers[0].matches].rows)
        for id, (_, case) in cases_of(suite).items()
    }
    assert {id: points for id, points in scores.items() if points != 100} == {}


def test_every_trap_has_its_naive_query(suite):
    tagged = {(tag, id) for id, (_, case) in cases_of(suite).items() for tag in case.tags if tag.startswith("trap:")}
    assert tagged == {(f"trap:{trap}", id) for trap, queries in NAIVE.items() for id in queries}


@pytest.mark.parametrize("trap", NAIVE)
def test_a_naive_query_loses_points(suite, suite_data, trap):
    for id, sql in NAIVE[trap].items():
        task, case = cases_of(suite)[id]
        with open_for_truth(suite_data / task.database, task.as_of) as connection:
            naive = fetch_rows(connection, sql)
        assert score(case, naive.rows) <= 50, id


# Right answers as a careful analyst words them, with the figures that support them.
CAREFUL = {
    "order-count": "There are **312** orders in total.",
    "highest-price": "The highest unit price is $279.00, for the 2-Person Tent.",
    "phone-orders-a-month": "You averaged 5.75 phone orders a month (23 orders over 4 months; March had none).",
    "order-value-overall": "Overall, the average order is $122.09 before refunds, across 312 orders.",
    "urgent-a-month": "About 6.8 urgent tickets per month: 41 in six months, with none in one of them.",
    "store-orders-in-march": "31 of the 89 March orders were placed in store.",
    "days-without-rides": "There were 6 days with no rides at all.",
    "rides-in-the-rain": "17.5% of all rides were on rainy days.",
    "seats-after-a-correction": "Active customers in Canada have 160 seats between them.",
    "idle-agents": "| Name | Team |\n|--|--|\n| Farid Haddad | Technical |\n| Ines Moreira | Accounts |",
    "months-without-signups": "| Month | Sign-ups |\n|--|--|\n| April 2025 | 0 |\n| August 2025 | 0 |",
    "tickets-by-category": "| Category | Tickets |\n|--|--|\n| Login | 122 |\n| Bug | 107 |\n| Payments | 92 |\n"
    "| Shipping | 58 |\n| Uncategorized | 41 |\n| **Total** | 420 |",
    "refund-rate": "| Channel | Orders | Refunded | Refund rate |\n|--|--|--|--|\n| Phone | 23 | 5 | 21.7% |\n"
    "| Web | 183 | 23 | 12.6% |\n| Store | 106 | 10 | 9.4% |",
    "churn-by-plan": "| Plan | Churn |\n|--|--|\n| Team | 35.3% |\n| Starter | 23.5% |\n| Business | 0% |",
    "net-cash": "| Quarter | Net cash |\n|--|--|\n| Q1 2025 | $13,842.90 |\n| Q2 2025 | $28,182.08 |\n"
    "| Q3 2025 | $45,759.74 |\n| Q4 2025 | $46,883.00 |",
    "outstanding": "Customers still owe $20,414.70.\n\n| Invoiced | Paid | Outstanding |\n|--|--|--|\n"
    "| $158,228.00 | $137,813.30 | $20,414.70 |",
    "recurring-revenue": "Current MRR is **$27,424**.",
    "rides-and-docks": "| District | Total rides | Total docks |\n|--|--|--|\n| Old Town | 17,450 | 76 |\n"
    "| Campus | 10,244 | 64 |\n| Waterfront | 7,740 | 44 |\n| (no district) | 2,014 | 18 |",
}


@pytest.mark.parametrize("id", CAREFUL)
def test_a_careful_answer_in_its_own_words_earns_full_marks(suite, id):
    _, case = cases_of(suite)[id]
    grade = grade_answer(Answer(text=CAREFUL[id]), case.rubric, question=case.prompt[-1].content)
    assert grade.task == 100, grade.summary
