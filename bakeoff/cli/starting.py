"""The init command."""

import math
import re
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bakeoff.cli.options import split_commas
from bakeoff.cli.output import warn
from bakeoff.errors import InputError

_SHOWN = 6


class DateOrder(StrEnum):
    day_first = "day-first"
    month_first = "month-first"
    year_first = "year-first"


class DecimalMark(StrEnum):
    point = "."
    comma = ","


def init(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DATA…",
            help="CSV, TSV, Excel, JSON, JSON Lines, Parquet, SQLite or DuckDB files, or one postgresql:// URL.",
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The folder in tasks/. Default: the first file or table's name."),
    ] = None,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A spreadsheet with columns question and sql, in place of drawn cases."),
    ] = None,
    traces: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="OpenAI-format JSONL or OpenTelemetry GenAI spans, whose questions take the place of drawn cases.",
        ),
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many logged questions to take. Default: 100."),
    ] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read dates such as 01/02/2024.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark, for numbers such as 1.234.")] = None,
    tables: Annotated[
        str,
        typer.Option(metavar="A,B", help="The tables or views to snapshot.", show_default=False),
    ] = "",
) -> None:
    """Start a task from your own data or logs. It overwrites nothing."""
    from bakeoff.datasets.source import AmbiguousError, DataSource
    from bakeoff.loading.starter.new_task import start_from_files, start_from_server
    from bakeoff.loading.starter.task_text import CASES_FILE
    from bakeoff.loading.starter.traces import read_traces
    from bakeoff.reports.text import plain
    from bakeoff.values.phrases import counted

    data = data or []
    if not (data or traces):
        raise InputError("Give init your data, as in `bakeoff init sales.csv`, or your logs, with --traces FILE.")
    if count and not traces:
        raise InputError("--count goes with --traces. From data alone, init draws up to 100 cases.")
    logged = read_traces(traces, count or 100) if traces else None

    if any("://" in item or "password=" in item for item in data):
        # No message repeats the argument, which may hold a password.
        if len(data) > 1 or not re.match(r"(?i)postgres(ql)?(\+\w+)?://", data[0]):
            raise InputError("init takes files, or one postgresql:// URL alone, with its tables in --tables A,B.")
        started = start_from_server(data[0], list(split_commas([tables])), name, questions, logged)
    elif tables:
        raise InputError("--tables goes with a postgresql:// URL. From files, init takes every table.")
    else:
        settings = {"date_order": date_order and date_order.value, "decimal": decimal and decimal.value}
        files = [DataSource.model_validate({"file": file, **settings}) for file in dict.fromkeys(data)]
        try:
            started = start_from_files(files, name, questions, logged)
        except AmbiguousError as error:
            flags = " or ".join(f"--{error.setting.replace('_', '-')} {choice}" for choice in error.choices)
            raise InputError(f"{error.finding} Run init again with {flags}") from None

    for note in started.notes:
        warn(f"Note: {note}")
    lines = [f"Wrote {started.path}", *["", "Tables"] * bool(started.tables)]
    lines += [f"  {table.name}: {table.rows:,} rows, {len(table.columns)} columns" for table in started.tables]
    cases = started.questions
    families = len({case.family or case.id for case in cases})
    size = counted(len(cases), "case") + f" in {families} families" * (families < len(cases))
    lines += ["", f"{size}, in {started.path.with_name(CASES_FILE)}" + ", such as" * (len(cases) > _SHOWN)]
    lines += [f"  {' '.join(case.prompt.split())[:200]}" for case in cases[:: math.ceil(len(cases) / _SHOWN)]]
    folder = shlex.quote(str(started.path.parent))
    settling = [f"draft {folder} --models A,B"] * bool(data) + [f"review {folder}"] if traces else [f"check {folder}"]
    lines += ["", "Next", *(f"  bakeoff {step}" for step in [*settling, f"run {folder} --models A,B"])]
    for line in lines:
        print(plain(line))
