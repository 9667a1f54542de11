"""Finds what is wrong with a named provider's set-up, with no request sent."""

import difflib
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.routes import missing_variable
from bakeoff.gateway.translation import Settled, complaint, load_litellm, translate

if TYPE_CHECKING:
    import httpx

# These also sign in by a role, a profile or a directory, so only a rehearsal can tell.
_CLOUDS = ("bedrock", "sagemaker", "vertex_ai", "azure")
# Values that providers assume, which LiteLLM rightly leaves out of a request.
_ASSUMED = ("none", "auto", "default")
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
        raise InputError(complaint(error) if slash and prefix in known else _no_provider(spec.model, known)) from None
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


async def rehearse(spec: ModelSpec, provider: str, key: Mapping[str, str], env: Mapping[str, str]) -> None:
    """Has LiteLLM word a request, and looks at it unsent. That also does its lazy imports before any clock starts."""
    request = await _worded(spec.model, {**spec.params, **key})
    prefix = provider.upper()
    if provider != "openai" and request.url.host == "api.openai.com":  # where LiteLLM goes when it knows no address
        raise missing_variable(f"{prefix}_API_BASE")
    # LiteLLM falls back on OpenAI's key for many providers that are not OpenAI.
    sent = request.headers.get("Authorization", "").removeprefix("Bearer ")
    holders = [name for name, value in env.items() if value == sent]
    if not key and provider != "openai" and holders == ["OPENAI_API_KEY"]:
        raise missing_variable(f"{prefix}_API_KEY")
    for name, value in spec.params.items():
        if name in load_litellm().all_litellm_params or str(value).lower() in _ASSUMED or value is True:
            continue
        others = {other: spec.params[other] for other in spec.params if other != name}
        if await _is_same(request, spec.model, {**others, **key}):
            raise InputError(f"LiteLLM would not send {name} to this model. Remove it from its params.")


async def _is_same(request: "httpx.Request", model: str, params: Mapping[str, Any]) -> bool:
    try:
        other = await _worded(model, params)
    except InputError:
        return False
    return (other.url, other.headers, other.content) == (request.url, request.headers, request.content)


async def _worded(model: str, params: Mapping[str, Any]) -> "httpx.Request":
    requests = []

    async def keep(request: "httpx.Request") -> "httpx.Response":
        requests.append(request)
        raise Settled

    try:
        await translate(
            {"model": model, "messages": [{"role": "user", "content": "Hi"}], "tools": [_TOOL], **params}, keep
        )
    except Exception as error:
        said = complaint(error)
        variable = re.search(r"\b[A-Z][A-Z0-9_]*_API_(KEY|BASE)\b", said)
        raise missing_variable(variable[0]) if variable else InputError(f"LiteLLM refuses it: {said}") from None
    if not requests:
        raise InputError("LiteLLM reaches this provider in a way that the meter can't see. Use a gateway's --base-url.")
    return requests[0]
