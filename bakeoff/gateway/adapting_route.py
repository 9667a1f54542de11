"""Learns from a server's rejections which form of request it needs. A rejected request is free, and is not timed."""

import json
import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from pydantic_core import to_json

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.model_names import maker
from bakeoff.gateway.caching import SWITCH, has_own_marks, is_claude
from bakeoff.gateway.context_overflow import check_prompt_was_whole, room_for_output
from bakeoff.gateway.faults import error_text_of, wants_responses
from bakeoff.gateway.http_client import Exchange, HttpClient
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.responses import ITEMS

_REFUSES_MARKS = re.compile(
    r"cache_control|cache_?point|prompt cach|content\b.{0,80}\b(string|str)\b|\bstring\b.{0,80}\bcontent\b",
    re.IGNORECASE | re.DOTALL,
)
_REFUSES_ENCRYPTION = re.compile(r"encrypted.content.{0,40}not supported|'(include|store)'", re.IGNORECASE)
_RESPONSES_ITEMS_KEY = f'"{ITEMS}":'.encode()


class RequestStyle(NamedTuple):
    caches: bool | None = None  # whether to ask for the prompt to be cached; None until it is known whose model it is
    responses: bool = False  # whether to speak Responses in place of chat completions
    stateless: bool = True  # whether Responses is asked for its reasoning, encrypted


class AdaptingRoute(ABC):
    """A Route that reads why a request was rejected, and sends it again in a form that the server takes."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        guess = True if is_claude(spec.model) else False if maker(spec.model) else None
        self._style = RequestStyle(caches=bool(spec.params[SWITCH]) if SWITCH in spec.params else guess)

    @abstractmethod
    async def _send_in(self, style: RequestStyle, http: HttpClient, request: bytes, timeout: float) -> Exchange: ...

    async def send(self, http: HttpClient, request: bytes, timeout: float) -> Exchange:
        if SWITCH in self._spec.params:
            request = to_json({k: v for k, v in json.loads(request).items() if k != SWITCH}, ensure_ascii=True)
        style = self._style
        if _RESPONSES_ITEMS_KEY in request:  # a resumed conversation that was begun in Responses
            style = style._replace(responses=True)
        refusal, shortened = None, False
        while True:
            attempted = style._replace(caches=False) if style.caches and has_own_marks(request) else style
            exchange = await self._send_in(attempted, http, request, timeout)
            if exchange.status < 400:
                self._learn(style, exchange)
                check_prompt_was_whole(self._spec, request, exchange)
                return exchange
            if refusal and exchange.status in (404, 405):  # it has no Responses, so its first reason is the one to show
                return refusal
            text, rejected = error_text_of(exchange), exchange.status in (400, 403, 422)
            if wants_responses(exchange.status, text) and not style.responses:
                refusal, style = exchange, style._replace(responses=True)
            elif rejected and attempted.caches and _REFUSES_MARKS.search(text):
                style = style._replace(caches=False)
            elif rejected and style.stateless and _REFUSES_ENCRYPTION.search(text):
                style = style._replace(stateless=False)
            elif shorter := _with_less_output(request, room_for_output(text, halved=shortened)):
                request, shortened = shorter, True
            else:
                return exchange

    def _learn(self, style: RequestStyle, exchange: Exchange) -> None:
        if style.caches is None and is_claude(dig(exchange.body, "model")):  # a gateway's alias
            style = style._replace(caches=True)
        if style.caches is not None or self._style.caches is None:
            self._style = style


def _with_less_output(request: bytes, room: int | None) -> bytes | None:
    if room is None:
        return None
    body = json.loads(request)
    name = "max_completion_tokens" if "max_completion_tokens" in body else "max_tokens"
    asked = body.get(name)
    return None if isinstance(asked, int) and asked <= room else to_json(body | {name: room}, ensure_ascii=True)
