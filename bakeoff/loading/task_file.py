"""What a task file may hold. The published JSON Schema is made from these classes."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from dateutil.parser import parse as parse_date
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    WrapValidator,
    create_model,
    model_validator,
)

from bakeoff.datasets.source import DataSource
from bakeoff.domain.names import nfc
from bakeoff.grading.interface import Expectation
from bakeoff.grading.trial_grading import EXPECTATIONS
from bakeoff.loading.acting_entries import Parameters, PastCalls, ToolResultText, UserEntry
from bakeoff.loading.document import typed
from bakeoff.loading.validation import (
    Command,
    Headers,
    Names,
    NonEmptyText,
    StrictEntry,
    Tags,
    Url,
    Variable,
    short_form,
)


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
    if re.match(r"\s*(insert|update|delete|merge)\b", sql, re.IGNORECASE):
        raise ValueError("must be a SELECT query. A change to the tables is written {change: SQL}.")
    if not re.search(r"\b(select|from|values|pivot|unpivot|summarize|describe)\b", sql, re.IGNORECASE):
        raise ValueError("must be a SELECT query. A known answer is written {value: 42}, and a file {file: truth.csv}.")
    return sql


def _id(text: str) -> str:
    if "," in text or not text.isprintable():
        raise ValueError("may hold no comma or line break, since --cases lists ids. Rename it.")
    return text.strip()


def _family(text: str) -> str:
    return nfc(text).strip()


def _messages(prompt: object) -> object:
    if isinstance(prompt, dict):
        raise ValueError("must be text (quote it if it starts with a bracket), or a list of {role, content} messages.")
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt


def _row_key(row: object) -> object:
    return row if isinstance(row, list) else [row]


def _one_value(value: object, check: Callable[[object], str]) -> str:
    if isinstance(value, dict | list):
        raise ValueError("must be one number, name or date. For several, use `sql`, `file` or `json`.")
    if not check(value).strip():
        raise ValueError("is empty. Fill it in.")
    return str(value).strip()


def _one_of(entry: StrictEntry, *keys: str) -> None:
    if sum(getattr(entry, key) is not None for key in keys) != 1:
        raise ValueError(f"needs exactly one of {' and '.join(f'`{key}`' for key in keys)}.")


_KeyCell = str | float | bool | None
RowKey = Annotated[tuple[str | None, ...], BeforeValidator(_row_key, json_schema_input_type=_KeyCell | list[_KeyCell])]


class MessageEntry(StrictEntry):
    role: Annotated[
        Literal["system", "user", "assistant", "tool"], BeforeValidator(lambda role: str(role).strip().lower())
    ]
    content: ToolResultText = ""
    tool_calls: PastCalls = Field((), description="An assistant's earlier calls, which are shown and not run.")
    tool_call_id: str | None = Field(None, description="The call that a tool's message answers. Default: the next.")
    name: str | None = Field(None, description="Not used.")

    @model_validator(mode="before")
    @classmethod
    def _text_is_text(cls, value: Any) -> Any:
        if isinstance(value, dict) and value.get("role") != "tool" and isinstance(value.get("content"), dict | list):
            raise ValueError("must have text as its `content` (quote it if it holds `: ` or starts with a bracket).")
        return value

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.tool_calls and self.role != "assistant":
            raise ValueError("may have `tool_calls` only if its role is assistant.")
        if not (self.content.strip() or self.tool_calls or self.role == "tool"):
            raise ValueError("is empty. Fill it in.")
        return self


class DataEntry(StrictEntry, DataSource):
    """A file, and how to read it."""


class TableEntry(DataEntry):
    """A table of right figures, from SQL, a file or both."""

    file: Path | None = Field(None, description="A file that holds the table. With `sql`, the two must agree.")  # type: ignore[assignment]
    sql: Annotated[str, AfterValidator(_query)] | None = Field(
        None, description="A query over the data, in DuckDB's dialect."
    )


class _ExpectBase(TableEntry):
    value: (
        Annotated[str, WrapValidator(_one_value), WithJsonSchema({"type": ["string", "number", "boolean"]})] | None
    ) = Field(None, description="The number, name or date that the answer gives.")

    @model_validator(mode="before")
    @classmethod
    def _ignore_is_in_its_place(cls, value: Any) -> Any:
        if isinstance(value, dict) and "ignore" in value:
            raise ValueError("has `ignore` in the wrong place. Write `change: {sql: …, ignore: […]}`.")
        return value

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        kinds = ["sql", "file", "value", *EXPECTATIONS]
        if all(getattr(self, kind) is None for kind in kinds[:3]) and not self.others:
            raise ValueError(f"needs one of {', '.join(f'`{kind}`' for kind in kinds)}.")
        return self

    @property
    def others(self) -> dict[str, Any]:
        """What is written for each grader other than that of tables."""
        return {name: value for name in EXPECTATIONS if (value := getattr(self, f"{name}_")) is not None}


def _field_of(kind: type[Expectation]) -> Any:
    """Under an alias, since a kind may be named like something of pydantic's."""
    written: Any = NonEmptyText if kind.written_as is str else Annotated[kind.written_as, BeforeValidator(typed)]
    return written | None, Field(None, alias=kind.name, description=kind.about)


if TYPE_CHECKING:
    ExpectEntry = _ExpectBase
else:
    ExpectEntry = create_model(
        "ExpectEntry",
        __base__=_ExpectBase,
        __doc__="What a right answer is. With several keys, all must be met.",
        **{f"{name}_": _field_of(kind) for name, kind in EXPECTATIONS.items()},
    )


class TruthEntry(TableEntry):
    key: Names | None = Field(None, description="The columns that name a row. Default: those that are not numbers.")
    aliases: dict[str, Names] = Field({}, description="A key value, and other spellings of it.")
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field({}, description="A measure, and how far off it may be.")
    ordered: bool = Field(False, description="Rows must come in this order.")

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if self.sql is None and self.file is None:
            raise ValueError("needs `sql`, `file` or both.")
        return self


class RuleEntry(StrictEntry):
    name: NonEmptyText | None = Field(None, description="Shown in grades and notes.")
    matches: NonEmptyText | None = Field(None, description="A truth whose every row the answer states rightly.")
    contradicts: NonEmptyText | None = Field(None, description="A truth that the answer disagrees with.")
    rows: tuple[RowKey, ...] | None = Field(None, min_length=1, description="Only the rows with these keys.")
    columns: Names | None = Field(None, description="Only these measures.")

    @model_validator(mode="after")
    def _names_a_truth(self) -> Self:
        _one_of(self, "matches", "contradicts")
        return self


class ScoredRuleEntry(RuleEntry):
    points: float = Field(gt=0, le=100)


class CriterionEntry(StrictEntry):
    criterion: NonEmptyText = Field(description="What the judge looks for.")
    points: float = Field(description="Below 0 for something that should not happen.")
    tags: Tags = ()


class CheckEntry(StrictEntry):
    name: NonEmptyText | None = Field(None, description="Default: the pattern or criterion.")
    pattern: Annotated[NonEmptyText, AfterValidator(_pattern)] | None = Field(None, description="A regular expression.")
    criterion: NonEmptyText | None = Field(None, description="What the judge looks for.")
    call: NonEmptyText | None = Field(
        None, description="A tool's name. Under `must`, a call that fails does not count."
    )
    blocking: bool = Field(False, description="A model that fails it is never recommended.")

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        _one_of(self, "pattern", "criterion", "call")
        return self


class ProposalEntry(StrictEntry):
    """A truth that is offered for a waiting case."""

    by: NonEmptyText = Field(description="The model that wrote it, or where it came from.")
    sql: NonEmptyText | None = Field(None, description="A query that gives the answer.")
    answer: NonEmptyText | None = Field(None, description="What was answered, where there is no query.")


class CaseEntry(StrictEntry):
    id: Annotated[NonEmptyText, AfterValidator(_id), WithJsonSchema({"type": ["string", "number"]})] | None = Field(
        None, description="Default: made from the prompt."
    )
    prompt: Annotated[
        tuple[MessageEntry, ...], BeforeValidator(_messages, json_schema_input_type=str | list[MessageEntry])
    ] = Field(description="What the user asks, or a conversation that ends with the user.")
    user: UserEntry | None = Field(None, description="A user who replies.")
    tags: Tags = Field((), description="Such as theme:billing, for breakdowns and subsets.")
    family: Annotated[NonEmptyText, AfterValidator(_family), WithJsonSchema({"type": ["string", "number"]})] | None = (
        Field(
            None,
            description="Shared by the variants of one question, which count as one in intervals, tests and races.",
        )
    )
    expect: Annotated[ExpectEntry, short_form(lambda sql: {"sql": sql}, str | ExpectEntry)] | None = Field(
        None, description="SQL that gives the right answer, or a mapping that says what it is. It is worth 100 points."
    )
    ordered: bool | None = Field(
        None, description="Whether the rows of `expect` must come in order. Default: if the prompt asks for an order."
    )
    truth: dict[str, TruthEntry] = Field({}, description="Ground-truth tables, by name.")
    task: tuple[ScoredRuleEntry, ...] = Field((), description="Tiers. The best one met is the task score.")
    zero_if: tuple[RuleEntry, ...] = Field((), description="Any one met makes the task score 0.")
    depth: tuple[ScoredRuleEntry, ...] = Field((), description="Extra points, which add up.")
    rubric: tuple[CriterionEntry, ...] = Field((), description="Weighted criteria for a judge.")
    must: tuple[CheckEntry, ...] = Field((), description="Checks that the answer should meet.")
    must_not: tuple[CheckEntry, ...] = Field((), description="Checks that the answer should not meet.")
    drafted_by: Tags = Field((), description="The models that wrote its question or its truth.")
    confirmed: bool = Field(False, description="A person has checked its truth.")
    waiting: NonEmptyText | None = Field(
        None, description="Why it waits for `bakeoff review`. Until then no run has it."
    )
    proposals: tuple[ProposalEntry, ...] = Field((), description="The truths that `review` offers for a waiting case.")


class ToolEntry(StrictEntry):
    command: Command | None = Field(None, description="Starts an MCP server, in the task's folder.")
    url: Url | None = Field(None, description="An MCP server, over streamable HTTP.")
    function: NonEmptyText | None = Field(None, description="A typed Python function: file.py:function.")
    sql: NonEmptyText | None = Field(
        None, description="Statements on the trial's own tables, with parameters as $name."
    )
    name: NonEmptyText | None = Field(None, description="What models call the `sql` tool.")
    description: NonEmptyText | None = Field(None, description="What models are told of the `sql` tool.")
    parameters: Parameters = Field({}, description="Each of the `sql` tool's parameters, and its type.")
    fresh: bool = Field(False, description="Each trial gets its own MCP server, or its own session at `url`.")
    env: tuple[Variable, ...] = Field((), description="The variables that `command` is given.")
    headers_env: Headers = Field({}, description="A header for `url`, and the variable that holds its value.")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        _one_of(self, "command", "url", "function", "sql")
        if self.sql and not re.fullmatch(r"[\w-]{1,64}", self.name or "", re.ASCII):
            raise ValueError("needs a `name` of at most 64 letters, digits, _ and -, such as refund_order.")
        if not self.sql and (self.name or self.description or self.parameters):
            raise ValueError("may have `name`, `description` and `parameters` only with `sql`.")
        if self.fresh and not (self.command or self.url):
            raise ValueError("may have `fresh` only with `command` or `url`. A trial's tables are always its own.")
        if (self.env and not self.command) or (self.headers_env and not self.url):
            raise ValueError("may have `env` only with `command`, and `headers_env` only with `url`.")
        return self


class TaskSettings(StrictEntry):
    """A task file without its cases, which are validated one by one."""

    context: str = Field("", description="Added to the system prompt, the same for every model.")
    system_prompt: NonEmptyText | None = Field(None, description="Replaces the fixed system prompt.")
    as_of: Annotated[str, AfterValidator(_day)] | None = Field(None, description="The day that counts as today.")
    data: dict[str, Annotated[DataEntry, short_form(lambda path: {"file": path}, str | DataEntry)]] = Field(
        {}, description="A table's name, and its file."
    )
    tools: tuple[Annotated[ToolEntry, short_form(lambda name: {"function": name}, str | ToolEntry)], ...] = Field(
        (), description="SQL statements, MCP servers and Python functions that every model may call."
    )
    query: bool = Field(True, description="False leaves models only the task's own tools, with no query or canvas.")
    ignore: Names = Field((), description="What no `change` compares: a column, table.column or table.*.")
    must: tuple[CheckEntry, ...] = Field((), description="Checks that every answer should meet.")
    must_not: tuple[CheckEntry, ...] = Field((), description="Checks that no answer should meet.")
    cases: Annotated[tuple[Any, ...], short_form(lambda path: [path], str | list[CaseEntry | str])] = Field(
        min_length=1, description="The cases. A path, here or as an item, names a YAML list, a spreadsheet or JSONL."
    )


def json_schema() -> dict[str, Any]:
    about = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bakeoff task",
        "description": "Data, context and cases. Paths start at the folder of this file.",
    }
    return TaskSettings.model_json_schema() | about
