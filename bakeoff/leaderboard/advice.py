"""The recommendation, and how sure it is, in plain words."""

from collections.abc import Iterator, Sequence

from bakeoff.domain.leaderboard import PairedTest
from bakeoff.leaderboard.choice import Choice, comparable
from bakeoff.leaderboard.notes import default_reason
from bakeoff.leaderboard.paired import is_rival, is_thriftier
from bakeoff.leaderboard.phrases import counted, exact_points, listed, multiple, share_of
from bakeoff.leaderboard.tally import NOISE, Tally

_MUCH_FASTER = 3


def recommendation(choice: Choice, provisional: bool) -> str:
    if choice.default:
        label = "Provisional default" if provisional else "Default"
        return f"{label}: {choice.default.model}, {default_reason(choice.default, choice)}."
    if not choice.complete:
        if not choice.field.having("incomplete"):
            return "No default: the race found no contender."
        return "No default yet: no model has a score for every trial."
    which = "model" if len(choice.complete) == len(choice.field.tallies) else "complete model"
    scoring = [tally for tally in choice.complete if (tally.task or 0) > NOISE]
    if not scoring:
        return f"No default: no {which} scored above 0."
    if all(tally.blocked_by for tally in scoring):
        return f"No default: every {which} that scored failed a blocking check."
    return f"No default: no {which} passes the gates."


def confidence(
    choice: Choice, paired: PairedTest | None, unfinished: Sequence[Tally], unpriced: Sequence[Tally]
) -> Iterator[str]:
    """`unfinished` and `unpriced` are the models that could still change the default."""
    default = choice.default
    if default is None:
        return
    if unfinished:
        yield f"The missing trials of {listed([tally.model for tally in unfinished])} could change it."
    if unpriced:
        yield f"The unknown cost of {listed([tally.model for tally in unpriced])} could change it."
    yield from _why_not_first(default, choice)
    yield from _much_faster(default, choice)
    if choice.pick:
        yield "19 times in 20, running every trial would bear the race's pick out."
    if paired:
        yield _how_sure(default, paired, choice)
        yield from _alternative(default, paired, choice)


def _why_not_first(default: Tally, choice: Choice) -> Iterator[str]:
    first = choice.ranked[0]
    if first is default:
        return
    if first not in choice.eligible:
        bar = "failed a blocking check" if first.blocked_by else "is outside a gate"
        yield f"{first.model} ranks first, but {bar}."
        return
    lead = (first.task or 0) - (default.task or 0)
    ahead = f"{first.model} ranks first" + (f" by {counted(lead, 'point')}" if lead > NOISE else "")
    if default is choice.pick:
        yield f"{ahead} on the trials so far, but the race picked {default.model}."
    else:
        inside = ", within the margin" if lead > NOISE else ""
        yield f"{ahead}{inside}, but {_advantage(default, first, choice)}."


def _advantage(default: Tally, other: Tally, choice: Choice) -> str:
    cost = (default.cost.mean, other.cost.mean, "cost", "costs", "is cheaper")
    time = (default.seconds.mean, other.seconds.mean, "time", "takes", "is faster")
    for own, theirs, what, verb, better in (time, cost) if choice.policy.prefer == "speed" else (cost, time):
        if comparable(own) < comparable(theirs):
            if theirs is None:
                return f"its {what} is unknown"
            share = share_of(own, theirs)
            return (
                f"{default.model} {verb} {share} as much{' time' * (what == 'time')}"
                if share
                else f"{default.model} {better}"
            )
    return f"{default.model} is its equal"


def _much_faster(default: Tally, choice: Choice) -> Iterator[str]:
    fastest = min(choice.contenders, key=lambda tally: (comparable(tally.seconds.mean), tally.model))
    slow, quick = default.seconds.mean, fastest.seconds.mean
    if slow and quick is not None and comparable(slow) >= comparable(_MUCH_FASTER * quick):
        speed = f"{multiple(slow / quick)}× as fast" if quick else "far faster"
        yield f"{fastest.model} is also a contender, and {speed}: preferring speed would pick it."


def _how_sure(default: Tally, paired: PairedTest, choice: Choice) -> str:
    one_case = len(choice.field.cases) == 1
    best = "the best"
    if len(choice.complete) < len(choice.field.tallies):
        best = "the best complete model"
    if any(not is_rival(tally, choice) for tally in choice.complete if tally is not default):
        best += " that qualifies"
    scope = " on this prompt" if one_case else ""
    margin = exact_points(choice.policy.margin)
    if paired.shortfall < 0:
        return f"{default.model} is {best}{scope} (95% sure)."
    if paired.settled:
        strongest = next(tally for tally in choice.complete if tally.model == paired.strongest.model)
        share = share_of(default.cost.mean, strongest.cost.mean)
        saving = f", at {share} of the cost of {strongest.model}" if share else ""
        return f"{default.model} is within {margin} of {best}{scope} (95% sure){saving}."
    unit = "repeat" if one_case else "case"
    doubt = f"the default may really be up to {counted(paired.shortfall, 'point')} below {best}{scope}"
    if paired.more_cases is None:
        return f"Too close to call, and more {unit}s are unlikely to settle it at this margin: {doubt}."
    return f"Too close to call: about {counted(paired.more_cases, f'more {unit}')} would settle it. For now, {doubt}."


def _alternative(default: Tally, paired: PairedTest, choice: Choice) -> Iterator[str]:
    by_speed = choice.policy.prefer == "speed"
    thriftier, thriftiest = ("faster", "fastest") if by_speed else ("cheaper", "cheapest")
    if paired.alternative:
        named = f"The {thriftiest} model that can't be told from the default is {paired.alternative.model}"
        if paired.alternative_margin is None:
            yield f"{named}, though at any margin another would win."
        else:
            yield f"{named}: it would win at a margin of {exact_points(paired.alternative_margin)}."
    elif any(is_thriftier(tally, default, choice) for tally in choice.eligible):
        all_tested = len(choice.eligible) == sum(tally.task != 0 for tally in choice.field.tallies)
        yield f"Every {thriftier} model{'' if all_tested else ' that qualifies'} scores clearly lower."
