"""What the two ways out share, and the direct one: a base URL that speaks the OpenAI protocol."""

from collections.abc import Mapping
from typing import Protocol

from yarl import URL

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.wire import Exchange, Wire

_PATH = "/chat/completions"


class Route(Protocol):
    """Its constructor raises InputError for a set-up that can't work."""

    async def send(self, wire: Wire, request: bytes, timeout: float) -> Exchange:
        """One attempt at a chat completion. The request, and a body that succeeded, are in the OpenAI form."""


class DirectRoute:
    def __init__(self, spec: ModelSpec, base_url: str, env: Mapping[str, str]) -> None:
        self._url = _endpoint(base_url)
        self._headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if key := named_key(spec, env):
            self._headers["Authorization"] = f"Bearer {key}"

    async def send(self, wire: Wire, request: bytes, timeout: float) -> Exchange:
        return await wire.post(self._url, self._headers, request, timeout)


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
