"""regrade and override."""

from typing import Annotated

import typer

from bakeoff.cli import options, run_options
from bakeoff.cli.options import RUNS, Format, policy_from
from bakeoff.cli.output import INCOMPLETE, conclude, present, warn
from bakeoff.errors import InputError


def regrade(
    context: typer.Context,
    run: options.RunArgument = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The task file, if it is no longer where it was.")
    ] = None,
    judge: run_options.Judge = None,
    no_judge: run_options.NoJudge = False,
    base_url: run_options.BaseUrl = None,
    config: options.Config = None,
    budget: run_options.Budget = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    margin: options.Margin = None,
) -> None:
    """Grade stored answers again, by a changed rubric or another judge."""
    from bakeoff.cli.judging import print_judges
    from bakeoff.cli.progress import run_with_progress
    from bakeoff.runner.regrade import regrade_run
    from bakeoff.runner.request import RunContext
    from bakeoff.store.reader import find_run

    stored = find_run(runs_dir, run)
    policy = policy_from(context.params, stored.manifest.policy)
    regraded = run_with_progress(
        lambda progress: regrade_run(
            stored,
            RunContext(progress, config),
            sources=task or (),
            judge=judge,
            base_url=base_url,
            budget=budget,
            no_judge=no_judge,
        ),
        stored.folder,
    )
    conclude(regraded, policy, format)
    if judge and judge not in [spec.name for spec in regraded.manifest.judges]:
        warn(f"{judge} gave no verdict, so it does not judge this run. Mend its name or key, and regrade again.")
        raise typer.Exit(INCOMPLETE)
    if judge and len(regraded.manifest.judges) > 1:
        print_judges(regraded, policy)


def override(
    context: typer.Context,
    model: Annotated[str, typer.Argument(metavar="MODEL", help="The model whose trial it is.")],
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    score: Annotated[float | None, typer.Option(metavar="N", help="Your task score, from 0 to 100.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the grade was wrong.", show_default=False)] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the grader's score.")] = False,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Which repeat, from 1.")] = 1,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Default: the latest.")] = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    margin: options.Margin = None,
) -> None:
    """Replace one trial's task score with your own. The leaderboard says so."""
    from bakeoff.domain.trial import TrialKey
    from bakeoff.runner.override import override_grade
    from bakeoff.store.reader import find_run

    if undo != (score is None) or (score is not None and not (0 <= score <= 100 and reason.strip())):
        raise InputError("Give --score (0 to 100) with a --reason, or else --undo.")
    stored = find_run(runs_dir, run)
    policy = policy_from(context.params, stored.manifest.policy)
    present(override_grade(stored, TrialKey(model, case, repeat - 1), score, reason.strip()), policy, format)
