"""The tasks that ship with bakeoff."""

from pathlib import Path

SEED_TASK = "evaluation-trends"

_PACKAGE = Path(__file__).parents[1]


def builtin_tasks() -> dict[str, list[Path]]:
    """Each built-in name, and the task files that it means."""
    # A wheel carries the tasks inside the package; in a checkout they are beside it.
    root = (_PACKAGE / "builtin" if (_PACKAGE / "builtin").is_dir() else _PACKAGE.parent) / "tasks"
    suite = sorted(root.glob("suite/*/task.yaml"))
    examples = sorted(root.glob("examples/*/task.yaml"))
    named = {file.parent.name: [file] for file in [*suite, *examples]}
    return {SEED_TASK: [root / SEED_TASK / "task.yaml"], "suite": suite, "hard": [root / "hard/hard.yaml"], **named}
