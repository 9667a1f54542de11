"""Maps the finish reasons of all providers and gateways to a few common ones."""

import re
from functools import lru_cache
from typing import Any, Literal

FinishReason = Literal["malformed_call", "overflow", "refusal", "failure", "cut_off"]

# In order of precedence: a gateway may say "error" or "stop" beside the provider's more exact reason.
_PATTERNS: dict[FinishReason, str] = {
    "malformed_call": r"malformed_function_call|unexpected_tool_call|malformed_tool_use|malformed_model_output",
    "overflow": r"model_context_window_exceeded",
    "refusal": r"content_filter(ed)?|refusal|safety|prohibited_content|sensitive|recitation|blocklist|spii"
    r"|model_armor|guardrail_intervened",
    "failure": r"(\w*_)?error|failed|abort(ed)?|cancell?ed|timeout|insufficient_system_resource"
    r"|finish_reason_unspecified|missing_thought_signature|malformed_response",
    "cut_off": r"length|max_tokens|max_output_tokens|model_length",
}


def finish_of(choice: Any) -> FinishReason | None:
    """None for an ordinary end, or for none."""
    return _meaning(stated_reasons(choice))


def stated_reasons(choice: Any) -> str:
    if not isinstance(choice, dict):
        return ""
    reasons = [choice.get("finish_reason"), choice.get("native_finish_reason")]
    if isinstance(moved := choice.get("provider_specific_fields"), dict):  # by LiteLLM, which calls most ends "stop"
        reasons += moved.get("finish_reason"), moved.get("native_finish_reason")
    return ": ".join([reason[:100] for reason in reasons if isinstance(reason, str)])


def is_failure(status: Any) -> bool:
    return isinstance(status, str) and _meaning(status[:100]) == "failure"


@lru_cache
def _meaning(reasons: str) -> FinishReason | None:
    parts = [part.strip() for part in reasons.lower().split(":")]  # Gemini writes "content_filter: SAFETY"
    meanings = (finish for finish, pattern in _PATTERNS.items() for part in parts if re.fullmatch(pattern, part))
    return next(meanings, None)
