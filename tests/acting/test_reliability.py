"""pass^k, against values worked out by hand."""

import pytest
from scipy.stats import binomtest


def board_of(cli, rights, repeats):
    lines = [f"m,c{case},{100 * (at < right)},0.01,1" for case, right in enumerate(rights) for at in range(repeats)]
    cli("import", cli.write("results.csv", "\n".join(["model,case,score,cost_usd,seconds", *lines])))
    return cli.json("leaderboard")["rows"][0]["pass_k"]


def test_the_chance_of_k_in_a_row_is_averaged_over_cases(cli):
    found = board_of(cli, [4, 4, 3, 2, 0], 4)
    assert [each["chance"] for each in found] == pytest.approx([13 / 20, (2 + 3 / 6 + 1 / 6) / 5, 2.25 / 5, 2 / 5])
    assert found[-1]["chance_ci"] == pytest.approx(binomtest(2, 5).proportion_ci(), abs=1e-6)
    assert "40% (5–86)" in cli("leaderboard").stdout
    assert "pass_k_chance_ci_low" in cli("leaderboard", "--format", "csv").stdout


def test_a_lone_case_has_its_repeats_as_units_and_one_repeat_has_no_figure(cli):
    two = board_of(cli, [9], 10)[1]
    assert two["chance"] == pytest.approx(0.8)
    assert two["chance_ci"] == pytest.approx([end**2 for end in binomtest(9, 10).proportion_ci()], abs=1e-6)
    assert board_of(cli, [1, 0], 1) == []
