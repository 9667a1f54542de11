"""The route to a named provider, with LiteLLM translating the request and the reply."""

import asyncio
import json
from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from yarl import URL

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import UnfinishedError
from bakeoff.gateway.adapting_route import AdaptingRoute, RequestStyle
from bakeoff.gateway.block_order import in_order
from bakeoff.gateway.caching import is_claude, marked_chat_request, with_cache_marks
from bakeoff.gateway.faults import has_failed
from bakeoff.gateway.http_client import Exchange, HttpClient
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.native import corrected, read_natively, translatable, with_usage
from bakeoff.gateway.provider_checks import check_provider, dry_run, output_limit
from bakeoff.gateway.responses import STATELESS, not_strict
from bakeoff.gateway.routes import named_key
from bakeoff.gateway.translation import StopTranslation, litellm_environment, litellm_message, translate

if TYPE_CHECKING:
    import httpx

_PAUSE_SECONDS = 0.001
_CHAT = "/chat/completions"
_HOSTS_OF_CLAUDE = ("anthropic", "bedrock", "vertex_ai", "azure_ai")
_WITH_RESPONSES = ("openai", "azure", "litellm_proxy")


class ProviderRoute(AdaptingRoute):
    def __init__(self, spec: ModelSpec, env: Mapping[str, str]) -> None:
        super().__init__(spec)
        self._env = env
        key = named_key(spec, env)
        self._key = {"api_key": key} if key else {}
        with litellm_environment(env):
            self._provider = check_provider(spec, has_key=bool(key))

    async def dry_run(self) -> None:
        self._path = await dry_run(self._spec, self._provider, self._key, self._env)
        # Else Claude is cut off after 4,096 tokens: by Bedrock, and by LiteLLM whenever it has a budget for thinking.
        is_cut = self._provider in _HOSTS_OF_CLAUDE and is_claude(self._spec.model)
        self._output_limit = output_limit(self._spec.model) if is_cut else {}

    def _arguments(self, style: RequestStyle, request: bytes) -> dict[str, Any]:
        arguments: dict[str, Any] = json.loads(request)
        if not self._path.endswith(_CHAT):
            if style.caches:
                arguments = with_cache_marks(arguments, on_parts=False)
            arguments["messages"] = list(in_order(arguments["messages"]))
        switches = style.responses and self._provider in _WITH_RESPONSES and self._path.endswith(_CHAT)
        if switches:
            arguments["model"] = f"{self._provider}/responses/{self._spec.model.removeprefix(self._provider + '/')}"
        if (switches or self._path.endswith("/responses")) and arguments.get("tools"):
            arguments["tools"] = not_strict(arguments["tools"])
            if style.stateless and not _refers_to_stored_reasoning(arguments["messages"]):
                arguments = deepcopy(STATELESS) | arguments
        if "max_tokens" not in arguments and "max_completion_tokens" not in arguments:
            arguments |= self._output_limit
        return arguments | self._key

    async def _send_in(self, style: RequestStyle, http: HttpClient, request: bytes, timeout: float) -> Exchange:
        attempt = _Attempt(http, timeout, style)
        try:
            await attempt.take_turn()
            arguments = self._arguments(style, request)
            translated = await translate(arguments, attempt.send)
        except Exception as error:
            if attempt.exchange is None:
                raise UnfinishedError(f"LiteLLM could not send the request: {litellm_message(error)}") from None
            return with_usage(attempt.exchange)  # LiteLLM can't read it either, so it is no completion
        finally:
            attempt.end_turn()
        if attempt.error:
            raise attempt.error
        if attempt.exchange is None:
            raise UnfinishedError("LiteLLM answered without a request that the meter could see.")
        return with_usage(attempt.exchange) if translated is None else corrected(attempt.exchange, translated)


def _refers_to_stored_reasoning(messages: list[Any]) -> bool:
    """True of a trial that was begun without asking for encrypted reasoning."""
    items = (item for message in messages for item in dig(message, "reasoning_items") or ())
    return any(not dig(item, "encrypted_content") for item in items)


class _Attempt:
    """One call. Its `send` takes the place of LiteLLM's HTTP transport."""

    def __init__(self, http: HttpClient, timeout: float, style: RequestStyle) -> None:
        self._http = http
        self._timeout = timeout
        self._style = style
        self.exchange: Exchange | None = None
        self.error: Exception | None = None
        self._has_turn = False

    async def take_turn(self) -> None:
        """Translations run one at a time, with a pause to read replies, so their CPU is in no other call's seconds."""
        self._has_turn = await self._http.translating.acquire()
        await asyncio.sleep(_PAUSE_SECONDS)

    def end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._http.translating.release()

    async def send(self, request: "httpx.Request") -> "httpx.Response":
        import httpx

        content = request.content
        # LiteLLM would take the marks out again for some gateways. AWS's signature covers the body.
        if self._style.caches and request.url.path.endswith(_CHAT) and "X-Amz-Date" not in request.headers:
            content = marked_chat_request(content, request.url.host)
            request.headers["Content-Length"] = str(len(content))
        self.end_turn()
        url = URL(str(request.url), encoded=True)
        request.headers.pop("Accept-Encoding", None)  # aiohttp names those that it can decode
        try:
            self.exchange = await self._http.post(url, request.headers, content, self._timeout)
        except Exception as error:
            self.error = error
            raise StopTranslation from None
        # A reply in the OpenAI form needs no translation, and LiteLLM's would rewrite it.
        if has_failed(self.exchange) or url.path.endswith(_CHAT):
            raise StopTranslation
        if native := read_natively(self.exchange):
            self.exchange = native
            raise StopTranslation
        await self.take_turn()
        return httpx.Response(200, content=translatable(self.exchange), headers={"Content-Type": "application/json"})
