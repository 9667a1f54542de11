"""Grades a run's stored answers again, with no call to a candidate."""

from collections.abc import Sequence
from contextlib import AsyncExitStack

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.task import Task
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from bakeoff.grading.interface import JudgeQuestion
from bakeoff.leaderboard.results import read_results, stored_gradings
from bakeoff.runner.acting import check_cases, check_tool_names
from bakeoff.runner.override import scores_differ
from bakeoff.runner.request import RunContext, with_budget
from bakeoff.runner.run_grader import RunGrader
from bakeoff.runner.setup import check_judge, make_gateway, resolve_judge, scheduler_for
from bakeoff.runner.task_changes import reload_tasks, sources_are_here, task_entries
from bakeoff.store.reader import Run, without_cases
from bakeoff.store.writer import RunWriter
from bakeoff.values.phrases import counted, listed

_STALE = (
    "The stored answers are to the task as it was, so they can't be regraded. Undo the change, or use `bakeoff run`."
)


async def regrade_run(
    run: Run,
    context: RunContext,
    *,
    sources: Sequence[str] = (),
    judge: str | None = None,
    base_url: str | None = None,
    budget: float | None = None,
    no_judge: bool = False,
) -> Run:
    if run.manifest.origin == "import":
        raise InputError(f"Run {run.manifest.id} was imported, so it has scores but no answers to regrade.")
    if run.manifest.draft:
        raise InputError(f"{run.folder} is a draft of cases, so it has no grades. `bakeoff run` runs its task.")
    if judge and no_judge:
        raise InputError("--judge names a judge, and --no-judge asks for none. Give one of them.")
    with RunWriter.reopen(run) as writer:
        run = writer.run()
        manifest = run.manifest
        before = read_results(run)
        every_case, removed = _current_tasks(run, sources, context)
        tasks = without_cases(every_case, removed)
        judges = _judges(run, judge, base_url, context)
        check_judge(tasks, manifest.candidates, judges[-1] if judges else None, context.observer)
        check_cases(tasks, manifest.candidates, manifest.options, context, has_agent=manifest.agent is not None)
        if manifest.harness and not manifest.agent:
            check_tool_names(tasks, manifest.harness)
        changes = {
            "judges": judges,
            "options": with_budget(manifest.options, budget),
            "removed": removed,
            **task_entries(tasks),
        }
        changed = Run(run.folder, manifest.model_copy(update=changes), every_case)
        gateway = None if no_judge else _judges_gateway(changed, context, named_now=judge is not None)
        async with AsyncExitStack() as opened:
            if gateway:
                await opened.enter_async_context(gateway)
            # Until the end, stored grades and a race's pick are not trusted, so a regrade can be cut short anywhere.
            prices = {**manifest.prices, **(gateway.prices if gateway else {})}
            writer.update_manifest(**changes, prices=prices, regrading=True, race=None)
            writer.write_tasks(every_case)
            grader = RunGrader(
                writer, scheduler_for(writer, context.observer), context, opened, gateway, no_judge=no_judge
            )
            grader.default_judge.learn(before)
            await grader.grade_stored(lambda _: True, anew=True)
        # If the new judge's name or key was refused, keep the earlier judges, unless a rubric would then lack one.
        if judge and grader.refused and not _has_replied(run, judge) and (manifest.judges or not _needs_judge(tasks)):
            writer.update_manifest(judges=manifest.judges, prices=manifest.prices)
        _regrade_under_other_judges(writer, judges[-1].name if judges else None)
        writer.update_manifest(regrading=False)
        if manifest.race and not scores_differ(before, read_results(writer.run())):
            writer.update_manifest(race=manifest.race)
        return writer.run()


def _regrade_under_other_judges(writer: RunWriter, done: str | None) -> None:
    """Brings the earlier judges' grades up to date with the rubric, from their stored verdicts."""
    run = writer.run()
    names: list[str | None] = [spec.name for spec in run.manifest.judges]
    for name in {*names, *([None] if run.manifest.default_judge or not names else [])} - {done}:
        stored = run.grades(name)
        for grading in stored_gradings(run, name, lambda _: True):
            if (grade := grading.grade(name)) != stored.get(grade.key):
                writer.append(grade)


def _current_tasks(run: Run, sources: Sequence[str], context: RunContext) -> tuple[tuple[Task, ...], tuple[str, ...]]:
    """The tasks, with every case that the run has had; and the ids of the cases that their files now lack."""
    stored = run.tasks(with_removed=True)
    if not (sources or sources_are_here(stored)):
        context.observer.warn("The task's file is not here, so the rubric inside the run is used. --task names a file.")
        return stored, run.manifest.removed
    tasks, removed = reload_tasks(stored, sources, _STALE)
    if gone := [case for case in removed if case not in run.manifest.removed]:
        context.observer.warn(
            f"The task no longer has {counted(len(gone), 'case')} of the run ({listed(gone)}), so the scores leave "
            "out those trials. They stay stored, and count again once the task has them back."
        )
    return tasks, removed


def _judges_gateway(run: Run, context: RunContext, *, named_now: bool) -> Gateway | None:
    """None if the judge has nothing to be asked, so that a free regrade needs no key."""
    if not (judge := run.manifest.judge):
        return None
    asking = [
        bool(grading.grade(judge.name).missing_verdicts)
        for grading in stored_gradings(run, judge.name, lambda _: True)
        if any(
            isinstance(each, JudgeQuestion) and not grading.is_answered(each.id)
            for each in grading.questions().values()
        )
    ]
    try:
        return make_gateway([judge], run.manifest.prices, context) if asking else None
    except InputError as error:
        if named_now or any(asking):
            raise
        context.observer.warn(f"The judge can't be asked to read the answers that code is unsure of. {error}")
        return None


def _has_replied(run: Run, judge: str | None) -> bool:
    return any(verdict.judge == judge and verdict.replied for verdict in run.verdicts())


def _needs_judge(tasks: Sequence[Task]) -> bool:
    return any(case.rubric.needs_judge for task in tasks for case in task.cases)


def _judges(run: Run, name: str | None, base_url: str | None, context: RunContext) -> tuple[ModelSpec, ...]:
    """The run's judges, with this one last, since the last is the one in use."""
    judges = run.manifest.judges
    if name is None:
        if base_url:
            raise InputError("--base-url says where a judge is. Add --judge MODEL.")
        return judges
    earlier = next((spec for spec in judges if spec.name == name), None)
    judge = (
        earlier if earlier and not base_url else resolve_judge(name, context, base_url or run.manifest.options.base_url)
    )
    if earlier and (earlier.model, earlier.params) != (judge.model, judge.params):
        raise InputError(f"The run has verdicts from another model called {name!r}. Give this judge a new name.")
    return (*(spec for spec in judges if spec is not earlier), judge)
