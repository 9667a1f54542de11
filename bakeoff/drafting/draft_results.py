"""Cross-checks what a draft's models wrote, and puts each case in the task's files."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bakeoff.domain.base import Frozen
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.task import Case
from bakeoff.drafting.cross_check import Consensus, open_checker
from bakeoff.drafting.draft_run import job_of, unfinished_trials
from bakeoff.drafting.drafter_prompts import NO_ANSWER, Solution, solution_in
from bakeoff.drafting.families import Families
from bakeoff.loading.case_edits import Fields, add_drafts, change_cases
from bakeoff.loading.cases import case_id
from bakeoff.loading.problems import Place
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.tasks import written_cases
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter


class DraftedCase(Frozen):
    id: str
    prompt: str
    family: str | None
    drafted_by: tuple[str, ...]
    sql: str | None
    waiting: str | None
    file: str


class DraftSummary(Frozen):
    """The public JSON of `draft`."""

    draft: str  # its folder, which `resume` takes
    task: str
    complete: bool
    accepted: int
    waiting: int
    unsolved: int  # questions that some model has yet to finish
    spend_usd: float
    unpriced_calls: int
    stopped: dict[str, str]  # model -> why it did not finish
    cases: tuple[DraftedCase, ...]


def save_drafts(run: Run) -> DraftSummary:
    """Saves the cases that every model has finished. One that was saved before is the user's, and is left alone."""
    with RunWriter.reopen(run) as writer:
        run = writer.run()
        job, [task], models = job_of(run), run.tasks(), run.manifest.models
        solutions: dict[str, list[Solution]] = defaultdict(list)
        for transcript in () if job.to_propose else run.transcripts(lambda key: key.case not in job.saved):
            solutions[transcript.trial.case].append(solution_in(transcript))
        ready = [case for case in task.cases if len(solutions[case.id]) == len(models)]
        if ready:
            _save(run, [(case, sorted(solutions[case.id], key=lambda one: models.index(one.by))) for case in ready])
        done = not job.to_propose and not unfinished_trials(run)
        saved = (*job.saved, *(case.id for case in ready))
        writer.update_manifest(draft=job.model_copy(update={"saved": saved, "done": done}))
        return _summary(writer.run())


def _save(run: Run, solved: Sequence[tuple[Case, Sequence[Solution]]]) -> None:
    [task] = run.tasks()
    written = {case_id(entry): (entry, place) for entry, place in written_cases(Path(task.source))}
    models = {spec.name: spec.model for spec in run.manifest.candidates if isinstance(spec, ModelSpec)}
    families = Families()
    for entry, _ in written.values():
        if entry.family:
            families.join(
                entry.family, entry.prompt[-1].content, entry.expect.sql if entry.expect else None, fixed=True
            )
    new: list[Fields] = []
    changes: list[tuple[Place, Fields | None]] = []
    with open_checker(task, run.data_dir, run.manifest.options.query_timeout) as checker:
        for case, solutions in solved:
            question = case.prompt[-1].content
            consensus = checker.consensus(question, solutions)
            # The models themselves, since a name from the config may later mean another.
            drafters = [models.get(name, name) for name in (*case.drafted_by, *consensus.by)]
            outcome = partial(_outcome, consensus, solutions, list(dict.fromkeys(drafters)) or None)
            family = families.join(case.family or case.id, question, consensus.sql, fixed=bool(case.family))
            if case.id not in written:
                asked = {"id": case.id, "prompt": question, "tags": list(case.tags) or None, "family": family}
                new.append(asked | outcome(None))
            elif (entry := written[case.id][0]).waiting:
                changes.append((written[case.id][1], {"family": family} | outcome(entry)))
    change_cases(changes)
    if new:
        add_drafts(Path(task.source), new)


def _outcome(
    consensus: Consensus, solutions: Sequence[Solution], drafted_by: list[str] | None, entry: CaseEntry | None
) -> dict[str, object]:
    offered = {each.by: each.model_dump(exclude_none=True) for each in (entry.proposals if entry else ())}
    if consensus.sql:
        return {"expect": consensus.sql, "drafted_by": drafted_by, "waiting": None, "proposals": None}
    for each in solutions:
        offered[each.by] = {
            "by": each.by,
            **({"sql": each.sql} if each.sql else {"answer": each.answer or f"{NO_ANSWER}."}),
        }
    return {
        "drafted_by": drafted_by,
        "waiting": consensus.why_not,
        "proposals": list(offered.values()),
    }


def _summary(run: Run) -> DraftSummary:
    job, [task], spend = job_of(run), run.tasks(), run.spend()
    cases = tuple(
        DraftedCase(
            id=case_id(entry),
            prompt=entry.prompt[-1].content,
            family=entry.family,
            drafted_by=entry.drafted_by,
            sql=entry.expect.sql if entry.expect else None,
            waiting=entry.waiting,
            file=str(place.path),
        )
        for entry, place in written_cases(Path(task.source))
        if case_id(entry) in job.saved
    )
    errors = {trial.model: trial.error or "" for trial in run.trials() if not trial.outcome}
    return DraftSummary(
        draft=str(run.folder),
        task=task.source,
        complete=job.done and bool(job.saved),
        accepted=sum(not case.waiting for case in cases),
        waiting=sum(bool(case.waiting) for case in cases),
        unsolved=job.to_propose or len(task.cases) - len(job.saved),
        spend_usd=spend.total_usd,
        unpriced_calls=spend.unpriced_calls,
        stopped=errors | run.manifest.halted,
        cases=cases,
    )
