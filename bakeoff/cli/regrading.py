"""regrade and override."""

from typing import Annotated

import typer

from bakeoff.cli import options as shared
from bakeoff.cli import run_options as flag
from bakeoff.cli.options import RUNS, Format
from bakeoff.cli.running import INCOMPLETE, conclude
from bakeoff.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(regrade)
    app.command()(override)


def regrade(
    run: shared.RunArgument = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The task file, if it is no longer where it was.")
    ] = None,
    judge: flag.Judge = None,
    base_url: flag.BaseUrl = None,
    config: shared.Config = None,
    budget: flag.Budget = None,
    runs_dir: shared.RunsDir = RUNS,
    format: shared.FormatOption = Format.table,
    margin: shared.Margin = None,
) -> None:
    """Grade stored answers again, by a changed rubric or another judge."""
    from bakeoff.cli.judging import print_judges
    from bakeoff.cli.output import policy_from, warn
    from bakeoff.cli.progress import watch
    from bakeoff.runner.regrade import regrade_run
    from bakeoff.runner.request import Host
    from bakeoff.store.run import find_run

    stored = find_run(runs_dir, run)
    policy = policy_from(stored.manifest.policy, margin=margin)
    regraded = watch(
        lambda progress: regrade_run(
            stored, Host(progress, config), sources=task or (), judge=judge, base_url=base_url, budget=budget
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
    model: Annotated[str, typer.Argument(metavar="MODEL", help="The model whose trial it is.")],
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    score: Annotated[float | None, typer.Option(metavar="N", help="Your task score, from 0 to 100.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the grade was wrong.", show_default=False)] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the grader's score.")] = False,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Which repeat, from 1.")] = 1,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Default: the latest.")] = None,
    runs_dir: shared.RunsDir = RUNS,
    format: shared.FormatOption = Format.table,
    margin: shared.Margin = None,
) -> None:
    """Replace one trial's task score with your own. The leaderboard says so."""
    from bakeoff.cli.output import policy_from, present
    from bakeoff.domain.trial import TrialKey
    from bakeoff.runner.override import override_grade
    from bakeoff.store.run import find_run

    if undo != (score is None) or (score is not None and not (0 <= score <= 100 and reason.strip())):
        raise InputError("Give --score (0 to 100) with a --reason, or else --undo.")
    stored = find_run(runs_dir, run)
    policy = policy_from(stored.manifest.policy, margin=margin)
    present(override_grade(stored, TrialKey(model, case, repeat - 1), score, reason.strip()), policy, format)
