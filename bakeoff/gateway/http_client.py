"""Sends and times HTTP requests. Every call to a model or a service goes through here."""

import asyncio
import json
import socket
import time
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import aiohttp
from aiohttp.abc import AbstractStreamWriter
from yarl import URL

from bakeoff.errors import OutOfTimeError, RefusedError, UnfinishedError

MAX_REPLY_BYTES = 16 * 2**20
CONNECT_SECONDS = 30
_MAX_REDIRECTS = 3
_KEEP_ALIVE_SECONDS = 30
_decode_json = json.JSONDecoder(strict=False).decode


class NoResponseError(Exception):
    """The connection could not be made, or was dropped."""


@dataclass(frozen=True, slots=True)
class Exchange:
    status: int
    headers: Mapping[str, str]  # by name in any letter case
    content: bytes
    body: Any  # None if the content is not JSON
    seconds: float


@dataclass(slots=True)
class _Stopwatch:
    """Starts as the request leaves, so that neither a handshake nor our other work is the model's time."""

    deadline: asyncio.Timeout
    allowed: float
    started: float | None = None

    def start(self) -> None:
        if self.started is None and not self.deadline.expired():
            self.started = time.perf_counter()
            self.deadline.reschedule(asyncio.get_running_loop().time() + self.allowed)


class _TimedPayload(aiohttp.BytesPayload):
    """aiohttp's tracing would tell when the request leaves too, but at the cost of a dozen other signals."""

    def __init__(self, content: bytes, stopwatch: _Stopwatch) -> None:
        super().__init__(content)
        self._stopwatch = stopwatch

    async def write_with_length(self, writer: AbstractStreamWriter, content_length: int | None) -> None:
        self._stopwatch.start()
        await super().write_with_length(writer, content_length)


class HttpClient:
    """A pool of connections. Make it inside the event loop, and close it."""

    def __init__(self, env: Mapping[str, str]) -> None:
        # The scheduler bounds the calls at once. trust_env stays off: it would send a .netrc password too.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, socket_factory=_keep_alive_socket),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._proxies = {name[:-6].lower(): value for name, value in env.items() if name.lower().endswith("_proxy")}
        self._proxy_for = lru_cache(self._find_proxy)
        self._returning = asyncio.Lock()
        self.translating = asyncio.Lock()  # held while LiteLLM works on a request or a reply

    async def close(self) -> None:
        await self._session.close()

    async def post(self, url: URL, headers: Mapping[str, str], payload: bytes, timeout: float) -> Exchange:
        try:
            async with asyncio.timeout(CONNECT_SECONDS) as deadline:
                stopwatch = _Stopwatch(deadline, timeout)
                response, content = await self._follow(url, headers, payload, stopwatch)
                ended = time.perf_counter()
        except aiohttp.ClientSSLError as error:
            raise RefusedError(f"No secure connection to {url.origin()}: {error}") from None
        except (aiohttp.ClientError, OSError) as error:
            if not deadline.expired():
                raise NoResponseError(f"No reply from {url.origin()}: {str(error) or type(error).__name__}") from None
            if stopwatch.started is None:
                raise NoResponseError(f"No connection to {url.origin()} in {CONNECT_SECONDS} s") from None
            raise OutOfTimeError(f"No reply in the {timeout:.3g} s that were left") from None
        # Callers return one at a time, so that other replies are read, and their clocks stopped, in between.
        async with self._returning:
            await asyncio.sleep(0)
        return Exchange(
            response.status, response.headers, content, _parse(content), ended - (stopwatch.started or ended)
        )

    async def get(self, url: URL, headers: Mapping[str, str]) -> Exchange:
        """Not timed, and never redirected."""
        try:
            async with (
                asyncio.timeout(CONNECT_SECONDS),
                self._session.get(url, headers=headers, allow_redirects=False, proxy=self._proxy_for(url)) as response,
            ):
                content = await _read(response)
        except (aiohttp.ClientError, OSError) as error:
            raise NoResponseError(f"No reply from {url.origin()}: {str(error) or type(error).__name__}") from None
        return Exchange(response.status, response.headers, content, _parse(content), 0)

    async def _follow(
        self, url: URL, headers: Mapping[str, str], payload: bytes, stopwatch: _Stopwatch
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        for _ in range(_MAX_REDIRECTS + 1):
            async with self._session.post(
                url,
                data=_TimedPayload(payload, stopwatch),
                headers=headers,
                allow_redirects=False,
                proxy=self._proxy_for(url),
            ) as response:
                if not 300 <= response.status < 400 or "Location" not in response.headers:
                    return response, await _read(response)
                url = _redirected(url, response.headers["Location"])
        raise RefusedError(f"{url.origin()} redirects more than {_MAX_REDIRECTS} times. Check the base URL.")

    def _find_proxy(self, url: URL) -> str | None:
        bypass = urllib.request.proxy_bypass_environment(url.host_port_subcomponent, self._proxies)  # type: ignore[attr-defined]
        proxy = None if bypass else self._proxies.get(url.scheme)
        return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _keep_alive_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """A call is silent for as long as the model thinks, and a NAT may forget a silent connection after a minute."""
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # the second is macOS's name for the first
        if hasattr(socket, name):
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEP_ALIVE_SECONDS)
    return made


def _redirected(url: URL, location: str) -> URL:
    try:
        target = url.join(URL(location))
        if target.origin() == url.origin():
            return target
    except ValueError:
        pass
    raise RefusedError(
        f"{url.origin()} redirects to {location[:200]}, which was not followed: prompts and keys go only to the"
        " host that you named. If that address is right, use it as the base URL."
    )


async def _read(response: aiohttp.ClientResponse) -> bytes:
    content = bytearray()
    while chunk := await response.content.readany():
        content += chunk
        if len(content) > MAX_REPLY_BYTES:
            raise UnfinishedError(f"The reply is larger than the limit of {MAX_REPLY_BYTES // 2**20} MB.")
    return bytes(content)


def _parse(content: bytes) -> Any:
    try:
        return _decode_json(content.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
