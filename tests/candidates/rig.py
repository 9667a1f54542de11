"""Drives a real LocalAnswerer against a scripted gateway, with a limiter and a journal that only take notes."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from pathlib import Path

from bakeoff.candidates.local_answerer import LocalAnswerer
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.protocols import Assignment
from bakeoff.domain.run import Options
from bakeoff.domain.trial import Step, ToolResult, TrialKey
from bakeoff.gateway.client import Gateway
from bakeoff.loading.tasks import load_tasks
from support.server import Server, say

CASE = {"id": "one", "prompt": "How many?", "expect": "SELECT 3 AS pets"}
PETS = "name,born,weight kg\nRex,2020-01-31,30.5\nTom,2021-06-01,4\nZoë,2022-12-24,\n"


class Notes:
    def __init__(self):
        self.records, self.releases, self.admitted = [], [], 0

    async def admit(self, request_size):
        self.admitted += 1

    async def release(self, end, cost_usd):
        self.releases.append((end, cost_usd))

    async def back_off(self, seconds):
        pass

    async def record(self, record):
        self.records.append(record)

    @property
    def steps(self):
        return tuple(record for record in self.records if isinstance(record, Step))

    @property
    def results(self):
        return tuple(record for record in self.records if isinstance(record, ToolResult))


class Rig:
    def __init__(self, cli):
        self.cli, self.folder, self.env = cli, cli.folder, dict(cli.env)
        cli.write("pets.csv", PETS)

    def load(self, source=None, **fields):
        fields = {"data": {"pets": "pets.csv"}, "cases": [CASE], **fields}
        source = source or self.cli.write("pets.yaml", {key: value for key, value in fields.items() if value})
        self.data_dir = self.folder / f"data{len(list(self.folder.glob('data*')))}"
        self.data_dir.mkdir()
        [self.task] = load_tasks([str(source)], self.data_dir).tasks
        return self

    @asynccontextmanager
    async def answerer(self, specs, functions=None, **options):
        parts = {"tasks": [self.task], "data_dir": self.data_dir, "specs": specs, "options": Options(**options)}
        async with (
            Gateway([spec for spec in specs if isinstance(spec, ModelSpec)], self.env) as gateway,
            LocalAnswerer(**parts, env=self.env, gateway=gateway, functions=functions or {}) as answerer,
        ):
            self.harness = answerer.harness
            yield answerer

    def assignment(self, model, case=0, **stored):
        case = self.task.cases[case]
        return Assignment(TrialKey(model, case.id, 0), self.task.name, case.prompt, **stored)

    def answer(self, spec, stored=None, **options):
        """One trial. What it journalled and paid is left in `notes`."""

        async def run():
            async with self.answerer([spec], **options) as answerer:
                return await answerer.answer(self.assignment(spec.name, **(stored or {})), self.notes, self.notes)

        self.notes = Notes()
        return asyncio.run(run())

    def play(self, replies, **options):
        """One trial of a model that gives these replies and then says "Done."; `requests` are what it was sent."""
        with Server(lambda request: [*replies, say("Done.")][request.step]) as server:
            self.requests = server.requests
            return self.answer(model_at(server), **options)

    def shown(self, calls, **options):
        """What a model is shown for each call."""
        self.play([say(calls=[call]) for call in calls], max_steps=len(calls) + 1, **options)
        return self.requests[-1].tool_results


def model_at(server):
    return ModelSpec(name="m", model="m", base_url=server.url)


def children_of(pid=None):
    tasks = Path(f"/proc/{pid or os.getpid()}/task")
    return [int(child) for file in tasks.glob("*/children") for child in file.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return held
