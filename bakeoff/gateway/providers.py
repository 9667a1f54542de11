"""The way out through LiteLLM, to a named provider."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from yarl import URL

from bakeoff.domain.candidate import ModelSpec
from bakeoff.gateway.faults import has_failed
from bakeoff.gateway.routes import named_key
from bakeoff.gateway.translation import Settled, load_litellm, translate
from bakeoff.gateway.wire import Exchange, Wire

if TYPE_CHECKING:
    pass

_lent: Counter[str] = Counter()


@contextmanager
def lent_environment(env: Mapping[str, str]) -> Iterator[None]:
    """LiteLLM reads keys from os.environ alone, so what .env adds is put there while any gateway needs it."""
    names = [name for name in env if name in _lent or name not in os.environ]
    _lent.update(names)
    os.environ.update({name: env[name] for name in names})
    try:
        yield
    finally:
        _lent.subtract(names)
        for name in names:
            if not _lent[name]:
                del _lent[name]
                os.environ.pop(name, None)


class ProviderRoute:
    def __init__(self, spec: ModelSpec, env: Mapping[str, str]) -> None:
        self._spec = spec
        key = named_key(spec, env)
        self._key = {"api_key": key} if key else {}

    async def rehearse(self) -> str | None:
        load_litellm()
        return None

    async def send(self, wire: Wire, request: bytes, timeout: float) -> Exchange:
        import httpx

        outcome: Exchange | Exception | None = None

        async def sender(worded: httpx.Request) -> httpx.Response:
            nonlocal outcome
            try:
                outcome = await wire.post(URL(str(worded.url), encoded=True), worded.headers, worded.content, timeout)
            except Exception as error:
                outcome = error
                raise Settled from None
            if has_failed(outcome) or "choices" in outcome.body:
                raise Settled
            return httpx.Response(outcome.status, content=outcome.content, headers={"Content-Type": "application/json"})

        await wire.take_turn()
        body = await translate(json.loads(request) | self._key, sender)
        if isinstance(outcome, Exception):
            raise outcome
        assert outcome
        return replace(outcome, body=body) if body else outcome
