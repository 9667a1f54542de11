"""The system prompt. It is short, so that a small model with a small context can follow it."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier
from bakeoff.domain.task import Message, SqlTool, Table, Task
from bakeoff.tools.sandbox.working_copy import may_write

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FIGURES = (
    "Put the figures asked for in one table, as a canvas (attach_canvas) or in Markdown. A lone figure needs none."
)
_ENDING = "Then reply with a short answer and no tool call. The user cannot reply, so do not ask questions."
_ENDING_WITH_USER = "A reply with no tool call goes to the user, who can answer. Ask for what you need to know."


def system_prompt(task: Task, *, user_replies: bool = False) -> str:
    if task.system_prompt is not None or not (task.tables or task.tools):
        return briefing(task) or ("You are a helpful assistant." if task.system_prompt is None else "")
    ending = _ENDING_WITH_USER if user_replies else _ENDING
    if not task.query:
        return _paragraphs(briefing(task), f"Use the tools to get facts and to act; do not guess. {ending}")
    source = "the query tool to get facts from the database" if task.tables else "the tools to get facts"
    if any(isinstance(tool, SqlTool) and may_write(tool.sql) for tool in task.tools):
        source += ", and the other tools to act"
    return _paragraphs(briefing(task), about_tables(task), f"Use {source}; do not guess. {_FIGURES} {ending}")


def briefing(task: Task) -> str:
    """What the task itself tells any candidate, with nothing of the fixed loop."""
    return _paragraphs(task.system_prompt, task.context, task.as_of and f"Today is {task.as_of}.")


def about_tables(task: Task) -> str:
    if not task.tables:
        return ""
    return "\n".join(["The database is DuckDB, and these are its tables:", *map(_table_line, task.tables)])


def opening_messages(system: str, prompt: Sequence[Message], marker: str = "") -> list[dict[str, Any]]:
    """A case's own system message joins the task's, since many chat templates take only one."""
    messages = list(_chat_messages(prompt))
    if messages and messages[0]["role"] == "system":
        system = _paragraphs(system, messages.pop(0)["content"])
    system = f"{marker}\n\n{system}" if marker and system else marker or system
    return [{"role": "system", "content": system}, *messages] if system else messages


def _chat_messages(prompt: Sequence[Message]) -> Iterator[dict[str, Any]]:
    ids = (f"past{number:05}" for number in itertools.count())  # Mistral takes only nine letters and digits
    for message in prompt:
        if not message.calls:
            yield {"role": message.role, "content": message.content}
            continue
        calls = {next(ids): call for call in message.calls}
        asked = [
            {"id": name, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for name, call in calls.items()
        ]
        yield {"role": message.role, "content": message.content or None, "tool_calls": asked}
        yield from ({"role": "tool", "tool_call_id": name, "content": call.result} for name, call in calls.items())


def _table_line(table: Table) -> str:
    columns = ", ".join(f"{_name(column.name)} {column.type}" for column in table.columns)
    return f"{_name(table.name)}({columns})"


def _name(name: str) -> str:
    """As it must be written in SQL."""
    return name if _PLAIN_NAME.fullmatch(name) and name.lower() not in _reserved_words() else identifier(name)


@functools.cache
def _reserved_words() -> frozenset[str]:
    sql = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    with duckdb.connect(config=OFFLINE) as connection:
        return frozenset(word for (word,) in connection.execute(sql).fetchall())


def _paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part.strip() for part in parts if part)
