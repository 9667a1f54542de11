"""Builds a task's tools, and finds the faults in them that would stop or spoil a run."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bakeoff.datasets.database import untyped_columns
from bakeoff.datasets.source import DataSource
from bakeoff.domain.task import Case, McpServer, Parameter, PythonFunction, SqlTool, Task
from bakeoff.errors import InputError
from bakeoff.loading.acting_entries import ParameterEntry
from bakeoff.loading.problems import Place, existing_file, suggest
from bakeoff.loading.sql_checker import SqlChecker
from bakeoff.loading.task_file import ToolEntry
from bakeoff.tools.sandbox.guard import words_of
from bakeoff.tools.sandbox.working_copy import may_write, may_write_to
from bakeoff.tools.sql_tools import read_argument

TaskTool = McpServer | PythonFunction | SqlTool


def build_tools(
    entries: Sequence[ToolEntry], task: Task, folder: Path, checker: SqlChecker | None, place: Place
) -> Iterator[TaskTool]:
    """A tool that has a fault is reported at `place`, and left out."""
    taken = set(_built_in_names(task))
    for index, entry in enumerate(entries):
        own = place.at(index).about(f"tool {entry.name!r}") if entry.name else place.at(index)
        with own.reporting_errors():
            tool = _tool(entry, folder)
            if isinstance(tool, SqlTool) and checker:
                checker.check_tool(tool, own)
            if name := _name_of(tool):
                if name in taken:
                    raise InputError(f"two of the task's tools are named {name!r}. Rename or remove one.")
                taken.add(name)
            yield tool


def check_case_tools(case: Case, task: Task, place: Place) -> None:
    """Refuses a case that is graded on a change that no tool can make, or on a call of a tool that is not there."""
    if "change" in case.rubric.expect and not any(map(_may_write, task.tools)):
        place.at("expect").error(
            "it is graded on the task's tables, and no tool can write them. Add a SQL or Python tool that does, or "
            "grade an MCP server with `expect: {calls: …}`."
        )
    names = [*_built_in_names(task), *map(_name_of, task.tools)]
    # An MCP server lists its tools only once it runs. A task with no tools may be for an agent that has its own.
    if not task.tools or "" in names:
        return
    calls: Any = case.rubric.expect.get("calls", ())
    for name in [call["name"] for call in calls] + [check.call for check in case.rubric.checks if check.call]:
        if name not in names:
            place.error(f"it names a tool {name!r}, which the task lacks. {suggest(name, names)}")
    parameters = {tool.name: [each.name for each in tool.parameters] for tool in task.tools if tool.kind == "sql"}
    for call in calls:
        known = parameters.get(call["name"], call["arguments"])
        for name in call["arguments"]:
            if name not in known:
                place.at("expect").error(f"{call['name']} has no argument {name!r}. {suggest(name, known)}")


def warn_of_untyped_columns(task: Task, sources: Mapping[str, DataSource], database: Path, place: Place) -> None:
    """A column with no values is loaded as text, so numbers that a tool writes there would sort with 9 after 10."""
    words = [word for tool in task.tools if tool.kind == "sql" for word in words_of(f"{tool.sql}\n;")]
    # What a Python function writes can't be seen from here. An empty table or a `change` case is a sign that it does.
    has_python = any(tool.kind == "python" for tool in task.tools)
    has_change = any("change" in case.rubric.expect for case in task.cases)
    written = [t for t in task.tables if may_write_to(words, t.name) or (has_python and (has_change or not t.rows))]
    for table, columns in untyped_columns(written, sources, database):
        entry = "its entry" if table in sources else "an entry for this table alone"
        place.at(table).about(f"table {table!r}").warn(
            f"a tool may write to columns that have no values yet, and so are read as text: {', '.join(columns)}. "
            "As text, 9 is greater than 10 in max(), ORDER BY and comparisons. "
            f"Give each a type in {entry}, as in `types: {{amount: number, note: text}}`."
        )


def _tool(entry: ToolEntry, folder: Path) -> TaskTool:
    if entry.sql and entry.name:
        parameters = tuple(_parameter(*each) for each in entry.parameters.items())
        about = (entry.description or entry.name).strip()
        return SqlTool(name=entry.name, description=about, parameters=parameters, sql=entry.sql.strip())
    if entry.function is None:
        return McpServer(
            command=entry.command, url=entry.url, env=entry.env, headers_env=entry.headers_env, fresh=entry.fresh
        )
    file, _, function = entry.function.replace("\\", "/").rpartition(":")
    if not (file.endswith(".py") and function.isidentifier()):
        raise InputError(f"{entry.function!r} names no function. Write it as file.py:function.")
    existing_file(folder, file)
    return PythonFunction(file=file, function=function)


def _built_in_names(task: Task) -> list[str]:
    return [] if not task.query else ["query", "attach_canvas"] if task.tables else ["attach_canvas"]


def _name_of(tool: TaskTool) -> str:
    """Empty for an MCP server."""
    return tool.name if tool.kind == "sql" else tool.function if tool.kind == "python" else ""


def _may_write(tool: TaskTool) -> bool:
    return tool.kind == "python" or (tool.kind == "sql" and may_write(tool.sql))


def _parameter(name: str, entry: ParameterEntry) -> Parameter:
    kind = entry.items if entry.type == "array" else entry.type
    one = Parameter(name=name, type=kind, description=entry.description.strip())
    if entry.enum and kind == "date":
        raise InputError(f"{name} is a date, which can't have an `enum`. Make it a string.")
    try:
        enum = tuple(read_argument(one, value) for value in entry.enum)
    except ValueError as error:
        raise InputError(f"a value in the `enum` of {name} does not fit: {error}.") from None
    return one.model_copy(update={"enum": enum, "optional": entry.optional, "is_list": entry.type == "array"})
