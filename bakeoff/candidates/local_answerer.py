"""Answers trials on this machine. It starts the workers and servers that a run's candidates need."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_json

from bakeoff.candidates.loop import Loop, describe_harness
from bakeoff.candidates.pipelines.data_files import export_tables, shared_folder
from bakeoff.candidates.pipelines.pipeline import PipelineSpec, open_pipeline
from bakeoff.candidates.prompt import about_tables, system_prompt
from bakeoff.candidates.user import SimulatedUser
from bakeoff.datasets.query_result import data_holds, open_for_truth
from bakeoff.domain.agent import AgentSetup
from bakeoff.domain.base import digest
from bakeoff.domain.candidate import CandidateSpec, ModelSpec, ServiceSpec
from bakeoff.domain.protocols import Assignment, CallLimiter, Journal
from bakeoff.domain.run import Harness, Opening, Options, UserModel
from bakeoff.domain.task import McpServer, Task
from bakeoff.domain.trial import Trial
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.secrets import Redactor
from bakeoff.tools.canvas import ATTACH_CANVAS
from bakeoff.tools.own_tools import OwnTools
from bakeoff.tools.query import memory_for, query_tool
from bakeoff.tools.sandbox.pool import DatabaseState, Sandbox
from bakeoff.tools.tool import Tool, Toolbox
from bakeoff.tools.trial_database import TaskTables


@dataclass(kw_only=True, repr=False)  # its repr would hold the keys in env
class LocalAnswerer:
    """An Answerer. Entering it raises InputError for any fault of set-up; `gateway` is already entered."""

    tasks: Sequence[Task]
    data_dir: Path
    specs: Sequence[CandidateSpec]
    options: Options
    env: Mapping[str, str]
    gateway: Gateway
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    openings: Mapping[str, Opening] = field(default_factory=dict)  # a stored run's, by task, in place of today's
    agent: AgentSetup | None = None  # the user's own, in place of the fixed loop
    user: UserModel | None = None
    sandbox: Sandbox = field(default_factory=Sandbox)
    harness: Harness = field(init=False)

    async def __aenter__(self) -> Self:
        parts = [*self.specs, *([self.agent.spec.program, *self.agent.proxied] if self.agent else ())]
        redact = Redactor(self.env, [*parts, *(tool for task in self.tasks for tool in task.tools)], self._is_in_a_task)
        async with AsyncExitStack() as stack:
            self._pipelines = {
                spec.name: open_pipeline(
                    spec, stack, timeout=self.options.timeout, env=self.env, functions=self.functions, redact=redact
                )
                for spec in self.specs
                if isinstance(spec, PipelineSpec)
            }
            if self._pipelines or self.agent:
                shared = stack.enter_context(shared_folder())
                self._files = {
                    task.name: (task, await asyncio.to_thread(export_tables, task, self.data_dir.absolute(), shared))
                    for task in self.tasks
                }
            if self.agent:
                from bakeoff.candidates.agent_trial import Agent  # with the proxy, which other runs need not load

                self._agent = Agent(self.agent, self.options, redact, self.tasks)
                models = [spec for spec in self.specs if isinstance(spec, ModelSpec)]
                await self._agent.open(stack, models, self.gateway, self.env)
                self.harness = self._agent.harness(self.tasks)
            else:
                self.sandbox.memory_mb = memory_for(self.tasks)
                stack.push_async_callback(self.sandbox.close)
                own_tools = OwnTools(stack, self.env, redact)
                self._loops = {task.name: await self._loop(task, own_tools) for task in self.tasks}
                self.harness = describe_harness(self._loops, self.options)
            if self.user:  # scores depend on which model plays the user
                played = [self.harness.fingerprint, self.user.spec.model, self.user.spec.params]
                self.harness = self.harness.model_copy(update={"fingerprint": digest(played)})
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def answer(self, assignment: Assignment, limiter: CallLimiter, journal: Journal) -> Trial:
        user = SimulatedUser(self.user, self.gateway, self.options.timeout, assignment, limiter, journal)
        if pipeline := self._pipelines.get(assignment.key.model):
            return await pipeline.answer(assignment, *self._files[assignment.task], limiter, user)
        if self.agent:
            return await self._agent.answer(assignment, *self._files[assignment.task], limiter, journal, user)
        return await self._loops[assignment.task].answer(assignment, limiter, journal, user)

    def _is_in_a_task(self, text: str) -> bool:
        """Whether a task's text, truth or data contains it. A right answer may then too, so it must not be redacted."""
        for task in self.tasks:
            if to_json(text)[1:-1].decode() in task.model_dump_json(exclude={"tools", "source", "folder"}):
                return True
            if task.tables:
                with open_for_truth(self.data_dir.absolute() / task.database) as connection:
                    if data_holds(connection, text):
                        return True
        return False

    async def _loop(self, task: Task, own_tools: OwnTools) -> Loop:
        tools, tables = [], None
        if task.tables:
            database = DatabaseState(str(self.data_dir.absolute() / task.database), task.as_of)
            if any(isinstance(spec, ModelSpec) for spec in self.specs):
                await self.sandbox.check(database)
            tables = TaskTables(self.sandbox, database, self.options.query_timeout)
        if tables and task.query:
            # A task's own system prompt is sent as it is written, so the tables are listed with the tool.
            about = "" if task.system_prompt is None else about_tables(task)
            tools.append(query_tool(tables, about))
        if task.query and (task.tables or task.tools):
            tools.append(ATTACH_CANVAS)
        if stored := self.openings.get(task.name):
            tools = _as_stored(tools, stored)
        tools += await own_tools.of(task, tables)
        if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
            raise InputError(f"{task.source}: two of its tools are named {twice[0]!r}. Rename or remove one.")
        system, with_user = (stored.system, stored.system_with_user) if stored else (system_prompt(task), None)
        if not stored and any(case.user for case in task.cases):
            with_user = system_prompt(task, user_replies=True)
        return Loop(self.gateway, system, Toolbox(tools), self.options, with_user)


def _as_stored(tools: Sequence[Tool], opening: Opening) -> list[Tool]:
    """Those of bakeoff's own tools that a stored run offered, described in the words that it used."""
    schemas: Sequence[Any] = opening.tools
    stored = {schema["function"]["name"]: schema["function"] for schema in schemas}
    return [replace(tool, **stored[tool.name]) for tool in tools if tool.name in stored]


def named_variables(tasks: Sequence[Task], specs: Sequence[CandidateSpec]) -> Iterator[str]:
    """The environment variables that a task or a candidate names as its keys."""
    for part in (*specs, *(tool for task in tasks for tool in task.tools)):
        if isinstance(part, ModelSpec) and part.api_key_env:
            yield part.api_key_env
        if isinstance(part, ServiceSpec | McpServer):
            yield from part.headers_env.values()
        if isinstance(part, McpServer):
            yield from part.env
