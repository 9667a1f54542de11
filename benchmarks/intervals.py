"""Measures how often the leaderboard's 95% intervals hold the truth, and how often "95% sure" is wrong.

Usage: python benchmarks/intervals.py [DRAWS]
"""

import math
import random
import statistics
import sys
from collections.abc import Callable, Sequence

from scipy import stats

from bakeoff.domain.candidate import ImportedSpec
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest, StoredCase
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.paired import paired_test
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.reports.tabular import print_rows
from bakeoff.stats.intervals import Interval, difference_interval, positive_interval, saving_interval, task_interval

SIZES = (5, 10, 30, 100)
rng = random.Random(0)
Draw = Callable[[], float]


def weighted(chances: dict[float, float]) -> tuple[Draw, float]:
    values, weights = list(chances), list(chances.values())
    return lambda: rng.choices(values, weights)[0], sum(value * chance for value, chance in chances.items())


def graded(a: float, b: float) -> tuple[Draw, float]:
    return lambda: 100 * rng.betavariate(a, b), 100 * a / (a + b)


def lognormal(sigma: float) -> tuple[Draw, float]:
    return lambda: rng.lognormvariate(-(sigma**2) / 2, sigma), 1


SCORES = {
    "pass/fail, 50%": weighted({100: 0.5, 0: 0.5}),
    "pass/fail, 95%": weighted({100: 0.95, 0: 0.05}),
    "tiers 100/40/0 at 80/15/5%": weighted({100: 0.8, 40: 0.15, 0: 0.05}),
    "graded, 60 ± 20": graded(3, 2),
    "graded, 70 ± 3": graded(163, 70),
    "graded near 95, 5% zeros": (lambda: 100 * rng.betavariate(38, 2) * (rng.random() >= 0.05), 95 * 0.95),
}
COSTS = {
    "lognormal, σ 0.3": lognormal(0.3),
    "lognormal, σ 1": lognormal(1),
    "lognormal, σ 1.5": lognormal(1.5),
    "exponential": (lambda: rng.expovariate(1), 1),
    "5% of trials cost 10×": (lambda: rng.uniform(0.5, 1.5) * (10 if rng.random() < 0.05 else 1) / 1.45, 1),
}
DIFFERENCES = {
    "pass/fail, 3% worse, none better": weighted({-100: 0.03, 0: 0.97}),
    "pass/fail, 6% worse, 2% better": weighted({-100: 0.06, 100: 0.02, 0: 0.92}),
    "pass/fail, 20% each way": weighted({-100: 0.2, 100: 0.2, 0: 0.6}),
    "tiers": weighted({-100: 0.03, -60: 0.08, 40: 0.04, 60: 0.03, 0: 0.82}),
    "graded, −3 ± 10": (lambda: rng.gauss(-3, 10), -3),
    "graded ± 5, 5% fall by 70": (lambda: rng.gauss(0, 5) - 70 * (rng.random() < 0.05), -3.5),
}


def student(values: Sequence[float]) -> Interval:
    half = T_VALUES[len(values)] * statistics.stdev(values) / math.sqrt(len(values))
    return statistics.fmean(values) - half, statistics.fmean(values) + half


T_VALUES = {size: stats.t.ppf(0.975, size - 1) for size in SIZES}


def measure(
    title: str, method: Callable[[Sequence[float]], Interval | None], kinds: dict[str, tuple[Draw, float]], draws: int
) -> None:
    rows = []
    for name, (draw, truth) in kinds.items():
        cells = []
        for size in SIZES:
            samples = [[draw() for _ in range(size)] for _ in range(draws)]
            ours, plain = ([span for span in map(each, samples) if span] for each in (method, student))
            held, plain_held = (sum(low <= truth <= high for low, high in spans) / draws for spans in (ours, plain))
            width = statistics.median(high - low for low, high in ours)
            cells.append(f"{held:.1%} ({plain_held:.0%}), {width:.{2 if width < 10 else 3}g}")
        rows.append([name, *cells])
    print_rows([title, *(f"{size} cases" for size in SIZES)], rows, "markdown")
    print()


def measure_savings(draws: int) -> None:
    """A case's size scales both models' costs, and each has its own luck. The new one costs half on average."""
    size, rows = lognormal(0.5)[0], []
    for name, (luck, _) in COSTS.items():
        cells = []
        for cases in SIZES:
            held = 0
            for _ in range(draws):
                sizes = [size() for _ in range(cases)]
                low, high = saving_interval([one * luck() for one in sizes], [one * luck() / 2 for one in sizes])
                held += low <= 0.5 <= high
            cells.append(f"{held / draws:.1%}")
        rows.append([name, *cells])
    print_rows(["Saving", *(f"{cases} cases" for cases in SIZES)], rows, "markdown")


def wrongly_sure(models: int, cases: int) -> bool:
    """The hardest field: one expensive model is best, and all the others are just over the margin below it."""
    rates = [0.8] + [0.779] * (models - 1)
    results = [
        Result(f"m{model}", f"c{case}", 0, 100 * (rng.random() < rate), cost_usd=models - model)
        for model, rate in enumerate(rates)
        for case in range(cases)
    ]
    manifest = Manifest(
        id="",
        created="",
        bakeoff_version="",
        origin="import",
        candidates=tuple(ImportedSpec(name=f"m{model}") for model in range(models)),
        cases=tuple(StoredCase(id=f"c{case}") for case in range(cases)),
    )
    choice = Choice(ScoredRun(manifest, results), Policy())
    paired = paired_test(choice)
    return bool(paired and paired.settled and choice.default and choice.default.name != "m0")


def main(draws: int) -> None:
    print("Each cell: coverage (that of Student's t), median width.\n")
    measure("Task", task_interval, SCORES, draws)
    measure("Cost or seconds, true mean 1", positive_interval, COSTS, draws)
    measure("Paired difference", difference_interval, DIFFERENCES, draws)
    sizes, fields = (40, 200), draws // 4
    rows = [
        [models, *(f"{sum(wrongly_sure(models, cases) for _ in range(fields)) / fields:.1%}" for cases in sizes)]
        for models in (2, 5, 10)
    ]
    print_rows(["Models", *(f"Wrongly sure, {cases} cases" for cases in sizes)], rows, "markdown")
    print()
    measure_savings(draws)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4000)
