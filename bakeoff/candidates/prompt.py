"""The system prompt. It is short, so that a small model with a small context can follow it."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import duckdb

from bakeoff.datasets.connection import OFFLINE, identifier
from bakeoff.domain.task import Message, Table, Task

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FIGURES = "Put the figures that you report in a canvas (attach_canvas) or a Markdown table."
_ENDING = "Then reply with a short answer and no tool call. The user cannot reply, so do not ask questions."


def system_prompt(task: Task) -> str:
    if task.system_prompt is not None or not (task.tables or task.tools):
        return briefing(task) or ("You are a helpful assistant." if task.system_prompt is None else "")
    source = "the query tool to get facts from the database" if task.tables else "the tools to get facts"
    return _paragraphs(briefing(task), about_tables(task), f"Use {source}; do not guess. {_FIGURES} {_ENDING}")


def briefing(task: Task) -> str:
    """What the task itself tells any candidate, with nothing of the fixed loop."""
    return _paragraphs(task.system_prompt, task.context, task.as_of and f"Today is {task.as_of}.")


def about_tables(task: Task) -> str:
    if not task.tables:
        return ""
    return "\n".join(["The database is DuckDB, and these are its tables:", *map(_table_line, task.tables)])


def opening_messages(system: str, prompt: Sequence[Message]) -> list[dict[str, Any]]:
    """A case's own system message joins the task's, since many chat templates take only one."""
    messages = [{"role": message.role, "content": message.content} for message in prompt]
    if messages and messages[0]["role"] == "system":
        system = _paragraphs(system, messages.pop(0)["content"])
    return [{"role": "system", "content": system}, *messages] if system else messages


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
