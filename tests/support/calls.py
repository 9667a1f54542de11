"""Calls the gateway directly, with a limiter that keeps books and never waits."""

import asyncio
from dataclasses import dataclass, field

from bakeoff.domain.candidate import ModelSpec, Price
from bakeoff.gateway.client import Gateway

KEY = "sk-test-7c1e55a90b"
QUESTION = [{"role": "user", "content": "How many?"}]
PRICE = Price(input=10, cached_input=1, cache_write=20, output=100)


@dataclass
class Books:
    admitted: int = 0
    ends: list = field(default_factory=list)
    waits: list = field(default_factory=list)

    async def admit(self, request_size):
        self.admitted += 1

    async def release(self, end, cost_usd):
        self.ends.append((end, cost_usd))

    async def back_off(self, seconds):
        self.waits.append(seconds)


def model_at(server, name="m", **fields):
    defaults = {"model": name, "base_url": server.url, "api_key_env": "M_KEY", "price": PRICE}
    return ModelSpec(name=name, **defaults | fields)


def complete(spec, books=None, *, messages=QUESTION, tools=(), timeout=30, env=None):
    async def call():
        async with Gateway([spec], {"M_KEY": KEY, **(env or {})}) as gateway:
            return await gateway.complete(spec.name, messages, tools, books or Books(), timeout)

    return asyncio.run(call())


def in_turn(*responses):
    """A script that gives these in order, and then the last for ever."""
    left = list(responses)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]
