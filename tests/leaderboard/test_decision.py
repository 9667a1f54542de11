"""Keep or switch, the saving, and what every format opens with."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from bakeoff.domain.grade import CheckResult
from bakeoff.domain.run import RaceOutcome
from bakeoff.reports.leaderboard.markdown import leaderboard_markdown
from support.answers import boxes, count_box
from support.boards import board_of, graded, printed, trials
from support.server import Server

USUAL = [100 * (n % 10 != 9) for n in range(400)]
DEAR, CHEAP = trials("dear", USUAL, 0.05), trials("cheap", USUAL, 0.01)


def test_an_equal_and_cheaper_model_is_a_switch_with_its_saving():
    board = board_of(DEAR, CHEAP, current="dear", calls_per_month=100_000)
    current, decision = board.current, board.decision
    assert (current.verdict, current.task_change, decision.firm) == ("switch", 0, True)
    assert (current.saving_usd, current.monthly_saving_usd) == pytest.approx((0.04, 4000))
    assert -2 < current.task_change_ci[0] < 0 < current.task_change_ci[1]
    assert printed(board, 120).splitlines()[:3] == [
        "Switch from dear to cheap, the cheapest with the best score.",
        "Switching saves $4,000 a month (80% of the bill).",
        "Monthly bill for 100,000 calls: $1,000 with cheap, $5,000 with dear.",
    ]


def test_the_model_in_production_is_kept_if_it_is_the_default():
    board = board_of(DEAR, trials("cheap", [0] * 80 + USUAL[80:], 0.01), current="dear")
    assert (board.current.verdict, board.current.saving_usd, board.saving) == ("keep", 0, None)
    assert board.decision.headline == "Keep dear, the best score." and board.decision.firm


def test_a_better_model_may_be_a_switch_that_costs_more():
    board = board_of(DEAR, trials("cheap", [0] * 80 + USUAL[80:], 0.01), current="cheap", calls_per_month=1000)
    assert (board.current.verdict, board.current.task_change) == ("switch", pytest.approx(18))
    assert board.decision.saving == "Switching costs an extra $40.00 a month (5× as much)."
    assert "dear is better than cheap (95% sure)." in board.decision.risk


def test_the_saving_has_a_range_that_holds_the_true_one_when_a_few_trials_cost_ten_times_the_rest():
    draw, held = random.Random(2), 0

    def costs(usual):
        return [usual * draw.uniform(0.5, 1.5) * (10 if draw.random() < 0.05 else 1) for _ in range(30)]

    for _ in range(100):
        board = board_of(trials("old", [100] * 30, costs(0.05)), trials("new", [100] * 30, costs(0.01)), current="old")
        low, high = board.saving.usd_ci
        held += low <= 1.45 * 0.04 <= high
        assert low <= board.saving.usd <= high and "95% likely to be between $" in board.decision.bill
    assert held >= 95


def test_a_saving_that_may_be_a_loss_says_so():
    old, new = trials("old", [100] * 20, [0.01, 0.03] * 10), trials("new", [100] * 20, [0.028, 0.01] * 10)
    assert re.search(r"between \$[\d.]+ more and \$[\d.]+ less", board_of(old, new, current="old").decision.bill)


def test_a_free_model_can_not_cost_more():
    board = board_of(trials("old", [100] * 5, [1, 2, 3, 4, 5]), trials("new", [100] * 5, 0), current="old")
    assert board.saving.usd_ci[0] >= 0


def test_few_cases_are_undecided_and_the_cases_asked_for_settle_it():
    def current(count):
        return board_of(DEAR[:count], CHEAP[:count], current="dear").current

    few = current(12)
    assert few.verdict == "undecided" and current(12 + few.more_cases).verdict == "switch"
    assert current(1).verdict == "undecided" and current(1).task_change_ci is None


def test_the_cases_that_would_get_worse_are_named_and_quoted_first():
    scores = [*USUAL[:200], 0, *USUAL[201:399], 100]
    board = board_of(DEAR, trials("cheap", scores, 0.01), current="dear")
    assert (board.current.worse_cases, board.current.better_cases) == (("c200",), ("c399",))
    assert "1 case would get worse (c200), and 1 better." in board.decision.risk
    assert [failure.passed_by for failure in board.failures] == ["dear", None, None]


def guessed(results, count):
    return [graded(result, bounds=(0, 100) if n < count else None) for n, result in enumerate(results)]


WRONG_AT_FIRST = trials("dear", [0] * 40 + USUAL[40:], 0.05)
DOUBTS = {
    "the default's unsure grades": (DEAR, guessed(CHEAP, 40)),
    "the current model's unsure grades": (guessed(WRONG_AT_FIRST, 40), trials("cheap", [0] * 30 + USUAL[30:], 0.01)),
    "an unknown cost": (trials("dear", USUAL, None), CHEAP),
    "a third model's unknown cost": (DEAR, CHEAP, trials("other", USUAL, None)),
    "the current model's missing trials": (trials("dear", [None] * 200 + USUAL[200:], 0.05), CHEAP),
    "a third model's missing trials": (DEAR, CHEAP, trials("other", [100] + [None] * 399, 0.001)),
    "a substitute": ([one._replace(substitute="other") for one in trials("dear", [0] * 400, 0.05)], CHEAP),
    "no default": (trials("dear", [0] * 400), trials("cheap", [0] * 400)),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_is_not_known_never_makes_a_switch(doubt):
    board = board_of(*DOUBTS[doubt], current="dear")
    assert board.current.verdict == "undecided" and not board.decision.firm
    assert board.decision.headline.startswith("Undecided")


def test_missing_trials_count_for_the_current_model_even_where_the_default_is_firm():
    board = board_of(trials("dear", [None] * 50 + USUAL[50:], 0.05), CHEAP, current="dear")
    assert not board.provisional and board.current.task_change == 0
    assert board.current.verdict == "undecided"


def test_a_provisional_keep_is_not_firm():
    board = board_of(DEAR, trials("other", USUAL, None), current="dear")
    assert board.current.verdict == "keep" and board.decision.headline.startswith("Provisional: keep dear for now")


def test_a_model_that_is_barred_is_told_why():
    check = CheckResult(name="No refund", blocking=True, passed=False)
    board = board_of([graded(DEAR[0], checks=(check,)), *DEAR[1:]], CHEAP, current="dear")
    assert board.current.verdict == "switch" and "failed the blocking check" in board.decision.risk[0]


def test_a_model_that_a_race_stopped_is_compared_on_the_shared_cases_and_gets_no_points():
    race = {"race": RaceOutcome(pick="cheap", stopped=("dear", "tiny"))}
    cheap = trials("cheap", USUAL, [0.02] * 10 + [0.01] * 390)
    board = board_of(DEAR[:10], cheap, trials("tiny", [0] * 10, 0.0001), manifest=race, current="dear")
    assert (board.current.verdict, board.current.saving_usd) == ("undecided", pytest.approx(0.03))
    assert "on the 10 cases that both ran" in " ".join(board.decision.risk)
    assert "10250" not in printed(board, 160)


def test_a_model_just_outside_the_margin_is_seldom_a_switch():
    draw, switches = random.Random(1), 0
    for _ in range(200):
        cheaper = [trials(f"m{n}", [100 * (draw.random() > 0.021) for _ in range(300)], 0.01) for n in range(3)]
        switches += board_of(trials("dear", [100] * 300, 0.05), *cheaper, current="dear").current.verdict == "switch"
    assert switches <= 10


def test_with_no_current_model_the_saving_is_against_the_best_scorer_or_the_most_expensive_contender():
    best = trials("best", [100] * 10 + USUAL[10:], 0.02)
    assert board_of(DEAR, CHEAP, best).decision.saving == (
        "It saves $10.00 per 1,000 calls (50% of the bill) against best, the best scorer."
    )
    board = board_of(DEAR, CHEAP, trials("bad", [10] * 400, 9), calls_per_month=100_000)
    assert (
        board.decision.saving == "It saves $4,000 a month (80% of the bill) against dear, the most expensive contender."
    )
    assert board.current is None and board.decision.headline == board.recommendation


def test_thin_evidence_comes_first_with_what_the_cheaper_model_would_save():
    def board(copies):
        dear, cheap = [100] * 36 + [0] * 4, [0] * 3 + [100] * 35 + [0] * 2
        return board_of(
            trials("dear", dear * copies, 0.1), trials("cheap", cheap * copies, 0.01), calls_per_month=10**5
        )

    thin = board(1)
    assert thin.decision.headline.startswith("The evidence is thin: it can't rule out cheap, at 1/10 of the cost.")
    more = thin.paired.alternative_more_cases
    assert f"and save $9,000 a month (90% of the bill): about {more:,} more cases" in thin.decision.risk[0]
    assert not thin.decision.firm and board(2 + more // 40).decision.firm


def test_the_current_model_is_compared_once_when_it_is_also_the_cheaper_rival():
    board = board_of(trials("dear", [100] * 20, 0.1), trials("cheap", [0] + [100] * 19, 0.01), current="cheap")
    assert board.paired.alternative.model == "cheap"
    assert [sentence.split()[:3] for sentence in board.decision.risk] == [
        ["The", "score", "would"],
        ["No", "case", "would"],
        ["dear", "may", "really"],
    ]


def test_an_import_stores_the_current_model_only_if_it_has_it(cli):
    file = cli.write("r.csv", "model,case,score\na,x,100\nb,x,0\n")
    assert "--current 'c'" in cli("import", file, "--current", "c", exit=2).stderr
    assert cli.json("import", file, "--current", "a")["current"]["verdict"] == "keep"


def test_depth_is_left_out_when_no_model_has_any():
    board = board_of(DEAR, CHEAP)
    assert "Depth" not in printed(board, 200) + leaderboard_markdown(board)


def test_a_run_remembers_the_current_model_and_every_format_quotes_three_failures(cli):
    task = cli.write("task.yaml", boxes(8))
    with Server(lambda request: count_box(False)) as server:
        assert "--current 'c' is not one of" in cli("run", task, "--models", "a,b", "--current", "c", exit=2).stderr
        server.script = lambda request: count_box(len(server.requests) < 3)
        cli.run(server, task, ["a"], "--current", "a", "--concurrency", 1, "--no-judge")
    board = cli.json("leaderboard")
    assert board["current"]["verdict"] == "keep" and len(board["failures"]) == 3
    markdown = MarkdownIt().render(cli("report", "--format", "markdown").stdout)
    for text in (cli("leaderboard").stdout, markdown):
        assert all(failure["question"] and failure["case"] in text for failure in board["failures"])
        assert text.index("Keep a") < text.index("Where a fails") < text.index("Task (95%)")
    assert "Name one of them" in cli("leaderboard", "--current", "b", exit=2).stderr
