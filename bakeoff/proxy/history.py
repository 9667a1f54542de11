"""What a trial's models have replied so far, and what the agent's later requests add to it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any, NamedTuple

from pydantic_core import from_json

from bakeoff.domain.trial import JsonObject, Reply, Step
from bakeoff.gateway.json_fields import dig
from bakeoff.proxy.requests import HistoryItem, RequestError, Role, items_of, text_of

_PORTABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")  # every protocol takes these


class _KnownCall(NamedTuple):
    step: Step
    position: int
    given_at: float


class NewToolResult(NamedTuple):
    """A tool's result, as the agent sent it to a model."""

    step: int
    entry: HistoryItem
    seconds: float


class History:
    def __init__(self) -> None:
        self._calls: dict[str, _KnownCall] = {}  # by the id that the agent knows
        self._answered: set[str] = set()
        self._replies: dict[str, Step] = {}  # by their text
        self._prompts: Counter[tuple[str, str]] = Counter()
        self._responses: dict[str, list[JsonObject]] = {}  # a Responses reply's id -> the conversation up to its end
        self._items: dict[str, JsonObject] = {}
        self._translated: set[str] = set()  # ids of replies and items that no provider knows

    def with_unique_ids(self, reply: Reply) -> Reply:
        """Gives its calls ids that are unique in the trial and fit any protocol. `message` keeps the provider's."""
        taken = self._calls.keys() | {call.id for call in reply.tool_calls}
        spare = (name for number in itertools.count(len(taken)) if (name := f"call{number:05}") not in taken)
        calls = tuple(
            call.model_copy(update={"id": next(spare)})
            if call.id in self._calls or not _PORTABLE_ID.fullmatch(call.id)
            else call
            for call in reply.tool_calls
        )
        return reply if calls == reply.tool_calls else reply.model_copy(update={"tool_calls": calls})

    def add(self, step: Step) -> None:
        for position, call in enumerate(step.reply.tool_calls):
            self._calls[call.id] = _KnownCall(step, position, perf_counter())
        for text in (step.reply.text, text_of(step.reply.message.get("content"))):
            self._replies[_without_spaces(text)] = step

    def add_response(self, request: JsonObject, response: JsonObject, *, translated: bool) -> None:
        """Responses lets a later request refer to this reply, or to its items, by id."""
        earlier = self._responses.get(str(request.get("previous_response_id")), [])
        items = {str(item.get("id")): item for item in response["output"]}
        self._responses[str(response.get("id"))] = [*earlier, *map(self._item, items_of(request)), *response["output"]]
        self._items |= items
        if translated:
            self._translated |= {str(response.get("id")), *items}

    def without_references(self, request: JsonObject, *, translated: bool) -> JsonObject:
        """Replaces a Responses request's references by id with the items, unless its provider has them stored."""
        items, previous = items_of(request), request.get("previous_response_id")
        if not translated and self._translated.isdisjoint(map(str, [previous, *(item.get("id") for item in items)])):
            return request
        if previous and str(previous) not in self._responses:
            raise RequestError(f"No reply in this trial has the id {previous!r:.100}.")
        items = [*self._responses.get(str(previous), ()), *map(self._item, items)]
        if not translated:
            items = [_without(item, "id") if str(item.get("id")) in self._translated else item for item in items]
        return _without(request, "previous_response_id") | {"input": items}

    def _item(self, item: JsonObject) -> JsonObject:
        return self._items.get(str(item.get("id")), item) if item.keys() <= {"type", "id"} else item

    def new_results(self, entries: Iterable[HistoryItem]) -> Iterator[NewToolResult]:
        for entry in entries:
            if (call := self._calls.get(entry.call_id)) and entry.call_id not in self._answered:
                self._answered.add(entry.call_id)
                yield NewToolResult(call.step.index, entry, perf_counter() - call.given_at)

    def new_prompts(self, entries: Iterable[HistoryItem]) -> Iterator[tuple[Role, str]]:
        """The messages that the agent wrote itself and no earlier request held. A repeated message counts again."""
        counts: Counter[tuple[str, str]] = Counter()
        for role, text, _, _ in entries:
            if role == "tool" or (role == "assistant" and _without_spaces(text) in self._replies):
                continue
            counts[role, text] += 1
            if counts[role, text] > self._prompts[role, text]:
                self._prompts[role, text] += 1
                yield role, text

    def restored(self, messages: list[JsonObject], model: str) -> list[JsonObject]:
        """Chat messages with this model's turns as it gave them. Frameworks drop the signed reasoning that it needs."""
        provider_ids: dict[str, str] = {}
        restored = []
        for message in messages:
            if message.get("role") == "assistant":
                message = self._restored_turn(message, model, provider_ids)
            elif (call_id := str(message.get("tool_call_id"))) in provider_ids:
                message = message | {"tool_call_id": provider_ids[call_id]}
            restored.append(message)
        return restored

    def _restored_turn(self, message: JsonObject, model: str, provider_ids: dict[str, str]) -> JsonObject:
        calls = message.get("tool_calls")
        if isinstance(calls, list) and calls:
            step = first.step if (first := self._calls.get(str(dig(calls, 0, "id")))) else None
        else:
            step = self._replies.get(_without_spaces(text_of(message.get("content"))))
        if not (step and step.request and step.request.model == model) or bool(calls) != bool(step.reply.tool_calls):
            return message
        given = step.reply.message
        content = message.get("content")
        given_text = text_of(given.get("content"))
        is_as_given = isinstance(content, str) and _without_spaces(content) == _without_spaces(given_text)
        holds_reasoning = isinstance(given.get("content"), list)
        kept = given.copy() if is_as_given or holds_reasoning else _without(given, "content")
        if calls:
            kept["tool_calls"] = [self._restored_call(call, provider_ids) for call in calls]
        return message | kept

    def _restored_call(self, call: Any, provider_ids: dict[str, str]) -> Any:
        known = self._calls.get(str(dig(call, "id")))
        if known is None or dig(call, "function") is None:
            return call
        reply = known.step.reply
        given = reply.message["tool_calls"][known.position]
        # Two conversations that the agent joins may each have been given the same id.
        provider_ids[call["id"]] = call["id"] if given["id"] in provider_ids.values() else given["id"]
        # Send the stored arguments if the model's were not JSON, which the provider would refuse, or if the agent only
        # changed their spacing, since a signature may cover them.
        made = reply.tool_calls[known.position]
        is_as_given = made.problem or (dig(call, "function", "name"), _arguments(call)) == (made.name, made.arguments)
        function = given["function"] if is_as_given else call["function"]
        return given | {"id": provider_ids[call["id"]], "function": function}


def _arguments(call: JsonObject) -> object:
    try:
        return from_json(dig(call, "function", "arguments"))
    except (TypeError, ValueError):
        return None


def _without_spaces(text: str) -> str:
    return "".join(text.split())  # frameworks trim a reply, and join its parts in their own ways


def _without(holder: JsonObject, name: str) -> JsonObject:
    return {key: value for key, value in holder.items() if key != name}
