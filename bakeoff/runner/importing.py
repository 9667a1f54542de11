"""Makes a run of per-case results from elsewhere."""

from collections.abc import Callable
from pathlib import Path

from bakeoff.domain.candidate import ImportedSpec
from bakeoff.domain.policy import Policy, current_among
from bakeoff.domain.run import Options, StoredCase
from bakeoff.loading.eval_logs.read_logs import is_log, read_logs
from bakeoff.loading.results_file import read_results_file
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter, new_manifest


def import_results(
    path: Path, runs_dir: Path, policy: Policy, warn: Callable[[str], None], max_score: float | None = None
) -> Run:
    file = (read_logs if path.is_dir() or is_log(path) else read_results_file)(path, max_score)
    for warning in file.warnings:
        warn(warning)
    models = dict.fromkeys(result.model for result in file.results)
    policy = policy.model_copy(update={"current": current_among(policy.current, list(models))})
    with RunWriter.create(runs_dir, private=False) as writer:
        writer.append_imported(file.results)
        manifest = new_manifest(
            writer,
            origin="import",
            options=Options(repeats=1 + max(result.repeat for result in file.results)),
            policy=policy,
            candidates=tuple(ImportedSpec(name=model) for model in models),
            cases=tuple(
                StoredCase(id=case, tags=tags, family=file.families.get(case)) for case, tags in file.tags.items()
            ),
        )
        writer.write_manifest(manifest)
        return writer.run()
