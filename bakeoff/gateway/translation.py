"""LiteLLM as a translator alone: it words the request and reads the reply, and our wire sends and times them."""

import logging
import os
import warnings
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

Sender = Callable[["httpx.Request"], Awaitable["httpx.Response"]]

# Else LiteLLM downloads a price list and Anthropic's beta headers, and reads any .env above its own folder.
_SETTINGS = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}
_sender: ContextVar[Sender | None] = ContextVar("sender", default=None)


class Settled(BaseException):
    """A sender's way to end LiteLLM's part. It is no Exception, so LiteLLM can't retry, log or reword it."""


@cache
def load_litellm() -> Any:
    """Takes seconds the first time."""
    os.environ.update(_SETTINGS)
    import litellm
    from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport

    litellm.suppress_debug_info = True
    litellm.drop_params = False
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")
    warnings.filterwarnings("ignore", module="litellm")

    # No public hook reaches every provider's client. Calls that are not ours go on as before.
    send_itself = LiteLLMAiohttpTransport.handle_async_request

    async def send(transport: object, request: "httpx.Request") -> Any:
        sender = _sender.get()
        return await (sender(request) if sender and request.method == "POST" else send_itself(transport, request))

    LiteLLMAiohttpTransport.handle_async_request = send
    return litellm


async def translate(arguments: dict[str, Any], sender: Sender) -> dict[str, Any] | None:
    """The reply in the OpenAI form, or None if the sender settled the call."""
    token = _sender.set(sender)
    try:
        response = await load_litellm().acompletion(**arguments, max_retries=0, drop_params=False)
    except Settled:
        return None
    finally:
        _sender.reset(token)
    body: dict[str, Any] = response.model_dump(warnings=False)
    return body
