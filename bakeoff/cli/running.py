"""run, resume and demo."""

from typing import TYPE_CHECKING

import typer

from bakeoff.cli import options as shared
from bakeoff.cli import run_options as flag
from bakeoff.cli.options import RUNS, Format
from bakeoff.cli.run_options import RayCommand, split_commas

if TYPE_CHECKING:
    from bakeoff.domain.policy import Policy
    from bakeoff.store.run import Run

INCOMPLETE = 3


def register(app: typer.Typer) -> None:
    app.command()(demo)
    app.command(cls=RayCommand)(run)
    app.command(cls=RayCommand)(resume)


def demo(
    runs_dir: shared.RunsDir = RUNS, format: shared.FormatOption = Format.table, margin: shared.Margin = None
) -> None:
    """Run a whole bakeoff of scripted stand-ins, with no key and no set-up."""
    from bakeoff.cli.output import policy_from
    from bakeoff.cli.progress import watch
    from bakeoff.demo.run import NEXT_STEPS, run_demo
    from bakeoff.domain.policy import Policy

    policy = policy_from(Policy(), margin=margin)
    conclude(watch(lambda progress: run_demo(runs_dir, policy, progress), runs_dir), policy, format)
    typer.echo(NEXT_STEPS, err=True)


def run(
    models: flag.Models,
    tasks: flag.Tasks = None,
    base_url: flag.BaseUrl = None,
    config: shared.Config = None,
    judge: flag.Judge = None,
    repeats: flag.Repeats = 1,
    race: flag.Race = False,
    seed: flag.Seed = 0,
    dry_run: flag.DryRun = False,
    ray: flag.Ray = None,
    runs_dir: shared.RunsDir = RUNS,
    format: shared.FormatOption = Format.table,
    budget: flag.Budget = None,
    concurrency: flag.Concurrency = 8,
    max_steps: flag.MaxSteps = 20,
    timeout: flag.Timeout = 600,
    query_timeout: flag.QueryTimeout = 10,
    cases: flag.Cases = None,
    tags: flag.Tags = None,
    exclude_tags: flag.ExcludeTags = None,
    sample: flag.Sample = None,
    stratify: flag.Stratify = None,
    hardest: flag.Hardest = None,
    hardest_of: flag.HardestOf = None,
    save_subset: flag.SaveSubset = None,
    subset: flag.SubsetName = None,
    margin: shared.Margin = None,
    prefer: shared.PreferOption = None,
    baseline: shared.BaselineOption = None,
    min_task: shared.MinTask = None,
    max_cost: shared.MaxCost = None,
    max_seconds: shared.MaxSeconds = None,
    calls_per_month: shared.CallsPerMonth = None,
    expect_default: shared.ExpectDefault = None,
) -> None:
    """Send each model through the tasks, and name a default."""
    from bakeoff.cli.output import policy_from
    from bakeoff.cli.progress import Progress, watch
    from bakeoff.domain.policy import Policy
    from bakeoff.domain.run import Subset
    from bakeoff.reports.estimate import print_estimate
    from bakeoff.runner.estimate import estimate_run
    from bakeoff.runner.request import Host, RunRequest, checked_options
    from bakeoff.runner.start import start_run

    request = RunRequest(
        tasks=tasks or (),
        models=split_commas(models),
        runs_dir=runs_dir,
        judge=judge,
        options=checked_options(
            repeats=repeats,
            concurrency=concurrency,
            budget=budget,
            max_steps=max_steps,
            timeout=timeout,
            query_timeout=query_timeout,
            race=race,
            seed=seed,
            base_url=base_url,
        ),
        policy=policy_from(
            Policy(),
            margin=margin,
            prefer=prefer,
            baseline=baseline,
            min_task=min_task,
            max_cost=max_cost,
            max_seconds=max_seconds,
            calls_per_month=calls_per_month,
        ),
        subset=Subset(
            name=save_subset,
            cases=split_commas(cases),
            include_tags=split_commas(tags),
            exclude_tags=split_commas(exclude_tags),
            sample=sample,
            stratify=stratify,
            hardest_of=hardest_of,
        ),
        same_cases_as=subset,
        hardest=hardest,
    )
    if expect_default is not None and expect_default not in request.models:
        raise typer.BadParameter(f"{expect_default!r} is not among --models. Add it.", param_hint="--expect-default")
    if dry_run:
        print_estimate(estimate_run(request, Host(Progress(), config)), budget, format)
        return
    made = watch(lambda progress: start_run(request, Host(progress, config, ray=ray)), runs_dir)
    conclude(made, request.policy, format, expect_default)


def resume(
    run: shared.RunArgument = None,
    models: flag.NewModels = None,
    drop: flag.Drop = None,
    budget: flag.Budget = None,
    config: shared.Config = None,
    ray: flag.Ray = None,
    runs_dir: shared.RunsDir = RUNS,
    format: shared.FormatOption = Format.table,
    margin: shared.Margin = None,
    expect_default: shared.ExpectDefault = None,
) -> None:
    """Finish a run with its own options, or add a model to it."""
    from bakeoff.cli.output import policy_from
    from bakeoff.cli.progress import watch
    from bakeoff.runner.request import Host
    from bakeoff.runner.resume import resume_run
    from bakeoff.store.run import find_run

    stored = find_run(runs_dir, run)
    policy = policy_from(stored.manifest.policy, margin=margin)
    added, dropped = split_commas(models), split_commas(drop)
    made = watch(
        lambda progress: resume_run(stored, Host(progress, config, ray=ray), added, budget, dropped), stored.folder
    )
    conclude(made, policy, format, expect_default)


def conclude(run: "Run", policy: "Policy", format: Format, expect_default: str | None = None) -> None:
    from bakeoff.cli.output import present

    if not present(run, policy, format, expect_default=expect_default).complete:
        raise typer.Exit(INCOMPLETE)
