"""What a run's figures can't be trusted for, and what to do about it."""

import shlex
from collections.abc import Iterator, Sequence

from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Spend
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.drafters import drafter_limits
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.stats.intervals import FULL_SCORE
from bakeoff.values.phrases import counted, excerpt, listed


def limits(choice: Choice, spend: Spend) -> Iterator[str]:
    """These are also shown in reports, to people who don't run bakeoff, so they name no command or flag."""
    run = choice.run
    if run.manifest.origin == "demo":
        yield "These models are scripted stand-ins: their answers, costs and times say nothing of real models."
    yield from _coverage(run, choice.policy)
    yield from _size(run)
    yield from drafter_limits(choice)
    yield from _costs(run, spend)
    yield from _points(choice)
    if substituted := [model for model in run.models if model.substitutes]:
        yield (
            f"Another model answered trials of {_names(substituted, run)}. They are in its figures, at that model's "
            "price, and count as 0 in choosing the default."
        )
    if added := run.manifest.added:
        days = listed(sorted({when[:10] for when in added.values()}))
        yield f"Seconds were measured at different times: {listed(list(added))} joined the run on {days}."
    yield from run.manifest.warnings


def fixes(run: ScoredRun, spend: Spend) -> Iterator[str]:
    """The commands and settings that would lift a limit."""
    if not (run.complete or run.imported):
        budget = "" if run.manifest.options.budget is None else " [--budget USD]"
        yield f"To go on: bakeoff resume {run.manifest.id}{budget}"
        failed = [model.name for model in run.models if model.errors and not model.finished]
        silent = [name for name in failed if name not in spend.charged]
        if silent and len(silent) < len(run.models):
            yield f"To leave out a model that never replied, add: --drop {shlex.quote(','.join(silent))}"
    if any(model.substitutes for model in run.models):
        yield "Turn the gateway's fallbacks off, or name each model as the gateway serves it, and run again."
    kinds = {candidate.name: candidate.kind for candidate in run.manifest.candidates}
    priceable = [kinds[model.name] == "model" for model in _unpriced(run)]
    if any(priceable) or _at_list_price(run):
        yield "Set a price in bakeoff.yaml ($ per million tokens): price: {input: 2, output: 8}"
    if not all(priceable):
        imported = "Import again with costs: a cost_usd column, or a log from Inspect or promptfoo with prices set."
        yield imported if run.imported else "A pipeline can state cost_usd in its reply."


def _unpriced(run: ScoredRun) -> list[ScoredModel]:
    return [model for model in run.models if model.finished and model.cost.mean is None]


def _at_list_price(run: ScoredRun) -> list[ScoredModel]:
    return [model for model in run.models if model.cost_source and any(r.cost_source == "list" for r in model.finished)]


def _names(models: Sequence[ScoredModel], run: ScoredRun) -> str:
    return "every model" if len(models) == len(run.models) > 1 else listed([model.name for model in models])


def _coverage(run: ScoredRun, policy: Policy) -> Iterator[str]:
    incomplete = run.having("incomplete")
    if apart := [model for model in incomplete if run.on_other_cases(model)]:
        yield (
            f"The models have different cases. Only those with the same {counted(len(run.cases), 'case')} are "
            f"ranked together, which leaves out {_names(apart, run)}."
        )
    if run.imported and not run.complete:
        blank = sum(len(model.results) - len(model.scored) for model in incomplete)
        yield f"Incomplete: {counted(blank, 'blank score')}, never counted as 0."
    elif not run.complete:
        missing = counted(sum(map(run.unscored, incomplete)), "trial")
        why = f" Halted: {excerpt(run.common_halt)}." if run.common_halt else ""
        yield f"Incomplete: {missing} without a score.{why}"
        if not run.raced and _on_different_trials(incomplete):
            yield "The incomplete models have finished different trials, so their figures are not like for like."
        for name, reason in run.manifest.halted.items():
            if name not in run.status and not run.common_halt:  # the judge, which has no row to say so
                yield f"Halted {name}: {excerpt(reason)}."
        if run.raced and not run.manifest.race:
            yield "The race is undecided on the scores as they now stand. It may not need all the missing trials."
    if run.having("stopped") and not run.raced_for(policy):
        yield "The race stopped models under other rules or prices, and its promise holds only there."


def _on_different_trials(models: Sequence[ScoredModel]) -> bool:
    return len({frozenset((one.case, one.repeat) for one in model.scored) for model in models if model.scored}) > 1


def _size(run: ScoredRun) -> Iterator[str]:
    if run.families:
        questions = counted(len({run.families.get(case, case) for case in run.cases}), "question")
        yield f"The {len(run.cases):,} cases are variants of {questions}, and intervals count each question once."
    if len(run.cases) != 1:
        return
    if max(len(model.scored) for model in run.models) > 1 or run.manifest.options.repeats > 1:
        yield "One case: the intervals are over its repeats, and speak for that prompt alone."
    else:
        yield "One case, one trial each: a point estimate."


def _costs(run: ScoredRun, spend: Spend) -> Iterator[str]:
    sources = {"at list price": _at_list_price(run), "unknown": _unpriced(run)}
    if inexact := [f"{source} for {_names(models, run)}" for source, models in sources.items() if models]:
        yield f"Cost is {', and '.join(inexact)}."
    if late := [model for model in run.with_unseen_bills(spend) if model.cost.mean]:
        yield f"Cost is an estimate for {_names(late, run)}: a call cut off by the time limit states no bill."
    if spend.unpriced_calls and spend.total_usd and not run.imported:
        yield f"The spend leaves out {counted(spend.unpriced_calls, 'call')} of unknown cost."
    unmarked = run.manifest.options.repeats > 1 and not run.manifest.marks_repeats  # as in format 1
    if unmarked and any(model.cached_share for model in run.models):
        yield "Repeats warm a provider's cache, so costs may be lower here than in production."


def _points(choice: Choice) -> Iterator[str]:
    def most(model: ScoredModel) -> float:
        return max(choice.cost_points(model) or 0, choice.speed_points(model) or 0)

    if over := [model.name for model in choice.ranked if most(model) > FULL_SCORE + NOISE]:
        among = "contender" if choice.policy.baseline == "correct" else "complete model"
        yield f"100 points is the cheapest or fastest {among}, so others can have more: {listed(over)}."
