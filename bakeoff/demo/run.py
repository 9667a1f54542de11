"""Serves the stand-ins on loopback, and sends them through the same runner as any model."""

import asyncio
from pathlib import Path

from aiohttp import web

from bakeoff.demo.stand_ins import STAND_INS
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.policy import Policy
from bakeoff.runner.request import Host, Observer, RunRequest
from bakeoff.runner.start import start_run
from bakeoff.store.run import Run

NEXT_STEPS = """
Look closer:     bakeoff show demo/inner-join    bakeoff report -o report.html
Run real models: bakeoff run --models openai/gpt-6-luna,gemini/gemini-3.8-flash
                 with OPENAI_API_KEY and GEMINI_API_KEY set, or in .env
Use your data:   bakeoff init sales.xlsx"""


async def run_demo(runs_dir: Path, policy: Policy, observer: Observer) -> Run:
    app = web.Application()
    app.router.add_post("/chat/completions", _complete)
    server = web.AppRunner(app, access_log=None)
    await server.setup()
    try:
        await web.TCPSite(server, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{server.addresses[0][1]}"
        specs = tuple(ModelSpec(name=name, model=name, base_url=url, price=it.price) for name, it in STAND_INS.items())
        request = RunRequest(["evaluation-trends"], list(STAND_INS), runs_dir, policy=policy, stand_ins=specs)
        return await start_run(request, Host(observer))
    finally:
        await server.cleanup()


async def _complete(request: web.Request) -> web.Response:
    body = await request.json()
    stand_in = STAND_INS[body["model"]]
    await asyncio.sleep(stand_in.seconds_a_step)
    return web.json_response(stand_in.reply(body["messages"]))
