"""A scripted OpenAI-compatible gateway on loopback, as strict about history as a real provider."""

import asyncio
import itertools
import json
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

_numbers = itertools.count(1)


@dataclass
class Request:
    path: str
    body: dict
    headers: dict
    at: float

    @property
    def model(self):
        return self.body.get("model")

    @property
    def step(self):
        return [message["role"] for message in self.body["messages"]].count("assistant")

    @property
    def text(self):
        return json.dumps(self.body["messages"], ensure_ascii=False)

    @property
    def tool_results(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]


@dataclass
class Response:
    """`body` is JSON, raw bytes, or None to drop the connection."""

    body: object
    status: int = 200
    delay: float = 0
    headers: dict = field(default_factory=dict)


def call(name, arguments, call_id=None):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": call_id or f"c{next(_numbers)}", "type": "function", "function": {"name": name, "arguments": text}}


def query(sql):
    return call("query", {"sql": sql})


def canvas(columns, rows, title="Result", chart="table"):
    return call("attach_canvas", {"title": title, "chart": chart, "columns": columns, "rows": rows})


def say(content=None, calls=(), *, cost=0.001, tokens=(100, 10), delay=0, finish=None, **fields):
    message = {"role": "assistant", "content": content, **({"tool_calls": list(calls)} if calls else {}), **fields}
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    body = {
        "id": f"r{next(_numbers)}",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish or ("tool_calls" if calls else "stop")}],
        "usage": usage if cost is None else {**usage, "cost": cost},
    }
    return Response(body, delay=delay)


def fail(status, message="Scripted fault.", retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response({"error": {"message": message}}, status, headers=headers)


def _check_history(messages):
    calls = [each for message in messages for each in message.get("tool_calls") or ()]
    asked = [each["id"] for each in calls]
    assert len(set(asked)) == len(asked), "a call id is used twice"
    assert asked == [m["tool_call_id"] for m in messages if m["role"] == "tool"], "a call has no result"
    assert all(isinstance(json.loads(each["function"]["arguments"]), dict) for each in calls), "arguments"


class Server:
    """`with Server(script) as server`: script maps a Request to a Response, on any POST path."""

    def __init__(self, script):
        self.script = script
        self.requests = []
        self.billed = 0.0
        self.in_flight = 0
        self.peak_in_flight = 0
        self._faults = []

    def calls(self, model):
        return [request for request in self.requests if request.model == model]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._faults:
            raise self._faults[0]

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"

    async def _handle(self, incoming):
        headers = {name.lower(): value for name, value in incoming.headers.items()}
        request = Request(incoming.path, await incoming.json(), headers, time.monotonic())
        self.requests.append(request)
        try:
            if request.path.endswith("/chat/completions"):
                _check_history(request.body["messages"])
            response = self.script(request)
        except Exception as fault:
            self._faults.append(fault)
            response = fail(400, repr(fault))
        if isinstance(response.body, dict):
            self.billed += (response.body.get("usage") or {}).get("cost") or 0
        self.in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            await asyncio.sleep(response.delay)
        finally:
            self.in_flight -= 1
        if response.body is None:
            incoming.transport.abort()
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        headers = {"Content-Type": "application/json", **response.headers}
        return web.Response(body=body, status=response.status, headers=headers)
