"""`check` and `schema`: validate task files without spending."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bakeoff.cli import options
from bakeoff.cli.options import Format, split_commas
from bakeoff.cli.output import warn


def check(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TASK]...", help="Task files, folders or built-in names. Default: tasks/."),
    ] = None,
    cases: Annotated[str, typer.Option(metavar="ID,...", help="Print only these cases.", show_default=False)] = "",
    config: options.Config = None,
    format: options.FormatOption = Format.table,
) -> None:
    """Validate tasks and the config file, and print each table's types and each truth. Calls no model."""
    from bakeoff.domain.run import Subset
    from bakeoff.loading import summary
    from bakeoff.loading.config import read_config
    from bakeoff.loading.problems import Problems
    from bakeoff.loading.subsets import select_cases
    from bakeoff.loading.tasks import load_tasks
    from bakeoff.reports.tabular import print_rows

    problems = Problems()
    with problems.collecting_errors():
        models = list(read_config(config, warn))
    with problems.collecting_errors(), TemporaryDirectory() as data_dir:
        loaded = load_tasks(tasks or [], Path(data_dir))
    problems.raise_errors()
    chosen = select_cases(loaded.tasks, Subset(cases=split_commas([cases])), seed=0)

    if format is Format.json:
        found = {"tasks": [summary.as_json(task) for task in chosen], "models": models, "warnings": loaded.warnings}
        print(json.dumps(found))
    elif format is Format.csv:
        print_rows(summary.CELL_COLUMNS, [row for task in chosen for row in summary.as_cells(task)], format)
    else:
        for section in (section for task in chosen for section in summary.as_sections(task)):
            print_rows(section.columns, section.rows, format, section.title)
            print()
    for warning in loaded.warnings:
        warn(warning)
    typer.echo(summary.verdict(loaded.tasks, models, loaded.warnings), err=True)


def schema() -> None:
    """Print the JSON Schema of a task file, for editors."""
    from bakeoff.loading.task_file import json_schema

    print(json.dumps(json_schema(), indent=2))
