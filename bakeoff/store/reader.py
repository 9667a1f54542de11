"""Finds stored runs and reads them."""

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from bakeoff.domain.grade import Grade, Override, Verdict
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import FORMAT_VERSION, Manifest
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Charge, OfTrial, Step, ToolResult, Trial, TrialKey, UserTurn
from bakeoff.errors import InputError
from bakeoff.store.logs import IMPORTED_LOG, TrialIndex, read_lines, read_log
from bakeoff.store.migrations import migrated

MANIFEST = "manifest.json"
TASKS = "tasks.json"
DATA = "data"

R = TypeVar("R", bound=OfTrial)


class Run:
    def __init__(self, folder: Path, manifest: Manifest | None = None, tasks: tuple[Task, ...] | None = None) -> None:
        self.folder = folder
        self.data_dir = folder / DATA
        self.manifest = manifest or _read_manifest(folder / MANIFEST)
        self._tasks = tasks

    def tasks(self, *, with_removed: bool = False) -> tuple[Task, ...]:
        if self.manifest.origin == "import":
            return ()
        if self._tasks is None:
            path = self.folder / TASKS
            try:
                self._tasks = TypeAdapter(tuple[Task, ...]).validate_json(path.read_bytes())
            except (OSError, ValidationError) as error:
                raise InputError(f"{path} is missing or damaged. Copy the whole run folder again.") from error
        return self._tasks if with_removed else without_cases(self._tasks, self.manifest.removed)

    def cases(self) -> dict[str, Case]:
        return {case.id: case for task in self.tasks() for case in task.cases}

    def steps(self) -> Iterator[Step]:
        return self._records(Step)

    def tool_results(self) -> Iterator[ToolResult]:
        return self._records(ToolResult)

    def user_turns(self) -> Iterator[UserTurn]:
        return self._records(UserTurn)

    def verdicts(self) -> Iterator[Verdict]:
        return self._records(Verdict)

    def trials(self) -> Iterator[Trial]:
        """The latest record of each trial. Unfinished ones come last, since a later line may finish them."""
        unfinished: dict[TrialKey, Trial] = {}
        removed = set(self.manifest.removed)
        for number, trial in enumerate(read_log(self.folder, Trial)):
            if trial.case in removed:
                continue
            if trial.outcome:
                unfinished.pop(trial.key, None)
                yield trial
            elif number >= self.manifest.dropped.get(trial.model, 0):
                unfinished[trial.key] = trial
        yield from unfinished.values()

    def transcripts(self, wanted: Callable[[TrialKey], bool]) -> Iterator[Transcript]:
        """Of the finished trials."""
        cases, index = self.cases(), TrialIndex(self.folder)
        for trial in self.trials():
            if trial.outcome and wanted(trial.key):
                yield Transcript(trial, cases[trial.case].prompt, partial(index.read, trial.key))

    def count_trial_records(self) -> int:
        return sum(1 for _ in read_log(self.folder, Trial))

    def grades(self, judge: str | None) -> dict[TrialKey, Grade]:
        return {grade.key: grade for grade in read_log(self.folder, Grade) if grade.judge == judge}

    def overrides(self) -> dict[TrialKey, Override]:
        latest = {override.key: override for override in self._records(Override)}
        return {key: override for key, override in latest.items() if override.task is not None}

    def imported(self) -> list[Result]:
        return list(self._imported)

    def _records(self, kind: type[R]) -> Iterator[R]:
        removed = set(self.manifest.removed)
        return (record for record in read_log(self.folder, kind) if record.case not in removed)

    @cached_property
    def _imported(self) -> list[Result]:
        results = []
        for line in read_lines(self.folder / IMPORTED_LOG):
            with suppress(ValueError):  # a line cut short
                fields = from_json(line)
                if fields["task"] is None:
                    fields.update(outcome=None, error="The imported score is blank.")
                results.append(Result(**fields))
        return results

    def charges(self) -> Iterator[Charge]:
        return read_log(self.folder, Charge)

    def spend(self) -> Spend:
        costs = [(result.cost_usd, "candidate") for result in self._imported]
        charged, hung_up_on = set(), set()
        for charge in self.charges():
            costs.append((charge.cost_usd, charge.payer))
            if charge.payer == "candidate":
                charged.add(charge.model)
                if charge.out_of_time:
                    hung_up_on.add(charge.model)
        return Spend(
            total_usd=math.fsum(cost for cost, _ in costs if cost),
            judge_usd=math.fsum(cost for cost, payer in costs if cost and payer == "judge"),
            user_usd=math.fsum(cost for cost, payer in costs if cost and payer == "user"),
            unpriced_calls=sum(cost is None for cost, _ in costs),
            charged=frozenset(charged),
            hung_up_on=frozenset(hung_up_on),
        )


def without_cases(tasks: tuple[Task, ...], ids: Collection[str]) -> tuple[Task, ...]:
    """A task that has no case left stays, since the run's harness covers it."""
    gone = set(ids)
    kept = (task.model_copy(update={"cases": tuple(c for c in task.cases if c.id not in gone)}) for task in tasks)
    return tuple(kept) if gone else tasks


def all_runs(runs_dir: Path) -> list[Run]:
    """Oldest first."""
    return sorted((Run(folder) for folder in _run_folders(runs_dir)), key=lambda run: run.manifest.created)


def find_run(runs_dir: Path, name: str | None) -> Run:
    """By id, prefix of an id or folder; with no name, the latest."""
    if name:
        for folder in (Path(name), runs_dir / name):
            if (folder / MANIFEST).is_file():
                return Run(folder)
    folders = _run_folders(runs_dir)
    if not folders:
        sought = f"no run {name!r}" if name else "no runs"
        raise InputError(
            f"Found {sought} in {runs_dir}. Make one with `bakeoff run` or `bakeoff demo`, or pass --runs-dir."
        )
    if not name:
        return Run(max(folders, key=lambda folder: str(_read_fields(folder / MANIFEST).get("created"))))
    matches = [folder for folder in folders if folder.name.startswith(name)]
    if len(matches) > 1:
        names = ", ".join(folder.name for folder in matches[-5:])
        raise InputError(f"{name!r} starts {len(matches)} runs' ids ({names}). Give more of the id.")
    if not matches:
        raise InputError(f"Found no run {name!r} in {runs_dir}. `bakeoff list` shows the runs.")
    return Run(matches[0])


def _run_folders(runs_dir: Path) -> list[Path]:
    return sorted(path.parent for path in runs_dir.glob(f"*/{MANIFEST}"))


def _read_fields(path: Path) -> dict[str, Any]:
    try:
        return dict(from_json(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"{path} can't be read ({error}). Restore it, or move its folder away.") from None


def _read_manifest(path: Path) -> Manifest:
    fields = _read_fields(path)
    version = fields.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this bakeoff reads up to {FORMAT_VERSION}. Upgrade bakeoff."
        )
    try:
        return Manifest.model_validate(migrated(Manifest, fields))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path}: {place}: {fault['msg']}. Restore it, or move its folder away.") from None
