"""A task's typed Python functions as tools."""

import asyncio
import importlib.util
import inspect
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import duckdb
from pydantic import ConfigDict, Field, ValidationError, create_model
from pydantic_core import to_json

from bakeoff.domain.base import digest
from bakeoff.errors import InputError
from bakeoff.tools.calling import call_function
from bakeoff.tools.tool import Arguments, Environment, Output, Tool, failure
from bakeoff.tools.trial_database import Database, TaskTables


class FunctionFiles:
    """Runs each file once, so that its functions share its state."""

    def __init__(self) -> None:
        self._modules: dict[Path, ModuleType] = {}

    def tool(self, path: Path, name: str, tables: TaskTables | None, mask: Callable[[str], str]) -> Tool:
        path = path.resolve()
        if path not in self._modules:
            self._modules[path] = _run_file(path)
        function = _function_in(self._modules[path], path, name)
        try:
            return _function_tool(function, name, source_digest(path), tables, mask)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except Exception as error:  # annotations are evaluated, so anything can be raised
            reason = str(error).partition("\n")[0]
            raise InputError(f"{path}: {name} can't be a tool. Give each parameter a JSON type. {reason}") from error


def load_function(path: Path, name: str) -> Callable[..., Any]:
    """The file is run once for as long as it stays the same."""
    path = path.resolve()
    return _function_in(_cached_module(path, source_digest(path) if path.is_file() else ""), path, name)


def source_digest(path: Path) -> str:
    """The same whatever its line endings."""
    return digest([line.hex() for line in path.read_bytes().splitlines()])


@cache
def _cached_module(path: Path, source: str) -> ModuleType:
    return _run_file(path)


def _function_in(module: ModuleType, path: Path, name: str) -> Callable[..., Any]:
    function: object = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} has no function {name!r}. Name one as FILE.py:FUNCTION.")
    return function


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"bakeoff_tools_{digest(str(path))[:12]}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise InputError(f"{path} is not a Python file. Name a function as FILE.py:FUNCTION, from the task's folder.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that the files beside it hide no library
    try:
        # Not by the loader, whose cached bytecode misses an edit of the same length within a second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} can't be imported: {type(error).__name__}: {error}") from error
    return module


def _is_the_database(parameter: inspect.Parameter) -> bool:
    if parameter.annotation is parameter.empty:
        return parameter.name in ("db", "database")
    return parameter.annotation in (Database, duckdb.DuckDBPyConnection)


def _function_tool(
    function: Callable[..., Any], name: str, source: str, tables: TaskTables | None, mask: Callable[[str], str]
) -> Tool:
    fields: dict[str, Any] = {}
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    given_tables = [parameter.name for parameter in parameters if _is_the_database(parameter)]
    if given_tables and tables is None:
        raise InputError(f"{name} takes the trial's database, and the task has no tables. Add `data:`.")
    if given_tables and inspect.iscoroutinefunction(function):
        raise InputError(f"{name} takes the trial's database, whose calls block. Make it a plain `def`.")
    for parameter in (each for each in parameters if each.name not in given_tables):
        if parameter.annotation is parameter.empty:
            raise TypeError(f"{parameter.name} has none.")
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{parameter.name} can't be passed by name.")
        default = ... if parameter.default is parameter.empty else parameter.default
        # Aliased, since a parameter may be named like something of pydantic's: json, schema, copy.
        fields[f"p_{parameter.name}"] = (parameter.annotation, Field(default, alias=parameter.name))
    signature = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)

    async def run(arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
        try:
            values = {field.removeprefix("p_"): value for field, value in signature.model_validate(arguments)}
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            return failure(f"Wrong arguments for {name}. {'; '.join(faults)}.")
        if not (given_tables and tables):
            return await _call(function, name, values, seconds_left)
        database = Database(tables, environment.writes, mask, seconds_left)
        output = await _call(function, name, values | dict.fromkeys(given_tables, database), seconds_left)
        database.closed = True
        if database.fault:
            raise database.fault
        seconds = output.seconds if output.seconds >= seconds_left else max(0, output.seconds - database.waited)
        return output._replace(seconds=seconds, writes=() if output.failed else tuple(database.writes))

    schema = signature.model_json_schema()
    del schema["title"], schema["additionalProperties"]  # Gemini refuses the second
    return Tool(name, inspect.getdoc(function) or name, schema, run, source)


async def _call(function: Callable[..., Any], name: str, values: dict[str, Any], seconds_left: float) -> Output:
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
