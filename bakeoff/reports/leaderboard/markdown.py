"""The leaderboard as Markdown, for a pull request or a job summary."""

from collections.abc import Iterable, Sequence

from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.reports.leaderboard.columns import (
    FRONTIER_LEGEND,
    PLAIN_VIEW,
    Column,
    Figure,
    View,
    heading,
    rank_label,
    recommend_label,
    score_columns,
    sections,
    separating_cases,
    shows_frontier,
)
from bakeoff.reports.tabular import markdown_table
from bakeoff.reports.text import markdown_cell


def leaderboard_markdown(board: Leaderboard, view: View = PLAIN_VIEW) -> str:
    blocks = [
        markdown_cell(heading(board)),
        score_table(board),
        f"**{markdown_cell(board.recommendation)}**",
        " ".join(map(markdown_cell, board.confidence)),
        "\n".join(f"- **{markdown_cell(row.model)}**: {markdown_cell(row.note)}" for row in board.rows),
    ]
    for title, columns in sections(board, view):
        blocks += [f"**{title}**", _table(board, columns)]
    if view.details:
        blocks.append(_bullets(separating_cases(board)))
    if board.limits:
        blocks += ["**Limits**", _bullets(board.limits + board.fixes)]
    return "\n\n".join(filter(None, blocks))


def score_table(board: Leaderboard) -> str:
    recommend = Column("Recommend", [Figure(recommend_label(row)) for row in board.rows])
    table = _table(board, score_columns(board), recommend)
    return f"{table}\n\n{markdown_cell(FRONTIER_LEGEND)}" if shows_frontier(board) else table


def _table(board: Leaderboard, figures: Sequence[Column], *words: Column) -> str:
    columns = [
        Column("#", [Figure(rank_label(row, board)) for row in board.rows]),
        Column("Model", [Figure(row.model, f"({row.vendor})" if row.vendor else "") for row in board.rows]),
        *figures,
        *words,
    ]
    rows = zip(*([" ".join(figure) for figure in column.figures] for column in columns), strict=True)
    return markdown_table([column.header for column in columns], rows, right=range(2, 2 + len(figures)))


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_cell(line)}" for line in lines)
