"""Checks, before any money is spent, that cases with tools or a simulated user can be run and graded."""

from collections.abc import Iterator, Sequence
from typing import Any

from bakeoff.candidates.user import INSTRUCTIONS
from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.run import Harness, Options, UserModel
from bakeoff.domain.task import Case, Task
from bakeoff.errors import InputError
from bakeoff.loading.config import resolve_models
from bakeoff.loading.problems import suggest
from bakeoff.runner.request import RunContext, RunRequest


def choose_user(request: RunRequest, tasks: Sequence[Task], context: RunContext) -> UserModel | None:
    played = next((where for where, case in _cases(tasks) if case.user and case.user.persona), None)
    if played is None:
        if request.user_model:
            context.observer.warn("No case has a `persona`, so --user-model is not used.")
        return None
    if request.user_model is None:
        raise InputError(f"{played} has a persona to be played. Add --user-model MODEL.")
    [spec] = resolve_models([request.user_model], context.config, request.options.base_url)
    if not isinstance(spec, ModelSpec):
        raise InputError(f"--user-model {spec.name} is a {spec.kind}, and must be a model. Name a model.")
    return UserModel(spec=spec, instructions=INSTRUCTIONS)


def check_cases(
    tasks: Sequence[Task],
    candidates: Sequence[CandidateSpec],
    options: Options,
    context: RunContext,
    *,
    has_agent: bool,
) -> None:
    """Refuses a case that is graded on writes or calls that bakeoff can't see: `none` and `must_not` would pass."""
    pipeline = next((spec.name for spec in candidates if not isinstance(spec, ModelSpec)), None)
    for where, case in _cases(tasks):
        if case.user and context.ray is not None:
            raise InputError(f"{where} has a user who replies, which runs only on this machine. Leave out --ray.")
        if case.user and len(case.user.replies) >= options.max_steps:
            raise InputError(f"{where} has {len(case.user.replies)} replies, and each takes a step. Raise --max-steps.")
        if "change" in case.rubric.expect and (has_agent or pipeline):
            raise InputError(
                f"{where} expects a change to the task's tables, which {pipeline or 'your own agent'} does not write. "
                "Grade its tool calls with `expect: {calls: …}` and --agent, or its own data with `python`."
            )
        if pipeline and _tools_named(case):
            raise InputError(
                f"{where} is graded on tool calls, and those of the pipeline {pipeline} can't be seen. Use --agent."
            )


def check_tool_names(tasks: Sequence[Task], harness: Harness) -> None:
    """Refuses a case that names a tool or argument that the task lacks. MCP servers must have listed their tools."""
    for task in tasks:
        schemas: Sequence[Any] = harness.openings[task.name].tools
        offered = {schema["function"]["name"]: schema["function"].get("parameters", {}) for schema in schemas}
        for where, case in _cases([task]):
            for name in _tools_named(case):
                if name not in offered:
                    raise InputError(f"{where} names a tool {name!r}, which the task lacks. {suggest(name, offered)}")
            calls: Any = case.rubric.expect.get("calls", ())
            for call in calls:
                schema = offered[call["name"]]
                known = schema.get("properties")
                if known is None or schema.get("additionalProperties"):
                    continue
                if name := next((each for each in call["arguments"] if each not in known), ""):
                    raise InputError(f"{where}: {call['name']} has no argument {name!r}. {suggest(name, known)}")


def _tools_named(case: Case) -> list[str]:
    calls: Any = case.rubric.expect.get("calls", ())
    return [call["name"] for call in calls] + [check.call for check in case.rubric.checks if check.call]


def _cases(tasks: Sequence[Task]) -> Iterator[tuple[str, Case]]:
    return ((f"{task.source}: case {case.id!r}", case) for task in tasks for case in task.cases)
