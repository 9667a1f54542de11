"""The init command."""

import re
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bakeoff.errors import InputError

_SERVER = "From PostgreSQL"


class DateOrder(StrEnum):
    day_first = "day-first"
    month_first = "month-first"
    year_first = "year-first"


class DecimalMark(StrEnum):
    point = "."
    comma = ","


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA…",
            help="CSV, TSV, Excel, JSON, JSON Lines, Parquet, SQLite or DuckDB files, or one postgresql:// URL.",
        ),
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The folder in tasks/. Default: the first file or table's name."),
    ] = None,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A spreadsheet with columns question and sql, in place of drawn cases."),
    ] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read dates such as 01/02/2024.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark, for numbers such as 1.234.")] = None,
    tables: Annotated[
        str,
        typer.Option(
            metavar="A,B", help="The tables or views to snapshot.", show_default=False, rich_help_panel=_SERVER
        ),
    ] = "",
) -> None:
    """Start a task from your own data. It runs as it is, and overwrites nothing."""
    from bakeoff.cli.output import warn
    from bakeoff.datasets.source import AmbiguousError, DataSource
    from bakeoff.loading.starter.start import start_from_files, start_from_server
    from bakeoff.reports.text import plain

    if any("://" in item or "password=" in item for item in data):
        # No message repeats the argument, which may hold a password.
        if len(data) > 1 or not re.match(r"(?i)postgres(ql)?(\+\w+)?://", data[0]):
            raise InputError("init takes files, or one postgresql:// URL alone, with its tables in --tables A,B.")
        names = [table.strip() for table in tables.split(",") if table.strip()]
        started = start_from_server(data[0], names, name, questions)
    elif tables:
        raise InputError("--tables goes with a postgresql:// URL. From files, init takes every table.")
    else:
        settings = {"date_order": date_order and date_order.value, "decimal": decimal and decimal.value}
        files = [DataSource.model_validate({"file": file, **settings}) for file in dict.fromkeys(data)]
        try:
            started = start_from_files(files, name, questions)
        except AmbiguousError as error:
            flags = " or ".join(f"--{error.setting.replace('_', '-')} {choice}" for choice in error.choices)
            raise InputError(f"{error.finding} Run init again with {flags}") from None

    for note in started.notes:
        warn(f"Note: {note}")
    lines = [f"Wrote {started.path}", "", "Tables"]
    lines += [f"  {table.name}: {table.rows:,} rows, {len(table.columns)} columns" for table in started.tables]
    lines += ["", "Cases", *(f"  {case.id}: {' '.join(case.prompt.split())}" for case in started.questions)]
    folder = shlex.quote(str(started.path.parent))
    lines += ["", "Next", f"  bakeoff check {folder}", f"  bakeoff run {folder} --models A,B"]
    for line in lines:
        print(plain(line))
