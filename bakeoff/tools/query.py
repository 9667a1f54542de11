"""The query tool."""

from collections.abc import Iterable

from bakeoff.domain.task import Task
from bakeoff.tools.tool import Arguments, Environment, Output, Tool, failure
from bakeoff.tools.trial_database import TaskTables

MAX_SQL = 100_000
_BASE_MEMORY_MB = 512
_BYTES_A_CELL = 32  # room to sort, join or group a large table whole


def memory_for(tasks: Iterable[Task]) -> int:
    """Megabytes that one query may use. It follows from the data alone, so it is the same on every machine."""
    cells = max((sum(table.rows * len(table.columns) for table in task.tables) for task in tasks), default=0)
    return _BASE_MEMORY_MB + cells * _BYTES_A_CELL // 2**20


def query_tool(tables: TaskTables, about_tables: str = "") -> Tool:
    sandbox = tables.sandbox

    async def run(arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
        sql = arguments.get("sql")
        if not isinstance(sql, str) or not sql.strip():
            return failure('query needs the argument "sql", a string, as in {"sql": "SELECT 1"}.')
        if len(sql) > MAX_SQL:
            return failure(f"The SQL is over {MAX_SQL:,} characters. Write a shorter query.")
        limit = min(tables.timeout, seconds_left)
        status, text, seconds = await sandbox.run(tables.after(environment.writes), sql, limit)
        if status == "rows":
            return Output(text, seconds)
        stopped = {
            "time": f"The query was stopped after {limit:.3g} s. Write one that does less work.",
            "memory": f"The query ran out of memory ({sandbox.memory_mb} MB). Write one that holds less at once.",
            "crash": "The database could not run this query. Write it another way.",
        }
        return failure(stopped.get(status, text), seconds)

    return Tool(
        name="query",
        description=f"Run one read-only DuckDB SQL statement and get its rows.\n{about_tables}".strip(),
        parameters={
            "type": "object",
            "properties": {"sql": {"type": "string", "description": "The SQL statement."}},
            "required": ["sql"],
        },
        run=run,
    )
