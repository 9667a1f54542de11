"""Compares a stored run's tasks with their files as they are now."""

from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bakeoff.domain.base import digest
from bakeoff.domain.run import StoredCase, TaskEntry
from bakeoff.domain.task import Task
from bakeoff.errors import InputError
from bakeoff.loading.builtin import builtin_tasks
from bakeoff.loading.tasks import load_tasks

_SEEN_PARTS = {
    "context": "context",
    "system_prompt": "system prompt",
    "as_of": "as_of",
    "tools": "tools",
    "query": "`query`",
}


def task_entries(tasks: Sequence[Task]) -> dict[str, tuple[TaskEntry, ...] | tuple[StoredCase, ...]]:
    """The manifest's `tasks` and `cases`."""
    entries = tuple(
        TaskEntry(
            name=task.name,
            fingerprint=task.fingerprint,
            data_fingerprint=task.data_fingerprint,
            rubric_fingerprint=digest({case.id: case.rubric.model_dump(mode="json") for case in task.cases}),
        )
        for task in tasks
    )
    listed = StoredCase.model_fields.keys() - {"task"}
    cases = tuple(
        StoredCase(task=task.name, **{key: getattr(case, key) for key in listed})
        for task in tasks
        for case in task.cases
    )
    return {"tasks": entries, "cases": cases}


def sources_are_here(tasks: Sequence[Task]) -> bool:
    return all(Path(task.source).is_file() or task.source in builtin_tasks() for task in tasks)


def with_stored_ids(tasks: Sequence[Task], stored_ids: Collection[str]) -> tuple[Task, ...]:
    """Restores ids such as `task/case`, which are made only when two loaded tasks share a case id."""
    stored = set(stored_ids)

    def renamed(task: Task) -> Task:
        cases = tuple(
            case.model_copy(update={"id": full}) if (full := f"{task.name}/{case.id}") in stored else case
            for case in task.cases
        )
        return task.model_copy(update={"cases": cases})

    return tuple(map(renamed, tasks))


def reload_tasks(
    stored: Sequence[Task], sources: Sequence[str], refusal: str
) -> tuple[tuple[Task, ...], tuple[str, ...]]:
    """The stored tasks with today's rubrics and tags, and the ids of the cases that their files now lack.

    Refuses if anything that a model saw has changed.
    """
    with TemporaryDirectory() as scratch:
        loaded = load_tasks(sources or [task.source for task in stored], Path(scratch)).tasks
    current = with_stored_ids(loaded, [case.id for task in stored for case in task.cases])
    if not sources or len(current) == len(stored) == 1:
        by_name = {before.name: after for before, after in zip(stored, current, strict=False)}
    else:
        by_name = {task.name: task for task in current}
    tasks = []
    removed: list[str] = []
    for before in stored:
        if before.name not in by_name:
            raise InputError(f"The run has a task {before.name!r}, which is not in {', '.join(sources)}. Add its file.")
        after = by_name[before.name]
        if change := _what_changed(before, after):
            raise InputError(f"{after.source}: {change} since the run. {refusal}")
        cases = {case.id: case for case in after.cases}
        kept = tuple(cases.get(case.id, case) for case in before.cases)
        removed += (case.id for case in before.cases if case.id not in cases)
        tasks.append(after.model_copy(update={"name": before.name, "cases": kept}))
    if len(removed) == sum(len(task.cases) for task in stored):
        raise InputError(
            f"{tasks[0].source}: case {removed[0]!r} was removed, or its id or prompt changed, "
            f"and no case of the run is left. {refusal}"
        )
    return tuple(tasks), tuple(removed)


def _what_changed(before: Task, after: Task) -> str | None:
    for part, label in _SEEN_PARTS.items():
        if getattr(before, part) != getattr(after, part):
            return f"its {label} changed"
    if tables := sorted({table.name for table in set(before.tables) ^ set(after.tables)}):
        return f"its data changed (table {', '.join(tables)})"
    cases = {case.id: case for case in after.cases}
    for case in before.cases:
        if (now := cases.get(case.id, case)).shown != case.shown:
            return f"the {'user' if now.prompt == case.prompt else 'prompt'} of case {case.id!r} changed"
    return None
