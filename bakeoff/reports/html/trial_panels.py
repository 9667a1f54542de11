"""The trial behind each cell of the grid, fitted into the bytes that the page has left.

Trials are plain HTML while that fits. Past it the same HTML is gzipped a case at a time, for the page's script to
unpack when a cell is opened. Past that they are shortened, those with full marks first.
"""

import base64
import gzip
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from bakeoff.domain.result import Result
from bakeoff.reports.content.grid import GridRow
from bakeoff.reports.content.report_data import Report
from bakeoff.reports.html.markup import TEMPLATES
from bakeoff.reports.trial.blocks import Block, Detail, Paragraph
from bakeoff.reports.trial.differences import comparison_blocks
from bakeoff.reports.trial.grade_section import grade_blocks
from bakeoff.reports.trial.record import TrialRecord, read_records
from bakeoff.reports.trial.trial_sections import answer_blocks, prompt_blocks, step_blocks, trial_figures

DETAILS = (
    Detail(prose=20_000, code=4000, output=8, rows=200, lines=100),
    Detail(prose=4000, code=2000, output=0, rows=60, lines=50),
    Detail(prose=500, code=600, output=0, rows=30, lines=20),
    Detail(prose=140, code=300, output=0, rows=30, lines=10),
    Detail(prose=0, code=120, output=0, rows=24, lines=6),
    Detail(prose=0, code=0, output=0, rows=0, lines=3),
)
_MOST_PLAIN_BYTES = 5_000_000  # more markup than this makes a page slow to open
_MOST_STEPS_WITH_RESULTS = 25_000
_SAMPLED_CASES = 10


class DetailLevels(NamedTuple):
    lost_points: Detail
    full_marks: Detail


_LEVELS = [
    DetailLevels(DETAILS[0], DETAILS[0]),
    *(DetailLevels(first, less) for more, less in pairwise(DETAILS) for first in (more, less)),
]


class RenderedTrials(NamedTuple):
    cases: list[Markup]  # one for each row of the grid
    packed: bool
    levels: DetailLevels


def render_trials(report: Report, grid: Sequence[GridRow], budget: int) -> RenderedTrials:
    steps = sum(result.steps or 0 for row in grid for cell in row.cells for result in cell.results)
    # Past this the tool results could never fit, and reading them would only fill memory.
    choices = _LEVELS[2:] if steps > _MOST_STEPS_WITH_RESULTS and report.run.cases() else _LEVELS
    whole, plain_budget = choices[0], min(budget, _MOST_PLAIN_BYTES)
    cases = _CaseRenderer(report, grid, whole.lost_points)
    if cases.estimate(partial(cases.render, levels=whole)) <= plain_budget:
        plain = [cases.render(row, whole) for row in range(len(grid))]
        if _size(plain) <= budget:
            return RenderedTrials(plain, False, whole)
    for levels in choices:
        pack = partial(cases.pack, levels=levels)
        last = levels is choices[-1]
        if last or cases.estimate(pack) <= budget * 0.97:
            packs = [pack(row) for row in range(len(grid))]
            if last or _size(packs) <= budget:
                break
    return RenderedTrials(packs, True, levels)


class _CaseRenderer:
    def __init__(self, report: Report, grid: Sequence[GridRow], finest: Detail) -> None:
        self._grid = grid
        self._models = [row.model for row in report.board.rows]
        self._scripted = report.run.manifest.origin == "demo"
        shown = {row.case for row in grid}
        results = [result for row in grid for cell in row.cells for result in cell.results]
        records = read_records(report.run, results, lambda key: key.case in shown, finest)
        self._records: dict[tuple[str, str], list[TrialRecord]] = defaultdict(list)
        for key in sorted(records):
            self._records[key.case, key.model].append(records[key])

    def estimate(self, render: Callable[[int], Markup]) -> float:
        rows = range(0, len(self._grid), max(len(self._grid) // _SAMPLED_CASES, 1))
        return _size([render(row) for row in rows]) * len(self._grid) / len(rows)

    def render(self, row: int, levels: DetailLevels) -> Markup:
        case = self._grid[row].case
        cells = [
            (f"t{row}-{column}", model, cell, [_repeat(record, levels) for record in self._records[case, model]])
            for column, (model, cell) in enumerate(zip(self._models, self._grid[row].cells, strict=True))
            if cell.results
        ]
        return Markup(TEMPLATES.get_template("trials.html.j2").render(case=case, cells=cells, scripted=self._scripted))

    def pack(self, row: int, levels: DetailLevels) -> Markup:
        return Markup(base64.b64encode(gzip.compress(self.render(row, levels).encode(), mtime=0)).decode())


def _repeat(record: TrialRecord, levels: DetailLevels) -> tuple[Result, str, list[Block]]:
    result = record.result
    detail = levels.full_marks if result.task == 100 else levels.lost_points
    return result, trial_figures(result), list(_blocks(record, detail))


def _blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    """The grade comes first here, since a reader opens a cell to learn why it scored so."""
    # Comparing is the slowest part, and says least about full marks.
    compared = detail.rows and (record.result.task != 100 or detail is DETAILS[0])
    comparisons = record.comparisons if compared else []
    if record.result.substitute:
        yield Paragraph(f"{record.result.substitute} answered in this model's place.", "unknown")
    if record.case and (detail.prose or record.result.task != 100):
        yield from prompt_blocks(record.case, detail)
    yield from grade_blocks(record, detail)
    yield from answer_blocks(record, comparisons, detail)
    if compared:
        yield from comparison_blocks(record, detail, narrow=True)
    yield from step_blocks(record, detail)


def _size(parts: Sequence[Markup]) -> int:
    return sum(len(part.encode()) for part in parts)
