"""The recommendation, and how sure it is, in plain words."""

from collections.abc import Iterator, Sequence

from bakeoff.domain.leaderboard import PairedTest
from bakeoff.leaderboard.choice import Choice, comparable
from bakeoff.leaderboard.notes import default_reason, who_answered
from bakeoff.leaderboard.paired import is_preferred, is_rival
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel
from bakeoff.values.phrases import counted, exact_points, listed, multiple, share_of

_MUCH_FASTER = 3


def recommendation(choice: Choice, provisional: bool) -> str:
    if choice.default:
        label = "Provisional default" if provisional else "Default"
        return f"{label}: {choice.default.name}, {default_reason(choice.default, choice)}."
    if not choice.complete:
        if not choice.run.having("incomplete"):
            return "No default: the race found no contender."
        return "No default yet: no model has a score for every trial."
    which = "model" if len(choice.complete) == len(choice.run.models) else "complete model"
    scoring = [model for model in choice.complete if (model.task or 0) > NOISE]
    if not scoring:
        return f"No default: no {which} scored above 0."
    if not any(model.own_task > NOISE for model in scoring):
        return "No default: another model answered every trial that scored."
    if all(model.blocked_by for model in scoring):
        return f"No default: every {which} that scored failed a blocking check."
    return f"No default: no {which} passes the gates."


def confidence(
    choice: Choice,
    paired: PairedTest | None,
    unfinished: Sequence[ScoredModel],
    unpriced: Sequence[ScoredModel],
    substituted: Sequence[ScoredModel],
    unsure: Sequence[ScoredModel],
) -> Iterator[str]:
    """`unfinished`, `unpriced`, `substituted` and `unsure` are the models that could still change the default."""
    default = choice.default
    if unsure:
        names = listed([model.name for model in unsure])
        yield f"The unsure grades of {names} could change {'it' if default else 'that'}."
    if default is None:
        return
    if unfinished:
        yield f"The missing trials of {listed([model.name for model in unfinished])} could change it."
    if unpriced:
        yield f"The unknown cost of {listed([model.name for model in unpriced])} could change it."
    if substituted:
        yield f"The trials that another model answered for {listed([t.name for t in substituted])} could change it."
    yield from _why_not_first(default, choice)
    yield from _much_faster(default, choice)
    if unsure:  # an interval would treat guessed grades as known
        return
    if choice.pick:
        yield "19 times in 20, running every trial would bear the race's pick out."
    if paired:
        yield how_sure(default, paired, choice)
        yield from cheaper_rivals(default, paired, choice)


def _why_not_first(default: ScoredModel, choice: Choice) -> Iterator[str]:
    first = choice.ranked[0]
    if first is default:
        return
    if first.substitutes and first not in choice.contenders:
        yield f"{first.name} ranks first, but was {who_answered(first)}."
        return
    if first not in choice.eligible:
        bar = "failed a blocking check" if first.blocked_by else "is outside a gate"
        yield f"{first.name} ranks first, but {bar}."
        return
    lead = (first.task or 0) - (default.task or 0)
    ahead = f"{first.name} ranks first" + (f" by {counted(lead, 'point')}" if lead > NOISE else "")
    if default is choice.pick:
        yield f"{ahead} on the trials so far, but the race picked {default.name}."
    else:
        inside = ", within the margin" if lead > NOISE else ""
        yield f"{ahead}{inside}, but {_advantage(default, first, choice)}."


def _advantage(default: ScoredModel, other: ScoredModel, choice: Choice) -> str:
    cost = (default.cost.mean, other.cost.mean, "cost", "costs", "is cheaper")
    time = (default.seconds.mean, other.seconds.mean, "time", "takes", "is faster")
    for own, theirs, what, verb, better in (time, cost) if choice.policy.prefer == "speed" else (cost, time):
        if comparable(own) < comparable(theirs):
            if theirs is None:
                return f"its {what} is unknown"
            share = share_of(own, theirs)
            return (
                f"{default.name} {verb} {share} as much{' time' * (what == 'time')}"
                if share
                else f"{default.name} {better}"
            )
    return f"{default.name} is its equal"


def _much_faster(default: ScoredModel, choice: Choice) -> Iterator[str]:
    fastest = min(choice.contenders, key=lambda model: (comparable(model.seconds.mean), model.name))
    slow, quick = default.seconds.mean, fastest.seconds.mean
    if slow and quick is not None and comparable(slow) >= comparable(_MUCH_FASTER * quick):
        speed = f"{multiple(slow / quick)}× as fast" if quick else "far faster"
        yield f"{fastest.name} is also a contender, and {speed}: preferring speed would pick it."


def unit_of(choice: Choice) -> str:
    """What the user must add for narrower intervals: repeats, questions or cases."""
    return "repeat" if len(choice.run.cases) == 1 else "question" if choice.run.families else "case"


def how_sure(default: ScoredModel, paired: PairedTest, choice: Choice) -> str:
    one_case = len(choice.run.cases) == 1
    best = "the best"
    if len(choice.complete) < len(choice.run.models):
        best = "the best complete model"
    if any(not is_rival(model, choice) for model in choice.complete if model is not default):
        best += " that qualifies"
    scope = " on this prompt" if one_case else ""
    margin = exact_points(choice.policy.margin)
    if paired.shortfall < 0:
        return f"{default.name} is {best}{scope} (95% sure)."
    if paired.settled:
        strongest = next(model for model in choice.complete if model.name == paired.strongest.model)
        share = share_of(default.cost.mean, strongest.cost.mean)
        saving = f", at {share} of the cost of {strongest.name}" if share else ""
        return f"{default.name} is within {margin} of {best}{scope} (95% sure){saving}."
    unit = unit_of(choice)
    doubt = f"the default may really be up to {counted(paired.shortfall, 'point')} below {best}{scope}"
    if paired.more_cases is None:
        return f"Too close to call, and more {unit}s are unlikely to settle it at this margin: {doubt}."
    return f"Too close to call: about {counted(paired.more_cases, f'more {unit}')} would settle it. For now, {doubt}."


def cheaper_rivals(default: ScoredModel, paired: PairedTest, choice: Choice) -> Iterator[str]:
    by_speed = choice.policy.prefer == "speed"
    comparative, superlative = ("faster", "fastest") if by_speed else ("cheaper", "cheapest")
    if paired.alternative:
        named = f"The {superlative} model that can't be told from the default is {paired.alternative.model}"
        if paired.alternative_margin is None:
            yield f"{named}, though at any margin another would win."
        else:
            yield f"{named}: it would win at a margin of {exact_points(paired.alternative_margin)}."
    elif any(is_preferred(model, default, choice) for model in choice.eligible):
        all_tested = len(choice.eligible) == sum(model.task != 0 for model in choice.run.models)
        yield f"Every {comparative} model{'' if all_tested else ' that qualifies'} scores clearly lower."
