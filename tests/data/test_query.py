"""Truth SQL runs on the locked connection."""

import subprocess
import sys

import pytest

from bakeoff.datasets.connection import open_locked
from bakeoff.datasets.query_result import fetch_rows, open_for_truth, run_query
from bakeoff.errors import InputError

RUNAWAY = "SELECT sum(a.range * b.range) FROM range(1000000) a, range(1000000) b"


def test_results_are_plain_cells_with_their_kinds():
    result = run_query(
        None,
        "SELECT sum(1) a, 1.50 a, 0/0 c, DATE '2025-01-02' d, TIMESTAMPTZ '2025-01-02 01:00:00+02' e, [1] f, true g",
    )
    assert result.columns == ("a", "a_2", "c", "d", "e", "f", "g")
    assert result.kinds == ("integer", "number", "number", "date", "timestamp", "text", "boolean")
    assert result.rows == ((1, 1.5, None, "2025-01-02", "2025-01-01 23:00:00", "[1]", True),)


def test_as_of_stops_every_clock():
    clocks = ["current_date", "today()", "now()", "current_timestamp", "localtimestamp", "ago('0 days')"]
    clocks.append("DATE '2020-01-01' + age(DATE '2020-01-01')")
    (row,) = run_query(None, f"SELECT {', '.join(clocks)}", as_of="2020-01-15").rows
    assert {cell[:10] for cell in row} == {"2020-01-15"}


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT b FROM t", '"b" not found'),
        ("DELETE FROM t", "one SELECT statement, but found DELETE"),
        ("SELECT 1; SELECT 2", "one SELECT statement"),
        ("-- nothing", "found none"),
        ("FROM read_csv('{folder}/t.csv')", "disabled by configuration"),
    ],
)
def test_anything_but_a_read_of_the_tables_is_refused(load, tmp_path, sql, message):
    load("a\n1\n")
    with pytest.raises(InputError, match=message):
        run_query(tmp_path / "built.duckdb", sql.format(folder=tmp_path))


def test_a_database_can_be_open_twice_with_different_settings(load, tmp_path):
    load("a\n1\n")
    with open_locked(tmp_path / "built.duckdb", as_of="2020-01-01", threads=2, memory_limit="200MB") as first:
        assert run_query(tmp_path / "built.duckdb", "PIVOT t ON a USING count(*)").rows == ((1,),)
        assert first.execute("SELECT a, year(today()) FROM t").fetchall() == [(1, 2020)]


def test_a_runaway_is_refused_and_the_next_query_runs():
    with open_for_truth(None) as connection:
        with pytest.raises(InputError, match=r"past the limit of 0\.5 seconds"):
            fetch_rows(connection, RUNAWAY, seconds=0.5)
        assert fetch_rows(connection, "SELECT 1").rows == ((1,),)


def test_ctrl_c_stops_a_runaway():
    script = (
        "import signal; from bakeoff.datasets.query_result import *\n"
        "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
        "try:\n"
        f"    with open_for_truth(None) as connection: signal.alarm(1); fetch_rows(connection, {RUNAWAY!r})\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "stopped\n"
