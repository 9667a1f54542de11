"""A run's append-only JSON Lines files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from bakeoff.domain.grade import Grade, Override, Verdict
from bakeoff.domain.trial import Charge, Step, ToolResult, Trial
from bakeoff.errors import InputError

Record = Step | ToolResult | Trial | Grade | Verdict | Override | Charge
LOGS: dict[type[BaseModel], str] = {
    Step: "steps.jsonl",
    ToolResult: "tool_results.jsonl",
    Trial: "trials.jsonl",
    Grade: "grades.jsonl",
    Verdict: "verdicts.jsonl",
    Override: "overrides.jsonl",
    Charge: "charges.jsonl",
}
IMPORTED_LOG = "imported.jsonl"
IMPORTED_FIELDS = ("model", "case", "repeat", "task", "cost_usd", "seconds", "steps")

R = TypeVar("R", bound=BaseModel)


def read_lines(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as log:
            yield from log


def read_log(folder: Path, kind: type[R]) -> Iterator[R]:
    path = folder / LOGS[kind]
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield kind.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] != "json_invalid":  # a line cut short is skipped; a whole one must make sense
                place = ".".join(map(str, fault["loc"]))
                raise InputError(f"{path}, line {number}: {place}: {fault['msg']}. Restore the file.") from None


class Log:
    """Unbuffered, so that whatever `append` returned from survives a kill."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b", buffering=0)
        self._torn = False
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
