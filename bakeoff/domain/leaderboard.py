"""Leaderboard: rows, ranks and the recommendation. Its fields are the public JSON."""

from typing import Literal

from bakeoff.domain.base import Frozen
from bakeoff.domain.policy import Policy
from bakeoff.domain.trial import CostSource

Interval = tuple[float, float]  # 95%
Status = Literal["complete", "incomplete", "stopped"]  # stopped: by a race
Recommend = Literal["default", "extra-depth", "neither"]


class TagDetail(Frozen):
    task_ci: Interval | None
    cases: int


class PassK(Frozen):
    """The chance, from 0 to 1, of scoring 100 on a case k times in a row."""

    k: int
    chance: float
    chance_ci: Interval | None


class Row(Frozen):
    rank: int
    model: str
    vendor: str | None
    task: float | None
    task_ci: Interval | None
    depth: float | None
    cost_points: float | None
    cost_usd: float | None
    cost_ci: Interval | None
    speed_points: float | None
    seconds: float | None
    seconds_ci: Interval | None
    input_tokens: float | None
    output_tokens: float | None
    steps: float | None
    trials: int  # with an outcome
    errors: int  # unfinished trials
    cases: int  # with a score
    status: Status
    frontier: bool  # no complete row beats it on task, cost and seconds together
    recommend: Recommend
    reason: str  # for `recommend`, in a few words
    note: str  # the reason, then what its grades and figures show
    priced_trials: int
    cost_source: CostSource | None  # the least exact among its trials
    cached_share: float | None  # of input tokens, from 0 to 1
    cost_per_right_usd: float | None  # a right answer scores 100
    monthly_usd: float | None
    seconds_median: float | None
    seconds_p95: float | None
    repeat_noise: float | None  # the standard deviation of a case's score between repeats
    always_right_share: float | None  # of cases, from 0 to 1
    unsure: int  # trials whose score is a guess
    task_range: Interval | None  # the task score if all of those were wrong, and if all were right
    unreadable: int
    substitutes: dict[str, int]  # other models that answered in its place, and in how many trials
    overrides: int
    missing_verdicts: int
    checks_passed: int
    checks_total: int
    tags: dict[str, float]
    tag_details: dict[str, TagDetail]
    pass_k: tuple[PassK, ...] = ()  # by rising k; empty without repeats


class Rival(Frozen):
    """Another model beside the default, paired case by case. A difference is its score less the default's."""

    model: str
    difference: float
    difference_ci: Interval
    better_cases: tuple[str, ...]  # the widest gap first
    worse_cases: tuple[str, ...]


class PairedTest(Frozen):
    settled: bool  # 95% sure that the default is within the margin of the best
    shortfall: float  # the most that the default trails the best by, 95% sure; below 0 it surely leads
    more_cases: int | None  # about how many more would settle it; None if settled, or if no practical number would
    strongest: Rival  # the other model with the highest score
    alternative: Rival | None  # the cheapest model that can't be told from the default, if it is cheaper
    alternative_margin: float | None  # at which the alternative would be the default
    alternative_more_cases: int | None = None  # about how many more would tell the alternative from the default


class Current(Frozen):
    """The default beside the model in production. A change is the default's figure less that model's."""

    model: str
    verdict: Literal["keep", "switch", "undecided"]
    task_change: float | None = None
    task_change_ci: Interval | None = None
    saving_usd: float | None = None  # a trial; below 0 the default costs more
    monthly_saving_usd: float | None = None
    shortfall: float | None = None  # the most that the default trails it by, 95% sure
    more_cases: int | None = None  # about how many more would make it a switch
    worse_cases: tuple[str, ...] = ()  # under the default, the widest gap first
    better_cases: tuple[str, ...] = ()


class Saving(Frozen):
    """What the default saves. Below 0 it costs more."""

    against: str
    usd: float  # a trial
    usd_ci: Interval | None
    monthly_usd: float | None
    share: float | None  # of the other model's cost


class Failure(Frozen):
    """A trial that the default did not get right."""

    case: str
    repeat: int
    question: str | None  # shortened; an import has none
    task: float
    sure: bool
    summary: str  # what went wrong, if that is known
    passed_by: str | None  # a model that got the case right


class Decision(Frozen):
    """What every format opens with, in this order."""

    headline: str
    firm: bool  # False: undecided, provisional, on thin evidence, or with no default
    saving: str | None
    bill: str | None
    risk: tuple[str, ...]  # the change from the model in production, and how sure the default is


class Leaderboard(Frozen):
    run: str
    complete: bool
    default: str | None
    provisional: bool
    spend_usd: float
    judge_usd: float
    user_usd: float = 0  # on simulated users
    rows: tuple[Row, ...]
    recommendation: str  # one sentence
    confidence: tuple[str, ...]  # why, and how sure it is, in plain words
    limits: tuple[str, ...]
    fixes: tuple[str, ...]  # commands and settings that would lift a limit; a report leaves them out
    paired: PairedTest | None
    origin: Literal["run", "scripted", "import"]  # scripted: a demo, in which no real model was called
    cases: int
    judge: str | None
    policy: Policy
    decision: Decision
    current: Current | None
    saving: Saving | None
    failures: tuple[Failure, ...]  # three at most
    repriced: bool = False  # costs are at today's prices
    out_of_date: bool = False  # today's prices would change the default

    @property
    def scripted(self) -> bool:
        return self.origin == "scripted"

    @property
    def resumable(self) -> bool:
        return not self.complete and self.origin != "import"
