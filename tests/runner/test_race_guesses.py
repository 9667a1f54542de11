"""A race does not settle the default on grades that are only guesses."""

import pytest

from bakeoff.scheduler.plan import shuffled
from support.answers import box_of
from support.cli import by_model
from support.server import Server, say

CASES = [{"id": str(n), "prompt": f"Which desk takes box <{n}>?", "expect": {"label": "billing"}} for n in range(100)]
FIRST = int(shuffled([case["id"] for case in CASES], 0)[0])


@pytest.mark.parametrize(("reply", "provisional"), [("It goes to billing, I think.", True), ("", False)])
def test_the_default_is_firm_only_if_no_reading_of_the_guesses_could_change_it(cli, reply, provisional):
    """`cheap` is plainly wrong on the race's first case. A wordy reply to the others is guessed 0, and may be right."""

    def script(request):
        if request.model == "expensive":
            return say("billing", cost=0.02)
        return say("" if box_of(request) == FIRST else reply, cost=0.001)

    with Server(script) as server:
        board = cli.run(
            server, cli.write("task.yaml", {"cases": CASES}), ["expensive", "cheap"], "--race", "--no-judge"
        )
    assert (board["default"], board["provisional"]) == ("expensive", provisional)
    assert provisional or by_model(board)["cheap"]["trials"] < 30
