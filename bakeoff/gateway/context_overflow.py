"""Recognises a context overflow, and tells a prompt that is too long from a max_tokens that is too large."""

import json
import re

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import RejectedError
from bakeoff.gateway.error_text import any_of
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import amount, dig

_LEAST_ROOM = 256  # tokens of output; with less, the context is as good as full

_OVERFLOW = any_of(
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
# The figures in an overflow: the room that was asked for the output, the context's size, and the prompt's or the sum.
_OUTPUT_ASKED = any_of(
    r"max_(?:\w+_)?tokens\W*(?:is too large\W*|of |is )?(\d+)(?!\d| \+)",
    r"(\d+) (?:(?:tokens )?(?:in|for) the (?:output|completion)|(?:output|completion) tokens|`?max_new_tokens)",
    r"\+ (\d+) >",
)
_CONTEXT_SIZE = any_of(
    r"(?:context[_ ](?:length|window|size)|max_model_len|max_total_tokens)(?: is| of)?(?: only)?[ =:(]+(\d+)(?!\d| \+)",
    r"(?:must be <=|\+ \d+ >) (\d+)",
)
_TOTAL = any_of(r"requested (?:about |a total of )?(\d+) tokens")
_PROMPT = any_of(r"(\d+) (?:input tokens|`inputs`|\+ \d+ >)", r"prompt (?:has|contains) (?:at least )?(\d+)")
_WORD = re.compile(r"[^\W_]+")


def mentions_overflow(text: str) -> bool:
    return bool(_OVERFLOW.search(text))


def leaves_no_room(text: str) -> bool:
    """Whether max_tokens alone fills the context, so that no prompt could fit."""
    asked, size = _figure(_OUTPUT_ASKED, text), _figure(_CONTEXT_SIZE, text)
    return bool(asked and size and asked >= size)


def room_for_output(text: str, *, halved: bool) -> int | None:
    """A max_tokens that would fit, if the prompt does. `halved` is for servers that understate the prompt's size."""
    asked, size, total = (_figure(pattern, text) for pattern in (_OUTPUT_ASKED, _CONTEXT_SIZE, _TOTAL))
    if not (asked and size and asked < size and mentions_overflow(text)):
        return None
    prompt = total - asked if total else _figure(_PROMPT, text)
    room = min(size - prompt, asked // 2 if halved or not prompt else asked - 1)
    return room if room >= _LEAST_ROOM else None


def check_prompt_was_whole(spec: ModelSpec, request: bytes, exchange: Exchange) -> None:
    """Ollama drops what does not fit its context, which is small by default, and reports no error."""
    if dig(exchange.body, "system_fingerprint") != "fp_ollama" and not spec.model.startswith("ollama"):
        return
    read = amount(dig(exchange.body, "usage", "prompt_tokens"))
    texts = (dig(message, "content") for message in json.loads(request)["messages"] if message["role"] != "assistant")
    # No tokenizer makes one token of two words.
    if read and read < (sent := sum(len(_WORD.findall(text)) for text in texts if isinstance(text, str))):
        raise RejectedError(
            f"Ollama cut the conversation to fit its context: it read {read:,.0f} tokens of at least {sent:,}. "
            "Raise OLLAMA_CONTEXT_LENGTH on its server."
        )


def _figure(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.search(text)
    return int(found[found.lastindex or 0][:18]) if found else 0
