"""The entry point: registers the commands, and turns expected failures into a message and an exit code."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from bakeoff.errors import BakeoffError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _root() -> None:
    """Find which model your agent should use by default."""


for _group in ("running", "regrading", "leaderboard", "inspecting", "deciding", "judging", "starting", "checking"):
    if find_spec(f"bakeoff.cli.{_group}"):
        try:
            import_module(f"bakeoff.cli.{_group}").register(app)
        except ImportError as error:
            print(f"{_group} commands are unavailable: {error}", file=sys.stderr)


def main() -> None:
    try:
        app()
    except BakeoffError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
