"""Finishes a stored run, or adds models to it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from bakeoff.domain.candidate import CandidateSpec, FunctionSpec, ModelSpec, UsedPrice
from bakeoff.domain.result import Result
from bakeoff.domain.run import Harness, Manifest
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.loading.config import read_environment
from bakeoff.runner.execution import execute
from bakeoff.runner.request import Host, with_budget
from bakeoff.runner.setup import check_judge, make_gateway, open_candidates, resolve_candidates
from bakeoff.runner.sources import reload_tasks, sources_are_here
from bakeoff.store.run import Run
from bakeoff.store.writer import RunWriter, now

_NOT_COMPARABLE = (
    "New trials would not compare with the stored ones. Undo the change, or start anew with `bakeoff run`."
)

T = TypeVar("T")


async def resume_run(
    run: Run, host: Host, models: Sequence[str] = (), budget: float | None = None, drop: Sequence[str] = ()
) -> Run:
    if run.manifest.origin != "run":
        made = "was imported" if run.manifest.origin == "import" else "is a scripted demo"
        raise InputError(f"Run {run.manifest.id} {made}, so no trial can be added to it. Start one with `bakeoff run`.")
    with RunWriter.reopen(run) as writer:
        run = writer.run()
        run = Run(run.folder, _without_models(run, drop), run.tasks())
        manifest = _with_models(run, models, host)
        if not manifest.candidates:
            raise InputError("--drop would leave the run with no model. Name another with --models.")
        manifest = manifest.model_copy(update={"options": with_budget(manifest.options, budget)})
        results = read_results(run)
        finished = Counter(result.model for result in results if result.outcome)
        planned = len(manifest.cases) * manifest.options.repeats
        # Only those with work left are opened, so that last week's keys and programs need not be at hand.
        busy = [spec for spec in manifest.candidates if finished[spec.name] < planned]
        if _is_done(manifest, results, busy):
            if drop:
                writer.write_manifest(manifest)
            return writer.run()
        _check_functions(busy, host)
        judge = manifest.judge
        env = read_environment()
        gateway = make_gateway([*busy, judge], env, {**_prices_given_since(manifest, host), **manifest.prices})
        lineup = open_candidates(
            run.tasks(), busy, data_dir=run.data_dir, options=manifest.options, env=env, gateway=gateway, host=host
        )
        async with gateway, lineup as answerer:
            _check_harness(manifest, answerer.harness)
            prices = {**manifest.prices, **gateway.prices}
            writer.write_manifest(manifest.model_copy(update={"prices": prices, "halted": {}, "race": None}))
            await execute(writer, answerer, gateway, host)
        return writer.run()


def _is_done(manifest: Manifest, results: Sequence[Result], busy: Sequence[CandidateSpec]) -> bool:
    if any(result.outcome and result.task is None for result in results):
        return False
    if not manifest.options.race:
        return not busy
    # A model that an outage took out of the race is neither its pick nor stopped, and gets another chance.
    race = manifest.race
    return race is not None and all(spec.name in (race.pick, *race.stopped) for spec in busy)


def _without_models(run: Run, names: Sequence[str]) -> Manifest:
    """Only a model that never replied can go, so that nothing paid for is lost or hidden."""
    manifest = run.manifest
    if not names:
        return manifest
    heard = {step.model for step in run.steps()} | {trial.model for trial in run.trials() if trial.outcome}
    for name in names:
        if name not in manifest.models:
            raise InputError(f"--drop: run {manifest.id} has no model {name!r}. It has {', '.join(manifest.models)}.")
        if name in heard:
            raise InputError(
                f"--drop: {name!r} has a reply or an outcome in this run, so it stays. Resume without dropping it."
            )

    def kept(by_name: Mapping[str, T], also: Collection[str] = ()) -> dict[str, T]:
        return {name: value for name, value in by_name.items() if name not in names or name in also}

    return manifest.model_copy(
        update={
            "candidates": tuple(spec for spec in manifest.candidates if spec.name not in names),
            "added": kept(manifest.added),
            "dropped": manifest.dropped | dict.fromkeys(names, run.count_trial_records()),
            "halted": kept(manifest.halted),
            "prices": kept(manifest.prices, also=[judge.name for judge in manifest.judges]),
        }
    )


def _with_models(run: Run, models: Sequence[str], host: Host) -> Manifest:
    manifest = run.manifest
    new = [name for name in models if name not in manifest.models]
    if not new:
        return manifest
    added = resolve_candidates(new, host, manifest.options.base_url)
    if sources_are_here(run.tasks()):
        reload_tasks(run.tasks(), (), _NOT_COMPARABLE)
    else:
        host.observer.warn("The task's file is not here, so the copy of the task inside the run is used.")
    check_judge(run.tasks(), added, manifest.judge, host.observer)
    changes = {"candidates": manifest.candidates + added, "added": manifest.added | dict.fromkeys(new, now())}
    return manifest.model_copy(update={**changes, "race": None})


def _prices_given_since(manifest: Manifest, host: Host) -> dict[str, UsedPrice]:
    """A budget stops a model of unknown cost and asks for its price, which is then found here."""
    prices = {}
    for spec in (*manifest.candidates, manifest.judge):
        if isinstance(spec, ModelSpec) and spec.name not in manifest.prices:
            [current] = resolve_candidates([spec.name], host, manifest.options.base_url)
            if isinstance(current, ModelSpec) and current.model == spec.model and current.price:
                prices[spec.name] = UsedPrice(source="config", price=current.price)
    return prices


def _check_functions(busy: Sequence[CandidateSpec], host: Host) -> None:
    for spec in busy:
        if isinstance(spec, FunctionSpec) and spec.name not in host.functions:
            raise InputError(
                f"{spec.name!r} is a Python function. Pass it again, from Python: run.resume(models=[function])."
            )


def _check_harness(manifest: Manifest, current: Harness) -> None:
    stored = manifest.harness
    if stored and stored.fingerprint != current.fingerprint:
        part = "loop or tool code" if stored.openings == current.openings else "system prompt or tools"
        raise InputError(
            f"The harness ({part}) changed since run {manifest.id} was made by bakeoff {manifest.bakeoff_version}. "
            + _NOT_COMPARABLE
        )
