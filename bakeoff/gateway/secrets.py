"""Keeps keys and passwords out of everything that is stored or shown.

In an error or a log line, anything that may be a secret is hidden. Replies, answers and tool results are run or graded,
so there a value is hidden only if ordinary text would not contain it.
"""

import functools
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from urllib.parse import quote, unquote

from bakeoff.domain.candidate import CandidateSpec
from bakeoff.domain.credentials import (
    REDACTED,
    command_credentials,
    credentials_in,
    looks_random,
    names_a_credential,
    without_credentials,
)
from bakeoff.domain.task import McpServer, PythonFunction, SqlTool

_MAY_BE_A_KEY = re.compile(r"(^|_)(API_?KEY|KEY|PAT|DSN|TOKENS?|SECRETS?|PASSWORD|PASSWD|AUTH\w*)($|_)", re.IGNORECASE)
_SCHEME = re.compile(r"^(Bearer|Basic|Token) +", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Redactor:
    """Called on an error or a log line. `for_content` gives the one for text that is run or graded.

    `parts` are candidates and tools, for the keys that they name or hold.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        parts: Iterable[CandidateSpec | McpServer | PythonFunction | SqlTool] = (),
        in_task: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._in_task = functools.cache(in_task)
        self._in_errors: dict[str, str] = {}  # a secret -> the pattern that finds it
        self._in_content: dict[str, str] = {}
        for secret in _secrets(env, parts):
            for form in {secret, unquote(secret), quote(secret, safe=""), json.dumps(secret)[1:-1]}:
                exact = re.escape(form)
                if not _could_be_ordinary_text(form):
                    self._in_errors[form] = self._in_content[form] = exact
                elif form:
                    self._in_content[form] = rf"(?<=:){exact}(?=@)|(?<=[pP]assword=){exact}(?!\w)"
                    self._in_errors[form] = rf"(?<!\w){exact}(?!\w)" if len(form) >= 7 else self._in_content[form]

    def __call__(self, text: str) -> str:
        text = _replace(text, self._in_errors, lambda _: REDACTED)
        return re.sub(r"(https?)?://\S+", lambda url: without_credentials(url[0]), text) if "://" in text else text

    def by_tag(self) -> dict[str, str]:
        """The secrets that may have been hidden in an answer."""
        return {_tag(secret): secret for secret in self._in_content}

    def for_content(self, is_known: Callable[[str], bool] | None = None) -> "ContentRedactor":
        """A value that the task holds, or else that `is_known`, is no secret and stays."""
        return ContentRedactor(self._in_content, is_known or self._in_task)


class ContentRedactor:
    def __init__(self, patterns: Mapping[str, str], is_known: Callable[[str], bool]) -> None:
        self._patterns, self._is_known = patterns, is_known
        self._placeholders: dict[str, str] = {}
        self.hidden: set[str] = set()  # the tags of the secrets that calling it has hidden

    def __call__(self, text: str) -> str:
        return _replace(text, self._patterns, self._hide)

    def mask(self, text: str) -> str:
        """Gives each secret a placeholder of its own, so that a model can pass it from one tool to another."""
        return _replace(text, self._patterns, self._placeholder)

    def unmask(self, text: str) -> str:
        for secret, placeholder in self._placeholders.items():
            text = text.replace(placeholder, secret)
        return text

    def _hide(self, secret: str) -> str:
        if self._is_known(secret):
            return secret
        self.hidden.add(_tag(secret))
        return REDACTED

    def _placeholder(self, secret: str) -> str:
        if self._is_known(secret):
            return secret
        number = len(self._placeholders) + 1
        return self._placeholders.setdefault(secret, REDACTED if number == 1 else f"[redacted {number}]")


def _tag(secret: str) -> str:
    """A hash long enough to tell a few secrets apart, and too short to recover one from."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:4]


def _replace(text: str, patterns: Mapping[str, str], replacement: Callable[[str], str]) -> str:
    """Also mends lone surrogates, which can't be stored."""
    if found := [secret for secret in patterns if secret in text]:
        found.sort(key=len, reverse=True)  # one key may hold another
        text = re.sub("|".join(map(patterns.__getitem__, found)), lambda match: replacement(match[0]), text)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _could_be_ordinary_text(secret: str) -> bool:
    """Local servers take placeholders such as `anything` or `1234`, and test databases passwords such as `postgres`."""
    if secret.isalpha():
        return len(secret) < 16 and not looks_random(secret)
    return len(secret) < (12 if re.fullmatch(r"[\d.-]+|[A-Za-z _.-]+", secret) else 6)


def _secrets(
    env: Mapping[str, str], parts: Iterable[CandidateSpec | McpServer | PythonFunction | SqlTool]
) -> Iterator[str]:
    texts, named, passed_on = list(env.values()), set(), set()
    for fields in map(dict, parts):
        named |= {fields.get("api_key_env") or "", *fields.get("headers_env", {}).values()}
        passed_on |= set(fields.get("env", ()))
        command = fields.get("command") or ()
        texts += [fields.get("url") or fields.get("base_url") or "", *command]
        yield from (_SCHEME.sub("", item) for item in command_credentials(command))
    for text in texts:
        yield from (text[start:stop] for start, stop in credentials_in(text))
    for name, value in env.items():
        value = _SCHEME.sub("", value.strip())
        if name in named or is_credential(name, value) or (name in passed_on and _may_be_key(value)):
            yield value


def is_credential(name: str, value: str) -> bool:
    """Whether an environment variable holds a key, a token or a password."""
    if value.startswith(("/", "~/", "./")) and not looks_random(value):
        return False  # the path of a file that holds one, such as /run/secrets/key
    return names_a_credential(name) or (bool(_MAY_BE_A_KEY.search(name)) and _may_be_key(value))


def _may_be_key(value: str) -> bool:
    """Under a name such as `STRIPE_KEY` or `PARTITION_KEY`, only the value tells."""
    return "://" not in value and (looks_random(value) or value.startswith(("sk-", "sk_")))
