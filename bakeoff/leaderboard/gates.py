"""Whether a leaderboard meets what a script demanded of it."""

from bakeoff.domain.leaderboard import Leaderboard


def gate_failure(board: Leaderboard, expect_default: str | None) -> str | None:
    if board.default is None and board.policy.gated:
        return "No model is left as a contender under the gates."
    if expect_default is None or expect_default == board.default:
        return None
    found = f"it is {board.default}" if board.default else "there is none"
    absent = "" if any(row.model == expect_default for row in board.rows) else f" {expect_default} is not in this run."
    return f"Expected the default to be {expect_default}, but {found}.{absent}"
