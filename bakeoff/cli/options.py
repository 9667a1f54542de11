"""Arguments and flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    csv = "csv"


class Prefer(StrEnum):
    cost = "cost"
    speed = "speed"


class Baseline(StrEnum):
    all = "all"
    correct = "correct"


RUNS = Path("runs")
_DECIDING = "Deciding"

RunArgument = Annotated[
    str | None, typer.Argument(metavar="[RUN]", help="A run's id, a prefix of one, or a folder. Default: the latest.")
]
RunsDir = Annotated[Path, typer.Option("--runs-dir", metavar="DIR", help="Where runs are stored.")]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
Config = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Named candidates and prices. Default: bakeoff.yaml.")
]
Margin = Annotated[
    float | None,
    typer.Option(
        min=0,
        max=100,
        metavar="POINTS",
        help="How far below the best score the default may be. Default: the run's own, or 2.",
        rich_help_panel=_DECIDING,
    ),
]
PreferOption = Annotated[
    Prefer | None,
    typer.Option("--prefer", help="What picks the default among contenders. Default: cost.", rich_help_panel=_DECIDING),
]
BaselineOption = Annotated[
    Baseline | None,
    typer.Option(
        "--baseline", help="Score cost and speed against all models, or the contenders.", rich_help_panel=_DECIDING
    ),
]
MinTask = Annotated[
    float | None, typer.Option(min=0, max=100, metavar="N", help="Gate: lowest task score.", rich_help_panel=_DECIDING)
]
MaxCost = Annotated[
    float | None, typer.Option(min=0, metavar="USD", help="Gate: highest cost a trial.", rich_help_panel=_DECIDING)
]
MaxSeconds = Annotated[
    float | None, typer.Option(min=0, metavar="S", help="Gate: most seconds a trial.", rich_help_panel=_DECIDING)
]
ExpectDefault = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Exit 1 if the default is another.", rich_help_panel=_DECIDING)
]
CallsPerMonth = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Show a monthly bill at this volume.", rich_help_panel=_DECIDING)
]
