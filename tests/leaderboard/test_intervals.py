import random
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bakeoff.stats.beta import beta_quantile
from bakeoff.stats.intervals import difference_interval, positive_interval, task_interval


def coverage(method, draw, truth, cases, draws=400):
    spans = [method([draw() for _ in range(cases)]) for _ in range(draws)]
    return sum(low <= truth <= high for low, high in spans) / draws


@given(st.floats(0.0005, 0.9995), st.floats(0.5, 1e5), st.floats(0.5, 1e5))
def test_beta_quantile_agrees_with_scipy(chance, a, b):
    assert beta_quantile(chance, a, b) == pytest.approx(stats.beta.ppf(chance, a, b), abs=1e-8)


@pytest.mark.parametrize("cases", [2, 5, 20, 100, 5000])
def test_pass_fail_scores_get_scipys_clopper_pearson_interval(cases):
    for right in {0, 1, cases // 2, cases - 1, cases}:
        exact = stats.binomtest(right, cases).proportion_ci(method="exact")
        ours = task_interval([100] * right + [0] * (cases - right))
        assert ours == pytest.approx((100 * exact.low, 100 * exact.high), abs=1e-6)


@pytest.mark.parametrize("cases", [2, 5, 12, 40])
def test_pass_fail_coverage_is_95_percent_at_every_rate(cases):
    spans = [task_interval([100] * right + [0] * (cases - right)) for right in range(cases + 1)]
    for percent in range(101):
        rate = percent / 100
        held = [right for right, (low, high) in enumerate(spans) if low <= percent <= high]
        assert sum(comb(cases, k) * rate**k * (1 - rate) ** (cases - k) for k in held) >= 0.95


@pytest.mark.parametrize("scores", [[100, 100, 40, 0, 100], [61, 75, 58, 90, 66, 70, 12, 81], [100] * 26 + [40, 40, 0]])
def test_the_closed_form_is_close_to_the_bootstrap_that_it_stands_for(scores):
    weights = stats.dirichlet.rvs(np.ones(len(scores) + 1), 100_000, random_state=0)
    drawn = np.quantile(weights @ [*scores, 0], 0.025), np.quantile(weights @ [*scores, 100], 0.975)
    assert task_interval(scores) == pytest.approx(drawn, abs=0.05 * (drawn[1] - drawn[0]))


def test_graded_scores_that_vary_little_get_a_tight_interval():
    low, high = task_interval([68, 72] * 50)
    assert low < 70 < high < low + 4


def test_many_graded_scores_get_students_interval():
    scores = np.random.default_rng(0).uniform(0, 100, 5000)
    assert task_interval(scores.tolist()) == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval(), abs=0.05)


def test_tiered_scores_keep_their_coverage_near_100():
    rng = random.Random(0)
    assert coverage(task_interval, lambda: rng.choices([100, 40, 0], [90, 7, 3])[0], 92.8, cases=5) >= 0.95


@pytest.mark.parametrize("cases", [5, 30])
def test_skewed_costs_keep_their_coverage(cases):
    rng = random.Random(0)
    assert coverage(positive_interval, lambda: rng.lognormvariate(-0.5, 1), 1, cases) >= 0.93


def test_a_cost_that_never_varies_has_no_spread():
    assert positive_interval([0.1] * 7) == pytest.approx((0.1, 0.1))
    assert positive_interval([0, 0]) == (0, 0)


@pytest.mark.parametrize(("cases", "worse", "better"), [(10, 0.05, 0), (40, 0.03, 0), (40, 0.1, 0.02), (200, 0.01, 0)])
def test_paired_coverage_with_few_discordant_cases(cases, worse, better):
    held = 0
    for down in range(min(cases, 15) + 1):
        for up in range(min(cases - down, 6) + 1):
            same = cases - down - up
            low, high = difference_interval([-100] * down + [100] * up + [0] * same)
            chance = comb(cases, down) * comb(cases - down, up) * worse**down * better**up
            held += chance * (1 - worse - better) ** same * (low <= 100 * (better - worse) <= high)
    assert held >= 0.95


@pytest.mark.parametrize("cases", [40, 200])
def test_a_paired_drop_is_found_when_the_exact_mcnemar_test_finds_it(cases):
    for down in range(1, 25):
        for up in range(min(down, 10)):
            p_value = stats.binomtest(up, up + down).pvalue
            _, high = difference_interval([-100] * down + [100] * up + [0] * (cases - down - up))
            if not 0.045 < p_value < 0.055:
                assert (high < 0) == (p_value < 0.05), (down, up)


def test_a_small_steady_drop_in_graded_scores_is_found():
    assert difference_interval([-4, -5, -6] * 10)[1] < 0


def test_cases_that_all_agree_do_not_prove_the_models_equal():
    low, high = difference_interval([0] * 5)
    assert low < -50 < 50 < high


@given(st.lists(st.floats(-300, 100), min_size=2, max_size=30))
def test_every_interval_holds_its_own_mean(values):
    mean = sum(values) / len(values)
    low, high = task_interval(values)
    assert 0 <= low <= max(0, mean) + 1e-6 and max(0, mean) - 1e-6 <= high <= 100
    low, high = difference_interval(values)
    assert low - 1e-6 <= mean <= high + 1e-6
    costs = [abs(value) / 1e4 for value in values]
    low, high = positive_interval(costs)
    assert 0 <= low <= sum(costs) / len(costs) + 1e-9 <= high + 2e-9


def test_one_value_has_no_interval():
    assert task_interval([50]) is positive_interval([1]) is difference_interval([0]) is None


@pytest.mark.parametrize("cases", [5, 10, 30, 58, 100])
def test_a_cost_interval_allows_for_rare_dear_trials_that_have_not_turned_up(cases):
    rng = random.Random(cases)

    def cost():
        return rng.uniform(0.9, 1.1) * (10 if rng.random() < 0.05 else 1) / 1.45

    assert coverage(positive_interval, cost, 1, cases) >= 0.95
