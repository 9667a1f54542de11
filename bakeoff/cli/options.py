"""Arguments and flags that several commands share."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.errors import InputError

if TYPE_CHECKING:
    from bakeoff.domain.policy import Policy


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    csv = "csv"

    @property
    def is_for_programs(self) -> bool:
        """If so, stdout holds only the data, and what is meant for a person goes to stderr."""
        return self in (Format.json, Format.csv)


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
CurrentModel = Annotated[
    str | None,
    typer.Option("--current", metavar="MODEL", help="The model in production: says whether to keep it or switch."),
]
Reprice = Annotated[bool, typer.Option("--reprice", help="Cost the stored tokens at today's config and list prices.")]


def policy_from(flags: Mapping[str, object], stored: "Policy", models: Sequence[str] | None = None) -> "Policy":
    """The stored policy, changed by those of a command's flags that share a name with one of its fields.

    `flags` is the command's `context.params`. With `models`, --current must name one of them.
    """
    from bakeoff.domain.policy import Policy, current_among

    given = {name: value for name in Policy.model_fields if (value := flags.get(name)) is not None}
    for name, value in given.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"--{name.replace('_', '-')} is {value}. Give an ordinary number.")
    if models is not None and "current" in given:
        given["current"] = current_among(str(given["current"]), models)
    return Policy.model_validate(stored.model_dump() | given)


def split_commas(values: list[str] | None) -> tuple[str, ...]:
    return tuple(name for value in values or () for part in value.split(",") if (name := part.strip()))
