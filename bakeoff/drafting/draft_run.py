"""Starts and resumes a draft: a run whose trials are not graded, so it is metered and budgeted as any run is.

Its first cases ask the models for questions. Those cases are then marked as removed, and the questions replace them.
"""

import math
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CandidateSpec
from bakeoff.domain.rubric import Rubric
from bakeoff.domain.run import DraftJob, Options
from bakeoff.domain.task import Case, Task
from bakeoff.domain.trial import Trial
from bakeoff.drafting.drafter_prompts import THEMES, proposed_questions, proposing_prompt, sample_values, solving_prompt
from bakeoff.drafting.families import wording
from bakeoff.drafting.question_files import read_questions
from bakeoff.errors import InputError
from bakeoff.loading.cases import case_id, messages_of
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.sources import find_tasks
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.tasks import load_tasks, written_cases
from bakeoff.runner.request import RunContext, with_budget
from bakeoff.runner.resume import resume_run
from bakeoff.runner.setup import resolve_candidates
from bakeoff.runner.task_changes import task_entries
from bakeoff.store.reader import Run, all_runs
from bakeoff.store.writer import RunWriter, new_manifest
from bakeoff.values.phrases import counted, listed
from bakeoff.values.words import shortened

DEFAULT_COUNT = 50
DRAFTS = "drafts"  # a folder inside that of the runs, so that no draft is taken for the latest run

_QUESTIONS_A_TRIAL = 8
_OVERSHOOT = 1.15  # ask for more questions than are wanted, since some will be repeats
_MOST_ROUNDS = 3


@dataclass(frozen=True)
class DraftRequest:
    task: str | None
    models: Sequence[str]
    runs_dir: Path
    options: Options
    count: int | None = None
    questions: Path | None = None


async def start_draft(request: DraftRequest, context: RunContext) -> Run:
    """Goes on with an unfinished draft of the same request, if there is one."""
    candidates = _drafters(request, context)
    source = _own_task_file(request.task)
    own = read_questions(request.questions, context.observer.warn) if request.questions else []
    with RunWriter.create(request.runs_dir / DRAFTS) as writer:
        writer.data_dir.mkdir()
        task = _as_drafting_task(load_tasks([source], writer.data_dir, may_be_empty=True).tasks[0])
        asked = [request.count, [entry.model_dump(mode="json") for entry in own], source, task.fingerprint]
        job = DraftJob(request=digest([asked, [spec.model_dump(mode="json") for spec in candidates]]))
        run = next((run for run in all_runs(writer.folder.parent) if _is_unfinished(run, job)), None)
        if is_new := run is None:
            run = _create_run(writer, task, job, candidates, request, own)
    assert run is not None
    try:
        return await resume_draft(run, context, request.options.budget)
    except InputError:
        if is_new and not any(run.charges()):  # a fault of set-up, such as a missing key
            shutil.rmtree(run.folder)
        raise


async def resume_draft(run: Run, context: RunContext, budget: float | None = None) -> Run:
    with RunWriter.reopen(run) as writer:
        writer.update_manifest(options=with_budget(writer.manifest.options, budget))
        run = writer.run()
    while job_of(run).to_propose:
        if unfinished_trials(run):
            run = await resume_run(run, context)
            if unfinished_trials(run):
                return run
        run = _next_stage(run, context)
    return await resume_run(run, context) if unfinished_trials(run) else run


def job_of(run: Run) -> DraftJob:
    assert run.manifest.draft is not None
    return run.manifest.draft


def unfinished_trials(run: Run) -> int:
    planned = len(run.manifest.cases) * len(run.manifest.candidates)
    return planned - sum(trial.outcome is not None for trial in run.trials())


def _is_unfinished(run: Run, job: DraftJob) -> bool:
    stored = run.manifest.draft
    return stored is not None and stored.request == job.request and not stored.done


def _drafters(request: DraftRequest, context: RunContext) -> tuple[CandidateSpec, ...]:
    candidates = resolve_candidates(request.models, context, request.options.base_url)
    if other := next((spec for spec in candidates if spec.kind != "model"), None):
        raise InputError(f"--models: {other.name} is a {other.kind}, and only a model can draft. Name a model.")
    if len(candidates) < 2:
        raise InputError("A truth is kept only where models agree, so drafting needs two or more: --models a,b.")
    return candidates


def _own_task_file(argument: str | None) -> str:
    problems = Problems()
    sources = find_tasks([argument] if argument else [], problems)
    problems.raise_errors()
    if not Path(sources[0].source).is_absolute():
        raise InputError(
            f"Drafts are added to a task of yours, and {sources[0].source} is built in. See `bakeoff init`."
        )
    if len(sources) > 1:
        raise InputError(f"Drafts go into one task. Name one of {listed([str(each.path) for each in sources])}.")
    return sources[0].source


def _as_drafting_task(task: Task) -> Task:
    """Any system prompt, even an empty one, turns off the built-in one. Only `query` is kept, as a truth is SQL."""
    if not task.tables:
        raise InputError(f"{task.source} has no `data`, and a drafted truth is a query of it. Add its tables.")
    return task.model_copy(update={"system_prompt": task.system_prompt or "", "tools": (), "query": True, "cases": ()})


def _create_run(
    writer: RunWriter,
    task: Task,
    job: DraftJob,
    candidates: Sequence[CandidateSpec],
    request: DraftRequest,
    own: Sequence[CaseEntry],
) -> Run:
    written = [entry for entry, _ in written_cases(Path(task.source))]
    if request.questions:
        entries = list(_not_yet_asked(own, written))[: request.count]
        if not entries:
            raise InputError(f"{task.source} already has every question in {request.questions}. Add new ones.")
    else:
        # A case with two proposals has been through a draft already, and is left for `review`.
        entries = [entry for entry in written if entry.waiting and len(entry.proposals) < 2][: request.count]
        job = job.model_copy(update={"to_propose": (request.count or len(entries) or DEFAULT_COUNT) - len(entries)})
    task = task.model_copy(update={"cases": tuple(map(_to_solve, entries))})
    writer.write_tasks([task])
    # Until the questions are in, the cases to solve are marked as removed, so they don't run.
    aside = tuple(case.id for case in task.cases) if job.to_propose else ()
    entered = task_entries([task.model_copy(update={"cases": ()}) if aside else task])
    options = request.options.model_copy(update={"no_judge": True})
    writer.write_manifest(
        new_manifest(
            writer, origin="draft", draft=job, options=options, candidates=candidates, removed=aside, **entered
        )
    )
    return writer.run()


def _next_stage(run: Run, context: RunContext) -> Run:
    """Sets up another round of asking for questions if too few are new, or else the solving of them."""
    with RunWriter.reopen(run) as writer:
        job, [task] = job_of(writer.run()), run.tasks(with_removed=True)
        asking = [case for case in task.cases if case.id.startswith(",")]
        written = [entry for entry, _ in written_cases(Path(task.source))]
        trials = _asking_trials(writer.run(), asking)
        found = list(_not_yet_asked(list(_proposals(trials)), written))[: job.to_propose]
        if len(found) < job.to_propose and job.rounds < _MOST_ROUNDS:
            wanted = job.to_propose - len(found)
            context.observer.warn(f"Asking {listed(run.manifest.models)} for {counted(wanted, 'question')}.")
            cases = _asking_cases(run, wanted, len(asking), [*written, *found])
            job = job.model_copy(update={"rounds": job.rounds + 1})
        else:
            if len(found) < job.to_propose:
                gave = f"Asked {job.rounds} times, the models gave {counted(len(found), 'new question')}"
                context.observer.warn("\n".join([f"{gave} of {job.to_propose}.", *_why_too_few(trials)]))
            cases = [*(case for case in task.cases if case not in asking), *map(_to_solve, found)]
            job = job.model_copy(update={"to_propose": 0})
        # By id, since a crash between the two writes leaves these cases in the stored task.
        cases = list({case.id: case for case in cases}.values())
        aside = [case for case in task.cases if case.id not in {each.id for each in cases}]
        writer.write_tasks([task.model_copy(update={"cases": (*aside, *cases)})])
        entered = task_entries([task.model_copy(update={"cases": tuple(cases)})])
        writer.update_manifest(draft=job, removed=tuple(case.id for case in aside), **entered)
        return writer.run()


def _asking_cases(run: Run, wanted: int, before: int, earlier: Sequence[CaseEntry]) -> list[Case]:
    [task] = run.tasks()
    each_model = math.ceil(wanted * _OVERSHOOT / len(run.manifest.candidates))
    trials = math.ceil(each_model / _QUESTIONS_A_TRIAL)
    samples, asked = sample_values(task, run.data_dir), [entry.prompt[-1].content for entry in earlier]

    def case(number: int) -> Case:
        # Each trial takes its share of the themes, so that a small draft still spans them all.
        themes = THEMES[(before + number) % min(trials, len(THEMES)) :: trials]
        prompt = proposing_prompt(samples, math.ceil(each_model / trials), "; ".join(themes), asked)
        return Case(id=f",questions-{before + number + 1}", prompt=prompt, rubric=Rubric())  # no user's id has a comma

    return [case(number) for number in range(trials)]


def _asking_trials(run: Run, asking: Sequence[Case]) -> list[Trial]:
    everything = Run(run.folder, run.manifest.model_copy(update={"removed": ()}))
    order = {case.id: at for at, case in enumerate(asking)}
    return sorted((t for t in everything.trials() if t.case in order), key=lambda t: (order[t.case], t.model))


def _why_too_few(trials: Sequence[Trial]) -> Iterator[str]:
    """A line for each model, on its last reply."""
    for model, trial in {trial.model: trial for trial in trials}.items():
        if trial.outcome != "answered":
            yield f"{model} gave no answer: {str(trial.outcome).replace('_', ' ')}."
        elif any(proposed_questions(trial.answer.text)):
            yield f"{model} wrote too few questions that were not already asked."
        else:
            yield f"{model} replied with no list of questions: “{shortened(trial.answer.text, 200)}”"


def _proposals(trials: Sequence[Trial]) -> Iterator[CaseEntry]:
    """Each reply's first question, then each one's second, so that taking the first N favours no model or theme."""
    replies = [
        [CaseEntry.model_validate({"prompt": text, "drafted_by": [trial.model]}) for text in questions]
        for trial in trials
        if (questions := list(proposed_questions(trial.answer.text)))
    ]
    return (entry for turn in zip_longest(*replies) for entry in turn if entry)


def _not_yet_asked(entries: Sequence[CaseEntry], written: Sequence[CaseEntry]) -> Iterator[CaseEntry]:
    seen, ids = {wording(entry.prompt[-1].content) for entry in written}, set(map(case_id, written))
    for entry in entries:
        if (words := wording(entry.prompt[-1].content)) not in seen:
            new = entry.model_copy(update={"id": None}) if case_id(entry) in ids else entry
            seen.add(words)
            ids.add(case_id(new))
            yield new


def _to_solve(entry: CaseEntry) -> Case:
    # Any fault in the conversation is reported when the case has a truth and is loaded.
    prompt = solving_prompt(list(messages_of(entry.prompt, Place(Problems(), Path()))))
    return Case(
        id=case_id(entry),
        prompt=prompt,
        tags=entry.tags,
        family=entry.family,
        drafted_by=entry.drafted_by,
        rubric=Rubric(),
    )
