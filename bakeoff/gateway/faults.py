"""Finds the failure in a provider's response, and says whose it is."""

import re
import time
from collections.abc import Callable, Collection
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from bakeoff.errors import ContextOverflowError, RefusedError, UnfinishedError
from bakeoff.gateway.error_text import MAX_CHARACTERS, own_words
from bakeoff.gateway.finishes import finish_of, is_failure, stated_reasons
from bakeoff.gateway.values import amount, dig
from bakeoff.gateway.wire import Exchange

_SHOWN_CHARACTERS = 500
_PASSING_STATUSES = {408, 409, 424, 425, 429, 498, 499}


def _any_of(*wordings: str) -> re.Pattern[str]:
    return re.compile("|".join(wordings), re.IGNORECASE)


_OVERFLOW = _any_of(
    r"context[_ ]?(length|window|limit)[_ ]?(is |was |has been )?exceeded",
    r"exceed_context_size",
    # Servers written in Go call a time-out "context deadline exceeded".
    r'(exceed|(longer|larger|greater) than|too (long|large) for|not fit|beyond)[^"\n]{0,60}'
    r"context(?! deadline| cancel)",
    r"context.{0,20}(overflow|too (long|large|small)|is full)",
    r"max(imum)?[_ ](context|prompt|input|model|sequence)[_ ](len|size|window|tokens)",
    r"(prompt|input|conversation|messages?)( tokens?| length)? (is |was |are )?too[_ ](long|large)",
    r"(prompt|input|message)[_ ](token|length).{0,60}(exceed|more than|must be)",
    r"(prompt|input|conversation|messages?) .{0,40}exceed.{0,40}(token|length)",
    r"too many (input |prompt |total text )?(tokens|bytes)",
    r"reduce the length of (the|your) (messages|prompt|input)",
    r"`?inputs`? tokens \+ `?max_new_tokens",
    r"exceed.{0,30}(model token limit|max(imum)? message tokens)",
    r"(total )?number of tokens.{0,60}exceed",
    r"token[_ ]limit[_ ]exceeded|tokens_limit_reached|prompt_too_long",
    r"range of input length",
)
# The figures in an overflow: the room that was asked for the output, and the size of the context.
_OUTPUT_ASKED = _any_of(
    r"max_(?:\w+_)?tokens\W*(?:is too large\W*|of |is )?(\d+)",
    r"(\d+) (?:(?:tokens )?(?:in|for) the (?:output|completion)|(?:output|completion) tokens|`?max_new_tokens)",
    r"\+ (\d+) >",
)
_CONTEXT_SIZE = _any_of(
    r"(?:context[_ ](?:length|window|size)|max_model_len|max_total_tokens)(?: is| of)?(?: only)?[ =:(]+(\d+)(?!\d| \+)",
    r"(?:must be <=|\+ \d+ >) (\d+)",
)
_RATE_LIMIT = _any_of(r"rate[_ ]?limit", r"per[_ ]?(min|sec|hour|day)", r"too many requests", r"throttl", r"\bTPM\b")
# Bedrock's words, which gateways pass on under any status.
_THROTTLED = _any_of(r"too many tokens\W+(please )?(wait|try again|retry|slow down)", r"wait before (re)?trying")
_OUT_OF_CREDIT = _any_of(
    r"insufficient[_ ](quota|credit|balance|funds)",
    r"credit balance is too low",
    r"(out of|used all available|no remaining) credits",
    r"billing[_ ](hard[_ ]limit|not[_ ]active)",
    r"budget[_ ](has been )?exceeded|exceeded ?budget",
    r"spending limit|specified api usage limits",
)
# Gemini words a limit per minute just as OpenAI words an empty account, so this counts only with no wait named.
_OUT_OF_QUOTA = _any_of(r"exceeded your current quota", r"(daily|monthly) (quota|limit)", r"per[-_ ]?(day|month)")
_DAILY_QUOTA_ID = re.compile(r"[a-z]PerDay")  # Gemini names a wait of seconds even then
_BAD_KEY = _any_of(r"(invalid|incorrect|missing)[_ ](x-)?api[-_ ]?key", r"api[_ ]key.{0,6}(not valid|invalid|expired)")
_UNKNOWN_MODEL = _any_of(
    r"model[_ ]not[_ ](found|exist)",
    r"(unknown|invalid|unsupported|no such)[_ ]model\b",
    r"not a valid model",
    r"model identifier is invalid",
    r"\bmodel:? \S+ (was |is )?(not found|does not exist|has been decommissioned)",
    r"does not support (tools|tool use|function calling)",
)
_BAD_PARAMETER = _any_of(
    r"unsupported|not support|unrecogni[sz]ed|unknown|not (permitted|allowed)|invalid",
    r"is too large|must be less than|maximum allowed",
)


class PassingError(Exception):
    """Someone else's failure, which may be over at the next attempt."""

    def __init__(self, message: str, *, rate_limited: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.rate_limited = rate_limited
        self.retry_after = retry_after


def has_failed(exchange: Exchange) -> bool:
    return exchange.status >= 300 or not isinstance(exchange.body, dict) or _stated_error(exchange.body) is not None


def reports_malformed_call(exchange: Exchange) -> bool:
    """A newer LiteLLM proxy turns this step of Gemini's into an error."""
    return "finished with MALFORMED_FUNCTION_CALL" in own_words(_stated_error(exchange.body))


def failure_of(exchange: Exchange, parameters: Collection[str], redact: Callable[[str], str]) -> Exception:
    """What to raise for a response that holds no completion. `parameters` are the names that the user set."""
    error = _stated_error(exchange.body)
    content = exchange.content[:MAX_CHARACTERS].decode(errors="replace")
    status: int | None
    if exchange.status >= 300:
        status, heading = exchange.status, f"HTTP {exchange.status}"
        words = own_words(content if exchange.body is None else [error, exchange.body])
    else:
        # Only the error is searched: a model's own text may hold any of these words.
        status, words, heading = _status_in(error), own_words(error), f"HTTP {exchange.status} with no completion"
    said = " ".join(redact(_message_of(error) or content).split())
    message = f"{heading}: {said[:_SHOWN_CHARACTERS] or 'an empty body'}"
    retry_after = _retry_after(exchange, error)
    limited = status == 429 or _THROTTLED.search(words) or (status is None and _RATE_LIMIT.search(words))

    if _OUT_OF_CREDIT.search(words) or (status == 429 and _is_out_of_quota(words, retry_after)):
        return RefusedError(message)
    if limited:
        return PassingError(message, rate_limited=True, retry_after=retry_after)
    if _is_overflow(status, words):
        return RefusedError(message) if _leaves_no_room(words) else ContextOverflowError(message)
    if status is None or status >= 500 or status in _PASSING_STATUSES:
        refused = status is None and (_BAD_KEY.search(words) or _UNKNOWN_MODEL.search(words))
        return RefusedError(message) if refused else PassingError(message, retry_after=retry_after)
    return RefusedError(message) if _is_refusal(status, words, parameters) else UnfinishedError(message)


def _is_overflow(status: int | None, words: str) -> bool:
    if "context size has been exceeded" in words.lower():
        return status == 400  # llama.cpp says so in a 500 when other calls fill the context that they share
    return bool(_OVERFLOW.search(words)) and not _RATE_LIMIT.search(words)


def _leaves_no_room(words: str) -> bool:
    """Whether max_tokens alone fills the context, so that no prompt could fit."""
    asked, size = (pattern.search(words) for pattern in (_OUTPUT_ASKED, _CONTEXT_SIZE))
    return bool(asked and size and float(asked[asked.lastindex or 0]) >= float(size[size.lastindex or 0]))


def _is_out_of_quota(words: str, retry_after: float | None) -> bool:
    if _DAILY_QUOTA_ID.search(words):
        return True
    passes = retry_after is not None or re.search(r"per[_ ]?(min|sec)", words, re.IGNORECASE)
    return bool(_OUT_OF_QUOTA.search(words)) and not passes


def _is_refusal(status: int, words: str, parameters: Collection[str]) -> bool:
    """Whether every other call to this model would fail too."""
    if status == 403 and re.search("flagged|moderation", words, re.IGNORECASE):
        return False  # one prompt was blocked
    if status in {401, 402, 403, 404, 405, 407, 410} or _BAD_KEY.search(words) or _UNKNOWN_MODEL.search(words):
        return True
    return any(re.search(rf"\b{re.escape(name)}\b", words) for name in parameters) and bool(
        _BAD_PARAMETER.search(words)
    )


def _stated_error(body: Any) -> Any:
    """The error in a body, wherever a provider puts it, or None."""
    body = dig(body, 0) or body
    choice = dig(body, "choices", 0)
    finish = finish_of(choice)
    if finish in ("malformed_call", "overflow"):
        return None  # the model's own, even if a gateway calls it an error
    moved = dig(choice, "provider_specific_fields")  # by a LiteLLM proxy
    for holder in (body, choice, dig(choice, "message"), moved):
        error = dig(holder, "error") or dig(holder, "errors", 0)
        if error and (not isinstance(error, dict) or any(error.values())):
            return error
    if dig(body, "base_resp", "status_code"):
        return {"message": dig(body, "base_resp", "status_msg")}
    if "error" in (dig(body, "object"), dig(body, "type")):
        return body
    if finish == "failure":
        return f"the reply ended with {stated_reasons(choice)!r}"
    status = dig(body, "status")
    return f"the reply ended with {status!r}" if is_failure(status) else None


def _message_of(error: Any) -> str:
    parts = (error, dig(error, "message"), dig(error, "metadata", "raw"))
    return ": ".join(part[:MAX_CHARACTERS] for part in parts if isinstance(part, str) and part)


def _status_in(error: Any) -> int | None:
    codes = (amount(dig(error, name)) for name in ("code", "status", "status_code"))
    return next((int(code) for code in codes if code and 400 <= code < 600), None)


def _retry_after(exchange: Exchange, error: Any) -> float | None:
    if (milliseconds := amount(exchange.headers.get("Retry-After-Ms"))) is not None:
        return milliseconds / 1000
    stated = exchange.headers.get("Retry-After", "")
    if (when := _timestamp(stated)) is not None:
        return max(0, when - (_timestamp(exchange.headers.get("Date", "")) or time.time()))  # our clock may be off
    details = dig(error, "details")
    delays = [dig(detail, "retryDelay") for detail in details] if isinstance(details, list) else []  # Gemini's "31s"
    return amount(stated, *(delay.removesuffix("s") for delay in delays if isinstance(delay, str)))


def _timestamp(http_date: str) -> float | None:
    try:
        return mktime_tz(parts) if (parts := parsedate_tz(http_date)) else None
    except (ValueError, OverflowError):
        return None
