import random

import pytest

from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Spend
from bakeoff.domain.run import StoredCase
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.comparison import compare_models
from bakeoff.leaderboard.racing.simulation import Replay
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.stats.intervals import task_interval
from support.boards import board_of, manifest_for, rows, trials


def field_of(results, case):
    """`case` gives the fields of case number n."""
    manifest = manifest_for(results)
    cases = tuple(StoredCase(id=entry.id, **case(n)) for n, entry in enumerate(manifest.cases))
    return ScoredRun(manifest.model_copy(update={"cases": cases}), results)


def board_with(results, case):
    return build_leaderboard(field_of(results, case).manifest, results, Spend(0), Policy())


def test_twenty_copies_of_five_questions_are_as_sure_as_the_five():
    cheap, dear, costs = [0, 100, 100, 100, 100], [100, 100, 0, 100, 100], [1, 2, 3, 4, 9]
    five = board_of(trials("cheap", cheap, cost=costs), trials("dear", dear, cost=10))
    results = trials("cheap", cheap * 20, cost=costs * 20) + trials("dear", dear * 20, cost=10)
    copied = board_with(results, lambda n: {"family": f"f{n % 5}", "tags": ("all",)})
    row, alone = rows(copied)["cheap"], rows(five)["cheap"]
    assert (row.task, row.cases) == (80, 100)
    assert row.task_ci == row.tag_details["all"].task_ci == pytest.approx(alone.task_ci)
    assert row.cost_ci == pytest.approx(alone.cost_ci)
    assert copied.paired.shortfall == pytest.approx(five.paired.shortfall)
    assert "The 100 cases are variants of 5 questions" in " ".join(copied.limits)


def test_the_score_is_still_the_mean_over_cases_and_a_family_stays_in_its_task():
    results = trials("m", [100] * 9 + [0])
    [row] = board_with(results, lambda n: {"family": "big" if n < 9 else None}).rows
    assert row.task == 90
    assert row.task_ci[0] < 10
    [apart] = board_with(results, lambda n: {"family": "same", "task": f"t{n}"}).rows
    assert apart.task_ci == board_of(results).rows[0].task_ci


def test_one_family_that_fell_is_no_regression():
    results = trials("old", [100] * 100) + trials("new", [0, 100, 100, 100, 100] * 20)
    assert compare_models(field_of(results, lambda n: {}), "old", "new").rows[0].regression
    [row] = compare_models(field_of(results, lambda n: {"family": f"f{n % 5}"}), "old", "new").rows
    assert (row.task_change, row.regression) == (-20, False)


@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_the_interval_covers_the_true_score_with_uneven_families(rate):
    chance, covered = random.Random(1), 0
    for _ in range(400):
        sizes = [chance.choice([1, 1, 1, 2, 5, 20]) for _ in range(25)]
        low, high = task_interval([100 * (chance.random() < rate) for _ in sizes], sizes)
        covered += low <= 100 * rate <= high
    assert covered >= 0.95 * 400


def test_a_race_meets_eight_different_questions_before_it_decides():
    results = trials("good", [100] * 200) + trials("bad", [0] * 200, cost=1)
    plain = Replay(field_of(results, lambda n: {}), Policy())
    variants = Replay(field_of(results, lambda n: {"family": "big" if n >= 10 else None}), Policy())
    for seed in range(3):
        assert plain.race(seed).trials["bad"] < 30
        assert variants.race(seed).trials["bad"] > 60


@pytest.mark.parametrize(
    ("case", "told"),
    [
        (lambda n: {"drafted_by": ["other"]}, None),
        (lambda n: {"drafted_by": ["openai/cheap"] * (n >= 2)}, "the default does not hold: it would be dear."),
        (lambda n: {"drafted_by": ["cheap", "dear"], "confirmed": n > 1}, "the default holds."),
        (lambda n: {"drafted_by": ["cheap"]}, "the default is untested"),
        (lambda n: {"drafted_by": ["cheap"], "confirmed": True}, "10 of 10 cases, and a person confirmed each."),
    ],
)
def test_a_candidate_that_drafted_is_named_with_the_default_on_the_other_cases(case, told):
    results = trials("cheap", [0] + [100] * 9) + trials("dear", [100] * 9 + [0], cost=1)
    board = board_with(results, case)
    assert board.default == "cheap"
    assert [told in line for line in board.limits if "helped to draft" in line] == [True] * bool(told)


def test_families_survive_an_export_and_an_import(cli):
    lines = (f"m,c{n},{100 * bool(n % 5)},f{n % 5}\n" for n in range(100))
    [first] = cli.json("import", cli.write("results.csv", "model,case,score,family\n" + "".join(lines)))["rows"]
    [again] = cli.json("import", cli.write("again.csv", cli("export").stdout))["rows"]
    assert first["task_ci"] == again["task_ci"] == pytest.approx([28.36, 99.49], abs=0.01)
