"""The way out through LiteLLM, to a named provider."""

import asyncio
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from yarl import URL

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import UnfinishedError
from bakeoff.gateway.block_order import Orders, in_order, noted_orders
from bakeoff.gateway.faults import has_failed
from bakeoff.gateway.native import corrected, read_natively, translatable, with_usage
from bakeoff.gateway.provider_checks import check_provider, rehearse
from bakeoff.gateway.routes import named_key
from bakeoff.gateway.translation import Settled, complaint, litellm_environment, translate
from bakeoff.gateway.wire import Exchange, Wire

if TYPE_CHECKING:
    import httpx

_PAUSE_SECONDS = 0.001


class ProviderRoute:
    def __init__(self, spec: ModelSpec, env: Mapping[str, str]) -> None:
        self._spec = spec
        self._env = env
        key = named_key(spec, env)
        self._key = {"api_key": key} if key else {}
        with litellm_environment(env):
            self._provider = check_provider(spec, has_key=bool(key))

    async def rehearse(self) -> None:
        await rehearse(self._spec, self._provider, self._key, self._env)

    async def send(self, wire: Wire, request: bytes, timeout: float) -> Exchange:
        attempt = _Attempt(wire, timeout)
        try:
            await attempt.take_turn()
            arguments = json.loads(request) | self._key
            attempt.orders = noted_orders(arguments["messages"])
            translated = await translate(arguments, attempt.send)
        except Exception as error:
            if attempt.exchange is None:
                raise UnfinishedError(f"LiteLLM could not send the request: {complaint(error)}") from None
            return with_usage(attempt.exchange)  # LiteLLM can't read it either, so it is no completion
        finally:
            attempt.end_turn()
        if attempt.error:
            raise attempt.error
        if attempt.exchange is None:
            raise UnfinishedError("LiteLLM answered without a request that the meter could see.")
        return with_usage(attempt.exchange) if translated is None else corrected(attempt.exchange, translated)


class _Attempt:
    """Stands where LiteLLM's HTTP transport would."""

    def __init__(self, wire: Wire, timeout: float) -> None:
        self._wire = wire
        self._timeout = timeout
        self.orders: Orders = {}
        self.exchange: Exchange | None = None
        self.error: Exception | None = None
        self._has_turn = False

    async def take_turn(self) -> None:
        """LiteLLM takes milliseconds of CPU. One at a time, with a pause between, keeps that off others' clocks."""
        self._has_turn = await self._wire.translating.acquire()
        await asyncio.sleep(_PAUSE_SECONDS)

    def end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._wire.translating.release()

    async def send(self, request: "httpx.Request") -> "httpx.Response":
        import httpx

        content = request.content
        if self.orders and "X-Amz-Date" not in request.headers:  # AWS's signature covers the body
            content = in_order(content, self.orders)
            request.headers["Content-Length"] = str(len(content))
        self.end_turn()
        url = URL(str(request.url), encoded=True)
        request.headers.pop("Accept-Encoding", None)  # the wire names those that it can decode
        try:
            self.exchange = await self._wire.post(url, request.headers, content, self._timeout)
        except Exception as error:
            self.error = error
            raise Settled from None
        # A reply in the OpenAI form needs no translation, and LiteLLM's would rewrite it.
        if has_failed(self.exchange) or url.path.endswith("/chat/completions"):
            raise Settled
        if native := read_natively(self.exchange):
            self.exchange = native
            raise Settled
        await self.take_turn()
        return httpx.Response(200, content=translatable(self.exchange), headers={"Content-Type": "application/json"})
