"""Adds up one model's results: its score, cost and seconds, with their intervals."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter, mul
from types import MappingProxyType
from typing import NamedTuple

from bakeoff.domain.grade import CheckResult, Grade
from bakeoff.domain.leaderboard import Interval
from bakeoff.domain.result import Result
from bakeoff.domain.trial import CostSource
from bakeoff.stats.intervals import FULL_SCORE, clip_score, positive_interval, task_interval

Families = Mapping[str, Hashable]  # by case, for those that have one
NO_FAMILIES: Families = MappingProxyType({})
NOISE = 1e-9  # scores that differ by less are equal
_LEAST_EXACT_FIRST: tuple[CostSource, ...] = ("estimated", "list", "config", "reported", "billed")


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def is_right(score: float) -> bool:
    return score >= FULL_SCORE - NOISE


def own_points(result: Result) -> Result:
    """The result, with no points if another model answered it."""
    return result._replace(task=min(0, result.task)) if result.substitute and result.task else result


def case_means(by_case: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {case: values[0] if len(values) == 1 else mean(values) for case, values in by_case.items()}


class Observations(NamedTuple):
    """The independent values that an interval is worked out from."""

    values: Sequence[float]
    sizes: Sequence[int] | None = None  # the cases behind each value, if they are in families

    @property
    def cases(self) -> int:
        return sum(self.sizes) if self.sizes else len(self.values)

    @property
    def mean(self) -> float:
        return math.fsum(map(mul, self.values, self.sizes)) / self.cases if self.sizes else mean(self.values)


def in_families(by_case: Mapping[str, float], families: Families) -> Observations:
    if not families:
        return Observations(list(by_case.values()))
    grouped = defaultdict(list)
    for case, value in by_case.items():
        grouped[families.get(case, case)].append(value)
    return Observations([mean(values) for values in grouped.values()], [len(values) for values in grouped.values()])


def observations(by_case: Mapping[str, Sequence[float]], families: Families = NO_FAMILIES) -> Observations:
    """One value for each family, or for each case that has none. With a single case, one for each repeat."""
    return (
        Observations(next(iter(by_case.values()))) if len(by_case) == 1 else in_families(case_means(by_case), families)
    )


class MeanScore(NamedTuple):
    task: float
    interval: Interval | None
    cases: int


def score(by_case: Mapping[str, Sequence[float]], families: Families = NO_FAMILIES) -> MeanScore:
    """The mean over repeats, then over cases. Only that mean is clipped."""
    over = observations(by_case, families)
    return MeanScore(clip_score(over.mean), task_interval(*over), len(by_case))


def _by_case(results: Iterable[Result], value: Callable[[Result], float | None]) -> dict[str, list[float]]:
    grouped = defaultdict(list)
    for result in results:
        if (known := value(result)) is not None:
            grouped[result.case].append(known)
    return dict(grouped)


class Metric:
    """A metered figure, such as cost. Its mean is unknown unless nine in ten finished trials state it."""

    def __init__(self, finished: Sequence[Result], attribute: str, families: Families = NO_FAMILIES) -> None:
        self._finished, self._families = finished, families
        self._value = attrgetter(attribute)
        self.values: list[float] = [value for value in map(self._value, finished) if value is not None]
        known = bool(self.values) and 10 * len(self.values) >= 9 * len(finished)
        self.mean = mean(self.values) if known else None

    def by_case(self) -> dict[str, float]:
        return case_means(_by_case(self._finished, self._value))

    def interval(self) -> Interval | None:
        if self.mean is None:
            return None
        grouped = self._families or len({result.case for result in self._finished}) < len(self._finished)
        over = (
            observations(_by_case(self._finished, self._value), self._families)
            if grouped
            else Observations(self.values)
        )
        interval = positive_interval(*over)
        # The mean is over trials and the interval over cases, which differ when repeats are uneven.
        return interval and (min(interval[0], self.mean), max(interval[1], self.mean))

    def percentile(self, percent: int) -> float | None:
        if self.mean is None or len(self.values) == 1:
            return self.mean
        return statistics.quantiles(self.values, n=100, method="inclusive")[percent - 1]


class ScoredModel:
    """One model's results, with the means and counts that the leaderboard is built from."""

    def __init__(self, name: str, results: Sequence[Result], families: Families = NO_FAMILIES) -> None:
        self.name = name
        self.families = families
        self.results = results
        self.finished = [result for result in results if result.outcome is not None]
        self.scored = [result for result in self.finished if result.task is not None]
        self.errors = len(results) - len(self.finished)
        self.grades: list[Grade] = [result.grade for result in self.finished if result.grade]
        self.scores = _by_case(self.scored, attrgetter("task"))
        self.case_scores = case_means(self.scores)
        overall = score(self.scores, families) if self.scores else None
        self.task = overall.task if overall else None
        self.task_interval = overall.interval if overall else None
        self.cost = Metric(self.finished, "cost_usd", families)
        self.seconds = Metric(self.finished, "seconds", families)

    @cached_property
    def cases(self) -> frozenset[str]:
        """The cases that it has a record for, with a score or without."""
        return frozenset([result.case for result in self.results])

    @cached_property
    def depth(self) -> float | None:
        if not any(result.depth for result in self.scored):
            return 0 if self.scored else None
        return observations(_by_case(self.scored, attrgetter("depth"))).mean

    @cached_property
    def substitutes(self) -> Counter[str]:
        return Counter([result.substitute for result in self.finished if result.substitute])

    @cached_property
    def own_task(self) -> float:
        """Its score with no points for the trials that another model answered."""
        if not (self.substitutes and self.scored):
            return self.task or 0
        return score(_by_case(map(own_points, self.scored), attrgetter("task"))).task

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

    @cached_property
    def unsure(self) -> int:
        return sum([not result.sure for result in self.scored]) if self.grades else 0

    def scores_at(self, end: int) -> dict[str, list[float]]:
        """By case, with each unsure grade at the low end of its bounds (0) or at the high end (1)."""

        def value(result: Result) -> float | None:
            return result.grade.bounds[end] if result.grade and result.grade.bounds and not result.sure else result.task

        return _by_case(self.scored, value) if self.unsure else self.scores

    @cached_property
    def task_range(self) -> Interval | None:
        if self.task is None or not self.unsure:
            return None if self.task is None else (self.task, self.task)
        return clip_score(observations(self.scores_at(0)).mean), clip_score(observations(self.scores_at(1)).mean)

    @property
    def unreadable(self) -> int:
        return sum(grade.zero == "unreadable" for grade in self.grades)

    @cached_property
    def overrides(self) -> list[str]:
        return [result.override for result in self.scored if result.override is not None]

    @cached_property
    def cost_source(self) -> CostSource | None:
        sources = {result.cost_source for result in self.finished} if self.cost.mean is not None else set()
        return next((source for source in _LEAST_EXACT_FIRST if source in sources), None)

    @property
    def least_cost(self) -> float:
        """Its mean cost without the trials whose cost is estimated or unknown."""
        stated = [result.cost_usd or 0 for result in self.finished if result.cost_source != "estimated"]
        return math.fsum(stated) / max(1, len(self.finished))

    @cached_property
    def cached_share(self) -> float | None:
        """The share of input tokens read from a cache. If any trial states a count, those with none count as 0."""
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

    def by_tag(self, tagged_cases: Mapping[str, Sequence[str]]) -> dict[str, MeanScore]:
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
        return {tag: score(by_case, self.families) for tag, by_case in sorted(tags.items()) if by_case}
