"""A run's scores and configuration without its text, for benchmarks that ask not to be republished.

Every field is picked by name, so one that is added to a stored record later stays private.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.grade import Grade
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.export import in_run_order
from bakeoff.store.run import Run

_OPTIONS = {"repeats", "concurrency", "budget", "max_steps", "timeout", "query_timeout", "race", "seed"}
_SUBSET = {"name", "cases", "include_tags", "exclude_tags", "sample", "stratify"}
_BOARD = {"complete", "provisional", "spend_usd", "judge_usd"}
_ROW = {"rank", "task", "task_ci", "depth", "cost_usd", "cost_ci", "cost_points", "seconds", "seconds_ci"} | {
    *("speed_points", "input_tokens", "output_tokens", "steps", "trials", "errors", "status", "recommend", "tags")
}
# Any other parameter's text may be a prompt, an address or a header.
_PARAMETERS_OF_ONE_WORD = {"reasoning_effort", "effort", "verbosity", "service_tier", "tool_choice", "type"}
_PATH_OR_URL = re.compile(r"(^|/)[/~.]|\\|^[A-Za-z]:/")


def shareable_export(run: Run) -> dict[str, Any]:
    manifest, results = run.manifest, read_results(run)
    board = build_leaderboard(manifest, results, run.spend(), manifest.policy)
    names = _public_names([*manifest.models, *(judge.name for judge in manifest.judges)])
    grades = {
        names[judge.name]: {result.key: result.grade for result in read_results(run, judge.name)}
        for judge in manifest.judges
    }
    return {
        "run": manifest.id,
        "created": manifest.created,
        "bakeoff_version": manifest.bakeoff_version,
        "origin": manifest.origin,
        **_configuration(manifest, names),
        "leaderboard": {
            "default": board.default and names[board.default],
            **board.model_dump(include=_BOARD),
            "rows": [{"model": names[row.model], **row.model_dump(include=_ROW)} for row in board.rows],
        },
        "trials": [
            {
                "model": names[result.model],
                **_trial(result),
                "verdicts": {judge: _verdicts(by_key.get(result.key)) for judge, by_key in grades.items()},
            }
            for result in in_run_order(manifest, results)
        ],
    }


def _configuration(manifest: Manifest, names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "options": manifest.options.model_dump(include=_OPTIONS),
        "policy": manifest.policy.model_dump(),
        "subset": manifest.subset and manifest.subset.model_dump(include=_SUBSET),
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
        "cases": [{"id": case.id, "task": case.task, "tags": case.tags} for case in manifest.cases],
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
        "case": result.case,
        "repeat": result.repeat,
        "score": result.task,
        "depth": result.depth,
        "overridden": result.override is not None,
        "outcome": result.outcome,
        "zero": grade.tables.zero if grade and grade.tables else None,
        "checks_passed": [check.passed for check in grade.checks] if grade else [],
        "cost_usd": result.cost_usd,
        "seconds": result.seconds,
        "steps": result.steps,
        "input_tokens": result.input_tokens,
        "output_tokens": result.output_tokens,
    }


def _verdicts(grade: Grade | None) -> list[bool | None]:
    return list(grade.met) if grade else []
