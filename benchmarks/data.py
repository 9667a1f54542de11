"""What loading a large CSV costs, beside DuckDB's own guessing reader on the same file.

Usage: python benchmarks/data.py [ROWS]
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.database import build_database
from bakeoff.datasets.source import DataSource

ORDERS = """
    SELECT i AS id, TIMESTAMP '2024-01-01' + to_seconds(i * 3) AS ordered_at, i * 7919 % 50000 AS customer_id,
        ['Web', 'Store', 'Phone'][i % 3 + 1] AS channel, i % 9 + 1 AS quantity, i * 104729 % 100000 / 100 AS amount
    FROM range({rows}) AS numbers(i)
"""


def write_orders(file: Path, rows: int) -> None:
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.execute(f"COPY ({ORDERS.format(rows=rows)}) TO {literal(str(file))}")


def load_with_bakeoff(file: Path, rows: int) -> None:
    (table,), _ = build_database({"orders": DataSource(file=file)}, file.with_name("bakeoff.duckdb"))
    assert table.rows == rows


def load_with_duckdb(file: Path, rows: int) -> None:
    with duckdb.connect(file.with_name(f"plain-{rows}.duckdb")) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute(f"CREATE TABLE orders AS FROM read_csv({literal(str(file))}, sample_size = -1)")


def timed(job: Callable[[Path, int], None], file: Path, rows: int) -> tuple[float, float]:
    start = time.process_time()
    job(file, rows)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(job: Callable[[Path, int], None], file: Path, rows: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes, in a process of its own."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(timed, job, file, rows).result()


def main(largest: int) -> None:
    print(f"{'rows':>12} {'file MB':>8} {'CPU s':>7} {'peak MB':>8} {'DuckDB CPU s':>13} {'ratio':>6}")
    with TemporaryDirectory() as folder:
        file = Path(folder, "orders.csv")
        for rows in (100, largest // 10, largest):
            measure(write_orders, file, rows)
            seconds, peak = measure(load_with_bakeoff, file, rows)
            plain, _ = measure(load_with_duckdb, file, rows)
            size = file.stat().st_size / 1e6
            print(f"{rows:12,} {size:8.0f} {seconds:7.2f} {peak:8.0f} {plain:13.2f} {seconds / plain:6.1f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000_000)
