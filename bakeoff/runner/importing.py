"""Makes a run of per-case results from elsewhere."""

from collections.abc import Callable
from pathlib import Path

from bakeoff.domain.candidate import ImportedSpec
from bakeoff.domain.policy import Policy
from bakeoff.domain.run import CaseEntry, Options
from bakeoff.loading.results_file import read_results_file
from bakeoff.store.run import Run
from bakeoff.store.writer import RunWriter, new_manifest


def import_results(path: Path, runs_dir: Path, policy: Policy, warn: Callable[[str], None]) -> Run:
    file = read_results_file(path)
    for warning in file.warnings:
        warn(warning)
    models = dict.fromkeys(result.model for result in file.results)
    with RunWriter.create(runs_dir) as writer:
        writer.append_imported(file.results)
        manifest = new_manifest(
            writer,
            origin="import",
            options=Options(repeats=1 + max(result.repeat for result in file.results)),
            policy=policy,
            candidates=tuple(ImportedSpec(name=model) for model in models),
            cases=tuple(CaseEntry(id=case, tags=tags) for case, tags in file.tags.items()),
        )
        writer.write_manifest(manifest)
        return writer.run()
