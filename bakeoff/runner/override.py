"""Stores a user's own score for a trial."""

from collections.abc import Sequence
from difflib import get_close_matches

from bakeoff.domain.grade import Override
from bakeoff.domain.names import spelled_as
from bakeoff.domain.result import Result
from bakeoff.domain.trial import TrialKey
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter


def override_grade(run: Run, key: TrialKey, task: float | None, reason: str) -> Run:
    """With no score, withdraws the trial's override."""
    key = key._replace(
        model=_known("model", key.model, run.manifest.models),
        case=_known("case", key.case, [case.id for case in run.manifest.cases]),
    )
    trial = f"{key.model} on {key.case}, repeat {key.repeat + 1}"
    before = read_results(run)
    if not any(result.key == key and result.outcome for result in before):
        raise InputError(f"Run {run.manifest.id} has no finished trial of {trial}, so there is no grade to override.")
    if task is None and key not in run.overrides():
        raise InputError(f"The grade of {trial} is not overridden, so there is nothing to undo.")
    with RunWriter.reopen(run) as writer:
        writer.append(Override(model=key.model, case=key.case, repeat=key.repeat, task=task, reason=reason))
        if writer.manifest.race and scores_differ(before, read_results(writer.run())):
            writer.update_manifest(race=None)
        return writer.run()


def scores_differ(before: Sequence[Result], after: Sequence[Result]) -> bool:
    """If they do, a race that saw the earlier ones is undecided again."""
    one, other = ([(each.task, each.grade and each.grade.checks) for each in results] for results in (before, after))
    return one != other


def _known(noun: str, name: str, known: list[str]) -> str:
    if (name := spelled_as(name, known)) not in known:
        [closest] = get_close_matches(name, known, n=1, cutoff=0)
        raise InputError(f"The run has no {noun} {name!r}. Did you mean {closest!r}?")
    return name
