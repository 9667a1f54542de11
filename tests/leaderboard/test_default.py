import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.domain.grade import CheckResult
from bakeoff.domain.run import RaceOutcome
from support.boards import board_of, graded, published, rows, trials

RACE = {"race": RaceOutcome(pick="value", stopped=("dear", "weak"))}


def raced(**policy):
    return board_of(
        trials("value", [100] * 8 + [0], 0.02),
        trials("full", [100] * 9 + [0], 0.019),
        trials("dear", [100] * 3, 0.5),
        trials("weak", [0, 100], 0.001),
        manifest=RACE,
        **policy,
    )


@pytest.mark.parametrize(("score", "default"), [(68.1, "cheap"), (68.0999, "best")])
def test_the_margin_includes_its_edge(score, default):
    assert board_of(trials("best", [70.1], 0.5), trials("cheap", [score], 0.1)).default == default


def test_a_margin_that_is_met_only_without_float_noise():
    assert 64.4 - 62.4 > 2
    assert board_of(trials("best", [64.4], 0.5), trials("cheap", [62.4], 0.1)).default == "cheap"


def test_a_gap_that_rounds_to_the_margin_is_shown_with_more_digits():
    board = board_of(trials("best", [74.75], 0.5), trials("cheap", [72.73], 0.1))
    assert board.rows[1].reason == "2.02 points below the best, just outside the margin"


def test_a_score_of_0_is_never_the_default():
    assert board_of(trials("some", [1], 0.5), trials("none", [0], 0.1)).default == "some"
    board = board_of(trials("a", [0]), trials("b", [0]))
    assert (board.default, board.provisional) == (None, False)
    assert board.recommendation == "No default: no model scored above 0."


def test_the_preference_orders_cost_and_speed():
    field = trials("cheap", [100], 0.01, 9), trials("twin", [100], 0.01, 6), trials("fast", [100], 0.1, 2)
    assert (board_of(*field).default, board_of(*field, prefer="speed").default) == ("twin", "fast")
    assert "fast is also a contender, and 3× as fast: preferring speed would pick it." in board_of(*field).confidence


def test_a_default_that_is_not_first_says_why():
    board = board_of(trials("best", [100], 0.28), trials("luna", [98.5], 0.01))
    assert board.confidence == ("best ranks first by 1.5 points, within the margin, but luna costs 1/28 as much.",)


@pytest.mark.parametrize(
    ("gate", "default", "reason"),
    [
        ({"max_cost": 0.1}, "middle", "cost over the limit of $0.1"),
        ({"max_seconds": 5}, "middle", "time over the limit of 5s"),
        ({"min_task": 90}, "best", "the only contender"),
        ({"min_task": 91}, None, "scores below the minimum of 91"),
    ],
)
def test_the_best_score_is_taken_among_models_inside_the_gates(gate, default, reason):
    board = board_of(trials("best", [90], 0.5, 9), trials("middle", [70], 0.1, 5), trials("low", [60]), **gate)
    assert (board.default, board.rows[0].reason) == (default, reason)


def test_an_unknown_figure_passes_no_gate():
    board = board_of(trials("m", [100], None), max_cost=1)
    assert (board.default, board.rows[0].reason) == (None, "cost unknown, so not shown to be within the limit of $1")


def test_failing_a_blocking_check_bars_a_model_whatever_it_scores():
    def checked(model, score, blocking):
        checks = [CheckResult(name="No dose", blocking=blocking, passed=False)]
        checks.append(CheckResult(name="Cites", blocking=True, passed=True))
        return [graded(result, checks=checks) for result in trials(model, [score])]

    board = board_of(checked("unsafe", 100, True), checked("untidy", 60, False))
    assert board.default == "untidy"
    assert board.rows[0].note == "Failed the blocking check “No dose”. 1 of 2 checks passed."
    assert "unsafe ranks first, but failed a blocking check." in board.confidence


def test_extra_depth_goes_to_the_deepest_contenders_only():
    board = board_of(
        trials("plain", [100], 0.01, depth=10),
        trials("deeper", [100], 0.02, depth=15),
        trials("deepest", [99], 0.03, depth=30),
        trials("wrong", [0], 0.03, depth=60),
    )
    assert [row.recommend for row in board.rows] == ["default", "neither", "extra-depth", "neither"]
    level = board_of(trials("a", [100], 0.01, depth=30), trials("b", [100], 0.02, depth=30))
    assert [row.recommend for row in level.rows] == ["default", "neither"]


def test_each_model_passed_over_has_its_reason():
    assert [row.reason for row in published().rows[2:]] == [
        "the price of gemini-3.8-flash without its depth",
        "60 points below the best",
        "scored 0",
    ]


@pytest.mark.parametrize(
    ("other", "policy", "provisional"),
    [
        (trials("other", [100], None), {}, True),
        (trials("other", [40], None), {}, False),
        (trials("other", [100], None, 5), {"prefer": "speed"}, False),
    ],
)
def test_an_unpriced_contender_never_wins_but_may_make_the_default_provisional(other, policy, provisional):
    board = board_of(trials("priced", [100], 9), other, **policy)
    assert (board.default, board.provisional) == ("priced", provisional)


def test_a_lone_unpriced_contender_is_a_firm_default():
    board = board_of(trials("unpriced", [100], None), trials("wrong", [0]))
    assert (board.default, board.provisional) == ("unpriced", False)


def test_an_incomplete_row_is_last_and_is_neither_baseline_nor_best():
    board = board_of(trials("part", [100, None], 0.001, 0.1), trials("whole", [50, 50], 0.01, 1))
    whole, part = board.rows
    assert (whole.model, whole.cost_points, whole.speed_points, board.default) == ("whole", 100, 100, "whole")
    assert (part.task, part.status, part.recommend, part.trials, part.errors) == (100, "incomplete", "neither", 1, 1)


@pytest.mark.parametrize(
    ("whole", "part", "cost", "provisional"),
    [
        ([100] * 4, [100, 100, 100, None], 0.001, True),  # may be a cheaper contender
        ([100] * 4, [100, 100, 100, None], 0.5, False),  # has already spent more
        ([100] * 4, [100, 100, 0, None], 0.001, False),  # can't reach the margin
        ([100, 100, 100, 0], [100, 100, 100, None], 0.5, True),  # may lift the best score past the default
        ([100] * 4, [100], 0.001, True),  # trials that never started count too
    ],
)
def test_unfinished_trials_make_the_default_provisional_only_if_they_could_change_it(whole, part, cost, provisional):
    board = board_of(trials("whole", whole, 0.01), trials("part", part, cost))
    assert (board.default, board.provisional, board.complete) == ("whole", provisional, False)
    assert board.fixes == ("To go on: bakeoff resume 20250101-120000",)


def test_with_no_complete_row_there_is_no_default_yet():
    board = board_of(trials("a", [100, None]), trials("b", [100]), manifest={"models": ["a", "b", "never-ran"]})
    assert (board.default, board.provisional, board.rows[0].cost_points) == (None, True, None)


def test_the_races_pick_is_the_default_and_stopped_rows_come_last():
    board = raced(baseline="correct", calls_per_month=5)
    assert (board.default, board.complete, board.provisional) == ("value", True, False)
    assert [(row.model, row.status) for row in board.rows[2:]] == [("dear", "stopped"), ("weak", "stopped")]
    assert "Picked after 9 of 10 trials" in rows(board)["value"].note
    assert rows(board)["dear"].reason == "stopped by the race after 3 of 10 trials"
    assert rows(raced())["full"].cost_points == 100


def test_under_another_policy_the_races_pick_does_not_stand():
    board = raced(margin=0.5)
    assert (board.default, board.provisional) == ("full", True)
    assert "other rules" in board.limits[0]


def test_a_race_that_was_reopened_has_no_default_and_says_why():
    board = board_of(trials("a", [100, 100, None]), trials("b", [0]), manifest={"race": None})
    assert (board.default, board.resumable) == (None, True)
    assert board.limits[1].startswith("The race is undecided")


def test_a_blank_imported_score_is_a_missing_trial_and_not_another_set_of_cases():
    board = board_of(trials("gap", [100, None]), trials("all", [100, 0]), manifest={"origin": "import"})
    assert (board.default, rows(board)["gap"].reason) == ("all", "incomplete: 1 of 2 trials scored")
    assert board.limits[0] == "Incomplete: 1 blank score, never counted as 0."


def test_imported_models_with_other_cases_are_not_ranked_together():
    board = board_of(
        trials("easy-only", [100, 100], 0.001), trials("all", [100, 100, 0]), manifest={"origin": "import"}
    )
    assert (board.default, board.provisional, board.complete) == ("all", True, True)
    assert board.rows[1].reason == "not comparable: has 2 of the 3 ranked cases"
    assert "different cases" in board.limits[0]


def test_one_imported_model_with_a_stray_case_does_not_unseat_the_others():
    field = trials("poor", [40] * 21), trials("good", [100] * 20, 0.001), trials("dear", [100] * 20, 0.1)
    board = board_of(*field, manifest={"origin": "import"})
    assert [(row.model, row.status) for row in board.rows] == [
        ("good", "complete"),
        ("dear", "complete"),
        ("poor", "incomplete"),
    ]
    assert board.default == "good"


SCORES = st.lists(st.sampled_from([0, 40, 99, 100, None]), min_size=3, max_size=3)
COSTS = st.sampled_from([0, 0.01, 0.02, 0.5])


@given(st.lists(st.tuples(SCORES, COSTS), min_size=1, max_size=4), st.sampled_from([0, 2, 30]), st.data())
def test_a_default_that_is_not_provisional_survives_any_ending(field, margin, data):
    before = board_of(*(trials(f"m{n}", scores, cost) for n, (scores, cost) in enumerate(field)), margin=margin)
    ended = [
        trials(
            f"m{n}",
            [data.draw(st.sampled_from([0, 100])) if score is None else score for score in scores],
            [data.draw(COSTS) if score is None else cost for score in scores],
        )
        for n, (scores, cost) in enumerate(field)
    ]
    assert before.provisional or board_of(*ended, margin=margin).default == before.default
