"""Finds again the keys that a run left out of its stored URLs and commands."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bakeoff.domain.agent import AgentSpec
from bakeoff.domain.base import Frozen
from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.credentials import REDACTED, without_credentials
from bakeoff.domain.task import Task
from bakeoff.errors import InputError
from bakeoff.loading.config import read_config, resolve_agent
from bakeoff.loading.tasks import load_tasks
from bakeoff.runner.request import RunContext

_Spec = TypeVar("_Spec", bound=CandidateSpec)
_Part = TypeVar("_Part", bound=Frozen)


def spec_with_keys(spec: _Spec, env: Mapping[str, str], context: RunContext) -> _Spec:
    """From the config file, --base-url, or a variable that holds the whole URL, as in --base-url "$GATEWAY"."""
    if not (field := _field_without_key(spec)):
        return spec
    values = [getattr(read_config(context.config).get(spec.name), field, None)]
    fix = "Pass the config file that has it with --config."
    if isinstance(spec, ModelSpec):
        held = {value for value in env.values() if without_credentials(value) == spec.base_url}
        values += [context.base_url, *(held if len(held) == 1 else ())]
        fix = "Pass the whole URL with --base-url, or the config file that has it with --config."
    return _restored(spec, field, values, spec.name, fix)


def agent_with_keys(agent: AgentSpec, context: RunContext) -> AgentSpec:
    """From the config file."""
    if not (field := _field_without_key(agent.program)):
        return agent
    current = resolve_agent(None, (), context.config)
    values = [getattr(current.program, field, None)] if current else []
    program = _restored(agent.program, field, values, "The agent", "Give it whole as `agent` in bakeoff.yaml.")
    return agent.model_copy(update={"program": program})


def task_with_keys(task: Task) -> Task:
    """From the task's file."""
    if not any(map(_field_without_key, task.tools)):
        return task
    with TemporaryDirectory() as scratch:
        current = load_tasks([task.source], Path(scratch)).tasks[0].tools if Path(task.source).is_file() else ()
    tools = list(task.tools)
    for place, tool in enumerate(task.tools):
        if field := _field_without_key(tool):
            values = [getattr(now, field, None) for now in current[place : place + 1]]
            tools[place] = _restored(tool, field, values, f"Task {task.name}", f"Put it back in {task.source}.")
    return task.model_copy(update={"tools": tuple(tools)})


def _field_without_key(part: Frozen) -> str | None:
    return next((field for field in ("base_url", "url", "command") if REDACTED in str(getattr(part, field, ""))), None)


def _restored(part: _Part, field: str, values: Iterable[object], owner: str, fix: str) -> _Part:
    """Only a value that differs in nothing but its keys will do."""
    for value in filter(None, values):
        whole = part.model_copy(update={field: value})
        if not _field_without_key(whole) and whole.model_dump(mode="json") == part.model_dump(mode="json"):
            return whole
    stored = getattr(part, field)
    shown = stored if isinstance(stored, str) else " ".join(stored)
    raise InputError(f"{owner}: the run does not store the key in {shown}. {fix}")
