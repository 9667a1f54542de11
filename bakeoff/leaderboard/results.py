"""Joins a stored run's trials, grades and overrides into the results that scoring reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from bakeoff.domain.grade import Grade, Override, Verdict
from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.domain.trial import Trial, TrialKey
from bakeoff.errors import InputError
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.store.reader import Run

if TYPE_CHECKING:
    from bakeoff.grading.trial_grading import TrialGrader


def score_run(run: Run, policy: Policy, judge: str | None = None) -> Leaderboard:
    return build_leaderboard(run.manifest, read_results(run, judge), run.spend(), policy, judge, run.cases)


def read_results(run: Run, judge: str | None = None) -> list[Result]:
    """One for each trial that has a record, under this judge or else the one in force."""
    overrides = run.overrides()
    if run.manifest.origin == "import":
        return [_overridden(result, overrides.get(result.key)) for result in run.imported()]
    judge = _judge_name(run, judge)
    grades = {} if run.manifest.regrading else run.grades(judge)
    results: dict[TrialKey, Result] = {}
    ungraded: set[TrialKey] = set()
    for trial in run.trials():
        grade = grades.get(trial.key)
        results[trial.key] = result_of(trial, grade)
        if trial.outcome and grade is None:
            ungraded.add(trial.key)
    if ungraded:  # the run is still going, or it or a regrade was cut short
        for grading in stored_gradings(run, judge, ungraded.__contains__):
            trial = grading.transcript.trial
            results[trial.key] = result_of(trial, grading.grade(judge))
    return [_overridden(results[key], overrides.get(key)) for key in results]


def stored_gradings(run: Run, judge: str | None, wanted: Callable[[TrialKey], bool]) -> Iterator["TrialGrader"]:
    """The wanted trials with their stored verdicts: this judge's, or else the default judge's."""
    from bakeoff.grading.trial_grading import TrialGrader  # slow to import, and a finished run has no need of it

    if run.manifest.draft:  # its cases have no truth yet
        return
    reader = judge or run.manifest.default_judge
    cases = {case.id: (task, case) for task in run.tasks() for case in task.cases}
    verdicts: dict[TrialKey, list[Verdict]] = defaultdict(list)
    for verdict in run.verdicts():
        if verdict.judge in (reader, None) and wanted(verdict.key):
            verdicts[verdict.key].append(verdict)
    for transcript in run.transcripts(wanted):
        trial = transcript.trial
        yield TrialGrader(*cases[trial.case], transcript, verdicts.pop(trial.key, ()), reader)


def result_of(trial: Trial, grade: Grade | None) -> Result:
    usage = trial.usage
    return Result(
        model=trial.model,
        case=trial.case,
        repeat=trial.repeat,
        task=grade.task if grade else None,
        cost_usd=usage.cost_usd,
        seconds=trial.seconds,
        steps=trial.steps,
        depth=grade.depth if grade else 0,
        outcome=trial.outcome,
        error=grade.summary if grade and grade.task is None else trial.error,
        cost_source=usage.cost_source,
        input_tokens=usage.input_tokens,
        cached_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
        grade=grade,
        mishap=trial.mishap,
        substitute=usage.substitute,
    )


def _overridden(result: Result, override: Override | None) -> Result:
    return result._replace(task=override.task, override=override.reason, error=None) if override else result


def _judge_name(run: Run, judge: str | None) -> str | None:
    names = [spec.name for spec in run.manifest.judges]
    if judge is None:
        return names[-1] if names else None
    if judge not in names and judge == run.manifest.default_judge:
        return None
    if judge not in names:
        known = f"Its judges: {', '.join(names)}." if names else "It has no judge."
        raise InputError(
            f"Run {run.manifest.id} has no verdicts from {judge!r}. {known} `bakeoff regrade --judge` adds one."
        )
    return judge
