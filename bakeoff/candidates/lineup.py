"""A run's candidates, with the workers and servers that they need."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from bakeoff.candidates.harness import describe_harness
from bakeoff.candidates.loop import Loop
from bakeoff.candidates.pipelines.data_files import export_tables
from bakeoff.candidates.pipelines.opening import PipelineSpec, open_pipeline
from bakeoff.candidates.prompt import about_tables, system_prompt
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, ServiceSpec
from bakeoff.domain.protocols import Assignment, Journal, Pacer
from bakeoff.domain.run import Harness, Options
from bakeoff.domain.task import McpServer, Task
from bakeoff.domain.trial import Trial
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.secrets import Redactor
from bakeoff.tools.canvas import ATTACH_CANVAS
from bakeoff.tools.own_tools import OwnTools
from bakeoff.tools.query import memory_for, query_tool
from bakeoff.tools.sandbox.pool import Database, Sandbox
from bakeoff.tools.toolbox import Toolbox


@dataclass(kw_only=True, repr=False)  # its repr would hold the keys in env
class Lineup:
    """An Answerer. Entering it raises InputError for any fault of set-up; `gateway` is already entered."""

    tasks: Sequence[Task]
    data_dir: Path
    specs: Sequence[CandidateSpec]
    options: Options
    env: Mapping[str, str]
    gateway: Gateway
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    harness: Harness = field(init=False)

    async def __aenter__(self) -> Self:
        redact = Redactor(self.env, named_variables(self.tasks, self.specs))
        async with AsyncExitStack() as stack:
            self._pipelines = {
                spec.name: open_pipeline(
                    spec, stack, timeout=self.options.timeout, env=self.env, functions=self.functions, redact=redact
                )
                for spec in self.specs
                if isinstance(spec, PipelineSpec)
            }
            self._files = {
                task.name: (task, await asyncio.to_thread(export_tables, task, self.data_dir.absolute()))
                for task in self.tasks
                if self._pipelines
            }
            sandbox = Sandbox(memory_for(self.tasks))
            stack.push_async_callback(sandbox.close)
            own_tools = OwnTools(stack, self.env, redact)
            self._loops = {task.name: await self._loop(task, sandbox, own_tools) for task in self.tasks}
            self.harness = describe_harness(self._loops, self.options)
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def answer(self, assignment: Assignment, pacer: Pacer, journal: Journal) -> Trial:
        if pipeline := self._pipelines.get(assignment.key.model):
            return await pipeline.answer(assignment, *self._files[assignment.task], pacer)
        return await self._loops[assignment.task].answer(assignment, pacer, journal)

    async def _loop(self, task: Task, sandbox: Sandbox, own_tools: OwnTools) -> Loop:
        tools = []
        if task.tables:
            database = Database(str(self.data_dir.absolute() / task.database), task.as_of)
            if any(isinstance(spec, ModelSpec) for spec in self.specs):
                await sandbox.check(database)
            # A task's own system prompt is sent as it is written, so the tables are listed with the tool.
            about = "" if task.system_prompt is None else about_tables(task)
            tools.append(query_tool(sandbox, database, self.options.query_timeout, about))
        if task.tables or task.tools:
            tools += [ATTACH_CANVAS, *await own_tools.of(task)]
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise InputError(f"{task.source}: two of its tools are named {twice[0]!r}. Rename or remove one.")
        return Loop(self.gateway, system_prompt(task), Toolbox(tools), self.options)


def named_variables(tasks: Sequence[Task], specs: Sequence[CandidateSpec]) -> Iterator[str]:
    """The environment variables that a task or a candidate names as its keys."""
    for part in (*specs, *(tool for task in tasks for tool in task.tools)):
        if isinstance(part, ModelSpec) and part.api_key_env:
            yield part.api_key_env
        if isinstance(part, ServiceSpec | McpServer):
            yield from part.headers_env.values()
        if isinstance(part, McpServer):
            yield from part.env
