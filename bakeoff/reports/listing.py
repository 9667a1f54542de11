"""What `list` prints: the stored runs, and the built-in tasks."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from bakeoff.leaderboard.results import score_run
from bakeoff.loading.builtin import builtin_tasks
from bakeoff.reports.figures import dollars
from bakeoff.reports.tabular import print_rows
from bakeoff.store.reader import Run

_FOR_PROGRAMS = ("run", "created", "origin", "tasks", "models", "cases", "complete", "default", "spend_usd")
_FOR_PEOPLE = ("run", "about", "models", "cases", "default", "spend")
_ORIGINS = {"run": "", "demo": "scripted", "import": "imported"}


def print_runs(runs: Sequence[Run], format: str) -> None:
    columns = _FOR_PROGRAMS if format in ("json", "csv") else _FOR_PEOPLE
    rows = [[facts[column] for column in columns] for facts in map(_facts, reversed(runs))]
    print_rows(columns, rows, format, "Runs, newest first")


def print_builtin_tasks(format: str) -> None:
    rows = [
        (name, _first_sentence(files[0]) if len(files) == 1 else f"All of {', '.join(f.parent.name for f in files)}.")
        for name, files in builtin_tasks().items()
    ]
    print_rows(("task", "about"), rows, format, "Built-in tasks")


def _facts(run: Run) -> dict[str, object]:
    manifest, spend = run.manifest, run.spend()
    board = score_run(run, manifest.policy)
    spend_usd = None if spend.unpriced_calls and not spend.total_usd else spend.total_usd
    tasks = [task.name for task in manifest.tasks]
    about = [*(tasks if len(tasks) < 3 else [f"{len(tasks)} tasks"]), _ORIGINS[manifest.origin]]
    return {
        "run": manifest.id,
        "created": manifest.created,
        "origin": manifest.origin,
        "tasks": ", ".join(tasks),
        "about": ", ".join(filter(None, [*about, "" if board.complete else "incomplete"])),
        "models": len(manifest.models),
        "cases": len(manifest.cases),
        "complete": board.complete,
        "default": board.default,
        "spend_usd": spend_usd,
        "spend": dollars(spend_usd) + "+" * bool(spend_usd and spend.unpriced_calls),
    }


def _first_sentence(file: Path) -> str:
    lines = takewhile(lambda line: line.startswith("# "), file.read_text(encoding="utf-8").splitlines())
    return " ".join(line[2:] for line in lines).partition(". ")[0].rstrip(".") + "."
