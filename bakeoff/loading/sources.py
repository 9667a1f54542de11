"""Finds the task files that TASK arguments mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bakeoff.errors import InputError
from bakeoff.loading.builtin import SEED_TASK, builtin_tasks
from bakeoff.loading.problems import Problems, suggest

DEFAULT_FOLDER = Path("tasks")

_YAML = (".yaml", ".yml")
# JSON beside a task file is often its data, so a JSON file is a task only if it shows a task's key.
_MARKS = {".json": b'"cases"', ".jsonl": b'"rubrics"'}
_SNIFFED_BYTES = 1_000_000
# YAML beside a task file may be its list of cases.
_CASE_LIST = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\n]*+|---)*+(?:-\s|\[)")


@dataclass(frozen=True)
class TaskSource:
    path: Path
    name: str
    source: str  # what loads it again


def default_source() -> str:
    """What is run when no task is named."""
    if DEFAULT_FOLDER.is_dir():
        return f"{DEFAULT_FOLDER}/"
    return next((str(file) for file in sorted(Path().glob("task.*")) if _is_task_file(file)), SEED_TASK)


def find_tasks(arguments: Sequence[str], problems: Problems) -> list[TaskSource]:
    if not arguments:
        arguments = [default_source()]
    found: dict[Path, TaskSource] = {}
    taken: set[str] = set()
    for argument in arguments:
        with problems.collecting_errors():
            for path, source in _files_meant(argument):
                if path.resolve() not in found:
                    found[path.resolve()] = TaskSource(path, _unused_name(path, taken), source)
    return list(found.values())


def _files_meant(argument: str) -> list[tuple[Path, str]]:
    path, builtin = Path(argument), builtin_tasks()
    try:
        files = [path] if path.is_file() else _files_in(path) if path.is_dir() else []
    except OSError as error:
        raise InputError(f"{argument}: {error.strerror}.") from None
    if files:
        return [(file, str(file.absolute())) for file in files]
    if argument in builtin:
        return [(file, file.parent.name) for file in builtin[argument]]
    if path.is_dir():
        raise InputError(f"{path} holds no task file (*.yaml, or */task.yaml). Start one with `bakeoff init DATA`.")
    beside = [str(file) for file in path.parent.glob("*") if file.suffix in (*_YAML, *_MARKS) or file.is_dir()]
    raise InputError(f"{argument} is no task file, folder or built-in task. {suggest(argument, [*builtin, *beside])}")


def _files_in(folder: Path) -> list[Path]:
    own = [file for file in sorted(folder.iterdir()) if _is_task_file(file)]
    return own + [file for file in sorted(folder.glob("[!.]*/task.*")) if _is_task_file(file)]


def _is_task_file(file: Path) -> bool:
    suffix = file.suffix.lower()
    if file.name.startswith(".") or file.stem == "bakeoff" or not file.is_file():
        return False
    if suffix in _MARKS and file.stem != "task":
        with file.open("rb") as stream:
            start = stream.read(_SNIFFED_BYTES)
        return _MARKS[suffix] in start and b'"prompt"' in start and b'"$schema"' not in start
    if suffix in _YAML and file.stem != "task":
        with file.open("rb") as stream:
            return not _CASE_LIST.match(stream.read(_SNIFFED_BYTES))
    return suffix in (*_YAML, *_MARKS)


def _unused_name(path: Path, taken: set[str]) -> str:
    stem = path.resolve().parent.name if path.stem == "task" else path.stem
    name = base = re.sub(r"[^\w-]+", "-", stem).strip("-")[:60] or "task"
    count = 1
    while name.casefold() in taken:
        count += 1
        name = f"{base}-{count}"
    taken.add(name.casefold())
    return name
