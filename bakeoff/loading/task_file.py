"""What a task file may hold. The published JSON Schema is made from these classes."""

import re
import shlex
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dateutil.parser import parse as parse_date
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from bakeoff.datasets.source import DataSource
from bakeoff.loading.validation import Entry, Headers, Names, Text, Url, Variable, short_form


def _day(text: str) -> str:
    """A date is taken in any spelling that leaves no doubt."""
    try:
        if re.match(r"\d{4}\D", text):
            return date(*map(int, re.findall(r"\d+", text)[:3])).isoformat()
        one = parse_date(text, dayfirst=True, default=parse_date("2001-01-01")).date()
        if one == parse_date(text, dayfirst=False, default=parse_date("2002-03-03")).date():
            return one.isoformat()
    except (ValueError, TypeError, OverflowError):
        pass
    raise ValueError(f"is {text!r}, which is not one certain day. Write it as year-month-day: 2025-06-30.")


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"is not a regular expression ({error}). Put \\ before a symbol meant as text.") from None
    return pattern


def _query(sql: str) -> str:
    if not re.search(r"\b(select|from|values|pivot|unpivot|summarize|describe)\b", sql, re.IGNORECASE):
        raise ValueError("must be a SELECT query. A known answer is written SELECT 42, and a file {file: truth.csv}.")
    return sql


def _id(text: str) -> str:
    if "," in text or not text.isprintable():
        raise ValueError("may hold no comma or line break, since --cases lists ids. Rename it.")
    return text.strip()


def _split_command(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        raise ValueError("has an unclosed quote. Write it as a list: [python, agent.py].") from None


def _messages(prompt: object) -> object:
    if isinstance(prompt, dict):
        raise ValueError("must be text (quote it if it starts with a bracket), or a list of {role, content} messages.")
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt


def _split_tags(tags: str) -> list[str]:
    return [tag.strip() for tag in re.split(r"[,;\n]", tags) if tag.strip()]


def _row_key(row: object) -> object:
    return row if isinstance(row, list) else [row]


def _one_of(entry: Entry, *keys: str) -> None:
    if sum(getattr(entry, key) is not None for key in keys) != 1:
        raise ValueError(f"needs exactly one of {' and '.join(f'`{key}`' for key in keys)}.")


_KeyCell = str | float | bool | None
Command = Annotated[tuple[str, ...], Field(min_length=1), short_form(_split_command, str | list[str | float])]
Tags = Annotated[tuple[Text, ...], short_form(_split_tags, str | list[str | float])]
RowKey = Annotated[tuple[str | None, ...], BeforeValidator(_row_key, json_schema_input_type=_KeyCell | list[_KeyCell])]


class MessageEntry(Entry):
    role: Annotated[Literal["system", "user", "assistant"], BeforeValidator(lambda role: str(role).strip().lower())]
    content: Text


class DataEntry(Entry, DataSource):
    """A file, and how to read it."""


class ExpectEntry(DataEntry):
    """A table of right figures, from SQL, a file or both."""

    file: Path | None = Field(None, description="A file that holds the table. With `sql`, the two must agree.")  # type: ignore[assignment]
    sql: Annotated[str, AfterValidator(_query)] | None = Field(
        None, description="A query over the data, in DuckDB's dialect."
    )

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if self.sql is None and self.file is None:
            raise ValueError("needs `sql`, `file` or both.")
        return self


class TruthEntry(ExpectEntry):
    key: Names | None = Field(None, description="The columns that name a row. Default: those that are not numbers.")
    aliases: dict[str, Names] = Field({}, description="A key value, and other spellings of it.")
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field({}, description="A measure, and how far off it may be.")
    ordered: bool = Field(False, description="Rows must come in this order.")


class RuleEntry(Entry):
    name: Text | None = Field(None, description="Shown in grades and notes.")
    matches: Text | None = Field(None, description="A truth whose every row the answer states rightly.")
    contradicts: Text | None = Field(None, description="A truth that the answer disagrees with.")
    rows: tuple[RowKey, ...] | None = Field(None, min_length=1, description="Only the rows with these keys.")
    columns: Names | None = Field(None, description="Only these measures.")

    @model_validator(mode="after")
    def _names_a_truth(self) -> Self:
        _one_of(self, "matches", "contradicts")
        return self


class ScoredRuleEntry(RuleEntry):
    points: float = Field(gt=0, le=100)


class CriterionEntry(Entry):
    criterion: Text = Field(description="What the judge looks for.")
    points: float = Field(description="Below 0 for something that should not happen.")
    tags: Tags = ()


class CheckEntry(Entry):
    name: Text | None = Field(None, description="Default: the pattern or criterion.")
    pattern: Annotated[Text, AfterValidator(_pattern)] | None = Field(None, description="A regular expression.")
    criterion: Text | None = Field(None, description="What the judge looks for.")
    blocking: bool = Field(False, description="A model that fails it is never recommended.")

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        _one_of(self, "pattern", "criterion")
        return self


class CaseEntry(Entry):
    id: Annotated[Text, AfterValidator(_id), WithJsonSchema({"type": ["string", "number"]})] | None = Field(
        None, description="Default: made from the prompt."
    )
    prompt: Annotated[
        tuple[MessageEntry, ...], BeforeValidator(_messages, json_schema_input_type=str | list[MessageEntry])
    ] = Field(description="What the user asks, or a conversation that ends with the user.")
    tags: Tags = Field((), description="Such as theme:billing, for breakdowns and subsets.")
    expect: Annotated[ExpectEntry, short_form(lambda sql: {"sql": sql}, str | ExpectEntry)] | None = Field(
        None, description="SQL that gives the right answer: one truth, and one tier of 100 points."
    )
    truth: dict[str, TruthEntry] = Field({}, description="Ground-truth tables, by name.")
    task: tuple[ScoredRuleEntry, ...] = Field((), description="Tiers. The best one met is the task score.")
    zero_if: tuple[RuleEntry, ...] = Field((), description="Any one met makes the task score 0.")
    depth: tuple[ScoredRuleEntry, ...] = Field((), description="Extra points, which add up.")
    rubric: tuple[CriterionEntry, ...] = Field((), description="Weighted criteria for a judge.")
    must: tuple[CheckEntry, ...] = Field((), description="Checks that the answer should meet.")
    must_not: tuple[CheckEntry, ...] = Field((), description="Checks that the answer should not meet.")


class ToolEntry(Entry):
    command: Command | None = Field(None, description="Starts an MCP server, in the task's folder.")
    url: Url | None = Field(None, description="An MCP server, over streamable HTTP.")
    function: Text | None = Field(None, description="A typed Python function: file.py:function.")
    env: tuple[Variable, ...] = Field((), description="The variables that `command` is given.")
    headers_env: Headers = Field({}, description="A header for `url`, and the variable that holds its value.")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        _one_of(self, "command", "url", "function")
        if (self.env and not self.command) or (self.headers_env and not self.url):
            raise ValueError("may have `env` only with `command`, and `headers_env` only with `url`.")
        return self


class TaskSettings(Entry):
    """A task file without its cases, which are validated one by one."""

    context: str = Field("", description="Added to the system prompt, the same for every model.")
    system_prompt: Text | None = Field(None, description="Replaces the fixed system prompt.")
    as_of: Annotated[str, AfterValidator(_day)] | None = Field(None, description="The day that counts as today.")
    data: dict[str, Annotated[DataEntry, short_form(lambda path: {"file": path}, str | DataEntry)]] = Field(
        {}, description="A table's name, and its file."
    )
    tools: tuple[Annotated[ToolEntry, short_form(lambda name: {"function": name}, str | ToolEntry)], ...] = Field(
        (), description="MCP servers and Python functions that every model may call."
    )
    must: tuple[CheckEntry, ...] = Field((), description="Checks that every answer should meet.")
    must_not: tuple[CheckEntry, ...] = Field((), description="Checks that no answer should meet.")
    cases: Annotated[tuple[Any, ...], short_form(lambda path: [path], str | list[CaseEntry | str])] = Field(
        min_length=1, description="The cases. A path, here or as an item, names a spreadsheet or HealthBench JSONL."
    )


def json_schema() -> dict[str, Any]:
    about = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bakeoff task",
        "description": "Data, context and cases. Paths start at the folder of this file.",
    }
    return TaskSettings.model_json_schema() | about
