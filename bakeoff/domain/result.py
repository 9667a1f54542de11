"""What scoring needs of a trial. Tuples, since an import holds a hundred thousand of them."""

from typing import NamedTuple

from bakeoff.domain.grade import Grade
from bakeoff.domain.trial import CostSource, Mishap, Outcome, TrialKey


class Result(NamedTuple):
    model: str
    case: str
    repeat: int
    task: float | None  # None: unfinished, or a verdict is missing. An override is already applied.
    cost_usd: float | None = None
    seconds: float | None = None
    steps: float | None = None
    depth: float = 0
    outcome: Outcome | None = "answered"
    error: str | None = None  # why there is no task score
    cost_source: CostSource | None = None
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    grade: Grade | None = None  # None for an imported result
    override: str | None = None  # the user's reason
    mishap: Mishap | None = None
    substitute: str | None = None  # another model that answered in its place

    @property
    def sure(self) -> bool:
        """False while the score is a guess."""
        return self.override is not None or self.grade is None or self.grade.sure

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.model, self.case, self.repeat)


class Spend(NamedTuple):
    """All that is known to have been paid."""

    total_usd: float  # the judge's included
    judge_usd: float = 0
    unpriced_calls: int = 0
    charged: frozenset[str] = frozenset()  # the candidates that have a line in the ledger
    hung_up_on: frozenset[str] = frozenset()  # those that had a call cut off by the time limit
    user_usd: float = 0  # on simulated users, inside the total
