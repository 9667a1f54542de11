"""The leaderboard's tables as columns of text, for the terminal and for Markdown."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bakeoff.domain.leaderboard import Interval, Leaderboard, Row, TagDetail
from bakeoff.leaderboard.phrases import counted
from bakeoff.reports.figures import UNKNOWN, dollars, percent, points, points_range, seconds, tokens, whole_points
from bakeoff.reports.text import one_line

RECOMMEND = {"default": "Default", "extra-depth": "Extra depth", "neither": "Neither"}
FRONTIER_MARK = "*"
FRONTIER_LEGEND = f"{FRONTIER_MARK} No other model beats it on score, cost and speed together."


class View(NamedTuple):
    """What is shown beside the leaderboard itself."""

    details: bool = False
    tags: Sequence[str] = ()


PLAIN_VIEW = View()


class Figure(NamedTuple):
    main: str
    aside: str = ""  # what the main figure rests on: its interval, or its dollars


class Column(NamedTuple):
    header: str
    figures: list[Figure]  # one for each row


class Section(NamedTuple):
    title: str
    columns: list[Column]


def heading(board: Leaderboard) -> str:
    models = counted(len(board.rows), "scripted model" if board.scripted else "model")
    parts = [f"Run {board.run}", f"{models}, {counted(board.cases, 'case')}"]
    if board.spend_usd or any(row.cost_usd is not None for row in board.rows):
        parts.append(f"{dollars(board.spend_usd)} {'of scripted cost' if board.scripted else 'spent'}")
    if board.judge_usd:  # by every judge that the run has had
        parts[-1] += f" ({dollars(board.judge_usd)} on judging)"
    if board.judge:
        parts.append(f"judge {board.judge}")
    return one_line(" · ".join(parts))


def shows_frontier(board: Leaderboard) -> bool:
    return len(board.rows) > 1 and any(row.frontier for row in board.rows)


def rank_label(row: Row, board: Leaderboard) -> str:
    return f"{row.rank}{FRONTIER_MARK if row.frontier and shows_frontier(board) else ''}"


def recommend_label(row: Row) -> str:
    return RECOMMEND[row.recommend] if row.status == "complete" else row.status.capitalize()


def score_columns(board: Leaderboard) -> list[Column]:
    rows = board.rows
    intervals = any(row.task_ci for row in rows)
    always = [
        Column("Task (95%)" if intervals else "Task", _scores([(row.task, row.task_ci) for row in rows])),
        Column("Cost", [_points_and(row.cost_points, dollars(row.cost_usd)) for row in rows]),
        Column("Speed", [_points_and(row.speed_points, seconds(row.seconds)) for row in rows]),
    ]
    return always + _known_columns(
        rows,
        {
            "Depth": lambda row: points(None if board.origin == "import" else row.depth),
            "Out tok": lambda row: tokens(row.output_tokens),
            "Steps": lambda row: points(row.steps),
            "Checks": lambda row: f"{row.checks_passed:,} of {row.checks_total:,}" if row.checks_total else UNKNOWN,
            "Monthly": lambda row: dollars(row.monthly_usd),
        },
    )


def sections(board: Leaderboard, view: View) -> list[Section]:
    found = []
    if view.details:
        found.append(Section("Details", _detail_columns(board.rows)))
    if view.tags:
        found.append(Section("Task by tag, with 95% intervals", [_tag_column(tag, board.rows) for tag in view.tags]))
    return [section for section in found if section.columns]


def separating_cases(board: Leaderboard, most: int = 10) -> list[str]:
    """Where the default and its closest rivals differ. JSON has the whole lists."""
    if board.paired is None or board.cases == 1:
        return []
    rivals = {rival.model: rival for rival in (board.paired.strongest, board.paired.alternative) if rival}
    lines = []
    for rival in rivals.values():
        low, high = rival.difference_ci
        lines.append(
            f"{rival.model} against {board.default}: {rival.difference:+.1f} points ({low:+.1f} to {high:+.1f})."
        )
        for word, cases in (("Better", rival.better_cases), ("Worse", rival.worse_cases)):
            if cases:
                lines[-1] += f" {word} on {len(cases):,}: {', '.join(cases[:most])}{', …' if cases[most:] else '.'}"
    return lines


def _scores(scores: Sequence[tuple[float | None, Interval | None]]) -> list[Figure]:
    tasks = _level([points(task) for task, _ in scores])
    spans = [f"({points_range(interval)})" if interval else "" for _, interval in scores]
    return list(map(Figure, tasks, spans))


def _level(figures: list[str]) -> list[str]:
    """Whole numbers gain a decimal where others in their column have one, so that the digits line up."""
    if not any("." in figure and figure[-1].isdigit() for figure in figures):
        return figures
    return [f"{figure}.0" if figure.isdigit() else figure for figure in figures]


def _points_and(scored: float | None, figure: str) -> Figure:
    return Figure("" if scored is None else whole_points(scored), figure)


def _known_columns(rows: Sequence[Row], shown: dict[str, Callable[[Row], str]]) -> list[Column]:
    columns = {header: [show(row) for row in rows] for header, show in shown.items()}
    known = {header: figures for header, figures in columns.items() if set(figures) != {UNKNOWN}}
    return [Column(header, [Figure(figure) for figure in _level(figures)]) for header, figures in known.items()]


def _detail_columns(rows: Sequence[Row]) -> list[Column]:
    def span(interval: Interval | None, show: Callable[[float], str]) -> str:
        return "–".join(map(show, interval)) if interval else UNKNOWN

    return _known_columns(
        rows,
        {
            "Always\nright": lambda row: percent(row.always_right_share),
            "Repeat\nnoise": lambda row: points(row.repeat_noise),
            "Cost per\nright answer": lambda row: dollars(row.cost_per_right_usd),
            "Cost\n(95%)": lambda row: span(row.cost_ci, dollars),
            "Seconds\n(95%)": lambda row: span(row.seconds_ci, seconds),
            "Median\nseconds": lambda row: seconds(row.seconds_median),
            "p95\nseconds": lambda row: seconds(row.seconds_p95),
            "In tok": lambda row: tokens(row.input_tokens),
            "Cached": lambda row: percent(row.cached_share),
        },
    )


def _tag_column(tag: str, rows: Sequence[Row]) -> Column:
    """The header counts the cases; a model that has fewer gives its own count."""
    details = [row.tag_details.get(tag, TagDetail(task_ci=None, cases=0)) for row in rows]
    most = max(detail.cases for detail in details)
    scores = _scores([(row.tags.get(tag), detail.task_ci) for row, detail in zip(rows, details, strict=True)])
    figures = [
        Figure(main, f"{aside} on {detail.cases:,}".strip() if 0 < detail.cases < most else aside)
        for (main, aside), detail in zip(scores, details, strict=True)
    ]
    return Column(f"{one_line(tag)}\n{counted(most, 'case')}", figures)
