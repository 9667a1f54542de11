"""Any faithful restating of a random truth passes, and any one changed cell fails or is left to a judge."""

import calendar
import random
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from bakeoff.domain.trial import Answer
from support.truths import canvas, markdown, one_tier, truth
from support.truths import grade as grade_answer

NAMES = [
    "Oslo",
    "New York",
    "York",
    "São Paulo",
    "Block 1",
    "Block 11",
    "R&D",
    "Total Care",
    "Port-au-Prince",
    "May Hill",
]
KINDS = ["Standard", "Express", "Express Plus", "Bulk"]
MONTHS = [f"{year}-{month:02}" for year in (2024, 2025) for month in range(1, 13)]
KEYS = {"site": NAMES, "service": KINDS, "month": MONTHS}
HEADERS = {
    "site": ["Site", "site_name", "Location"],
    "service": ["Service", "Tier"],
    "month": ["Month", "Period"],
    "parcels": ["Parcels", "parcel_count", "Packages", "Items handled"],
    "revenue": ["Revenue", "Total revenue (USD)", "Takings"],
    "avg_weight": ["Average weight", "mean_weight", "Typical load"],
    "on_time_pct": ["On time (%)", "Punctuality"],
}


class Table(NamedTuple):
    keys: list
    measures: list
    rows: list


@st.composite
def tables(draw):
    rng = random.Random(draw(st.integers(0, 2**32)))
    keys = rng.sample(sorted(KEYS), rng.choice([1, 1, 2]))
    measures = rng.sample(["parcels", "revenue", "avg_weight", "on_time_pct"], rng.randint(1, 3))
    named = [[value] for value in rng.sample(KEYS[keys[0]], rng.randint(2, 4))]
    if len(keys) == 2:
        inner = rng.sample(KEYS[keys[1]], rng.randint(2, 3))
        named = [[*outer, value] for outer in named for value in inner]
        named = rng.sample(named, len(named) - rng.randint(0, 1))
    make = {
        "parcels": lambda: rng.randint(1, rng.choice([9, 3000])),
        "revenue": lambda: round(rng.uniform(-2000, 90000), 2),
        "avg_weight": lambda: rng.uniform(1, 40),
        "on_time_pct": lambda: rng.uniform(10, 99),
    }
    return Table(keys, measures, [[*key, *(make[name]() for name in measures)] for key in named])


def speller(name, rng):
    """One way of writing a column's values."""
    if name == "month":
        pattern = rng.choice(["{y}-{m:02}", "{y}-{m:02}-01", "{abbr} {y}", "{full} {y}", "{m}/{y}", "{abbr} '{yy}"])
        return lambda value: pattern.format(
            y=value[:4],
            yy=value[2:4],
            m=int(value[5:]),
            abbr=calendar.month_abbr[int(value[5:])],
            full=calendar.month_name[int(value[5:])],
        )
    if name in KEYS:
        return rng.choice([str, str.upper, "**{}**".format])
    patterns = {
        "parcels": ["{}", "{:,}"],
        "revenue": ["{}", "{:,.2f}", "{:,.2f} USD"],
        "avg_weight": ["{:.1f}", "{:.3f}"],
    }
    return rng.choice([lambda value: value, *(p.format for p in patterns.get(name, ["{:.0f}%", "{:.2f}%"]))])


def shapes(keys, measures, rows, rng):
    """The same figures as a list of (title, columns, rows)."""
    count = len(keys)
    each = list(enumerate(measures, count))
    shape = rng.choice(
        ["plain", "long", "by measure", "by rows", *(["transposed"] if count == 1 else ["pivot", "titled"])]
    )
    if shape == "long":
        return [("Result", [*keys, "Metric", "Value"], [[*r[:count], m, r[at]] for r in rows for at, m in each])]
    if shape == "by measure":
        return [(m, [*keys, m], [[*row[:count], row[at]] for row in rows]) for at, m in each]
    if shape == "by rows":
        return [(f"Result {part + 1}", [*keys, *measures], rows[part::2]) for part in range(2)]
    if shape == "transposed":
        return [("Result", ["Metric", *(row[0] for row in rows)], [[m, *(row[at] for row in rows)] for at, m in each])]
    outer, inner = (list(dict.fromkeys(row[at] for row in rows)) for at in (0, count - 1))
    if shape == "titled":
        return [(value, [keys[1], *measures], [row[1:] for row in rows if row[0] == value]) for value in outer]
    if shape == "pivot":
        cells = {(row[0], row[1], at): row[at] for row in rows for at, _ in each}
        return [(m, [keys[0], *inner], [[o, *(cells.get((o, i, at)) for i in inner)] for o in outer]) for at, m in each]
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    return [("Result", [[*keys, *measures][at] for at in order], [[row[at] for at in order] for row in rows])]


def restate(table, rows, rng):
    names = [*table.keys, *table.measures]
    spellers = [speller(name, rng) for name in names]
    written = [[spell(cell) for spell, cell in zip(spellers, row, strict=True)] for row in rng.sample(rows, len(rows))]
    headers = [rng.choice(HEADERS[name]) for name in names]
    stated = shapes(headers[: len(table.keys)], headers[len(table.keys) :], written, rng)
    if rng.random() < 0.5:
        return Answer(canvases=[canvas(columns, cells, title) for title, columns, cells in stated])
    return Answer(text="\n\n".join(f"### {title}\n{markdown(columns, cells)}" for title, columns, cells in stated))


def grade(table, answer):
    return grade_answer(answer, one_tier(truth([*table.keys, *table.measures], table.rows, key=table.keys)))


@settings(max_examples=300)
@given(tables(), st.integers())
def test_a_faithful_restating_passes(table, seed):
    result = grade(table, restate(table, table.rows, random.Random(seed)))
    assert result.task == 100, result.summary


@settings(max_examples=300)
@given(tables(), st.integers())
def test_one_changed_cell_fails(table, seed):
    rng = random.Random(seed)
    rows = [list(row) for row in table.rows]
    row, at = rng.choice(rows), rng.randrange(len(rows[0]))
    if at < len(table.keys):
        row[at] = "2031-01" if table.keys[at] == "month" else "Zzyzx"
    else:
        row[at] += rng.choice([1, -1]) if isinstance(row[at], int) else rng.choice([1.5, -1.5, 1000])
    result = grade(table, restate(table, rows, rng))
    assert result.task == 0 or not result.sure


@settings(max_examples=300)
@given(
    tables(), st.integers(), st.sampled_from(["", "{a} beat {b}.", "It was {x}, not {y}.", "{a}: {y}", "{x} or {y}"])
)
def test_no_answer_is_surely_right_for_two_truths_that_exclude_each_other(table, seed, remark):
    rng = random.Random(seed)
    keys, measures = table.keys[: rng.randint(0, 2)], table.measures[: rng.randint(1, 3)]
    rows = [[*row[: len(keys)], *row[len(table.keys) :][: len(measures)]] for row in table.rows]
    rows = list({tuple(row[: len(keys)]): row for row in rows}.values())[: rng.choice([1, 9])]
    one, other = Table(keys, measures, rows), Table(keys, measures, [list(row) for row in rows])
    at = rng.randrange(len(rows[0]))
    other.rows[0][at] = (
        abs(rows[0][at]) * 1.5 // 1 + 7 if at >= len(keys) else "2031-01" if keys[at] == "month" else "Zzyzx"
    )
    columns = [*keys, *measures]
    both = [[*row, changed[at]] for row, changed in zip(rows, other.rows, strict=True)]
    text = remark.format(a=rows[0][0], b=other.rows[0][0], x=rows[0][at], y=other.rows[0][at])
    header = rng.choice([columns[at], "Other", f"{columns[at]} (new)", ""])
    stated = rng.choice(
        [
            [],
            [canvas(columns, rows)],
            [canvas([*columns, header], both)],
            [canvas(columns, rows, "First"), canvas(columns, other.rows, "Second")],
            [canvas(columns, [*rows, other.rows[0]])],
        ]
    )
    grades = [grade(each, Answer(text=text, canvases=stated)) for each in (one, other)]
    assert not all(each.sure and each.task == 100 for each in grades)


@settings(max_examples=100)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 3), st.integers(5, 7)), min_size=1, max_size=8
    ),
    st.randoms(),
)
def test_a_multiset_is_met_by_its_own_rows_and_no_others(rows, rng):
    rubric = one_tier(truth(["tag", "low", "high"], rows, key=["tag"], multiset=True))

    def score(stated):
        shuffled = [row[::-1] for row in rng.sample(stated, len(stated))]
        return grade_answer(Answer(canvases=[canvas(["High", "Low", "Tag"], shuffled)]), rubric).task

    assert score(rows) == 100
    assert score(rows[1:]) == 0
    assert score([*rows, rows[0]]) == 0
    assert score([(rows[0][0], rows[0][1] + 1, rows[0][2]), *rows[1:]]) == 0
