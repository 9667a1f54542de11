"""Where points were lost: the cases on which another model beats the default, and the costliest criteria."""

from collections import defaultdict
from typing import NamedTuple

from bakeoff.leaderboard.judged.answers import Loss, costliest_criteria
from bakeoff.leaderboard.scored_model import NOISE, is_right
from bakeoff.reports.content.grid import GridCell
from bakeoff.reports.content.report_data import Report
from bakeoff.values.phrases import excerpt

_MOST_CRITERIA = 10


class ModelCell(NamedTuple):
    """A cell of the grid, with its place."""

    column: int
    model: str
    cell: GridCell


class LostCase(NamedTuple):
    case: str
    question: str
    default: ModelCell
    summary: str  # of its worst trial's grade
    better: list[ModelCell]  # the model in production first, then by score
    regression: bool  # the model in production is one of them


class CostlyCriterion(NamedTuple):
    criterion: str
    points: float
    lost: float  # by all models
    failed: int
    trials: int
    by_default: Loss | None
    example: tuple[str, int]  # a case, and a column of the grid


def imperfect_cases(report: Report) -> int:
    """On how many the default scored less than full marks."""
    own = (result for result in report.results if result.model == report.board.default)
    return len({result.case for result in own if result.task is not None and not is_right(result.task)})


def lost_cases(report: Report) -> list[LostCase]:
    """Those that a switch would make worse come first, then the widest gaps."""
    board, cases = report.board, report.run.cases()
    models, current = [row.model for row in board.rows], board.current.model if board.current else None
    if board.default is None:
        return []
    found, own = [], models.index(board.default)
    for case, cells in report.grid:
        score = cells[own].score
        if score is None:
            continue
        better = [
            ModelCell(column, models[column], cell)
            for column, cell in enumerate(cells)
            # A score that broke a blocking check, or that another model earned, is no success.
            if cell.score is not None and cell.score > score + NOISE and not {"!", "†"} & set(cell.signs)
        ]
        if better:
            better.sort(key=lambda entry: (entry.model != current, -(entry.cell.score or 0)))
            worst = min((each for each in cells[own].results if each.task is not None), key=lambda each: each.task or 0)
            summary = worst.override or (worst.grade.summary if worst.grade else "")
            question = excerpt(cases[case].prompt[-1].content) if cases else ""
            default = ModelCell(own, board.default, cells[own])
            found.append(LostCase(case, question, default, excerpt(summary), better, better[0].model == current))
    return sorted(found, key=lambda lost: (not lost.regression, -_gap(lost), -len(lost.better)))


def _gap(lost: LostCase) -> float:
    return max(entry.cell.score or 0 for entry in lost.better) - (lost.default.cell.score or 0)


def costly_criteria(report: Report) -> list[CostlyCriterion]:
    """Up to half are the default's own costliest, and the rest cost all the models most."""
    cases, default = report.run.cases(), report.board.default
    models = [row.model for row in report.board.rows]
    losses: dict[tuple[str, float], list[Loss]] = defaultdict(list)
    for loss in costliest_criteria(report.results, cases):
        losses[loss.criterion, loss.points].append(loss)
    trials: dict[tuple[str, float], int] = defaultdict(int)
    for grade in (result.grade for result in report.results if result.grade and not result.grade.missing_verdicts):
        for criterion in cases[grade.case].rubric.criteria[: len(grade.met)]:
            trials[criterion.criterion, criterion.points] += 1
    found = []
    for key, each in losses.items():
        own = next((loss for loss in each if loss.model == default), None)
        shown = own or each[0]
        lost, failed = sum(loss.lost for loss in each), sum(loss.failed for loss in each)
        example = next(iter(shown.cases)), models.index(shown.model)
        found.append(CostlyCriterion(*key, lost, failed, trials[key], own, example))
    found.sort(key=lambda each: -each.lost)
    defaults = sorted((each for each in found if each.by_default), key=_defaults_loss)[: _MOST_CRITERIA // 2]
    return [*defaults, *(each for each in found[:_MOST_CRITERIA] if each not in defaults)][:_MOST_CRITERIA]


def _defaults_loss(criterion: CostlyCriterion) -> float:
    return -criterion.by_default.lost if criterion.by_default else 0
