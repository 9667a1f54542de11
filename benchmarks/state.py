"""What a trial's own state costs as the tables and the count of trials grow. Linux only.

Usage: python benchmarks/state.py [TRIALS]
"""

import asyncio
import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from bakeoff.tools.sandbox.pool import DatabaseState, Sandbox
from bakeoff.tools.sandbox.working_copy import decode
from bakeoff.tools.trial_database import TaskTables, new_write

COLUMNS = ["id", "customer", "status", "amount", "placed", "address"]
ORDERS = """
    SELECT i AS id, i * 7919 % 50000 AS customer, 'paid' AS status, i * 104729 % 100000 / 100 AS amount,
        TIMESTAMP '2024-01-01' + to_seconds(i * 3) AS placed, md5(i::TEXT) AS address FROM range({rows}) AS numbers(i)
"""
REFUND = "UPDATE orders SET status = 'refunded' WHERE id = $id RETURNING *"
LOG = "INSERT INTO refunds SELECT id, amount FROM orders WHERE id = $id"
SCAN = f"SELECT sum(hash({', '.join(COLUMNS)})) FROM orders"
COMPARED = {"columns": {"orders": COLUMNS, "unwritten": COLUMNS, "refunds": ["id", "amount"]}, "most": 100}


def make(path: Path, rows: int) -> None:
    with duckdb.connect(path) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute(f"CREATE TABLE orders AS {ORDERS.format(rows=rows)}")
        connection.execute(f"CREATE TABLE unwritten AS {ORDERS.format(rows=1_000_000)}")
        connection.execute("CREATE TABLE refunds (id BIGINT, amount DOUBLE)")


def worker() -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of the one worker."""
    [pid] = [
        pid for task in Path(f"/proc/{os.getpid()}/task").iterdir() for pid in (task / "children").read_text().split()
    ]
    nanoseconds = sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())
    peak = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith("VmHWM"))
    return nanoseconds / 1e9, int(peak.split()[1]) / 1024


async def measure(path: Path, rows: int, trials: int) -> None:
    sandbox = Sandbox(2048)
    tables = TaskTables(sandbox, DatabaseState(str(path), None), 60)
    spent: dict[str, list[float]] = {"calls": [], "grade": [], "scan": []}
    peaks = []
    try:
        for number in range(trials):
            order = number * 7919 % rows
            writes = [new_write(sql, {"id": order}) for sql in (REFUND, LOG)]
            marks = [worker()[0] if number else 0]
            for done, write in enumerate(writes):
                await tables.run(writes[:done], write, 60, shown=True)
            seen = await sandbox.run(tables.after(writes), f"SELECT status FROM orders WHERE id = {order}", 60)
            marks.append(worker()[0])
            changes = decode((await sandbox.run(tables.after(writes), COMPARED, 60)).text)
            marks.append(worker()[0])
            await sandbox.run(tables.database, SCAN, 60)
            marks.append(worker()[0])
            assert "refunded" in seen.text and [len(change[2]) for change in changes.values()] == [1, 1]
            for part, start, end in zip(spent.values(), marks, marks[1:], strict=False):
                part.append(end - start)
            peaks.append(worker()[1])
    finally:
        await sandbox.close()
    calls, grade, scan = (1000 * statistics.median(part) for part in spent.values())
    print(
        f"| {rows:,} | {calls:.0f} | {grade:.0f} | {scan:.1f} | {peaks[trials // 4 - 1]:.0f} MB | {peaks[-1]:.0f} MB |"
    )


def main(trials: int) -> None:
    started = time.perf_counter()
    print(f"| Rows | Three calls, ms | Grading, ms | One scan, ms | Peak after {trials // 4} | After {trials} |")
    print("|--:|--:|--:|--:|--:|--:|")
    for rows in (10_000, 1_000_000):
        with TemporaryDirectory() as folder:
            make(path := Path(folder, "shop.duckdb"), rows)
            asyncio.run(measure(path, rows, trials))
    print(f"\n{time.perf_counter() - started:.0f} s in all")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
