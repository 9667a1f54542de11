"""What a provider's refusals and fallbacks do to a run and its default."""

from support.answers import box_of, boxes, count_box
from support.boards import board_of, rows, trials
from support.cli import by_model
from support.server import Response, Server, fail

FILTERED = Response({"error": {"message": "The prompt was blocked.", "code": "content_filter"}}, 400)


def test_a_prompt_that_is_always_filtered_is_a_refusal_even_under_a_budget(cli):
    def script(request):
        return FILTERED if box_of(request) < 3 else count_box(cost=0.001 if request.model == "a" else 0.05)

    with Server(script) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(10)), ["a", "b"], "--budget", 5)
    assert (board["default"], board["provisional"], board["complete"]) == ("a", False, True)
    assert by_model(board)["a"]["task"] == 70


def test_the_same_rejection_of_every_request_stops_the_model_and_a_resume_tries_every_case(cli):
    def script(request):
        return fail(400, f"Bad schema (req_{len(server.requests)}).") if request.model == "m" else count_box()

    with Server(script) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(40)), ["m", "other"], "--concurrency", 2, exit=3)
        tried = len(server.calls("m"))
        cli("resume", exit=3)
    assert 5 <= tried < 20 and len(server.calls("m")) == tried + 40
    assert "Bad schema" in by_model(board)["m"]["note"]
    assert by_model(board)["other"]["task"] == 100


def test_quick_rejections_of_some_cases_do_not_stop_a_model_that_answers_slowly(cli):
    with Server(lambda request: fail(400) if box_of(request) % 3 == 0 else count_box(delay=0.3)) as server:
        [row] = cli.run(server, cli.write("task.yaml", boxes(30)), ["m"], "--concurrency", 24, exit=3)["rows"]
    assert (row["trials"], row["errors"]) == (20, 10)


def test_a_model_that_another_answered_for_is_priced_as_that_one_and_is_not_the_default(cli):
    prices = {"mini": 1, "large": 17}
    models = {name: {"model": f"{name}-v2", "price": {"input": each, "output": each}} for name, each in prices.items()}
    cli.write("bakeoff.yaml", {"models": models})
    down = [True]

    def script(request):
        if down and request.model == "mini-v2":
            return fail(401)
        return Response({**count_box(cost=None, tokens=(900, 100)).body, "model": "large-v2-2026-08-06"})

    with Server(script) as server:
        cli.run(server, cli.write("task.yaml", boxes(4)), prices, exit=3)
        down.clear()
        board = cli.json("resume")  # which has no need to open the other model
    mini = by_model(board)["mini"]
    assert (board["default"], mini["cost_usd"], mini["substitutes"]) == ("large", 0.017, {"large-v2-2026-08-06": 4})
    assert "large-v2-2026-08-06" in mini["reason"]
    assert cli.json("sql", "SELECT DISTINCT model FROM steps WHERE substitute IS NOT NULL") == [{"model": "mini"}]


def with_substitutes(results, count):
    return [result._replace(substitute="large") for result in results[:count]] + results[count:]


def test_a_few_substituted_trials_that_change_nothing_leave_the_default():
    board = board_of(with_substitutes(trials("mini", [100] * 100), 1), trials("dear", [100] * 100, cost=1))
    assert (board.default, board.provisional) == ("mini", False)
    assert "Answered by large in 1 of 100" in rows(board)["mini"].note


def test_borrowed_points_neither_make_a_contender_nor_push_another_out():
    borrower = with_substitutes(trials("dear", [100] * 20, cost=1), 2)
    board = board_of(borrower, trials("cheap", [0, 0] + [100] * 18))
    assert (board.default, board.provisional, rows(board)["dear"].task) == ("cheap", True, 100)
    assert any("answered for dear" in line for line in board.confidence)


def test_a_model_that_never_answered_for_itself_is_no_default():
    board = board_of(with_substitutes(trials("mini", [100] * 3), 3))
    assert board.default is None and "another model" in board.recommendation
