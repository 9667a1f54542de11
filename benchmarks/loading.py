"""CPU time to load a task, against running its truth SQL alone, at 500 and 5,000 cases."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bakeoff.datasets.query_result import open_for_truth
from bakeoff.loading.tasks import load_tasks

ORDERS = Path(__file__).parents[1] / "tasks/suite/shop/orders.csv"


def measure(cases: int, folder: Path) -> tuple[float, float]:
    """Seconds to load, and seconds for the queries alone. One query in five has a LIMIT, whose ties are looked for."""
    queries = [
        f"SELECT channel, count(*) AS n FROM orders WHERE id + {n} > 1100 GROUP BY 1 ORDER BY 2 DESC"
        + ("" if n % 5 else " LIMIT 2")
        for n in range(cases)
    ]
    file = folder / "task.yaml"
    lines = [f"  - prompt: Question {n}\n    expect: {sql}\n" for n, sql in enumerate(queries)]
    file.write_text(f"data:\n  orders: {ORDERS}\ncases:\n{''.join(lines)}")
    start = time.process_time()
    [task] = load_tasks([str(file)], folder).tasks
    loaded = time.process_time()
    with open_for_truth(folder / task.database) as connection:
        for sql in queries:
            connection.execute(sql).fetchall()
    return loaded - start, time.process_time() - loaded


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(10, Path(scratch))  # imports and validators are paid for once
        seconds = {cases: measure(cases, Path(scratch)) for cases in (500, 5000)}
    for cases, (loading, queries) in seconds.items():
        print(f"{cases:>5} cases: {loading:.1f} s, {loading / queries:.1f} times the queries alone")
    print(f"Ten times the cases take {seconds[5000][0] / seconds[500][0]:.1f} times as long.")
