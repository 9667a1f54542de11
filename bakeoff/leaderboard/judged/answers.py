"""What a run's answers are like: where they lost points, how long they are, and what they hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from bakeoff.domain.result import Result
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Trial
from bakeoff.grading.criteria import points_lost
from bakeoff.grading.prompts import answer_as_text


@dataclass
class Loss:
    """What one criterion cost one model, over every case that has it."""

    model: str
    criterion: str
    points: float
    lost: float = 0  # each case's mean over repeats, added up
    failed: int = 0
    trials: int = 0
    cases: dict[str, None] = field(default_factory=dict)  # where it failed, in order


class AnswerStatistics(NamedTuple):
    model: str
    answers: int
    mean_characters: float | None
    median_characters: float | None
    mean_words: float | None
    cut_off: float | None  # a share, as each of `matching` is
    matching: dict[str, float | None]


def costliest_criteria(results: Iterable[Result], cases: Mapping[str, Case]) -> list[Loss]:
    """The most points first. A trial with a verdict missing is left out, as it is from the score."""
    graded = [result.grade for result in results if result.grade and not result.grade.missing_verdicts]
    repeats = Counter((grade.model, grade.case) for grade in graded)
    losses: dict[tuple[str, str, float], Loss] = {}
    for grade in graded:
        for criterion, met in zip(cases[grade.case].rubric.criteria, grade.met, strict=False):
            name = (grade.model, criterion.criterion, criterion.points)
            loss = losses.setdefault(name, Loss(*name))
            loss.trials += 1
            if lost := points_lost(criterion, bool(met)):
                loss.lost += lost / repeats[grade.model, grade.case]
                loss.failed += 1
                loss.cases[grade.case] = None
    return sorted((loss for loss in losses.values() if loss.lost), key=lambda loss: (-loss.lost, loss.criterion))


def answer_statistics(
    trials: Iterable[Trial], models: Sequence[str], patterns: Sequence[re.Pattern[str]]
) -> list[AnswerStatistics]:
    """Over trials with an outcome. Lengths are of the text; a pattern is sought in the canvases too."""
    measured: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    for trial in trials:
        if trial.outcome:
            text, whole = trial.answer.text, answer_as_text(trial.answer)
            matches = (bool(pattern.search(whole)) for pattern in patterns)
            measured[trial.model].append((len(text), len(text.split()), trial.cut_off, *matches))
    names = [pattern.pattern for pattern in patterns]
    return [_statistics(model, measured[model], names) for model in models]


def _statistics(model: str, measured: Sequence[tuple[int, ...]], patterns: Sequence[str]) -> AnswerStatistics:
    if not measured:
        return AnswerStatistics(model, 0, None, None, None, None, dict.fromkeys(patterns))
    characters, words, cut_off, *matches = zip(*measured, strict=True)
    matching: dict[str, float | None] = dict(zip(patterns, map(fmean, matches), strict=True))
    return AnswerStatistics(
        model, len(measured), fmean(characters), median(characters), fmean(words), fmean(cut_off), matching
    )
