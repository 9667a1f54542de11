"""The leaderboard's tables as columns of text, for the terminal and for Markdown."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bakeoff.domain.leaderboard import Failure, Interval, Leaderboard, PassK, Row, TagDetail
from bakeoff.reports.figures import UNKNOWN, dollars, percent, points, points_range, seconds, tokens, whole_points
from bakeoff.reports.text import one_line
from bakeoff.values.phrases import counted

RECOMMEND = {"default": "Default", "extra-depth": "Extra depth", "neither": "Neither"}
FRONTIER_MARK = "*"
FRONTIER_LEGEND = f"{FRONTIER_MARK} No other model beats it on score, cost and speed together."
POINTS_LEGEND = "pts: 100 for the cheapest or fastest, 50 for twice its figure."


class ExtraSections(NamedTuple):
    """The optional sections to show under the leaderboard."""

    details: bool = False
    tags: Sequence[str] = ()


class ScoreCell(NamedTuple):
    main: str
    aside: str = ""  # shown beside it in brackets: its interval, or its points


class ScoreColumn(NamedTuple):
    header: str
    figures: list[ScoreCell]  # one for each row


class ScoreTable(NamedTuple):
    title: str
    columns: list[ScoreColumn]


def heading(board: Leaderboard) -> str:
    models = counted(len(board.rows), "scripted model" if board.scripted else "model")
    parts = [f"Run {board.run}", f"{models}, {counted(board.cases, 'case')}"]
    if board.spend_usd or any(row.cost_usd is not None for row in board.rows):
        parts.append(f"{dollars(board.spend_usd)} {'of scripted cost' if board.scripted else 'spent'}")
    others = {"judging": board.judge_usd, "simulated users": board.user_usd}  # every judge that the run has had
    if shares := [f"{dollars(usd)} on {what}" for what, usd in others.items() if usd]:
        parts[-1] += f" ({', '.join(shares)})"
    if board.judge:
        parts.append(f"judge {board.judge}")
    return one_line(" · ".join(parts))


def failures_title(board: Leaderboard) -> str:
    return f"Where {board.default} fails:"


def failure_lines(failure: Failure) -> tuple[str, str]:
    """What was asked, and how it went."""
    asked = f"“{failure.question}” ({failure.case})" if failure.question else f"Case {failure.case}"
    said = [f"Scored {points(failure.task)}", failure.summary]
    said += [f"{failure.passed_by} gets it right"] if failure.passed_by else []
    return asked, " ".join(part if part.endswith("…") else f"{part}." for part in said if part)


def shows_points(board: Leaderboard) -> bool:
    rated = [row for row in board.rows if row.status == "complete"]
    return len(rated) > 1 and any(row.cost_points is not None or row.speed_points is not None for row in rated)


def shows_frontier(board: Leaderboard) -> bool:
    return len(board.rows) > 1 and any(row.frontier for row in board.rows)


def rank_label(row: Row, board: Leaderboard) -> str:
    return f"{row.rank}{FRONTIER_MARK if row.frontier and shows_frontier(board) else ''}"


def recommend_label(row: Row, board: Leaderboard) -> str:
    if row.status != "complete":
        return row.status.capitalize()
    return "Current" if row.recommend == "neither" and row.model == board.policy.current else RECOMMEND[row.recommend]


def score_columns(board: Leaderboard, *, with_points: bool = True) -> list[ScoreColumn]:
    rows, rated = board.rows, with_points and shows_points(board)
    intervals = any(row.task_ci for row in rows)
    always = [
        ScoreColumn("Task (95%)" if intervals else "Task", _scores([(row.task, row.task_ci) for row in rows])),
        _with_points("Cost", rows, lambda row: (dollars(row.cost_usd), row.cost_points if rated else None)),
        _with_points("Speed", rows, lambda row: (seconds(row.seconds), row.speed_points if rated else None)),
    ]
    return always + _known_columns(
        rows,
        {
            "Unsure": _unsure,
            "Depth": lambda row: points(row.depth if any(each.depth for each in rows) else None),
            "Out tok": lambda row: tokens(row.output_tokens),
            "Steps": lambda row: points(row.steps),
            "Checks": lambda row: f"{row.checks_passed:,} of {row.checks_total:,}" if row.checks_total else UNKNOWN,
            "Monthly": lambda row: dollars(row.monthly_usd),
        },
    )


def _unsure(row: Row) -> str:
    """How many grades are guesses, and the task scores between which that leaves it."""
    return f"{row.unsure:,} ({points_range(row.task_range)})" if row.unsure and row.task_range else UNKNOWN


def sections(board: Leaderboard, view: ExtraSections) -> list[ScoreTable]:
    found = [ScoreTable("Right every time, with 95% intervals", reliability_columns(board.rows, every_k=view.details))]
    if view.details:
        found.append(ScoreTable("Details", _detail_columns(board.rows)))
    if view.tags:
        found.append(ScoreTable("Task by tag, with 95% intervals", [_tag_column(tag, board.rows) for tag in view.tags]))
    return [section for section in found if section.columns]


def reliability_columns(rows: Sequence[Row], *, every_k: bool) -> list[ScoreColumn]:
    """pass^k. Without `every_k`, only for one trial and for the most repeats."""

    def figure(found: PassK | None) -> ScoreCell:
        if found is None:
            return ScoreCell(UNKNOWN)
        interval = found.chance_ci and (100 * found.chance_ci[0], 100 * found.chance_ci[1])
        return ScoreCell(f"{whole_points(100 * found.chance)}%", f"({points_range(interval)})" if interval else "")

    by_k = [{each.k: each for each in row.pass_k} for row in rows]
    every = sorted({k for own in by_k for k in own})
    return [
        ScoreColumn("Once" if k == 1 else f"{k} in a row", [figure(own.get(k)) for own in by_k])
        for k in (every if every_k else every[:1] + every[1:][-1:])
    ]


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


def _scores(scores: Sequence[tuple[float | None, Interval | None]]) -> list[ScoreCell]:
    tasks = _same_decimals([points(task) for task, _ in scores])
    spans = [f"({points_range(interval)})" if interval else "" for _, interval in scores]
    return list(map(ScoreCell, tasks, spans))


def _same_decimals(figures: list[str]) -> list[str]:
    """Whole numbers gain a decimal where others in their column have one, so that the digits line up."""
    if not any("." in figure and figure[-1].isdigit() for figure in figures):
        return figures
    return [f"{figure}.0" if figure.isdigit() else figure for figure in figures]


def _with_points(header: str, rows: Sequence[Row], shown: Callable[[Row], tuple[str, float | None]]) -> ScoreColumn:
    """A row that is not complete gets no points, since it is not on the same cases as the baseline."""
    figures = []
    for row in rows:
        figure, scored = shown(row)
        figures.append(
            ScoreCell(figure, "" if scored is None or row.status != "complete" else f"({whole_points(scored)})")
        )
    return ScoreColumn(f"{header} (pts)" if any(figure.aside for figure in figures) else header, figures)


def _known_columns(rows: Sequence[Row], shown: dict[str, Callable[[Row], str]]) -> list[ScoreColumn]:
    columns = {header: [show(row) for row in rows] for header, show in shown.items()}
    known = {header: figures for header, figures in columns.items() if set(figures) != {UNKNOWN}}
    return [
        ScoreColumn(header, [ScoreCell(figure) for figure in _same_decimals(figures)])
        for header, figures in known.items()
    ]


def _detail_columns(rows: Sequence[Row]) -> list[ScoreColumn]:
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


def _tag_column(tag: str, rows: Sequence[Row]) -> ScoreColumn:
    """The header counts the cases; a model that has fewer gives its own count."""
    details = [row.tag_details.get(tag, TagDetail(task_ci=None, cases=0)) for row in rows]
    most = max(detail.cases for detail in details)
    scores = _scores([(row.tags.get(tag), detail.task_ci) for row, detail in zip(rows, details, strict=True)])
    figures = [
        ScoreCell(main, f"{aside} on {detail.cases:,}".strip() if 0 < detail.cases < most else aside)
        for (main, aside), detail in zip(scores, details, strict=True)
    ]
    return ScoreColumn(f"{one_line(tag)}\n{counted(most, 'case')}", figures)
