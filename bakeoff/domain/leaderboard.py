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
    unreadable: int
    overrides: int
    missing_verdicts: int
    checks_passed: int
    checks_total: int
    tags: dict[str, float]
    tag_details: dict[str, TagDetail]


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


class Leaderboard(Frozen):
    run: str
    complete: bool
    default: str | None
    provisional: bool
    spend_usd: float
    judge_usd: float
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

    @property
    def scripted(self) -> bool:
        return self.origin == "scripted"

    @property
    def resumable(self) -> bool:
        return not self.complete and self.origin != "import"
