"""What a caller passes to the runner: the request, the unstored context, and an observer of progress."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from pydantic import ValidationError

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.policy import Policy
from bakeoff.domain.run import Manifest, Options, Subset
from bakeoff.errors import InputError


class Observer(Protocol):
    def warn(self, text: str) -> None: ...

    def started(self, manifest: Manifest, finished: Mapping[str, int]) -> None:
        """The run is stored and about to spend. `finished` counts each model's earlier trials."""

    def trial_ended(self, model: str, *, finished: bool) -> None: ...

    def spent(self, total_usd: float) -> None: ...


@dataclass(frozen=True)
class RunContext:
    """What this process brings to a run. None of it is stored."""

    observer: Observer
    config: Path | None = None
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    ray: str | None = None
    base_url: str | None = None  # of a stored run, with the key that the run left out
    agent: Callable[..., Any] | None = None  # the user's own, as a function


@dataclass(frozen=True)
class RunRequest:
    tasks: Sequence[str]
    models: Sequence[str]
    runs_dir: Path
    judge: str | None = None
    user_model: str | None = None
    agent: str | None = None  # a command or a URL
    swap: Sequence[str] = ()
    options: Options = field(default_factory=Options)
    policy: Policy = field(default_factory=Policy)
    subset: Subset = field(default_factory=Subset)
    same_cases_as: str | None = None  # a subset's name, or a run
    hardest: int | None = None  # of the run in subset.hardest_of
    stand_ins: tuple[ModelSpec, ...] = ()  # the demo's scripted models, in place of any config

    def __post_init__(self) -> None:
        if self.judge and self.options.no_judge:
            raise InputError("--judge names a judge, and --no-judge asks for none. Give one of them.")


def checked_options(**values: Any) -> Options:
    if values.get("concurrency") is None:
        values = {**values, "concurrency": Options().concurrency, "concurrency_given": False}
    try:
        return Options(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = str(fault["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag} {fault['msg'].removeprefix('Input ')}, not {fault['input']!r}.") from None


def with_budget(options: Options, budget: float | None) -> Options:
    return options if budget is None else checked_options(**{**options.model_dump(), "budget": budget})
