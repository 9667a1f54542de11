"""Finishes a stored run, or adds models to it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from bakeoff.candidates.markers import numbered_twins
from bakeoff.domain.candidate import CandidateSpec, FunctionSpec, ModelSpec, UsedPrice
from bakeoff.domain.credentials import without_credentials
from bakeoff.domain.names import spelled_as
from bakeoff.domain.result import Result
from bakeoff.domain.run import Harness, Manifest
from bakeoff.errors import InputError
from bakeoff.gateway.price_list import with_cache_rates
from bakeoff.leaderboard.results import read_results
from bakeoff.loading.config import read_environment
from bakeoff.runner.acting import check_cases
from bakeoff.runner.execution import execute
from bakeoff.runner.request import RunContext, with_budget
from bakeoff.runner.run_grader import awaits_verdicts
from bakeoff.runner.setup import check_judge, open_candidates, resolve_candidates
from bakeoff.runner.task_changes import reload_tasks, sources_are_here
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter, now

_NOT_COMPARABLE = (
    "New trials would not compare with the stored ones. Undo the change, or start anew with `bakeoff run`."
)

T = TypeVar("T")


async def resume_run(
    run: Run, context: RunContext, models: Sequence[str] = (), budget: float | None = None, drop: Sequence[str] = ()
) -> Run:
    if context.base_url and without_credentials(context.base_url) != without_credentials(
        run.manifest.options.base_url or ""
    ):
        raise InputError(f"--base-url may differ from that of run {run.manifest.id} only in its key. {_NOT_COMPARABLE}")
    if run.manifest.origin in ("import", "demo"):
        made = "was imported" if run.manifest.origin == "import" else "is a scripted demo"
        raise InputError(f"Run {run.manifest.id} {made}, so no trial can be added to it. Start one with `bakeoff run`.")
    models, drop = ([spelled_as(name, run.manifest.models) for name in names] for names in (models, drop))
    with RunWriter.reopen(run) as writer:
        run = writer.run()
        run = Run(run.folder, _without_models(run, drop), run.tasks(with_removed=True))
        manifest = _with_models(run, models, context)
        if not manifest.candidates:
            raise InputError("--drop would leave the run with no model. Name another with --models.")
        manifest = manifest.model_copy(update={"options": with_budget(manifest.options, budget)})
        results = read_results(run)
        finished = Counter(result.model for result in results if result.outcome)
        planned = len(manifest.cases) * manifest.options.repeats
        # Only those with work left are opened, so that the others' keys and programs are not needed.
        busy = [spec for spec in manifest.candidates if finished[spec.name] < planned]
        if _is_done(manifest, results, busy):
            if drop:
                writer.write_manifest(manifest)
            return writer.run()
        _check_functions(busy, context)
        check_cases(run.tasks(), busy, manifest.options, context, has_agent=manifest.agent is not None)
        has_called = manifest.agent is not None and _agent_has_called(run, results)
        run = Run(run.folder, manifest, run.tasks(with_removed=True))
        prices = {**_prices_given_since(manifest, context), **manifest.prices}
        async with open_candidates(run, busy, prices, context, agent_has_called=has_called) as (answerer, gateway):
            if not finished and (manifest.agent or not manifest.harness):  # an agent that never started may be mended
                manifest = manifest.model_copy(update={"harness": answerer.harness})
            _check_harness(manifest, answerer.harness)
            prices = {**manifest.prices, **gateway.prices}
            writer.write_manifest(manifest.model_copy(update={"prices": prices, "halted": {}, "race": None}))
            await execute(writer, answerer, gateway, context)
        return writer.run()


def _agent_has_called(run: Run, results: Sequence[Result]) -> bool:
    if any(step.request and step.request.swapped for step in run.steps()):
        return True
    models = {spec.name for spec in run.manifest.candidates if isinstance(spec, ModelSpec)}
    if run.manifest.halted and any(result.model in models and result.outcome == "answered" for result in results):
        raise InputError(
            f"The agent gave its answers in run {run.manifest.id} without calling any of the models, so they say "
            "nothing about them. Start anew with `bakeoff run`."
        )
    return False


def _is_done(manifest: Manifest, results: Sequence[Result], busy: Sequence[CandidateSpec]) -> bool:
    if manifest.regrading or any(awaits_verdicts(result, manifest) for result in results):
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
    replied = {step.model for step in run.steps()} | {trial.model for trial in run.trials() if trial.outcome}
    for name in names:
        if name not in manifest.models:
            raise InputError(f"--drop: run {manifest.id} has no model {name!r}. It has {', '.join(manifest.models)}.")
        if name in replied:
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
            "twins": kept(manifest.twins),
            "halted": kept(manifest.halted),
            "prices": kept(manifest.prices, also=[judge.name for judge in manifest.judges]),
        }
    )


def _with_models(run: Run, models: Sequence[str], context: RunContext) -> Manifest:
    manifest = run.manifest
    new = [name for name in models if name not in manifest.models]
    if not new:
        return manifest
    added = resolve_candidates(new, context, manifest.options.base_url)
    if sources_are_here(run.tasks()):
        reload_tasks(run.tasks(), (), _NOT_COMPARABLE)
    else:
        context.observer.warn("The task's file is not here, so the copy of the task inside the run is used.")
    check_judge(run.tasks(), added, manifest.judge, context.observer)
    changes = {"candidates": manifest.candidates + added, "added": manifest.added | dict.fromkeys(new, now())}
    twins = numbered_twins(manifest.candidates, added, manifest.twins)
    return manifest.model_copy(update={**changes, "twins": twins, "race": None})


def _prices_given_since(manifest: Manifest, context: RunContext) -> dict[str, UsedPrice]:
    """Prices added to the config since the run began, as a budget asks when it stops a model of unknown cost."""
    prices = {}
    for spec in (*manifest.candidates, manifest.judge, manifest.user and manifest.user.spec):
        if isinstance(spec, ModelSpec) and spec.name not in manifest.prices:
            [current] = resolve_candidates([spec.name], context, manifest.options.base_url)
            if isinstance(current, ModelSpec) and current.model == spec.model and current.price:
                price = with_cache_rates(current.price, current, read_environment())
                prices[spec.name] = UsedPrice(source="config", price=price)
    return prices


def _check_functions(busy: Sequence[CandidateSpec], context: RunContext) -> None:
    for spec in busy:
        if isinstance(spec, FunctionSpec) and spec.name not in context.functions:
            raise InputError(
                f"{spec.name!r} is a Python function. Pass it again, from Python: run.resume(models=[function])."
            )


def _check_harness(manifest: Manifest, current: Harness) -> None:
    stored = manifest.harness
    if stored and stored.fingerprint != current.fingerprint:
        part = "limits or a Python tool's code" if stored.openings == current.openings else "the task's own tools"
        part = "the agent's script" if manifest.agent else part
        raise InputError(
            f"The harness ({part}) changed since run {manifest.id} was made by bakeoff {manifest.bakeoff_version}. "
            + _NOT_COMPARABLE
        )
