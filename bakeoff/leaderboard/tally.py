"""One model's results, added up."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from bakeoff.domain.grade import CheckResult, Grade
from bakeoff.domain.leaderboard import Interval
from bakeoff.domain.result import Result
from bakeoff.domain.trial import CostSource
from bakeoff.stats.intervals import FULL_SCORE, clip_score, positive_interval, task_interval

NOISE = 1e-9  # scores that differ by less are equal
_LEAST_EXACT_FIRST: tuple[CostSource, ...] = ("list", "config", "reported", "billed")


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def is_right(score: float) -> bool:
    return score >= FULL_SCORE - NOISE


def case_means(by_case: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {case: values[0] if len(values) == 1 else mean(values) for case, values in by_case.items()}


def units(by_case: Mapping[str, Sequence[float]]) -> Sequence[float]:
    """What an interval is over: the cases, or the repeats of a lone case."""
    return next(iter(by_case.values())) if len(by_case) == 1 else list(case_means(by_case).values())


class Score(NamedTuple):
    task: float
    interval: Interval | None
    cases: int


def score(by_case: Mapping[str, Sequence[float]]) -> Score:
    """The mean over repeats, then over cases. Only that mean is clipped."""
    values = units(by_case)
    return Score(clip_score(mean(values)), task_interval(values), len(by_case))


def _by_case(results: Iterable[Result], value: Callable[[Result], float | None]) -> dict[str, list[float]]:
    grouped = defaultdict(list)
    for result in results:
        if (known := value(result)) is not None:
            grouped[result.case].append(known)
    return dict(grouped)


class Measure:
    """A metered figure, such as cost, over the finished trials that state it."""

    def __init__(self, finished: Sequence[Result], field: str) -> None:
        self._finished = finished
        self._value = attrgetter(field)
        self.values: list[float] = [value for value in map(self._value, finished) if value is not None]
        known = bool(self.values) and 10 * len(self.values) >= 9 * len(finished)
        self.mean = mean(self.values) if known else None

    def interval(self) -> Interval | None:
        if self.mean is None:
            return None
        repeated = len({result.case for result in self._finished}) < len(self._finished)
        interval = positive_interval(units(_by_case(self._finished, self._value)) if repeated else self.values)
        # The mean is over trials and the interval over cases, which differ when repeats are uneven.
        return interval and (min(interval[0], self.mean), max(interval[1], self.mean))

    def percentile(self, percent: int) -> float | None:
        if self.mean is None or len(self.values) == 1:
            return self.mean
        return statistics.quantiles(self.values, n=100, method="inclusive")[percent - 1]


class Tally:
    def __init__(self, model: str, results: Sequence[Result]) -> None:
        self.model = model
        self.results = results
        self.finished = [result for result in results if result.outcome is not None]
        self.scored = [result for result in self.finished if result.task is not None]
        self.errors = len(results) - len(self.finished)
        self.grades: list[Grade] = [result.grade for result in self.finished if result.grade]
        self.scores = _by_case(self.scored, attrgetter("task"))
        self.case_scores = case_means(self.scores)
        overall = score(self.scores) if self.scores else None
        self.task = overall.task if overall else None
        self.task_interval = overall.interval if overall else None
        self.cost = Measure(self.finished, "cost_usd")
        self.seconds = Measure(self.finished, "seconds")

    @cached_property
    def cases(self) -> frozenset[str]:
        """Those that it has a record for, with a score or without."""
        return frozenset([result.case for result in self.results])

    @cached_property
    def depth(self) -> float | None:
        if not any(result.depth for result in self.scored):
            return 0 if self.scored else None
        return mean(units(_by_case(self.scored, attrgetter("depth"))))

    @cached_property
    def right(self) -> int:
        return sum([is_right(task) for tasks in self.scores.values() for task in tasks])

    @cached_property
    def checks(self) -> list[CheckResult]:
        return [check for grade in self.grades for check in grade.checks]

    @cached_property
    def blocked_by(self) -> str | None:
        """The name of a blocking check that it failed."""
        return next((check.name for check in self.checks if check.blocking and check.passed is False), None)

    @property
    def checks_passed(self) -> int:
        return sum(check.passed is True for check in self.checks)

    @property
    def missing_verdicts(self) -> int:
        return sum(grade.missing_verdicts for grade in self.grades)

    @property
    def unreadable(self) -> int:
        return sum(grade.tables is not None and grade.tables.zero == "unreadable" for grade in self.grades)

    @cached_property
    def overrides(self) -> list[str]:
        return [result.override for result in self.scored if result.override is not None]

    @cached_property
    def cost_source(self) -> CostSource | None:
        sources = {result.cost_source for result in self.finished} if self.cost.mean is not None else set()
        return next((source for source in _LEAST_EXACT_FIRST if source in sources), None)

    @cached_property
    def cached_share(self) -> float | None:
        """A model that states a cached count in any trial had none cached where it states none."""
        counted = [result for result in self.finished if result.input_tokens]
        stated = [result.cached_tokens for result in counted if result.cached_tokens is not None]
        return sum(stated) / sum(result.input_tokens or 0 for result in counted) if stated else None

    @property
    def cost_per_right(self) -> float | None:
        return self.cost.mean * len(self.scored) / self.right if self.cost.mean is not None and self.right else None

    @property
    def always_right_share(self) -> float | None:
        return mean([is_right(min(tasks)) for tasks in self.scores.values()]) if self.scores else None

    @property
    def repeat_noise(self) -> float | None:
        """The pooled standard deviation within cases."""
        freedom = len(self.scored) - len(self.scores)
        if not freedom:
            return None
        squares = [(task - self.case_scores[case]) ** 2 for case, tasks in self.scores.items() for task in tasks]
        return math.sqrt(math.fsum(squares) / freedom)

    def by_tag(self, tagged_cases: Mapping[str, Sequence[str]]) -> dict[str, Score]:
        """A case's tag takes the case's whole score; a criterion's tag, the score on its criteria alone."""
        by_criteria: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for grade in self.grades:
            if grade.task is not None:
                for tag, task in grade.tag_scores.items():
                    by_criteria[tag][grade.case].append(task)
        tags = {
            tag: {case: self.scores[case] for case in cases if case in self.scores}
            for tag, cases in tagged_cases.items()
        }
        for tag, by_case in by_criteria.items():
            tags[tag] = tags.get(tag, {}) | by_case
        return {tag: score(by_case) for tag, by_case in sorted(tags.items()) if by_case}
