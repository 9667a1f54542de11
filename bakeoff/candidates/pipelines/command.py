"""Runs a command with the request on stdin and the reply on stdout, and leaves none of its processes behind."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from bakeoff.candidates.pipelines.reply import MAX_STDERR, ProgramResult
from bakeoff.domain.candidate import CommandSpec
from bakeoff.gateway.http_client import MAX_REPLY_BYTES
from bakeoff.tools.launching import resolve_command

_GRACE = 1  # seconds to exit after SIGTERM, and for the pipes to close
_STDERR_BYTES = 8 * MAX_STDERR  # more than is kept, so that a key is never cut in two before it is removed
# Each line of input adds or removes a process group. When bakeoff dies the pipe closes, and those left are killed.
_WATCHDOG_SCRIPT = """
import contextlib, os, signal, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
"""


class _Watchdog:
    """A process that kills the commands still running when bakeoff dies, even by kill -9."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG_SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def toggle(self, group: int) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):  # without a watchdog, commands are still ended in the usual way
            self._process.stdin.write(b"%d\n" % group)

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


class _Capture(asyncio.SubprocessProtocol):
    """Process.communicate() would hold any amount of output, and wait on a child that inherited the pipes."""

    def __init__(self, on_output: Callable[[], None] | None) -> None:
        loop = asyncio.get_running_loop()
        self._on_output = on_output
        self.stdout, self.stderr = bytearray(), bytearray()
        self.exited: asyncio.Future[float] = loop.create_future()
        self.flooded: asyncio.Future[None] = loop.create_future()
        self.closed: asyncio.Future[None] = loop.create_future()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr += data
            del self.stderr[:-_STDERR_BYTES]
        elif not self.flooded.done():
            self.stdout += data
            if self._on_output and not data.isspace():
                self._on_output()
            if len(self.stdout) > MAX_REPLY_BYTES:
                self.flooded.set_result(None)

    def process_exited(self) -> None:
        self.exited.set_result(time.perf_counter())

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)


class Command:
    def __init__(self, spec: CommandSpec, env: Mapping[str, str], stack: contextlib.AsyncExitStack) -> None:
        self._program, *self._arguments = resolve_command(spec.command, spec.folder, env, spec.name)
        self._folder, self._env = spec.folder, env
        self._watchdog = stack.enter_context(contextlib.closing(_Watchdog()))

    async def __call__(
        self,
        request: bytes,
        timeout: float,
        *,
        arguments: Sequence[str] = (),
        variables: Mapping[str, str] | None = None,
        stop: "asyncio.Future[None] | None" = None,
        on_output: Callable[[], None] | None = None,
    ) -> ProgramResult:
        """`arguments` replace the spec's, and `variables` add to the environment. `stop` ends it as `timeout` would."""
        started, env = time.perf_counter(), {**self._env, **(variables or {})}
        command = [self._program, *(arguments or self._arguments)]
        try:
            transport, capture = await asyncio.get_running_loop().subprocess_exec(
                lambda: _Capture(on_output), *command, cwd=self._folder, env=env, start_new_session=True
            )
        except OSError as error:
            return ProgramResult(0, crash=f"The command could not be started: {error}.")
        self._watchdog.toggle(transport.get_pid())
        try:
            stdin = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
            stdin.write(request + b"\n")
            stdin.close()
            endings: list[asyncio.Future[float] | asyncio.Future[None]] = [capture.exited, capture.flooded]
            endings += [stop] if stop else []
            await asyncio.wait(endings, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            in_time = capture.exited.done()
        finally:
            await self._clean_up(transport, capture)
        stderr, code = capture.stderr.decode(errors="replace"), transport.get_returncode()
        if capture.flooded.done():
            crash = f"The command wrote over {MAX_REPLY_BYTES // 2**20} MB to stdout."
            return ProgramResult(0, crash=crash, stderr=stderr)
        if not in_time:
            return ProgramResult(timeout, stderr=stderr)
        stdout = capture.stdout.decode("utf-8-sig", "replace")
        if code:
            how = f"exited with status {code}" if code > 0 else f"was killed by signal {-code}"
            return ProgramResult(0, stdout, crash=f"The command {how}.", stderr=stderr)
        return ProgramResult(capture.exited.result() - started, stdout, stderr=stderr)

    async def _clean_up(self, transport: asyncio.SubprocessTransport, capture: _Capture) -> None:
        group = transport.get_pid()
        try:
            if not capture.exited.done():
                _signal(group, signal.SIGTERM)
                await asyncio.wait([capture.exited], timeout=_GRACE)
        finally:
            _signal(group, signal.SIGKILL)
            self._watchdog.toggle(group)
        await asyncio.wait([capture.closed], timeout=_GRACE)
        transport.close()


def _signal(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
        os.killpg(group, number)
