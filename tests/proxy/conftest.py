import json
import urllib.error
import urllib.request

import pytest

import bakeoff
from support.providers import environment
from support.server import Server


class Desk:
    """Runs an agent given as a function, in a scratch folder. The answer to every case is 42."""

    def __init__(self, cli):
        self.cli = cli

    def run(self, agent, server, models=("a",), cases=1, **options):
        prompts = [{"id": f"c{n}", "prompt": f"How many in box {n}?", "expect": "SELECT 42 AS n"} for n in range(cases)]
        at = {"base_url": server.url} if server else {}
        self.latest = bakeoff.run(
            self.cli.write("task.yaml", {"cases": prompts}), models=models, agent=agent, no_judge=True, **at, **options
        )
        return self.latest.leaderboard()

    def lines(self, log):
        path = self.latest.folder / f"{log}.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    @property
    def trial(self):
        return self.lines("trials")[-1]

    @staticmethod
    def post(request, path, body, key=None, timeout=60, **headers):
        """The status and the body, from a client with no retries."""
        headers = {"Authorization": f"Bearer {key or request['api_key']}", **headers}
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            reply = opener.open(urllib.request.Request(request["base_url"] + path, data, headers), timeout=timeout)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            content = reply.read()
        return reply.status, json.loads(content) if content.startswith(b"{") else content.decode()

    @classmethod
    def chat(cls, request, text=None, model="main", **params):
        messages = [{"role": "user", "content": text}] if text else request["messages"]
        _, body = cls.post(request, "/chat/completions", {"model": model, "messages": messages, **params})
        return body["choices"][0]["message"]["content"]


@pytest.fixture
def desk(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return Desk(cli)


@pytest.fixture
def providers(monkeypatch):
    """Starts a server that stands for every named provider."""

    def serve(script):
        server = Server(script).__enter__()
        servers.append(server)
        for name, value in environment(server).items():
            monkeypatch.setenv(name, value)
        return server

    servers = []
    yield serve
    for server in servers:
        server.__exit__()
