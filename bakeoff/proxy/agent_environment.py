"""The environment of an agent's command: the proxy's address and the trial's key, in place of the real ones."""

import re
from collections.abc import Mapping, Sequence

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.credentials import without_credentials
from bakeoff.gateway.secrets import is_credential
from bakeoff.proxy.server import TrialEndpoint

# Set, and not removed, so that an agent which loads the .env file itself does not get the key back.
_WITHHELD = "withheld-by-bakeoff"
_ALWAYS_PROXIED = ("openai", "anthropic")
# What the names of a provider's credentials contain, where that is not just the provider's own name.
_NAME_PATTERNS = {
    "openai": "(?<!AZURE_)OPENAI|CODEX",
    "anthropic": "ANTHROPIC|CLAUDE",
    "azure": "AZURE_(OPENAI|API|AD)",
    "azure_ai": "AZURE_?AI",
    "gemini": "GEMINI|GOOGLE_(API_KEY|GENERATIVE_AI|GENAI)",
    "huggingface": "HUGGING_?FACE|HF",
    "litellm_proxy": "LITELLM",
    "vercel_ai_gateway": "AI_GATEWAY|VERCEL_OIDC",
    # These platforms' other credentials are for more than models, and the agent's tools may need them.
    **{name: f"{name}_API_KEY" for name in ("cloudflare", "databricks", "github", "heroku", "oci", "snowflake")},
}
_OPENAI_OR_ANTHROPIC_KEY = re.compile(r"\bsk-(proj|admin|svcacct|ant)-[\w-]{12}")  # recognised under any name
_SHORTEST_KEY = 12  # a shorter one is a placeholder such as `ollama`, which an unrelated variable may contain too


def without_keys(env: Mapping[str, str], specs: Sequence[ModelSpec]) -> dict[str, str]:
    """`env` with a placeholder in each variable that holds a credential of a proxied provider."""
    providers = {*_ALWAYS_PROXIED, *(spec.model.partition("/")[0] for spec in specs if not spec.base_url)}
    of_provider = re.compile(f"(^|_)({'|'.join(map(_name_pattern, providers))})(_|$)", re.IGNORECASE)
    names = {"BAKEOFF_API_KEY", *(spec.api_key_env for spec in specs if spec.api_key_env)}
    names |= {name for name, value in env.items() if of_provider.search(name) and is_credential(name, value.strip())}
    keys = [key for name in names if len(key := env.get(name, "").strip()) >= _SHORTEST_KEY]
    keys += [url for spec in specs if (url := spec.base_url) and without_credentials(url) != url]
    withheld = {
        name
        for name, value in env.items()
        if (value and name in names) or any(key in value for key in keys) or _OPENAI_OR_ANTHROPIC_KEY.search(value)
    }
    no_proxy = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), "127.0.0.1"]))
    return {
        **env,
        # Anthropic's SDKs may send a token in place of the trial's key, so that one is left empty.
        **{name: "" if name == "ANTHROPIC_AUTH_TOKEN" else _WITHHELD for name in withheld},
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "*" if no_proxy.startswith("*,") else no_proxy),
        "OPENAI_AGENTS_DISABLE_TRACING": "1",  # it would send each trace to OpenAI with the trial's key, and wait
        "PYTHONUNBUFFERED": "1",  # so that the clock stops at the answer, and not at the exit
    }


def _name_pattern(provider: str) -> str:
    """`together_ai` is written TOGETHER_AI, TOGETHERAI or TOGETHER."""
    return _NAME_PATTERNS.get(provider) or re.escape(provider.removesuffix("_ai")).replace("_", "_?") + "(AI)?"


def for_trial(endpoint: TrialEndpoint) -> dict[str, str]:
    return {
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), endpoint.base_url),
        **dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"), endpoint.origin),
        **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), endpoint.api_key),
    }
