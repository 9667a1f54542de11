"""The flags of the commands that spend."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

Tasks = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="TASK...",
        help="Task files, folders of them, built-in names or HealthBench JSONL. "
        "Default: tasks/, else task.yaml, else the seed task.",
    ),
]
Models = Annotated[
    list[str], typer.Option("--models", metavar="A,B", help="LiteLLM names, names at --base-url, or from the config.")
]
NewModels = Annotated[list[str] | None, typer.Option("--models", metavar="A,B", help="Models to add to the run.")]
Drop = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Models that never replied, to leave out.")]
BaseUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible gateway. Its key is BAKEOFF_API_KEY.")
]
Agent = Annotated[
    str | None,
    typer.Option(metavar="COMMAND|URL", help="Your own agent, in place of the fixed loop. {prompt} is the question."),
]
Swap = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME,...", help="Swap only the agent's calls that ask for these models. Default: all."),
]
Judge = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL",
        help="Judges criteria, and reads unsure answers. Default for those: the cheapest model that can.",
    ),
]
UserModel = Annotated[str | None, typer.Option(metavar="MODEL", help="Plays the user, in cases that have a persona.")]
NoJudge = Annotated[bool, typer.Option("--no-judge", help="No model reads answers; unsure grades stay guesses.")]
Repeats = Annotated[int, typer.Option(metavar="N", help="Trials of each model on each case.")]
Race = Annotated[bool, typer.Option("--race", help="Stop paying for trials that can't change the default.")]
Seed = Annotated[
    int, typer.Option(metavar="N", help="Fixes a sample, and the order of cases in a race or under a budget.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the trials and an estimate of the spend, and stop.")]
Ray = Annotated[
    str | None, typer.Option(metavar="[ADDRESS]", help="Run trials on an existing Ray cluster. Default address: auto.")
]

Concurrency = Annotated[
    int | None,
    typer.Option(metavar="N", help="Calls at once, in all. Default: 8, and no more than a local server works on."),
]
Budget = Annotated[
    float | None,
    typer.Option(metavar="USD", help="Cap on the run's total spend, judge and simulated users included."),
]
MaxSteps = Annotated[int, typer.Option(metavar="N", help="Model replies in a trial.")]
Timeout = Annotated[float, typer.Option(metavar="S", help="A trial's working time.")]
QueryTimeout = Annotated[float, typer.Option(metavar="S", help="Time for one SQL query.")]

Cases = Annotated[list[str] | None, typer.Option(metavar="ID,...", help="Only these cases.")]
Tags = Annotated[list[str] | None, typer.Option(metavar="TAG,...", help="Only cases with one of these tags.")]
ExcludeTags = Annotated[list[str] | None, typer.Option(metavar="TAG,...", help="Leave out cases with these tags.")]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="A seeded sample of N.")]
Stratify = Annotated[str | None, typer.Option(metavar="PREFIX", help="Sample in proportion by tag, e.g. theme.")]
Hardest = Annotated[int | None, typer.Option(min=1, metavar="N", help="The N hardest cases of a finished run.")]
HardestOf = Annotated[str | None, typer.Option(metavar="RUN", help="The run for --hardest. Default: the latest.")]
SaveSubset = Annotated[str | None, typer.Option(metavar="NAME", help="Name this choice of cases.")]
SubsetName = Annotated[
    str | None,
    typer.Option("--subset", metavar="NAME", help="The cases of a named subset, or of a run."),
]


class RayCommand(TyperCommand):
    """Typer has no flag whose value is optional, so a bare --ray is given its default here."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        following = [*args[1:], "-"]
        bare = [arg == "--ray" and after.startswith("-") for arg, after in zip(args, following, strict=False)]
        return super().parse_args(
            ctx, ["--ray=auto" if is_bare else arg for arg, is_bare in zip(args, bare, strict=True)]
        )
