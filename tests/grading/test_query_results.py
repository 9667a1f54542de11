"""Random results of the shapes that text-to-SQL questions have: restated they pass, and with one fault they fail."""

import random
from datetime import date, datetime, timedelta

import pytest

from bakeoff.domain.rubric import Truth
from bakeoff.domain.trial import Answer
from support.truths import canvas, one_tier
from support.truths import grade as grade_answer

PEOPLE = ["James", "Mary", "Lee", "May", "April", "Jordan", "O'Neil", "Ana María", "Young", "King", "No", "Li"]
TITLES = [
    "Total Recall",
    "Other",
    "All Stars",
    "Up",
    "1984",
    "The Mean Season",
    "Unknown",
    "Rank",
    "Top Gun",
    "10",
    "It",
]
CODES = ["A", "A+", "B-", "IN", "OR", "NA", "007", "7", "10-A", "Q1", "M", "F", "T", "N", "1.10", "1.1", "-", "+", "#3"]
PLACES = ["North", "North East", "New York", "York", "St. Louis", "USA", "12 Main St", "Apt. 4", "555-0134", "a@b.co"]


def day(rng):
    return date(2019, 1, 1) + timedelta(rng.randrange(900))


def moment(rng):
    return str(datetime(2021, 3, 1) + timedelta(seconds=rng.randrange(10**7)))


# Each family: its kind, the names that its columns go by, and how to draw a value.
FAMILIES = [
    ("text", "name first_name last_name manager T1.name", lambda rng: rng.choice(PEOPLE)),
    ("text", "title name max(title) category result", lambda rng: rng.choice(TITLES)),
    ("text", "code grade state type value rank", lambda rng: rng.choice(CODES)),
    ("text", "city address region location note", lambda rng: rng.choice(PLACES)),
    ("text", "month period", lambda rng: f"{day(rng):%Y-%m}"),
    ("text", "year season zip", lambda rng: str(rng.randint(1995, 2024))),
    ("date", "date hired_on birth_date min(day)", lambda rng: str(day(rng))),
    ("date", "month start_date", lambda rng: str(day(rng).replace(day=1))),
    ("timestamp", "created_at time last_update", moment),
    ("boolean", "active is_open paid", lambda rng: rng.random() < 0.5),
    ("integer", "id customer_id ID StuID number", lambda rng: rng.randint(1, 40)),
    ("integer", "year founded release_year max(year)", lambda rng: rng.randint(1995, 2024)),
    ("integer", "month quarter hour rank position week day", lambda rng: rng.randint(1, 4)),
    ("integer", "count count_star() n total wins num_orders orders age", lambda rng: rng.randint(0, 6)),
    ("integer", "population sum(qty) min(price) max(price) capacity", lambda rng: rng.randint(100, 10**7)),
    ("number", "price avg(price) avg_price max_price total_price amount", lambda rng: round(rng.uniform(5, 900), 2)),
    ("number", "rate ratio share pct percentage change", lambda rng: rng.choice([0.0, 1.0, 0.5, rng.random()])),
    ("number", "score avg_score score_2 weight average", lambda rng: rng.uniform(70, 72)),
    ("number", "lat balance difference loss growth_pct", lambda rng: rng.choice([-17.0, rng.uniform(-90, 90)])),
    ("number", "p_value mass gdp revenue_m", lambda rng: rng.random() * 10.0 ** rng.randint(-12, 18)),
]


def query_result(rng):
    families = rng.choices(FAMILIES, k=rng.choice([1, 1, 2, 2, 2, 3, 4, 6]))
    families += families[-1:] * (rng.random() < 0.25)
    columns = {rng.choice(names.split()): (kind, draw) for kind, names, draw in families}
    blanks = rng.choice([0, 0, 0, 0.25])
    rows = [
        [None if rng.random() < blanks else draw(rng) for _, draw in columns.values()]
        for _ in range(rng.choice([1, 1, 2, 3, 5, 12, 70]))
    ]
    rows[0] = [draw(rng) if cell is None else cell for cell, (_, draw) in zip(rows[0], columns.values(), strict=True)]
    return Truth(
        columns=list(columns),
        kinds=[kind for kind, _ in columns.values()],
        rows=rows,
        key=[name for name, (kind, _) in columns.items() if kind not in ("integer", "number")],
        multiset=True,
        sql=f"SELECT {', '.join(columns)} FROM t",
    )


def spoilt(cell):
    if isinstance(cell, bool):
        return not cell
    return 2 * abs(cell) + 17 if isinstance(cell, int | float) else "Zzyzx"


def restatings(table, rng):
    rows = [[float(f"{c:.5g}") if isinstance(c, float) and abs(c) < 1000 else c for c in row] for row in table.rows]
    rng.shuffle(rows)
    yield "right", rows, 100
    yield "invented row", [*rows, [spoilt(cell) for cell in rows[0]]], 0
    row, at = rng.choice([(row, at) for row in rows for at, cell in enumerate(row) if cell is not None])
    row[at] = spoilt(row[at])
    yield "changed cell", rows, 0


def graded(seed):
    rng = random.Random(seed)
    table = query_result(rng)
    headers = [name.replace("_", " ").title() for name in reversed(table.columns)]
    for kind, rows, score in restatings(table, rng):
        answer = Answer(text="See the table.", canvases=[canvas(headers, [row[::-1] for row in rows])])
        grade = grade_answer(answer, one_tier(table), question="List them.")
        yield grade.sure, grade.task == score, (seed, kind, table.columns, table.rows[:5], rows[-5:], grade.summary)


@pytest.mark.parametrize("first", range(0, 600, 150))
def test_a_sure_grade_passes_a_restated_result_and_fails_one_with_a_fault(first):
    results = [result for seed in range(first, first + 150) for result in graded(seed)]
    assert [details for sure, right, details in results if sure and not right] == []
    # A changed key may be another spelling, which only a judge can tell, so fewer faults are sure.
    for kind, share in {"right": 0.97, "invented row": 0.85, "changed cell": 0.33}.items():
        assert sum(sure for sure, _, details in results if details[1] == kind) >= share * 150
    assert sum(right for _, right, _ in results) >= 0.99 * len(results)
