"""Run: a folder of trials made under one harness. The manifest says how it was made."""

from typing import Literal

from pydantic import Field, JsonValue

from bakeoff.domain.agent import AgentSpec
from bakeoff.domain.base import Frozen, omitted_if
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, UsedPrice
from bakeoff.domain.credentials import StoredUrl
from bakeoff.domain.policy import Policy

FORMAT_VERSION = 2
MOST_READING_TESTS = 3  # models that are tried as the default judge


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
    concurrency_given: bool = True  # if not, a local server gets only as many calls as it works on at once
    budget: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    max_steps: int = Field(default=20, ge=1)
    timeout: float = Field(default=600, gt=0, allow_inf_nan=False)
    query_timeout: float = Field(default=10, gt=0, allow_inf_nan=False)
    race: bool = False
    no_judge: bool = False  # unless one is named later
    seed: int = Field(default=0, ge=0)
    base_url: StoredUrl | None = None


class Opening(Frozen):
    """What every model is given for a task, before the case's prompt."""

    system: str
    tools: tuple[dict[str, JsonValue], ...] = ()  # in the OpenAI function form
    system_with_user: str | None = omitted_if(None)  # for the cases whose user replies


class UserModel(Frozen):
    """The model that plays every persona, for every candidate."""

    spec: ModelSpec
    instructions: str


class Harness(Frozen):
    fingerprint: str  # of the loop's version, its limits, the openings and the source of Python tools
    openings: dict[str, Opening]  # by task


class TaskEntry(Frozen):
    name: str
    fingerprint: str
    data_fingerprint: str
    rubric_fingerprint: str


class StoredCase(Frozen):
    id: str
    task: str = ""
    tags: tuple[str, ...] = ()
    family: str | None = omitted_if(None)
    drafted_by: tuple[str, ...] = omitted_if(())
    confirmed: bool = omitted_if(False)


class RaceOutcome(Frozen):
    pick: str | None
    stopped: tuple[str, ...]  # the models that the race did not run to the end


class DraftJob(Frozen):
    request: str  # a digest of what was asked for, by which the same command finds it again
    to_propose: int = 0  # questions that the models are to write; 0 once they have
    rounds: int = 0  # of asking for them
    saved: tuple[str, ...] = ()  # cases that have been put in the task's files
    done: bool = False


class Manifest(Frozen):
    format: int = FORMAT_VERSION
    id: str
    created: str  # ISO, in UTC
    bakeoff_version: str
    origin: Literal["run", "demo", "import", "draft"] = "run"  # a demo's candidates are scripted
    draft: DraftJob | None = omitted_if(None)
    options: Options = Options.model_construct()
    policy: Policy = Policy.model_construct()  # as given to `run`; a leaderboard's flags replace its parts
    subset: Subset | None = None
    candidates: tuple[CandidateSpec, ...]
    added: dict[str, str] = {}  # candidate -> when `resume --models` added it
    dropped: dict[str, int] = {}  # candidate -> how many trial records the run had when `resume --drop` left it out
    judges: tuple[ModelSpec, ...] = ()  # the last one is in force
    reading_tests: dict[str, bool] = {}  # candidate -> whether it passed, if it was tried as the default judge
    prices: dict[str, UsedPrice] = {}  # by candidate or judge, for calls that state no bill
    agent: AgentSpec | None = omitted_if(None)  # the user's own, in place of the fixed loop
    user: UserModel | None = omitted_if(None)
    harness: Harness | None = None
    twins: dict[str, int] = {}  # candidate that shares its model with another -> the seed of its cache marker
    marks_repeats: bool = False  # whether each repeat of a prompt has its own cache marker
    tasks: tuple[TaskEntry, ...] = ()
    cases: tuple[StoredCase, ...]
    removed: tuple[str, ...] = ()  # cases that a regrade found gone from their task; their records stay
    regrading: bool = False  # a regrade has begun and not ended, so the stored grades may be old ones
    race: RaceOutcome | None = None  # set once a race has decided
    halted: dict[str, str] = {}  # candidate -> why its remaining trials did not run
    warnings: tuple[str, ...] = ()  # about the measurement; shown under every leaderboard

    @property
    def judge(self) -> ModelSpec | None:
        return self.judges[-1] if self.judges else None

    @property
    def default_judge(self) -> str | None:
        return next((name for name, passed in self.reading_tests.items() if passed), None)

    @property
    def reader(self) -> str | None:
        """The judge in force, whether named or not."""
        return self.judge.name if self.judge else self.default_judge

    @property
    def may_read_answers(self) -> bool:
        """Whether there is a judge for unsure grades, or a model yet to be tried as one."""
        untried = any(spec.kind == "model" and spec.name not in self.reading_tests for spec in self.candidates)
        possible = self.default_judge or (untried and len(self.reading_tests) < MOST_READING_TESTS)
        return bool(self.judge or (possible and not self.options.no_judge))

    @property
    def models(self) -> list[str]:
        return [candidate.name for candidate in self.candidates]
