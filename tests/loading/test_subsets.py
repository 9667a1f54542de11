from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.run import Subset
from bakeoff.domain.task import Case, Task
from bakeoff.errors import InputError
from bakeoff.loading.subsets import select_cases


def task(name, tags_by_id):
    cases = [Case(id=id, prompt=(), tags=tags, rubric=Rubric()) for id, tags in tags_by_id.items()]
    return Task(name=name, source=name, folder=".", cases=cases)


def themed(**sizes):
    return [task("t", {f"{theme}{n}": [f"theme:{theme}"] for theme, size in sizes.items() for n in range(size)})]


def chosen(tasks, seed=0, **subset):
    return [case.id for task in select_cases(tasks, Subset(**subset), seed) for case in task.cases]


TASKS = [
    task("a", {"a/total": ["theme:money", "easy"], "trend": ["theme:time"]}),
    task("b", {"b/total": ["theme:money"], "top": ["theme:rank", "easy"]}),
]


@pytest.mark.parametrize(
    ("subset", "ids"),
    [
        ({}, ["a/total", "trend", "b/total", "top"]),
        ({"cases": ["top", "a/trend"]}, ["trend", "top"]),
        ({"cases": ["total"]}, ["a/total", "b/total"]),
        ({"cases": ["b/total"]}, ["b/total"]),
        ({"include_tags": ["theme:time", "theme:rank"]}, ["trend", "top"]),
        ({"include_tags": ["easy"], "exclude_tags": ["theme:money"]}, ["top"]),
        ({"sample": 99}, ["a/total", "trend", "b/total", "top"]),
    ],
)
def test_filters(subset, ids):
    assert chosen(TASKS, **subset) == ids


def test_a_task_left_without_cases_is_dropped():
    assert [task.name for task in select_cases(TASKS, Subset(cases=["top"]), 0)] == ["b"]


@pytest.mark.parametrize(
    ("subset", "said"),
    [
        ({"cases": ["trends"]}, "Did you mean 'trend'"),
        ({"exclude_tags": ["rank"]}, "Did you mean 'theme:rank'"),
        ({"sample": 2, "stratify": "them"}, "Did you mean 'theme'"),
        ({"stratify": "theme"}, "--sample"),
        ({"sample": 0}, "at least one"),
        ({"cases": ["top"], "exclude_tags": ["easy"]}, "No case is left"),
    ],
)
def test_refusals(subset, said):
    with pytest.raises(InputError, match=said):
        chosen(TASKS, **subset)


def test_a_sample_follows_its_seed():
    tasks = themed(a=100)
    assert chosen(tasks, 1, sample=10) == chosen(tasks, 1, sample=10) != chosen(tasks, 2, sample=10)


def test_strata_get_their_share_and_a_rare_one_is_not_lost():
    def counts(tasks):
        return Counter(id[0] for id in chosen(tasks, sample=10, stratify="theme"))

    assert counts(themed(a=60, b=30, c=10)) == {"a": 6, "b": 3, "c": 1}
    assert counts(themed(a=99, b=1)) == {"a": 9, "b": 1}


@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), st.integers(1, 30), st.integers(0, 9))
def test_a_sample_has_its_size_and_lies_within_the_next(sizes, size, seed):
    tasks = themed(**dict(zip("abcd", sizes, strict=False)))
    sample = chosen(tasks, seed, sample=size, stratify="theme")
    assert len(sample) == min(size, sum(sizes))
    assert set(sample) <= set(chosen(tasks, seed, sample=size + 1, stratify="theme"))
