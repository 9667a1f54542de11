"""Takes a task's data and truth from a PostgreSQL server."""

from dataclasses import dataclass, replace
from pathlib import Path

from bakeoff.datasets.formats import table_name
from bakeoff.datasets.postgres.gold import run_gold
from bakeoff.datasets.postgres.session import read_only_transaction, tables_read
from bakeoff.datasets.postgres.snapshot import copy_table, find_tables
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.truth_files import save_truth
from bakeoff.loading.problems import Place
from bakeoff.loading.starter.gold import Gold, work_through
from bakeoff.loading.starter.names import unused_name
from bakeoff.loading.starter.questions import Question


@dataclass(frozen=True)
class Snapshot:
    database: str
    day: str
    sources: dict[str, DataSource]
    questions: list[Question]
    notes: list[str]


def take_snapshot(url: str, names: list[str], gold: Gold, folder: Path) -> Snapshot:
    """Writes data/ and truth/ in `folder`, from one transaction, so that the truth is true of the data."""
    notes: list[str] = []
    sources: dict[str, DataSource] = {}
    stems: list[str] = []
    used: list[tuple[Place, set[str]]] = []

    def save(question: Question, place: Place) -> Question:
        result, read = run_gold(connection, question.sql or "")
        used.append((place, read))
        stems.append(unused_name(table_name(question.id)[:80], stems))
        path = save_truth(result, folder / "truth", stems[-1])
        return replace(question, file=path.relative_to(folder).as_posix())

    with read_only_transaction(url) as connection:
        ((database, today),) = connection.execute("SELECT current_database(), current_date").fetchall()
        tables = find_tables(connection, names)
        questions = work_through(gold, save)  # first, since a typing error should not cost a long copy
        (folder / "data").mkdir()
        copied: set[str] = set()
        for table in tables:
            shares_name = sum(table_name(other.name) == table_name(table.name) for other in tables) > 1
            name = unused_name(table_name(f"{table.schema} {table.name}" if shares_name else table.name), sources)
            sources[name] = DataSource(file=folder / "data" / f"{name}.parquet")
            notes += copy_table(connection, table, sources[name].file)
            copied |= tables_read(connection, f"SELECT * FROM {table.sql}")
    for place, read in used:
        if absent := ", ".join(sorted(read - copied)):
            notes.append(f"{place}: its SQL reads {absent}, which models won't have. Add it to --tables.")
    return Snapshot(database, today.isoformat(), sources, questions, notes)
