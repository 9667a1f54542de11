"""Takes a task's data and truth from a PostgreSQL server."""

from dataclasses import dataclass, replace
from pathlib import Path

from bakeoff.datasets.foreign_keys import ForeignKey
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.postgres.gold import run_gold, save_truth
from bakeoff.datasets.postgres.snapshot import copy_table, find_tables, foreign_keys
from bakeoff.datasets.postgres.transaction import read_only_transaction, tables_read
from bakeoff.datasets.source import DataSource
from bakeoff.loading.problems import Place
from bakeoff.loading.starter.gold_sheet import GoldSheet, map_gold
from bakeoff.loading.starter.table_names import unused_name
from bakeoff.loading.starter.task_text import StarterCase


@dataclass(frozen=True)
class Snapshot:
    database: str
    day: str
    sources: dict[str, DataSource]
    questions: list[StarterCase]
    notes: list[str]
    titles: dict[str, str]  # each table's name on the server
    keys: list[ForeignKey]


def take_snapshot(url: str, names: list[str], gold: GoldSheet, folder: Path) -> Snapshot:
    """Writes data/ and truth/ in `folder`, from one transaction, so that the truth is true of the data."""
    notes: list[str] = []
    sources: dict[str, DataSource] = {}
    stems: list[str] = []
    used: list[tuple[Place, set[str]]] = []

    def save(question: StarterCase, place: Place) -> StarterCase:
        result, read = run_gold(connection, question.sql or "")
        used.append((place, read))
        stems.append(unused_name(table_name(question.id)[:80], stems))
        path = save_truth(result, folder / "truth", stems[-1])
        return replace(question, file=path.relative_to(folder).as_posix())

    with read_only_transaction(url) as connection:
        ((database, today),) = connection.execute("SELECT current_database(), current_date").fetchall()
        tables = find_tables(connection, names)
        questions = map_gold(gold, save)  # first, since a typing error should not cost a long copy
        (folder / "data").mkdir(mode=0o700)
        (folder / "data" / ".gitignore").write_text(
            "# A copy of the server's tables. Delete this file to commit them.\n*\n"
        )
        copied: set[str] = set()
        for table in tables:
            shares_name = sum(table_name(other.name) == table_name(table.name) for other in tables) > 1
            name = unused_name(table_name(f"{table.schema} {table.name}" if shares_name else table.name), sources)
            file, changes = copy_table(connection, table, folder / "data" / f"{name}.parquet")
            sources[name] = DataSource(file=file)
            notes += changes
            copied |= tables_read(connection, f"SELECT * FROM {table.sql}")
        keys = foreign_keys(connection, {table.oid: name for table, name in zip(tables, sources, strict=True)})
    titles = {name: table.name for table, name in zip(tables, sources, strict=True)}
    for place, read in used:
        if absent := ", ".join(sorted(read - copied)):
            notes.append(f"{place}: its SQL reads {absent}, which models won't have. Add it to --tables.")
    return Snapshot(database, today.isoformat(), sources, questions, notes, titles, keys)
