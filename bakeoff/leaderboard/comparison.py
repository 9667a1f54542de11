"""Two runs, or two models in one run, paired case by case."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bakeoff.domain.base import Frozen
from bakeoff.domain.leaderboard import Interval
from bakeoff.domain.run import Manifest
from bakeoff.errors import GateError, InputError
from bakeoff.leaderboard.comparison_setup import candidate_differences, run_differences
from bakeoff.leaderboard.field import Field
from bakeoff.leaderboard.paired import differences
from bakeoff.leaderboard.phrases import counted, listed
from bakeoff.leaderboard.tally import NOISE, Tally, mean
from bakeoff.stats.intervals import FULL_SCORE, difference_interval


class Change(Frozen):
    """NEW − OLD and NEW / OLD, over the cases that both have a score for."""

    model: str
    old_model: str
    cases: int
    old_task: float
    new_task: float
    task_change: float
    task_change_ci: Interval | None
    regression: bool  # the interval lies wholly below 0
    cost_ratio: float | None
    seconds_ratio: float | None
    worse_cases: tuple[str, ...]  # the largest change first
    better_cases: tuple[str, ...]


class Comparison(Frozen):
    old: str  # run ids
    new: str
    rows: tuple[Change, ...]
    differences: tuple[str, ...]  # in how the two were made
    limits: tuple[str, ...]


class _Pair(NamedTuple):
    old: Tally
    new: Tally

    @property
    def name(self) -> str:
        return self.new.model if self.old.model == self.new.model else f"{self.old.model} and {self.new.model}"

    def on_shared_cases(self) -> "_Pair":
        shared = self.old.scores.keys() & self.new.scores.keys()
        return _Pair(*(Tally(side.model, [each for each in side.scored if each.case in shared]) for side in self))


def compare_runs(old: Field, new: Field) -> Comparison:
    before, after = _by_model(old), _by_model(new)
    pairs = [_Pair(before[model], after[model]) for model in after if model in before]
    if not pairs:
        raise InputError(
            f"Runs {old.manifest.id} ({listed(list(before), 6)}) and {new.manifest.id} ({listed(list(after), 6)}) "
            "have no model in common. For two models of one run: bakeoff compare MODEL MODEL --run RUN"
        )
    limits = [
        f"Only in the {side} run, so not compared: {listed(alone, 6)}."
        for side, own, other in (("old", before, after), ("new", after, before))
        if (alone := [model for model in own if model not in other])
    ]
    if old.manifest.id == new.manifest.id:
        limits.append("OLD and NEW are the same run.")
    return _compare(old.manifest, new.manifest, pairs, limits)


def compare_models(field: Field, old: str, new: str) -> Comparison:
    tallies = _by_model(field)
    for model in (old, new):
        if model not in tallies:
            raise InputError(f"Run {field.manifest.id} has no model {model!r}. Its models: {', '.join(tallies)}.")
    limits = ["OLD and NEW are the same model."] if old == new else []
    return _compare(field.manifest, field.manifest, [_Pair(tallies[old], tallies[new])], limits)


def hold_regression_gate(comparison: Comparison) -> None:
    """A gate that could not have failed does not pass."""
    if worse := [row.model for row in comparison.rows if row.regression]:
        raise GateError(f"Regression: the score of {listed(worse, 6)} fell by more than noise.")
    if all(row.task_change_ci is None for row in comparison.rows):
        raise InputError("--fail-on-regression has nothing to test: one trial has no interval. Add cases or --repeats.")


def _by_model(field: Field) -> dict[str, Tally]:
    return {tally.model: tally for tally in field.tallies}


def _compare(old: Manifest, new: Manifest, pairs: Sequence[_Pair], limits: Sequence[str]) -> Comparison:
    shared = [pair.on_shared_cases() for pair in pairs]
    rows = tuple(_change(pair) for pair in shared if pair.new.scores)
    if not rows:
        raise InputError(
            f"Nothing to compare: no case has a score on both sides for {listed([pair.name for pair in pairs])}. "
            "Cases are paired by id; `bakeoff export RUN` lists each run's."
        )
    setup = list(run_differences(old, new))
    for pair in pairs:
        setup += candidate_differences(old, pair.old.model, new, pair.new.model)
    planned = len({case.id for case in old.cases + new.cases})
    return Comparison(
        old=old.id, new=new.id, rows=rows, differences=tuple(setup), limits=(*limits, *_limits(shared, planned))
    )


def _change(pair: _Pair) -> Change:
    old, new = pair
    changes = {case: task - old.case_scores[case] for case, task in new.case_scores.items()}
    largest_first = sorted(changes, key=lambda case: (-round(abs(changes[case]), 9), case))
    interval = difference_interval(differences(new, old))
    return Change(
        model=new.model,
        old_model=old.model,
        cases=len(changes),
        old_task=old.task or 0,
        new_task=new.task or 0,
        task_change=mean(list(changes.values())),
        task_change_ci=interval,
        regression=interval is not None and interval[1] < -NOISE,
        cost_ratio=_ratio(new.cost.mean, old.cost.mean),
        seconds_ratio=_ratio(new.seconds.mean, old.seconds.mean),
        worse_cases=tuple(case for case in largest_first if changes[case] < -NOISE),
        better_cases=tuple(case for case in largest_first if changes[case] > NOISE),
    )


def _ratio(new: float | None, old: float | None) -> float | None:
    return new / old if new is not None and old else None


def _limits(shared: Sequence[_Pair], planned: int) -> Iterator[str]:
    if empty := [pair.name for pair in shared if not pair.new.scores]:
        yield f"No case has a score on both sides, so not compared: {listed(empty, 6)}."
    scored = [pair for pair in shared if pair.new.scores]
    if partial := [f"{pair.name} ({len(pair.new.scores):,})" for pair in scored if len(pair.new.scores) < planned]:
        yield f"Of {counted(planned, 'case')}, only some have a score on both sides for {listed(partial, 6)}."
    if blind := [pair.name for pair in scored if not _could_show_regression(len(differences(*pair)))]:
        yield f"Too few trials to show any regression, however large, for {listed(blind, 6)}. Add cases or --repeats."
    if any(len(pair.new.scores) == 1 for pair in scored):
        yield "With one case, a change speaks for that prompt alone."


def _could_show_regression(pairs: int) -> bool:
    worst = difference_interval([-FULL_SCORE] * pairs)
    return worst is not None and worst[1] < 0
