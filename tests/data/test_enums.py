"""An enum is compared with a string in its own order, in a truth's SQL and a model's alike."""

import json

import duckdb
import pytest

from bakeoff.datasets.query_result import run_query
from bakeoff.tools.sandbox.working_copy import Statement, WorkingCopy
from support.server import Server, query, say


@pytest.fixture
def database(tmp_path):
    with duckdb.connect(tmp_path / "tickets.duckdb") as connection:
        connection.execute("""
            CREATE TABLE tickets (n INT, p ENUM('low', 'très', 'it''s bad', 'high'), word TEXT);
            INSERT INTO tickets VALUES (1, 'low', 'low'), (2, 'très', 'très'), (3, 'it''s bad', 'a'), (4, 'high', 'b')
        """)
    return tmp_path / "tickets.duckdb"


@pytest.mark.parametrize(
    ("condition", "found"),
    [
        ("p > 'low'", [2, 3, 4]),
        ("word <> 'é' AND 'it''s bad' <= t.p", [3, 4]),
        ("p BETWEEN 'très' AND 'high'", [2, 3, 4]),
        ("p NOT BETWEEN 'low' AND 'très'", [3, 4]),
        ("greatest(p, 'très') = 'très'", [1, 2]),
        ("(SELECT max(p) FROM tickets u WHERE u.n <= t.n) > 'très'", [3, 4]),
        ("p > cast_to_type('low', p)", [2, 3, 4]),
        ("p::text > 'low'", [2]),
        ("CAST(p AS text) > 'low'", [2]),
        ("word > 'low' AND p <> 'nothing'", [2]),
    ],
)
def test_a_comparison_follows_the_enums_order_unless_it_asks_for_text(database, condition, found):
    rows = run_query(database, f"SELECT n FROM tickets t WHERE {condition} ORDER BY n").rows
    assert [n for (n,) in rows] == found


def test_a_models_query_does_too(cli, database):
    case = {"prompt": "How many tickets are above low?", "expect": {"value": 3}}

    def script(request):
        if request.step:
            return say(f"There are {json.loads(request.tool_results[-1])['rows'][0][0]} tickets.")
        return say(calls=[query("SELECT count(*) FROM tickets WHERE p > 'low'")])

    with Server(script) as server:
        board = cli.run(server, cli.write("task.yaml", {"data": {"tickets": database}, "cases": [case]}), ["m"])
    assert board["rows"][0]["task"] == 100


def test_so_does_a_tools_statement(database):
    copy = WorkingCopy(database, None, None, None, compared=False)
    sql = "SELECT 1; DELETE FROM tickets WHERE p > 'très' AND n < $most"
    with copy.after([Statement(sql, '{"most": 4}')]):
        assert copy.run(Statement("SELECT n FROM tickets WHERE p > 'low'")).fetchall() == [(2,), (4,)]
        for sql, given in (("p > $least", '{"least": "low"}'), ("? < p", '["low"]')):
            assert copy.run(Statement(f"SELECT n FROM tickets WHERE {sql}", given)).fetchall() == [(2,), (4,)]
        with pytest.raises(duckdb.BinderException, match="nowhere"):
            copy.run(Statement("SELECT nowhere FROM tickets WHERE p > 'low'"))
