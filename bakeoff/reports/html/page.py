"""Puts the page together, within a size that can be sent by mail."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from bakeoff.leaderboard.phrases import counted
from bakeoff.reports.html.markup import TEMPLATES
from bakeoff.reports.html.scatter import Scatter, draw_scatter
from bakeoff.reports.html.trials import DETAILS, Shortening, Trials, render_trials
from bakeoff.reports.story.outline import GridCell, GridRow, Story
from bakeoff.reports.story.task import case_blocks, scoring_rules, task_blocks
from bakeoff.reports.story.tradeoffs import Tradeoff, tradeoffs
from bakeoff.reports.trial.blocks import Detail

_MOST_TRIALS = 20_000
_MOST_CASE_BYTES = 1_200_000
_SIDE_BY_SIDE_MODELS = 8


class Figure(NamedTuple):
    tradeoff: Tradeoff
    drawings: dict[str, Scatter]  # by the screen that it is for, since a drawing that is scaled down can't be read


def render_page(story: Story, most_bytes: int = 9_800_000) -> str:
    busiest = max((sum(len(cell.results) or 1 for cell in row.cells) for row in story.grid), default=1)
    grid = story.most_telling(max(_MOST_TRIALS // busiest, 1))
    cases, case_detail = _render_cases(story, grid)
    crowded = len(story.board.rows) > _SIDE_BY_SIDE_MODELS
    figures = [_figure(tradeoff, crowded) for tradeoff in tradeoffs(story.board)]
    script = _asset("templates/chart.js") + _asset("templates/page.js")

    def render(trials: Trials) -> str:
        return TEMPLATES.get_template("page.html.j2").render(
            story=story,
            figures=figures,
            crowded=crowded,
            grid=grid,
            shade=_shade,
            rules=scoring_rules(story),
            tasks=list(task_blocks(story, DETAILS[1])),
            cases=cases,
            trials=trials,
            page_limits=list(_page_limits(story, grid, trials, case_detail)),
            style=_asset("templates/page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    frame = render(Trials([Markup()] * len(grid), True, Shortening(DETAILS[-2], DETAILS[-1])))
    return render(render_trials(story, grid, most_bytes - len(frame.encode())))


def _figure(tradeoff: Tradeoff, crowded: bool) -> Figure:
    sizes = {"wide": (980, 500), "narrow": (340, 400)} if crowded else {"wide": (480, 340), "narrow": (340, 300)}
    drawn = sizes if tradeoff.positions else {}
    return Figure(tradeoff, {screen: draw_scatter(tradeoff, *size) for screen, size in drawn.items()})


def _render_cases(story: Story, grid: Sequence[GridRow]) -> tuple[Markup, Detail]:
    cases = story.run.cases()
    for detail in DETAILS:
        shown = [(cases[row.case], case_blocks(cases[row.case], detail)) for row in grid if cases]
        html = TEMPLATES.get_template("cases.html.j2").render(cases=shown)
        if len(html.encode()) <= _MOST_CASE_BYTES:
            break
    return Markup(html), detail


def _shade(cell: GridCell) -> str:
    score = cell.score
    if score is None:
        return "none"
    return "s4" if score >= 100 else "s0" if score <= 0 else f"s{1 + int(score * 3 / 100)}"


def _page_limits(story: Story, grid: Sequence[GridRow], trials: Trials, case_detail: Detail) -> Iterator[str]:
    if len(grid) < len(story.grid):
        yield (
            f"The grid shows the {len(grid):,} of {len(story.grid):,} cases on which the models differ most. "
            "The leaderboard counts them all."
        )
    if trials.packed:
        yield "The trials are packed to keep this file small, so opening one needs scripts."
    lost_points, full_marks = trials.shortening
    shortened = (
        [("Trials", lost_points)]
        if lost_points is full_marks
        else [("Trials that lost points", lost_points), ("Trials with full marks", full_marks)]
    )
    for what, detail in shortened:
        if detail is not DETAILS[0]:
            yield f"{what} are shortened: {_shortening(detail)}. The stored run has it all."
    if case_detail is not DETAILS[0]:
        yield "Long prompts, rubrics and truth tables are shortened in the list of cases."


def _shortening(detail: Detail) -> str:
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
