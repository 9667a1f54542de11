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

RunArgument = Annotated[
    str | None, typer.Argument(metavar="RUN", help="A run's id, a prefix of one, or a folder. Default: the latest.")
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
    ),
]
PreferOption = Annotated[
    Prefer | None,
    typer.Option("--prefer", metavar="cost|speed", help="What picks the default among contenders. Default: cost."),
]
BaselineOption = Annotated[
    Baseline | None,
    typer.Option(
        "--baseline", metavar="all|correct", help="Score cost and speed against all models, or the contenders."
    ),
]
MinTask = Annotated[float | None, typer.Option(min=0, max=100, metavar="N", help="Gate: lowest task score.")]
MaxCost = Annotated[float | None, typer.Option(min=0, metavar="USD", help="Gate: highest cost a trial.")]
MaxSeconds = Annotated[float | None, typer.Option(min=0, metavar="S", help="Gate: most seconds a trial.")]
ExpectDefault = Annotated[str | None, typer.Option(metavar="MODEL", help="Exit 1 if the default is another.")]
CallsPerMonth = Annotated[int | None, typer.Option(min=1, metavar="N", help="Show a monthly bill at this volume.")]
