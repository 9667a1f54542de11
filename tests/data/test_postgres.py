"""`bakeoff init` on a real PostgreSQL server."""

import csv
import time

import psycopg
import pytest

from bakeoff.datasets.query_result import run_query
from bakeoff.loading.tasks import load_tasks

SCHEMA = r"""
    CREATE TYPE mood AS ENUM ('glad', 'sad');
    CREATE TABLE orders (id int, zip text, amount numeric(9,2), at timestamptz);
    INSERT INTO orders VALUES (1, '10001', 10.50, '2025-01-31 23:30+00'), (2, '10001', 2, '2025-02-01 00:30+00'),
        (3, '', NULL, NULL), (4, NULL, 1, '2025-02-02 00:00+00');
    CREATE TABLE elsewhere AS SELECT 1 AS n;
    CREATE TABLE nothing (n int);
    CREATE TABLE live AS SELECT 1 AS n;
    CREATE SCHEMA sales;
    CREATE VIEW sales."Big Orders" AS SELECT id FROM orders WHERE amount > 5;
    CREATE TABLE kinds (
        "a ""b"" 5%" text, small smallint, free numeric, odd numeric(5,1), cash money, ratio float8, ok boolean,
        day date, span interval, code char(4), feeling mood, doc jsonb, list int[], words text[], net inet
    );
    INSERT INTO kinds VALUES (E'NULL', 1, 1.125, 'NaN', 1234.5, 0.1, true, '2025-03-04',
        '1 mon 2 days 03:00', 'ab', 'sad', '{"a": 1}', '{1,2}', '{"x,y",NULL}', '10.0.0.1');
    INSERT INTO kinds ("a ""b"" 5%") VALUES (E'two\r\n"lines",\\ é'), (NULL);
"""


@pytest.fixture(scope="module")
def admin(postgres):
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(SCHEMA)
        yield connection


def questions(cli, **sql_by_id):
    with (cli.folder / "gold.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "question", "sql"], *([id, f"{id}?", sql] for id, sql in sql_by_id.items())])
    return "--questions", "gold.csv"


def loaded(cli):
    (task,) = load_tasks([str(cli.folder / "tasks")], cli.folder / "built").tasks
    return task, {case.id: next(iter(case.rubric.truth.values())).rows for case in task.cases}


def test_tables_are_copied_and_gold_sql_runs_in_its_own_dialect(cli, postgres, admin):
    gold = questions(
        cli,
        monthly="SELECT to_char(at, 'YYYY-MM') AS month, sum(amount) FROM orders WHERE id <> 3 GROUP BY 1 ORDER BY 1;",
        zips="SELECT zip, count(*) FROM orders WHERE zip LIKE '1%' GROUP BY 1 -- digits, but text",
        halved="SELECT max(id) / 3 AS n, 1234.5::money AS cash FROM orders",
        absent="SELECT n FROM elsewhere",
    )
    done = cli("init", postgres.url, "--tables", "ORDERS, sales.Big Orders,nothing", *gold)
    task, truths = loaded(cli)
    assert truths == {
        "monthly": (("2025-01", 10.5), ("2025-02", 3)),  # in UTC, as models see it, though the server is in Tokyo
        "zips": (("10001", 2),),
        "halved": ((1, 1234.5),),
        "absent": ((1,),),
    }
    assert {table.name: table.rows for table in task.tables} == {"orders": 4, "big_orders": 1, "nothing": 0}
    assert run_query(cli.folder / "built" / task.database, "SELECT zip FROM orders").rows[2:] == (("",), (None,))
    assert task.as_of
    assert done.stderr.count("which models won't have") == 1
    assert "gold.csv:5: its SQL reads public.elsewhere" in done.stderr
    assert (cli.folder / "tasks/orders/truth/monthly.csv").read_text() == "month,sum\n2025-01,10.5\n2025-02,3.0\n"
    written = b"".join(path.read_bytes() for path in cli.folder.rglob("*") if path.is_file())
    assert postgres.password.encode() not in written + done.stdout.encode() + done.stderr.encode()


def test_types_are_kept_or_the_change_is_named(cli, postgres, admin):
    cli.env["PGPASSWORD"] = postgres.password
    done = cli("init", postgres.url.replace(f":{postgres.password}", ""), "--tables", "kinds,orders")
    task, truths = loaded(cli)
    assert [column.type for column in task.tables[0].columns] == [
        *("VARCHAR", "SMALLINT", "DECIMAL(38,3)", "DOUBLE", "DECIMAL(38,2)", "DOUBLE", "BOOLEAN", "DATE", "INTERVAL"),
        *("VARCHAR", "ENUM('glad', 'sad')", "JSON", "INTEGER[]", "VARCHAR[]", "VARCHAR"),
    ]
    rows = run_query(cli.folder / "built" / task.database, "SELECT * REPLACE (span::text AS span) FROM kinds").rows
    assert rows[0] == (
        *("NULL", 1, 1.125, None, 1234.5, 0.1, True, "2025-03-04", "1 month 2 days 03:00:00", "ab", "sad"),
        *('{"a": 1}', "[1, 2]", '["x,y", null]', "10.0.0.1/32"),
    )
    assert [row[0] for row in rows[1:]] == ['two\r\n"lines",\\ é', None]
    assert "'odd' (numeric(5,1)) is copied as DOUBLE" in done.stderr
    assert "'net' (inet) is copied as VARCHAR" in done.stderr
    assert ((13.5,),) in truths.values()


def test_enums_keep_their_order_and_arrays_their_depth(cli, postgres, admin):
    admin.execute("""
        CREATE TYPE level AS ENUM ('low', 'it''s fine', 'high');
        CREATE DOMAIN urgency AS level;
        CREATE DOMAIN pair AS int[];
        CREATE TABLE tickets (n int, p urgency, seen level[], grid pair, ragged int[], days date[], nets inet[]);
        INSERT INTO tickets VALUES (1, 'high', '{low,high}', '{{1,2},{3,NULL}}', '{1}', '{2025-01-02}', '{10.0.0.1}'),
            (2, 'low', NULL, '{}', '{{1},{2}}', '{"0044-03-15 BC"}', NULL),
            (3, 'it''s fine', '{}', NULL, NULL, NULL, NULL)
    """)
    done = cli("init", postgres.url, "--tables", "tickets")
    task, _ = loaded(cli)

    def column(sql):
        return [row[0] for row in run_query(cli.folder / "built" / task.database, sql).rows]

    assert column("SELECT n FROM tickets ORDER BY p") == [2, 3, 1]
    assert column("SELECT n FROM tickets WHERE p > 'low'") == [1, 3]
    assert column("SELECT list_max(seen) FROM tickets") == ["high", None, None]
    assert column("SELECT grid FROM tickets") == ["[[1, 2], [3, null]]", "[]", None]
    assert column("SELECT ragged FROM tickets") == ["[1]", "[[1],[2]]", None]
    assert "0044-03-15" in column("SELECT days::text FROM tickets")[1]
    assert "'ragged' (integer[]) is copied as JSON" in done.stderr
    assert "'nets' (inet[]) is copied as VARCHAR[]" in done.stderr
    data = cli.folder / "tasks/tickets/data"
    assert (data.stat().st_mode & 0o777, (data / ".gitignore").read_text().split()[-1]) == (0o700, "*")


def test_gold_sql_cannot_write_and_every_failing_row_is_named(cli, postgres, admin):
    gold = questions(
        cli,
        deletes="WITH gone AS (DELETE FROM orders RETURNING id) SELECT count(*) FROM gone",
        fine="SELECT 1",
        script="SELECT 1; COMMIT; DELETE FROM orders",
        typo="SELECT amont FROM orders",
    )
    message = cli("init", postgres.url, "--tables", "orders", *gold, exit=2).stderr
    assert [f"gold.csv:{line}" in message for line in (2, 3, 4, 5)] == [True, False, True, True]
    assert 'column "amont" does not exist' in message
    assert admin.execute("SELECT count(*) FROM orders").fetchone() == (4,)
    assert [path.name for path in cli.folder.iterdir()] == ["gold.csv"]


def test_a_row_added_meanwhile_is_in_neither_the_data_nor_the_truth(cli, postgres, admin):
    gold = questions(cli, waits="SELECT 1 FROM pg_advisory_xact_lock(1)", count="SELECT count(*) FROM live")
    admin.execute("SELECT pg_advisory_lock(1)")
    with cli.start("init", postgres.url, "--tables", "live", *gold) as process:
        while process.poll() is None and not admin.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
            time.sleep(0.05)
        admin.execute("INSERT INTO live VALUES (2)")
        admin.execute("SELECT pg_advisory_unlock(1)")
        assert "Wrote" in process.communicate(timeout=120)[0]
    task, truths = loaded(cli)
    assert (task.tables[0].rows, truths["count"]) == (1, ((1,),))


@pytest.mark.parametrize(
    ("scheme", "password", "tables", "message"),
    [
        ("postgresql", "wrong-pass", "orders", "password authentication failed"),
        ("postgresql", "wrong-pass%zz", "orders", "URL can't be read"),
        ("mysql", "wrong-pass", "orders", "one postgresql:// URL"),
        ("postgres", None, "order", "Did you mean 'orders'"),
        ("postgresql+psycopg", None, "", "Name the tables to copy with --tables. The database has elsewhere, kinds"),
    ],
)
def test_a_refusal_names_the_cause_and_never_the_password(cli, postgres, admin, scheme, password, tables, message):
    password = password or postgres.password
    done = cli("init", f"{scheme}://postgres:{password}@127.0.0.1:{postgres.port}/postgres", "--tables", tables, exit=2)
    assert message in done.stderr
    assert password[:10] not in done.stdout + done.stderr
    assert not list(cli.folder.iterdir())


def test_a_declared_key_is_a_join(cli, postgres, admin):
    admin.execute("""
        CREATE TABLE "Staff" (id int PRIMARY KEY, name text);
        CREATE TABLE visits (id int, seen_by int REFERENCES "Staff");
        INSERT INTO "Staff" VALUES (1, 'Ana'), (2, 'Bo');
        INSERT INTO visits VALUES (1, 1), (2, 1), (3, 2)
    """)
    cli("init", postgres.url, "--tables", "visits,staff")
    assert "visits.seen_by refers to staff.id" in loaded(cli)[0].context
