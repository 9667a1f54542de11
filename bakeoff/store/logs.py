"""A run's append-only JSON Lines files."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from bakeoff.domain.grade import Grade, Override, Verdict
from bakeoff.domain.trial import Charge, Event, Step, ToolResult, Trial, TrialKey, UserTurn
from bakeoff.errors import InputError
from bakeoff.store.migrations import migrated

Record = Event | Trial | Grade | Verdict | Override | Charge
LOGS: dict[type[BaseModel], str] = {
    Step: "steps.jsonl",
    ToolResult: "tool_results.jsonl",
    UserTurn: "user_turns.jsonl",
    Trial: "trials.jsonl",
    Grade: "grades.jsonl",
    Verdict: "verdicts.jsonl",
    Override: "overrides.jsonl",
    Charge: "charges.jsonl",
}
IMPORTED_LOG = "imported.jsonl"
IMPORTED_FIELDS = ("model", "case", "repeat", "task", "cost_usd", "seconds", "steps")
IMPORTED_TOKENS = ("input_tokens", "cached_tokens", "output_tokens")  # stored only where they are known

R = TypeVar("R", bound=BaseModel)


def read_lines(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as log:
            yield from log


def read_log(folder: Path, kind: type[R]) -> Iterator[R]:
    path = folder / LOGS[kind]
    for number, line in enumerate(read_lines(path), 1):
        if record := _record(kind, line, path, number):
            yield record


def _record(kind: type[R], line: bytes, path: Path, number: int) -> R | None:
    """None for a line that was cut short. A whole line must be valid in today's format or an earlier one."""
    try:
        return kind.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return None
    try:
        return kind.model_validate(migrated(kind, from_json(line)))
    except (ValidationError, LookupError, TypeError):
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path}, line {number}: {place}: {fault['msg']}. Restore the file.") from None


class TrialIndex:
    """Where each trial's steps and tool results lie, so that one trial's can be read without holding them all."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, key: TrialKey) -> Iterator[Event]:
        for kind, offset, number in self._places.get(key, ()):
            with (path := self._folder / LOGS[kind]).open("rb") as log:
                log.seek(offset)
                record = _record(kind, log.readline(), path, number)
            if record:
                yield record

    @cached_property
    def _places(self) -> dict[TrialKey, list[tuple[type[Event], int, int]]]:
        places = defaultdict(list)
        kinds: tuple[type[Event], ...] = (Step, ToolResult, UserTurn)
        for kind in kinds:
            offset, path = 0, self._folder / LOGS[kind]
            for number, line in enumerate(read_lines(path), 1):
                if record := _record(kind, line, path, number):
                    places[record.key].append((kind, offset, number))
                offset += len(line)
        return places


class Log:
    """Unbuffered, so that whatever `append` returned from survives a kill."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b", buffering=0)
        self._torn = False  # the file ends in a line that was cut short
        if self._file.seek(0, os.SEEK_END):
            self._file.seek(-1, os.SEEK_END)
            self._torn = self._file.read(1) != b"\n"

    def append(self, lines: bytes) -> None:
        rest = memoryview((b"\n" if self._torn else b"") + lines + b"\n")
        self._torn = True
        while rest:
            rest = rest[self._file.write(rest) :]
        self._torn = False

    def close(self) -> None:
        self._file.close()
