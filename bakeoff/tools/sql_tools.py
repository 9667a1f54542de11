"""A task's SQL statements as tools. A model's arguments are bound as parameters, and never become SQL."""

from datetime import date
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError

from bakeoff.domain.task import Parameter, SqlTool
from bakeoff.tools.sandbox.working_copy import may_write
from bakeoff.tools.tool import Arguments, Environment, Output, Tool, failure
from bakeoff.tools.trial_database import TaskTables, new_write

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "date": date}
_RAISED = "Invalid Input Error: "  # how DuckDB starts the message of error('…')


def sql_tool(entry: SqlTool, tables: TaskTables) -> Tool:
    writes = may_write(entry.sql)

    async def run(arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
        values, faults = {}, [f"{name[:100]}: there is no such argument" for name in arguments.keys() - known]
        for parameter in entry.parameters:
            try:
                values[parameter.name] = read_argument(parameter, arguments.get(parameter.name))
            except ValueError as error:
                faults.append(f"{parameter.name}: {error}")
        if faults:
            return failure(f"Wrong arguments for {entry.name}. {'; '.join(sorted(faults))}.")
        write = new_write(entry.sql, values)
        status, text, seconds = await tables.run(environment.writes, write, seconds_left, shown=True)
        if status != "rows":
            return failure(text.removeprefix(_RAISED), seconds)
        return Output(text, seconds, writes=(write,) * writes)

    known = {parameter.name for parameter in entry.parameters}
    required: JsonValue = [parameter.name for parameter in entry.parameters if not parameter.optional]
    properties: JsonValue = {parameter.name: _schema(parameter) for parameter in entry.parameters}
    schema: dict[str, JsonValue] = {"type": "object", "properties": properties, "required": required}
    return Tool(entry.name, entry.description, schema, run, source=entry.sql)


def read_argument(parameter: Parameter, given: object) -> object:
    """Raises ValueError, worded for whoever gave it."""
    if given is None:
        if not parameter.optional:
            raise ValueError("it is required")
        return None
    if not parameter.is_list:
        return _read_one(parameter, given)
    if not isinstance(given, list):
        raise ValueError("it must be a list")
    return [_read_one(parameter, item) for item in given]


def _read_one(parameter: Parameter, given: object) -> object:
    kind = parameter.type
    if kind in ("string", "date") and type(given) in (int, float):  # an id or a postcode, without its quotes
        given = str(given)
    wanted = f"it must be {'a date, as in 2025-06-30' if kind == 'date' else f'of the type {kind}'}"
    if isinstance(given, bool) and kind != "boolean":
        raise ValueError(wanted)
    try:
        value: object = _ADAPTERS[kind].validate_python(given)
    except ValidationError:
        raise ValueError(wanted) from None
    if parameter.enum and value not in parameter.enum:
        raise ValueError(f"it must be one of {', '.join(map(str, parameter.enum))}")
    return value


_ADAPTERS = {
    name: TypeAdapter[Any](kind, config={"defer_build": True, "allow_inf_nan": False}) for name, kind in _TYPES.items()
}


def _schema(parameter: Parameter) -> JsonValue:
    about = parameter.description
    one: dict[str, JsonValue] = {"type": parameter.type}
    if parameter.type == "date":  # some providers refuse `format`
        one, about = {"type": "string"}, f"{about} As YYYY-MM-DD.".strip()
    if parameter.enum:
        one["enum"] = list(parameter.enum)
    schema: dict[str, JsonValue] = {"type": "array", "items": one} if parameter.is_list else one
    return {**schema, "description": about} if about else schema
