"""How often a race is borne out, and what it spends, on seeded synthetic fields and on results files.

    python benchmarks/racing.py [--races N] [--fields NAME,…] [RESULTS.csv …]

Each synthetic race is on a field of its own, drawn from its seed. A file is raced N times in different orders.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from scipy.stats import binomtest

from bakeoff.domain.candidate import ImportedSpec
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest, StoredCase
from bakeoff.leaderboard.racing.simulation import Replay
from bakeoff.leaderboard.results import read_results
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.runner.importing import import_results


@dataclass(frozen=True)
class Kind:
    """Spreads are standard deviations: of log odds for scores, of logarithms for dollars."""

    models: int = 9
    cases: int = 200
    repeats: int = 1
    ability_spread: float = 1.0
    difficulty_spread: float = 1.5
    price_spread: float = 1.3
    cost_spread: float = 0.5
    runaways: float = 0  # the share of trials that cost 60 times the usual, in about half of the models
    graded: bool = False


KINDS = {
    "typical": Kind(),
    "near-ties": Kind(ability_spread=0.15),
    "equal-prices": Kind(ability_spread=0.5, price_spread=0),
    "heavy-tailed-costs": Kind(ability_spread=0.5, cost_spread=1.5),
    "runaway-costs": Kind(ability_spread=0.15, price_spread=0.5, runaways=0.02),
    "graded": Kind(graded=True),
    "uncorrelated": Kind(difficulty_spread=0),
    "few-cases": Kind(cases=30),
    "repeats": Kind(cases=70, repeats=3),
    "large": Kind(models=25, cases=500),
}


def synthetic_field(kind: Kind, seed: int) -> ScoredRun:
    """Abler models tend to cost more, and a case's difficulty and length are shared by all models."""
    random = np.random.default_rng(seed)
    shape, by_model = (kind.models, kind.repeats, kind.cases), (kind.models, 1, 1)
    ability = random.normal(size=by_model)
    difficulty = kind.difficulty_spread * random.normal(size=kind.cases) * random.uniform(0.6, 1.4, by_model)
    odds = random.uniform(0, 1.5) + kind.ability_spread * ability - difficulty
    if kind.graded:
        scores = np.round(100 * expit(odds + random.normal(size=shape)))
    else:
        scores = 100.0 * (random.random(shape) < expit(odds))
    price = kind.price_spread * (0.6 * ability + 0.8 * random.normal(size=by_model))
    length = kind.cost_spread * (random.normal(size=kind.cases) + random.normal(size=shape)) / np.sqrt(2)
    costs = 0.01 * np.exp(price + length)
    costs[random.random(shape) < kind.runaways * (random.random(by_model) < 0.5)] *= 60
    trials = zip(np.ndindex(shape), scores.ravel().tolist(), costs.ravel().tolist(), strict=True)
    manifest = Manifest(
        id=str(seed),
        created="",
        bakeoff_version="",
        origin="import",
        candidates=tuple(ImportedSpec(name=f"m{model}") for model in range(kind.models)),
        cases=tuple(StoredCase(id=f"c{case}") for case in range(kind.cases)),
    )
    return ScoredRun(
        manifest, [Result(f"m{m}", f"c{c}", repeat, score, cost) for (m, repeat, c), score, cost in trials]
    )


def file_field(path: Path) -> ScoredRun:
    with tempfile.TemporaryDirectory() as folder:
        run = import_results(path, Path(folder), Policy(), print)
        return ScoredRun(run.manifest, read_results(run))


def report(name, replays):
    races, seconds = [], 0.0
    for seed, replay in replays:
        start = time.process_time()
        races.append(replay.race(seed))
        seconds += time.process_time() - start
    right = sum(race.borne_out for race in races)
    low, high = binomtest(right, len(races)).proportion_ci()
    spend = np.mean([race.spend_fraction for race in races])
    figures = f"{right / len(races):.1%} ({low:.0%}–{high:.0%}) | {spend:.0%} | {seconds / len(races):.2f}"
    print(f"| {name} | {len(races)} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="results as `bakeoff import` reads them")
    parser.add_argument("--races", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--fields", help=f"default: all of {', '.join(KINDS)}; none if files are given")
    arguments = parser.parse_args()
    names = arguments.fields.split(",") if arguments.fields else [] if arguments.files else list(KINDS)
    if unknown := set(names) - set(KINDS):
        parser.error(f"no such field: {', '.join(unknown)}")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.races)
    print("| Field | Races | Borne out (95% interval) | Spend | CPU seconds a race |\n|---|--:|--:|--:|--:|")
    for path in arguments.files:
        replay = Replay(file_field(path), Policy())
        report(path.stem, ((seed, replay) for seed in seeds))
    for name in names:
        report(name, ((seed, Replay(synthetic_field(KINDS[name], seed), Policy())) for seed in seeds))


if __name__ == "__main__":
    main()
