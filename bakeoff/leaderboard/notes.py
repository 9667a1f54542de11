"""A note for each model, written from its grades and figures."""

from collections import Counter
from collections.abc import Iterator

from bakeoff.domain.grade import Grade
from bakeoff.leaderboard.choice import Choice, comparable, failed_gate
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel, is_right
from bakeoff.leaderboard.scored_run import ScoredRun, figures
from bakeoff.stats.intervals import FULL_SCORE
from bakeoff.values.phrases import FAILURES, MISHAPS, counted, exact_points, excerpt, listed, multiple

_SIMILAR_PRICE = 0.1


def reason(model: ScoredModel, choice: Choice) -> str:
    """Why it is, or is not, recommended."""
    if model not in choice.complete:
        return _shortfall(model, choice.run)
    if model.blocked_by:
        return f"failed the blocking check “{excerpt(model.blocked_by, 80)}”"
    if gate := failed_gate(figures(model), choice.policy):
        return gate
    if model.substitutes and model not in choice.contenders:
        return who_answered(model)
    if model not in choice.eligible or choice.default is None:
        return "scored 0"
    if model is choice.default:
        return default_reason(choice.default, choice)
    if model not in choice.contenders:
        return _outside_margin(choice.gap(model), choice.policy.margin)
    if model in choice.extra_depth:
        more = counted((model.depth or 0) - (choice.default.depth or 0), "more depth point")
        return ", at ".join(filter(None, (more, _times(model.cost.mean, choice.default.cost.mean, "cost"))))
    return _why_passed_over(model, choice.default, choice)


def default_reason(default: ScoredModel, choice: Choice) -> str:
    if default is choice.pick:
        return "the race's pick"
    if len(choice.run.models) == 1:
        return "the only model"
    if len(choice.eligible) == 1 and (choice.policy.gated or len(choice.complete) == 1):
        return "the only contender"
    tied = all(choice.gap(model) <= NOISE for model in choice.contenders)
    if len(choice.contenders) == 1:
        return "the best score" if choice.ranked[0] is default else "the best score of those that qualify"
    group = "with the best score" if tied else f"within {exact_points(choice.policy.margin)} of the best"
    words = ("fastest", "cheapest") if choice.policy.prefer == "speed" else ("cheapest", "fastest")
    own, *others = sorted(choice.preference(figures(model)) for model in choice.contenders)
    for position, word in enumerate(words):
        if own[position] < others[0][position]:
            return f"the {word} {group}"
    return f"the first in rank {group}"


def who_answered(model: ScoredModel) -> str:
    names = listed([excerpt(name, 80) for name, _ in model.substitutes.most_common()])
    return f"answered by {names} in {model.substitutes.total():,} of {counted(len(model.finished), 'trial')}"


def note(model: ScoredModel, why: str, run: ScoredRun) -> str:
    facts = [*_mishaps(model), *_grades(model), *_unfinished(model, run), *_counts(model)]
    if model.substitutes and why != who_answered(model):
        facts.insert(0, f"A{who_answered(model)[1:]}")
    return " ".join([f"{why[0].upper()}{why[1:]}.", *(f"{fact}." for fact in facts)])


def _shortfall(model: ScoredModel, run: ScoredRun) -> str:
    if run.on_other_cases(model):
        shared = len(run.cases & model.cases)
        others = len(model.cases) - shared
        besides = f", and {counted(others, 'other')}" if others else ""
        return f"not comparable: has {shared:,} of the {counted(len(run.cases), 'ranked case')}{besides}"
    progress = f"{len(model.scored):,} of {counted(run.planned(model), 'trial')}"
    if run.status[model.name] == "stopped":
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


def _why_passed_over(model: ScoredModel, default: ScoredModel, choice: Choice) -> str:
    cost = model.cost.mean
    if choice.policy.prefer == "cost" and cost and comparable(cost) > comparable(default.cost.mean):
        for deeper in choice.extra_depth:
            if deeper.cost.mean and abs(cost / deeper.cost.mean - 1) <= _SIMILAR_PRICE:
                return f"the price of {deeper.name} without its depth"
    measures = [
        (cost, default.cost.mean, "cost", "more expensive"),
        (model.seconds.mean, default.seconds.mean, "time", "slower"),
    ]
    for own, defaults, what, worse in reversed(measures) if choice.policy.prefer == "speed" else measures:
        if comparable(own) < comparable(defaults):
            return "a contender, but not the race's pick"
        if comparable(own) > comparable(defaults):
            if own is None:
                return f"a contender, but its {what} is unknown"
            return f"a contender, but {_times(own, defaults, what) or worse + ' than the default'}"
    return "a contender, level with the default on cost and speed"


def _mishaps(model: ScoredModel) -> Iterator[str]:
    failed = Counter(result.mishap for result in model.finished if result.mishap and not is_right(result.task or 0))
    for mishap, count in failed.most_common():
        yield f"{counted(count, 'answer')} {'was' if count == 1 else 'were'} {MISHAPS[mishap]}"


def _grades(model: ScoredModel) -> Iterator[str]:
    if not model.scored:
        return
    graded = [result.grade for result in model.scored if result.grade and result.override is None and not result.mishap]
    worst = min(graded, key=_most_telling, default=None)
    summary = f"{'' if worst.sure else 'A guess: '}{excerpt(worst.summary)}" if worst else ""
    if len(model.scored) == 1:
        if summary:
            yield summary
        return
    # With pass/fail scores and no failure to quote, this count would only repeat the task score.
    if (
        model.right
        and not model.unsure
        and (summary or any(0 < (result.task or 0) < FULL_SCORE for result in model.scored))
    ):
        yield f"Right on {model.right:,} of {len(model.scored):,}"
    if worst and summary and not is_right(worst.task or 0):
        yield f"{summary} (case {worst.case})" if len(model.scores) > 1 else summary


def _most_telling(grade: Grade) -> tuple[bool, bool, float, str, int]:
    """Sorts the most useful example first: sure before guessed, wrong before missing, then the lowest score."""
    return not grade.sure or is_right(grade.task or 0), grade.zero != "wrong", grade.task or 0, grade.case, grade.repeat


def _unfinished(model: ScoredModel, run: ScoredRun) -> Iterator[str]:
    errors = Counter(excerpt(r.error) for r in model.results if r.outcome is None and r.error)
    message = errors.most_common(1)[0][0] if errors else ""
    if model.errors and not run.imported:
        yield f"{model.errors:,} unfinished{': ' if message else ''}{message}"
    halted = "" if run.common_halt else excerpt(run.manifest.halted.get(model.name, ""))
    if halted and run.status[model.name] == "incomplete" and not (message and (halted in message or message in halted)):
        yield f"Halted: {halted}"
    if model.missing_verdicts:
        yield f"{counted(model.missing_verdicts, 'verdict')} missing"
    if run.status[model.name] == "complete" and run.unscored(model):
        yield f"Picked after {len(model.scored):,} of {counted(run.planned(model), 'trial')}"


def _counts(model: ScoredModel) -> Iterator[str]:
    trials = len(model.finished)
    for outcome, count in sorted(Counter([result.outcome or "" for result in model.finished]).items()):
        failure = FAILURES.get(outcome)
        if failure and trials > 1:
            yield f"{failure.capitalize()} on {count:,}"
        elif failure and not any(failure in grade.summary.lower() for grade in model.grades):
            yield failure.capitalize()
    if model.unsure and trials > 1:
        yield f"{counted(model.unsure, 'grade')} unsure"
    if model.unreadable > sum(bool(result.mishap) for result in model.finished) and trials > 1:
        yield f"{counted(model.unreadable, 'answer')} with no result to read"
    if model.checks_passed < len(model.checks):
        yield f"{model.checks_passed:,} of {counted(len(model.checks), 'check')} passed"
    if model.overrides:
        yield f"{counted(len(model.overrides), 'grade')} overridden (“{excerpt(model.overrides[0], 80)}”)"
    for metric, word in ((model.cost, "priced"), (model.seconds, "timed")):
        if 0 < len(metric.values) < trials:
            yield f"{len(metric.values):,} of {trials:,} {word}"
    if model.cached_share and model.cached_share >= 0.005:
        yield f"{model.cached_share:.0%} of input cached"
