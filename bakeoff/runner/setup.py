"""Set-up that run, resume and regrade share: resolving and checking models, and opening what calls them."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from bakeoff.candidates.local_answerer import LocalAnswerer
from bakeoff.domain.candidate import CandidateSpec, FunctionSpec, ModelSpec, UsedPrice
from bakeoff.domain.protocols import Answerer
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Charge
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from bakeoff.leaderboard.board import margin_warning
from bakeoff.loading.config import read_environment, resolve_models
from bakeoff.runner.agent_setup import set_up_agent
from bakeoff.runner.cluster.answerer import on_cluster
from bakeoff.runner.request import Observer, RunContext, RunRequest
from bakeoff.runner.restore_keys import spec_with_keys, task_with_keys
from bakeoff.scheduler.dispatch import Scheduler
from bakeoff.scheduler.model_state import ModelState
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter
from bakeoff.tools.sandbox.pool import Sandbox


def resolve_candidates(names: Sequence[str], context: RunContext, base_url: str | None) -> tuple[CandidateSpec, ...]:
    if not names:
        raise InputError("No model is named. Give some, as in --models a,b,c.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"--models names {twice[0]!r} twice. Name it once, and use --repeats for more trials.")
    named = [name for name in names if name not in context.functions]
    specs = resolve_models(named, context.config, base_url, context.observer.warn) if named else []
    resolved = dict(zip(named, specs, strict=True))
    return tuple(resolved.get(name) or FunctionSpec(name=name) for name in names)


def resolve_judge(name: str, context: RunContext, base_url: str | None) -> ModelSpec:
    [judge] = resolve_models([name], context.config, base_url)
    if not isinstance(judge, ModelSpec):
        raise InputError(f"--judge {name} is a {judge.kind}, and a judge must be a model. Name a model.")
    return judge


def check_judge(
    tasks: Sequence[Task], candidates: Sequence[CandidateSpec], judge: ModelSpec | None, observer: Observer
) -> None:
    if judge is None:
        for task in tasks:
            if judged := next((case for case in task.cases if case.rubric.needs_judge), None):
                raise InputError(f"{task.source}: case {judged.id!r} has criteria to be judged. Add --judge MODEL.")
    elif same := [spec.name for spec in candidates if isinstance(spec, ModelSpec) and spec.model == judge.model]:
        observer.warn(
            f"The judge is also a candidate ({', '.join(same)}), and judges tend to favour their own answers. "
            "Check the result with `bakeoff regrade --judge OTHER`."
        )


def warn_of_few_cases(request: RunRequest, tasks: Sequence[Task], observer: Observer) -> None:
    cases = sum(len(task.cases) for task in tasks)
    warning = margin_warning(cases, request.options.repeats, request.policy.margin)
    if warning and len(request.models) > 1 and not request.stand_ins:
        observer.warn(warning)


def make_gateway(
    specs: Sequence[CandidateSpec | None],
    prices: Mapping[str, UsedPrice],
    context: RunContext,
    idle: Sequence[CandidateSpec] = (),
) -> Gateway:
    env = read_environment()
    models = {spec.name: spec_with_keys(spec, env, context) for spec in specs if isinstance(spec, ModelSpec)}
    return Gateway(list(models.values()), env, prices, [spec for spec in idle if isinstance(spec, ModelSpec)])


@asynccontextmanager
async def open_candidates(
    run: Run,
    specs: Sequence[CandidateSpec],
    prices: Mapping[str, UsedPrice],
    context: RunContext,
    *,
    agent_has_called: bool = False,
    sandbox: Sandbox | None = None,
) -> AsyncIterator[tuple[Answerer, Gateway]]:
    """Opens these of the run's candidates, and the gateway that serves them, the judge and the simulated user."""
    manifest, env = run.manifest, read_environment()
    agent = set_up_agent(manifest, env, context, has_called=agent_has_called)
    user = manifest.user.spec if manifest.user and specs else None
    idle = [spec for spec in manifest.candidates if spec not in specs]
    gateway = make_gateway([*specs, manifest.judge, user], prices, context, idle)
    local = LocalAnswerer(
        tasks=[task_with_keys(task) for task in run.tasks()],
        data_dir=run.data_dir.absolute(),
        specs=[spec_with_keys(spec, env, context) for spec in specs],
        options=manifest.options,
        env=env,
        gateway=gateway,
        functions=context.functions,
        openings=manifest.harness.openings if manifest.harness else {},
        agent=agent,
        user=manifest.user,
        sandbox=sandbox or Sandbox(),
    )
    async with gateway, local if context.ray is None else on_cluster(context.ray, local) as answerer:
        yield answerer, gateway


def scheduler_for(writer: RunWriter, observer: Observer) -> Scheduler:
    """A scheduler that writes the run's ledger, and tells the observer of spending and of stopped models."""

    def record(charge: Charge) -> None:
        writer.append(charge)
        if charge.cost_usd:
            observer.spent(scheduler.spent)

    def announce(model: ModelState) -> None:
        role = "" if model.payer == "candidate" else f"the {model.payer} "
        observer.warn(f"Stopped {role}{model.name}: {model.stop_reason}")

    scheduler = Scheduler(writer.manifest, writer.run().charges(), record, announce, read_environment())
    if scheduler.spent:
        observer.spent(scheduler.spent)
    return scheduler
