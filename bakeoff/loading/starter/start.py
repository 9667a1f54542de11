"""Makes tasks/NAME from files, or from a PostgreSQL server. The folder appears whole or not at all."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bakeoff.datasets.database import build_database
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.profile import TableProfile, profile_table
from bakeoff.datasets.query import fetch_rows, open_for_truth
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.text import reading
from bakeoff.errors import InputError
from bakeoff.loading.problems import Place
from bakeoff.loading.starter.gold import Gold, read_gold, work_through
from bakeoff.loading.starter.names import name_tables
from bakeoff.loading.starter.questions import Question, draw_questions, example_question
from bakeoff.loading.starter.task_text import task_text

TASKS = Path("tasks")


@dataclass(frozen=True)
class Started:
    path: Path
    tables: Sequence[TableProfile]
    questions: Sequence[Question]
    notes: Sequence[str]


def start_from_files(files: Sequence[DataSource], name: str | None, questions: Path | None) -> Started:
    """The task points at the files where they are."""
    target = _free_folder(name or table_name(files[0].file.stem).replace("_", "-"))
    gold = read_gold(questions) if questions else []
    notes: list[str] = []
    sources = name_tables(files, notes)
    with _drafting(target) as draft:
        data = {table: _settings(source, target) for table, source in sources.items()}
        started = _write(draft, target, sources, data, unchecked=gold)
    return replace(started, notes=[*notes, *started.notes])


def start_from_server(url: str, tables: list[str], name: str | None, questions: Path | None) -> Started:
    if not find_spec("psycopg"):
        raise InputError("PostgreSQL needs an extra. In your clone of bakeoff, run: uv tool install '.[postgres]'")
    from bakeoff.loading.starter.server import take_snapshot

    target = _free_folder(name or table_name(tables[0] if tables else "").replace("_", "-"))
    gold = read_gold(questions) if questions else []
    with _drafting(target) as draft:
        snapshot = take_snapshot(url, tables, gold, draft)
        data = {table: _settings(source, draft) for table, source in snapshot.sources.items()}
        origin = f"Its data and truth files are a snapshot of the PostgreSQL database {snapshot.database}.\n"
        started = _write(draft, target, snapshot.sources, data, snapshot.questions, origin=origin, as_of=snapshot.day)
    return replace(started, notes=snapshot.notes)


def _write(
    draft: Path,
    target: Path,
    sources: Mapping[str, DataSource],
    data: Mapping[str, Mapping[str, str]],
    questions: Sequence[Question] = (),
    *,
    unchecked: Gold | None = None,
    origin: str = "",
    as_of: str | None = None,
) -> Started:
    database = draft.with_name("data.duckdb")
    tables, notes = build_database(sources, database)
    if not any(table.rows for table in tables):
        raise InputError(f"There is nothing to ask about: {', '.join(sources)} has no rows.")
    with open_for_truth(database) as connection:

        def check(question: Question, _: Place) -> Question:
            fetch_rows(connection, question.sql or "")
            return question

        profiles = [profile_table(connection, table) for table in tables]
        questions = questions or work_through(unchecked or [], check) or draw_questions(connection, profiles)
        example = example_question(connection, profiles)
    heading = (
        f"A task started by `bakeoff init`, and yours to edit.\n{origin}"
        "  bakeoff check              shows the tables and each truth, and spends nothing\n"
        "  bakeoff run --models A,B   asks each model every case"
    )
    text = task_text(heading=heading, data=data, tables=profiles, questions=questions, example=example, as_of=as_of)
    (draft / "task.yaml").write_text(text, encoding="utf-8")
    return Started(target / "task.yaml", profiles, questions, notes)


def _settings(source: DataSource, folder: Path) -> dict[str, str]:
    file = source.file.parent.resolve() / source.file.name
    try:
        path = Path(os.path.relpath(file, folder.resolve()))
    except ValueError:  # on another Windows drive
        path = file
    return {**source.model_dump(mode="json", exclude_defaults=True), "file": path.as_posix()}


def _free_folder(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"--name {name!r}: use only letters, digits, dots, dashes and underscores.")
    if os.path.lexists(TASKS / name):
        raise InputError(f"{TASKS / name} is already there, and init overwrites nothing. Give another --name.")
    return TASKS / name


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """A failure leaves no tasks/ behind, since that folder changes what `run` does by default."""
    home = TASKS if TASKS.is_dir() else Path()
    with reading(target), TemporaryDirectory(prefix=".init-", dir=home) as scratch:
        draft = Path(scratch, "task")
        draft.mkdir()
        yield draft
        TASKS.mkdir(exist_ok=True)
        draft.rename(target)
