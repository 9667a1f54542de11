"""Calls a model by any route, with retries, and returns its parsed and metered reply."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from pydantic_core import to_json

from bakeoff.domain.candidate import ModelSpec, UsedPrice
from bakeoff.domain.protocols import AttemptEnd, CallLimiter
from bakeoff.domain.trial import Reply
from bakeoff.errors import InputError, OutOfTimeError, UnfinishedError
from bakeoff.gateway.faults import TransientError, as_step, failure_of, has_failed
from bakeoff.gateway.http_client import Exchange, HttpClient, NoResponseError
from bakeoff.gateway.passthrough import Passthrough
from bakeoff.gateway.price_list import used_prices
from bakeoff.gateway.providers import ProviderRoute
from bakeoff.gateway.replies import is_completion, read_reply
from bakeoff.gateway.retries import with_retries
from bakeoff.gateway.routes import DirectRoute, Route
from bakeoff.gateway.secrets import Redactor
from bakeoff.gateway.served_model import PricedModels
from bakeoff.gateway.translation import litellm_environment

# An error that names one of these is about one request, and does not mean that the model refuses a parameter.
CONTENT_FIELDS = {"model", "messages", "tools", "input", "instructions", "system", "text"}


class _PreparedCall(NamedTuple):
    name: str
    route: Route
    request: bytes
    history: Sequence[Mapping[str, Any]]
    parameters: Collection[str]


class Gateway:
    """Making one checks every model's set-up with no request. Calls are made inside `async with`."""

    def __init__(
        self,
        specs: Sequence[ModelSpec],
        env: Mapping[str, str],
        prices: Mapping[str, UsedPrice] = MappingProxyType({}),
        idle: Sequence[ModelSpec] = (),
    ) -> None:
        """`idle` are the run's models that are not to be called, though a server may answer with one."""
        self.idle = idle
        self._specs = {spec.name: spec for spec in specs}
        self._env = env
        self._redact = Redactor(env, specs)
        self._routes: dict[str, Route] = {}
        problems = {}
        for name, spec in self._specs.items():
            try:
                self._routes[name] = _route(spec, env)
            except InputError as problem:
                problems[name] = str(problem)
        self._report(problems)
        self.prices = {**used_prices([spec for spec in specs if spec.name not in prices], env), **prices}
        self._priced = PricedModels([*idle, *specs], self.prices, env)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            self._http = HttpClient(self._env)
            stack.push_async_callback(self._http.close)
            providers = {name: route for name, route in self._routes.items() if isinstance(route, ProviderRoute)}
            if providers:
                stack.enter_context(litellm_environment(self._env))
            problems = {}
            for name, route in providers.items():
                try:
                    await route.dry_run()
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
        limiter: CallLimiter,
        timeout: float,
    ) -> Reply:
        """One reply, with transient errors retried. Each attempt may take `timeout` seconds.

        Raises OutOfTimeError or ContextOverflowError for the model's failures, and an UnfinishedError for others'.
        """
        request = to_json(_request(self._specs[name], messages, tools), ensure_ascii=True)
        call = _PreparedCall(name, self._routes[name], request, messages, self._specs[name].params)
        return (await with_retries(lambda: self._attempt(call, limiter, timeout), limiter.back_off))[0]

    async def forward(
        self, name: str, body: Mapping[str, Any], route: Passthrough | None, limiter: CallLimiter, timeout: float
    ) -> tuple[Reply, Any]:
        """As `complete`, for an agent's own request, and with the reply's body. With no `route` it is in the chat form.

        A param of the model's that is null takes the agent's parameter of that name out.
        """
        spec = self._specs[name]
        if route:
            sent = {**body, "model": route.model}
        else:
            own = _request(spec, body["messages"], body.get("tools") or ())
            sent = {field: value for field, value in {**body, **own}.items() if spec.params.get(field, "") is not None}
        history = body["messages"] if route is None or route.api == "chat" else ()
        call = _PreparedCall(
            name, route or self._routes[name], to_json(sent, ensure_ascii=True), history, sent.keys() - CONTENT_FIELDS
        )
        return await with_retries(lambda: self._attempt(call, limiter, timeout), limiter.back_off)

    async def add(self, spec: ModelSpec) -> None:
        """For a model first asked for in mid-run. For a named provider, call it inside `litellm_environment`."""
        if spec.name in self._specs:
            return
        route = _route(spec, self._env)
        if isinstance(route, ProviderRoute):
            await route.dry_run()
        self._specs[spec.name], self._routes[spec.name] = spec, route
        self._redact = Redactor(self._env, self._specs.values())
        self.prices = used_prices([spec], self._env) | self.prices
        self._priced.add(spec, self.prices.get(spec.name))

    @asynccontextmanager
    async def translating(self) -> AsyncIterator[None]:
        """Hold this while LiteLLM works. Waiting replies are read first, so its CPU is in no model's seconds."""
        async with self._http.translating:
            await asyncio.sleep(0)
            yield

    async def _attempt(self, call: _PreparedCall, limiter: CallLimiter, timeout: float) -> tuple[Reply, Any]:
        name, _, request, history, parameters = call
        await limiter.admit(len(request))
        end: AttemptEnd = "failed"
        cost = None
        try:
            exchange = await self._send(call, timeout)
            failed = has_failed(exchange) or not is_completion(exchange.body)
            step = as_step(exchange) if failed else exchange
            usage = self._priced.meter(name, step or exchange, self._redact)
            cost = (usage.cost_usd or None) if failed else usage.cost_usd
            if step is None:
                failure = failure_of(exchange, parameters, self._redact)
                end = "rate_limited" if isinstance(failure, TransientError) and failure.rate_limited else "failed"
                raise failure
            # What the model was shown is no secret, and it may need to repeat it in a query.
            redact = self._redact.for_content(lambda value: to_json(value, ensure_ascii=True)[1:-1] in request)
            reply = read_reply(step, history, usage, redact)
            # An error with no bill says nothing of what the next call will cost.
            end = "failed" if failed and not cost else "replied"
            return reply, step.body
        except OutOfTimeError:
            end, used = "out_of_time", self.prices.get(name)
            cost = 0 if used and used.price.is_free else None
            raise
        finally:
            await limiter.release(end, cost)

    async def _send(self, call: _PreparedCall, timeout: float) -> Exchange:
        try:
            return await call.route.send(self._http, call.request, timeout)
        except NoResponseError as error:
            raise TransientError(self._redact(str(error))) from None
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
