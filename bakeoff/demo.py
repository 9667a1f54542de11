"""`bakeoff demo`: scripted stand-ins for models, served on loopback and sent through the same runner as any model.

Each has fixed queries, and builds its answer from what they return.
"""

import asyncio
import json
from pathlib import Path
from typing import Any, NamedTuple

from aiohttp import web

from bakeoff.domain.candidate import ModelSpec, Price
from bakeoff.domain.policy import Policy
from bakeoff.runner.request import Observer, RunContext, RunRequest
from bakeoff.runner.start import start_run
from bakeoff.store.reader import Run

NEXT_STEPS = """
Look closer:     bakeoff show demo/inner-join    bakeoff report -o report.html
Run real models: bakeoff run --models openai/gpt-6-luna,gemini/gemini-3.8-flash
                 with OPENAI_API_KEY and GEMINI_API_KEY set, or in .env
Use your data:   bakeoff init sales.xlsx"""
_CHARACTERS_A_TOKEN = 4
_FIGURES = 'count(*) AS "Evaluations", round(avg(score_pct), 1) AS "Average score"'


class Breakdown(NamedTuple):
    title: str
    chart: str
    sql: str


def _breakdown(label: str, chart: str, group: str, join: str = "") -> Breakdown:
    sql = f'SELECT {group} AS "{label}", {_FIGURES} FROM evaluations e {join} GROUP BY 1 ORDER BY 1'
    return Breakdown(f"Evaluations by {label.lower()}", chart, " ".join(sql.split()))


_MONTH = "strftime(submitted_at, '%Y-%m')"
_TO_CLASSROOMS = "JOIN classrooms c ON c.id = e.classroom_id"
_MONTHLY = _breakdown("Month", "line", _MONTH)
_QUARTERLY = _breakdown("Quarter", "bar", "year(submitted_at) || '-Q' || quarter(submitted_at)")
_BY_CLASSROOM = _breakdown("Classroom", "bar", "coalesce(c.name, 'Unassigned')", f"LEFT {_TO_CLASSROOMS}")
_BY_TEMPLATE = _breakdown("Template", "bar", "t.name", "JOIN templates t ON t.id = e.template_id")
_MONTHLY_WITH_A_CLASSROOM = _breakdown("Month", "line", _MONTH, _TO_CLASSROOMS)  # loses the rows that have none
_EXPLORING = ("SELECT * FROM evaluations LIMIT 40", "SELECT * FROM classrooms", "SELECT * FROM templates")


class StandIn(NamedTuple):
    price: Price
    seconds_a_step: float
    breakdowns: tuple[Breakdown, ...]
    exploring: tuple[str, ...] = _EXPLORING[:1]  # queries that cost tokens and don't affect its answer

    def reply(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        """A chat completion: one query a step, then the canvases, then the answer."""
        step = sum(message["role"] == "assistant" for message in messages)
        queries = [*self.exploring, *(breakdown.sql for breakdown in self.breakdowns)]
        results = [message["content"] for message in messages if message["role"] == "tool"]
        tables = [json.loads(result) for result in results[len(self.exploring) : len(queries)]]
        if step < len(queries):
            message = _calling(step, "query", [{"sql": queries[step]}])
        elif step == len(queries):
            canvases = [
                {"title": breakdown.title, "chart": breakdown.chart, "columns": table["columns"], "rows": table["rows"]}
                for breakdown, table in zip(self.breakdowns, tables, strict=True)
            ]
            message = _calling(step, "attach_canvas", canvases)
        else:
            message = {"role": "assistant", "content": _summary(tables[0]["rows"])}
        usage = {"prompt_tokens": _tokens(messages), "completion_tokens": _tokens(message)}
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


STAND_INS = {
    "demo/thrifty": StandIn(Price(input=0.5, output=2), 0.32, (_MONTHLY,)),
    "demo/thorough": StandIn(Price(input=3, output=12), 0.3, (_MONTHLY, _BY_CLASSROOM, _BY_TEMPLATE), _EXPLORING),
    "demo/lavish": StandIn(Price(input=6, output=24), 0.5, (_MONTHLY,), _EXPLORING),
    "demo/quarterly": StandIn(Price(input=8, output=32), 0.55, (_QUARTERLY,)),
    "demo/inner-join": StandIn(Price(input=6, output=24), 0.25, (_MONTHLY_WITH_A_CLASSROOM,)),
}


def _calling(step: int, tool: str, arguments: list[dict[str, Any]]) -> dict[str, Any]:
    calls = [
        {"id": f"call_{step}_{number}", "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        for number, given in enumerate(arguments)
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def _summary(rows: list[list[Any]]) -> str:
    busiest, weakest = max(rows, key=lambda row: row[1]), min(rows, key=lambda row: row[2])
    return f"Volume peaked in {busiest[0]}, and scores were lowest in {weakest[0]}. The figures are in the canvas."


def _tokens(value: object) -> int:
    return len(json.dumps(value)) // _CHARACTERS_A_TOKEN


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
        return await start_run(request, RunContext(observer))
    finally:
        await server.cleanup()


async def _complete(request: web.Request) -> web.Response:
    body = await request.json()
    stand_in = STAND_INS[body["model"]]
    await asyncio.sleep(stand_in.seconds_a_step)
    return web.json_response(stand_in.reply(body["messages"]))
