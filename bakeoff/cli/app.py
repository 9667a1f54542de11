"""The entry point: registers the commands, and turns expected failures into a message and an exit code."""

import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bakeoff.cli.output import warn
from bakeoff.cli.run_options import RayCommand
from bakeoff.errors import BakeoffError

# Each command, and the module here that has its function.
_GROUPS = {
    "Start": {"demo": "running", "init": "starting", "draft": "drafting", "check": "checking", "schema": "checking"},
    "Run": {"run": "running", "resume": "running", "models": "models", "import": "deciding"},
    "Decide": {"leaderboard": "deciding", "report": "inspecting", "compare": "deciding", "simulate": "deciding"},
    "Look closer": {
        "show": "inspecting",
        "criteria": "judging",
        "answers": "judging",
        "list": "inspecting",
        "export": "inspecting",
        "sql": "inspecting",
    },
    "Check the grades": {"review": "drafting", "regrade": "regrading", "override": "regrading", "judges": "judging"},
}


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self.commands[name].help) for name in names])


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"bakeoff {version('bakeoff')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find which model your agent should use by default."""


def build_app(typed: Sequence[str] = ()) -> typer.Typer:
    """If `typed` starts with a command, only that one is imported and has its options read."""
    app = typer.Typer(
        cls=_GroupedCommands,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"max_content_width": 120},
    )
    app.callback()(_root)
    modules = {name: module for group in _GROUPS.values() for name, module in group.items()}
    named = modules.keys() & typed[:1]
    for name in named or modules:
        defined = vars(import_module(f"bakeoff.cli.{modules[name]}"))
        command = defined.get(f"{name}_") or defined[name]  # Python reserves import and list, so theirs end in _
        app.command(name, cls=RayCommand if "ray" in command.__annotations__ else None)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character still gets the table
    try:
        build_app(sys.argv[1:])()
    except BakeoffError as error:
        warn(f"Error: {error}")
        sys.exit(error.exit_code)
    finally:
        gc.freeze()  # or Python spends time collecting what the exit frees anyway
