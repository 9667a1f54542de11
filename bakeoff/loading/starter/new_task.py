"""Makes tasks/NAME from files, or from a PostgreSQL server. The folder appears whole or not at all."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bakeoff.datasets.connection import interruptible, open_locked
from bakeoff.datasets.database import build_database
from bakeoff.datasets.decoding import reporting_file_errors
from bakeoff.datasets.foreign_keys import ForeignKey, declared_keys
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.profile import TableProfile, profile_table
from bakeoff.datasets.query_result import fetch_rows
from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError
from bakeoff.loading.problems import Place
from bakeoff.loading.starter.generator.generate import ENOUGH_CASES, generate_cases
from bakeoff.loading.starter.gold_sheet import GoldSheet, map_gold, read_gold
from bakeoff.loading.starter.table_names import name_tables
from bakeoff.loading.starter.task_text import CASES_FILE, StarterCase, cases_text, row_count, task_text
from bakeoff.loading.starter.traces import Traces

TASKS = Path("tasks")

_ANALYST = "You are a data analyst. Answer from the tables, and give exact figures."
_EVERY_ROW = "Use every row, whatever its status, unless the question narrows them. Leave empty values out of averages."
# DuckDB sorts an enum in its own order, as PostgreSQL does, but compares it with a bare string as text.
_ENUMS = (
    "To compare an ENUM column by its order, write `priority > cast_to_type('low', priority)`, not `priority > 'low'`."
)
_FEW = "the cases that this data allows are too few to tell close models apart. Add more with `bakeoff draft`."
_PRIVATE = "the task holds what your users wrote and what they were told. Read it before you commit it or run it."
_SECONDS_A_LOGGED_QUERY = 10


@dataclass(frozen=True)
class _TaskData:
    sources: Mapping[str, DataSource]
    home: Path  # where paths in the task file start
    titles: Mapping[str, str]
    keys: Sequence[ForeignKey]
    notes: Sequence[str]
    origin: str = ""
    as_of: str | None = None


@dataclass(frozen=True)
class NewTask:
    path: Path
    tables: Sequence[TableProfile]
    questions: Sequence[StarterCase]
    notes: Sequence[str]


def start_from_files(
    files: Sequence[DataSource], name: str | None, questions: Path | None, traces: Traces | None = None
) -> NewTask:
    """The task points at the files where they are. With `traces`, there need be none."""
    target = _free_folder(name or (table_name(files[0].file.stem).replace("_", "-") if files else "traces"))
    gold = read_gold(questions) if questions else []
    notes: list[str] = []
    sources = name_tables(files, notes)
    titles = {table: _title(table, source) for table, source in sources.items()}
    data = _TaskData(sources, target, titles, list(declared_keys(sources)), notes)
    with _temporary_folder(target) as draft:
        return _write(draft, target, data, [], gold, traces)


def start_from_server(
    url: str, tables: list[str], name: str | None, questions: Path | None, traces: Traces | None = None
) -> NewTask:
    if not find_spec("psycopg"):
        raise InputError("PostgreSQL needs an extra. In your clone of bakeoff, run: uv tool install '.[postgres]'")
    from bakeoff.loading.starter.from_postgres import take_snapshot

    target = _free_folder(name or table_name(tables[0] if tables else "").replace("_", "-"))
    gold = read_gold(questions) if questions else []
    with _temporary_folder(target) as draft:
        snapshot = take_snapshot(url, tables, gold, draft)
        origin = f"Its data and truth files are a snapshot of the PostgreSQL database {snapshot.database}."
        data = _TaskData(snapshot.sources, draft, snapshot.titles, snapshot.keys, snapshot.notes, origin, snapshot.day)
        return _write(draft, target, data, snapshot.questions, [], traces)


def _write(
    draft: Path,
    target: Path,
    data: _TaskData,
    given: Sequence[StarterCase],
    unchecked: GoldSheet,
    traces: Traces | None,
) -> NewTask:
    database = draft.with_name("data.duckdb")
    tables, notes = build_database(data.sources, database)
    if tables and not any(table.rows for table in tables):
        raise InputError(f"There is nothing to ask about: {', '.join(data.sources)} has no rows.")
    context = [(traces and traces.system_prompt) or (_ANALYST if tables else "")]
    with interruptible(open_locked(database, as_of=None, threads=os.cpu_count() or 1, memory_limit=None)) as connection:

        def check(question: StarterCase, _: Place) -> StarterCase:
            fetch_rows(connection, question.sql or "")
            return question

        def runs(sql: str) -> bool:
            with suppress(InputError):
                return bool(fetch_rows(connection, sql, _SECONDS_A_LOGGED_QUERY).rows)
            return False

        profiles = [profile_table(connection, table) for table in tables]
        questions = [*given, *map_gold(unchecked, check)]
        if traces:
            questions += [logged.as_case(runs) for logged in traces.questions]
            notes += [*traces.notes, _PRIVATE]
        elif not questions:
            questions, links = generate_cases(connection, profiles, data.titles, data.keys)
            questions = questions or [row_count(profiles)]
            context += [_EVERY_ROW, *(f"{link}." for link in links)]
            notes += [_FEW] * (len(questions) < ENOUGH_CASES)
    context += [_ENUMS] * any(column.type.startswith("ENUM") for table in tables for column in table.columns)
    settings = {table: _settings(source, data.home) for table, source in data.sources.items()}
    text = task_text(context=context, data=settings, tables=profiles, origin=data.origin, as_of=data.as_of)
    (draft / "task.yaml").write_text(text, encoding="utf-8")
    (draft / CASES_FILE).write_text(cases_text(questions), encoding="utf-8")
    return NewTask(target / "task.yaml", profiles, questions, [*data.notes, *notes])


def _title(table: str, source: DataSource) -> str:
    """A table's name is in lower case, and its origin may still show where the words begin."""
    return next(
        (name for name in (source.table, source.sheet, source.file.stem) if name and table_name(name) == table), table
    )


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
def _temporary_folder(target: Path) -> Iterator[Path]:
    """A failure leaves no tasks/ behind, since that folder changes what `run` does by default."""
    home = TASKS if TASKS.is_dir() else Path()
    with reporting_file_errors(target), TemporaryDirectory(prefix=".init-", dir=home) as scratch:
        draft = Path(scratch, "task")
        draft.mkdir()
        yield draft
        TASKS.mkdir(exist_ok=True)
        draft.rename(target)
