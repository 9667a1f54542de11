"""The chat models that a gateway serves, or that the keys at hand can reach. No model is called."""

import asyncio
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from bakeoff.domain.candidate import ModelSpec, Price
from bakeoff.errors import InputError, UnfinishedError
from bakeoff.gateway.http_client import Exchange, HttpClient, NoResponseError
from bakeoff.gateway.json_fields import amount, dig
from bakeoff.gateway.price_list import PriceList
from bakeoff.gateway.routes import DirectRoute
from bakeoff.gateway.secrets import Redactor

# Clouds are left out: a sign-in says nothing of which models an account has deployed.
PROVIDERS = (
    *("openai", "anthropic", "gemini", "xai", "mistral", "deepseek", "moonshot", "zai", "minimax"),
    *("groq", "cerebras", "together_ai", "fireworks_ai", "deepinfra", "openrouter", "vercel_ai_gateway"),
)
_OTHER_KEYS = {"gemini": ("GOOGLE_API_KEY",), "together_ai": ("TOGETHER_API_KEY", "TOGETHERAI_API_KEY")}
_CHAT_MODES = ("chat", "responses")


class AvailableModel(NamedTuple):
    spec: ModelSpec  # with its price, if that is known
    calls_tools: bool  # False: nothing says whether it does


def at_providers(env: Mapping[str, str], listed: PriceList) -> Iterator[AvailableModel]:
    """From the price list, for each provider whose key is set."""
    today = datetime.now(UTC).date().isoformat()
    keyed = {name for name in PROVIDERS if any(map(env.get, (f"{name.upper()}_API_KEY", *_OTHER_KEYS.get(name, ()))))}
    for name, row in listed.rows.items():
        provider = row.get("litellm_provider")
        usable = row.get("mode") in _CHAT_MODES and row.get("supports_function_calling") and "ft:" not in name
        if provider in keyed and usable and row.get("deprecation_date", "9") > today:
            name = f"{provider}/{name.removeprefix(f'{provider}/')}"
            spec = ModelSpec(name=name, model=name)
            yield AvailableModel(spec.model_copy(update={"price": listed.price(spec)}), calls_tools=True)


def at_gateway(gateway: ModelSpec, env: Mapping[str, str], listed: PriceList) -> Iterator[AvailableModel]:
    """From its /models. `gateway` holds the base URL and the key's variable."""
    route, redact = DirectRoute(gateway, gateway.base_url or "", env), Redactor(env, [gateway])
    url = route.url.with_path(route.url.path.removesuffix("/chat/completions") + "/models", keep_query=True)

    async def fetch() -> Exchange:
        http = HttpClient(env)
        try:
            return await http.get(url, route.headers)
        finally:
            await http.close()

    try:
        reply = asyncio.run(fetch())
    except (NoResponseError, UnfinishedError) as error:
        raise InputError(redact(f"{error}. Check the base URL.")) from None
    entries = reply.body if isinstance(reply.body, list) else dig(reply.body, "data")
    if reply.status != 200 or not isinstance(entries, list):
        fix = f"Check {gateway.api_key_env}." if reply.status in (401, 403) else "Check the base URL."
        raise InputError(redact(f"{url.with_query(None)} gave no list of models (HTTP {reply.status}). {fix}"))
    for entry in entries:
        name = dig(entry, "id")
        if not (isinstance(name, str) and name.strip() and name.isprintable() and "," not in name):
            continue
        spec = gateway.model_copy(update={"name": name, "model": name})
        if (calls_tools := _calls_tools(entry, listed.row(spec) or {})) is not False:
            yield AvailableModel(
                spec.model_copy(update={"price": _price(entry) or listed.price(spec)}), bool(calls_tools)
            )


def _calls_tools(entry: dict[str, Any], row: Mapping[str, Any]) -> bool | None:
    """As OpenRouter, Vercel and Mistral state it, or else as the price list does."""
    if isinstance(parameters := entry.get("supported_parameters"), list):
        return "tools" in parameters
    if entry.get("type") == "language" and isinstance(tags := entry.get("tags"), list):
        return "tool-use" in tags
    if isinstance(stated := dig(entry, "capabilities", "function_calling"), bool):
        return stated
    if entry.get("type") in ("embedding", "image") or row.get("mode", "chat") not in _CHAT_MODES:
        return False
    return None if "supports_function_calling" not in row else bool(row["supports_function_calling"])


def _price(entry: dict[str, Any]) -> Price | None:
    """Text is dollars a token. Gateways that send numbers differ on the unit, so those are not read."""

    def rate(*names: str) -> float | None:
        found = amount(*(value for name in names if isinstance(value := dig(entry, "pricing", name), str)))
        return found and round(found * 1e6, 9)

    rates = {"input": rate("prompt", "input"), "output": rate("completion", "output")}
    if None in rates.values():
        return None
    return Price(**rates, cached_input=rate("input_cache_read"), cache_write=rate("input_cache_write"))
