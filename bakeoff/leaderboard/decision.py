"""The decision in words: what to do, what it saves, the bill, and the risk."""

from collections.abc import Iterator, Sequence

from bakeoff.domain.leaderboard import Current, Decision, PairedTest, Saving
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.confidence import cheaper_rivals, how_sure, recommendation, unit_of
from bakeoff.leaderboard.notes import default_reason, reason
from bakeoff.leaderboard.paired import is_rival
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel
from bakeoff.leaderboard.switching import in_production, saving
from bakeoff.values.phrases import change, counted, exact_points, listed, money, multiple, share_of

_CALLS = 1000  # what sums of money are for, when the monthly volume is not known


def decision(
    choice: Choice,
    provisional: bool,
    paired: PairedTest | None,
    current: Current | None,
    saved: Saving | None,
    confidence: Sequence[str],
) -> Decision:
    default, headline = choice.default, recommendation(choice, provisional)
    if default is None:
        headline = f"Undecided. {headline}" if current else headline
        return Decision(headline=headline, firm=False, saving=None, bill=None, risk=tuple(confidence))
    doubt = None if provisional else _thin_evidence(default, paired, choice)
    firm = not (provisional or doubt)
    if current is None:
        advice = " Use it for now." if paired else ""
        headline = f"{doubt} {headline}{advice}" if doubt else headline
    elif current.verdict == "keep":
        lead = "Provisional: keep" if provisional else f"{doubt} Keep" if doubt else "Keep"
        headline = f"{lead} {default.name}{'' if firm else ' for now'}, {default_reason(default, choice)}."
    elif current.verdict == "switch":
        headline, firm = f"Switch from {current.model} to {default.name}, {default_reason(default, choice)}.", True
    else:
        why = "the default is provisional" if provisional else "the evidence is too thin"
        headline, firm = f"Undecided: {why}, so don't switch from {current.model} to {default.name} yet.", False
    return Decision(
        headline=headline,
        firm=firm,
        saving=_saving(default, current, saved, choice),
        bill=_bill(default, saved, choice),
        risk=(
            *_changes(default, current, provisional, choice),
            *_how_sure(confidence, default, paired, current, choice),
        ),
    )


def _thin_evidence(default: ScoredModel, paired: PairedTest | None, choice: Choice) -> str | None:
    if paired is None:  # either there is no rival, or each model has only one trial
        rivals = any(is_rival(model, choice) for model in choice.complete)
        return "The evidence is thin: one trial for each model." if rivals else None
    if paired.alternative:
        other = _named(paired.alternative.model, choice)
        by_speed = choice.policy.prefer == "speed"
        share = None if by_speed else share_of(other.cost.mean, default.cost.mean)
        gain = f"at {share} of the cost" if share else f"which is {'faster' if by_speed else 'cheaper'}"
        return f"The evidence is thin: it can't rule out {other.name}, {gain}."
    return None if paired.settled else "The evidence is thin: another model may be better."


def _named(name: str, choice: Choice) -> ScoredModel:
    return next(model for model in choice.ranked if model.name == name)


def _at_volume(usd: float, choice: Choice) -> str:
    """A trial's dollars, for the user's calls in a month."""
    total = usd * (choice.policy.calls_per_month or _CALLS)
    return f"${total:.2f}" if 0.1 <= total < 1 else money(total)


def _sum(usd: float, choice: Choice) -> str:
    calls = choice.policy.calls_per_month
    return f"{_at_volume(abs(usd), choice)} {'a month' if calls else f'per {_CALLS:,} calls'}"


def _saved(saved: Saving, choice: Choice) -> str:
    share = saved.share or 0
    shown = share if share == 1 else min(share, 0.99)  # only a free model saves 100%
    return _sum(saved.usd, choice) + (f" ({shown:.0%} of the bill)" if share > 0.005 else "")


def _saving(default: ScoredModel, current: Current | None, saved: Saving | None, choice: Choice) -> str | None:
    if saved is None:
        if current is None or current.verdict == "keep":
            return None
        unknown = [model.name for model in (_named(current.model, choice), default) if model.cost.mean is None]
        cause = f"there is no cost for {listed(unknown)}" if unknown else "the two have no priced cases in common"
        return f"The saving is unknown: {cause}."
    if current is None:
        best = choice.gap(_named(saved.against, choice)) <= NOISE < choice.gap(default)
        which = "the best scorer" if best else "the most expensive contender"
        return f"It saves {_saved(saved, choice)} against {saved.against}, {which}."
    saves, costs = ("saves", "costs") if current.verdict == "switch" else ("would save", "would cost")
    if saved.usd > 0:
        return f"Switching {saves} {_saved(saved, choice)}."
    if saved.usd == 0:
        return f"Switching {saves} nothing: the two cost the same."
    times = f" ({multiple(1 - saved.share)}× as much)" if saved.share and saved.share < -0.005 else ""
    return f"Switching {costs} an extra {_sum(saved.usd, choice)}{times}."


def _saving_range(saved: Saving, choice: Choice) -> str:
    """A sentence to follow the bills. Flat rates leave nothing to say."""
    low, high = saved.usd_ci or (0, 0)
    least, most = (_at_volume(usd, choice) for usd in sorted((abs(low), abs(high))))
    if low < 0 < high:
        more, less = _at_volume(-low, choice), _at_volume(high, choice)
        span = f"difference is 95% likely to be between {more} more and {less} less"
    elif least != most:
        span = f"{'saving' if high > 0 else 'extra cost'} is 95% likely to be between {least} and {most}"
    else:
        return ""
    return f" Real bills may be higher or lower: the {span}."


def _bill(default: ScoredModel, saved: Saving | None, choice: Choice) -> str | None:
    calls, other = choice.policy.calls_per_month, saved and _named(saved.against, choice)
    if default.cost.mean is None:
        return f"The monthly bill is unknown: there is no cost for {default.name}." if calls else None
    # Two bills are shown only for the same cases. Otherwise their difference would not be the saving.
    compared = [default, other] if other and other.scores.keys() == default.scores.keys() else [default]
    bills = [f"{_at_volume(model.cost.mean or 0, choice)} with {model.name}" for model in compared]
    title = f"Monthly bill for {counted(calls, 'call')}" if calls else f"Bill for {_CALLS:,} calls"
    return f"{title}: {', '.join(bills)}.{_saving_range(saved, choice) if saved else ''}"


def _changes(default: ScoredModel, current: Current | None, provisional: bool, choice: Choice) -> Iterator[str]:
    old = in_production(choice)
    if current is None or old is None:
        if choice.policy.current:
            yield f"{choice.policy.current}, the model in production, is no longer in this run."
        return
    if old is default:
        return
    if old not in choice.eligible:
        yield f"{old.name} can't be the default ({reason(old, choice)})."
    if current.task_change is None:
        yield f"{old.name} and {default.name} have no scored case in common."
        return
    shared = len(old.scores.keys() & default.scores.keys())
    scope = f", on the {counted(shared, 'case')} that both ran" if shared < len(choice.run.cases) else ""
    yield f"The score would change by {change(current.task_change, current.task_change_ci)}{scope}."
    if shared > 1:
        worse, better = current.worse_cases, len(current.better_cases)
        named = f"{counted(len(worse), 'case')} would get worse ({listed(worse, 4)})" if worse else ""
        yield f"{named or 'No case would get worse'}, and {f'{better:,}' if better else 'none'} better."
    # Past three models the bound is wider than the interval above, and a reader needs to be told why.
    models = 1 + sum(is_rival(model, choice) for model in choice.complete)
    subject = default.name
    if models > 3:
        subject = f"A pick from {models} models may owe some of its score to luck. Allowing for that, {subject}"
    margin = exact_points(choice.policy.margin)
    if current.shortfall is None:
        yield "One trial each says nothing of how sure that is: add cases or repeats."
    elif current.verdict == "switch":
        standing = "better than" if current.shortfall < 0 else f"no more than {margin} below"
        yield f"{subject} is {standing} {old.name} (95% sure)."
    elif not provisional:
        doubt = f"{subject} may really be up to {counted(current.shortfall, 'point')} below {old.name}"
        remedy = _more(current.more_cases, "settle it", choice)
        if old not in choice.complete:
            remedy = "the trials that are not scored may settle it"
        yield f"{doubt}, and the limit for a switch is {margin}: {remedy}."


def _how_sure(
    confidence: Sequence[str], default: ScoredModel, paired: PairedTest | None, current: Current | None, choice: Choice
) -> Iterator[str]:
    """The leaderboard's `confidence` sentences, with any cheaper rival first, and without what `_changes` has said."""
    if paired is None or (against_best := how_sure(default, paired, choice)) not in confidence:
        yield from confidence
        return
    old, rival = in_production(choice), paired.alternative
    said = {against_best, *(cheaper_rivals(default, paired, choice) if rival else ())}
    yield from confidence[: confidence.index(against_best)]
    if rival and rival.model != choice.policy.current:
        saved = saving(default, _named(rival.model, choice), choice)
        gain = f" and save {_saved(saved, choice)}" if saved and saved.usd > 0 else ""
        margin = paired.alternative_margin
        instead = "" if old in (None, default) else f"In place of {default.name}, "
        yield (
            f"{instead}{rival.model} would change the score by {change(rival.difference, rival.difference_ci)}{gain}: "
            f"{_more(paired.alternative_more_cases, 'tell them apart', choice)}."
            + ("" if margin is None else f" It would be the default if a loss of {exact_points(margin)} were allowed.")
        )
    others = [model.name for model in choice.complete if is_rival(model, choice)]
    if old in (None, default) and not rival:
        yield against_best
    elif set(others) - {choice.policy.current, rival and rival.model}:
        if paired.settled:
            yield against_best
        elif not (current and current.shortfall == paired.shortfall):
            gap = counted(paired.shortfall, "point")
            yield f"With more cases, another model may prove up to {gap} better than {default.name}."
    yield from (sentence for sentence in confidence[confidence.index(against_best) :] if sentence not in said)


def _more(count: int | None, effect: str, choice: Choice) -> str:
    unit = unit_of(choice)
    return (
        f"about {counted(count, f'more {unit}')} would {effect}" if count else f"more {unit}s are unlikely to {effect}"
    )
