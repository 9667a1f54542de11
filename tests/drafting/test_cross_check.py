import pytest

from bakeoff.drafting.cross_check import open_checker
from bakeoff.drafting.drafter_prompts import Solution
from bakeoff.loading.tasks import load_tasks
from support.small_shop import write_shop

JOINED = "FROM orders o JOIN customers c ON c.id = o.customer_id"
BY_REGION = f"SELECT region, sum(amount) AS revenue {JOINED} GROUP BY region"
BY_MONTH = "SELECT {} AS month, count(*) AS orders FROM orders GROUP BY 1"
REFUNDED = "avg((status = 'refunded')::INT)"


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    [task] = load_tasks([str(write_shop(folder))], folder / "data", may_be_empty=True).tasks
    with open_checker(task, folder / "data") as checker:
        yield checker


def consensus(checker, question, *queries):
    return checker.consensus(question, [Solution(by, sql) for by, sql in zip("abc", queries, strict=False)])


@pytest.mark.parametrize(
    ("question", "kept", "other"),
    [
        ("Revenue by region?", BY_REGION, f"SELECT sum(amount) AS total_sales_value, region AS r {JOINED} GROUP BY 2"),
        ("Revenue by region?", BY_REGION, f"{BY_REGION} ORDER BY region DESC"),
        ("Revenue by region?", BY_REGION, f"SELECT region, count(*) AS n, sum(amount) AS total {JOINED} GROUP BY 1"),
        ("The top 2 regions by revenue?", f"SELECT region {JOINED} GROUP BY 1 ORDER BY sum(amount) DESC", BY_REGION),
        ("Average order?", "SELECT avg(amount) AS mean_amount FROM orders", "SELECT round(avg(amount), 2) FROM orders"),
        (
            "Orders a month?",
            BY_MONTH.format("strftime(placed_on, '%Y-%m')"),
            BY_MONTH.format("date_trunc('month', placed_on)::DATE"),
        ),
        (
            "What share of orders were refunded?",
            f"SELECT {REFUNDED} AS share FROM orders",
            f"SELECT round(100 * {REFUNDED}, 1) AS pct FROM orders",
        ),
        (
            "What share of orders were refunded?",
            f"SELECT {REFUNDED} AS share FROM orders",
            f"SELECT count(*) AS orders, {REFUNDED} AS refunded_share FROM orders",
        ),
        (
            "Which status has the most orders?",
            "SELECT mode(status) AS status FROM orders",
            "SELECT status, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
        ),
        (
            "Who are our customers?",
            "SELECT first_name || ' ' || last_name AS name FROM customers",
            "SELECT first_name, last_name FROM customers",
        ),
    ],
)
def test_one_answer_in_two_forms_agrees_and_the_leaner_more_exact_is_kept(checker, question, kept, other):
    assert consensus(checker, question, kept, other) == (kept, ("a", "b"), "")
    assert consensus(checker, question, other, kept).sql == kept


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        (
            "Revenue by region?",
            BY_REGION,
            f"SELECT region, sum(amount) AS revenue {JOINED} WHERE status = 'paid' GROUP BY 1",
        ),
        ("Revenue by region?", BY_REGION, f"{BY_REGION} HAVING region = 'North'"),
        ("Revenue for each region?", BY_REGION, "SELECT DISTINCT region FROM customers"),
        ("Revenue by region?", BY_REGION, "SELECT DISTINCT region FROM customers"),
        ("Revenue by region?", BY_REGION, f"SELECT sum(amount) AS revenue {JOINED} GROUP BY region"),
        ("Regions by revenue, highest first?", f"{BY_REGION} ORDER BY 2 DESC", f"{BY_REGION} ORDER BY 2"),
        ("Average?", "SELECT 3.5::DOUBLE AS mean", "SELECT 3.46::DOUBLE AS mean"),
        ("Average?", "SELECT 96 AS mean", "SELECT 96.28::DOUBLE AS mean"),
        (
            "List each last name and its email.",
            "SELECT last_name, email FROM customers",
            "SELECT last_name FROM customers",
        ),
    ],
)
def test_other_figures_rows_or_a_missing_asked_column_differ(checker, question, one, other):
    assert consensus(checker, question, one, other).why_not == "The results of a and b differ."
    assert consensus(checker, question, other, one).sql is None


def test_a_third_model_that_differs_is_not_outvoted_and_one_that_fails_is_left_out(checker):
    assert consensus(checker, "Orders?", "SELECT 7", "SELECT 7", "SELECT 6").sql is None
    assert consensus(checker, "Orders?", "SELECT 7", "SELECT nothing", "SELECT 7").by == ("a", "c")
    assert "b gave no query" in consensus(checker, "Orders?", "SELECT 7", None).why_not


@pytest.mark.parametrize("ending", ["GROUP BY c.id, last_name", "GROUP BY 1, 2"])
def test_an_id_that_every_model_selects_is_taken_out(checker, ending):
    question, sql = "What has each customer spent?", f"SELECT c.id, last_name, sum(amount) AS spent {JOINED} {ending}"
    truth = checker.evaluate(consensus(checker, question, sql, sql).sql, question).truth
    assert truth.columns == ("last_name", "spent")
    assert sorted(truth.rows) == [("Diaz", 11.1), ("Lee", 58.75), ("Park", 22)]


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        ("SELECT id FROM orders WHERE amount < 0", "the truth is empty"),
        ("SELECT customer_id FROM orders WHERE id > 3 GROUP BY 1 ORDER BY count(*) LIMIT 1", "cuts through a tie"),
        ("SELECT current_date - max(placed_on) AS days FROM orders", "today's date"),
        ("SELECT * FROM range(100000)", "no query that works"),
        ("SELECT current_setting('threads')", "no query that works"),
        ("DELETE FROM orders", "no query that works"),
    ],
)
def test_agreement_on_a_truth_that_would_grade_unfairly_waits(checker, sql, why):
    found = consensus(checker, "What is it?", sql, sql)
    assert found.sql is None
    assert why in found.why_not
