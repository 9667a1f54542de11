"""Keeps keys out of everything that is stored or shown."""

import re
from collections.abc import Iterable, Mapping

REDACTED = "[redacted]"

_KEY_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|AUTHORIZATION)($|_)", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _could_be_secret(value: str, named: bool) -> bool:
    """Local servers take placeholders such as `ollama` or `1234`; removing those would change honest answers."""
    if value.isalpha() or value.isdigit():
        return len(value) >= (8 if named else 16)
    return len(value) >= 6 and (named or not value.startswith(("/", "~/", "./")))


class Redactor:
    """Removes the values of the named variables and of any named like a key, and mends lone surrogates."""

    def __init__(self, env: Mapping[str, str], names: Iterable[str] = ()) -> None:
        named = set(names)
        secrets = {
            secret
            for name, value in env.items()
            if name in named or _KEY_NAME.search(name)
            for secret in (value.strip(), value.strip().removeprefix("Bearer "))
            if _could_be_secret(secret, name in named)
        }
        self._secrets = sorted(secrets, key=len, reverse=True)  # one key may hold another

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
