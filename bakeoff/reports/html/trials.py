"""The trial behind each cell of the grid, fitted into the bytes that the page has left.

Trials are plain HTML while that fits. Past it the same HTML is gzipped a case at a time, for the page's script to
unpack when a cell is opened. Past that they are shortened, those with full marks first.
The first charts are drawn here, so that they need no script. The page draws the rest from their data.
"""

import base64
import gzip
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from bakeoff.domain.trial import TrialKey
from bakeoff.reports.html.canvas_chart import Chart, chart_of, draw_chart
from bakeoff.reports.html.markup import TEMPLATES
from bakeoff.reports.story.outline import GridRow, Story
from bakeoff.reports.trial.blocks import Block, Detail, Table
from bakeoff.reports.trial.comparison import comparison_blocks
from bakeoff.reports.trial.grade import grade_blocks
from bakeoff.reports.trial.parts import answer_blocks, prompt_blocks, step_blocks, trial_figures
from bakeoff.reports.trial.record import TrialRecord, read_records

Draw = Callable[[Table], Markup | Chart | None]

DETAILS = (
    Detail(prose=20_000, code=4000, output=8, rows=200, lines=100),
    Detail(prose=4000, code=2000, output=0, rows=60, lines=50),
    Detail(prose=500, code=600, output=0, rows=30, lines=20),
    Detail(prose=140, code=300, output=0, rows=30, lines=10),
    Detail(prose=0, code=120, output=0, rows=24, lines=6),
    Detail(prose=0, code=0, output=0, rows=0, lines=3),
)
_MOST_PLAIN_BYTES = 5_000_000  # more markup than this makes a page slow to open
_MOST_CHARTS = 40  # different ones: each takes up to a tenth of a second and 20 kB
_CELLS_OF_A_CHART = 100  # a larger canvas counts as several
_MOST_STEPS_WITH_RESULTS = 25_000
_SAMPLED_CASES = 10


class Shortening(NamedTuple):
    lost_points: Detail
    full_marks: Detail


_SHORTENINGS = [
    Shortening(DETAILS[0], DETAILS[0]),
    *(Shortening(first, less) for more, less in pairwise(DETAILS) for first in (more, less)),
]


class Trials(NamedTuple):
    cases: list[Markup]  # one for each row of the grid
    packed: bool
    shortening: Shortening


def render_trials(story: Story, grid: Sequence[GridRow], budget: int) -> Trials:
    steps = sum(result.steps or 0 for row in grid for cell in row.cells for result in cell.results)
    # Past this the tool results could never fit, and reading them would only fill memory.
    shortenings = _SHORTENINGS[2:] if steps > _MOST_STEPS_WITH_RESULTS and story.run.cases() else _SHORTENINGS
    whole, plain_budget = shortenings[0], min(budget, _MOST_PLAIN_BYTES)
    cases = _Cases(story, grid, whole.lost_points)
    if cases.estimate(partial(cases.render, shortening=whole)) <= plain_budget:
        plain = [cases.render(row, whole) for row in range(len(grid))]
        if _size(plain) <= budget:
            return Trials(plain, False, whole)
    for shortening in shortenings:
        pack = partial(cases.pack, shortening=shortening)
        last = shortening is shortenings[-1]
        if last or cases.estimate(pack) <= budget * 0.97:
            packs = [pack(row) for row in range(len(grid))]
            if last or _size(packs) <= budget:
                break
    return Trials(packs, True, shortening)


class _Cases:
    def __init__(self, story: Story, grid: Sequence[GridRow], finest: Detail) -> None:
        self._grid = grid
        self._models = [row.model for row in story.board.rows]
        self._scripted = story.run.manifest.origin == "demo"
        shown = {row.case for row in grid}
        results = [result for row in grid for cell in row.cells for result in cell.results]
        records = read_records(story.run, results, lambda key: key.case in shown, finest)
        self._records: dict[tuple[str, str], list[TrialRecord]] = defaultdict(list)
        for key in sorted(records):
            self._records[key.case, key.model].append(records[key])
        self._left_to_the_script = set(_past_the_allowance(records.values(), story.board.default))
        self._draw_once = cache(draw_chart)

    def estimate(self, render: Callable[[int], Markup]) -> float:
        rows = range(0, len(self._grid), max(len(self._grid) // _SAMPLED_CASES, 1))
        return _size([render(row) for row in rows]) * len(self._grid) / len(rows)

    def render(self, row: int, shortening: Shortening) -> Markup:
        case = self._grid[row].case
        cells = [
            (f"t{row}-{column}", model, [self._repeat(record, shortening) for record in self._records[case, model]])
            for column, model in enumerate(self._models)
            if self._grid[row].cells[column].results
        ]
        return Markup(TEMPLATES.get_template("trials.html.j2").render(case=case, cells=cells, scripted=self._scripted))

    def pack(self, row: int, shortening: Shortening) -> Markup:
        return Markup(base64.b64encode(gzip.compress(self.render(row, shortening).encode(), mtime=0)).decode())

    def _repeat(self, record: TrialRecord, shortening: Shortening) -> tuple[int, str, list[Block], Draw]:
        result = record.result
        detail = shortening.full_marks if result.task == 100 else shortening.lost_points
        draw: Draw = chart_of if result.key in self._left_to_the_script else self._drawing
        return result.repeat + 1, trial_figures(result), list(_blocks(record, detail)), draw

    def _drawing(self, table: Table) -> Markup | None:
        chart = chart_of(table)
        return chart and self._draw_once(chart)


def _past_the_allowance(records: Iterable[TrialRecord], default: str | None) -> Iterator[TrialKey]:
    """The trials whose charts are not drawn here. The default's are drawn first, then those that lost points."""
    drawn: set[object] = set()
    left: float = _MOST_CHARTS
    for record in sorted(records, key=lambda each: (each.result.model != default, each.result.task == 100)):
        canvases = record.trial.answer.canvases if record.trial else ()
        new = {
            (record.result.case, canvas.chart, canvas.columns, canvas.rows[: DETAILS[0].rows])
            for canvas in canvases
            if canvas.chart != "table"
        } - drawn
        effort = sum(max(len(columns) * len(rows) / _CELLS_OF_A_CHART, 1) for _, _, columns, rows in new)
        if effort > left:
            yield record.result.key
        else:
            drawn |= new
            left -= effort


def _blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    """The grade comes first here, since a reader opens a cell to learn why it scored so."""
    # Comparing is the slowest part, and says least about full marks.
    compared = detail.rows and (record.result.task != 100 or detail is DETAILS[0])
    comparisons = record.comparisons if compared else []
    if record.case and (detail.prose or record.result.task != 100):
        yield from prompt_blocks(record.case, detail)
    yield from grade_blocks(record, detail)
    yield from answer_blocks(record, comparisons, detail)
    if compared:
        yield from comparison_blocks(record, detail)
    yield from step_blocks(record, detail)


def _size(parts: Sequence[Markup]) -> int:
    return sum(len(part.encode()) for part in parts)
