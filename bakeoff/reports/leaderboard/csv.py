"""The leaderboard as CSV: a line a model, unrounded, under the names that JSON uses."""

from collections.abc import Sequence

from bakeoff.domain.leaderboard import Interval, Leaderboard, Row
from bakeoff.reports.tabular import csv_text


def leaderboard_csv(board: Leaderboard, tags: Sequence[str] = ()) -> str:
    lines = [_line(row, board, tags) for row in board.rows]
    return csv_text(list(lines[0]), [list(line.values()) for line in lines])


def _line(row: Row, board: Leaderboard, tags: Sequence[str]) -> dict[str, object]:
    line: dict[str, object] = {}
    for name, value in row.model_dump(exclude={"tags", "tag_details", "pass_k"}).items():
        line |= _ends(name, value) if name.endswith(("_ci", "_range")) else {name: value}
    line |= {"provisional": board.provisional, "origin": board.origin}
    if any(each.pass_k for each in board.rows):
        longest = row.pass_k[-1] if row.pass_k else None
        line |= {"pass_k": longest and longest.k, "pass_k_chance": longest and longest.chance}
        line |= _ends("pass_k_chance_ci", longest.chance_ci if longest else None)
    for tag in tags:
        detail = row.tag_details.get(tag)
        line[f"{tag} task"] = row.tags.get(tag)
        line |= _ends(f"{tag} task_ci", detail.task_ci if detail else None)
        line[f"{tag} cases"] = detail.cases if detail else 0
    return line


def _ends(name: str, interval: Interval | None) -> dict[str, object]:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}
