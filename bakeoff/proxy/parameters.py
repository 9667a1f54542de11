"""Which of an agent's parameters go on to a model that it was not written for."""

import re
from collections.abc import Collection

from bakeoff.domain.trial import JsonObject
from bakeoff.gateway.client import CONTENT_FIELDS
from bakeoff.gateway.json_fields import dig

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_EFFORTS = ("reasoning_effort", "reasoning", "thinking")
# These tune a reply, and an agent works without them. One that a model refuses is left out, and the run says so.
_TUNING = (
    *("temperature", "top_p", "top_k", "seed", "frequency_penalty", "presence_penalty", "logit_bias", "verbosity"),
    *("parallel_tool_calls", "service_tier", "context_management", "truncation", "max_tool_calls", "cache_control"),
    "output_config",
    *_EFFORTS,
    *TOKEN_LIMITS,
)
# These are for one vendor's logs and storage, and no model sees them.
_BOOKKEEPING = (
    *("user", "metadata", "store", "include", "safety_identifier", "prompt_cache_key", "prompt_cache_retention"),
    "prompt_cache_options",
)
_DEFAULTS = {"n": 1, "truncation": "disabled", "background": False, "logprobs": False, "service_tier": "auto"}
STRUCTURE = ("model", "messages", "tools", "tool_choice", "response_format")
# LiteLLM takes its own settings, such as another address, among a request's parameters. So it is given only these.
FOR_LITELLM = {*STRUCTURE, *_TUNING, "stop", "n", "logprobs", "top_logprobs", "prediction", "web_search_options"}
# A server that speaks chat may ignore these in silence.
NOT_IN_CHAT = (
    *("conversation", "prompt", "background", "container", "mcp_servers", "context_management", "truncation"),
    "max_tool_calls",
)
_CLIENT_TOOL_TYPES = (None, "function", "custom", "namespace")


def for_another_vendor(request: JsonObject) -> JsonObject:
    """The request without bookkeeping fields and defaults, which another vendor may refuse."""
    return {
        name: value
        for name, value in request.items()
        if name not in _BOOKKEEPING and value is not None and value != _DEFAULTS.get(name)
    }


def under_params(request: JsonObject, params: Collection[str]) -> JsonObject:
    """The request without what the candidate's own params set, under any of its names."""
    replaced = {*params, *(name for names in (TOKEN_LIMITS, _EFFORTS) if set(names) & {*params} for name in names)}
    return {name: value for name, value in request.items() if name not in replaced}


def hosted_tools(request: JsonObject) -> list[str]:
    """Those that the agent's vendor runs or defines itself, such as web search."""
    tools = request.get("tools")
    kinds = (dig(tool, "type") for tool in (tools if isinstance(tools, list) else ()))
    return [str(kind) for kind in kinds if kind not in _CLIENT_TOOL_TYPES]


def is_tuning(name: str) -> bool:
    return name in _TUNING


def named_in(error_message: str, names: Collection[str]) -> list[str]:
    """The parameters among these that an error message names, in its order."""
    return [word for word in re.findall(r"\w+", error_message) if word in names and word not in CONTENT_FIELDS]


def in_place_of(name: str, value: object, error_message: str) -> JsonObject:
    """What to send for a parameter that was refused."""
    if name == "max_tokens" and "max_completion_tokens" in error_message and "instead" in error_message:
        return {"max_completion_tokens": value}  # its name for OpenAI's newer models
    # With no effort named a model may think its hardest, which is far from an agent that asks for none.
    nearest = re.search(r"would change reasoning_effort from \w+ to (\w+)", error_message)
    return {name: nearest[1]} if nearest and name == "reasoning_effort" else {}
