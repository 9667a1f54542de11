"""The Python API."""

import asyncio

import pytest

import bakeoff
from support.answers import boxes, count_box
from support.server import Server


def pipeline(request):
    assert request["messages"][-1]["content"].startswith("How many")
    return {"text": "There are 42.", "cost_usd": 0.0001}


async def guesser(request):
    return "There are 7."


def test_functions_compete_with_models_and_the_cli_reads_the_same_run(cli):
    task = cli.write("task.yaml", boxes(3))
    with Server(lambda request: count_box()) as server:
        models = ["bare", pipeline, {"hasty": guesser}]
        run = bakeoff.run(task, models=models, base_url=server.url, runs_dir=cli.folder / "runs")
    board = bakeoff.load_run(runs_dir=cli.folder / "runs").leaderboard()
    assert [(row.model, row.task) for row in board.rows] == [("pipeline", 100), ("bare", 100), ("hasty", 0)]
    assert board.model_dump(mode="json") == cli.json("leaderboard", run.id)
    assert run.leaderboard(max_cost=0.00001).default is None


def test_both_forms_work_inside_an_event_loop_as_in_a_notebook(cli):
    task = cli.write("task.yaml", boxes(1))

    async def cell():
        blocking = bakeoff.run(task, models=[pipeline], runs_dir=cli.folder)
        awaited = await bakeoff.run_async(task, models=[guesser], runs_dir=cli.folder)
        await awaited.resume_async([pipeline])
        return blocking.leaderboard().default, awaited.leaderboard().default

    assert asyncio.run(cell()) == ("pipeline", "pipeline")


def test_mistakes_raise_before_anything_runs(cli):
    with pytest.raises(bakeoff.BakeoffError, match="repeats"):
        bakeoff.run(models=[pipeline], repeats=0, runs_dir=cli.folder)
    with pytest.raises(TypeError, match="repeets"):
        bakeoff.run(models=[pipeline], repeets=2, runs_dir=cli.folder)
    with pytest.raises(bakeoff.BakeoffError, match="no runs"):
        bakeoff.load_run(runs_dir=cli.folder)


def test_a_function_whose_own_task_is_cancelled_is_unfinished(cli):
    async def abandoned(request):
        inner = asyncio.create_task(asyncio.Event().wait())
        inner.cancel()
        await inner

    models = {"awaits": abandoned, "blocks": lambda request: asyncio.run(abandoned(request)), "fine": pipeline}
    board = bakeoff.run(cli.write("task.yaml", boxes(2)), models=models, runs_dir=cli.folder / "runs").leaderboard()
    assert {row.model: row.errors for row in board.rows} == {"awaits": 2, "blocks": 2, "fine": 0}
