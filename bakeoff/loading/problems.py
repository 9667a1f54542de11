"""Gathers every fault in the user's files, each with its file, line and fix, to be reported together."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Self

from bakeoff.errors import InputError
from bakeoff.loading.document import line_of, read_document

MAX_SHOWN = 50


class _ManyProblemsError(InputError):
    def __init__(self, errors: list[str]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        shown = [error.replace("\n", "\n    ") for error in self.errors[:MAX_SHOWN]]
        if len(self.errors) > MAX_SHOWN:
            shown.append(f"… and {len(self.errors) - MAX_SHOWN:,} more.")
        return "\n  ".join([f"{len(self.errors):,} problems:", *shown])


@dataclass
class Problems:
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def collecting_errors(self) -> Iterator[None]:
        """Keeps an InputError that already names its file, and goes on after the block."""
        try:
            yield
        except _ManyProblemsError as error:
            self.errors += error.errors
        except InputError as error:
            self.errors.append(str(error))

    def raise_errors(self) -> None:
        errors = list(dict.fromkeys(self.errors))
        if len(errors) == 1:
            raise InputError(errors[0])
        if errors:
            raise _ManyProblemsError(errors)


@dataclass(frozen=True)
class Place:
    """A spot in a user's file, at which errors and warnings are reported."""

    problems: Problems
    path: Path
    root: object = None
    line: int = 1  # of the root
    location: tuple[str | int, ...] = ()
    subject: str = ""  # what a message is about, such as "case 'trends'"

    @classmethod
    def of_document(cls, path: Path, problems: Problems) -> Self:
        document = read_document(path)
        for line, message in document.errors:
            cls(problems, path, line=line).error(message)
        for line, message in document.warnings:
            cls(problems, path, line=line).warn(message)
        return cls(problems, path, document.root)

    def at(self, *parts: str | int) -> Self:
        return replace(self, location=(*self.location, *parts))

    def about(self, subject: str) -> Self:
        return replace(self, subject=f"{self.subject}, {subject}" if self.subject else subject)

    def __str__(self) -> str:
        return f"{self.path}:{line_of(self.root, self.location, self.line)}"

    def error(self, message: str) -> None:
        self.problems.errors.append(self._located(message))

    def warn(self, message: str) -> None:
        self.problems.warnings.append(self._located(message))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Reports an InputError at this place, and goes on after the block."""
        try:
            yield
        except InputError as error:
            self.error(str(error))

    def _located(self, message: str) -> str:
        return f"{self}: {self.subject}: {message}" if self.subject else f"{self}: {message}"


def suggest(word: str, choices: Iterable[str], most: int = 14) -> str:
    """A sentence that offers the nearest choice, or else lists the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(word.casefold()[:200], by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    names = list(by_folded.values())
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:most])}{', …' if len(names) > most else '.'}"


def existing_file(folder: Path, name: str | Path) -> Path:
    """The file that `name` means in a task file in `folder`. Backslashes, as typed on Windows, separate folders."""
    written = str(name).replace("\\", "/")
    path = Path(written).expanduser() if written.startswith("~/") else folder / written
    try:
        # Messages then say sales.csv, not tasks/sales/../../sales.csv. Through a link, the two can differ.
        if os.path.realpath(short := os.path.normpath(path)) == os.path.realpath(path):
            path = Path(short)
        if path.is_file():
            return path
        beside = [other.name for other in path.parent.glob("*") if other.is_file()]
    except (OSError, ValueError) as error:
        raise InputError(f"{str(name)[:80]!r} can't be opened as a file ({type(error).__name__}).") from None
    near = get_close_matches(path.name, beside, n=1)
    fix = f"Did you mean {near[0]!r}?" if near else "Paths start at the folder of the task file."
    raise InputError(f"there is no file {path}. {fix}")
