"""A run's candidates, with the workers and servers that they need."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, Self

from bakeoff.candidates import loop
from bakeoff.candidates.prompt import about_tables, system_prompt
from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CandidateSpec
from bakeoff.domain.protocols import Assignment, Journal, Pacer
from bakeoff.domain.run import Harness, Opening, Options
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Trial
from bakeoff.gateway.client import Gateway
from bakeoff.tools.canvas import ATTACH_CANVAS
from bakeoff.tools.query import memory_for, query_tool
from bakeoff.tools.sandbox.pool import Database, Sandbox
from bakeoff.tools.toolbox import Toolbox


class Lineup:
    harness: Harness

    def __init__(
        self,
        *,
        tasks: Sequence[Task],
        data_dir: Path,
        specs: Sequence[CandidateSpec],
        options: Options,
        env: Mapping[str, str],
        gateway: Gateway,
        functions: Mapping[str, Callable[..., Any]] = {},
    ) -> None:
        self._tasks, self._data_dir, self._options, self._gateway = tasks, data_dir.absolute(), options, gateway
        self._loops: dict[str, loop.Loop] = {}

    async def __aenter__(self) -> Self:
        self._stack = AsyncExitStack()
        sandbox = Sandbox(memory_for(self._tasks))
        self._stack.push_async_callback(sandbox.close)
        for task in self._tasks:
            tools = []
            if task.tables:
                database = Database(str(self._data_dir / task.database), task.as_of)
                await sandbox.check(database)
                about = "" if task.system_prompt is None else about_tables(task)
                tools = [query_tool(sandbox, database, self._options.query_timeout, about), ATTACH_CANVAS]
            self._loops[task.name] = loop.Loop(self._gateway, system_prompt(task), Toolbox(tools), self._options)
        openings = {name: Opening(system=each.system, tools=each.toolbox.schemas) for name, each in self._loops.items()}
        self.harness = Harness(fingerprint=digest([each.model_dump() for each in openings.values()]), openings=openings)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def answer(self, assignment: Assignment, pacer: Pacer, journal: Journal) -> Trial:
        return await self._loops[assignment.task].answer(assignment, pacer, journal)
