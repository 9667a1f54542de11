"""A few of the default's failures, to show what its mistakes look like."""

from collections.abc import Callable, Mapping

from bakeoff.domain.leaderboard import Failure
from bakeoff.domain.result import Result
from bakeoff.domain.task import Case
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.scored_model import is_right
from bakeoff.leaderboard.switching import in_production
from bakeoff.values.phrases import FAILURES, excerpt

_QUOTED = 3


def quoted_failures(choice: Choice, read_cases: Callable[[], Mapping[str, Case]]) -> list[Failure]:
    """Sure ones first, then those that the model in production gets right, then those that any other does."""
    default, current = choice.default, in_production(choice)
    if default is None:
        return []
    others = sorted((model for model in choice.ranked if model is not default), key=lambda model: model is not current)

    def passed_by(case: str) -> str | None:
        return next((model.name for model in others if is_right(model.case_scores.get(case, 0))), None)

    def order(result: Result) -> tuple[bool, bool, bool, float, str, int]:
        rival = passed_by(result.case)
        new = current is not None and rival == current.name
        return not result.sure, not new, not rival, result.task or 0, result.case, result.repeat

    picked: dict[object, Result] = {}
    for result in sorted((result for result in default.scored if not is_right(result.task or 0)), key=order):
        picked.setdefault(default.families.get(result.case, result.case), result)
        if len(picked) == _QUOTED:
            break
    cases = read_cases() if picked else {}
    return [
        Failure(
            case=result.case,
            repeat=result.repeat,
            question=_question(cases.get(result.case)),
            task=result.task or 0,
            sure=result.sure,
            summary=_summary(result),
            passed_by=passed_by(result.case),
        )
        for result in picked.values()
    ]


def _question(case: Case | None) -> str | None:
    asked = [message.content for message in case.prompt if message.role == "user"] if case else []
    if not asked:
        return None
    text = " ".join(asked[-1].split())
    return text if len(text) <= 200 else f"{text[:110]} … {text[-85:]}"  # a long prompt often ends with its question


def _summary(result: Result) -> str:
    if result.override is not None:
        return excerpt(f"Overridden: {result.override}", 160)
    said = result.grade.summary if result.grade else FAILURES.get(result.outcome or "", "").capitalize()
    return excerpt(said if result.sure else f"A guess: {said}", 160)
