"""Transcript: all that was said and done in a trial. Graders and judges read only this."""

import json
import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bakeoff.domain.task import Message, PastCall
from bakeoff.domain.trial import Answer, Event, JsonObject, Step, ToolResult, Trial, UserTurn, Write


class Call(NamedTuple):
    """A tool call with its result."""

    name: str
    arguments: JsonObject
    result: str | None  # None: the trial ended first
    failed: bool


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Transcript:
    trial: Trial
    prompt: Sequence[Message]
    # Steps are most of a run's bytes and most graders need only the answer, so they are read on first use.
    records: Callable[[], Iterable[Event]] = tuple
    asked: str | None = None  # the question, if it took the user several messages

    @property
    def answer(self) -> Answer:
        return self.trial.answer

    @property
    def question(self) -> str:
        return self.asked or next((message.content for message in reversed(self.prompt) if message.role == "user"), "")

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """The prompt, each reply with what the user or the user's own agent wrote to get it, and the answer."""
        turns = [Turn(message.role, message.content, tuple(map(_past, message.calls))) for message in self.prompt]
        replies = deque(turn for turn in self.user_turns if turn.text)

        def add_user_turns(before_step: float) -> None:
            while replies and replies[0].next_step <= before_step:
                reply = replies.popleft()
                if turns[-1] != (said := Turn("assistant", reply.said)):
                    turns.append(said)
                turns.append(Turn("user", reply.text))

        known = {*self.prompt, *(Message(role="user", content=reply.text) for reply in replies)}
        for index, turn in _replies(self._records, self.trial.abandoned_steps, known):
            add_user_turns(index)
            turns.append(turn)
        add_user_turns(math.inf)
        answer = Turn("assistant", self.answer.text)
        if answer.text and turns[-1] != answer:  # a pipeline's answer is no model's reply
            turns.append(answer)
        return tuple(turns)

    @property
    def calls(self) -> tuple[Call, ...]:
        """Those that the candidate made."""
        return tuple(call for turn in self.turns[len(self.prompt) :] for call in turn.calls)

    @property
    def writes(self) -> list[Write]:
        """What its tools did to the task's tables, in order."""
        results = {(each.step, each.call_id): each for each in self._records if isinstance(each, ToolResult)}
        steps = sorted({each.index: each for each in self._records if isinstance(each, Step)}.items())
        made = (results.get((index, call.id)) for index, step in steps for call in step.reply.tool_calls)
        return [write for result in made if result for write in result.writes]

    @cached_property
    def user_turns(self) -> tuple[UserTurn, ...]:
        count = self.trial.user_turns
        stored = {each.index: each for each in self._records if isinstance(each, UserTurn)} if count else {}
        return tuple(stored[index] for index in range(count) if index in stored)

    def exchanges(self) -> list["Transcript"]:
        """Each reply that the user was given, as an answer whose prompt is the talk up to it."""
        prompt, asked, found = list(self.prompt), self.question, []
        for turn in filter(lambda each: each.text, self.user_turns):
            trial = self.trial.model_copy(update={"answer": Answer(text=turn.said), "user_turns": 0})
            found.append(Transcript(trial, tuple(prompt), asked=asked))
            prompt += [Message(role="assistant", content=turn.said), Message(role="user", content=turn.text)]
            asked += f"\n{turn.text}"
        trial = self.trial.model_copy(update={"user_turns": 0})
        return [*found, Transcript(trial, tuple(prompt), asked=asked) if found else self]

    @cached_property
    def _records(self) -> tuple[Event, ...]:
        return tuple(self.records())


def _past(call: PastCall) -> Call:
    return Call(call.name, json.loads(call.arguments), call.result, False)


def _replies(
    records: Iterable[Event], abandoned: Sequence[int], known: Collection[Message]
) -> Iterator[tuple[int, Turn]]:
    """Each with its step's index."""
    steps: dict[int, Step] = {}
    results: dict[tuple[int, str], ToolResult] = {}
    for record in records:
        if isinstance(record, Step):
            steps[record.index] = record
        elif isinstance(record, ToolResult):
            results[record.step, record.call_id] = record
    for index, step in sorted(steps.items()):
        if index in abandoned or (step.request and step.request.api == "embeddings"):
            continue
        for message in step.request.prompts if step.request else ():
            if message.role != "assistant" and message not in known:  # skips few-shot examples
                yield index, Turn(message.role, message.content)
        answered = ((call, results.get((index, call.id))) for call in step.reply.tool_calls)
        calls = (
            Call(call.name, call.arguments, result.content if result else None, bool(result and result.failed))
            for call, result in answered
        )
        yield index, Turn("assistant", step.reply.text, tuple(calls))
