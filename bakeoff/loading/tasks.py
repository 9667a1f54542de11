"""Task files become Tasks, with their data loaded and every fault reported at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bakeoff.datasets.database import build_database
from bakeoff.datasets.query import open_for_truth
from bakeoff.domain.task import Case, McpServer, PythonFunction, Table, Task
from bakeoff.errors import InputError
from bakeoff.loading.case_lists import Written, listed_cases
from bakeoff.loading.cases import build_case, case_id, checks_of
from bakeoff.loading.problems import Place, Problems, existing_file
from bakeoff.loading.sources import TaskSource, find_tasks
from bakeoff.loading.task_file import CaseEntry, TaskSettings, ToolEntry
from bakeoff.loading.truth_sql import TruthSql
from bakeoff.loading.truths import Ground, located
from bakeoff.loading.validation import validated


@dataclass(frozen=True)
class Loaded:
    tasks: tuple[Task, ...]
    warnings: list[str]


def load_tasks(sources: Sequence[str], data_dir: Path) -> Loaded:
    """Writes each task's tables to `data_dir / task.database`. With no sources: `tasks/`, or else the seed task."""
    problems = Problems()
    tasks = []
    for source in find_tasks(sources, problems):
        with problems.gathering():
            tasks.append(_load(source, data_dir, problems))
    problems.raise_errors()
    return Loaded(_with_unique_ids(tasks), list(dict.fromkeys(problems.warnings)))


def _load(source: TaskSource, data_dir: Path, problems: Problems) -> Task:
    folder = source.path.parent
    top = _top_of(source.path, problems)
    settings, sound = _settings(top)
    task = Task(
        name=source.name,
        source=source.source,
        folder=str(folder.absolute()),
        context=settings.context.strip(),
        system_prompt=settings.system_prompt,
        as_of=settings.as_of,
        tools=tuple(_tools(settings.tools, folder, top.at("tools"))),
        cases=(),
    )
    database = data_dir / task.database
    tables = _tables(settings, folder, database, top.at("data")) if sound else None
    with ExitStack() as stack:
        sql = None
        if tables is not None:
            sql = TruthSql(stack.enter_context(open_for_truth(database if tables else None, task.as_of)))
        cases = tuple(_cases(settings, Ground(folder, sql, task.as_of), top))
    return task.model_copy(update={"tables": tables or (), "cases": cases})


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


def _settings(top: Place) -> tuple[TaskSettings, bool]:
    """With a fault in one key, the others are kept so that their faults are found too; False if `data` is lost."""
    if settings := validated(TaskSettings, top.root, top):
        return settings, True
    written: Any = top.root
    unheard = Place(Problems(), top.path)
    kept = {"cases": [None]} | {
        key: value for key, value in written.items() if validated(TaskSettings, {"cases": [None], key: value}, unheard)
    }
    settings = TaskSettings.model_validate(kept)
    if kept["cases"] is not written.get("cases"):
        settings = settings.model_copy(update={"cases": ()})
    return settings, "data" in kept


def _tables(settings: TaskSettings, folder: Path, database: Path, place: Place) -> tuple[Table, ...] | None:
    """None if the data could not be loaded."""
    if not settings.data:
        return ()
    sources = {}
    for name, entry in settings.data.items():
        with place.at(name).about(f"table {name!r}").pinning():
            sources[name] = located(entry, folder)
    errors = len(place.problems.errors)
    failure = None
    if len(sources) == len(settings.data):
        try:
            tables, notes = build_database(sources, database)
        except InputError as error:
            failure = str(error)
        else:
            place.problems.warnings += notes
            return tables
    # Loading stops at the first fault, so each file is tried alone to find them all, each at its own line.
    for name, source in sources.items() if len(settings.data) > 1 else ():
        with place.at(name).about(f"table {name!r}").pinning(), TemporaryDirectory() as scratch:
            build_database({name: source}, Path(scratch) / database.name)
    if failure and len(place.problems.errors) == errors:
        place.error(failure)
    return None


def _tools(entries: Sequence[ToolEntry], folder: Path, place: Place) -> Iterator[McpServer | PythonFunction]:
    for index, entry in enumerate(entries):
        if entry.function is None:
            yield McpServer(command=entry.command, url=entry.url, env=entry.env, headers_env=entry.headers_env)
            continue
        file, _, function = entry.function.replace("\\", "/").rpartition(":")
        with place.at(index).pinning():
            if not (file.endswith(".py") and function.isidentifier()):
                raise InputError(f"{entry.function!r} names no function. Write it as file.py:function.")
            existing_file(folder, file)
            yield PythonFunction(file=file, function=function)


def _cases(settings: TaskSettings, ground: Ground, top: Place) -> Iterator[Case]:
    shared = checks_of(settings)
    first: dict[str, Place] = {}
    for written, place in _written_cases(settings, ground.folder, top):
        named = written.get("id") if isinstance(written, dict) else None
        place = place.about(f"case {str(named)!r}") if isinstance(named, str) else place
        if (entry := validated(CaseEntry, written, place)) is None:
            continue
        if (earlier := first.setdefault(case_id(entry), place)) is not place:
            clash = "id" if entry.id else "prompt"
            place.at(clash).error(f"the case at {earlier} has the same {clash}. Give each case an `id` of its own.")
        yield build_case(entry, shared, ground, place)


def _written_cases(settings: TaskSettings, folder: Path, top: Place) -> Iterator[Written]:
    for index, written in enumerate(settings.cases):
        place = top.at("cases", index)
        if not isinstance(written, str):
            yield written, place
            continue
        with place.pinning():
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
