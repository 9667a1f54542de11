"""Reads a file of labels: whether a criterion is met by a trial's answer, in someone else's opinion."""

import difflib
from collections.abc import Collection, Mapping
from pathlib import Path

from bakeoff.datasets.records import read_records
from bakeoff.domain.names import nfc
from bakeoff.domain.task import Case
from bakeoff.domain.trial import TrialKey
from bakeoff.errors import InputError
from bakeoff.grading.criteria import criterion_id, judged_criteria
from bakeoff.leaderboard.judged.agreement import Labels, Question
from bakeoff.store.reader import Run

_MET = {
    **dict.fromkeys(["true", "yes", "y", "1", "1.0", "met"], True),
    **dict.fromkeys(["false", "no", "n", "0", "0.0", "not met"], False),
}


def read_labels(path: Path, run: Run) -> Labels:
    """A row whose `met` is blank has not been labelled, and is left out."""
    records = read_records(path)
    columns = [_tidy(column) for column in records.columns]
    models, repeats = run.manifest.models, run.manifest.options.repeats
    needed = ["model"] * (len(models) > 1) + ["case", "criterion", "met"] + ["repeat"] * (repeats > 1)
    if absent := [name for name in needed if name not in columns]:
        raise InputError(f"{path} has no column {absent[0]!r}. For this run it needs {', '.join(needed)}.")
    cases, labels = run.cases(), []
    for line, cells in zip(records.lines, records.rows, strict=True):
        row = {"model": models[0]} | {name: (cell or "").strip() for name, cell in zip(columns, cells, strict=True)}
        if row["met"]:
            try:
                labels.append((_question(row, models, cases, repeats), _met(row["met"])))
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
    if not labels:
        raise InputError(f"{path} has no labels. Put true or false in its column 'met'.")
    return labels


def _tidy(text: str) -> str:
    return " ".join(nfc(text).casefold().split())


def _met(text: str) -> bool:
    if _tidy(text) not in _MET:
        raise InputError(f"met is {text!r}. Write true or false.")
    return _MET[_tidy(text)]


def _question(row: Mapping[str, str], models: Collection[str], cases: Mapping[str, Case], repeats: int) -> Question:
    model, case = (
        _one_of(models, row["model"], "the run has no model"),
        _one_of(cases, row["case"], "the run has no case"),
    )
    repeat = row.get("repeat") or ("1" if repeats == 1 else "")
    if not repeat.isdecimal() or not 1 <= int(repeat) <= repeats:
        raise InputError(f"repeat is {repeat!r}. Write a number from 1 to {repeats}.")
    criteria = judged_criteria(cases[case].rubric)
    criterion = _one_of(criteria, row["criterion"], f"case {case!r} has no criterion")
    return TrialKey(model, case, int(repeat) - 1), criterion_id(criterion)


def _one_of(known: Collection[str], stated: str, complaint: str) -> str:
    if stated in known:
        return stated
    alike = [name for name in known if _tidy(name).rstrip(".") == _tidy(stated).rstrip(".")]
    if len(alike) == 1:
        return alike[0]
    close = difflib.get_close_matches(stated, known, n=1)
    raise InputError(f"{complaint} {stated!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
