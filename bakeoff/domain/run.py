"""Run: a folder of trials made under one harness. The manifest says how it was made."""

from typing import Literal

from pydantic import Field, JsonValue

from bakeoff.domain.base import Frozen
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, UsedPrice
from bakeoff.domain.policy import Policy

FORMAT_VERSION = 1


class Subset(Frozen):
    """How a run's cases were chosen from its tasks."""

    name: str | None = None  # --subset NAME runs the same cases again
    cases: tuple[str, ...] = ()
    include_tags: tuple[str, ...] = ()
    exclude_tags: tuple[str, ...] = ()
    sample: int | None = None
    stratify: str | None = None  # a tag's prefix, such as theme
    hardest_of: str | None = None  # the run whose hardest cases these are
    within: str | None = None  # the subset or run that these were taken from


class Options(Frozen):
    repeats: int = Field(default=1, ge=1, le=100_000)
    concurrency: int = Field(default=8, ge=1, le=1024)
    budget: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    max_steps: int = Field(default=20, ge=1)
    timeout: float = Field(default=600, gt=0, allow_inf_nan=False)
    query_timeout: float = Field(default=10, gt=0, allow_inf_nan=False)
    race: bool = False
    seed: int = Field(default=0, ge=0)
    base_url: str | None = None


class Opening(Frozen):
    """What every model is given for a task, before the case's prompt."""

    system: str
    tools: tuple[dict[str, JsonValue], ...] = ()  # in the OpenAI function form


class Harness(Frozen):
    fingerprint: str  # of the loop's version, its limits, the openings and the source of Python tools
    openings: dict[str, Opening]  # by task


class TaskEntry(Frozen):
    name: str
    fingerprint: str
    data_fingerprint: str
    rubric_fingerprint: str


class CaseEntry(Frozen):
    id: str
    task: str = ""
    tags: tuple[str, ...] = ()


class RaceOutcome(Frozen):
    pick: str | None
    stopped: tuple[str, ...]  # the models that the race did not run to the end


class Manifest(Frozen):
    format: int = FORMAT_VERSION
    id: str
    created: str  # ISO, in UTC
    bakeoff_version: str
    origin: Literal["run", "demo", "import"] = "run"  # a demo's candidates are scripted
    options: Options = Options.model_construct()
    policy: Policy = Policy.model_construct()  # as given to `run`; a leaderboard's flags replace its parts
    subset: Subset | None = None
    candidates: tuple[CandidateSpec, ...]
    added: dict[str, str] = {}  # candidate -> when `resume --models` added it
    dropped: dict[str, int] = {}  # candidate -> how many trial records the run had when `resume --drop` left it out
    judges: tuple[ModelSpec, ...] = ()  # the last one is in force
    prices: dict[str, UsedPrice] = {}  # by candidate or judge, for calls that state no bill
    harness: Harness | None = None
    tasks: tuple[TaskEntry, ...] = ()
    cases: tuple[CaseEntry, ...]
    race: RaceOutcome | None = None  # set once a race has decided
    halted: dict[str, str] = {}  # candidate -> why its remaining trials did not run
    warnings: tuple[str, ...] = ()  # about the measurement; shown under every leaderboard

    @property
    def judge(self) -> ModelSpec | None:
        return self.judges[-1] if self.judges else None

    @property
    def models(self) -> list[str]:
        return [candidate.name for candidate in self.candidates]
