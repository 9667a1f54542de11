"""The default beside the model that it would replace: the change in score, the saving, and the verdict."""

from collections import defaultdict

from bakeoff.domain.leaderboard import Current, Interval, Saving
from bakeoff.leaderboard.choice import Choice, comparable
from bakeoff.leaderboard.paired import case_gaps, differences, more_cases, rival_of, shared_risk
from bakeoff.leaderboard.scored_model import NOISE, Metric, ScoredModel, in_families, own_points
from bakeoff.stats.intervals import FULL_SCORE, Sample, difference_sample, saving_interval


def in_production(choice: Choice) -> ScoredModel | None:
    return next((model for model in choice.run.models if model.name == choice.policy.current), None)


def against_current(choice: Choice, provisional: bool) -> Current | None:
    current, default = in_production(choice), choice.default
    if current is None:
        return None
    if default is None:
        return Current(model=current.name, verdict="undecided")
    saved = saving(current, default, choice)
    found = Current(
        model=current.name,
        verdict="undecided",
        saving_usd=saved and saved.usd,
        monthly_saving_usd=saved and saved.monthly_usd,
    )
    if default is current:
        return found.model_copy(update={"verdict": "keep", "task_change": 0.0, "task_change_ci": (0.0, 0.0)})
    gaps = differences(default, current)
    if not gaps.cases:
        return found
    change = rival_of(default, current, difference_sample(*gaps))
    found = found.model_copy(
        update={"task_change": change.difference, **change.model_dump(include={"better_cases", "worse_cases"})}
    )
    if gaps.cases == 1:
        return found
    loss, tail, margin = _loss_at_worst(current, default, choice), shared_risk(choice), choice.policy.margin
    shortfall = loss.upper_bound(tail)
    settled = shortfall <= margin + NOISE
    return found.model_copy(
        update={
            "verdict": "switch" if settled and not provisional else "undecided",
            "task_change_ci": change.difference_ci,
            "shortfall": shortfall,
            "more_cases": None if settled or provisional else more_cases([loss], tail, margin),
        }
    )


def _loss_at_worst(current: ScoredModel, default: ScoredModel, choice: Choice) -> Sample:
    """The points lost by switching, with every guess, missing trial and substitute's answer against the default."""
    theirs, own = defaultdict(list), defaultdict(list)
    for result in current.results:
        known = result.task is not None and not result.substitute
        guess = None if result.sure or not result.grade else result.grade.bounds
        theirs[result.case].append(FULL_SCORE if not known else guess[1] if guess else result.task or 0)
    if (
        choice.run.status[current.name] == "incomplete"
    ):  # a race's unrun trials are a random sample, so they add no bias
        repeats = 1 if choice.run.imported else choice.run.manifest.options.repeats
        for case in default.scores:
            theirs[case] += [FULL_SCORE] * (repeats - len(theirs[case]))
    for result in map(own_points, default.scored):
        guess = None if result.sure or not result.grade else result.grade.bounds
        own[result.case].append(min(guess[0] if guess else FULL_SCORE, result.task or 0))
    return difference_sample(*case_gaps(theirs, own, default.families))


def default_saving(choice: Choice) -> Saving | None:
    """Against the model in production; with none, against the best scorer or else the most expensive contender."""
    default, current = choice.default, in_production(choice)
    if default is None or default is current:
        return None
    if current:
        return saving(current, default, choice)
    priced = [model for model in choice.contenders if model.cost.mean is not None]
    more_expensive = [model for model in priced if comparable(model.cost.mean) > comparable(default.cost.mean)]
    best = [model for model in more_expensive if choice.gap(model) <= NOISE < choice.gap(default)]
    other = max(best or more_expensive, key=lambda model: (comparable(model.cost.mean), model.name), default=None)
    return saving(other, default, choice) if other else None


def saving(old: ScoredModel, new: ScoredModel, choice: Choice) -> Saving | None:
    """On the cases that both ran, since some cases cost more than others. None if either's cost is unknown."""
    before, after = old.cost.mean, new.cost.mean
    if old.scores.keys() != new.scores.keys() and before is not None and after is not None:
        shared = old.scores.keys() & new.scores.keys()
        before, after = (Metric([r for r in t.finished if r.case in shared], "cost_usd").mean for t in (old, new))
    if before is None or after is None:
        return None
    usd, calls = 0 if comparable(before) == comparable(after) else before - after, choice.policy.calls_per_month
    monthly = None if calls is None else usd * calls
    interval = _saving_interval(old, new)
    # The saving is over trials and its interval over cases, which differ when repeats are uneven.
    usd_ci = interval and (min(interval[0], usd), max(interval[1], usd))
    share = usd / before if before else None
    return Saving(against=old.name, usd=usd, usd_ci=usd_ci, monthly_usd=monthly, share=share)


def _saving_interval(old: ScoredModel, new: ScoredModel) -> Interval | None:
    costs = old.cost.by_case(), new.cost.by_case()
    shared = [case for case in costs[0] if case in costs[1]]
    before, after = (in_families({case: cost[case] for case in shared}, old.families) for cost in costs)
    return saving_interval(before.values, after.values, before.sizes)
