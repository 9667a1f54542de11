"""A note for each model, written from its grades and figures."""

from collections import Counter
from collections.abc import Iterator

from bakeoff.domain.grade import Grade
from bakeoff.leaderboard.choice import Choice, comparable, failed_gate
from bakeoff.leaderboard.field import Field, figures
from bakeoff.leaderboard.phrases import FAILURES, counted, exact_points, multiple, shortened
from bakeoff.leaderboard.tally import NOISE, Tally, is_right
from bakeoff.stats.intervals import FULL_SCORE

_SIMILAR_PRICE = 0.1


def reason(tally: Tally, choice: Choice) -> str:
    """Why it is, or is not, recommended."""
    if tally not in choice.complete:
        return _shortfall(tally, choice.field)
    if tally.blocked_by:
        return f"failed the blocking check “{shortened(tally.blocked_by, 80)}”"
    if gate := failed_gate(figures(tally), choice.policy):
        return gate
    if tally not in choice.eligible or choice.default is None:
        return "scored 0"
    if tally is choice.default:
        return default_reason(choice.default, choice)
    if tally not in choice.contenders:
        return _outside_margin(choice.gap(tally), choice.policy.margin)
    if tally in choice.extra_depth:
        more = counted((tally.depth or 0) - (choice.default.depth or 0), "more depth point")
        return ", at ".join(filter(None, (more, _times(tally.cost.mean, choice.default.cost.mean, "cost"))))
    return _why_passed_over(tally, choice.default, choice)


def default_reason(default: Tally, choice: Choice) -> str:
    if default is choice.pick:
        return "the race's pick"
    if len(choice.field.tallies) == 1:
        return "the only model"
    if len(choice.eligible) == 1 and (choice.policy.gated or len(choice.complete) == 1):
        return "the only contender"
    tied = all(choice.gap(tally) <= NOISE for tally in choice.contenders)
    if len(choice.contenders) == 1:
        return "the best score" if choice.ranked[0] is default else "the best score of those that qualify"
    group = "with the best score" if tied else f"within {exact_points(choice.policy.margin)} of the best"
    words = ("fastest", "cheapest") if choice.policy.prefer == "speed" else ("cheapest", "fastest")
    own, *others = sorted(choice.preference(figures(tally)) for tally in choice.contenders)
    for position, word in enumerate(words):
        if own[position] < others[0][position]:
            return f"the {word} {group}"
    return f"the first in rank {group}"


def note(tally: Tally, why: str, field: Field) -> str:
    facts = [*_grades(tally), *_unfinished(tally, field), *_counts(tally)]
    return " ".join([f"{why[0].upper()}{why[1:]}.", *(f"{fact}." for fact in facts)])


def _shortfall(tally: Tally, field: Field) -> str:
    if field.on_other_cases(tally):
        shared = len(field.cases & tally.cases)
        others = len(tally.cases) - shared
        besides = f", and {counted(others, 'other')}" if others else ""
        return f"not comparable: has {shared:,} of the {counted(len(field.cases), 'ranked case')}{besides}"
    progress = f"{len(tally.scored):,} of {counted(field.planned(tally), 'trial')}"
    if field.status[tally.model] == "stopped":
        return f"stopped by the race after {progress}"
    return f"incomplete: {progress} scored"


def _outside_margin(gap: float, margin: float) -> str:
    if round(gap, 1) > margin:
        return f"{counted(gap, 'point')} below the best"
    return f"{gap:.3g} points below the best, just outside the margin"


def _times(own: float | None, defaults: float | None, what: str) -> str | None:
    if not own or not defaults or own < 1.005 * defaults:
        return None
    return f"{multiple(own / defaults)}× the default's {what}"


def _why_passed_over(tally: Tally, default: Tally, choice: Choice) -> str:
    cost = tally.cost.mean
    if choice.policy.prefer == "cost" and cost and comparable(cost) > comparable(default.cost.mean):
        for deeper in choice.extra_depth:
            if deeper.cost.mean and abs(cost / deeper.cost.mean - 1) <= _SIMILAR_PRICE:
                return f"the price of {deeper.model} without its depth"
    measures = [
        (cost, default.cost.mean, "cost", "dearer"),
        (tally.seconds.mean, default.seconds.mean, "time", "slower"),
    ]
    for own, defaults, what, worse in reversed(measures) if choice.policy.prefer == "speed" else measures:
        if comparable(own) < comparable(defaults):
            return "a contender, but not the race's pick"
        if comparable(own) > comparable(defaults):
            if own is None:
                return f"a contender, but its {what} is unknown"
            return f"a contender, but {_times(own, defaults, what) or worse + ' than the default'}"
    return "a contender, level with the default on cost and speed"


def _grades(tally: Tally) -> Iterator[str]:
    if not tally.scored:
        return
    graded = [result.grade for result in tally.scored if result.grade and result.override is None]
    worst = min(graded, key=_most_telling, default=None)
    summary = shortened(worst.summary) if worst else ""
    if len(tally.scored) == 1:
        if summary:
            yield summary
        return
    # For pass/fail scores with no example to follow, the count would only repeat the task score.
    if tally.right and (summary or any(0 < (result.task or 0) < FULL_SCORE for result in tally.scored)):
        yield f"Right on {tally.right:,} of {len(tally.scored):,}"
    if worst and summary and not is_right(worst.task or 0):
        yield f"{summary} (case {worst.case})" if len(tally.scores) > 1 else summary


def _most_telling(grade: Grade) -> tuple[bool, float, str, int]:
    """A wrong cell says more than a missing table, and a low score more than a high one."""
    wrong_cell = grade.tables is not None and grade.tables.zero == "wrong"
    return not wrong_cell, grade.task or 0, grade.case, grade.repeat


def _unfinished(tally: Tally, field: Field) -> Iterator[str]:
    errors = Counter(shortened(r.error) for r in tally.results if r.outcome is None and r.error)
    message = errors.most_common(1)[0][0] if errors else ""
    if tally.errors and not field.imported:
        yield f"{tally.errors:,} unfinished{': ' if message else ''}{message}"
    halted = "" if field.common_halt else shortened(field.manifest.halted.get(tally.model, ""))
    if (
        halted
        and field.status[tally.model] == "incomplete"
        and not (message and (halted in message or message in halted))
    ):
        yield f"Halted: {halted}"
    if tally.missing_verdicts:
        yield f"{counted(tally.missing_verdicts, 'verdict')} missing"
    if field.status[tally.model] == "complete" and field.unscored(tally):
        yield f"Picked after {len(tally.scored):,} of {counted(field.planned(tally), 'trial')}"


def _counts(tally: Tally) -> Iterator[str]:
    trials = len(tally.finished)
    for outcome, count in sorted(Counter([result.outcome or "" for result in tally.finished]).items()):
        failure = FAILURES.get(outcome)
        if failure and trials > 1:
            yield f"{failure.capitalize()} on {count:,}"
        elif failure and not any(failure in grade.summary.lower() for grade in tally.grades):
            yield failure.capitalize()
    if tally.unreadable and trials > 1:
        yield f"{counted(tally.unreadable, 'answer')} unreadable"
    if tally.checks_passed < len(tally.checks):
        yield f"{tally.checks_passed:,} of {counted(len(tally.checks), 'check')} passed"
    if tally.overrides:
        yield f"{counted(len(tally.overrides), 'grade')} overridden (“{shortened(tally.overrides[0], 80)}”)"
    for measure, word in ((tally.cost, "priced"), (tally.seconds, "timed")):
        if 0 < len(measure.values) < trials:
            yield f"{len(measure.values):,} of {trials:,} {word}"
    if tally.cached_share and tally.cached_share >= 0.005:
        yield f"{tally.cached_share:.0%} of input cached"
