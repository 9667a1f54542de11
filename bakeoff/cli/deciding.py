"""Commands for deciding from results: leaderboard, compare, simulate and import."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options
from bakeoff.cli.options import RUNS, Format, policy_from
from bakeoff.cli.output import INCOMPLETE, enforce_gates, present, print_board, warn, warn_of_limits
from bakeoff.domain.names import nfc
from bakeoff.errors import GateError, InputError

if TYPE_CHECKING:
    from bakeoff.domain.leaderboard import Leaderboard
    from bakeoff.leaderboard.comparison import Comparison
    from bakeoff.leaderboard.scored_run import ScoredRun


def leaderboard(
    context: typer.Context,
    run: options.RunArgument = None,
    format: options.FormatOption = Format.table,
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
    current: options.CurrentModel = None,
    reprice: options.Reprice = False,
    config: options.Config = None,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    baseline: options.BaselineOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    expect_default: options.ExpectDefault = None,
    calls_per_month: options.CallsPerMonth = None,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Print a stored run's leaderboard and its default model."""
    from bakeoff.leaderboard.repricing import score_today
    from bakeoff.reports.text import plain
    from bakeoff.store.reader import find_run

    stored = find_run(runs_dir, run)
    policy = policy_from(context.params, stored.manifest.policy, stored.manifest.models)
    board = score_today(stored, policy, judge, config, reprice=reprice).board
    if not default_only:
        print_board(board, format, details=details, tags=_tags_named(by or (), board))
    elif board.default:
        print(plain(board.default))
        if board.provisional:
            warn(f"{board.recommendation} {board.confidence[0]}")
        elif board.out_of_date:
            warn(board.limits[0])
    enforce_gates(board, expect_default)
    if board.resumable:
        if default_only:
            warn_of_limits(board)
        raise typer.Exit(INCOMPLETE)
    if default_only and not board.default:
        raise GateError(board.recommendation)


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A run's id, a prefix of one, or a folder; or a model.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another run, or another model.")],
    run: Annotated[
        str | None,
        typer.Option("--run", metavar="RUN", help="The run that has the models OLD and NEW. Default: the latest."),
    ] = None,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit 1 if a change's interval lies wholly below 0, and 2 if cases are too few to tell.",
        ),
    ] = False,
    format: options.FormatOption = Format.table,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Compare two runs, or two models in one run, case by case."""
    from bakeoff.leaderboard.comparison import hold_regression_gate
    from bakeoff.reports.run_comparison import print_comparison

    comparison = _comparison(old, new, run, runs_dir)
    print_comparison(comparison, format)
    if format.is_for_programs:
        for line in (*comparison.differences, *comparison.limits):
            warn(line)
    if fail_on_regression:
        hold_regression_gate(comparison)


def simulate(
    context: typer.Context,
    run: options.RunArgument = None,
    seeds: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many races to replay.")] = 100,
    format: options.FormatOption = Format.table,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Replay --race on a finished run: what it would have picked and spent. Nothing is called."""
    from bakeoff.leaderboard.racing.simulation import Replay
    from bakeoff.reports.simulated_races import print_simulation, with_progress

    scored = _scored(runs_dir, run)
    policy = policy_from(context.params, scored.manifest.policy)
    replay = Replay(scored, policy)
    simulation = replay.summary([replay.race(seed) for seed in with_progress(range(seeds))])
    print_simulation(simulation, format)
    if format.is_for_programs:
        for limit in simulation.limits:
            warn(limit)


def import_(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE_OR_FOLDER",
            help="Inspect's logs, promptfoo's results, or a table: model, case, score (0–100), cost_usd, seconds, …",
        ),
    ],
    max_score: Annotated[
        float | None, typer.Option(metavar="N", help="Full marks, if scores are not out of 100: 1 for fractions.")
    ] = None,
    format: options.FormatOption = Format.table,
    current: options.CurrentModel = None,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    baseline: options.BaselineOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    expect_default: options.ExpectDefault = None,
    calls_per_month: options.CallsPerMonth = None,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Make a run of per-case results from another tool, and print its leaderboard."""
    from bakeoff.domain.policy import Policy
    from bakeoff.runner.importing import import_results

    if max_score is not None and not 0 < max_score < float("inf"):
        raise InputError(f"--max-score should be a number above 0, not {max_score:g}.")
    policy = policy_from(context.params, Policy())
    run = import_results(file, runs_dir, policy, warn, max_score)
    present(run, policy, format, expect_default)


def _tags_named(names: Sequence[str], board: "Leaderboard") -> list[str]:
    from bakeoff.reports.text import one_line

    known = sorted({tag for row in board.rows for tag in row.tags})
    tags: list[str] = []
    for name in (part.strip().rstrip(":") for typed in names for part in typed.split(",")):
        found = [tag for tag in known if nfc(f"{tag}:").casefold().startswith(nfc(f"{name}:").casefold())]
        if not found:
            prefixes = ", ".join(sorted({tag.partition(":")[0] for tag in known}))
            fix = f"Its tags start with: {prefixes}." if known else "Give cases `tags: [theme:billing]` in the task."
            raise InputError(one_line(f"--by {name}: run {board.run} has no score under that tag. {fix}"))
        tags += [tag for tag in found if tag not in tags]
    return tags


def _comparison(old: str, new: str, run: str | None, runs_dir: Path) -> "Comparison":
    from bakeoff.leaderboard.comparison import compare_models, compare_runs
    from bakeoff.store.reader import all_runs

    if run is None:
        try:
            both = _scored(runs_dir, old), _scored(runs_dir, new)
        except InputError:
            # Either name is enough, so that a typo in the other is reported as an unknown model.
            if not any(
                {nfc(old), nfc(new)} & set(map(nfc, latest.manifest.models)) for latest in all_runs(runs_dir)[-1:]
            ):
                raise
        else:
            return compare_runs(*both)
    return compare_models(_scored(runs_dir, run), old, new)


def _scored(runs_dir: Path, name: str | None) -> "ScoredRun":
    from bakeoff.leaderboard.results import read_results
    from bakeoff.leaderboard.scored_run import ScoredRun
    from bakeoff.store.reader import find_run

    run = find_run(runs_dir, name)
    return ScoredRun(run.manifest, read_results(run))
