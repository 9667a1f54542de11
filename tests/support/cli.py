"""Drives the installed `bakeoff` command in a scratch folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SEED_TASK = ROOT / "tasks/evaluation-trends/task.yaml"
BAKEOFF = Path(sys.executable).with_name("bakeoff")


class Cli:
    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.endswith(("_API_KEY", "_COLOR"))}
        self.env.update(COLUMNS="160", NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")
        self.env["PATH"] = f"{BAKEOFF.parent}{os.pathsep}{self.env['PATH']}"

    def write(self, name, content):
        """Anything but text or bytes is written as JSON, which is also YAML."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, default=str, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *args, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [BAKEOFF, *map(str, args)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.env, text=True, start_new_session=True, **pipes, **options
        )

    def __call__(self, *args, exit=0, **options):
        with self.start(*args, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        assert exit is None or process.returncode == exit, f"exit {process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def json(self, *args, **options):
        return json.loads(self(*args, "--format", "json", **options).stdout)

    def run(self, server, task, models, *args, **options):
        return self.json("run", task, "--models", ",".join(models), "--base-url", server.url, *args, **options)


def by_model(board):
    return {row["model"]: row for row in board["rows"]}
