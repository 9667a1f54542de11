"""A column's type comes from every cell, and nothing is retyped in silence."""

import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bakeoff.datasets.column_parsers import MISSING
from bakeoff.errors import InputError

UNCHANGED = object()
# Cells, then the type and values that they must load as, then words that a note must have.
COLUMNS = [
    (["1", "-2", ""], "BIGINT", [1, -2, None], ""),
    (["1.0", "12.0", "9007199254740993.0"], "BIGINT", [1, 12, 9007199254740993], ""),
    (["1", "1.6", "1.5e3"], "DOUBLE", [1, 1.6, 1500], ""),
    (["007", "12", "300"], "VARCHAR", UNCHANGED, ""),
    (["12345678901234567890", "1", "2"], "VARCHAR", UNCHANGED, ""),
    (["+15551234567", "+4930123456", "+1 555 123 456"], "VARCHAR", UNCHANGED, ""),
    (["12E3", "1E5", "7E1"], "VARCHAR", UNCHANGED, ""),
    (["1.2.10", "1.3.1", "2.1.12"], "VARCHAR", UNCHANGED, ""),
    (["1,234,567", "12", "1,000"], "BIGINT", [1234567, 12, 1000], ""),
    (["1,23,456.5", "1'234.25", "1\u00a0234"], "DOUBLE", [123456.5, 1234.25, 1234], ""),
    (["1.234,5", "1 000", "-0,25"], "DOUBLE", [1234.5, 1000, -0.25], "decimal comma"),
    (["$1,200.50", "-$3", "($4.25)"], "DOUBLE", [1200.5, -3, -4.25], "is in $"),
    (["12,50 €", "−1.000,00 €", "3"], "DOUBLE", [12.5, -1000, 3], "is in €"),
    (["EUR 5", "EUR -6", "7-"], "BIGINT", [5, -6, -7], "is in EUR"),
    (["$5", "€6", "$7"], "VARCHAR", UNCHANGED, "written in different ways"),
    (["12.5%", "0", "-3 %"], "DOUBLE", [12.5, 0, -3], "12% is 12"),
    (["12%", "0.5", "7%"], "VARCHAR", UNCHANGED, "written in different ways"),
    (["1.5", "NA", "#DIV/0!"], "DOUBLE", [1.5, None, None], "'#DIV/0!', 'NA', read as empty"),
    (["1.5", ".", "-"], "DOUBLE", [1.5, None, None], "read as empty"),
    (["EU", "NA", "NULL"], "VARCHAR", ["EU", "NA", None], "'NULL', read as empty"),
    (["1", "2", "about 3"], "VARCHAR", UNCHANGED, "is text, because it has 'about 3'"),
    (["\t", "NA", "\t"], "VARCHAR", [None, "NA", None], ""),
    (["yes", "no", "yes"], "VARCHAR", UNCHANGED, ""),
    (["TRUE", "false", ""], "BOOLEAN", [True, False, None], ""),
    (["09:30:00", "23:59:59", ""], "TIME", ["09:30:00", "23:59:59", None], ""),
    (["2025-04", "2025-05", "2025-06"], "VARCHAR", UNCHANGED, ""),
    (["31/1/2024", "01.02.2024", "2024-03-04"], "DATE", ["2024-01-31", "2024-02-01", "2024-03-04"], ""),
    (["1/31/24", "2/1/99", "n/a"], "DATE", ["2024-01-31", "1999-02-01", None], "two-digit years"),
    (["01/01/2024", "02/02/2024", ""], "DATE", ["2024-01-01", "2024-02-02", None], ""),
    (["3-Mar-24", "Sept 1st, 2024", "Friday, 5 JULY 2024"], "DATE", ["2024-03-03", "2024-09-01", "2024-07-05"], "two"),
    (["2024-02-31", "2024-01-01", "2024-01-02"], "VARCHAR", UNCHANGED, "because it has '2024-02-31'"),
    (
        ["1/13/2024 12:05 AM", "1/2/2024 1:05:09pm", "1/2/2024"],
        "TIMESTAMP",
        ["2024-01-13 00:05:00", "2024-01-02 13:05:09", "2024-01-02 00:00:00"],
        "",
    ),
    (
        ["2024-01-01T00:30:00.25+02:00", "2024-01-01T10:00Z", "2024-01-01 10:00:00 -0330"],
        "TIMESTAMP",
        ["2023-12-31 22:30:00.250000", "2024-01-01 10:00:00", "2024-01-01 13:30:00"],
        "stored in UTC",
    ),
]


def column(cells, separator=","):
    return f"x{separator}row\n" + "".join(f'"{cell}"{separator}{row}\n' for row, cell in enumerate(cells))


@pytest.mark.parametrize(("cells", "type_name", "values", "note"), COLUMNS, ids=[case[0][0] for case in COLUMNS])
def test_a_column_loads_as(load, cells, type_name, values, note):
    table = load(column(cells))
    assert (table.types[0], table.values) == (type_name, cells if values is UNCHANGED else values)
    assert note in table.notes if note else not table.notes


def test_every_spelling_of_missing_is_found_far_down(load):
    spellings = [spelling.upper() for spelling in MISSING if spelling]
    table = load(column(["5"] * 300 + spellings + ["5"], ";"))
    assert (table.types[0], table.values) == ("BIGINT", [5] * 300 + [None] * len(spellings) + [5])


def test_one_odd_cell_far_down_changes_the_whole_column(load):
    late = {"1.6": 1.6, "007": "007", "1,234,567": 1234567, "NA": None, "oops": "oops", "1e-2": 0.01}
    rows = [[f"c{position}" for position in range(len(late))], *[["5"] * len(late)] * 3000, [*late], ["5"] * len(late)]
    table = load("\n".join("\t".join(row) for row in rows))
    assert table.types == ["DOUBLE", "VARCHAR", "BIGINT", "BIGINT", "VARCHAR", "DOUBLE"]
    assert table.rows[-2] == tuple(late.values())


@pytest.mark.parametrize(
    ("cells", "setting", "readings"),
    [
        (["01/02/2024", "03/04/2024"], "date_order", {"day-first": "2024-02-01", "month-first": "2024-01-02"}),
        (["24-01-15", "24-02-20"], "date_order", {"day-first": "2015-01-24", "year-first": "2024-01-15"}),
        (["1.234", "12"], "decimal", {".": 1.234, ",": 1234}),
        (["24-01-15"], "date_order", {"day-first": "2015-01-24", "year-first": "2024-01-15"}),
        (["1,000", "12"], "decimal", {".": 1000, ",": 1}),
    ],
)
def test_an_ambiguous_column_is_refused_until_a_setting_settles_it(load, cells, setting, readings):
    with pytest.raises(InputError, match=rf"t\.csv: column 'x' is ambiguous: '{cells[0]}' could be .* `{setting}: "):
        load(column(cells, ";"))
    for choice, value in readings.items():
        assert load(column(cells, ";"), **{setting: choice}).values[0] == value


def test_a_first_mark_far_down_is_still_ambiguous(load):
    with pytest.raises(InputError, match="'€1,250' could be"):
        load(column(["€5"] * 300 + ["€1,250"], ";"))


def test_the_rest_of_the_file_settles_an_ambiguous_column_with_a_note(load):
    table = load("due;paid;n;price\n01/02/2024;25/03/2024;1.234;2,5\n")
    assert table.rows == [("2024-02-01", "2024-03-25", 1234, 2.5)]
    assert "like column 'paid'" in table.notes
    assert "like column 'price'" in table.notes
    table = load('a,b\n1.234,"1,234"\n')
    assert table.rows == [(1.234, 1234)]
    assert "as is usual in such a file" in table.notes


def test_types_replace_the_inferred_ones(load):
    types = {"ZIP": "text", "code": "integer", "serial": "date", "compact": "date", "ok": "boolean", "none": "number"}
    table = load("zip,code,serial,compact,ok,none\n10001,007,45322,20240131,Yes,\n", types=types)
    assert table.rows == [("10001", 7, "2024-01-31", "2024-01-31", True, None)]
    assert table.types == ["VARCHAR", "BIGINT", "DATE", "DATE", "BOOLEAN", "DOUBLE"]
    assert "types: {ordered_on: date}" in load("ordered_on\n45322\n").notes


@pytest.mark.parametrize(
    ("cells", "chosen", "message"),
    [
        (["25/03/2024", "03/25/2024"], {}, "dates in both orders: '25/03/2024' and '03/25/2024'"),
        (["03/25/2024"], {"date_order": "day-first"}, "can't be read with `date_order: day-first`"),
        (["1", "1.6"], {"types": {"x": "integer"}}, "can't be of type integer: it has '1.6'"),
        (["1"], {"types": {"rows": "text"}}, "Did you mean 'row'"),
    ],
)
def test_what_no_reading_fits_is_refused(load, cells, chosen, message):
    with pytest.raises(InputError, match=message):
        load(column(cells), **chosen)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    days=st.lists(st.dates(datetime.date(1969, 1, 1), datetime.date(2068, 1, 1)), min_size=8, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    dressed=st.sampled_from(["{}", "£{}", "{} €"]),
    spelled=st.sampled_from(["%d/%m/%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]),
)
def test_any_spelling_gives_back_the_values(load, cents, days, marks, dressed, spelled):
    rows = [(amount / 100, day) for amount, day in zip(cents, days, strict=False)]
    lines = [f"{dressed.format(f'{n:,.2f}'.translate(str.maketrans(',.', marks)))};{day:{spelled}}" for n, day in rows]
    table = load("\n".join(["amount;day", *lines]), date_order="day-first")
    assert table.rows == [(amount, day.isoformat()) for amount, day in rows]


def test_the_accounting_dash_is_zero_and_a_bare_one_is_empty(load):
    table = load("a;b\n $1,200.50 ;1.200,50 €\n $-   ; -   € \n-;-\n")
    assert table.rows == [(1200.5, 1200.5), (0, 0), (None, None)]


def test_times_as_phones_and_browsers_write_them(load):
    table = load("k;at\na;Mar 3, 2025 at 9:05\u202fPM\nb;Mar 4, 2025, 9:05\u202fAM\n")
    assert table.rows == [("a", "2025-03-03 21:05:00"), ("b", "2025-03-04 09:05:00")]
