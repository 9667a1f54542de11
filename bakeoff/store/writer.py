"""Writes a run, holding a lock so that no second process can."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from pydantic_core import to_json

from bakeoff.domain.result import Result
from bakeoff.domain.run import FORMAT_VERSION, Manifest
from bakeoff.domain.task import Task
from bakeoff.errors import InputError, StoreError
from bakeoff.store.logs import IMPORTED_FIELDS, IMPORTED_LOG, IMPORTED_TOKENS, LOGS, Log, Record
from bakeoff.store.reader import DATA, MANIFEST, TASKS, Run


class RunWriter:
    manifest: Manifest

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.data_dir = folder / DATA
        self._logs: dict[str, Log] = {}
        self._tasks: tuple[Task, ...] | None = None

    @classmethod
    @contextmanager
    def create(cls, runs_dir: Path, *, private: bool = True) -> Iterator["RunWriter"]:
        """The folder becomes a run when its manifest is written; until then a failure removes it."""
        folder = runs_dir / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{token_hex(2)}"
        try:
            folder.mkdir(0o700 if private else 0o777, parents=True)
            if private:  # it will hold a copy of the data, and rows of it in every log
                (folder / ".gitignore").write_text("# This run holds a copy of your data.\n*\n")
        except OSError as error:
            raise InputError(f"Can't write in {runs_dir}: {error.strerror}. Pass another --runs-dir.") from None
        try:
            with cls(folder)._locked() as writer:
                yield writer
        finally:
            if not (folder / MANIFEST).exists():
                shutil.rmtree(folder, ignore_errors=True)

    @classmethod
    @contextmanager
    def reopen(cls, run: Run) -> Iterator["RunWriter"]:
        with cls(run.folder)._locked() as writer:
            writer.manifest = Run(run.folder).manifest  # it may have changed before the lock was ours
            writer.id = writer.manifest.id
            yield writer

    def run(self) -> Run:
        return Run(self.folder, self.manifest, self._tasks)

    def write_manifest(self, manifest: Manifest) -> None:
        manifest = manifest.model_copy(update={"format": FORMAT_VERSION})  # an older release can't read what we add
        self._replace(MANIFEST, manifest.model_dump_json(indent=1).encode())
        self.manifest = manifest

    def update_manifest(self, **changes: Any) -> None:
        if any(getattr(self.manifest, name) != value for name, value in changes.items()):
            self.write_manifest(self.manifest.model_copy(update=changes))

    def write_tasks(self, tasks: Sequence[Task]) -> None:
        self._replace(TASKS, TypeAdapter(tuple[Task, ...]).dump_json(tuple(tasks)))
        self._tasks = tuple(tasks)

    def append(self, record: Record) -> None:
        self._append(LOGS[type(record)], record.__pydantic_serializer__.to_json(record))

    def append_imported(self, results: Sequence[Result]) -> None:
        def line(result: Result) -> bytes:
            fields = dict(zip(IMPORTED_FIELDS, result, strict=False))
            if result.input_tokens is not None:
                fields |= {name: getattr(result, name) for name in IMPORTED_TOKENS}
            return to_json(fields)

        self._append(IMPORTED_LOG, b"\n".join(map(line, results)))

    @contextmanager
    def _locked(self) -> Iterator["RunWriter"]:
        # The system drops the lock when its holder dies, so a crash leaves nothing to clear.
        lock = FileLock(self.folder / ".lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another process is writing run {self.id}. Wait for it, or stop it.") from None
        except OSError as error:
            raise InputError(f"Can't write in {self.folder}: {error.strerror}. Copy it somewhere writable.") from None
        try:
            yield self
        finally:
            for log in self._logs.values():
                log.close()
            lock.release()

    def _append(self, name: str, lines: bytes) -> None:
        try:
            if name not in self._logs:
                self._logs[name] = Log(self.folder / name)
            self._logs[name].append(lines)
        except OSError as error:
            raise self._failure(name, error) from None

    def _replace(self, name: str, content: bytes) -> None:
        draft = self.folder / f".{name}.draft"
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.folder / name)
        except OSError as error:
            raise self._failure(name, error) from None

    def _failure(self, name: str, error: OSError) -> InputError | StoreError:
        cause = f"Can't write {self.folder / name}: {error.strerror}."
        if not (self.folder / MANIFEST).exists():
            return InputError(f"{cause} Make room, or pass another --runs-dir.")
        return StoreError(f"{cause} Make room, then go on with: bakeoff resume {self.folder}")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_manifest(writer: RunWriter, **fields: Any) -> Manifest:
    return Manifest(id=writer.id, created=now(), bakeoff_version=version("bakeoff"), **fields)
