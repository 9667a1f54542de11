"""Writes the task file, with comments that teach its format."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import yaml

from bakeoff.datasets.profile import ColumnProfile, TableProfile
from bakeoff.loading.starter.questions import Question

_WIDTH = 116
_CONTEXT = """\
# Tell the models what a new colleague would need to know: what a row is, units, what your terms mean.
context: You are a data analyst. Answer from the tables, and give exact figures.
"""
_DATA = """\
# Table name: file, relative to this one. An entry can also set sheet, table, header_row, encoding,
# date_order, decimal and types.
data:
"""
_ADDING = """
  # Add your own question in two lines. `expect` is SQL in DuckDB's dialect; models never see it.
  # - prompt: {prompt}
  #   expect: {expect}
"""


def task_text(
    *,
    heading: str,
    data: Mapping[str, Mapping[str, str]],
    tables: Sequence[TableProfile],
    questions: Sequence[Question],
    example: Question,
    as_of: str | None,
) -> str:
    entries = "".join(_entry(table, data[table.name]) for table in tables)
    today = f"# The day of the snapshot, which models are told is today.\nas_of: {as_of}\n\n" if as_of else ""
    cases = "\n".join(textwrap.indent(_case(question), "  ") for question in questions)
    adding = _ADDING.format(prompt=_inline(example.prompt), expect=_inline(example.sql))
    return f"{_comment(heading)}\n{_CONTEXT}\n{today}{_DATA}{entries}\ncases:\n{cases}{adding}"


def _entry(table: TableProfile, settings: Mapping[str, str]) -> str:
    lines = [f"{table.name}: {table.rows:,} rows", *(f"  {_summary(column)}" for column in table.columns)]
    value = settings["file"] if len(settings) == 1 else dict(settings)
    return textwrap.indent("".join(map(_comment, lines)) + f"{_inline(table.name)}: {_inline(value)}\n", "  ")


def _summary(column: ColumnProfile) -> str:
    """Text values are left out: they may be private, and the task file is likely to be committed."""
    facts = [column.type]
    if column.kind in ("text", "boolean") or column.lowest is None:
        facts.append(f"{column.distinct:,} distinct")
    else:
        facts.append(f"{column.lowest} to {column.highest}")
    if column.empty:
        facts.append(f"{column.empty:,} empty")
    return f"{column.name}: {', '.join(facts)}"


def _case(question: Question) -> str:
    lines = [f"- id: {_inline(question.id)}", f"  prompt: {_inline(question.prompt)}"]
    if question.tags:
        lines.append(f"  tags: {_inline(list(question.tags))}")
    if question.file:
        lines.append(f"  expect: {_inline({'file': question.file})}")
    elif question.ranked_by:
        lines += [
            "  truth: # the full form, here so that the order counts",
            "    top:",
            f"      key: {_inline([question.ranked_by])}",
            "      ordered: true",
            f"      sql: {_block(question.sql or '', 8)}",
            "  task:",
            "    - {name: In order, points: 100, matches: top}",
        ]
    else:
        lines.append(f"  expect: {_block(question.sql or '', 4)}")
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
