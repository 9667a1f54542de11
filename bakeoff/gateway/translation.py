"""Loads LiteLLM and uses it only to translate: it builds the request and reads the reply, and we send and time it."""

import logging
import os
import re
import warnings
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from bakeoff.errors import InputError
from bakeoff.gateway.block_order import as_bedrock_takes_them

if TYPE_CHECKING:
    import httpx

Sender = Callable[["httpx.Request"], Awaitable["httpx.Response"]]

_TESTED = ((1, 114, 2), (1, 115, 2))  # from, and up to but not including; as in pyproject.toml
_SETTINGS = {
    # Else LiteLLM downloads a price list and Anthropic's beta headers, and reads any .env above its own folder.
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
    # Else it may drop or change parameters, or send by a transport that bypasses our HTTP client.
    "LITELLM_DROP_PARAMS": "False",
    "LITELLM_MODIFY_PARAMS": "False",
    "DISABLE_AIOHTTP_TRANSPORT": "False",
    "LITELLM_HTTP2": "False",
    "LITELLM_RUST": "False",
    # Else it fetches an image that a request links to, from any host, for a provider that takes no links.
    "MAX_IMAGE_URL_DOWNLOAD_SIZE_MB": "0",
}
_sender: ContextVar[Sender | None] = ContextVar("sender", default=None)


class StopTranslation(BaseException):
    """Raised by a sender to leave LiteLLM early. Not an Exception, so that LiteLLM can't retry, log or reword it."""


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
    # With another version, the patches below may miss, and calls would go out past the meter and the budget.
    found = version("litellm")
    if not _TESTED[0] <= tuple(map(int, re.findall(r"\d+", found)[:3])) < _TESTED[1]:
        raise _unsupported_version(found)
    try:
        import litellm
        from litellm.litellm_core_utils.prompt_templates import factory
        from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport

        send_itself = LiteLLMAiohttpTransport.handle_async_request
        sort_itself = factory._sort_bedrock_assistant_content_blocks
    except (ImportError, AttributeError):
        raise _unsupported_version(found) from None

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings|.* using the `ReadOnly` qualifier")
    warnings.filterwarnings("ignore", module="litellm")

    # No public hook reaches every provider's client. Calls that are not ours go on as before.
    async def send(transport: object, request: "httpx.Request") -> Any:
        sender = _sender.get()
        return await (sender(request) if sender and request.method == "POST" else send_itself(transport, request))

    def sort(blocks: list[Any], **options: object) -> Any:
        return as_bedrock_takes_them(blocks) if _sender.get() else sort_itself(blocks, **options)

    LiteLLMAiohttpTransport.handle_async_request = send
    factory._sort_bedrock_assistant_content_blocks = sort
    return litellm


def _unsupported_version(found: str) -> InputError:
    lowest, beyond = (".".join(map(str, bound)) for bound in _TESTED)
    return InputError(
        f"bakeoff can't meter calls through this LiteLLM ({found}). "
        f"Run `pip install 'litellm>={lowest},<{beyond}'`, or reach the model with --base-url, which needs none."
    )


async def translate(arguments: Mapping[str, Any], sender: Sender) -> dict[str, Any] | None:
    """The reply in the OpenAI form, or None if the sender raised StopTranslation. Raises whatever LiteLLM does."""
    token = _sender.set(sender)
    try:
        response = await load_litellm().acompletion(**arguments, max_retries=0, drop_params=False)
    except StopTranslation:
        return None
    finally:
        _sender.reset(token)
    body: dict[str, Any] = response.model_dump(warnings=False)
    return body


def litellm_message(error: Exception) -> str:
    """LiteLLM's message, without its class names, traceback and advice on its own settings."""
    line = str(error).strip().partition("\n")[0]
    for advice in (" To drop ", " If you want to "):
        line = line.partition(advice)[0]
    return line.removeprefix("litellm.").rpartition("Error: ")[2].rpartition("Exception - ")[2][:500]
