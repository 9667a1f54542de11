"""A task's tables as plain CSV files, so that a pipeline reads exactly the data that a model queries."""

from pathlib import Path
from urllib.parse import quote

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier, literal
from bakeoff.domain.task import Task
from bakeoff.errors import InputError


def export_tables(task: Task, data_dir: Path) -> dict[str, str]:
    """Each table's file. One that was written before a resume is kept."""
    folder = data_dir / f"{task.name}.tables"
    files = {table.name: folder / f"{quote(table.name, safe=' ')}.csv" for table in task.tables}
    if missing := {name: path for name, path in files.items() if not path.exists()}:
        try:
            folder.mkdir(exist_ok=True)
            _write(data_dir / task.database, missing)
        except (duckdb.Error, OSError) as error:
            raise InputError(f"The tables could not be written to {folder}: {error}") from error
    return {name: str(path) for name, path in files.items()}


def _write(database: Path, files: dict[str, Path]) -> None:
    with duckdb.connect(config=OFFLINE) as connection:
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        connection.execute(f"ATTACH {literal(str(database))} AS data (READ_ONLY)")
        for name, path in files.items():
            partial = path.with_suffix(".part")
            connection.execute(f"COPY data.main.{identifier(name)} TO {literal(str(partial))} (FORMAT csv, HEADER)")
            partial.chmod(0o444)  # every trial reads the same file
            partial.replace(path)
