"""The entry point: registers the commands, and turns expected failures into a message and an exit code."""

import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bakeoff.cli import checking, deciding, drafting, inspecting, judging, models, regrading, running, starting
from bakeoff.cli.output import warn
from bakeoff.cli.run_options import RayCommand
from bakeoff.errors import BakeoffError

_GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Start": (running.demo, starting.init, drafting.draft, checking.check, checking.schema),
    "Run": (running.run, running.resume, models.models, deciding.import_),
    "Decide": (deciding.leaderboard, inspecting.report, deciding.compare, deciding.simulate),
    "Look closer": (
        inspecting.show,
        judging.criteria,
        judging.answers,
        inspecting.list_,
        inspecting.export,
        inspecting.sql,
    ),
    "Check the grades": (drafting.review, regrading.regrade, regrading.override, judging.judges),
}


def _name(command: Callable[..., None]) -> str:
    return command.__name__.removesuffix("_")


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(_name(command).ljust(width), command.__doc__) for command in commands])


app = typer.Typer(
    cls=_GroupedCommands,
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


for _commands in _GROUPS.values():
    for _command in _commands:
        app.command(_name(_command), cls=RayCommand if "ray" in _command.__annotations__ else None)(_command)


def main() -> None:
    gc.set_threshold(100_000)  # few objects here form cycles, so frequent collections only cost time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character still gets the table
    try:
        app()
    except BakeoffError as error:
        warn(f"Error: {error}")
        sys.exit(error.exit_code)
