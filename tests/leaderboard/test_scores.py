import numpy as np
import pytest

from bakeoff.domain.result import Result
from support.boards import board_of, graded, published, rows, trials


def order(board):
    return [row.model for row in board.rows]


def test_the_published_table_comes_out():
    board = published()
    table = [
        (r.rank, r.model, r.task, round(r.cost_points), round(r.speed_points), r.depth, r.recommend) for r in board.rows
    ]
    assert table == [
        (1, "gpt-6-luna", 100, 100, 77, 0, "default"),
        (2, "gemini-3.8-flash", 100, 4, 43, 30, "extra-depth"),
        (3, "grok-4.6", 100, 4, 35, 0, "neither"),
        (4, "gpt-6-sol", 40, 4, 41, 0, "neither"),
        (5, "grok-4.7", 0, 6, 100, 0, "neither"),
    ]
    assert (board.complete, board.provisional, board.paired, board.rows[0].task_ci) == (True, False, None, None)


def test_task_and_depth_weigh_cases_equally_and_cost_weighs_trials():
    results = [Result("m", "a", n, 100, 0.01, 1, depth=30) for n in range(3)] + [Result("m", "b", 0, 0, 0.05, 5)]
    [row] = board_of(results, manifest={"origin": "import"}).rows
    assert (row.task, row.depth, row.cost_usd, row.seconds, row.trials, row.cases) == (50, 15, 0.02, 2, 4, 2)


def test_only_the_mean_of_negative_scores_is_clipped():
    by = rows(board_of(trials("mixed", [-50, 100]), trials("harmful", [-50, 10])))
    assert (by["mixed"].task, by["harmful"].task, by["harmful"].task_ci[0]) == (25, 0, 0)


def test_repeats_do_not_narrow_the_interval_over_cases():
    scores = [100, 100, 0, 100, 100]
    once, often = board_of(trials("m", scores)), board_of(*(trials("m", scores, repeat=n) for n in range(9)))
    assert once.rows[0].task_ci == often.rows[0].task_ci


def test_a_lone_case_has_intervals_over_its_repeats_and_says_so():
    board = board_of(*(trials("m", [100], cost=0.01 * (n + 1), repeat=n) for n in range(5)))
    [row] = board.rows
    assert row.task_ci == pytest.approx((47.82, 100), abs=0.01)
    assert row.cost_ci[0] < 0.03 < row.cost_ci[1]
    assert "that prompt alone" in board.limits[0]


@pytest.mark.parametrize(("unpriced", "cost"), [(0, 0.02), (1, 0.02), (4, 0.02), (5, None), (40, None)])
def test_cost_is_over_priced_trials_and_unknown_below_90_percent(unpriced, cost):
    [row] = board_of(trials("m", [100] * 40, cost=[None] * unpriced + [0.02] * (40 - unpriced))).rows
    assert (row.cost_usd, row.cost_points, row.cost_ci is None) == (cost, cost and 100, cost is None)
    assert (f"{40 - unpriced} of 40 priced" in row.note) == (0 < unpriced < 40)


def test_a_free_model_gets_100_and_the_cheapest_paid_one_is_the_baseline():
    board = board_of(trials("free", [100], 0, 9), trials("cheap", [100], 0.01), trials("dear", [100], 0.04))
    assert {row.model: row.cost_points for row in board.rows} == {"free": 100, "cheap": 100, "dear": 25}
    assert (order(board), board.default) == (["cheap", "free", "dear"], "free")
    assert "cheap ranks first, but free is cheaper." in board.confidence


def test_the_baseline_can_be_the_contenders_alone():
    assert rows(published())["gpt-6-luna"].speed_points == pytest.approx(100 * 26.4 / 34.3)
    by = rows(published(baseline="correct"))
    assert (by["gpt-6-luna"].speed_points, by["grok-4.6"].speed_points) == (100, pytest.approx(100 * 34.3 / 75))


def test_rank_goes_by_task_then_displayed_cost_points_then_speed_then_name():
    board = board_of(
        trials("unpriced", [100], None, 0.1),
        trials("slow", [100], 0.250, 9),
        trials("b", [100], 0.253, 2, depth=30),
        trials("a", [100], 0.253, 2),
        trials("cheap", [100], 0.01, 50),
        trials("worse", [99], 0.01, 0.1),
    )
    assert order(board) == ["cheap", "a", "b", "slow", "unpriced", "worse"]


def test_float_noise_breaks_no_tie():
    board = board_of(trials("slow", [0.1 + 0.2], 0.3, 2), trials("fast", [0.3], 0.1 + 0.2, 1), margin=0)
    assert (order(board), board.default) == (["fast", "slow"], "fast")


def test_a_model_with_no_finished_trial_has_no_scores():
    board = board_of(trials("down", [None], error="503: Unavailable."), trials("up", [0]))
    row = board.rows[1]
    assert (row.task, row.depth, row.cost_usd, row.cost_points, row.seconds, row.steps) == (None,) * 6
    assert (row.trials, row.errors, board.complete) == (0, 1, False)


def test_noise_steadiness_percentiles_and_bills():
    times = [[1, 2, 3], [4, 5, 60]]
    first, second = trials("m", [100, 100, 0], 0.02, times[0]), trials("m", [100, 40, 0], 0.02, times[1], repeat=1)
    [row] = board_of(first, second, calls_per_month=1000).rows
    assert row.repeat_noise == pytest.approx(np.sqrt(np.var([100, 40], ddof=1) / 3))
    assert (row.always_right_share, row.cost_per_right_usd, row.monthly_usd) == pytest.approx((1 / 3, 0.04, 20))
    assert (row.seconds_median, row.seconds_p95) == pytest.approx(np.percentile(times, [50, 95]))


def test_case_tags_take_whole_scores_and_criterion_tags_their_own():
    results = trials("m", [100, 0, 50])
    shares = [{"axis:accuracy": 100}, {"axis:accuracy": -40, "axis:tone": -10}, {}]
    results = [graded(result, tag_scores=share) for result, share in zip(results, shares, strict=True)]
    [row] = board_of(results, manifest={"tags": {"c0": ["theme:a"], "c1": ["theme:b"], "c2": ["theme:a"]}}).rows
    assert row.tags == {"axis:accuracy": 30, "axis:tone": 0, "theme:a": 75, "theme:b": 0}
    assert [detail.cases for detail in row.tag_details.values()] == [2, 1, 2, 1]
    assert row.tag_details["theme:a"].task_ci[0] < 75 and row.tag_details["theme:b"].task_ci is None


def test_the_frontier_holds_the_models_that_none_beats_on_everything():
    board = board_of(
        trials("best", [100], 0.05, 5),
        trials("cheap", [50], 0.01, 5),
        trials("twin", [50], 0.01, 5),
        trials("beaten", [50], 0.01, 6),
        trials("unpriced", [10], None, 9),
        trials("down", [None]),
    )
    assert {row.model for row in board.rows if row.frontier} == {"best", "cheap", "twin", "unpriced"}


@pytest.mark.parametrize(
    ("name", "vendor"),
    [
        ("openrouter/anthropic/claude-haiku-5", "Anthropic"),
        ("bedrock/us.anthropic.claude-opus-4", "Anthropic"),
        ("openai/Qwen3-8B", "Alibaba"),
        ("openai/in-house", None),
        ("philosopher", None),
    ],
)
def test_the_vendor_comes_from_the_models_name(name, vendor):
    assert board_of(trials(name, [100])).rows[0].vendor == vendor
