"""run, resume and demo."""

from typing import Annotated

import typer

from bakeoff.cli import options, run_options
from bakeoff.cli.options import RUNS, Format, policy_from, split_commas
from bakeoff.cli.output import conclude
from bakeoff.domain.names import spelled_as


def demo(
    context: typer.Context,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    margin: options.Margin = None,
) -> None:
    """Run a whole bakeoff of scripted stand-ins, with no key and no set-up."""
    from bakeoff.cli.progress import run_with_progress
    from bakeoff.demo import NEXT_STEPS, run_demo
    from bakeoff.domain.policy import Policy

    policy = policy_from(context.params, Policy())
    conclude(run_with_progress(lambda progress: run_demo(runs_dir, policy, progress), runs_dir), policy, format)
    typer.echo(NEXT_STEPS, err=True)


def run(
    context: typer.Context,
    models: run_options.Models,
    tasks: run_options.Tasks = None,
    base_url: run_options.BaseUrl = None,
    config: options.Config = None,
    agent: run_options.Agent = None,
    swap: run_options.Swap = None,
    judge: run_options.Judge = None,
    no_judge: run_options.NoJudge = False,
    user_model: run_options.UserModel = None,
    repeats: run_options.Repeats = 1,
    race: run_options.Race = False,
    seed: run_options.Seed = 0,
    dry_run: run_options.DryRun = False,
    ray: run_options.Ray = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    budget: run_options.Budget = None,
    concurrency: run_options.Concurrency = None,
    max_steps: run_options.MaxSteps = 20,
    timeout: run_options.Timeout = 600,
    query_timeout: run_options.QueryTimeout = 10,
    cases: run_options.Cases = None,
    tags: run_options.Tags = None,
    exclude_tags: run_options.ExcludeTags = None,
    sample: run_options.Sample = None,
    stratify: run_options.Stratify = None,
    hardest: run_options.Hardest = None,
    hardest_of: run_options.HardestOf = None,
    save_subset: run_options.SaveSubset = None,
    subset: run_options.SubsetName = None,
    current: options.CurrentModel = None,
    margin: options.Margin = None,
    prefer: options.PreferOption = None,
    baseline: options.BaselineOption = None,
    min_task: options.MinTask = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    calls_per_month: options.CallsPerMonth = None,
    expect_default: options.ExpectDefault = None,
) -> None:
    """Send each model through the tasks, and name a default."""
    from bakeoff.cli.progress import Progress, run_with_progress
    from bakeoff.domain.policy import Policy
    from bakeoff.domain.run import Subset
    from bakeoff.loading.builtin import SEED_TASK
    from bakeoff.loading.sources import default_source
    from bakeoff.runner.request import RunContext, RunRequest, checked_options
    from bakeoff.runner.start import start_run

    request = RunRequest(
        tasks=tasks or (),
        models=split_commas(models),
        runs_dir=runs_dir,
        judge=judge,
        user_model=user_model,
        agent=agent,
        swap=split_commas(swap),
        options=checked_options(
            repeats=repeats,
            concurrency=concurrency,
            budget=budget,
            max_steps=max_steps,
            timeout=timeout,
            query_timeout=query_timeout,
            race=race,
            no_judge=no_judge,
            seed=seed,
            base_url=base_url,
        ),
        policy=policy_from(context.params, Policy(), split_commas(models)),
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
    if expect_default is not None and spelled_as(expect_default, request.models) not in request.models:
        raise typer.BadParameter(f"{expect_default!r} is not among --models. Add it.", param_hint="--expect-default")
    if not (tasks or subset or hardest):
        source = default_source()
        what = f"the built-in example {source}. `bakeoff init DATA` starts your own" if source == SEED_TASK else source
        typer.echo(f"No task is named, so this runs {what}.", err=True)
    if dry_run:
        from bakeoff.reports.dry_run import print_estimate
        from bakeoff.runner.estimating import estimate_run

        print_estimate(estimate_run(request, RunContext(Progress(), config)), budget, format)
        return
    made = run_with_progress(lambda progress: start_run(request, RunContext(progress, config, ray=ray)), runs_dir)
    conclude(made, request.policy, format, expect_default, config)


def resume(
    context: typer.Context,
    run: options.RunArgument = None,
    models: run_options.NewModels = None,
    drop: run_options.Drop = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The run's own base URL, if it holds a key: a run stores none.")
    ] = None,
    budget: run_options.Budget = None,
    config: options.Config = None,
    ray: run_options.Ray = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    current: options.CurrentModel = None,
    margin: options.Margin = None,
    expect_default: options.ExpectDefault = None,
) -> None:
    """Finish a run with its own options, or add a model to it."""
    from bakeoff.cli.progress import run_with_progress
    from bakeoff.runner.request import RunContext
    from bakeoff.runner.resume import resume_run
    from bakeoff.store.reader import find_run

    stored = find_run(runs_dir, run)
    added, dropped = split_commas(models), split_commas(drop)
    kept = [name for name in (*stored.manifest.models, *added) if name not in dropped]
    policy = policy_from(context.params, stored.manifest.policy, kept)
    if stored.manifest.draft:
        from bakeoff.cli.drafting import conclude_draft
        from bakeoff.drafting.draft_run import resume_draft

        if added or dropped:
            raise typer.BadParameter("a draft keeps its models. Start another with `bakeoff draft`.")
        made = run_with_progress(
            lambda progress: resume_draft(stored, RunContext(progress, config, base_url=base_url), budget),
            stored.folder,
        )
        conclude_draft(made, format)
        return
    made = run_with_progress(
        lambda progress: resume_run(
            stored, RunContext(progress, config, ray=ray, base_url=base_url), added, budget, dropped
        ),
        stored.folder,
    )
    conclude(made, policy, format, expect_default, config)
