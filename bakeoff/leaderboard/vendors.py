"""Who makes a model, where its name says so."""

import re

from bakeoff.domain.candidate import CandidateSpec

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


def vendor(spec: CandidateSpec) -> str | None:
    """A provider's prefix is ignored: `openai/` also fronts other makers' models."""
    if spec.kind not in ("model", "imported"):
        return None
    name = (spec.model if spec.kind == "model" else spec.name).lower().rpartition("/")[2]
    # Bedrock writes us.anthropic.claude-…
    families = _FAMILIES.items()
    return next((maker for maker, family in families if re.match(rf"(?:[a-z]+\.)*(?:{family})(?![a-z])", name)), None)
