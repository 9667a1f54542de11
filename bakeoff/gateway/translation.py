"""LiteLLM as a translator alone: it words the request and reads the reply, and our wire sends and times them."""

import logging
import os
import warnings
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

Sender = Callable[["httpx.Request"], Awaitable["httpx.Response"]]

_SETTINGS = {
    # Else LiteLLM downloads a price list and Anthropic's beta headers, and reads any .env above its own folder.
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
    # Else it may drop or change parameters, or send by a transport that goes round our wire.
    "LITELLM_DROP_PARAMS": "False",
    "LITELLM_MODIFY_PARAMS": "False",
    "DISABLE_AIOHTTP_TRANSPORT": "False",
    "LITELLM_HTTP2": "False",
    "LITELLM_RUST": "False",
}
_sender: ContextVar[Sender | None] = ContextVar("sender", default=None)


class Settled(BaseException):
    """A sender's way to end LiteLLM's part. It is no Exception, so LiteLLM can't retry, log or reword it."""


class _Environment:
    """LiteLLM reads keys and settings from os.environ alone, so they are there while any gateway needs them."""

    def __init__(self) -> None:
        self._users = 0
        self._originals: dict[str, str | None] = {}

    @contextmanager
    def lend(self, env: Mapping[str, str]) -> Iterator[None]:
        # An empty key, as in a .env copied from a template, would pass for one that is set.
        keys = {name: value.strip() or None for name, value in env.items() if name.endswith("_KEY")}
        changes = {name: value for name, value in {**env, **keys, **_SETTINGS}.items() if os.environ.get(name) != value}
        self._originals = {name: os.environ.get(name) for name in changes} | self._originals
        self._users += 1
        try:
            _set_variables(changes)
            yield
        finally:
            self._users -= 1
            if not self._users:
                _set_variables(self._originals)
                self._originals = {}


def _set_variables(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


litellm_environment = _Environment().lend


@cache
def load_litellm() -> Any:
    """Call it inside `litellm_environment`. It takes seconds the first time."""
    import litellm
    from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings|.* using the `ReadOnly` qualifier")
    warnings.filterwarnings("ignore", module="litellm")

    # No public hook reaches every provider's client. Calls that are not ours go on as before.
    send_itself = LiteLLMAiohttpTransport.handle_async_request

    async def send(transport: object, request: "httpx.Request") -> Any:
        sender = _sender.get()
        return await (sender(request) if sender and request.method == "POST" else send_itself(transport, request))

    LiteLLMAiohttpTransport.handle_async_request = send
    return litellm


async def translate(arguments: Mapping[str, Any], sender: Sender) -> dict[str, Any] | None:
    """The reply in the OpenAI form, or None if the sender settled the call. Raises whatever LiteLLM does."""
    token = _sender.set(sender)
    try:
        response = await load_litellm().acompletion(**arguments, max_retries=0, drop_params=False)
    except Settled:
        return None
    finally:
        _sender.reset(token)
    body: dict[str, Any] = response.model_dump(warnings=False)
    return body


def complaint(error: Exception) -> str:
    """LiteLLM's message, without its class names, traceback and advice on its own settings."""
    line = str(error).strip().partition("\n")[0]
    for advice in (" To drop ", " If you want to "):
        line = line.partition(advice)[0]
    return line.removeprefix("litellm.").rpartition("Error: ")[2].rpartition("Exception - ")[2][:500]
