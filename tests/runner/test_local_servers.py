"""A local server's queue stays out of the seconds, and one that overlaps its calls is kept busy."""

import heapq
import random
import time
from statistics import fmean

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.scheduler.local_servers import LocalServer, address_of
from bakeoff.scheduler.stalls import TimedCall
from support.answers import boxes, count_box
from support.cli import by_model
from support.server import Server, query, say


def one_at_a_time():
    """`quick` takes two calls of 0.2 s, and `slow` one of 0.6 s."""
    free = 0

    def script(request):
        nonlocal free
        now = time.monotonic()
        free = max(free, now) + {"quick": 0.2, "slow": 0.6}[request.model]
        if request.model == "quick" and not request.step:
            return say(calls=[query("SELECT 1")], delay=free - now, cost=None)
        return count_box(delay=free - now, cost=None)

    return Server(script)


def test_the_faster_model_wins_on_a_server_with_one_slot(cli):
    with one_at_a_time() as server:
        board = cli.run(server, cli.write("task.yaml", boxes(6)), ["quick", "slow"])
    seconds = {model: row["seconds"] for model, row in by_model(board).items()}
    assert seconds == pytest.approx({"quick": 0.4, "slow": 0.6}, rel=0.4)
    assert board["default"] == "quick"
    assert len(server.requests) == 18
    [steps] = cli.json("sql", "SELECT sum(seconds) AS seconds FROM steps")
    assert steps["seconds"] == pytest.approx(6 * sum(seconds.values()), abs=0.05)


def test_a_given_concurrency_is_used_from_the_start(cli):
    with Server(lambda request: count_box(delay=1)) as server:
        cli.run(server, cli.write("task.yaml", boxes(8)), ["a"], "--concurrency", 8)
    assert server.peak_in_flight == 8


def test_a_server_that_overlaps_calls_gets_all_eight(cli):
    with Server(lambda request: count_box(delay=0.4)) as server:
        cli.run(server, cli.write("task.yaml", boxes(20)), ["a", "b"])
    assert server.requests[1].at - server.requests[0].at >= 0.4
    assert server.peak_in_flight == 8


@pytest.mark.parametrize("one_at_a_time", [True, False])
def test_a_slow_first_call_changes_neither_the_seconds_nor_the_score_of_the_next(cli, one_at_a_time):
    free = 0

    def script(request):
        nonlocal free
        now = time.monotonic()
        free = (max(free, now) if one_at_a_time else now) + 4
        return count_box(delay=free - now)

    with Server(script) as server:
        board = cli.run(server, cli.write("task.yaml", boxes(1)), ["a", "b"], "--timeout", 5.5)
    assert all(row["task"] == 100 and row["seconds"] >= 3.9 for row in board["rows"])


def simulated(server_slots, work, calls=48):
    """Reported seconds over true ones, and the mean number of calls being worked on, on a clock of its own."""
    slots, now, free, due, took, true, waits = LocalServer(8), 0, [0] * server_slots, [], [], 0, []
    to_send = [(number, "ab"[number % 2]) for number in range(calls)]
    while to_send or due:
        while turn := next(
            (each for each in to_send[: 8 - len(due) - len(took) + len(waits)] if slots.has_room(each[1])), None
        ):
            to_send.remove(turn)
            call, seconds = TimedCall(turn[1], now := now + 1e-4), work(*turn)
            call.ended = max(now, heapq.heappop(free)) + seconds
            heapq.heappush(free, call.ended)
            heapq.heappush(due, (call.ended, turn, call))
            slots.sent(call)
            true += seconds
        slots.end_probe_if_idle()
        if due:
            now, _, call = heapq.heappop(due)
            took.append(now - call.sent)
            slots.replied(call, waits.append)
    slots.end_probe_if_idle()
    assert len(waits) == calls
    return (sum(took) - sum(waits)) / true, true / now


def steady(seed):
    return lambda number, model: 1 if model == "a" else 3


def varied(seed):
    """As real models are: the first calls load the weights, and the rest differ severalfold."""
    draw = random.Random(seed)
    return lambda number, model: 10 * (number < 2) + draw.lognormvariate(1, 0.7) * (1 if model == "a" else 2)


@pytest.mark.parametrize("server_slots", [1, 2, 4, 64])
@pytest.mark.parametrize("times", [steady, varied])
def test_seconds_are_true_and_the_slots_are_used(times, server_slots):
    errors, busy = zip(*(simulated(server_slots, times(seed)) for seed in range(30)), strict=True)
    assert fmean(errors) == pytest.approx(1, abs=0.02 if server_slots == 1 else 0.07)
    assert fmean(busy) > 0.4 * min(server_slots, 8)


@pytest.mark.parametrize(
    ("model", "base_url", "env", "local"),
    [
        ("m", "http://127.0.0.1:8000/v1", {}, True),
        ("m", "http://[::1]:8000/v1", {}, True),
        ("m", "http://localhost.example:8000/v1", {}, False),
        ("ollama_chat/m", None, {}, True),
        ("ollama_chat/m", None, {"OLLAMA_API_BASE": "http://gpu.example:11434"}, False),
        ("lm_studio/m", None, {"LM_STUDIO_API_BASE": "http://localhost:1234/v1"}, True),
        ("openai/m", None, {}, False),
    ],
)
def test_a_local_server_is_known_by_its_address(model, base_url, env, local):
    assert address_of(ModelSpec(name="m", model=model, base_url=base_url), env).is_local == local
