"""A task's tables as plain CSV files, so that a pipeline reads exactly the data that a model queries."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from urllib.parse import quote

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier, literal
from bakeoff.domain.task import Task
from bakeoff.errors import InputError


@contextmanager
def shared_folder() -> Iterator[Path]:
    """A folder outside the run, which holds the truth. A service run by another user can enter it, given its path."""
    with TemporaryDirectory(prefix="bakeoff-data-", ignore_cleanup_errors=True) as parent:
        folder = Path(parent, token_hex(16))
        folder.mkdir()
        folder.parent.chmod(0o711)
        yield folder


def export_tables(task: Task, data_dir: Path, shared: Path) -> dict[str, str]:
    """Writes the files, and returns their paths by table name."""
    folder = shared / task.name
    files = {table.name: folder / f"{quote(table.name, safe=' ')}.csv" for table in task.tables}
    if files:
        try:
            folder.mkdir()
            _write(data_dir / task.database, files)
        except (duckdb.Error, OSError) as error:
            raise InputError(
                f"The tables could not be written to {folder}: {error}. Set TMPDIR to a folder with room."
            ) from error
    return {name: str(path) for name, path in files.items()}


def _write(database: Path, files: dict[str, Path]) -> None:
    with duckdb.connect(config=OFFLINE) as connection:
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        connection.execute(f"ATTACH {literal(str(database))} AS data (READ_ONLY)")
        for name, path in files.items():
            connection.execute(f"COPY data.main.{identifier(name)} TO {literal(str(path))} (FORMAT csv, HEADER)")
            path.chmod(0o444)  # every trial reads the same file
