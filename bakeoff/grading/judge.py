"""Puts a question to a judge, and reads its reply. An unreadable reply is retried."""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any

from bakeoff.domain.protocols import AttemptEnd, CallLimiter
from bakeoff.errors import ContextOverflowError, OutOfTimeError, RefusedError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.grading.interface import JudgeQuestion, QuestionResult, UnreadableError
from bakeoff.values.json_text import embedded_json, lenient_decoder

MOST_ATTEMPTS = 10  # with the gateway's own retries
CALL_SECONDS = 600
_KEPT_CHARACTERS = 2000
_REMINDER = "Reply with only the JSON object, complete and valid."
_ESCAPE = re.compile(r'\\(?:(["\\/nt]|u[0-9a-fA-F]{4}|[bfr](?![a-z]))|(\'))?')
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)  # not valid UTF-8


@dataclass(frozen=True)
class Judge:
    name: str
    gateway: Gateway
    limiter: Callable[[], CallLimiter]

    async def ask(self, question: JudgeQuestion) -> AsyncIterator[dict[str, Any]]:
        """Yields the fields of a Verdict for each reply, until one can be read or the tries run out.

        Raises RefusedError or HaltedError if the judge can't be asked at all.
        """
        attempts, reminder = _CountingLimiter(self.limiter()), ""
        for _ in range(question.tries):
            messages = [
                {"role": "system", "content": question.system},
                {"role": "user", "content": question.user + reminder},
            ]
            try:
                reply = await self.gateway.complete(self.name, messages, (), attempts, CALL_SECONDS)
            except RefusedError:
                raise
            except (UnfinishedError, OutOfTimeError, ContextOverflowError) as error:
                yield {"readable": False, "replied": False, "explanation": str(error) or type(error).__name__}
                return
            try:
                yield {"readable": True, "cost_usd": reply.usage.cost_usd, **read_reply(reply.text, question)._asdict()}
                return
            except UnreadableError as error:
                reminder = f"\n\n{error}"
            yield {"readable": False, "cost_usd": reply.usage.cost_usd, "explanation": reply.text[:_KEPT_CHARACTERS]}
            if not attempts.left or reply.refused:  # a filter would refuse it again
                return


def read_reply(text: str, question: JudgeQuestion) -> QuestionResult:
    """The verdict in a reply, bare, fenced or after reasoning. Two that disagree are unreadable."""
    replies, problem = [], _REMINDER
    mended = _ESCAPE.sub(lambda found: found[0] if found[1] else found[2] or "\\\\", text)  # as in \$40 or \frac
    mended = _LONE_SURROGATE.sub(lambda found: found[1] or "\ufffd", mended)
    for value, span in embedded_json(mended, lenient_decoder()):
        if not isinstance(value, dict) or (span != mended.strip() and span in question.user):
            continue  # it may be quoting a verdict that the answer wrote for itself
        try:
            replies.append(question.read(value))
        except UnreadableError as error:
            problem = f"{error} {_REMINDER}"
        except (LookupError, TypeError, ValueError, AttributeError):
            continue
    if not replies or any(reply[1:] != replies[-1][1:] for reply in replies):
        raise UnreadableError(problem)
    return replies[-1]


@dataclass
class _CountingLimiter:
    """A CallLimiter that counts the gateway's own retries too."""

    limiter: CallLimiter
    left: int = MOST_ATTEMPTS

    async def admit(self, request_size: int) -> None:
        self.left -= 1
        await self.limiter.admit(request_size)

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        await self.limiter.release(end, cost_usd)

    async def back_off(self, seconds: float) -> None:
        if not self.left:
            raise UnfinishedError(f"the judge was still rate-limited or failing after {MOST_ATTEMPTS} tries")
        await self.limiter.back_off(seconds)
