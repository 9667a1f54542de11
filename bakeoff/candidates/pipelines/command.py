"""A command: the request on stdin, the reply on stdout."""

import asyncio
import contextlib
import os
import signal
import time
from collections.abc import Mapping
from typing import cast

from bakeoff.candidates.pipelines.pipeline import MAX_STDERR, Ended
from bakeoff.candidates.pipelines.reaper import Reaper
from bakeoff.domain.candidate import CommandSpec
from bakeoff.gateway.wire import MAX_REPLY_BYTES
from bakeoff.tools.launching import resolve_command

_GRACE = 1  # seconds to heed SIGTERM, and for the pipes to close
_STDERR_BYTES = 8 * MAX_STDERR  # more than is kept, so that a key is never cut in two before it is removed


class _Capture(asyncio.SubprocessProtocol):
    """Process.communicate() would hold any amount of output, and wait on a child that inherited the pipes."""

    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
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
            if len(self.stdout) > MAX_REPLY_BYTES:
                self.flooded.set_result(None)

    def process_exited(self) -> None:
        self.exited.set_result(time.perf_counter())

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)


class Command:
    def __init__(self, spec: CommandSpec, env: Mapping[str, str], reaper: Reaper) -> None:
        self._command = resolve_command(spec.command, spec.folder, env, spec.name)
        self._folder, self._env, self._reaper = spec.folder, env, reaper

    async def __call__(self, request: bytes, timeout: float) -> Ended:
        started = time.perf_counter()
        try:
            transport, capture = await asyncio.get_running_loop().subprocess_exec(
                _Capture, *self._command, cwd=self._folder, env=self._env, start_new_session=True
            )
        except OSError as error:
            return Ended(0, crash=f"The command could not be started: {error}.")
        self._reaper.toggle(transport.get_pid())
        try:
            stdin = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
            stdin.write(request + b"\n")
            stdin.close()
            endings: list[asyncio.Future[float] | asyncio.Future[None]] = [capture.exited, capture.flooded]
            in_time, _ = await asyncio.wait(endings, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        finally:
            await self._clean_up(transport, capture)
        stderr, code = capture.stderr.decode(errors="replace"), transport.get_returncode()
        if capture.flooded.done():
            return Ended(0, crash=f"The command wrote over {MAX_REPLY_BYTES // 2**20} MB to stdout.", stderr=stderr)
        if not in_time:
            return Ended(timeout, stderr=stderr)
        stdout = capture.stdout.decode("utf-8-sig", "replace")
        if code:
            how = f"exited with status {code}" if code > 0 else f"was killed by signal {-code}"
            return Ended(0, stdout, crash=f"The command {how}.", stderr=stderr)
        return Ended(capture.exited.result() - started, stdout, stderr=stderr)

    async def _clean_up(self, transport: asyncio.SubprocessTransport, capture: _Capture) -> None:
        group = transport.get_pid()
        try:
            if not capture.exited.done():
                _signal(group, signal.SIGTERM)
                await asyncio.wait([capture.exited], timeout=_GRACE)
        finally:
            _signal(group, signal.SIGKILL)
            self._reaper.toggle(group)
        await asyncio.wait([capture.closed], timeout=_GRACE)
        transport.close()


def _signal(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
        os.killpg(group, number)
