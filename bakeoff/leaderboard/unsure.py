"""Unsure grades: whether they could change the default, and what would settle them."""

from collections.abc import Iterator

from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.scored_model import NOISE, ScoredModel
from bakeoff.leaderboard.scored_run import ScoredRun, figures
from bakeoff.values.phrases import counted, listed


def unsure_threats(choice: Choice) -> list[ScoredModel]:
    """The models whose unsure grades, settled one way or the other, could give another default."""
    ranked = [*choice.complete, *choice.run.having("stopped")]
    uncertain = [model for model in choice.ranked if model in ranked and _high(model) > _low(model) + NOISE]
    default, margin = choice.default, choice.policy.margin + NOISE

    def admitted(model: ScoredModel, task: float) -> bool:
        return choice.admits(model, figures(model)._replace(task=task))

    possible = [model for model in ranked if model is not default and admitted(model, _high(model))]
    if default is None:
        return [model for model in uncertain if model in possible]
    involved = {default} if not admitted(default, _low(default)) else set()
    for rival in possible:
        others = (_low(model) for model in choice.complete if model is not rival and admitted(model, _low(model)))
        preferred = choice.preference(figures(rival))[:2] <= choice.preference(figures(default))[:2]
        if _high(rival) - _low(default) > margin:
            involved |= {rival, default}
        elif preferred and max(others, default=0) - _high(rival) <= margin and _could_lose_to(default, rival, choice):
            involved |= {rival, *choice.contenders, *choice.within(0)}
    return [model for model in uncertain if model in involved]


def _could_lose_to(default: ScoredModel, rival: ScoredModel, choice: Choice) -> bool:
    """Level on cost and speed, the higher score wins."""
    level = choice.preference(figures(rival))[:2] == choice.preference(figures(default))[:2]
    return not level or _high(rival) >= _low(default)


def _low(model: ScoredModel) -> float:
    return model.task_range[0] if model.task_range else 0


def _high(model: ScoredModel) -> float:
    return model.task_range[1] if model.task_range else 0


def unsure_limits(run: ScoredRun) -> Iterator[str]:
    manifest = run.manifest
    if unsure := sum(model.unsure for model in run.models):
        guess = "is unsure, and its score is a guess" if unsure == 1 else "are unsure, and their scores are guesses"
        yield f"{counted(unsure, 'grade')} {guess}: code could not settle the answers, and {_why_unread(manifest)}."
    if _mixes_graders(run):
        yield "Some grades are from an earlier version of the grader, so the scores are not like for like."
    if manifest.removed:
        yield f"{counted(len(manifest.removed), 'case')} taken out after the run: {listed(manifest.removed)}."


def unsure_fixes(run: ScoredRun) -> Iterator[str]:
    manifest = run.manifest
    if any(model.unsure for model in run.models):
        budget = "" if manifest.options.budget is None else " [--budget USD]"
        if manifest.may_read_answers and run.complete:
            yield f"To ask again about the unsure answers: bakeoff resume {manifest.id}{budget}"
        yield f"To have a capable model read the unsure answers: bakeoff regrade {manifest.id} --judge MODEL{budget}"
        yield f"To read them yourself: bakeoff review {manifest.id}"
    elif _mixes_graders(run):
        yield f"To grade every answer alike: bakeoff regrade {manifest.id}"


def _why_unread(manifest: Manifest) -> str:
    if manifest.reader:
        return f"the judge, {manifest.reader}, has not read them"
    if manifest.options.no_judge:
        return "judging was turned off"
    if manifest.reading_tests:
        return f"{listed(list(manifest.reading_tests))} failed the reading test that a judge must pass"
    return "no model has read them"


def _mixes_graders(run: ScoredRun) -> bool:
    versions = {
        (score.grader, score.version) for model in run.models for grade in model.grades for score in grade.scores
    }
    return len(versions) > len({grader for grader, _ in versions})
