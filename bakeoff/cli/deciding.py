"""Commands for deciding from results: import, compare and simulate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options
from bakeoff.errors import InputError

if TYPE_CHECKING:
    from bakeoff.leaderboard.comparison import Comparison
    from bakeoff.leaderboard.field import Field


def register(app: typer.Typer) -> None:
    app.command()(compare)
    app.command("import")(import_)
    app.command()(simulate)


def import_(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="Columns: model, case, score (0–100); cost_usd, seconds, steps, tags."),
    ],
    format: options.FormatOption = options.Format.table,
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
    """Make a run of per-case results from another tool, and print its leaderboard."""
    from bakeoff.cli import output
    from bakeoff.domain.policy import Policy
    from bakeoff.runner.importing import import_results

    policy = output.policy_from(
        Policy(),
        margin=margin,
        prefer=prefer,
        baseline=baseline,
        min_task=min_task,
        max_cost=max_cost,
        max_seconds=max_seconds,
        calls_per_month=calls_per_month,
    )
    output.present(import_results(file, runs_dir, policy, output.warn), policy, format, expect_default=expect_default)


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A run's id, a prefix of one, or a folder; or a model.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another run, or another model.")],
    run: Annotated[
        str | None,
        typer.Option("--run", metavar="RUN", help="The run that has the models OLD and NEW. Default: the latest."),
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if a change's interval lies wholly below 0.")
    ] = False,
    format: options.FormatOption = options.Format.table,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Compare two runs, or two models in one run, case by case."""
    from bakeoff.cli.output import warn
    from bakeoff.leaderboard.comparison import hold_regression_gate
    from bakeoff.reports.comparison import print_comparison

    comparison = _comparison(old, new, run, runs_dir)
    print_comparison(comparison, format)
    if format in (options.Format.json, options.Format.csv):
        for line in (*comparison.differences, *comparison.limits):
            warn(line)
    if fail_on_regression:
        hold_regression_gate(comparison)


def simulate(
    run: options.RunArgument = None,
    seeds: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many races to replay.")] = 100,
    format: options.FormatOption = options.Format.table,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    runs_dir: options.RunsDir = options.RUNS,
) -> None:
    """Replay --race on a finished run: what it would have picked and spent. Nothing is called."""
    from bakeoff.cli.output import policy_from, warn
    from bakeoff.leaderboard.racing.simulation import Replay
    from bakeoff.reports.simulation import print_simulation, with_progress

    field = _field(runs_dir, run)
    policy = policy_from(
        field.manifest.policy,
        margin=margin,
        prefer=prefer,
        min_task=min_task,
        max_cost=max_cost,
        max_seconds=max_seconds,
    )
    replay = Replay(field, policy)
    simulation = replay.summary([replay.race(seed) for seed in with_progress(range(seeds))])
    print_simulation(simulation, format)
    if format in (options.Format.json, options.Format.csv):
        for limit in simulation.limits:
            warn(limit)


def _comparison(old: str, new: str, run: str | None, runs_dir: Path) -> "Comparison":
    from bakeoff.leaderboard.comparison import compare_models, compare_runs
    from bakeoff.store.run import all_runs

    if run is None:
        try:
            fields = _field(runs_dir, old), _field(runs_dir, new)
        except InputError:
            # Either name is enough, so that a typo in the other is reported as an unknown model.
            if not any({old, new} & set(latest.manifest.models) for latest in all_runs(runs_dir)[-1:]):
                raise
        else:
            return compare_runs(*fields)
    return compare_models(_field(runs_dir, run), old, new)


def _field(runs_dir: Path, name: str | None) -> "Field":
    from bakeoff.leaderboard.field import Field
    from bakeoff.leaderboard.results import read_results
    from bakeoff.store.run import find_run

    run = find_run(runs_dir, name)
    return Field(run.manifest, read_results(run))
