"""The models command."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options
from bakeoff.cli.options import RUNS, Format
from bakeoff.cli.output import warn
from bakeoff.errors import InputError

if TYPE_CHECKING:
    from bakeoff.leaderboard.shortlist import Prospect

_MOST_ROWS = 25


def models(
    run: options.RunArgument = None,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A gateway to ask. Default: the run's, or else the providers with a key set."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help=f"List every model, even past {_MOST_ROWS}.")] = False,
    config: options.Config = None,
    format: options.FormatOption = Format.table,
    runs_dir: options.RunsDir = RUNS,
) -> None:
    """List the models you can call, their likely cost, and which to try."""
    from bakeoff.domain.credentials import REDACTED, without_credentials
    from bakeoff.leaderboard.shortlist import Prospect, shortlist
    from bakeoff.reports.tabular import print_rows
    from bakeoff.reports.text import plain
    from bakeoff.store.reader import all_runs, find_run

    runs = [find_run(runs_dir, run)] if run else all_runs(runs_dir)
    stored = next((each for each in reversed(runs) if each.manifest.origin == "run"), None)
    if run and not stored:
        raise InputError(f"{run} has no real model's tokens to price. Name a run that `bakeoff run` made.")
    own = stored.manifest.options.base_url if stored else None
    if not base_url and REDACTED in (own or ""):
        raise InputError(f"The run does not store the key in {own}. Pass the whole URL with --base-url.")
    prospects, basis = shortlist(stored, base_url or own, config)
    chosen = [each for each in prospects if each.worth_adding]
    notes = []
    if format.is_for_programs:
        print_rows(Prospect._fields, prospects, format)
    else:
        whole = every or len(prospects) <= _MOST_ROWS
        shown = prospects if whole else [each for each in prospects if each.worth_adding or each.in_run]
        _print_table(shown, format, costs=basis is not None)
        notes += [] if whole else [f"--all lists the other {len(prospects) - len(shown):,} models."]
    if stored and basis:
        notes.append(
            f"Costs are for {basis}'s tokens in run {stored.manifest.id}. A model that thinks longer costs more."
        )

    names = ["--models", ",".join(each.model for each in chosen)]
    names += ["--config", str(config)] if config else []
    names += ["--runs-dir", str(runs_dir)] if runs_dir != RUNS else []
    url = base_url and without_credentials(base_url)
    if not chosen:
        notes.append("No model here looks worth adding.")
    elif stored and url in (None, own):
        notes.append(f"To add them: {shlex.join(['bakeoff', 'resume', stored.manifest.id, *names])}")
    else:  # a run keeps to one gateway
        notes.append(f"To try them: {shlex.join(['bakeoff', 'run', *names, *(['--base-url', url] if url else [])])}")
    if format == Format.table:
        print("", *map(plain, notes), sep="\n")
    else:
        warn("\n".join(notes))


def _print_table(prospects: "list[Prospect]", format: Format, *, costs: bool) -> None:
    from bakeoff.reports.figures import dollars
    from bakeoff.reports.tabular import print_rows

    def remark(each: "Prospect") -> str:
        said = [
            "in the run" * each.in_run,
            "worth adding" * each.worth_adding,
            "tools unknown" * (not each.calls_tools),
        ]
        return ", ".join(filter(None, said))

    def figures(each: "Prospect") -> tuple[float | None, float | None]:
        return (each.cost_usd, each.run_usd) if costs else (each.input_price, each.output_price)

    columns = ("A trial", "The run") if costs else ("1M tokens in", "1M tokens out")
    rows = [(each.model, *map(dollars, figures(each)), remark(each)) for each in prospects]
    print_rows(("Model", *columns, "Note"), rows, format)
