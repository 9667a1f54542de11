"""Grades a run's stored answers again, with no call to a candidate."""

from collections.abc import Sequence

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.task import Task
from bakeoff.domain.trial import TrialKey
from bakeoff.errors import InputError
from bakeoff.leaderboard.phrases import counted
from bakeoff.leaderboard.results import grade_stored, read_results
from bakeoff.loading.config import read_environment
from bakeoff.runner.grader import Grader
from bakeoff.runner.request import Host, with_budget
from bakeoff.runner.rescoring import reopen_race_if_changed
from bakeoff.runner.setup import check_judge, make_gateway, resolve_judge
from bakeoff.runner.sources import reload_tasks, sources_are_here, task_entries
from bakeoff.runner.spending import scheduler_for
from bakeoff.store.run import Run
from bakeoff.store.writer import RunWriter

_STALE = (
    "The stored answers are to the task as it was, so they can't be regraded. Undo the change, or use `bakeoff run`."
)
_CUT_SHORT = "A regrade was cut short, so old and new grades may be mixed until it is run again."


async def regrade_run(
    run: Run,
    host: Host,
    *,
    sources: Sequence[str] = (),
    judge: str | None = None,
    base_url: str | None = None,
    budget: float | None = None,
) -> Run:
    if run.manifest.origin == "import":
        raise InputError(f"Run {run.manifest.id} was imported, so it has scores but no answers to regrade.")
    with RunWriter.reopen(run) as writer:
        run = writer.run()
        manifest = run.manifest
        before = read_results(run)
        tasks = _current_tasks(run, sources, host)
        judges = _judges(run, judge, base_url, host)
        check_judge(tasks, manifest.candidates, judges[-1] if judges else None, host.observer)
        lacking = _lacking_verdicts(Run(run.folder, manifest, tasks), judges[-1].name) if judges else set()
        gateway = make_gateway(judges[-1:] if lacking else (), read_environment(), manifest.prices)
        warnings = tuple(warning for warning in manifest.warnings if warning != _CUT_SHORT)
        async with gateway:
            writer.update_manifest(
                judges=judges,
                prices={**manifest.prices, **gateway.prices},
                options=with_budget(manifest.options, budget),
                warnings=(*warnings, _CUT_SHORT),
                **task_entries(tasks),
            )
            writer.write_tasks(tasks)
            if lacking:
                host.observer.warn(f"Asking {judges[-1].name} for verdicts on {counted(len(lacking), 'trial')}.")
            grader = Grader(writer, gateway, scheduler_for(writer, host.observer))
            await grader.catch_up(lacking)
        # A mistyped name or key must not take the leaderboard away. A rubric that had no judge now needs this one.
        if grader.refused and not _has_replied(run, judge) and (manifest.judges or not _needs_judge(tasks)):
            judges = manifest.judges
            writer.update_manifest(judges=judges, prices=manifest.prices)
        # Earlier judges' grades follow the rubric too, from the verdicts that they gave.
        names: list[str | None] = [spec.name for spec in judges]
        for name in names or [None]:
            stored = run.grades(name)
            for _, grade in grade_stored(writer.run(), name, lambda _: True):
                if grade != stored.get(grade.key):
                    writer.append(grade)
        writer.update_manifest(warnings=warnings)
        reopen_race_if_changed(writer, before)
        return writer.run()


def _current_tasks(run: Run, sources: Sequence[str], host: Host) -> tuple[Task, ...]:
    if sources or sources_are_here(run.tasks()):
        return reload_tasks(run.tasks(), sources, _STALE)
    host.observer.warn("The task's file is not here, so the rubric inside the run is used. --task names a file.")
    return run.tasks()


def _lacking_verdicts(run: Run, judge: str) -> set[TrialKey]:
    return {grade.key for _, grade in grade_stored(run, judge, lambda _: True) if grade.missing_verdicts}


def _has_replied(run: Run, judge: str | None) -> bool:
    return any(verdict.judge == judge and verdict.replied for verdict in run.verdicts())


def _needs_judge(tasks: Sequence[Task]) -> bool:
    return any(case.rubric.needs_judge for task in tasks for case in task.cases)


def _judges(run: Run, name: str | None, base_url: str | None, host: Host) -> tuple[ModelSpec, ...]:
    """The run's judges, with this one last and so in force."""
    judges = run.manifest.judges
    if name is None:
        if base_url:
            raise InputError("--base-url says where a judge is. Add --judge MODEL.")
        return judges
    earlier = next((spec for spec in judges if spec.name == name), None)
    judge = (
        earlier if earlier and not base_url else resolve_judge(name, host, base_url or run.manifest.options.base_url)
    )
    if earlier and (earlier.model, earlier.params) != (judge.model, judge.params):
        raise InputError(f"The run has verdicts from another model called {name!r}. Give this judge a new name.")
    return (*(spec for spec in judges if spec is not earlier), judge)
