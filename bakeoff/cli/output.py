"""What commands share to print a leaderboard or a warning, and to choose an exit code."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from bakeoff.cli.options import Format
from bakeoff.errors import GateError

if TYPE_CHECKING:
    from bakeoff.domain.leaderboard import Leaderboard
    from bakeoff.domain.policy import Policy
    from bakeoff.store.reader import Run

INCOMPLETE = 3  # the exit code


def warn(text: str) -> None:
    from bakeoff.reports.text import plain

    print(plain(text), file=sys.stderr)


def shown_path(path: str) -> str:
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path


def conclude(
    run: "Run", policy: "Policy", format: Format, expect_default: str | None = None, config: Path | None = None
) -> None:
    """Ends a command that made trials or grades: prints the leaderboard, and exits 3 if some are missing."""
    if not present(run, policy, format, expect_default, config).complete:
        raise typer.Exit(INCOMPLETE)


def present(
    run: "Run", policy: "Policy", format: Format, expect_default: str | None = None, config: Path | None = None
) -> "Leaderboard":
    """Builds the leaderboard, prints it, and raises GateError for a failed gate."""
    from bakeoff.leaderboard.repricing import score_today

    board = score_today(run, policy, config=config).board
    print_board(board, format)
    enforce_gates(board, expect_default)
    return board


def print_board(board: "Leaderboard", format: Format, *, details: bool = False, tags: Sequence[str] = ()) -> None:
    from bakeoff.reports.leaderboard.columns import ExtraSections

    if format == Format.table:
        from bakeoff.reports.leaderboard.terminal import print_leaderboard
        from bakeoff.reports.tabular import terminal

        print_leaderboard(board, ExtraSections(details, tags), terminal())
    elif format == Format.markdown:
        from bakeoff.reports.leaderboard.markdown import leaderboard_markdown

        print(leaderboard_markdown(board, ExtraSections(details, tags)))
    elif format == Format.json:
        print(board.model_dump_json(indent=2, ensure_ascii=True))
        warn_of_limits(board)
    else:
        from bakeoff.reports.leaderboard.csv import leaderboard_csv

        sys.stdout.write(leaderboard_csv(board, tags))
        warn_of_limits(board)


def warn_of_limits(board: "Leaderboard") -> None:
    """For output that goes to a program, where the person would not see them."""
    for line in (*board.limits, *board.fixes):
        warn(line)


def enforce_gates(board: "Leaderboard", expect_default: str | None) -> None:
    """While missing trials could still change the outcome the run is incomplete, and a gate has not failed yet."""
    from bakeoff.leaderboard.board import gate_failure
    from bakeoff.reports.text import plain

    failure = gate_failure(board, expect_default)
    if failure and board.provisional and board.resumable:
        warn(f"{failure} The missing trials could change that.")
    elif failure:
        raise GateError(plain(failure))
