"""What every command that prints a leaderboard shares."""

import math
import sys
from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING

from bakeoff.cli.options import Format
from bakeoff.errors import GateError, InputError

if TYPE_CHECKING:
    from bakeoff.domain.leaderboard import Leaderboard
    from bakeoff.domain.policy import Policy
    from bakeoff.store.run import Run


def warn(text: str) -> None:
    from bakeoff.reports.text import plain

    print(plain(text), file=sys.stderr)


def policy_from(stored: "Policy", **flags: float | str | None) -> "Policy":
    """A flag that is None leaves the stored value."""
    given = {name: flag.value if isinstance(flag, Enum) else flag for name, flag in flags.items() if flag is not None}
    for name, value in given.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"--{name.replace('_', '-')} is {value}. Give an ordinary number.")
    return stored.model_copy(update=given)


def present(run: "Run", policy: "Policy", format: Format, *, expect_default: str | None = None) -> "Leaderboard":
    """Builds the leaderboard, prints it, and raises GateError for a failed gate."""
    from bakeoff.leaderboard.results import score_run

    board = score_run(run, policy)
    print_board(board, format)
    hold_gates(board, expect_default)
    return board


def print_board(board: "Leaderboard", format: Format, *, details: bool = False, tags: Sequence[str] = ()) -> None:
    from bakeoff.reports.leaderboard.columns import View

    if format == Format.table:
        from bakeoff.reports.leaderboard.terminal import print_leaderboard
        from bakeoff.reports.tabular import terminal

        print_leaderboard(board, View(details, tags), terminal())
    elif format == Format.markdown:
        from bakeoff.reports.leaderboard.markdown import leaderboard_markdown

        print(leaderboard_markdown(board, View(details, tags)))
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


def hold_gates(board: "Leaderboard", expect_default: str | None) -> None:
    """While missing trials could still change the outcome the run is incomplete, and a gate has not failed yet."""
    from bakeoff.leaderboard.gates import gate_failure
    from bakeoff.reports.text import plain

    failure = gate_failure(board, expect_default)
    if failure and board.provisional and board.resumable:
        warn(f"{failure} The missing trials could change that.")
    elif failure:
        raise GateError(plain(failure))
