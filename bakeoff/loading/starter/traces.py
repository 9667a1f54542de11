"""Makes cases of the questions in production logs. Each waits for a truth, with what was logged as a proposal."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from pathlib import Path

from bakeoff.domain.base import digest
from bakeoff.domain.names import nfc
from bakeoff.errors import InputError
from bakeoff.gateway.secrets import Redactor
from bakeoff.loading.json_stream import json_records
from bakeoff.loading.starter.conversations import Conversation, LoggedMessage, conversations
from bakeoff.loading.starter.task_text import UNKNOWN_MODEL, StarterCase

_SMALL_TALK = re.compile(r"(?:(?:hi|hello|hey|thanks|thank you|thx|ok|okay|great|perfect|cool|bye|there|a lot) ?)*")
_NO_MESSAGES = (
    "{} has no user's messages. It should hold OpenAI-format requests, one a line, or OpenTelemetry GenAI spans as "
    "JSON. Spans have messages only if OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only and "
    "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental were set."
)


@dataclass(frozen=True)
class LoggedQuestion:
    """One question, and what the agent did about it."""

    prompt: tuple[LoggedMessage, ...]  # the conversation up to it
    model: str | None
    queries: tuple[str, ...]
    answer: str | None

    @property
    def asked(self) -> tuple[str, ...]:
        """The user's turns, apart from case, spacing and the marks that end a phrase."""
        turns = (nfc(message.text).casefold() for message in self.prompt if message.role == "user")
        return tuple(" ".join(re.sub(r"[.,;:?!…？。]+(?=\s|$)", " ", turn).split()) for turn in turns)

    @property
    def family(self) -> str:
        """Shared by a question's follow-ups, and by questions that differ only in numbers and quoted words."""
        opening = next((turn for turn in self.asked if not _SMALL_TALK.fullmatch(turn)), "")
        return _slug(re.sub(r"\d+|\"[^\"]*\"|“[^”]*”", "#", opening), 6)

    def as_case(self, runs: Callable[[str], bool]) -> StarterCase:
        """An agent explores before it answers, so the proposal is its last query that `runs`."""
        sql = next(filter(runs, reversed(self.queries)), None)
        offered = {"sql": sql} if sql else {"sql": self.queries and self.queries[-1], "answer": self.answer}
        proposal = {key: text for key, text in offered.items() if text}
        *earlier, last = self.prompt
        return StarterCase(
            _slug("\n".join(reversed(self.asked)), 8),
            last.text,
            family=self.family,
            earlier=[(message.role, message.text) for message in earlier],
            logged=proposal and {"by": self.model or UNKNOWN_MODEL, **proposal},
        )


@dataclass(frozen=True)
class Traces:
    questions: list[LoggedQuestion]
    system_prompt: str | None  # the commonest
    notes: list[str]


def read_traces(path: Path, count: int) -> Traces:
    """Up to `count` different questions, the same ones every time."""
    notes: list[str] = []
    found: dict[tuple[str, ...], LoggedQuestion] = {}
    system_prompts: Counter[str] = Counter()
    unread = 0
    redact = Redactor(os.environ).for_content()
    files = sorted(path.rglob("*.json*")) if path.is_dir() else [path]
    for record in chain.from_iterable(json_records(file, notes) for file in files):
        try:
            logged = [_without_keys(each, redact) for each in conversations(record)]
        except (LookupError, TypeError, AttributeError, RecursionError):
            unread += 1
            continue
        for conversation in logged:
            system_prompts.update(message.text for message in conversation.messages if message.role == "system")
            for question in _questions(conversation):
                # Each step of an agent is logged with all before it, so one question is in many records.
                known = found.setdefault(question.asked, question)
                if _completeness(question) > _completeness(known):
                    found[question.asked] = question
    if unread:
        notes.append(f"{path}: {unread:,} of its records are in no known format, and were skipped.")
    if not found:
        raise InputError(_NO_MESSAGES.format(path))
    if len(found) > count:
        notes.append(f"{path} has {len(found):,} different questions, and {count:,} were sampled. --count takes more.")
    system_prompt = next((text for text, _ in system_prompts.most_common(1)), None)
    return Traces(_sample(list(found.values()), count), system_prompt, notes)


def _without_keys(conversation: Conversation, redact: Callable[[str], str]) -> Conversation:
    messages = [
        message._replace(text=redact(message.text), queries=tuple(map(redact, message.queries)))
        for message in conversation.messages
    ]
    return conversation._replace(messages=messages)


def _questions(conversation: Conversation) -> Iterator[LoggedQuestion]:
    messages = conversation.messages
    turns = [at for at, message in enumerate(messages) if message.role == "user"]
    for start, end in pairwise([*turns, len(messages)]):
        if messages[start].has_media:
            return  # neither it nor its follow-ups can be asked without the picture or file
        if end == start + 1 < len(messages):
            continue  # the user wrote on before any reply
        prompt = tuple(
            message for message in messages[: start + 1] if message.role in ("user", "assistant") and message.text
        )
        replies = [message for message in messages[start:end] if message.role == "assistant"]
        queries = tuple(query for message in replies for query in message.queries)
        answered = messages[end - 1].role == "assistant" and not replies[-1].queries
        question = LoggedQuestion(prompt, conversation.model, queries, (replies[-1].text or None) if answered else None)
        if not _SMALL_TALK.fullmatch(question.asked[-1]):
            yield question


def _slug(text: str, digits: int) -> str:
    return "-".join([*re.findall(r"[^\W_]{1,20}", text.partition("\n")[0])[:4], digest(text)[:digits]])


def _completeness(question: LoggedQuestion) -> tuple[bool, int]:
    return bool(question.answer), len(question.queries)


def _sample(questions: Sequence[LoggedQuestion], count: int) -> list[LoggedQuestion]:
    """One of each family before a second of any. The order of hashes is as good as a shuffle, and needs no seed."""
    families = defaultdict(list)
    for question in sorted(questions, key=lambda question: digest(question.asked)):
        families[question.family].append(question)
    turns = chain.from_iterable(zip_longest(*(families[name] for name in sorted(families))))
    chosen = set([question for question in turns if question][:count])
    return [question for question in questions if question in chosen]
