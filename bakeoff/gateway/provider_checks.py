"""Finds what is wrong with a named provider's set-up, with no request sent."""

import difflib
import re
from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.caching import is_claude
from bakeoff.gateway.routes import missing_variable
from bakeoff.gateway.translation import StopTranslation, litellm_message, load_litellm, translate

if TYPE_CHECKING:
    import httpx

# These also sign in by a role, a profile or a directory, so only a dry run can tell.
_CLOUDS = ("bedrock", "sagemaker", "vertex_ai", "azure")
# Values that providers assume, which LiteLLM rightly leaves out of a request.
_ASSUMED = (None, "auto", "default")
# LiteLLM's own settings that act only where they are needed, which a first short request may not show.
_AS_NEEDED = (
    *("allowed_openai_params", "api_version", "base_model", "use_chat_completions_api"),
    *("cache_control_injection_points", "enable_prompt_caching", "thought_signature_in_tool_call_id"),
    *("supports_system_message", "ensure_alternating_roles", "user_continue_message", "assistant_continue_message"),
)
# LiteLLM's settings for signing in. It keeps the token, so a second request without them would look the same.
_SIGN_IN = re.compile(r"(anthropic|azure|chatgpt|client|github_copilot|oauth|openai|tenant|token_exchange)_")
# What providers call the parameters whose values LiteLLM may change.
_SENT_AS = {
    "reasoning_effort": "effort|reasoning_effort|thinkingLevel",
    **dict.fromkeys(("max_tokens", "max_completion_tokens"), "max_(?:output_|completion_)?tokens"),
}
# Values that LiteLLM turns into something else altogether.
_MISREAD = (
    (("gemini",), ("service_tier", "auto"), "priority, which costs more. Remove it, or write priority"),
    (("gemini", "vertex_ai"), ("thinking", {"type": "disabled"}), "no limit on thinking. Set reasoning_effort instead"),
    (("ollama_chat",), ("reasoning_effort", "xhigh"), "no thinking. Write high"),
)
_TOOL = {
    "type": "function",
    "function": {
        "name": "query",
        "description": "Runs SQL.",
        "parameters": {"type": "object", "properties": {"sql": {"type": "string"}}},
    },
}


def check_provider(spec: ModelSpec, *, has_key: bool) -> str:
    """The provider's name, once it and its key are known to be there."""
    litellm = load_litellm()
    prefix, slash, model = spec.model.partition("/")
    try:
        provider: str = litellm.get_llm_provider(spec.model)[1]
    except Exception as error:
        known = [str(getattr(each, "value", each)) for each in litellm.provider_list]
        raise InputError(
            litellm_message(error) if slash and prefix in known else _no_provider(spec.model, known)
        ) from None
    if slash and not model.strip():
        raise InputError(f"name a model after {prefix}/.")
    if not slash and provider.startswith(_CLOUDS):  # never sign in to a cloud that the user did not name
        google = f"gemini/{spec.model} or " if spec.model.startswith("gemini") else ""
        raise InputError(f"name its provider, as in {google}{provider}/{spec.model}.")
    if provider == "ollama_chat":
        # Else LiteLLM asks Ollama about the model after each call, holding up all others, and not always at api_base.
        litellm.model_cost.setdefault(spec.model, {"litellm_provider": provider, "mode": "chat"})
    if not has_key and not provider.startswith(_CLOUDS):
        missing = [name for name in litellm.validate_environment(spec.model)["missing_keys"] if _is_key(name)]
        if missing:
            raise missing_variable(" or ".join(sorted(missing)))
    return provider


def output_limit(model: str) -> dict[str, int]:
    """The most tokens that it can write, as a parameter, if LiteLLM knows."""
    try:
        limit = load_litellm().get_model_info(model)["max_output_tokens"]
    except Exception:
        return {}
    return {"max_tokens": limit} if limit else {}


def _is_key(variable: str) -> bool:
    return variable.endswith(("_KEY", "_TOKEN"))


def _no_provider(name: str, known: list[str]) -> str:
    prefix, slash, model = name.partition("/")
    elsewhere = "For a local server or a gateway, add --base-url URL."
    if not slash:
        return f"no provider is named. Write it as PROVIDER/MODEL, such as openai/{name}. {elsewhere}"
    usual = {"google": "gemini", "claude": "anthropic", "grok": "xai", "vercel": "vercel_ai_gateway"}
    close = difflib.get_close_matches(usual.get(prefix.lower(), prefix.lower()), known, n=1, cutoff=0.7)
    advice = f"Did you mean {close[0]}/{model}?" if close else "Its providers: https://docs.litellm.ai/docs/providers."
    return f"LiteLLM has no provider {prefix!r}. {advice} {elsewhere}"


async def dry_run(spec: ModelSpec, provider: str, key: Mapping[str, str], env: Mapping[str, str]) -> str:
    """Checks a request that LiteLLM builds, without sending it, and returns its path. It warms LiteLLM's imports."""
    request = await sample_request(spec.model, {**spec.params, **key})
    prefix = provider.upper()
    if provider != "openai" and request.url.host == "api.openai.com":  # where LiteLLM goes when it knows no address
        raise missing_variable(f"{prefix}_API_BASE")
    # LiteLLM falls back on OpenAI's key for many providers that are not OpenAI.
    sent = request.headers.get("Authorization", "").removeprefix("Bearer ")
    holders = [name for name, value in env.items() if value == sent]
    if not key and provider != "openai" and holders == ["OPENAI_API_KEY"]:
        raise missing_variable(f"{prefix}_API_KEY")
    params = {**spec.params, **key}
    for name, value in spec.params.items():
        for providers, misread, meaning in _MISREAD:
            if provider in providers and (name, value) == misread and not is_claude(spec.model):
                raise InputError(f"LiteLLM would turn this {name} into {meaning}.")
        signs_in = _SIGN_IN.match(name) and name in load_litellm().all_litellm_params
        if signs_in or name in _AS_NEEDED or value in _ASSUMED or (name, value) == ("parallel_tool_calls", True):
            continue
        if await _is_dropped(name, request, spec.model, params):
            raise InputError(f"LiteLLM would not send {name} to this model. Remove it from its params.")
        if sent_as := _changed_to(name, value, request):
            raise InputError(f"LiteLLM would change {name} from {value} to {sent_as}. Write that, or remove it.")
    return request.url.path


async def _is_dropped(name: str, request: "httpx.Request", model: str, params: Mapping[str, Any]) -> bool:
    if not await _is_same(request, model, {other: params[other] for other in params if other != name}):
        return False
    # If another value would make a difference, this one only states the default.
    another = _another_value(name, params[name])
    return another is None or await _is_same(request, model, {**params, name: another})


def _another_value(name: str, value: object) -> object:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float) and value:  # a 0 that is left out is more likely lost than the default
        return value - 1 if value > 1 else value / 2
    return "low" if (name, value) == ("reasoning_effort", "none") else None


def _changed_to(name: str, value: object, request: "httpx.Request") -> str | None:
    if name not in _SENT_AS or not isinstance(value, str | int):
        return None
    body = request.content.decode(errors="replace")
    sent = [found.lower() for found in re.findall(rf'"(?:{_SENT_AS[name]})":\s*"?(\w+)', body)]
    return sent[0] if sent and str(value).lower() not in sent else None


async def _is_same(request: "httpx.Request", model: str, params: Mapping[str, Any]) -> bool:
    try:
        other = await sample_request(model, params)
    except InputError:
        return False
    return (other.url, other.headers, other.content) == (request.url, request.headers, request.content)


async def sample_request(model: str, params: Mapping[str, Any]) -> "httpx.Request":
    """The request that LiteLLM would send for a short call with a tool."""
    arguments = {"model": model, "messages": [{"role": "user", "content": "Hi"}], "tools": [_TOOL], **params}
    requests = []

    async def keep(request: "httpx.Request") -> "httpx.Response":
        requests.append(request)
        raise StopTranslation

    try:
        await translate(deepcopy(arguments), keep)  # LiteLLM writes into what it is given
    except Exception as error:
        said = litellm_message(error)
        variable = re.search(r"\b[A-Z][A-Z0-9_]*_API_(KEY|BASE)\b", said)
        raise missing_variable(variable[0]) if variable else InputError(f"LiteLLM refuses it: {said}") from None
    if not requests:
        raise InputError("LiteLLM reaches this provider in a way that the meter can't see. Use a gateway's --base-url.")
    return requests[0]
