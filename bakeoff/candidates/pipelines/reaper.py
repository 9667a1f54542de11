"""Kills the commands that are still running when the driver dies, even by kill -9."""

import contextlib
import subprocess
import sys

# Each line starts or ends the watch on a process group. The driver's death closes the pipe.
_WATCH = """
import contextlib, os, signal, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
"""


class Reaper:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCH],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def toggle(self, group: int) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):  # without a reaper, commands are still ended in the usual way
            self._process.stdin.write(b"%d\n" % group)

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
