"""What a run's figures can't be trusted for, and what to do about it."""

import shlex
from collections.abc import Iterator, Sequence

from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Spend
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.field import Field
from bakeoff.leaderboard.phrases import counted, listed, shortened
from bakeoff.leaderboard.tally import NOISE, Tally
from bakeoff.stats.intervals import FULL_SCORE


def limits(choice: Choice, spend: Spend) -> Iterator[str]:
    """For any reader, so they name no command or flag."""
    field = choice.field
    if field.manifest.origin == "demo":
        yield "These models are scripted stand-ins: their answers, costs and times say nothing of real models."
    yield from _coverage(field, choice.policy)
    yield from _size(field)
    yield from _costs(field, spend)
    yield from _points(choice)
    if added := field.manifest.added:
        days = listed(sorted({when[:10] for when in added.values()}))
        yield f"Seconds were measured at different times: {listed(list(added))} joined the run on {days}."
    yield from field.manifest.warnings


def fixes(field: Field, spend: Spend) -> Iterator[str]:
    """For whoever runs bakeoff."""
    if not (field.complete or field.imported):
        budget = "" if field.manifest.options.budget is None else " [--budget USD]"
        yield f"To go on: bakeoff resume {field.manifest.id}{budget}"
        failed = [tally.model for tally in field.tallies if tally.errors and not tally.finished]
        silent = [model for model in failed if model not in spend.charged]
        if silent and len(silent) < len(field.tallies):
            yield f"To leave out a model that never replied, add: --drop {shlex.quote(','.join(silent))}"
    kinds = {candidate.name: candidate.kind for candidate in field.manifest.candidates}
    priceable = [kinds[tally.model] == "model" for tally in _unpriced(field)]
    if any(priceable) or _at_list_price(field):
        yield "Set a price in bakeoff.yaml ($ per million tokens): price: {input: 2, output: 8}"
    if not all(priceable):
        yield "Fill in the file's cost_usd column." if field.imported else "A pipeline can state cost_usd in its reply."


def _unpriced(field: Field) -> list[Tally]:
    return [tally for tally in field.tallies if tally.finished and tally.cost.mean is None]


def _at_list_price(field: Field) -> list[Tally]:
    return [tally for tally in field.tallies if tally.cost_source == "list"]


def _names(tallies: Sequence[Tally], field: Field) -> str:
    return "every model" if len(tallies) == len(field.tallies) > 1 else listed([tally.model for tally in tallies])


def _coverage(field: Field, policy: Policy) -> Iterator[str]:
    incomplete = field.having("incomplete")
    if apart := [tally for tally in incomplete if field.on_other_cases(tally)]:
        yield (
            f"The models have different cases. Only those with the same {counted(len(field.cases), 'case')} are "
            f"ranked together, which leaves out {_names(apart, field)}."
        )
    if field.imported and not field.complete:
        blank = sum(len(tally.results) - len(tally.scored) for tally in incomplete)
        yield f"Incomplete: {counted(blank, 'blank score')}, never counted as 0."
    elif not field.complete:
        missing = counted(sum(map(field.unscored, incomplete)), "trial")
        why = f" Halted: {shortened(field.common_halt)}." if field.common_halt else ""
        yield f"Incomplete: {missing} without a score.{why}"
        if not field.raced and _on_different_trials(incomplete):
            yield "The incomplete models have finished different trials, so their figures are not like for like."
        for name, reason in field.manifest.halted.items():
            if name not in field.status and not field.common_halt:  # the judge, which has no row to say so
                yield f"Halted {name}: {shortened(reason)}."
        if field.raced and not field.manifest.race:
            yield "The race is undecided on the scores as they now stand. It may not need all the missing trials."
    if field.having("stopped") and not policy.chooses_like(field.manifest.policy):
        yield "The race stopped models under another margin, preference or gate, and its promise holds only there."


def _on_different_trials(tallies: Sequence[Tally]) -> bool:
    return len({frozenset((one.case, one.repeat) for one in tally.scored) for tally in tallies if tally.scored}) > 1


def _size(field: Field) -> Iterator[str]:
    if len(field.cases) != 1:
        return
    if max(len(tally.scored) for tally in field.tallies) > 1 or field.manifest.options.repeats > 1:
        yield "One case: the intervals are over its repeats, and speak for that prompt alone."
    else:
        yield "One case, one trial each: a point estimate."


def _costs(field: Field, spend: Spend) -> Iterator[str]:
    sources = {"at list price": _at_list_price(field), "unknown": _unpriced(field)}
    if inexact := [f"{source} for {_names(tallies, field)}" for source, tallies in sources.items() if tallies]:
        yield f"Cost is {', and '.join(inexact)}."
    if late := [tally for tally in field.tallies if tally.model in spend.hung_up_on and tally.cost.mean]:
        yield f"Cost may be higher for {_names(late, field)}: a call cut off by the time limit may still be billed."
    if spend.unpriced_calls and spend.total_usd and not field.imported:
        yield f"The spend leaves out {counted(spend.unpriced_calls, 'call')} of unknown cost."
    if field.manifest.options.repeats > 1 and any(tally.cached_share for tally in field.tallies):
        yield "Repeats warm a provider's cache, so costs may be lower here than in production."


def _points(choice: Choice) -> Iterator[str]:
    def most(tally: Tally) -> float:
        return max(choice.cost_points(tally) or 0, choice.speed_points(tally) or 0)

    if over := [tally.model for tally in choice.ranked if most(tally) > FULL_SCORE + NOISE]:
        among = "contender" if choice.policy.baseline == "correct" else "complete model"
        yield f"100 points is the cheapest or fastest {among}, so others can have more: {listed(over)}."
