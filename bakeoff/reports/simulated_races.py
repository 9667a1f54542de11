"""Prints a Simulation in the four formats."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from bakeoff.leaderboard.racing.simulation import Simulation
from bakeoff.reports.figures import percent
from bakeoff.reports.tabular import print_rows, print_sentences
from bakeoff.values.phrases import counted

_NO_DEFAULT = "no default"


def with_progress(seeds: Sequence[int]) -> Iterable[int]:
    from rich.console import Console
    from rich.progress import track

    return track(seeds, "Racing", console=Console(stderr=True), transient=True) if sys.stderr.isatty() else seeds


def print_simulation(simulation: Simulation, format: str) -> None:
    races = simulation.races
    if format == "json":
        print(simulation.model_dump_json(indent=2, ensure_ascii=True))
    elif format == "csv":
        rows = [(race.seed, race.default, race.borne_out, race.spend_fraction) for race in races]
        print_rows(("seed", "default", "borne_out", "spend_fraction"), rows, format)
    else:
        columns = ("Model", "Mean trials", "Picked", "Borne out")
        print_rows(columns, _models(simulation), format, f"{counted(len(races), 'race')} on run {simulation.run}")
        print_sentences([*_summary(simulation), *simulation.limits], format)


def _models(simulation: Simulation) -> list[tuple[object, ...]]:
    races = simulation.races
    picks = Counter(race.default for race in races)
    verdicts = {race.default: "yes" if race.borne_out else "no" for race in races}
    trials: dict[str | None, int] = {m: round(fmean(race.trials[m] for race in races)) for m in races[0].trials}
    models = sorted({**trials, **picks}, key=lambda model: (-picks[model], -trials.get(model, 0)))
    return [(model or _NO_DEFAULT, trials.get(model), picks[model], verdicts.get(model)) for model in models]


def _summary(simulation: Simulation) -> list[str]:
    spends = [race.spend_fraction for race in simulation.races]
    right = sum(race.borne_out for race in simulation.races)
    return [
        f"The full run gives {simulation.full_default or _NO_DEFAULT} at --margin {simulation.margin:g}.",
        f"It bears out {right:,} of {counted(len(spends), 'pick')} ({percent(simulation.agreement)}): "
        "each is its default at some margin within a point of that.",
        f"A race spent {simulation.spend_fraction:.0%} as much on average "
        f"(least {min(spends):.0%}, median {median(spends):.0%}, most {max(spends):.0%}).",
    ]
