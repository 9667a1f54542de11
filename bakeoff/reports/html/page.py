"""Puts the page together, within a size that can be sent by mail."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from bakeoff.domain.leaderboard import Leaderboard, Row
from bakeoff.reports.content.grid import GridRow, blocking_failures
from bakeoff.reports.content.losses import costly_criteria, imperfect_cases, lost_cases
from bakeoff.reports.content.report_data import Report
from bakeoff.reports.content.task_section import case_blocks, scoring_rules, task_blocks
from bakeoff.reports.content.tradeoffs import Tradeoff, tradeoffs
from bakeoff.reports.html.markup import TEMPLATES
from bakeoff.reports.html.scatter import Scatter, lay_out
from bakeoff.reports.html.trial_panels import DETAILS, DetailLevels, RenderedTrials, render_trials
from bakeoff.reports.trial.blocks import Detail
from bakeoff.values.phrases import counted

_MOST_TRIALS = 20_000
_MOST_CASE_BYTES = 1_200_000
_SIDE_BY_SIDE_MODELS = 8
_MOST_PRINTED_CASES = 30
_MOST_LOST_CASES = 500


class TradeoffChart(NamedTuple):
    tradeoff: Tradeoff
    drawings: dict[str, Scatter]  # one for wide screens and one for narrow, since scaled-down text can't be read


def render_page(report: Report, most_bytes: int = 9_800_000) -> str:
    busiest = max((sum(len(cell.results) or 1 for cell in row.cells) for row in report.grid), default=1)
    grid = report.most_divisive(max(_MOST_TRIALS // busiest, 1))
    cases, case_detail = _render_cases(report, grid)
    crowded = len(report.board.rows) > _SIDE_BY_SIDE_MODELS
    figures = [_figure(tradeoff, report.board, crowded) for tradeoff in tradeoffs(report.board)]
    blocked = {result.model for result in report.results if blocking_failures(result)}
    lost, criteria = lost_cases(report), costly_criteria(report)
    script = _asset("templates/chart.js") + _asset("templates/page.js")

    def render(trials: RenderedTrials) -> str:
        return TEMPLATES.get_template("page.html.j2").render(
            report=report,
            figures=figures,
            crowded=crowded,
            in_a_row=max((each.k for row in report.board.rows for each in row.pass_k), default=0),
            grid=grid,
            links={row.case: f"#t{number}" for number, row in enumerate(grid)},
            printed={row.case for row in report.most_divisive(min(_MOST_PRINTED_CASES, len(grid)))},
            lost_cases=lost,
            imperfect=imperfect_cases(report),
            most_lost_cases=_MOST_LOST_CASES,
            blocked=blocked,
            numbered=any(drawing.numbered for figure in figures for drawing in figure.drawings.values()),
            criteria=criteria,
            tone=partial(_tone, report.board, blocked),
            rules=scoring_rules(report),
            tasks=list(task_blocks(report, DETAILS[1])),
            cases=cases,
            trials=trials,
            page_limits=list(_page_limits(report, grid, trials, case_detail)),
            style=_asset("templates/page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    frame = render(RenderedTrials([Markup()] * len(grid), True, DetailLevels(DETAILS[-2], DETAILS[-1])))
    return render(render_trials(report, grid, most_bytes - len(frame.encode())))


def _figure(tradeoff: Tradeoff, board: Leaderboard, crowded: bool) -> TradeoffChart:
    tall = max(420, 6 * len(tradeoff.positions))
    sizes = {"wide": (980, tall), "narrow": (340, tall)} if crowded else {"wide": (480, 340), "narrow": (340, 300)}
    drawn, prominent = (
        sizes if tradeoff.positions else {},
        (board.default, board.current.model if board.current else None),
    )
    return TradeoffChart(tradeoff, {screen: lay_out(tradeoff, size, prominent) for screen, size in drawn.items()})


def _tone(board: Leaderboard, blocked: set[str], row: Row) -> str:
    """The class that colours a model wherever it appears. Green is kept for a default that can be relied on."""
    if row.model in blocked:
        return "barred"
    if row.recommend == "default":
        return "default" if board.decision.firm else "default tentative"
    return "current" if board.current and row.model == board.current.model else row.recommend


def _render_cases(report: Report, grid: Sequence[GridRow]) -> tuple[Markup, Detail]:
    cases = report.run.cases()
    for detail in DETAILS:
        shown = [(cases[row.case], case_blocks(cases[row.case], detail)) for row in grid if cases]
        html = TEMPLATES.get_template("cases.html.j2").render(cases=shown)
        if len(html.encode()) <= _MOST_CASE_BYTES:
            break
    return Markup(html), detail


def _page_limits(report: Report, grid: Sequence[GridRow], trials: RenderedTrials, case_detail: Detail) -> Iterator[str]:
    if len(grid) < len(report.grid):
        yield (
            f"The grid shows the {len(grid):,} of {len(report.grid):,} cases on which the models differ most. "
            "The leaderboard counts them all."
        )
    if trials.packed:
        yield "The trials are packed to keep this file small, so opening one needs scripts."
    lost_points, full_marks = trials.levels
    shortened = (
        [("Trials", lost_points)]
        if lost_points is full_marks
        else [("Trials that lost points", lost_points), ("Trials with full marks", full_marks)]
    )
    for what, detail in shortened:
        if detail is not DETAILS[0]:
            yield f"{what} are shortened: {_what_is_kept(detail)}. The stored run has it all."
    if case_detail is not DETAILS[0]:
        yield "Long prompts, rubrics and truth tables are shortened in the list of cases."


def _what_is_kept(detail: Detail) -> str:
    parts = [
        ("text", detail.prose, "character"),
        ("SQL", detail.code, "character"),
        ("tables and charts", detail.rows, "row"),
        ("steps and criteria", detail.lines, "item"),
        ("tool results", detail.output, "row"),
    ]
    return ", ".join(f"{name} to {counted(kept, unit)}" if kept else f"{name} left out" for name, kept, unit in parts)


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text(encoding="utf-8"))
