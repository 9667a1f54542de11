"""The warning that our own lateness is in a model's seconds."""

import asyncio
import time

import pytest

import bakeoff
from support.answers import boxes, count_box
from support.server import Server


def run_beside(cli, neighbour, delay):
    async def both(server):
        beside = asyncio.create_task(neighbour())
        task = cli.write("task.yaml", boxes(4))
        run = await bakeoff.run_async(task, models=["m"], base_url=server.url, runs_dir=cli.folder)
        beside.cancel()
        return [limit for limit in run.leaderboard().limits if "own lag" in limit]

    with Server(lambda request: count_box(delay=delay)) as server:
        return asyncio.run(both(server))


async def hog():
    while True:
        time.sleep(0.05)
        await asyncio.sleep(0)


def test_a_blocked_event_loop_is_warned_of(cli):
    with pytest.warns(UserWarning, match="own lag"):
        [limit] = run_beside(cli, hog, delay=0.2)
    assert "of the seconds of m" in limit


def test_an_idle_one_is_not(cli):
    assert run_beside(cli, asyncio.Event().wait, delay=3) == []
