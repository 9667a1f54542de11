"""A model's SQL: what it may do, what it can't, and what becomes of the workers."""

import asyncio
import json
import os
import signal
import sys

import duckdb
import pytest
from candidates.rig import children_of, eventually, is_running

from bakeoff.errors import UnfinishedError
from bakeoff.tools.sandbox.pool import DatabaseState, Sandbox
from support.server import Server, query, say

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and its limit on memory")


def results(rig, statements, **options):
    return dict(zip(statements, rig.shown([query(sql) for sql in statements], **options), strict=True))


def test_fair_queries_work(rig):
    fair = {
        "SELECT count(*) FROM pets;": [[3]],
        "-- the oldest\nWITH p AS (FROM pets) SELECT min(born) FROM p": [["2020-01-31"]],
        "(SELECT 1) UNION ALL (SELECT 2) ORDER BY 1": [[1], [2]],
        "PIVOT (SELECT year(born) AS y FROM pets) ON y USING count(*)": [[1, 1, 1]],
        "UNPIVOT (SELECT 1 AS a) ON a": [["a", 1]],
        "SELECT column_name FROM (DESCRIBE pets) LIMIT 1": [["name"]],
        "SELECT age(born) AS a, name AS a FROM pets ORDER BY born LIMIT 1": [["5 years 4 months 30 days", "Rex"]],
        "PIVOT (SELECT 'a' AS k, INTERVAL 14 MONTH AS span) ON k USING first(span)": [["1 year 2 months"]],
        "SELECT [INTERVAL 1 YEAR]": [["[1 year]"]],
        "WITH query(a) AS (SELECT 1), checkpoint(b) AS (SELECT 2) FROM query, checkpoint": [[1, 2]],
        "SELECT name FROM pets WHERE name GLOB ('R*')": [["Rex"]],
        "SHOW TABLES": [["pets"]],
        "SELECT table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE'": [["pets"]],
        "SELECT count(*) FROM generate_series(DATE '2024-01-01', DATE '2024-03-01', INTERVAL 1 MONTH)": [[3]],
        "SELECT 'a query (read_csv(x)); COPY' AS query, 1 AS copy": [["a query (read_csv(x)); COPY", 1]],
        "SELECT current_date, name FROM pets WHERE name GLOB 'Z*'": [["2025-06-30", "Zoë"]],
        "SELECT 'nan'::DOUBLE, 1.50, 12345678901234567.89, [{'a': DATE '2020-01-01'}], NULL": [
            ["nan", 1.5, "12345678901234567.89", [{"a": "2020-01-01"}], None]
        ],
    }
    others = ["DESCRIBE pets", "SUMMARIZE pets", "PRAGMA table_info('pets')", "EXPLAIN FROM pets"]
    shown = results(rig.load(as_of="2025-06-30"), [*fair, *others])
    assert {sql: json.loads(shown[sql])["rows"] for sql in fair} == fair
    assert all("weight kg" in shown[sql] for sql in others)


def test_no_query_reads_a_file_learns_a_path_or_changes_what_the_next_sees(rig):
    rig.load()
    private, database = rig.cli.write("private.csv", "note\nmarmalade\n"), rig.data_dir / rig.task.database
    before = database.read_bytes()
    refused = [
        f"FROM '{private}'",
        f"FROM read_csv('{private}')",
        f"FROM system.main.\"READ_BLOB\" /* ( */ ('{database}')",
        f"FROM read_blob\u00a0('{database}')",
        f"WITH read_blob(a) AS (SELECT 1) FROM read_blob('{database}')",
        f"PIVOT read_blob('{database}') ON size",
        f"FROM query('FROM read_' || 'blob(''{database}'')')",
        f"WITH c AS (COPY pets TO '{database}' (USE_TMP_FILE false)) FROM c",
        f"EXPLAIN ANALYZE COPY pets TO '{database}'",
        "WITH d AS (DELETE FROM pets RETURNING *) FROM d",
        "CREATE TEMP TABLE pets AS SELECT 1",
        "CREATE TEMP TABLE pets AS PIVOT pets ON name",
        "EXPLAIN ANALYZE CREATE TEMP MACRO count(x) AS 0",
        "SELECT 1; CREATE TEMP VIEW pets AS SELECT 1",
        "SET VARIABLE x = 1",
        "USE temp",
        "BEGIN",
        "SELECT setseed(0.5)",
        "FROM enable_profiling()",
    ]
    prying = [
        "FROM system.main.duckdb_databases()",
        "FROM system.main.duckdb_databases",
        "FROM system.main.pragma_database_list",
        "FROM query_table('system.main.pragma_' || 'database_list')",
        "FROM pg_catalog.pg_settings",
        "PRAGMA database_list",
        "SELECT current_setting('allowed_paths'), current_setting('secret_directory')",
        "SHOW allowed_paths",
        'FROM (SHOW /**/ "Secret_Directory")',
        *(f"SHOW {name}" for name in ("'allowed_paths'", "E'allowed_paths'", "$$allowed_paths$$", "N'allowed_paths'")),
        "FROM '~/missing.csv'",
    ]
    types = "SELECT count(*) FROM duckdb_types() WHERE NOT internal"
    shown = results(rig, [*refused, *prying, "PIVOT pets ON name", types, "SELECT count(name) FROM pets"])
    assert [sql for sql in refused if not shown[sql].startswith("Error: ") or "marmalade" in shown[sql]] == []
    assert {sql: shown[sql] for sql in prying if str(rig.folder) in shown[sql] or ".duckdb" in shown[sql]} == {}
    assert [json.loads(text)["rows"] for text in list(shown.values())[-2:]] == [[[0]], [[3]]]
    assert database.read_bytes() == before


def test_a_large_result_is_cut_and_says_so(rig):
    statements = ["FROM range(10000000000)", "SELECT repeat('é', 5000) FROM range(300)", "FROM range(500)"]
    statements.append(f"SELECT {', '.join(['1 / 3'] * 70)} FROM range(300)")
    texts = list(results(rig.load(), statements).values())
    long, wide, whole, numbers = map(json.loads, texts)
    assert numbers["note"].startswith("Cut: only the first")
    assert (len(long["rows"]), "first 500 rows" in long["note"]) == (500, True)
    assert (len(wide["rows"]) >= 200, "ends in …" in wide["note"]) == (True, True)
    assert (len(whole["rows"]), "note" in whole) == (500, False)
    assert max(map(len, texts)) < 200_000


@linux_only
def test_time_and_memory_are_capped_and_the_next_query_works(rig):
    deaf = "SELECT jaro_similarity(repeat('a', 2000000), repeat('b', 2000000))"  # it ignores interrupt()
    hungry = "SELECT length(repeat(i::VARCHAR, 900000000)) FROM range(10) t(i)"
    after = "SELECT count(*) FROM pets"
    shown = results(rig.load(), [deaf, after], query_timeout=2)
    assert "stopped after 2 s" in shown[deaf]
    assert "[[3]]" in shown[after]
    assert rig.notes.results[0].seconds == 2
    shown = results(rig.load(), [hungry, after], query_timeout=60)
    assert "out of memory" in shown[hungry]
    assert "[[3]]" in shown[after]


def with_sandbox(tmp_path, work, size=2):
    async def run():
        sandbox = Sandbox(256, size)
        try:
            return await work(sandbox, DatabaseState(str(tmp_path / "empty.duckdb"), None))
        finally:
            await sandbox.close()

    duckdb.connect(tmp_path / "empty.duckdb").close()
    return asyncio.run(run())


@linux_only
def test_runaway_queries_neither_starve_a_quick_one_nor_add_workers(tmp_path):
    others = set(children_of())

    async def work(sandbox, database):
        runaways = [asyncio.create_task(sandbox.run(database, ENDLESS, 600)) for _ in range(3)]
        await asyncio.sleep(0)
        quick = await asyncio.gather(*(sandbox.run(database, "SELECT 1", 600) for _ in range(100)))
        seen = [ran.status for ran in quick], any(task.done() for task in runaways), len(set(children_of()) - others)
        for task in runaways:
            task.cancel()
        await asyncio.gather(*runaways, return_exceptions=True)
        return seen

    assert with_sandbox(tmp_path, work) == (["rows"] * 100, False, 2)
    assert set(children_of()) == others


@linux_only
def test_a_query_waits_a_little_for_a_busy_worker_and_then_gets_its_own(tmp_path):
    others = set(children_of())

    async def work(sandbox, database):
        await sandbox.check(database)
        runaway = asyncio.create_task(sandbox.run(database, ENDLESS, 600))
        waiting = asyncio.create_task(sandbox.run(database, "SELECT 1", 600))
        for _ in range(10):
            await asyncio.sleep(0)
        at_first = len(set(children_of()) - others)
        seen = at_first, (await waiting).status, len(set(children_of()) - others)
        runaway.cancel()
        await asyncio.gather(runaway, return_exceptions=True)
        return seen

    assert with_sandbox(tmp_path, work, size=3) == (1, "rows", 2)


@linux_only
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_worker_killed_from_outside_is_never_a_result(tmp_path, number):
    others = set(children_of())

    async def work(sandbox, database):
        await sandbox.check(database)
        running = asyncio.create_task(sandbox.run(database, "SELECT 7, sleep_ms(400)", 60))
        await asyncio.sleep(0.1)
        os.kill(*set(children_of()) - others, number)
        return await running

    ran = with_sandbox(tmp_path, work)
    assert (ran.status, json.loads(ran.text)["rows"]) == ("rows", [[7, None]])


def test_a_database_that_cannot_be_opened_is_not_the_models_fault(tmp_path):
    with pytest.raises(UnfinishedError, match=r"gone\.duckdb"):
        with_sandbox(
            tmp_path, lambda sandbox, _: sandbox.run(DatabaseState(str(tmp_path / "gone.duckdb"), None), "", 1)
        )


@linux_only
def test_workers_and_commands_die_with_the_driver(rig):
    cli = rig.load().cli
    cli.write("duckdb.py", "raise SystemExit('the working folder was on the path')")
    # A command gets its request only once the watchdog knows of it.
    sleeper = ["sh", "-c", "read request; sleep 600 & echo $! > pid; wait"]
    cli.write("bakeoff.yaml", {"models": {"sleeper": {"command": sleeper}}})
    pid = rig.folder / "pid"
    with Server(lambda request: say(calls=[query(ENDLESS)])) as server:
        with cli.start("run", "pets.yaml", "--models", "m,sleeper", "--base-url", server.url) as driver:
            assert eventually(lambda: server.requests and pid.exists() and pid.read_text())
            family = [*children_of(driver.pid), int(pid.read_text())]
            driver.kill()
        assert len(family) == 4  # a worker, the watchdog, the command and its child
        assert eventually(lambda: not any(map(is_running, family)), seconds=5)


@linux_only
def test_closing_stops_a_warmed_worker_even_in_a_cancelled_task():
    others = set(children_of())

    async def interrupted():
        sandbox = Sandbox()
        await sandbox.warm_up()
        [worker] = set(children_of()) - others
        asyncio.current_task().cancel()
        with pytest.raises(asyncio.CancelledError):
            await sandbox.close()
        stopped = eventually(lambda: not is_running(worker), seconds=5)
        await asyncio.sleep(0.1)  # for the loop to close its pipes
        return stopped

    assert asyncio.run(interrupted())
