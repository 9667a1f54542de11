"""Loads task files and their data into Tasks, and reports all their errors at once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bakeoff.datasets.database import build_database
from bakeoff.datasets.query_result import open_for_truth
from bakeoff.datasets.records import RowReader
from bakeoff.datasets.source import DataSource
from bakeoff.domain.task import Case, Table, Task
from bakeoff.errors import InputError
from bakeoff.loading.case_lists import RawCase, listed_cases
from bakeoff.loading.cases import build_case, case_id, checks_of
from bakeoff.loading.problems import Place, Problems, existing_file
from bakeoff.loading.sources import TaskSource, find_tasks
from bakeoff.loading.sql_checker import SqlChecker
from bakeoff.loading.task_file import CaseEntry, TaskSettings
from bakeoff.loading.task_tools import build_tools, check_case_tools, warn_of_untyped_columns
from bakeoff.loading.truth_sql import TruthSql
from bakeoff.loading.truths import TruthContext, data_source
from bakeoff.loading.validation import validated


@dataclass(frozen=True)
class LoadedTasks:
    tasks: tuple[Task, ...]
    warnings: list[str]


def load_tasks(sources: Sequence[str], data_dir: Path, *, may_be_empty: bool = False) -> LoadedTasks:
    """Writes each task's tables to `data_dir / task.database`. With no sources: `tasks/`, or else the seed task."""
    problems = Problems()
    tasks = []
    for source in find_tasks(sources, problems):
        with problems.collecting_errors():
            tasks.append(_load(source, data_dir, problems, may_be_empty=may_be_empty))
    problems.raise_errors()
    return LoadedTasks(_with_unique_ids(tasks), list(dict.fromkeys(problems.warnings)))


def written_cases(path: Path) -> list[tuple[CaseEntry, Place]]:
    """A task's cases as its files have them, waiting ones too. No data is loaded."""
    top = _top_of(path, Problems())
    written = _written_cases(_settings(top, may_be_empty=True)[0], path.parent, top)
    entries = [(validated(CaseEntry, case, place), place) for case, place in written]
    top.problems.raise_errors()
    return [(entry, place) for entry, place in entries if entry]


def _load(source: TaskSource, data_dir: Path, problems: Problems, *, may_be_empty: bool) -> Task:
    folder = source.path.parent
    top = _top_of(source.path, problems)
    settings, invalid = _settings(top, may_be_empty=may_be_empty)
    task = Task(
        name=source.name,
        source=source.source,
        folder=str(folder.absolute()),
        context=settings.context.strip(),
        system_prompt=settings.system_prompt,
        as_of=settings.as_of,
        query=settings.query,
        cases=(),
    )
    database = data_dir / task.database
    files = _data_sources(settings, folder, top.at("data"))
    tables = (
        _tables(files, len(files) == len(settings.data), database, top.at("data")) if "data" not in invalid else None
    )
    task = task.model_copy(update={"tables": tables or ()})
    with ExitStack() as stack:
        sql = checker = None
        if tables is not None:
            sql = TruthSql(stack.enter_context(open_for_truth(database if tables else None, task.as_of)))
            checker = SqlChecker(database, tables, task.as_of, stack)
            checker.ignore(settings.ignore, top.at("ignore"))
        tools = tuple(build_tools(settings.tools, task, folder, checker, top.at("tools")))
        ground = TruthContext(folder, sql, task.as_of, checker, stack.enter_context(RowReader()).read)
        cases = list(_cases(settings, ground, top))
    task = task.model_copy(update={"tools": tools, "cases": tuple(case for case, _ in cases)})
    # If the data or a tool failed to load, these would only repeat that fault.
    if tables is not None and "tools" not in invalid and len(tools) == len(settings.tools):
        for case, place in cases:
            check_case_tools(case, task, place)
        warn_of_untyped_columns(task, files, database, top.at("data"))
    return task


def _top_of(path: Path, problems: Problems) -> Place:
    if path.suffix.lower() == ".jsonl":
        return Place(problems, path, {"cases": path.name})
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet", ".sqlite", ".db", ".duckdb"):
        raise InputError(
            f"{path} is not a task file. If it is data, run `bakeoff init {path}`; "
            "if it lists questions, name it under `cases:` in a task file."
        )
    top = Place.of_document(path, problems)
    if not isinstance(top.root, dict):
        raise InputError(f"{top}: a task file is a mapping with `cases:`. Start one with `bakeoff init DATA`.")
    return top


def _settings(top: Place, *, may_be_empty: bool) -> tuple[TaskSettings, set[str]]:
    """Also returns the keys that are invalid. The others are kept, so that the faults inside them are found too."""
    written: Any = top.root
    empty = may_be_empty and not written.get("cases")
    if settings := validated(TaskSettings, written | {"cases": [None]} if empty else written, top):
        return settings.model_copy(update={"cases": ()}) if empty else settings, set()
    unreported = Place(Problems(), top.path)
    kept = {"cases": [None]} | {
        key: value
        for key, value in written.items()
        if validated(TaskSettings, {"cases": [None], key: value}, unreported)
    }
    settings = TaskSettings.model_validate(kept)
    if kept["cases"] is not written.get("cases"):
        settings = settings.model_copy(update={"cases": ()})
    return settings, written.keys() - kept.keys()


def _data_sources(settings: TaskSettings, folder: Path, place: Place) -> dict[str, DataSource]:
    sources = {}
    for name, entry in settings.data.items():
        with place.at(name).about(f"table {name!r}").reporting_errors():
            sources[name] = data_source(entry, folder)
    return sources


def _tables(
    sources: Mapping[str, DataSource], all_found: bool, database: Path, place: Place
) -> tuple[Table, ...] | None:
    """None if the data could not be loaded."""
    if all_found and not sources:
        return ()
    errors = len(place.problems.errors)
    failure = None
    if all_found:
        try:
            tables, notes = build_database(sources, database)
        except InputError as error:
            failure = str(error)
        else:
            place.problems.warnings += notes
            return tables
    # Loading stops at the first fault, so each file is tried alone to find them all, each at its own line.
    for name, source in sources.items() if len(sources) > 1 or not all_found else ():
        with place.at(name).about(f"table {name!r}").reporting_errors(), TemporaryDirectory() as scratch:
            build_database({name: source}, Path(scratch) / database.name)
    if failure and len(place.problems.errors) == errors:
        place.error(failure)
    return None


def _cases(settings: TaskSettings, ground: TruthContext, top: Place) -> Iterator[tuple[Case, Place]]:
    shared = checks_of(settings)
    first: dict[str, Place] = {}
    waiting = 0
    for written, place in _written_cases(settings, ground.folder, top):
        named = written.get("id") if isinstance(written, dict) else None
        place = place.about(f"case {str(named)!r}") if isinstance(named, str) else place
        if (entry := validated(CaseEntry, written, place)) is None:
            continue
        if (earlier := first.setdefault(case_id(entry), place)) is not place:
            clash = "id" if entry.id else "prompt"
            place.at(clash).error(f"the case at {earlier} has the same {clash}. Give each case an `id` of its own.")
        if entry.waiting:
            waiting += 1
        else:
            yield build_case(entry, shared, ground, place), place
    if waiting:
        count = "1 case waits" if waiting == 1 else f"{waiting:,} cases wait"
        top.at("cases").warn(f"{count} for a truth, and will not be run. Settle that with `bakeoff review`.")


def _written_cases(settings: TaskSettings, folder: Path, top: Place) -> Iterator[RawCase]:
    for index, written in enumerate(settings.cases):
        place = top.at("cases", index)
        if not isinstance(written, str):
            yield written, place
            continue
        with place.reporting_errors():
            if not Path(written).suffix[1:].isalnum():
                raise InputError("a case is a mapping with `prompt` and `expect`, or the path of a file of cases.")
            yield from listed_cases(existing_file(folder, written), top.problems)


def _with_unique_ids(tasks: Sequence[Task]) -> tuple[Task, ...]:
    uses = Counter(case.id for task in tasks for case in task.cases)

    def unique(task: Task, case: Case) -> Case:
        return case if uses[case.id] == 1 else case.model_copy(update={"id": f"{task.name}/{case.id}"})

    renamed = tuple(task.model_copy(update={"cases": tuple(unique(task, c) for c in task.cases)}) for task in tasks)
    for name, count in Counter(case.id for task in renamed for case in task.cases).items():
        if count > 1:
            raise InputError(f"Two cases are both called {name!r} once their task's name is added. Rename one.")
    return renamed
