"""What every peer is given: the seed task's data, the two tools and the command line."""

import json
import sys
from pathlib import Path

import duckdb

URL, TRIALS, CONCURRENCY = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
SYSTEM = "Answer from the table evaluations. Use query, then attach_canvas."
PROMPT = "evaluation trends over time"

_data = Path(__file__).parents[2] / "tasks/evaluation-trends/evaluations.csv"
_database = duckdb.connect(config={"threads": 1})
_database.execute("CREATE TABLE evaluations AS FROM read_csv(?)", [str(_data)])


async def query(sql: str) -> str:
    """Run one SQL statement.

    Args:
        sql: The statement.
    """
    return json.dumps(_database.execute(sql).fetchall(), default=str)


async def attach_canvas(title: str, chart: str, columns: list[str], rows: list[list[str]]) -> str:
    """Add a table to the answer.

    Args:
        title: Its title.
        chart: table, line or bar.
        columns: Its headers.
        rows: Its cells.
    """
    return "Attached."


def report(seconds):
    """Prints what the peer says that a trial took, in the shape of bakeoff's leaderboard."""
    assert len(seconds) == TRIALS, f"{len(seconds)} of {TRIALS} trials finished"
    print(json.dumps({"rows": [{"seconds": sum(seconds) / TRIALS}]}))
