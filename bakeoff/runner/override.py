"""Stores a user's own score for a trial."""

from difflib import get_close_matches

from bakeoff.domain.grade import Override
from bakeoff.domain.trial import TrialKey
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.runner.rescoring import reopen_race_if_changed
from bakeoff.store.run import Run
from bakeoff.store.writer import RunWriter


def override_grade(run: Run, key: TrialKey, task: float | None, reason: str) -> Run:
    """With no score, withdraws the trial's override."""
    _check_name("model", key.model, run.manifest.models)
    _check_name("case", key.case, [case.id for case in run.manifest.cases])
    trial = f"{key.model} on {key.case}, repeat {key.repeat + 1}"
    before = read_results(run)
    if not any(result.key == key and result.outcome for result in before):
        raise InputError(f"Run {run.manifest.id} has no finished trial of {trial}, so there is no grade to override.")
    if task is None and key not in run.overrides():
        raise InputError(f"The grade of {trial} is not overridden, so there is nothing to undo.")
    with RunWriter.reopen(run) as writer:
        writer.append(Override(model=key.model, case=key.case, repeat=key.repeat, task=task, reason=reason))
        reopen_race_if_changed(writer, before)
        return writer.run()


def _check_name(noun: str, name: str, known: list[str]) -> None:
    if name not in known:
        [closest] = get_close_matches(name, known, n=1, cutoff=0)
        raise InputError(f"The run has no {noun} {name!r}. Did you mean {closest!r}?")
