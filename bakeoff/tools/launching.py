"""Finds and checks the command, variables and headers of a user's program or server."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from bakeoff.errors import InputError

OWN_PYTHON = "{python}"


def resolve_command(command: Sequence[str], folder: str, env: Mapping[str, str], owner: str) -> list[str]:
    """The command with its program's full path. A relative path starts at `folder`."""
    if not Path(folder).is_dir():
        raise InputError(f"{owner}: its command runs in {folder}, and there is no such folder on this machine.")
    name = sys.executable if command[0] == OWN_PYTHON else command[0]
    program = shutil.which(Path(folder, name).as_posix() if os.sep in name else name, path=env.get("PATH"))
    if program is None and re.match(r"\w+=", name):
        variable = name.partition("=")[0]
        raise InputError(f"{owner}: its command runs with no shell. Set {variable} in the environment or .env.")
    if program is None and Path(folder, name).is_file():
        raise InputError(f"{owner}: {name} is a file, and no program. Put what runs it first, as in `python {name}`.")
    if program is None:
        raise InputError(
            f"{owner}: found no program {name!r} that can be run. Give the command as a list, as in "
            f"[python, agent.py], whose first item is on PATH or is a path from {folder}."
        )
    return [str(Path(program).absolute()), *command[1:]]


def read_variables(names: Iterable[str], env: Mapping[str, str], owner: str) -> dict[str, str]:
    values = {name: env.get(name, "") for name in names}
    if missing := [name for name, value in values.items() if not value]:
        raise InputError(f"{owner} needs {', '.join(missing)}, which is not set. Set it in the environment or .env.")
    return values


def read_headers(headers_env: Mapping[str, str], env: Mapping[str, str], owner: str) -> dict[str, str]:
    values = {name: value.strip() for name, value in read_variables(headers_env.values(), env, owner).items()}
    for name, value in values.items():
        if not (value.isascii() and value.isprintable()):
            raise InputError(f"{owner}: {name} holds a line break or another character that a header can't carry.")
    return {header: values[name] for header, name in headers_env.items()}
