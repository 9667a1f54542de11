"""A task's typed Python functions as tools."""

import asyncio
import importlib.util
import inspect
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, create_model
from pydantic_core import to_json

from bakeoff.domain.base import digest
from bakeoff.errors import InputError
from bakeoff.tools.calling import call_function
from bakeoff.tools.tool import Arguments, Output, Tool, failure


class FunctionFiles:
    """Runs each file once, so that its functions share its state."""

    def __init__(self) -> None:
        self._modules: dict[Path, ModuleType] = {}

    def tool(self, path: Path, name: str) -> Tool:
        path = path.resolve()
        if path not in self._modules:
            self._modules[path] = _run_file(path)
        function = getattr(self._modules[path], name, None)
        if not callable(function):
            raise InputError(f"{path} has no function {name!r}. Name a tool as FILE.py:FUNCTION.")
        try:
            return _function_tool(function, name, digest([line.hex() for line in path.read_bytes().splitlines()]))
        except Exception as error:  # annotations are evaluated, so anything can be raised
            reason = str(error).partition("\n")[0]
            raise InputError(f"{path}: {name} can't be a tool. Give each parameter a JSON type. {reason}") from error


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"bakeoff_tools_{digest(str(path))[:12]}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise InputError(f"{path} is not a Python file. Name a tool as FILE.py:FUNCTION, from the task's folder.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that the files beside it hide no library
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} can't be imported: {type(error).__name__}: {error}") from error
    return module


def _function_tool(function: Callable[..., Any], name: str, source: str) -> Tool:
    fields: dict[str, Any] = {}
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if parameter.annotation is parameter.empty:
            raise TypeError(f"{parameter.name} has none.")
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{parameter.name} can't be passed by name.")
        default = ... if parameter.default is parameter.empty else parameter.default
        # Aliased, since a parameter may be named like something of pydantic's: json, schema, copy.
        fields[f"p_{parameter.name}"] = (parameter.annotation, Field(default, alias=parameter.name))
    signature = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)

    async def run(arguments: Arguments, seconds_left: float) -> Output:
        try:
            values = {field.removeprefix("p_"): value for field, value in signature.model_validate(arguments)}
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            return failure(f"Wrong arguments for {name}. {'; '.join(faults)}.")
        started = time.perf_counter()
        try:
            async with asyncio.timeout(seconds_left) as limit:
                result = await call_function(function, **values)
            text = result if isinstance(result, str) else to_json(result, fallback=str, inf_nan_mode="null").decode()
        except Exception as error:
            if limit.expired():
                return failure(f"{name} ran out of time.", seconds_left)
            return failure(f"{type(error).__name__}: {error}", time.perf_counter() - started)
        return Output(text, time.perf_counter() - started)

    schema = signature.model_json_schema()
    del schema["title"], schema["additionalProperties"]  # Gemini refuses the second
    return Tool(name, inspect.getdoc(function) or name, schema, run, source)
