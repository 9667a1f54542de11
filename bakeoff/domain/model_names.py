"""What a model's name says, however a provider or a gateway spells it."""

import re
from functools import lru_cache
from typing import NamedTuple

_FAMILIES = {
    "OpenAI": r"gpt|chatgpt|o[1-9]",
    "Anthropic": r"claude",
    "Google": r"gemini|gemma",
    "xAI": r"grok",
    "Meta": r"llama|meta-llama",
    "Mistral": r"mistral|mixtral|ministral|magistral|codestral|devstral",
    "Alibaba": r"qwen|qwq",
    "DeepSeek": r"deepseek",
    "Moonshot": r"kimi",
    "Z.ai": r"glm",
    "MiniMax": r"minimax",
    "Amazon": r"nova-(?:micro|lite|pro|premier)",
    "Microsoft": r"phi",
    "Cohere": r"command-[ra]",
    "Hugging Face": r"smollm",
}
_PREFIX = re.compile(r"(?:[a-z-]+\.)+(?!gguf$)(?=[a-z])|databricks-")  # Bedrock writes us.anthropic.claude-…
_CLOSED = re.compile(
    r"(?:ft:)?(?:gpt(?!-oss)|chat|o[1-9]|claude|gemini|grok|nova-|sonar|text-embedding-(?:\d|ada)|qwen.*-(?:max|plus|turbo)\b)"
)
# A date, a revision or a way of routing: 2026-08-06, @20260806, 0709, 002, -v1:0, :nitro.
_SNAPSHOT = re.compile(r"[-@](20\d\d-?\d\d-?\d\d|\d\d-(?:20)?\d\d|\d{6}|\d{4}|00\d)(?=$|[-:])")
_SUFFIX = re.compile(r"(?:-v\d+)?:\d+$|:(?:free|nitro|floor|exacto|online|latest)$|[-@](?:latest|default|preview)\b")


class Identity(NamedTuple):
    """The parts of a name. Their order is not kept: claude-4.5-sonnet is claude-sonnet-4-5."""

    words: frozenset[str]
    numbers: tuple[str, ...]


@lru_cache
def maker(name: str) -> str | None:
    """A provider's prefix is ignored: `openai/` also fronts other makers' models."""
    bare = _bare(name)
    return next((maker for maker, family in _FAMILIES.items() if re.match(rf"(?:{family})(?![a-z])", bare)), None)


def has_closed_weights(name: str) -> bool:
    """Whether nobody can run it on a machine of their own."""
    return bool(_CLOSED.match(_bare(name)))


def identity(name: str) -> Identity:
    """The same for every snapshot of a model."""
    bare = undated(_SUFFIX.sub("", _bare(name)))
    return Identity(frozenset(re.findall(r"[^\W\d_]+", bare)), tuple(re.findall(r"\d+", bare)))


def snapshot(name: str) -> str | None:
    found = _SNAPSHOT.search(_bare(name))
    return found[1].replace("-", "") if found else None


def undated(name: str) -> str:
    return _SNAPSHOT.sub("", name)


def _bare(name: str) -> str:
    bare = name.lower().rpartition("/")[2]
    prefix = _PREFIX.match(bare)
    return bare[prefix.end() :] if prefix else bare
