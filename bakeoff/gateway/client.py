"""The gateway: retries, the meter and reply parsing, once, above both ways out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Self

from pydantic_core import to_json

from bakeoff.domain.candidate import ModelSpec, UsedPrice
from bakeoff.domain.protocols import AttemptEnd, Pacer
from bakeoff.domain.trial import Reply
from bakeoff.errors import InputError, OutOfTimeError, UnfinishedError
from bakeoff.gateway.faults import PassingError, failure_of, has_failed, reports_malformed_call
from bakeoff.gateway.meter import meter
from bakeoff.gateway.price_list import PriceList
from bakeoff.gateway.providers import ProviderRoute
from bakeoff.gateway.replies import is_completion, read_reply
from bakeoff.gateway.retries import with_retries
from bakeoff.gateway.routes import DirectRoute, Route
from bakeoff.gateway.secrets import Redactor
from bakeoff.gateway.translation import litellm_environment
from bakeoff.gateway.wire import Exchange, NoResponseError, Wire

_MALFORMED_STEP = {"choices": [{"finish_reason": "malformed_function_call"}]}


class Gateway:
    """Making one checks every model's set-up with no request. Calls are made inside `async with`."""

    def __init__(
        self, specs: Sequence[ModelSpec], env: Mapping[str, str], prices: Mapping[str, UsedPrice] = MappingProxyType({})
    ) -> None:
        self._specs = {spec.name: spec for spec in specs}
        self._env = env
        self._redact = Redactor(env, [spec.api_key_env for spec in specs if spec.api_key_env])
        self._routes: dict[str, Route] = {}
        problems = {}
        for name, spec in self._specs.items():
            try:
                self._routes[name] = _route(spec, env)
            except InputError as problem:
                problems[name] = str(problem)
        self._report(problems)
        self.prices = {**_prices([spec for spec in specs if spec.name not in prices]), **prices}

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            self._wire = Wire(self._env)
            stack.push_async_callback(self._wire.close)
            providers = {name: route for name, route in self._routes.items() if isinstance(route, ProviderRoute)}
            if providers:
                stack.enter_context(litellm_environment(self._env))
            problems = {}
            for name, route in providers.items():
                try:
                    await route.rehearse()
                except InputError as problem:
                    problems[name] = str(problem)
            self._report(problems)
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def complete(
        self,
        name: str,
        messages: Sequence[Mapping[str, Any]],
        tools: Sequence[Mapping[str, Any]],
        pacer: Pacer,
        timeout: float,
    ) -> Reply:
        """One reply, with passing faults tried again. Each attempt may take `timeout` seconds.

        Raises OutOfTimeError or ContextOverflowError for the model's failures, and an UnfinishedError for others'.
        """
        request = to_json(_request(self._specs[name], messages, tools), ensure_ascii=True)
        return await with_retries(lambda: self._attempt(name, request, messages, pacer, timeout), pacer.back_off)

    async def _attempt(
        self, name: str, request: bytes, history: Sequence[Mapping[str, Any]], pacer: Pacer, timeout: float
    ) -> Reply:
        await pacer.admit(len(request))
        end: AttemptEnd = "failed"
        cost = None
        try:
            exchange = await self._send(name, request, timeout)
            usage = meter(exchange, self.prices.get(name))
            if has_failed(exchange) or not is_completion(exchange.body):
                if not reports_malformed_call(exchange):
                    cost = usage.cost_usd or None
                    failure = failure_of(exchange, self._specs[name].params, self._redact)
                    end = "rate_limited" if isinstance(failure, PassingError) and failure.rate_limited else "failed"
                    raise failure
                exchange = replace(exchange, body=_MALFORMED_STEP)
            cost = usage.cost_usd
            reply = read_reply(exchange, history, usage, self._redact)
            end = "replied"
            return reply
        except OutOfTimeError:
            end, used = "out_of_time", self.prices.get(name)
            cost = 0 if used and used.price.is_free else None
            raise
        finally:
            await pacer.release(end, cost)

    async def _send(self, name: str, request: bytes, timeout: float) -> Exchange:
        try:
            return await self._routes[name].send(self._wire, request, timeout)
        except NoResponseError as error:
            raise PassingError(self._redact(str(error))) from None
        except UnfinishedError as error:
            raise type(error)(self._redact(str(error))) from None

    def _report(self, problems: Mapping[str, str]) -> None:
        models = defaultdict(list)
        for name, problem in problems.items():
            models[problem].append(name)
        if models:
            lines = [f"{', '.join(names)}: {problem}" for problem, names in models.items()]
            raise InputError(self._redact("\n".join(lines)))


def _route(spec: ModelSpec, env: Mapping[str, str]) -> Route:
    if spec.base_url and "extra_headers" in spec.params:
        raise InputError("remove extra_headers from its params: at a base URL they would be sent in the body.")
    return DirectRoute(spec, spec.base_url, env) if spec.base_url else ProviderRoute(spec, env)


def _request(
    spec: ModelSpec, messages: Sequence[Mapping[str, Any]], tools: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    request: dict[str, Any] = {"model": spec.model, "messages": messages, **spec.params}
    if spec.base_url and isinstance(request.get("extra_body"), dict):
        request = request.pop("extra_body") | request  # as OpenAI's client and LiteLLM read it
    if tools:
        return request | {"tools": tools}
    # Providers refuse these when no tools are offered, as for a judge.
    return {name: value for name, value in request.items() if name not in ("tool_choice", "parallel_tool_calls")}


def _prices(specs: Sequence[ModelSpec]) -> dict[str, UsedPrice]:
    prices = {spec.name: UsedPrice(source="config", price=spec.price) for spec in specs if spec.price}
    if unpriced := [spec for spec in specs if not spec.price]:
        listed = PriceList()
        prices |= {
            spec.name: UsedPrice(source="list", price=price) for spec in unpriced if (price := listed.price(spec))
        }
    return prices
