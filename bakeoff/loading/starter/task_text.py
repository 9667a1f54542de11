"""Writes the task file and its list of cases, with comments that teach their format."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import yaml

from bakeoff.datasets.profile import TableProfile
from bakeoff.loading.starter.generator.subjects import sql_name

CASES_FILE = "cases.yaml"
UNKNOWN_MODEL = "the log"

_WIDTH = 116
_HEADING = """\
# A task started by `bakeoff init`, and yours to edit.
{origin}#   bakeoff check              shows the tables and each truth, and spends nothing
#   bakeoff run --models A,B   asks each model every case
"""
_CONTEXT = "# Tell the models what a new colleague would need to know: what a row is, units, what your terms mean.\n"
_DATA = """\
# Table name: file, relative to this one. An entry can also set sheet, table, header_row, encoding,
# date_order, decimal and types.
data:
"""
_ADDING = """\
  # Add your own question in two lines. `expect` is SQL in DuckDB's dialect; models never see it.
  # - prompt: {prompt}
  #   expect: {expect}
"""


@dataclass(frozen=True)
class StarterCase:
    """A case as `init` writes it. It has `sql` or a truth `file`, unless it comes from a log."""

    id: str
    prompt: str
    tags: Sequence[str] = ()
    sql: str | None = None
    file: str | None = None
    family: str | None = None
    earlier: Sequence[tuple[str, str]] = ()  # the role and text of each message before it
    logged: Mapping[str, str] | None = None  # the proposal of a case that waits for its truth


def task_text(
    *,
    context: Sequence[str],
    data: Mapping[str, Mapping[str, str]],
    tables: Sequence[TableProfile],
    origin: str,
    as_of: str | None,
) -> str:
    told = _block("\n".join(context), 2)
    parts = [_HEADING.format(origin=origin and _comment(origin)), f"{_CONTEXT}context: {told}\n"]
    if as_of:
        parts.append(f"# The day of the snapshot, which models are told is today.\nas_of: {as_of}\n")
    cases = f"cases:\n  - {CASES_FILE}\n"
    if tables:
        parts.append(_DATA + "".join(_entry(table, data[table.name]) for table in tables))
        example = row_count(tables)
        cases += _ADDING.format(prompt=_inline(example.prompt), expect=_inline(example.sql))
    return "\n".join([*parts, cases])


def row_count(tables: Sequence[TableProfile]) -> StarterCase:
    """A case that any table allows, for the example and as a last resort."""
    table = max(tables, key=lambda table: table.rows).name
    sql = f"SELECT count(*) AS row_count FROM {sql_name(table)}"
    return StarterCase(table, f"How many rows does the {table} table have?", sql=sql)


def cases_text(questions: Sequence[StarterCase]) -> str:
    return "\n".join(map(_case, questions))


def _entry(table: TableProfile, settings: Mapping[str, str]) -> str:
    value = settings["file"] if len(settings) == 1 else dict(settings)
    return f"  {_inline(table.name)}: {_inline(value)}  # {table.rows:,} rows\n"


def _case(question: StarterCase) -> str:
    lines = [f"- id: {_inline(question.id)}", f"  prompt: {_inline(question.prompt)}"]
    if question.earlier:
        messages = [*question.earlier, ("user", question.prompt)]
        lines[1:] = ["  prompt:", *(f"    - role: {role}\n      content: {_inline(text)}" for role, text in messages)]
    if question.family:
        lines.append(f"  family: {_inline(question.family)}")
    if question.tags:
        lines.append(f"  tags: {_inline(list(question.tags))}")
    if question.logged is None:
        truth = _inline({"file": question.file}) if question.file else _block(question.sql or "", 4)
        return "\n".join([*lines, f"  expect: {truth}\n"])
    lines.append("  waiting: It comes from a log, and nobody has checked its truth.")
    if question.logged:
        lines += [f"  drafted_by: {_inline([question.logged['by']])}"] * (question.logged["by"] != UNKNOWN_MODEL)
        fields = "\n      ".join(f"{key}: {_inline(value)}" for key, value in question.logged.items())
        lines.append(f"  proposals:\n    - {fields}")
    return "\n".join(lines) + "\n"


def _inline(value: object) -> str:
    """One line of YAML, whatever the value holds."""
    style = '"' if isinstance(value, str) and not value.isprintable() else None
    flow = not isinstance(value, str)
    dumped = yaml.safe_dump(
        value, default_style=style, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=math.inf
    )
    return dumped.removesuffix("...\n").strip()


def _block(sql: str, indent: int) -> str:
    lines = sql.strip().split("\n")
    if len(lines) == 1 or not all(line.replace("\t", "").isprintable() for line in lines):
        return _inline(sql)
    return "|\n" + textwrap.indent("\n".join(lines), " " * indent)


def _comment(text: str) -> str:
    lines = ("".join(letter if letter.isprintable() else " " for letter in line) for line in text.split("\n"))
    return "".join(f"# {line[:_WIDTH]}\n" for line in lines)
