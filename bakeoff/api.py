"""The Python API. `bakeoff` itself exports these names, and nothing else is public."""

import asyncio
import warnings
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from pydantic import ValidationError

from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy, current_among
from bakeoff.domain.run import Manifest, Subset
from bakeoff.errors import InputError
from bakeoff.leaderboard.repricing import score_today
from bakeoff.runner.request import RunContext, RunRequest, checked_options
from bakeoff.runner.resume import resume_run
from bakeoff.runner.start import start_run
from bakeoff.store.reader import find_run

StrPath = str | PathLike[str]
Function = Callable[[dict[str, Any]], Any]
# A name, a function (called by its __name__), or {name: function}.
Candidate = str | Function | Mapping[str, Function]
Models = Sequence[Candidate] | Mapping[str, Function]


class RunOptions(TypedDict, total=False):
    """The flags of `bakeoff run` with the same names."""

    agent: str | Function
    base_url: str
    budget: float
    cases: Sequence[str]
    concurrency: int
    config: StrPath
    judge: str
    margin: float
    max_steps: int
    no_judge: bool
    race: bool
    repeats: int
    runs_dir: StrPath
    seed: int
    swap: str | Sequence[str]
    timeout: float
    user_model: str


class PolicyOptions(TypedDict, total=False):
    """The flags of `bakeoff leaderboard` with the same names."""

    baseline: Literal["all", "correct"]
    calls_per_month: int
    current: str
    margin: float
    max_cost: float
    max_seconds: float
    min_task: float
    prefer: Literal["cost", "speed"]


class Run:
    """A stored run. Get one from `run` or `load_run`."""

    def __init__(self, folder: StrPath) -> None:
        stored = find_run(Path(folder).parent, fspath(folder))
        self.folder = stored.folder.absolute()
        self.id = stored.manifest.id

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def leaderboard(
        self, *, reprice: bool = False, config: StrPath | None = None, **policy: Unpack[PolicyOptions]
    ) -> Leaderboard:
        """Its fields are those of `bakeoff leaderboard --format json`."""
        stored = find_run(self.folder.parent, str(self.folder))
        chosen = _policy({**stored.manifest.policy.model_dump(), **policy})
        if current := current_among(policy.get("current"), stored.manifest.models):
            chosen = chosen.model_copy(update={"current": current})
        return score_today(stored, chosen, config=Path(config) if config else None, reprice=reprice).board

    def resume(
        self,
        models: Models = (),
        *,
        budget: float | None = None,
        config: StrPath | None = None,
        base_url: str | None = None,
        agent: Function | None = None,
    ) -> "Run":
        """Finishes the run, or adds models to it. Functions that have trials left must be given again."""
        return _wait_for(self.resume_async(models, budget=budget, config=config, base_url=base_url, agent=agent))

    async def resume_async(
        self,
        models: Models = (),
        *,
        budget: float | None = None,
        config: StrPath | None = None,
        base_url: str | None = None,
        agent: Function | None = None,
    ) -> "Run":
        names, context = _candidates(models, config)
        await resume_run(
            find_run(self.folder.parent, str(self.folder)),
            replace(context, base_url=base_url, agent=agent),
            names,
            budget,
        )
        return self


def load_run(run: StrPath | None = None, *, runs_dir: StrPath = "runs") -> Run:
    """By id, prefix of an id or folder. Default: the latest."""
    return Run(find_run(Path(runs_dir), None if run is None else fspath(run)).folder)


def run(tasks: StrPath | Sequence[StrPath] = (), *, models: Models, **options: Unpack[RunOptions]) -> Run:
    """Does what `bakeoff run` does. An incomplete run is returned too: see `leaderboard().complete`."""
    return _wait_for(run_async(tasks, models=models, **options))


async def run_async(tasks: StrPath | Sequence[StrPath] = (), *, models: Models, **options: Unpack[RunOptions]) -> Run:
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"run() got an unexpected keyword argument {min(unknown)!r}")
    names, context = _candidates(models, options.pop("config", None))
    cases, agent, swap = options.pop("cases", ()), options.pop("agent", None), options.pop("swap", ())
    request = RunRequest(
        tasks=[fspath(tasks)] if isinstance(tasks, str | PathLike) else [fspath(task) for task in tasks],
        models=names,
        runs_dir=Path(options.pop("runs_dir", "runs")),
        judge=options.pop("judge", None),
        user_model=options.pop("user_model", None),
        agent=None if callable(agent) else agent,
        swap=(swap,) if isinstance(swap, str) else swap,
        policy=_policy({"margin": options.pop("margin")} if "margin" in options else {}),
        subset=Subset(cases=(cases,) if isinstance(cases, str) else tuple(cases)),
        options=checked_options(**options),
    )
    return Run((await start_run(request, replace(context, agent=agent if callable(agent) else None))).folder)


class _Warner:
    """Passes warnings to Python's own machinery, and keeps quiet about progress."""

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=1)

    def started(self, manifest: Manifest, finished: Mapping[str, int]) -> None: ...

    def trial_ended(self, model: str, *, finished: bool) -> None: ...

    def spent(self, total_usd: float) -> None: ...


def _candidates(models: Models, config: StrPath | None) -> tuple[list[str], RunContext]:
    names: list[str] = []
    functions: dict[str, Function] = {}
    for model in [models] if isinstance(models, str | Mapping) else models:
        if isinstance(model, str):
            names.append(model)
            continue
        named = model if isinstance(model, Mapping) else {getattr(model, "__name__", type(model).__name__): model}
        if not all(map(callable, named.values())):
            raise InputError(f"models: {model!r} is not a name, a function or {{name: function}}.")
        names.extend(named)
        functions.update(named)
    return names, RunContext(_Warner(), Path(config) if config else None, functions)


def _policy(values: dict[str, Any]) -> Policy:
    try:
        return Policy(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]}: {fault['msg']}.") from None


def _wait_for(job: Coroutine[Any, Any, Run]) -> Run:
    """Runs it on a thread of its own, since a notebook's thread already has an event loop."""
    running: Future[asyncio.Task[Run]] = Future()

    async def supervise() -> Run:
        task = asyncio.create_task(job)
        running.set_result(task)
        return await task

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(asyncio.run, supervise())
        try:
            return outcome.result()
        except KeyboardInterrupt:  # the spending has to stop too
            task = running.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            raise
