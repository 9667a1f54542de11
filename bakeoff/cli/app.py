"""The entry point: registers the commands, and turns expected failures into a message and an exit code."""

import gc
import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from bakeoff.cli.output import warn
from bakeoff.errors import BakeoffError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"bakeoff {version('bakeoff')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find which model your agent should use by default."""


for _group in ("running", "regrading", "leaderboard", "inspecting", "deciding", "judging", "starting", "checking"):
    if find_spec(f"bakeoff.cli.{_group}"):
        try:
            import_module(f"bakeoff.cli.{_group}").register(app)
        except ImportError as error:
            print(f"{_group} commands are unavailable: {error}", file=sys.stderr)

for _command in app.registered_commands:  # or the list of commands cuts each summary short
    _command.short_help = (_command.callback.__doc__ or "").partition("\n")[0]


def main() -> None:
    gc.set_threshold(100_000)  # most objects here either stay or die by their count, so scanning often is waste
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character still gets the table
    try:
        app()
    except BakeoffError as error:
        warn(f"Error: {error}")
        sys.exit(error.exit_code)
