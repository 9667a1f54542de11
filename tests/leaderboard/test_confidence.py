import pytest

from bakeoff.domain.result import Result, Spend
from bakeoff.leaderboard.board import margin_warning
from support.boards import board_of, graded, published, rows, trials


def right_but(wrong, cases):
    return [0 if case in wrong else 100 for case in range(cases)]


def near_tie(times):
    """Each model misses one case in 50, and not the same one."""
    return trials("luna", right_but([0], 50) * times, 0.01), trials("sol", right_but([1], 50) * times, 0.28)


def test_a_settled_default_is_stated_with_its_saving():
    board = board_of(*near_tie(20))
    assert board.confidence == ("luna is within 2 points of the best (95% sure), at 1/28 of the cost of sol.",)


def test_a_clear_lead_is_stated():
    board = board_of(trials("good", [100] * 30, 0.5), trials("poor", [100, 0] * 15))
    assert board.confidence == ("good is the best (95% sure).", "Every cheaper model scores clearly lower.")


def test_the_cases_forecast_do_settle_it_and_fewer_do_not():
    paired = board_of(*near_tie(1)).paired
    needed = (50 + paired.more_cases) / 50
    assert not paired.settled
    assert board_of(*near_tie(int(needed) + 1)).paired.settled
    assert not board_of(*near_tie(int(needed) - 1)).paired.settled
    assert f"Too close to call: about {paired.more_cases} more cases" in board_of(*near_tie(1)).confidence[0]


def test_no_forecast_when_the_default_sits_on_the_margin():
    board = board_of(trials("best", [100] * 50, 0.5), trials("cheap", right_but([3], 50)))
    assert (board.default, board.paired.more_cases) == ("cheap", None)


def test_more_models_to_pick_from_make_it_less_sure():
    luna, sol = near_tie(4)
    crowd = [[result._replace(model=f"sol-{n}") for result in sol] for n in range(9)]
    assert board_of(luna, *crowd).paired.shortfall > board_of(luna, sol).paired.shortfall + 1


def test_the_cheapest_model_that_cannot_be_told_apart_wins_at_the_margin_named():
    field = (
        trials("best", [100] * 30, 0.5),
        trials("close", right_but([4], 30), 0.2),
        trials("cheap", right_but([7, 2], 30), 0.1),
        trials("cheapest", [100, 0] * 15, 0.01),
    )
    board = board_of(*field)
    rival, margin = board.paired.alternative, board.paired.alternative_margin
    assert (rival.model, rival.worse_cases, rival.better_cases, margin) == ("cheap", ("c2", "c7"), (), 6.7)
    assert "is cheap: it would win at a margin of 6.7 points." in board.confidence[-1]
    assert (board_of(*field, margin=6.7).default, board_of(*field, margin=6.6).default) == ("cheap", "close")


def test_a_lone_case_is_settled_by_repeats_for_that_prompt():
    board = board_of(*(trials(model, [100], repeat=n) for model in "ab" for n in range(5)))
    assert "more repeats" in board.confidence[0] and "on this prompt" in board.confidence[0]


@pytest.mark.parametrize(
    ("cases", "margin", "words"),
    [(40, 2, "one case (2.5 points) outweighs the margin"), (50, 2, None), (1, 2, "point estimate"), (99, 0, "noise")],
)
def test_the_warning_before_spending(cases, margin, words):
    warning = margin_warning(cases, 1, margin)
    assert words in warning if words else warning is None


def test_a_note_names_a_wrong_cell():
    assert rows(published())["grok-4.7"].note == "Scored 0. April 2025: submissions stated 41, source 43."


def test_a_note_counts_what_went_wrong():
    right, unreadable, wrong, tired, overridden = trials("m", [100, 0, 0, 0, 100], input_tokens=100, cached_tokens=25)
    results = [
        graded(right, "Right"),
        graded(unreadable, "Nothing readable", "unreadable"),
        graded(wrong, "North: stated 5, source 6", "wrong"),
        graded(tired._replace(outcome="out_of_steps"), "No table", "missing"),
        graded(overridden, "Right")._replace(override="Fair rounding"),
    ]
    [row] = board_of(results).rows
    assert (row.unreadable, row.overrides, row.cached_share) == (1, 1, 0.25)
    assert row.note == (
        "The only model. Right on 2 of 5. North: stated 5, source 6 (case c2). Ran out of steps on 1. "
        "1 answer with no result to read. 1 grade overridden (“Fair rounding”). 25% of input cached."
    )


def test_a_note_gives_the_providers_message_and_why_the_model_was_halted():
    board = board_of(trials("m", [None], error="400: Bad schema."), manifest={"halted": {"m": "The budget is spent."}})
    assert "1 unfinished: 400: Bad schema. Halted: The budget is spent." in board.rows[0].note


def test_a_halt_that_stopped_every_model_is_said_once():
    halted = dict.fromkeys("ab", "the budget is spent")
    board = board_of(trials("a", [100, None]), trials("b", [100]), manifest={"halted": halted})
    assert "Halted: the budget is spent." in board.limits[0]
    assert not any("budget" in row.note for row in board.rows)


def test_the_limits_say_why_the_judge_was_halted():
    waiting = graded(Result("m", "c0", 0, None), missing_verdicts=2)
    board = board_of([waiting], manifest={"halted": {"j (judge)": "HTTP 401: Bad key."}})
    assert board.limits[1] == "Halted j (judge): HTTP 401: Bad key."


def test_a_missing_verdict_is_no_zero_and_leaves_the_run_incomplete():
    board = board_of(trials("m", [80]), [graded(Result("m", "c1", 0, None, 0.03), missing_verdicts=2)])
    [row] = board.rows
    assert (row.task, row.trials, row.errors, row.cost_usd, board.complete) == (80, 2, 0, 0.02, False)
    assert "2 verdicts missing" in row.note


def test_the_limits_say_how_the_figures_were_measured():
    board = board_of(
        trials("listed", [100, 0], cost_source="list"),
        trials("unpriced", [100, 0], None),
        trials("billed", [100, 0], cost_source="billed"),
        manifest={"added": {"billed": "2025-02-03T10:00:00Z"}, "warnings": ["Our own lag was 5%."]},
        spend=Spend(0.04, unpriced_calls=2),
    )
    assert board.limits == (
        "Cost is at list price for listed, and unknown for unpriced.",
        "The spend leaves out 2 calls of unknown cost.",
        "Seconds were measured at different times: billed joined the run on 2025-02-03.",
        "Our own lag was 5%.",
    )
    assert board.fixes == ("Set a price in bakeoff.yaml ($ per million tokens): price: {input: 2, output: 8}",)


def test_the_margin_is_quoted_as_it_was_set():
    board = board_of(trials("dear", [90.1] * 50, 0.5), trials("cheap", [90] * 50), margin=0.25)
    assert board.recommendation == "Default: cheap, the cheapest within 0.25 points of the best."


def test_points_above_100_follow_the_formula_and_are_explained():
    board = board_of(trials("right", [100], 0.0478), trials("wrong", [0], 0.01), baseline="correct")
    assert board.rows[1].cost_points == pytest.approx(478)
    assert board.limits[-1] == "100 points is the cheapest or fastest contender, so others can have more: wrong."
