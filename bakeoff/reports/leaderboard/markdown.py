"""The leaderboard as Markdown, for a pull request or a job summary."""

from collections.abc import Iterable, Sequence

from bakeoff.domain.leaderboard import Leaderboard, Row
from bakeoff.reports.leaderboard.columns import (
    FRONTIER_LEGEND,
    POINTS_LEGEND,
    ExtraSections,
    ScoreCell,
    ScoreColumn,
    failure_lines,
    failures_title,
    heading,
    rank_label,
    recommend_label,
    score_columns,
    sections,
    separating_cases,
    shows_frontier,
    shows_points,
)
from bakeoff.reports.tabular import markdown_table
from bakeoff.reports.text import markdown_cell


def leaderboard_markdown(board: Leaderboard, view: ExtraSections | None = None) -> str:
    view = view or ExtraSections()
    blocks = [
        *opening(board),
        markdown_cell(heading(board)),
        score_table(board, board.rows),
        "\n".join(f"- **{markdown_cell(row.model)}**: {markdown_cell(row.note)}" for row in board.rows),
    ]
    for title, columns in sections(board, view):
        blocks += [f"**{title}**", _table(board, columns)]
    if view.details:
        blocks.append(bullets(separating_cases(board)))
    if board.limits:
        blocks += ["**Limits**", bullets(board.limits + board.fixes)]
    return "\n\n".join(filter(None, blocks))


def opening(board: Leaderboard) -> list[str]:
    """The decision, the money, the risk and the failures, a block each."""
    decision, failures = board.decision, []
    for failure in board.failures:
        asked, outcome = failure_lines(failure)
        failures.append(f"- {markdown_cell(asked)}<br>{markdown_cell(outcome)}")
    return [
        f"**{markdown_cell(decision.headline)}**",
        " ".join(map(markdown_cell, filter(None, (decision.saving, decision.bill)))),
        " ".join(map(markdown_cell, decision.risk)),
        "\n".join([markdown_cell(failures_title(board)), *failures]) if failures else "",
    ]


def score_table(board: Leaderboard, rows: Sequence[Row]) -> str:
    board = board.model_copy(update={"rows": tuple(rows)})
    recommend = ScoreColumn("Recommend", [ScoreCell(recommend_label(row, board)) for row in rows])
    legend = " ".join([FRONTIER_LEGEND] * shows_frontier(board) + [POINTS_LEGEND] * shows_points(board))
    return "\n\n".join(filter(None, [_table(board, score_columns(board), recommend), markdown_cell(legend)]))


def _table(board: Leaderboard, figures: Sequence[ScoreColumn], *words: ScoreColumn) -> str:
    columns = [
        ScoreColumn("#", [ScoreCell(rank_label(row, board)) for row in board.rows]),
        ScoreColumn("Model", [ScoreCell(row.model, f"({row.vendor})" if row.vendor else "") for row in board.rows]),
        *figures,
        *words,
    ]
    rows = zip(*([" ".join(figure) for figure in column.figures] for column in columns), strict=True)
    return markdown_table([column.header for column in columns], rows, right=range(2, 2 + len(figures)))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_cell(line)}" for line in lines)
