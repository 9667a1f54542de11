"""Commands that look into judged runs: criteria, answers and judges."""

import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options
from bakeoff.cli.options import RUNS, Format, policy_from
from bakeoff.cli.output import warn
from bakeoff.errors import InputError

if TYPE_CHECKING:
    from bakeoff.domain.policy import Policy
    from bakeoff.store.reader import Run


def criteria(
    run: options.RunArgument = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many criteria for each model.")] = 5,
    judge: Annotated[str | None, typer.Option(metavar="MODEL", help="Whose verdicts. Default: the latest.")] = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
) -> None:
    """List the criteria that lost each model the most points."""
    from bakeoff.leaderboard.judged.answers import costliest_criteria
    from bakeoff.leaderboard.results import read_results
    from bakeoff.reports.judged import print_losses

    stored = _with_answers(runs_dir, run)
    cases = stored.cases()
    if not any(case.rubric.criteria for case in cases.values()):
        raise InputError(f"Run {stored.manifest.id} has no criteria. `bakeoff show MODEL` explains its grades.")
    results = read_results(stored, judge)
    if waiting := sum(bool(result.grade and result.grade.missing_verdicts) for result in results):
        warn(f"Trials left out for a missing verdict: {waiting}. `bakeoff resume` asks again.")
    losses = costliest_criteria(results, cases)
    by_model = ([loss for loss in losses if loss.model == model] for model in stored.manifest.models)
    print_losses([loss for own in by_model for loss in own[:top]], format)


def answers(
    run: options.RunArgument = None,
    pattern: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Show the share of answers that match. May be repeated.")
    ] = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
) -> None:
    """Show how long each model's answers are, and how many were cut off or match a pattern."""
    from bakeoff.leaderboard.judged.answers import answer_statistics
    from bakeoff.reports.judged import print_answer_statistics

    try:
        patterns = [re.compile(each) for each in pattern or ()]
    except re.error as error:
        raise InputError(f"--pattern {error.pattern!r} is no regular expression: {error}.") from None
    stored = _with_answers(runs_dir, run)
    print_answer_statistics(answer_statistics(stored.trials(), stored.manifest.models, patterns), format)


def judges(
    context: typer.Context,
    run: options.RunArgument = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own verdicts: model, case, criterion, met.")
    ] = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    margin: options.Margin = None,
) -> None:
    """Compare a run's judges with each other, or with your labels."""
    from bakeoff.leaderboard.judged.agreement import summarise_judges
    from bakeoff.leaderboard.judged.labels import read_labels
    from bakeoff.reports.judged import print_judge_summaries

    stored = _with_answers(runs_dir, run)
    policy = policy_from(context.params, stored.manifest.policy)
    print_judge_summaries(summarise_judges(stored, policy, read_labels(labels, stored) if labels else None), format)


def print_judges(run: "Run", policy: "Policy") -> None:
    """On stderr, since it follows a leaderboard."""
    from bakeoff.leaderboard.judged.agreement import summarise_judges
    from bakeoff.reports.judged import print_judge_summaries

    with redirect_stdout(sys.stderr):
        print()
        print_judge_summaries(summarise_judges(run, policy), Format.table)


def _with_answers(runs_dir: Path, name: str | None) -> "Run":
    from bakeoff.store.reader import find_run

    run = find_run(runs_dir, name)
    if run.manifest.origin == "import":
        raise InputError(f"Run {run.manifest.id} was imported, so it has scores but no answers or verdicts.")
    return run
