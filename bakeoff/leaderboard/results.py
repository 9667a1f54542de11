"""Joins a stored run's trials, grades and overrides into the results that scoring reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from bakeoff.domain.grade import Grade, Override, Verdict
from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.domain.trial import Trial, TrialKey
from bakeoff.errors import InputError
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.store.run import Run


def score_run(run: Run, policy: Policy, judge: str | None = None) -> Leaderboard:
    return build_leaderboard(run.manifest, read_results(run, judge), run.spend(), policy, judge)


def read_results(run: Run, judge: str | None = None) -> list[Result]:
    """One for each trial that has a record, under this judge or else the one in force."""
    overrides = run.overrides()
    if run.manifest.origin == "import":
        return [_overridden(result, overrides.get(result.key)) for result in run.imported()]
    judge = _judge_name(run, judge)
    grades = run.grades(judge)
    results: dict[TrialKey, Result] = {}
    ungraded: set[TrialKey] = set()
    for trial in run.trials():
        grade = grades.get(trial.key)
        results[trial.key] = result_of(trial, grade)
        if trial.outcome and (grade is None or grade.missing_verdicts):
            ungraded.add(trial.key)
    if ungraded:  # the run is still going, or was killed
        for trial, grade in grade_stored(run, judge, ungraded.__contains__):
            results[trial.key] = result_of(trial, grade)
    return [_overridden(results[key], overrides.get(key)) for key in results]


def grade_stored(run: Run, judge: str | None, wanted: Callable[[TrialKey], bool]) -> Iterator[tuple[Trial, Grade]]:
    from bakeoff.grading.grade import grade_trial  # slow to import, and a finished run has no need of it

    cases = run.cases()
    verdicts = verdicts_by_trial(run, judge, wanted)
    for trial in run.trials():
        if trial.outcome and wanted(trial.key):
            yield trial, grade_trial(trial, cases[trial.case], verdicts.get(trial.key, ()), judge)


def verdicts_by_trial(run: Run, judge: str | None, wanted: Callable[[TrialKey], bool]) -> dict[TrialKey, list[Verdict]]:
    found: dict[TrialKey, list[Verdict]] = defaultdict(list)
    for verdict in run.verdicts():
        if verdict.judge == judge and wanted(verdict.key):
            found[verdict.key].append(verdict)
    return dict(found)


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
    )


def _overridden(result: Result, override: Override | None) -> Result:
    return result._replace(task=override.task, override=override.reason, error=None) if override else result


def _judge_name(run: Run, judge: str | None) -> str | None:
    names = [spec.name for spec in run.manifest.judges]
    if judge is None:
        return names[-1] if names else None
    if judge not in names:
        known = f"Its judges: {', '.join(names)}." if names else "It has no judge."
        raise InputError(
            f"Run {run.manifest.id} has no verdicts from {judge!r}. {known} `bakeoff regrade --judge` adds one."
        )
    return judge
