"""The report as Markdown: one screen, for a comment on a pull request."""

from bakeoff.domain.leaderboard import Leaderboard, Row
from bakeoff.reports.content.report_data import Report
from bakeoff.reports.leaderboard.markdown import bullets, opening, score_table
from bakeoff.reports.text import markdown_cell
from bakeoff.values.phrases import counted

_MOST_ROWS = 8


def report_markdown(report: Report) -> str:
    board = report.board
    rows = _leading_rows(board)
    left_out = f"{counted(len(board.rows) - len(rows), 'more model')}, " * (len(rows) < len(board.rows))
    parts = [
        f"## Model bakeoff: {markdown_cell(report.subject)}",
        *opening(board),
        "<br>\n".join(f"> **{title}.** {markdown_cell(text)}" for title, text in report.notices),
        score_table(board, rows),
        f"<details><summary>Limits ({len(report.limits)})</summary>\n\n{bullets(report.limits)}\n\n</details>",
        markdown_cell(f"{' · '.join(report.facts)}. {report.provenance}")
        + f" The HTML report has {left_out}the charts and every case.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _leading_rows(board: Leaderboard) -> list[Row]:
    """Those that the decision names, and then the best."""
    rival = board.paired and board.paired.alternative
    named = {board.default, board.policy.current, board.saving and board.saving.against, rival and rival.model}
    kept = sorted(board.rows, key=lambda row: row.model not in named)[:_MOST_ROWS]
    return sorted(kept, key=lambda row: row.rank)
