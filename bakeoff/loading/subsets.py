"""Chooses a run's cases: by id, by tag, and by a seeded sample."""

from collections import defaultdict
from collections.abc import Sequence

from bakeoff.domain.base import digest
from bakeoff.domain.names import nfc
from bakeoff.domain.run import Subset
from bakeoff.domain.task import Case, Task
from bakeoff.errors import InputError
from bakeoff.loading.problems import Problems, suggest


def select_cases(tasks: Sequence[Task], subset: Subset, seed: int) -> tuple[Task, ...]:
    """The tasks with only the chosen cases, in their own order. A task left with none is dropped."""
    cases = [case for task in tasks for case in task.cases]
    include, exclude = (tuple(map(nfc, tags)) for tags in (subset.include_tags, subset.exclude_tags))
    stratify = subset.stratify and nfc(subset.stratify)
    subset = subset.model_copy(update={"include_tags": include, "exclude_tags": exclude, "stratify": stratify})
    problems = Problems()
    named = _named(tasks, subset.cases, problems)
    _check_tags(cases, subset, problems)
    problems.raise_errors()
    cases = [
        case
        for case in cases
        if (not named or case.id in named)
        and (not include or set(include).intersection(case.tags))
        and not set(exclude).intersection(case.tags)
    ]
    if not cases:
        raise InputError("No case is left by the cases and tags asked for. Drop one of the filters.")
    if subset.sample is not None:
        cases = _sample(cases, subset.sample, subset.stratify, seed)
    chosen = {case.id for case in cases}
    kept = ((task, tuple(case for case in task.cases if case.id in chosen)) for task in tasks)
    return tuple(task.model_copy(update={"cases": cases}) for task, cases in kept if cases)


def _named(tasks: Sequence[Task], names: Sequence[str], problems: Problems) -> set[str]:
    """A case answers to `id` and to `task/id`; a bare id that two tasks share means both."""
    meant = defaultdict(set)
    for task in tasks:
        for case in task.cases:
            bare = case.id.removeprefix(f"{task.name}/")
            meant[nfc(bare)].add(case.id)
            meant[nfc(f"{task.name}/{bare}")].add(case.id)
    for name in names:
        if nfc(name) not in meant:
            fix = suggest(name, (case.id for task in tasks for case in task.cases))
            problems.errors.append(f"There is no case {name!r}. {fix}")
    return {case_id for name in names for case_id in meant.get(nfc(name), ())}


def _check_tags(cases: Sequence[Case], subset: Subset, problems: Problems) -> None:
    tags = sorted({tag for case in cases for tag in case.tags})
    for tag in (*subset.include_tags, *subset.exclude_tags):
        if tag not in tags:
            whole = next((known for known in tags if known.endswith(f":{tag}")), tag)
            problems.errors.append(f"No case has the tag {tag!r}. {suggest(whole, tags)}")
    if subset.sample is not None and subset.sample < 1:
        problems.errors.append("A sample needs at least one case.")
    if subset.stratify is not None:
        prefixes = [tag.partition(":")[0] for tag in tags if ":" in tag]
        if subset.sample is None:
            problems.errors.append("Only a sample can be stratified. Give its size with --sample.")
        if subset.stratify.removesuffix(":") not in prefixes:
            problems.errors.append(f"No tag starts with {subset.stratify!r}. {suggest(subset.stratify, prefixes)}")


def _sample(cases: Sequence[Case], size: int, stratify: str | None, seed: int) -> list[Case]:
    """Each stratum gets one case if there are enough to go round, and beyond that its share."""
    prefix = stratify and f"{stratify.removesuffix(':')}:"
    strata = defaultdict(list)
    # Ordering by a hash makes a sample the same on every machine, and part of every larger sample.
    for case in sorted(cases, key=lambda case: digest([seed, case.id])):
        strata[min((tag for tag in case.tags if prefix and tag.startswith(prefix)), default="")].append(case)
    # Sainte-Laguë apportionment: a stratum's claim to its next case is its size over (cases held + ½).
    claims = [
        (held > 0, (held + 0.5) / len(members), digest([seed, tag]), case)
        for tag, members in strata.items()
        for held, case in enumerate(members)
    ]
    return [claim[-1] for claim in sorted(claims, key=lambda claim: claim[:-1])[:size]]
