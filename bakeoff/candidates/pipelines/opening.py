"""Makes each pipeline of a run from its spec."""

import functools
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from typing import Any

from bakeoff.candidates.pipelines.command import Command
from bakeoff.candidates.pipelines.function import ask_function
from bakeoff.candidates.pipelines.pipeline import Ended, Pipeline
from bakeoff.candidates.pipelines.reaper import Reaper
from bakeoff.candidates.pipelines.service import Service
from bakeoff.domain.candidate import CommandSpec, FunctionSpec, ServiceSpec
from bakeoff.errors import InputError
from bakeoff.gateway.wire import Wire

PipelineSpec = CommandSpec | ServiceSpec | FunctionSpec


def open_pipeline(
    spec: PipelineSpec,
    stack: AsyncExitStack,
    *,
    timeout: float,
    env: Mapping[str, str],
    functions: Mapping[str, Callable[..., Any]],
    redact: Callable[[str], str],
) -> Pipeline:
    """Whatever it starts is stopped by `stack`."""
    call: Callable[[bytes, float], Awaitable[Ended]]
    if isinstance(spec, FunctionSpec):
        function = functions.get(spec.name)
        if not callable(function):
            raise InputError(f"{spec.name} is a Python function, which a run can't store. Pass it to the Python API.")
        return Pipeline(functools.partial(ask_function, function), timeout, redact)
    if isinstance(spec, CommandSpec):
        reaper = Reaper()
        stack.callback(reaper.close)
        call = Command(spec, env, reaper)
    else:
        wire = Wire(env)
        stack.push_async_callback(wire.close)
        call = Service(spec, env, wire, redact)
    return Pipeline(call, spec.timeout or timeout, redact)
