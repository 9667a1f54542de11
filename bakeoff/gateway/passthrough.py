"""Routes that send an agent's request as it is, to a model that speaks the same protocol."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import to_json
from yarl import URL

from bakeoff.domain.agent import Api
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.model_names import maker
from bakeoff.gateway.caching import has_own_marks, is_claude, with_cache_marks
from bakeoff.gateway.faults import has_failed
from bakeoff.gateway.http_client import Exchange, HttpClient
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.native import read_natively
from bakeoff.gateway.provider_checks import check_provider, sample_request
from bakeoff.gateway.responses import answer_text, refusal_in
from bakeoff.gateway.routes import DirectRoute, named_key

_PATHS: dict[Api, str] = {
    "chat": "/chat/completions",
    "responses": "/responses",
    "messages": "/messages",
    "embeddings": "/embeddings",
}
_PER_REQUEST_HEADERS = ("content-length", "host", "accept-encoding", "connection", "anthropic-beta")


@dataclass(frozen=True, repr=False)  # its repr would hold the key
class Passthrough:
    """A Route whose reply keeps its own form, and gains `choices` in the chat form for the gateway to read."""

    api: Api
    model: str  # as the provider names it
    url: URL
    headers: Mapping[str, str]
    chat: DirectRoute | None = None  # which adapts to the server as it does for the fixed loop

    def with_betas(self, betas: str) -> "Passthrough":
        return replace(self, headers={**self.headers, "anthropic-beta": betas}) if betas else self

    async def send(self, http: HttpClient, request: bytes, timeout: float) -> Exchange:
        if self.chat:
            return await self.chat.send(http, request, timeout)
        if self.api == "messages" and is_claude(self.model) and not has_own_marks(request):
            request = _asking_to_cache(request)
        exchange = await http.post(self.url, self.headers, request, timeout)
        if has_failed(exchange):
            return exchange
        return read_natively(exchange) or replace(exchange, body=exchange.body | _READERS[self.api](exchange.body))


async def find_passthroughs(spec: ModelSpec, env: Mapping[str, str]) -> dict[Api, Passthrough]:
    """For a named provider, call it inside `litellm_environment`."""
    if spec.base_url:  # its chat route already sends requests as they are
        route = DirectRoute(spec, spec.base_url, env)
        return _sibling_routes(route.url, route.headers, spec.model, ["embeddings"])
    key = named_key(spec, env)
    provider = check_provider(spec, has_key=bool(key))
    # Params are written for chat, so only LiteLLM can translate them to another protocol.
    if provider not in ("openai", "anthropic") or spec.params:
        return {}
    sample = await sample_request(spec.model, {"api_key": key})  # shows the address and headers to use
    url, model = URL(str(sample.url)), json.loads(sample.content)["model"]
    headers = {name: value for name, value in sample.headers.items() if name not in _PER_REQUEST_HEADERS}
    if provider == "anthropic":
        return _sibling_routes(url, headers, model, ["messages"])
    routes = _sibling_routes(url, headers, model, ["embeddings", "responses"])
    if url.path.endswith(_PATHS["chat"]):
        chat = DirectRoute(spec, str(url), env)
        chat.headers = headers
        routes["chat"] = Passthrough("chat", model, url, headers, chat)
        if maker(model) != "OpenAI":  # another server behind OPENAI_BASE_URL
            del routes["responses"]
    return routes


def _asking_to_cache(request: bytes) -> bytes:
    body = json.loads(request)
    turns = [{"role": "system", "content": body.get("system")}, *body["messages"]]
    system, *messages = with_cache_marks(body | {"messages": turns}, on_parts=True)["messages"]
    return to_json(
        body | {"messages": messages} | ({"system": system["content"]} if body.get("system") else {}), ensure_ascii=True
    )


def _sibling_routes(url: URL, headers: Mapping[str, str], model: str, apis: list[Api]) -> dict[Api, Passthrough]:
    """Routes to these APIs on the same server as `url`."""
    root = next((url.path.removesuffix(path) for path in _PATHS.values() if url.path.endswith(path)), None)
    if root is None:
        return {}
    return {api: Passthrough(api, model, url.with_path(root + _PATHS[api], keep_query=True), headers) for api in apis}


def _choices(message: dict[str, Any], finish_reason: object) -> dict[str, Any]:
    return {"choices": [{"message": message, "finish_reason": finish_reason}]}


def _call(call_id: object, name: object, arguments: object) -> dict[str, Any]:
    return {"id": call_id, "function": {"name": name, "arguments": arguments}}


def _read_message(body: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(blocks := body.get("content"), list):
        return {}
    message = {
        "content": [block for block in blocks if dig(block, "type") == "text"],
        "tool_calls": [
            _call(block.get("id"), block.get("name"), block.get("input"))
            for block in blocks
            if dig(block, "type") == "tool_use"
        ],
    }
    return _choices(message, body.get("stop_reason"))


def _read_response(body: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(items := body.get("output"), list):
        return {}
    message = {
        "content": answer_text(items),
        "refusal": refusal_in(items),
        "tool_calls": [
            _call(item["call_id"], item.get("name") or item.get("type"), _arguments(item))
            for item in items
            if dig(item, "call_id")
        ],
    }
    return _choices(message, dig(body, "incomplete_details", "reason") or "stop")


def _arguments(item: dict[str, Any]) -> object:
    """A custom tool takes text, and a shell or a computer takes an action."""
    if "arguments" in item:
        return item["arguments"]
    return {name: item[name] for name in ("input", "action", "actions", "operation") if name in item}


def _read_embeddings(body: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(body.get("data"), list):
        return {}
    usage = body.get("usage")
    return _choices({}, "stop") | ({"usage": {"completion_tokens": 0} | usage} if isinstance(usage, dict) else {})


_READERS = {"messages": _read_message, "responses": _read_response, "embeddings": _read_embeddings}
