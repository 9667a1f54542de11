"""What `export` prints: a line a trial in the columns that `import` reads, or JSON that is safe to publish."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.grade import Grade
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.results import read_results
from bakeoff.store.reader import Run

_COLUMNS = ("model", "case", "score", "cost_usd", "seconds", "steps")
_OPTIONS = {"repeats", "concurrency", "budget", "max_steps", "timeout", "query_timeout", "race", "seed"}
_SUBSET = {"name", "cases", "include_tags", "exclude_tags", "sample", "stratify"}
_BOARD = {"complete", "provisional", "spend_usd", "judge_usd", "user_usd"}
_ROW = {"rank", "task", "task_ci", "depth", "cost_usd", "cost_ci", "cost_points", "seconds", "seconds_ci"} | {
    *("speed_points", "input_tokens", "output_tokens", "steps", "trials", "errors", "status", "recommend", "tags")
}
# Any other parameter's text may be a prompt, an address or a header.
_PARAMETERS_OF_ONE_WORD = {"reasoning_effort", "effort", "verbosity", "service_tier", "tool_choice", "type"}
_PATH_OR_URL = re.compile(r"(^|/)[/~.]|\\|^[A-Za-z]:/")


def _in_run_order(manifest: Manifest, results: Iterable[Result]) -> list[Result]:
    """Trials are stored as they finish, and that order changes from run to run."""
    models = {model: position for position, model in enumerate(manifest.models)}
    cases = {case.id: position for position, case in enumerate(manifest.cases)}
    return sorted(results, key=lambda result: (models[result.model], cases[result.case], result.repeat))


def export_table(manifest: Manifest, results: Iterable[Result]) -> tuple[tuple[str, ...], list[tuple[object, ...]]]:
    """With a last column of families if the run has any, since an import without them would look too sure."""
    shared = len(manifest.tasks) > 1
    families = {case.id: f"{case.task}/" * shared + case.family for case in manifest.cases if case.family}
    columns = (*_COLUMNS, "family") if families else _COLUMNS
    rows = (
        (each.model, each.case, each.task, each.cost_usd, each.seconds, each.steps, families.get(each.case))
        for each in _in_run_order(manifest, results)
    )
    return columns, [row[: len(columns)] for row in rows]


def shareable_export(run: Run) -> dict[str, Any]:
    """A run's scores and configuration without its text, for benchmarks that ask not to be republished.

    Every field is picked by name, so one that is added to a stored record later stays private.
    """
    manifest, results = run.manifest, read_results(run)
    board = build_leaderboard(manifest, results, run.spend(), manifest.policy)
    names = _public_names([*manifest.models, *(judge.name for judge in manifest.judges)])
    ids = _public_ids(run)
    grades = {
        names[judge.name]: {result.key: result.grade for result in read_results(run, judge.name)}
        for judge in manifest.judges
    }
    return {
        "run": manifest.id,
        "created": manifest.created,
        "bakeoff_version": manifest.bakeoff_version,
        "origin": manifest.origin,
        **_configuration(manifest, names, ids),
        "leaderboard": {
            "default": board.default and names[board.default],
            **board.model_dump(include=_BOARD),
            "rows": [{"model": names[row.model], **row.model_dump(include=_ROW)} for row in board.rows],
        },
        "trials": [
            {
                "model": names[result.model],
                "case": ids[result.case],
                **_trial(result),
                "verdicts": {judge: _verdicts(by_key.get(result.key)) for judge, by_key in grades.items()},
            }
            for result in _in_run_order(manifest, results)
        ],
    }


def _configuration(manifest: Manifest, names: Mapping[str, str], ids: Mapping[str, str]) -> dict[str, Any]:
    subset = manifest.subset and manifest.subset.model_dump(include=_SUBSET)
    if subset and subset["cases"]:
        subset["cases"] = list(ids.values())
    return {
        "options": manifest.options.model_dump(include=_OPTIONS),
        "policy": manifest.policy.model_dump(exclude={"current"}),
        "subset": subset,
        "candidates": [_candidate(spec, manifest, names) for spec in manifest.candidates],
        "judges": [_candidate(spec, manifest, names) for spec in manifest.judges],
        "harness_sha256": manifest.harness and manifest.harness.fingerprint,
        "tasks": [
            {
                "name": task.name,
                "task_sha256": task.fingerprint,
                "data_sha256": task.data_fingerprint,
                "rubric_sha256": task.rubric_fingerprint,
            }
            for task in manifest.tasks
        ],
        "cases": [{"id": ids[case.id], "task": case.task, "tags": case.tags} for case in manifest.cases],
    }


def _candidate(spec: CandidateSpec, manifest: Manifest, names: Mapping[str, str]) -> dict[str, Any]:
    shared: dict[str, Any] = {"name": names[spec.name], "kind": spec.kind}
    if isinstance(spec, ModelSpec):
        price = manifest.prices.get(spec.name)
        shared |= {
            "model": None if _PATH_OR_URL.search(spec.model) else spec.model,
            "params": _without_text(spec.params),
            "price": price and price.model_dump(),
        }
    return shared


def _public_names(names: Sequence[str]) -> dict[str, str]:
    """A local server's model is often named by the path of its weights."""
    return {
        name: f"withheld-{number}" if _PATH_OR_URL.search(name) else name
        for number, name in enumerate(dict.fromkeys(names), 1)
    }


def _public_ids(run: Run) -> dict[str, str]:
    """A case with no id of its own is named by its prompt's first words and a hash. Only the hash is kept."""
    ids = {case.id: case.id for case in run.manifest.cases}
    for case in run.cases().values():
        mark = digest([[message.role, " ".join(message.content.split())] for message in case.prompt])[:8]
        ids[case.id] = re.sub(rf"[^/]+-{mark}$", f"case-{mark}", case.id)
    return ids


def _without_text(value: JsonValue, name: str = "") -> JsonValue:
    if isinstance(value, dict):
        return {key: _without_text(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_text(item) for item in value]
    if isinstance(value, str) and not (name in _PARAMETERS_OF_ONE_WORD and value.isidentifier()):
        return "withheld"
    return value


def _trial(result: Result) -> dict[str, Any]:
    grade = result.grade
    return {
        "repeat": result.repeat,
        "score": result.task,
        "depth": result.depth,
        "overridden": result.override is not None,
        "outcome": result.outcome,
        "zero": grade.zero if grade else None,
        "sure": result.sure,
        "checks_passed": [check.passed for check in grade.checks] if grade else [],
        "cost_usd": result.cost_usd,
        "seconds": result.seconds,
        "steps": result.steps,
        "input_tokens": result.input_tokens,
        "output_tokens": result.output_tokens,
    }


def _verdicts(grade: Grade | None) -> list[bool | None]:
    return list(grade.met) if grade else []
