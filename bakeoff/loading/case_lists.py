"""Cases kept outside the task file: a spreadsheet of questions and SQL, or HealthBench JSONL."""

import json
from collections.abc import Iterator
from pathlib import Path

from bakeoff.datasets.records import read_records
from bakeoff.datasets.text import read_text
from bakeoff.errors import InputError
from bakeoff.loading.document import refuse_larger
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.spelling import folded

MAX_JSONL_BYTES = 200_000_000

_HEALTHBENCH_KEYS = {"prompt_id": "id", "prompt": "prompt", "example_tags": "tags", "rubrics": "rubric"}
_HEADERS = {
    "prompt": ("prompt", "question", "prompts", "questions"),
    "expect": ("expect", "sql", "gold sql", "expected sql", "truth sql", "sql query", "query"),
    "id": ("id", "case", "case id", "question id"),
    "tags": ("tags", "tag"),
}

Written = tuple[object, Place]  # a case as a task file would have it, and where it stands


def listed_cases(path: Path, problems: Problems) -> Iterator[Written]:
    if path.suffix.lower() == ".jsonl":
        refuse_larger(path, MAX_JSONL_BYTES)
        text = read_text(path)
        if '"rubrics"' in text:
            return _healthbench_cases(path, text, problems)
    return spreadsheet_cases(path, problems)


def _healthbench_cases(path: Path, text: str, problems: Problems) -> Iterator[Written]:
    # Not splitlines(), which also splits at separators that JSON strings may hold.
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        place = Place(problems, path, line=number)
        try:
            example = json.loads(line, parse_int=str)
        except (json.JSONDecodeError, RecursionError) as error:
            place.error(f"is not valid JSON ({getattr(error, 'msg', 'nested too deeply')}). Put one case on each line.")
            continue
        if not isinstance(example, dict) or "rubrics" not in example:
            place.error("each line needs an object with `prompt` and `rubrics`.")
            continue
        yield {ours: example[theirs] for theirs, ours in _HEALTHBENCH_KEYS.items() if theirs in example}, place


def spreadsheet_cases(path: Path, problems: Problems) -> Iterator[Written]:
    """Other columns, such as notes, are left alone."""
    records = read_records(path)
    problems.warnings += records.notes
    headers = [folded(column) for column in records.columns]
    places = {
        key: headers.index(found[0])
        for key, names in _HEADERS.items()
        if (found := [name for name in names if name in headers])
    }
    for key in ("prompt", "expect"):
        if key not in places:
            raise InputError(
                f"{path} has no column named {' or '.join(_HEADERS[key][:2])}; it has {', '.join(records.columns)}. "
                "Rename the column."
            )
    if not records.rows:
        raise InputError(f"{path} has no questions. Add a row for each case.")
    for row, line in zip(records.rows, records.lines, strict=True):
        case = {key: cell for key, at in places.items() if (cell := (row[at] or "").strip())}
        place = Place(problems, path, line=line)
        if empty := [records.columns[places[key]] for key in ("prompt", "expect") if key not in case]:
            place.error(f"`{empty[0]}` is empty. Fill it in, or remove the row.")
        else:
            yield case, place
