"""The user's own questions, which have no SQL yet: lines of text, or a table with a column of them."""

import re
from collections.abc import Callable
from pathlib import Path

from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.records import read_records
from bakeoff.errors import InputError
from bakeoff.loading.case_lists import RawCase, header_places
from bakeoff.loading.document import MAX_BYTES, refuse_larger
from bakeoff.loading.problems import Place, Problems, existing_file
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.validation import validated

_BULLET = re.compile(r"^(?:\d+[.)]|[-*•])\s+")
_KEPT = ("id", "prompt", "family", "tags")


def read_questions(path: Path, warn: Callable[[str], None]) -> list[CaseEntry]:
    refuse_larger(path := existing_file(Path(), path), MAX_BYTES)
    problems = Problems()
    entries = [validated(CaseEntry, written, place) for written, place in _written(path, problems)]
    problems.raise_errors()
    for warning in problems.warnings:
        warn(warning)
    if not entries:
        raise InputError(f"{path} has no questions. Put one on each line.")
    return [entry for entry in entries if entry]


def _written(path: Path, problems: Problems) -> list[RawCase]:
    if path.suffix.lower() in (".txt", ".md", ""):
        file = TextFile(path)
        problems.warnings += (f"{path}: {note}" for note in file.notes)
        lines = enumerate((line.strip() for line in file), 1)
        asked = ((number, line) for number, line in lines if line and not line.startswith("#"))
        return [({"prompt": _BULLET.sub("", line)}, Place(problems, path, line=number)) for number, line in asked]
    if path.suffix.lower() in (".yaml", ".yml"):
        top = Place.of_document(path, problems)
        if not isinstance(top.root, list):
            raise InputError(f"{top}: a file of questions is a list, with `- ` before each.")
        return [({"prompt": item} if isinstance(item, str) else item, top.at(at)) for at, item in enumerate(top.root)]
    records = read_records(path)
    problems.warnings += records.notes
    places = {key: at for key, at in header_places(records.columns).items() if key in _KEPT}
    if "prompt" not in places:
        raise InputError(
            f"{path} has no column named prompt or question; it has {', '.join(records.columns)}. "
            "Add that header, or put the questions in a .txt file, one on each line."
        )
    return [
        ({key: cell for key, at in places.items() if (cell := (row[at] or "").strip())}, Place(problems, path, line=n))
        for row, n in zip(records.rows, records.lines, strict=True)
    ]
