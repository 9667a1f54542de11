"""A route is how requests reach a model. The direct one posts to a base URL that speaks the OpenAI protocol."""

import json
from collections.abc import Mapping
from typing import Protocol

from pydantic_core import to_json
from yarl import URL

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.adapting_route import AdaptingRoute, RequestStyle
from bakeoff.gateway.caching import marked_chat_request
from bakeoff.gateway.http_client import Exchange, HttpClient
from bakeoff.gateway.responses import STATELESS, as_completion, responses_request

_PATH = "/chat/completions"


class Route(Protocol):
    """Its constructor raises InputError for a set-up that can't work."""

    async def send(self, http: HttpClient, request: bytes, timeout: float) -> Exchange:
        """One attempt at a chat completion. The request, and a body that succeeded, are in the OpenAI form."""


class DirectRoute(AdaptingRoute):
    def __init__(self, spec: ModelSpec, base_url: str, env: Mapping[str, str]) -> None:
        super().__init__(spec)
        self.url = _endpoint(base_url)
        self.headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if key := named_key(spec, env):
            self.headers["Authorization"] = f"Bearer {key}"

    async def _send_in(self, style: RequestStyle, http: HttpClient, request: bytes, timeout: float) -> Exchange:
        if style.responses:
            url = self.url.with_path(self.url.path.removesuffix(_PATH) + "/responses", keep_query=True)
            body = (STATELESS if style.stateless else {}) | responses_request(json.loads(request))
            return as_completion(await http.post(url, self.headers, to_json(body, ensure_ascii=True), timeout))
        if style.caches:
            request = marked_chat_request(request, self.url.host)
        return await http.post(self.url, self.headers, request, timeout)


def named_key(spec: ModelSpec, env: Mapping[str, str]) -> str | None:
    if spec.api_key_env is None:
        return None
    key = env.get(spec.api_key_env, "").strip()
    if not key and not spec.key_optional:
        raise missing_variable(spec.api_key_env)
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{spec.api_key_env} holds a line break or another character that no key has. Copy it again.")
    return key or None


def missing_variable(name: str) -> InputError:
    return InputError(f"{name} is not set. Set it in the environment, or in a .env file in this folder.")


def _endpoint(base_url: str) -> URL:
    try:
        url = URL(base_url.strip())
    except ValueError:
        url = URL()
    if url.user or url.password:
        raise InputError("its base URL holds a password, which the run would store. Give the key in a variable.")
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"the base URL {base_url!r} should look like http://127.0.0.1:8000/v1.")
    return url.with_path(url.path.rstrip("/").removesuffix(_PATH) + _PATH, keep_query=True)
