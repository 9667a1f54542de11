"""Cases kept outside the task file: a YAML list, a spreadsheet of questions and answers, or HealthBench JSONL."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.records import read_records
from bakeoff.errors import InputError
from bakeoff.loading.document import refuse_larger
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.spelling import folded

MAX_JSONL_BYTES = 200_000_000

_HEALTHBENCH_KEYS = {"prompt_id": "id", "prompt": "prompt", "example_tags": "tags", "rubrics": "rubric"}
_HEADERS = {
    "prompt": ("prompt", "question", "prompts", "questions"),
    "expect": ("expect", "sql", "gold sql", "expected sql", "truth sql", "sql query", "query"),
    "answer": ("answer", "expected answer", "expected", "expected output", "right answer", "correct answer", "value"),
    "ordered": ("ordered",),
    "id": ("id", "case", "case id", "question id"),
    "tags": ("tags", "tag"),
    "family": ("family",),
    "drafted_by": ("drafted by",),
    "confirmed": ("confirmed",),
}
# Beside a column of SQL or answers, these are only notes.
_ACTING_HEADERS = {"change": ("change", "expected change"), "replies": ("replies", "reply"), "persona": ("persona",)}

RawCase = tuple[object, Place]  # a case as a task file would have it, and where it stands


def listed_cases(path: Path, problems: Problems) -> Iterator[RawCase]:
    if path.suffix.lower() in (".yaml", ".yml"):
        return _yaml_cases(path, problems)
    if path.suffix.lower() == ".jsonl":
        refuse_larger(path, MAX_JSONL_BYTES)
        file = TextFile(path)
        if '"rubrics"' in (text := file.read()):
            problems.warnings += (f"{path}: {note}" for note in file.notes)
            return _healthbench_cases(path, text, problems)
    return spreadsheet_cases(path, problems)


def _yaml_cases(path: Path, problems: Problems) -> Iterator[RawCase]:
    top = Place.of_document(path, problems)
    if not isinstance(top.root, list | None):
        raise InputError(f"{top}: a file of cases is a list, with `- ` before each case, and no `cases:` above it.")
    return ((written, top.at(index)) for index, written in enumerate(top.root or ()))


def _healthbench_cases(path: Path, text: str, problems: Problems) -> Iterator[RawCase]:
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


def header_places(columns: Sequence[str]) -> dict[str, int]:
    """The position of the column that holds each key of a case."""
    headers = [folded(column) for column in columns]
    acts = not any(name in headers for name in (*_HEADERS["expect"], *_HEADERS["answer"]))
    return {
        key: headers.index(found[0])
        for key, names in (_HEADERS | _ACTING_HEADERS if acts else _HEADERS).items()
        if (found := [name for name in names if name in headers])
    }


def spreadsheet_cases(path: Path, problems: Problems) -> Iterator[RawCase]:
    """Other columns, such as notes, are left alone."""
    records = read_records(path)
    problems.warnings += records.notes
    places = header_places(records.columns)
    for keys, names in ((["prompt"], "prompt or question"), (["expect", "answer", "change"], "expect, sql or answer")):
        if not places.keys() & keys:
            raise InputError(
                f"{path} has no column named {names}; it has {', '.join(records.columns)}. Rename the column."
            )
    if not records.rows:
        raise InputError(f"{path} has no questions. Add a row for each case.")
    for row, line in zip(records.rows, records.lines, strict=True):
        case: dict[str, object] = {key: cell for key, at in places.items() if (cell := (row[at] or "").strip())}
        if answer := case.pop("answer", None):
            case.setdefault("expect", {"value": answer})  # beside SQL it is only a note
        if change := case.pop("change", None):
            case["expect"] = {"change": change}
        if user := {key: str(case.pop(key)) for key in ("replies", "persona") if key in case}:
            replies = [line for line in user.get("replies", "").splitlines() if line.strip()]
            case["user"] = {"replies": replies, "persona": user.get("persona")}
        place = Place(problems, path, line=line)
        if empty := [
            records.columns[places.get(key, places.get("answer", places.get("change", 0)))]
            for key in ("prompt", "expect")
            if key not in case
        ]:
            place.error(f"`{empty[0]}` is empty. Fill it in, or remove the row.")
        else:
            yield case, place
