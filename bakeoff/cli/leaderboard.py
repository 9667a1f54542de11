"""The leaderboard command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options
from bakeoff.errors import GateError, InputError

if TYPE_CHECKING:
    from bakeoff.domain.leaderboard import Leaderboard

_INCOMPLETE = 3


def register(app: typer.Typer) -> None:
    app.command()(leaderboard)


def leaderboard(
    run: options.RunArgument = None,
    format: options.FormatOption = options.Format.table,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", help="Break scores down by a tag or its prefix, such as theme or axis."),
    ] = None,
    details: Annotated[
        bool,
        typer.Option("--details", help="Add noise, percentiles, cost per right answer and the cases that separate."),
    ] = False,
    default_only: Annotated[
        bool, typer.Option("--default-only", help="Print just the default's name. Exit 1 if there is none.")
    ] = False,
    judge: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Use this judge's stored grades. Default: the latest judge's.")
    ] = None,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    baseline: options.BaselineOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    expect_default: options.ExpectDefault = None,
    calls_per_month: options.CallsPerMonth = None,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Print a stored run's leaderboard and its default model."""
    from bakeoff.cli import output
    from bakeoff.leaderboard.results import score_run
    from bakeoff.reports.text import plain
    from bakeoff.store.run import find_run

    stored = find_run(runs_dir, run)
    policy = output.policy_from(
        stored.manifest.policy,
        margin=margin,
        prefer=prefer,
        baseline=baseline,
        min_task=min_task,
        max_cost=max_cost,
        max_seconds=max_seconds,
        calls_per_month=calls_per_month,
    )
    board = score_run(stored, policy, judge)
    if not default_only:
        output.print_board(board, format, details=details, tags=_tags_named(by or (), board))
    elif board.default:
        print(plain(board.default))
        if board.provisional:
            output.warn(f"{board.recommendation} {board.confidence[0]}")
    output.hold_gates(board, expect_default)
    if board.resumable:
        if default_only:
            output.warn_of_limits(board)
        raise typer.Exit(_INCOMPLETE)
    if default_only and not board.default:
        raise GateError(board.recommendation)


def _tags_named(names: Sequence[str], board: "Leaderboard") -> list[str]:
    from bakeoff.reports.text import one_line

    known = sorted({tag for row in board.rows for tag in row.tags})
    tags: list[str] = []
    for name in (part.strip().rstrip(":") for typed in names for part in typed.split(",")):
        found = [tag for tag in known if f"{tag}:".casefold().startswith(f"{name}:".casefold())]
        if not found:
            prefixes = ", ".join(sorted({tag.partition(":")[0] for tag in known}))
            fix = f"Its tags start with: {prefixes}." if known else "Give cases `tags: [theme:billing]` in the task."
            raise InputError(one_line(f"--by {name}: run {board.run} has no score under that tag. {fix}"))
        tags += [tag for tag in found if tag not in tags]
    return tags
