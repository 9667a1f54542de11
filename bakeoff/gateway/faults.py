"""Classifies a provider's error: transient, fatal for the model, fatal for one request, or the model's own doing."""

import re
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from bakeoff.errors import ContextOverflowError, RefusedError, RejectedError
from bakeoff.gateway.context_overflow import leaves_no_room, mentions_overflow
from bakeoff.gateway.error_text import MAX_CHARACTERS, any_of, provider_text
from bakeoff.gateway.finish_reasons import finish_of, is_failure, stated_reasons
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import amount, dig, fields_of, timestamp

_SHOWN_CHARACTERS = 500
_TRANSIENT_STATUSES = {408, 409, 424, 425, 429, 498, 499}

_RATE_LIMIT = any_of(r"rate[_ ]?limit", r"per[_ ]?(min|sec|hour|day)", r"too many requests", r"throttl", r"\bTPM\b")
# Bedrock's words, which gateways pass on under any status.
_THROTTLED = any_of(r"too many tokens\W+(please )?(wait|try again|retry|slow down)", r"wait before (re)?trying")
_OUT_OF_CREDIT = any_of(
    r"insufficient[_ ](quota|credit|balance|funds)",
    r"credit balance is too low",
    r"(out of|used all available|no remaining) credits",
    r"billing[_ ](hard[_ ]limit|not[_ ]active)",
    r"budget[_ ](has been )?exceeded|exceeded ?budget",
    r"spending limit|specified api usage limits",
)
# Gemini words a limit per minute just as OpenAI words an empty account, so this counts only with no wait named.
_OUT_OF_QUOTA = any_of(r"exceeded your current quota", r"(daily|monthly) (quota|limit)", r"per[-_ ]?(day|month)")
_DAILY_QUOTA_ID = re.compile(r"[a-z]PerDay")  # Gemini names a wait of seconds even then
_BAD_KEY = any_of(r"(invalid|incorrect|missing)[_ ](x-)?api[-_ ]?key", r"api[_ ]key.{0,6}(not valid|invalid|expired)")
_UNKNOWN_MODEL = any_of(
    r"model[_ ]not[_ ](found|exist)",
    r"(unknown|invalid|unsupported|no such)[_ ]model\b",
    r"not a valid model",
    r"model identifier is invalid",
    r"\bmodel:? \S+ (was |is )?(not found|does not exist|has been decommissioned)",
    r"does not support (tools|tool use|function calling)",
)
_BAD_PARAMETER = any_of(
    r"unsupported|not support|unrecogni[sz]ed|unknown|not (permitted|allowed)|invalid",
    r"is too large|must be less than|maximum allowed",
)
_ONLY_RESPONSES = any_of(
    r"(use|only|try).{0,40}(v1/responses|/responses\b|responses (api|endpoint))", "not a chat model"
)
# How a newer LiteLLM proxy reports Gemini's malformed tool call.
_GEMINIS_MALFORMED_CALL = "finished with MALFORMED_FUNCTION_CALL"
_MALFORMED_CALL = any_of(
    r"tool_use_failed|output_parse_failed|tool call validation failed|failed to call a function",  # Groq
    r"(failed to|error|could not|unable to) pars(e|ing) (the )?(tool|function)[_ ]call",  # llama.cpp, Ollama
    r"failed to parse input at pos|model produced output that does not match",  # llama.cpp
    r"unexpected tokens remaining in message header",  # vLLM
    r"invalid sequence as part of tool ?use",  # Bedrock
    r"failed to generate tool[_ ]call|invalid[_ ]tool[_ ]generation|hallucinated_all_tool_calls",  # Cerebras, Cohere
)
_FILTERED = any_of(
    r"content[_ ]?(filter(ing|ed)?|moderation|exists risk)\b|content[_ ]?(management[_ ])?policy",
    r"ResponsibleAIPolicyViolation|prohibited_content|model_armor|data_?inspection_?failed|(cyber|bio)_policy",
    r"(prompt|input|content|request|message|output).{0,40}(flagged|considered high risk)",
    r"violat\w+.{0,20}(usage|safety) (polic|guideline)",
    r"(unsafe|sensitive|inappropriate) content|violated guardrail|blocked by.{0,30}(guardrail|safety|moderation)",
    r"limited access to this content for safety",
)
_ACCOUNT_BLOCKED = any_of(r"(account|organi[sz]ation|key|access) .{0,30}(suspended|terminated|disabled|banned|flagged)")


class TransientError(Exception):
    """Someone else's failure, which may be over at the next attempt."""

    def __init__(self, message: str, *, rate_limited: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.rate_limited = rate_limited
        self.retry_after = retry_after


def has_failed(exchange: Exchange) -> bool:
    return exchange.status >= 300 or not isinstance(exchange.body, dict) or _stated_error(exchange.body) is not None


def error_text_of(exchange: Exchange) -> str:
    """What the provider says of a failure. In a 200 only the error is read: a model's text may hold any words."""
    error = _stated_error(exchange.body)
    if exchange.status < 300:
        return provider_text(error)
    return provider_text(_content(exchange) if exchange.body is None else [error, exchange.body])


def wants_responses(status: int | None, text: str) -> bool:
    return status in (400, 404) and bool(_ONLY_RESPONSES.search(text))


def as_step(exchange: Exchange) -> Exchange | None:
    """Turns an error that counts as the model's step (a malformed tool call, a filtered prompt) into a completion."""
    error, text = _stated_error(exchange.body), error_text_of(exchange)
    status = exchange.status if exchange.status >= 300 else _status_in(error)
    if _GEMINIS_MALFORMED_CALL in text:
        end = "malformed_function_call"
    elif status in (401, 402, 404, 429) or _is_overflow(status, text):
        return None
    elif _MALFORMED_CALL.search(text):
        end = "malformed_tool_use"
    elif status in (None, 400, 403, 422, 451) and _FILTERED.search(text) and not _ACCOUNT_BLOCKED.search(text):
        end = "content_filter"
    else:
        return None
    # A provider does not bill a request that it turns down. What a server's own error cost is not known.
    usage = dig(exchange.body, "usage") or ({"cost": 0} if status and status < 500 else None)
    choice = {"finish_reason": end, "finish_message": dig(error, "failed_generation") or _message_of(error)}
    return replace(exchange, body={"choices": [choice], "usage": usage})


def failure_of(exchange: Exchange, parameters: Collection[str], redact: Callable[[str], str]) -> Exception:
    """What to raise for a response that holds no completion. `parameters` are the names that the user set."""
    error = _stated_error(exchange.body)
    text = error_text_of(exchange)
    status: int | None
    if exchange.status >= 300:
        status, heading = exchange.status, f"HTTP {exchange.status}"
    else:
        status, heading = _status_in(error), f"HTTP {exchange.status} with no completion"
    said = " ".join(redact(_message_of(error) or _content(exchange)).split())
    message = f"{heading}: {said[:_SHOWN_CHARACTERS] or 'an empty body'}"
    retry_after = _retry_after(exchange, error)
    limited = status == 429 or _THROTTLED.search(text) or (status is None and _RATE_LIMIT.search(text))

    if _OUT_OF_CREDIT.search(text) or (status == 429 and _is_out_of_quota(text, retry_after)):
        return RefusedError(message)
    if limited:
        return TransientError(message, rate_limited=True, retry_after=retry_after)
    if _is_overflow(status, text):
        return RefusedError(message) if leaves_no_room(text) else ContextOverflowError(message)
    if status is None or status >= 500 or status in _TRANSIENT_STATUSES:
        refused = status is None and (_BAD_KEY.search(text) or _UNKNOWN_MODEL.search(text))
        return RefusedError(message) if refused else TransientError(message, retry_after=retry_after)
    return RefusedError(message) if _is_refusal(status, text, parameters) else RejectedError(message)


def _is_overflow(status: int | None, text: str) -> bool:
    if "context size has been exceeded" in text.lower():
        return status == 400  # llama.cpp says so in a 500 when other calls fill the context that they share
    return mentions_overflow(text) and not _RATE_LIMIT.search(text)


def _is_out_of_quota(text: str, retry_after: float | None) -> bool:
    if _DAILY_QUOTA_ID.search(text):
        return True
    passes = retry_after is not None or re.search(r"per[_ ]?(min|sec)", text, re.IGNORECASE)
    return bool(_OUT_OF_QUOTA.search(text)) and not passes


def _is_refusal(status: int, text: str, parameters: Collection[str]) -> bool:
    """Whether every other call to this model would fail too."""
    if wants_responses(status, text):
        return True
    if status in {401, 402, 403, 404, 405, 407, 410} or _BAD_KEY.search(text) or _UNKNOWN_MODEL.search(text):
        return True
    return any(re.search(rf"\b{re.escape(name)}\b", text) for name in parameters) and bool(_BAD_PARAMETER.search(text))


def _stated_error(body: Any) -> Any:
    """The error in a body, wherever a provider puts it, or None."""
    body = dig(body, 0) or body
    choice = dig(body, "choices", 0)
    finish = finish_of(choice)
    if finish in ("malformed_call", "overflow"):
        return None  # the model's own, even if a gateway calls it an error
    moved = dig(choice, "provider_specific_fields")  # by a LiteLLM proxy
    for holder in map(fields_of, (body, choice, dig(choice, "message"), moved)):
        error = holder.get("error") or dig(holder, "errors", 0)
        if error and (not isinstance(error, dict) or any(error.values())):
            return error
    body = fields_of(body)
    if dig(body, "base_resp", "status_code"):
        return {"message": dig(body, "base_resp", "status_msg")}
    if "error" in (body.get("object"), body.get("type")):
        return body
    if finish == "failure":
        return f"the reply ended with {stated_reasons(choice)!r}"
    status = body.get("status")
    return f"the reply ended with {status!r}" if is_failure(status) else None


def _content(exchange: Exchange) -> str:
    return exchange.content[:MAX_CHARACTERS].decode(errors="replace")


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
    if (when := timestamp(stated)) is not None:
        return max(0, when - (timestamp(exchange.headers.get("Date", "")) or time.time()))  # our clock may be off
    details = dig(error, "details")
    delays = [dig(detail, "retryDelay") for detail in details] if isinstance(details, list) else []  # Gemini's "31s"
    return amount(stated, *(delay.removesuffix("s") for delay in delays if isinstance(delay, str)))
