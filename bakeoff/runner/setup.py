"""Everything that can be found wrong before a run spends, and the opening of its candidates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any

from bakeoff.candidates.lineup import Lineup
from bakeoff.domain.candidate import CandidateSpec, FunctionSpec, ModelSpec, UsedPrice
from bakeoff.domain.protocols import Answerer
from bakeoff.domain.run import Options
from bakeoff.domain.task import Task
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from bakeoff.leaderboard.board import margin_warning
from bakeoff.loading.config import resolve_models
from bakeoff.runner.request import Host, Observer, RunRequest


def resolve_candidates(names: Sequence[str], host: Host, base_url: str | None) -> tuple[CandidateSpec, ...]:
    if not names:
        raise InputError("No model is named. Give some, as in --models a,b,c.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"--models names {twice[0]!r} twice. Name it once, and use --repeats for more trials.")
    named = [name for name in names if name not in host.functions]
    resolved = dict(zip(named, resolve_models(named, host.config, base_url) if named else (), strict=True))
    return tuple(resolved.get(name) or FunctionSpec(name=name) for name in names)


def resolve_judge(name: str, host: Host, base_url: str | None) -> ModelSpec:
    [judge] = resolve_models([name], host.config, base_url)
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
    specs: Sequence[CandidateSpec | None], env: Mapping[str, str], prices: Mapping[str, UsedPrice]
) -> Gateway:
    models = {spec.name: spec for spec in specs if isinstance(spec, ModelSpec)}
    return Gateway(list(models.values()), env, prices)


def open_candidates(
    tasks: Sequence[Task],
    specs: Sequence[CandidateSpec],
    *,
    data_dir: Path,
    options: Options,
    env: Mapping[str, str],
    gateway: Gateway,
    host: Host,
) -> AbstractAsyncContextManager[Answerer]:
    parts: dict[str, Any] = {
        "tasks": tasks,
        "data_dir": data_dir.absolute(),
        "specs": specs,
        "options": options,
        "env": env,
        "gateway": gateway,
        "functions": host.functions,
    }
    if host.ray is None:
        return Lineup(**parts)
    from bakeoff.runner.cluster.answerer import Cluster

    return Cluster(host.ray, **parts)
