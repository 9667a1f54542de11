"""Candidates that helped to write the cases, and whether the default holds without those cases."""

from collections import Counter
from collections.abc import Iterator

from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.values.phrases import counted, listed


def drafter_limits(choice: Choice) -> Iterator[str]:
    """A truth that a model drafted shares that model's mistakes, and so favours it."""
    manifest = choice.run.manifest
    drafted = {case.id: set(map(_plain, case.drafted_by)) for case in manifest.cases if case.drafted_by}
    everyone = set().union(*drafted.values())
    drafters = {spec.name: names for spec in manifest.candidates if (names := _names(spec) & everyone)}
    if not drafters:
        return
    own = set().union(*drafters.values())
    theirs = [case for case in manifest.cases if drafted.get(case.id, set()) & own]
    they = "it" if len(drafters) == 1 else "they"
    told = f"{listed(list(drafters), 6)} helped to draft {len(theirs):,} of {counted(len(manifest.cases), 'case')}"
    unconfirmed = {case.id for case in theirs if not case.confirmed}
    if not unconfirmed:
        yield f"{told}, and a person confirmed each."
        return
    told += f", which may favour {'it' if len(drafters) == 1 else 'them'}."
    if len(unconfirmed) == len(manifest.cases):
        yield f"{told} No case is free of that or confirmed by a person, so the default is untested without it."
    elif choice.default is None or (without := _choice_without(choice, unconfirmed)) is None:
        yield told
    else:
        rest = f"On the {counted(len(without.run.cases), 'case')} that {they} had no hand in or a person confirmed"
        if without.default and without.default.name == choice.default.name:
            yield f"{told} {rest}, the default holds."
        else:
            other = f"it would be {without.default.name}" if without.default else "there would be none"
            yield f"{told} {rest}, the default does not hold: {other}."


def _choice_without(choice: Choice, left_out: set[str]) -> Choice | None:
    """Among the ranked models, on the cases that all of them have finished."""
    run, manifest = choice.run, choice.run.manifest
    ranked = [model for model in run.models if run.status[model.name] != "incomplete"]
    scored = Counter(result.case for model in ranked for result in model.scored)
    whole = len(ranked) * manifest.options.repeats
    cases = tuple(case for case in manifest.cases if case.id not in left_out and scored[case.id] == whole)
    if not cases:
        return None
    kept = {case.id for case in cases}
    results = [result for model in ranked for result in model.results if result.case in kept]
    return Choice(ScoredRun(manifest.model_copy(update={"cases": cases, "race": None}), results), choice.policy)


def _names(spec: CandidateSpec) -> set[str]:
    return {_plain(spec.name), _plain(spec.model)} if isinstance(spec, ModelSpec) else {_plain(spec.name)}


def _plain(model: str) -> str:
    """The name without its provider or reasoning effort."""
    return model.rpartition("/")[2].partition("@")[0].casefold()
