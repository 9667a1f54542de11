"""A run's results, a line a trial, in the columns that `import` reads."""

from collections.abc import Iterable

from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest

COLUMNS = ("model", "case", "score", "cost_usd", "seconds", "steps")


def in_run_order(manifest: Manifest, results: Iterable[Result]) -> list[Result]:
    """Trials are stored as they finish, and that order changes from run to run."""
    models = {model: position for position, model in enumerate(manifest.models)}
    cases = {case.id: position for position, case in enumerate(manifest.cases)}
    return sorted(results, key=lambda result: (models[result.model], cases[result.case], result.repeat))


def export_rows(manifest: Manifest, results: Iterable[Result]) -> list[tuple[object, ...]]:
    return [
        (result.model, result.case, result.task, result.cost_usd, result.seconds, result.steps)
        for result in in_run_order(manifest, results)
    ]
