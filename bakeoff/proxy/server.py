"""The proxy's HTTP server. It listens on loopback, and serves only the key of a trial that is still open."""

import asyncio
import hashlib
import itertools
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple, Self

from aiohttp import web
from pydantic_core import from_json, to_json

from bakeoff.domain.agent import Api
from bakeoff.domain.trial import JsonObject
from bakeoff.proxy.requests import RequestError, check_request, estimate_tokens
from bakeoff.proxy.routing import ProxyRequest
from bakeoff.proxy.session import Session
from bakeoff.proxy.streams import KEEP_ALIVE, named_event, stream_of

MAX_REQUEST_BYTES = 32 * 2**20  # Anthropic's own limit
_KEEP_ALIVE_SECONDS = 2
_CALLS: dict[str, Api] = {
    "chat/completions": "chat",
    "responses": "responses",
    "messages": "messages",
    "embeddings": "embeddings",
}
_COUNTS: dict[str, Api] = {"messages/count_tokens": "messages", "responses/input_tokens": "responses"}
# SDKs disagree on whether a base URL ends in /v1, so it may come any number of times.
_PATH = re.compile(r"(?:/trial-(?P<trial>\d+))?(?:/+v1)*/*(?P<route>.*?)/*", re.DOTALL)
_EVENT_STREAM = {"Content-Type": "text/event-stream", "Cache-Control": "no-cache"}
_SILENT = logging.Logger(__name__, logging.CRITICAL)  # aiohttp would print a traceback for each malformed request


class TrialEndpoint(NamedTuple):
    """The address and key that one trial's agent uses."""

    origin: str  # for Anthropic's SDKs, which add /v1 themselves
    api_key: str

    @property
    def base_url(self) -> str:
        return f"{self.origin}/v1"


class Proxy:
    async def __aenter__(self) -> Self:
        self._by_key: dict[str, Session] = {}
        self._by_number: dict[str, Session] = {}
        self._numbers = itertools.count(1)
        server = web.Server(self._handle, access_log=None, logger=_SILENT, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self._origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    @contextmanager
    def serving(self, session: Session) -> Iterator[TrialEndpoint]:
        number, key = str(next(self._numbers)), f"sk-bakeoff-{secrets.token_hex(16)}"
        self._by_key[key] = self._by_number[number] = session
        try:
            yield TrialEndpoint(f"{self._origin}/trial-{number}", key)
        finally:
            del self._by_key[key], self._by_number[number]

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        path = _PATH.fullmatch(request.path)
        assert path  # the pattern takes any text
        keys = request.headers.get("Authorization", "").removeprefix("Bearer "), request.headers.get("X-Api-Key", "")
        session = next(filter(None, map(self._by_key.get, keys)), None)
        try:
            if session is None:
                session = self._by_number.get(path["trial"])  # only so that its trial can say what went wrong
                raise RequestError("The request's key is not that of an open trial.", 401, "invalid_api_key")
            return await _serve(request, path["route"], session)
        except RequestError as error:
            if session:
                session.refused(error)
            return _json(_error_body(error), error.status)
        except ConnectionError:
            raise
        except Exception as error:
            assert session
            return _json(_error_body(session.internal_error(error)), 400)


async def _serve(request: web.BaseRequest, route: str, session: Session) -> web.StreamResponse:
    if request.method == "POST" and (api := _CALLS.get(route) or _COUNTS.get(route)):
        arrived_at, content = perf_counter(), await _read(request)
        try:
            body = check_request(api, from_json(content, allow_inf_nan=False))
        except ValueError as error:
            raise RequestError(f"The request's body is not JSON: {error}.") from None
        if route in _COUNTS:
            return _json({"object": "response.input_tokens", "input_tokens": estimate_tokens(api, body)})
        betas = ",".join(request.headers.getall("Anthropic-Beta", ()))
        with session.call(ProxyRequest(api, body, betas), hashlib.sha256(content).hexdigest()[:32], arrived_at) as call:
            if body.get("stream") and api != "embeddings":
                return await _stream(request, api, body, call, session)
            return _json(await asyncio.shield(call))
    if request.method == "GET" and route == "models":
        models = [_model(name) for name in session.model_names]
        return _json({"object": "list", "data": models, "has_more": False, "first_id": None, "last_id": None})
    if request.method == "GET" and route.startswith("models/"):
        return _json(_model(route.removeprefix("models/")))
    if route == "traces/ingest":
        return web.Response(status=204)
    raise RequestError(f"bakeoff's proxy does not serve {request.method} /v1/{route[:100]}.", 404, "unknown_url")


async def _read(request: web.BaseRequest) -> bytes:
    too_large = RequestError(f"The request is over {MAX_REQUEST_BYTES // 2**20} MB.", 413, "request_too_large")
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise too_large
    if request.headers.get("Expect", "").lower() == "100-continue":  # as curl sends
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    content = bytearray()
    async for chunk in request.content.iter_any():
        content += chunk
        if len(content) > MAX_REQUEST_BYTES:
            raise too_large
    return bytes(content)


async def _stream(
    request: web.BaseRequest, api: Api, body: JsonObject, call: "asyncio.Task[JsonObject]", session: Session
) -> web.StreamResponse:
    await asyncio.wait([call], timeout=_KEEP_ALIVE_SECONDS)
    if call.done():
        return web.Response(body=stream_of(api, body, call.result()), headers=_EVENT_STREAM)
    # A streaming client may give up on a silent connection long before the whole reply is due.
    response = web.StreamResponse(headers=_EVENT_STREAM)
    await response.prepare(request)
    while not call.done():
        await response.write(KEEP_ALIVE)
        await asyncio.wait([call], timeout=_KEEP_ALIVE_SECONDS)
    try:
        await response.write_eof(stream_of(api, body, call.result()))
    except RequestError as error:
        session.refused(error)
        await response.write_eof(named_event(_error_body(error)))
    return response


def _model(name: str) -> JsonObject:
    """With the fields of OpenAI's list and of Anthropic's."""
    openai = {"id": name, "object": "model", "created": 0, "owned_by": "bakeoff"}
    return openai | {"type": "model", "display_name": name, "created_at": "1970-01-01T00:00:00Z"}


def _error_body(error: RequestError) -> JsonObject:
    fault = {"type": "invalid_request_error", "message": str(error), "code": error.code, "param": None}
    return {"type": "error", "error": fault}


def _json(body: JsonObject, status: int = 200) -> web.Response:
    return web.Response(body=to_json(body), status=status, content_type="application/json")
