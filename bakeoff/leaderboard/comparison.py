"""Two runs, or two models in one run, paired case by case."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bakeoff.domain.base import Frozen
from bakeoff.domain.leaderboard import Interval
from bakeoff.domain.names import nfc
from bakeoff.domain.run import Manifest
from bakeoff.errors import GateError, InputError
from bakeoff.leaderboard.comparison_setup import candidate_differences, run_differences
from bakeoff.leaderboard.paired import differences
from bakeoff.leaderboard.scored_model import NOISE, Observations, ScoredModel, mean
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.stats.intervals import FULL_SCORE, difference_interval
from bakeoff.values.phrases import counted, listed

_LARGE_FALL = 10  # points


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
    untested: tuple[str, ...]  # models in both that share too few cases to show a regression


class _Pair(NamedTuple):
    old: ScoredModel
    new: ScoredModel

    @property
    def name(self) -> str:
        return self.new.name if nfc(self.old.name) == nfc(self.new.name) else f"{self.old.name} and {self.new.name}"

    def on_shared_cases(self) -> "_Pair":
        old, new = (
            [each if each.case.isascii() else each._replace(case=nfc(each.case)) for each in side.scored]
            for side in self
        )
        shared = {each.case for each in old} & {each.case for each in new}
        sides = ((self.old.name, old), (self.new.name, new))
        # If only one run has families, they apply to the same cases in the other.
        families = {nfc(case): family for case, family in (self.new.families or self.old.families).items()}
        return _Pair(
            *(ScoredModel(model, [one for one in own if one.case in shared], families) for model, own in sides)
        )


def compare_runs(old: ScoredRun, new: ScoredRun) -> Comparison:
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


def compare_models(run: ScoredRun, old: str, new: str) -> Comparison:
    models, old, new = _by_model(run), nfc(old), nfc(new)
    for model in (old, new):
        if model not in models:
            raise InputError(f"Run {run.manifest.id} has no model {model!r}. Its models: {', '.join(models)}.")
    limits = ["OLD and NEW are the same model."] if old == new else []
    return _compare(run.manifest, run.manifest, [_Pair(models[old], models[new])], limits)


def hold_regression_gate(comparison: Comparison) -> None:
    """Raises for a regression, and also if there are too few cases to detect one."""
    if worse := [row.model for row in comparison.rows if row.regression]:
        raise GateError(f"Regression: the score of {listed(worse, 6)} fell by more than noise.")
    if comparison.untested:
        raise InputError(
            f"--fail-on-regression has too few cases to test {listed(comparison.untested, 6)}. Add cases to both runs."
        )


def _by_model(run: ScoredRun) -> dict[str, ScoredModel]:
    return {nfc(model.name): model for model in run.models}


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
        setup += candidate_differences(old, pair.old.name, new, pair.new.name)
    planned = len({nfc(case.id) for case in old.cases + new.cases})
    return Comparison(
        old=old.id,
        new=new.id,
        rows=rows,
        differences=tuple(setup),
        limits=(*limits, *_limits(shared, planned)),
        untested=tuple(pair.name for pair in shared if _are_too_few(differences(pair.new, pair.old))),
    )


def _change(pair: _Pair) -> Change:
    old, new = pair
    changes = {case: task - old.case_scores[case] for case, task in new.case_scores.items()}
    largest_first = sorted(changes, key=lambda case: (-round(abs(changes[case]), 9), case))
    interval = difference_interval(*differences(new, old))
    return Change(
        model=new.name,
        old_model=old.name,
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
    if blind := [pair.name for pair in scored if _are_too_few(differences(pair.new, pair.old))]:
        yield f"Too few cases to show even a large regression, for {listed(blind, 6)}. Add cases."
    if any(len(pair.new.scores) == 1 for pair in scored):
        yield "With one case, a change speaks for that prompt alone."


def _are_too_few(observations: Observations) -> bool:
    """True if even a fall from 100 to 0 would be within noise, or if most cases fell a long way and that is too."""
    changes = observations.values
    most_fell = 2 * sum(change < -NOISE for change in changes) > len(changes) and observations.mean <= -_LARGE_FALL
    interval = difference_interval(changes if most_fell else [-FULL_SCORE] * len(changes), observations.sizes)
    return interval is None or interval[1] >= -NOISE
