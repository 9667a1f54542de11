"""Commands that read stored runs: show, report, export, sql and list."""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bakeoff.cli import options
from bakeoff.cli.options import RUNS, Format, policy_from
from bakeoff.cli.output import warn
from bakeoff.errors import InputError


class ReportFormat(StrEnum):
    html = "html"
    markdown = "markdown"


class ListChoice(StrEnum):
    runs = "runs"
    tasks = "tasks"


def show(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A candidate's name.")],
    case: Annotated[
        str | None, typer.Argument(metavar="[CASE]", help="A case's id. Without it, several cases are listed.")
    ] = None,
    run_name: Annotated[
        str | None, typer.Option("--run", metavar="RUN", help="An id, a prefix or a folder. Default: the latest.")
    ] = None,
    repeat: Annotated[int | None, typer.Option(min=1, metavar="N", help="Which repeat. Default: the first.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Don't shorten long results and tables.")] = False,
    format: options.FormatOption = Format.table,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Show one trial: each step, the answer, and each cell that differs from the truth."""
    from bakeoff.reports.trial.show import detail_for, find_records, print_trial, print_trial_list
    from bakeoff.store.reader import find_run

    run = find_run(runs_dir, run_name)
    detail = detail_for(format, full=full)
    records = find_records(run, model, case, detail)
    if case is None and len(run.manifest.cases) > 1:
        print_trial_list(records, format)
        where = ["--run", run_name] if run_name else []
        where += ["--runs-dir", str(runs_dir)] if runs_dir != RUNS else []
        warn(f"To open one: {shlex.join(['bakeoff', 'show', model, 'CASE', *where])}")
    else:
        print_trial(run, records, repeat or records[0].result.repeat + 1, format, detail)


def report(
    context: typer.Context,
    run_name: options.RunArgument = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Where to write. Default: report.html; Markdown is printed."
        ),
    ] = None,
    format: Annotated[
        ReportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: markdown for a .md file, else html."),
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
    calls_per_month: options.CallsPerMonth = None,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Write a run's report: one self-contained page, or Markdown for a pull request."""
    from bakeoff.reports.content.report_data import build_report
    from bakeoff.store.reader import find_run

    run = find_run(runs_dir, run_name)
    policy = policy_from(context.params, run.manifest.policy, run.manifest.models)
    report = build_report(run, policy, config, reprice=reprice)
    if format == ReportFormat.markdown or (format is None and output and output.suffix.lower() == ".md"):
        from bakeoff.reports.content.pull_request import report_markdown

        text = report_markdown(report)
    else:
        from bakeoff.reports.html.page import render_page

        text, output = render_page(report), output or Path("report.html")
    if output is None:
        print(text, end="")
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"Can't write {output}: {error.strerror}. Give -o another file.") from None
    warn(f"Wrote {output}")


def export(
    run_name: options.RunArgument = None,
    format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="How to print the trials. Default: csv.")
    ] = None,
    shareable: Annotated[
        bool,
        typer.Option(
            "--shareable", help="Print JSON of scores, verdicts and configuration, with no prompt, answer or criterion."
        ),
    ] = False,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Print a run's results, a line a trial, in the columns that `import` reads."""
    from bakeoff.leaderboard.results import read_results
    from bakeoff.reports.export import export_table, shareable_export
    from bakeoff.reports.tabular import print_rows
    from bakeoff.store.reader import find_run

    if shareable and format not in (None, Format.json):
        raise InputError(f"--shareable prints JSON, not {format}. Leave out --format.")
    run = find_run(runs_dir, run_name)
    if shareable:
        print(json.dumps(shareable_export(run), indent=1))
        return
    results = read_results(run)
    print_rows(*export_table(run.manifest, results), format or Format.csv)
    if any(result.task and result.task < 0 for result in results):
        warn(
            "Some scores are below 0, as criteria allow. Raising them would change the means, so `import` refuses them."
        )


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="One read-only DuckDB statement.")],
    format: options.FormatOption = Format.table,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """Query all runs through the views runs, trials, steps, user_turns, grades and verdicts."""
    from bakeoff.reports.sql_views import query_runs
    from bakeoff.reports.tabular import print_rows
    from bakeoff.store.reader import all_runs

    result = query_runs(all_runs(runs_dir), query)
    print_rows(result.columns, result.rows, format)


def list_(
    what: Annotated[
        ListChoice | None, typer.Argument(metavar="[runs|tasks]", help="Default: both, or the runs in JSON and CSV.")
    ] = None,
    format: options.FormatOption = Format.table,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """List the stored runs and the built-in tasks."""
    from bakeoff.reports.listing import print_builtin_tasks, print_runs
    from bakeoff.store.reader import all_runs

    if what != ListChoice.tasks:
        if (runs := all_runs(runs_dir)) or format.is_for_programs:
            print_runs(runs, format)
        else:
            warn(f"No runs in {runs_dir} yet. Make one with `bakeoff run` or `bakeoff demo`.")
    both = what is None and not format.is_for_programs
    if both:
        print()
    if both or what == ListChoice.tasks:
        print_builtin_tasks(format)
