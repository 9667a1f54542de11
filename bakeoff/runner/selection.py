"""Loads the tasks of a request and chooses its cases: by id, tag, sample, hardness or an earlier choice."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from bakeoff.domain.run import Subset
from bakeoff.domain.task import Task
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.loading.subsets import select_cases
from bakeoff.loading.tasks import load_tasks
from bakeoff.runner.request import Observer, RunRequest
from bakeoff.runner.task_changes import with_stored_ids
from bakeoff.store.reader import Run, all_runs, find_run


def choose_cases(request: RunRequest, data_dir: Path, observer: Observer) -> tuple[tuple[Task, ...], Subset | None]:
    subset = request.subset
    earlier, wanted = _earlier_choice(request, observer)
    sources = request.tasks or ([task.source for task in earlier.tasks()] if earlier else [])
    loaded = load_tasks(sources, data_dir)
    for warning in loaded.warnings:
        observer.warn(warning)
    if not (tasks := tuple(task for task in loaded.tasks if task.cases)):
        raise InputError(f"{loaded.tasks[0].source} has no case with a truth yet. See `bakeoff review` and `draft`.")
    if earlier:
        tasks = select_cases(with_stored_ids(tasks, wanted), Subset(cases=wanted), request.options.seed)
        if request.hardest:
            subset = subset.model_copy(update={"hardest_of": earlier.manifest.id})
        elif subset == Subset():
            return tasks, earlier.manifest.subset or Subset(cases=wanted)
        else:
            subset = subset.model_copy(update={"within": request.same_cases_as})
    if subset == Subset():
        return tasks, None
    return select_cases(tasks, subset, request.options.seed), subset


def _earlier_choice(request: RunRequest, observer: Observer) -> tuple[Run | None, tuple[str, ...]]:
    if request.hardest and request.same_cases_as:
        raise InputError("--hardest and --subset each choose the cases. Give one of them.")
    if request.subset.hardest_of and not request.hardest:
        raise InputError("--hardest-of names the run that --hardest N takes its cases from. Add --hardest N.")
    if request.hardest:
        run = find_run(request.runs_dir, request.subset.hardest_of)
        cases = _hardest_cases(run, request.hardest)
        if len(cases) < request.hardest:
            observer.warn(f"Run {run.manifest.id} has only {len(cases)} cases on which a model scored above 0.")
        return run, cases
    if request.same_cases_as:
        run = _run_of_subset(request.runs_dir, request.same_cases_as)
        return run, tuple(case.id for case in run.manifest.cases)
    return None, ()


def _run_of_subset(runs_dir: Path, name: str) -> Run:
    named = {run.manifest.subset.name: run for run in all_runs(runs_dir) if run.manifest.subset}
    if name in named:
        return named[name]
    try:
        return find_run(runs_dir, name)
    except InputError:
        known = ", ".join(sorted(filter(None, named))) or "none yet; name one with --save-subset"
        raise InputError(f"No subset or run in {runs_dir} is called {name!r}. Subsets: {known}.") from None


def _hardest_cases(run: Run, count: int) -> tuple[str, ...]:
    """A case that every model fails tells none apart, and is as likely broken as hard."""
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for result in read_results(run):
        if result.task is not None:
            scores[result.case][result.model].append(result.task)
    manifest = run.manifest
    if any(len(scores[case.id]) < len(manifest.candidates) for case in manifest.cases):
        raise InputError(
            f"--hardest needs every model's score on every case, and run {manifest.id} lacks some. "
            "Finish it with `bakeoff resume`, or name a full run with --hardest-of."
        )
    means: dict[str, Sequence[float]] = {case: list(map(fmean, models.values())) for case, models in scores.items()}
    solved = [case.id for case in manifest.cases if max(means[case.id]) > 0]
    if not solved:
        raise InputError(f"No model scored above 0 on any case of run {manifest.id}, so none is hardest.")
    return tuple(sorted(solved, key=lambda case: fmean(means[case]))[:count])
