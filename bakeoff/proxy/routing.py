"""Finds the model that answers an agent's request, and sends the request in a form that it takes."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from secrets import token_hex
from typing import NamedTuple

from pydantic_core import to_json

from bakeoff.domain.agent import Api, Resolver
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.protocols import CallLimiter
from bakeoff.domain.trial import JsonObject, Reply
from bakeoff.errors import InputError, RefusedError, UnfinishedError
from bakeoff.gateway.api_translation import TranslatedRequest, TranslationError, from_chat, load_translators, to_chat
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.passthrough import Passthrough, find_passthroughs
from bakeoff.gateway.providers import ProviderRoute
from bakeoff.gateway.translation import litellm_environment
from bakeoff.proxy import parameters
from bakeoff.proxy.completions import as_completion, plain_messages, repaired
from bakeoff.proxy.history import History
from bakeoff.proxy.requests import RequestError

Adjusted = dict[str, str | None]  # a parameter that the model refused -> the value sent for it, if any

_BAD_REQUEST = re.compile(r"HTTP (400|422)|LiteLLM")
_NO_SUCH_PATH = re.compile(r"HTTP 40[45]")
_WITHOUT = "To leave one of the agent's parameters out, set it to null in the model's params in bakeoff.yaml."


@dataclass
class RoutedModel:
    spec: ModelSpec
    passthroughs: dict[Api, Passthrough]
    # A parameter and value that it refused -> what is sent in its place, which may be nothing.
    refused: dict[tuple[str, bytes], JsonObject] = field(default_factory=dict)
    checked: set[bytes] = field(default_factory=set)  # the sets of parameters that have passed a dry run


class ProxyRequest(NamedTuple):
    api: Api
    body: JsonObject
    betas: str  # Anthropic's header


class RoutedReply(NamedTuple):
    reply: Reply
    response: JsonObject  # in the agent's protocol
    translated: bool
    adjusted: Adjusted


class ModelRouter:
    """The candidates, and the models of the agent's other roles, which are known only once it asks for them."""

    def __init__(
        self, gateway: Gateway, swap: Sequence[str], resolve: Resolver, env: Mapping[str, str], stack: AsyncExitStack
    ) -> None:
        self.swap = swap
        self._gateway, self._resolve, self._env, self._stack = gateway, resolve, env, stack
        self._models: dict[str, RoutedModel] = {}
        self._others: dict[tuple[str, str], RoutedModel] = {}
        self._adding = asyncio.Lock()
        self._loading: asyncio.Task[None] | None = None

    async def add(self, spec: ModelSpec) -> None:
        self._models[spec.name] = RoutedModel(spec, await find_passthroughs(spec, self._env))

    def is_swapped(self, api: Api, asked: str) -> bool:
        return api != "embeddings" and (not self.swap or asked in self.swap)

    def candidate(self, name: str) -> RoutedModel:
        return self._models[name]

    async def other(self, api: Api, asked: str) -> RoutedModel:
        key = asked, "anthropic" if api == "messages" else "openai"
        if key not in self._others:
            async with self._adding:
                try:
                    spec = self._resolve(*key)
                    if spec.name not in self._models:
                        if not spec.base_url:
                            await self._load_litellm()
                        await self._gateway.add(spec)
                        await self.add(spec)
                except InputError as error:
                    raise RefusedError(f"The agent also calls {asked[:100]}, which can't be reached. {error}") from None
                self._others[key] = self._models[spec.name]
        return self._others[key]

    async def send(
        self, model: RoutedModel, request: ProxyRequest, history: History, limiter: CallLimiter, timeout: float
    ) -> RoutedReply:
        api, spec = request.api, model.spec
        body = {name: value for name, value in request.body.items() if name not in ("stream", "stream_options")}
        route = model.passthroughs.get(api)
        if api == "chat":
            body["messages"] = history.restored(body["messages"], spec.name)
            reply, received, adjusted = await self._forward(model, body, route, limiter, timeout)
            reply = history.with_unique_ids(reply)
            return RoutedReply(reply, repaired(received, reply, spec.model), False, adjusted)
        if route:
            try:
                return await self._pass_on(model, route.with_betas(request.betas), body, history, limiter, timeout)
            except RefusedError as error:
                if api != "responses" or "chat" not in model.passthroughs or not _NO_SUCH_PATH.match(str(error)):
                    raise
                model.passthroughs.pop(api, None)  # this gateway serves only chat
        if api == "embeddings":
            raise RefusedError("bakeoff sends embeddings only to OpenAI or to a base URL.")
        return await self._translate(model, api, body, history, limiter, timeout)

    async def _pass_on(
        self,
        model: RoutedModel,
        route: Passthrough,
        body: JsonObject,
        history: History,
        limiter: CallLimiter,
        timeout: float,
    ) -> RoutedReply:
        if route.api == "responses":
            body = history.without_references(body, translated=False)
        reply, received, adjusted = await self._forward(model, body, route, limiter, timeout)
        if (response := _without_choices(route.api, received)) is not None:
            return RoutedReply(reply, response, False, adjusted)
        if route.api == "embeddings":
            raise UnfinishedError("The reply holds no embeddings.")
        # An error that counts as the model's step, such as a filtered prompt.
        return await self._in_agents_protocol(TranslatedRequest(route.api, body, {}, {}), reply, model, adjusted)

    async def _translate(
        self, model: RoutedModel, api: Api, body: JsonObject, history: History, limiter: CallLimiter, timeout: float
    ) -> RoutedReply:
        spec = model.spec
        if hosted := parameters.hosted_tools(body):
            raise RefusedError(f"The agent offers the tool {hosted[0]}, which only its own vendor's models have.")
        if api == "responses":
            body = history.without_references(body, translated=True)
        await self._load_litellm()
        try:
            async with self._gateway.translating():
                translation = to_chat(api, body, spec)
        except TranslationError as error:
            raise RequestError(f"The request can't be translated for {spec.name}: {error}") from None
        chat = parameters.for_another_vendor(translation.chat)
        chat["messages"] = history.restored(plain_messages(chat["messages"]), spec.name)
        unknown = tuple(name for name in chat if name in parameters.NOT_IN_CHAT and name not in spec.params)
        _refuse_unless_tuning(unknown)
        chat = {name: value for name, value in chat.items() if name not in unknown}
        reply, _, adjusted = await self._forward(model, chat, model.passthroughs.get("chat"), limiter, timeout)
        return await self._in_agents_protocol(
            translation, history.with_unique_ids(reply), model, dict.fromkeys(unknown) | adjusted
        )

    async def _in_agents_protocol(
        self, translation: TranslatedRequest, reply: Reply, model: RoutedModel, adjusted: Adjusted
    ) -> RoutedReply:
        is_messages = translation.api == "messages"
        completion = as_completion(reply, model.spec.model, broken_calls=not is_messages)
        completion["id"] = f"{'msg' if is_messages else 'resp'}_{token_hex(12)}"
        await self._load_litellm()
        async with self._gateway.translating():
            return RoutedReply(reply, from_chat(translation, completion), True, adjusted)

    async def _forward(
        self, model: RoutedModel, body: JsonObject, route: Passthrough | None, limiter: CallLimiter, timeout: float
    ) -> tuple[Reply, JsonObject, Adjusted]:
        """Retries without each tuning parameter that the model refuses, or with the nearest value that it takes."""
        spec = model.spec
        body = parameters.under_params(body, spec.params)
        by_litellm = route is None and not spec.base_url
        if by_litellm:
            body = parameters.for_another_vendor(body)
            _refuse_unless_tuning([name for name in body if name not in parameters.FOR_LITELLM])
        settings = {name: (name, to_json(value)) for name, value in body.items() if parameters.is_tuning(name)}
        refused = {name: model.refused[setting] for name, setting in settings.items() if setting in model.refused}
        while True:
            sent = {new: value for name in body for new, value in refused.get(name, {name: body[name]}).items()}
            try:
                if by_litellm:
                    await self._dry_run(model, sent)
                reply, received = await self._gateway.forward(spec.name, sent, route, limiter, timeout)
                break
            except UnfinishedError as error:
                error_message = str(error)
                named = parameters.named_in(error_message, body.keys() - refused.keys())
                if not (named and _BAD_REQUEST.match(error_message)):
                    raise
                if not (name := next(filter(parameters.is_tuning, named), None)):
                    raise type(error)(f"{error_message.rstrip('.')}. {_WITHOUT}") from None
                refused[name] = parameters.in_place_of(name, body[name], error_message)
        model.refused |= {settings[name]: new for name, new in refused.items()}
        return reply, received, {name: new.get(name) for name, new in refused.items() if name in new or not new}

    async def _dry_run(self, model: RoutedModel, body: JsonObject) -> None:
        """LiteLLM leaves some parameters out in silence, so the agent's are checked as a config file's are."""
        params = {name: value for name, value in body.items() if name not in parameters.STRUCTURE}
        if params and (settings := to_json(params)) not in model.checked:
            own = {name: value for name, value in model.spec.params.items() if value is not None}
            try:
                async with self._gateway.translating():
                    await ProviderRoute(model.spec.model_copy(update={"params": params | own}), self._env).dry_run()
            except InputError as error:
                raise RefusedError(re.split(r"\. (Remove|Write)", str(error))[0]) from None
            model.checked.add(settings)

    async def _load_litellm(self) -> None:
        """Only when it is first needed, since an agent that speaks chat to a base URL never needs it."""
        if self._loading is None:
            self._stack.enter_context(litellm_environment(self._env))
            self._loading = asyncio.create_task(load_translators())
        if not self._loading.done():
            await asyncio.shield(self._loading)


def _refuse_unless_tuning(names: Sequence[str]) -> None:
    if needed := [name for name in names if not parameters.is_tuning(name)]:
        raise RefusedError(f"The agent sends {needed[0][:100]}, which can't be passed on to this model. {_WITHOUT}")


def _without_choices(api: Api, received: JsonObject) -> JsonObject | None:
    parts = dig(received, {"messages": "content", "responses": "output"}.get(api, "data"))
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        return None
    return {name: value for name, value in received.items() if name != "choices"}
