"""Tells a credential from an ordinary value, and keeps those inside URLs and commands out of a stored run."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated
from urllib.parse import unquote

from pydantic import PlainSerializer

REDACTED = "[redacted]"

# Compiled on first use, since reading a run needs none of them.
_CREDENTIAL_NAME = (
    r"(?i)((api|access|secret|private|account|subscription|license)[_-]?key|token|secret|password|passwd|passphrase"
    r"|(^|[_-]|db|pg|sql)(pass|pwd?)|(^|[_-])(auth|authorization|credentials?|sig|signature|cookie|jwt))[_-]?\d*$"
)
_URL = (
    r"(?P<web>https?)?://(?:(?P<user>[^\s/:@]*)(?::(?!\d+[/?])(?P<password>[^\s/]*|[^\s@]{,200}))?@)?"
    r"[^\s/?]*(?P<path>[^\s?]*)"
)
_SETTING = r"""(?<![\w-])([\w-]+)=('[^']+'|"[^"]+"|[^\s&;]+)"""
# Passwords in other forms of connection string.
_PASSWORDS = (
    r"(?i);\s*(?:password|pwd)=([^;'\"\n][^;\n]*)"  # ODBC and ADO.NET, where it may hold spaces
    r"|^[\w.-]+:(?!//)(\S+)@(?:tcp|unix)\("  # Go's MySQL driver
    r"|(?:^|:)\w+/([^\s/@]+)@(?://|[\w.-]+:\d+[/:])"  # Oracle
    r'|"(?:password|passwd|secret|api_?key|client_?secret)"\s*:\s*"([^"\\]+)"'  # JSON
)
_PREFIXED_KEY = r"sk(-|_live_|_test_)(?=.*\d)[\w-]{12,}"
_UUID = r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def names_a_credential(name: str) -> bool:
    """`API_KEY` and `PGPASSWORD` do. `PARTITION_KEY` and `TOKEN_URL` do not."""
    return bool(re.search(_CREDENTIAL_NAME, name)) and name not in ("PWD", "OLDPWD")


def looks_random(value: str) -> bool:
    """As a generated key does, and a name such as `customer_id` or `gpt-4o-2024-08-06` does not."""
    return bool(re.search(_UUID, value) or re.fullmatch(_PREFIXED_KEY, value)) or any(
        len(run) >= 24 or len(re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", run)) > len(run) / 4
        for run in re.findall(r"[A-Za-z0-9]{12,}", value)
    )


def credentials_in(text: str) -> Iterator[tuple[int, int]]:
    """Where a URL, a connection string or a `--flag=value` holds one."""
    for url in re.finditer(_URL, text):
        if url["password"]:
            yield url.span("password")
        elif url["user"] and (url["web"] or looks_random(url["user"])):  # on the web, a lone name is a token
            yield url.span("user")
        if url["web"]:
            for part in re.finditer("[^/]+", url["path"]):
                if looks_random(part[0]):
                    yield url.start("path") + part.start(), url.start("path") + part.end()
    yield from (found.span(found.lastindex or 0) for found in re.finditer(_PASSWORDS, text))
    for setting in re.finditer(_SETTING, text):
        in_query = text.endswith(("?", "&"), 0, setting.start())
        name, value = setting[1], unquote(setting[2])
        if _takes_a_credential(name, value) or (in_query and (name in ("key", "code") or looks_random(value))):
            quoted = setting[2][0] in "'\""
            yield setting.start(2) + quoted, setting.end(2) - quoted


def _takes_a_credential(name: str, value: str) -> bool:
    return names_a_credential(name) or (name.lower().endswith("key") and looks_random(value))


def without_credentials(text: str) -> str:
    kept, end = [], 0
    for start, stop in sorted(credentials_in(text)):
        if start >= end:
            kept += [text[end:start], REDACTED]
        end = max(end, stop)
    return "".join(kept) + text[end:]


def command_credentials(command: Sequence[str]) -> Iterator[str]:
    """The items that are a credential as a whole: after `--api-key` or the like, or a header with one."""
    for flag, item in pairwise(command):
        header, colon, value = item.partition(":")
        if re.fullmatch(r"--(?!no-)[\w-]+", flag) and not item.startswith("-") and _takes_a_credential(flag, item):
            yield item
        elif colon and value.strip() and re.fullmatch(r"[\w-]+", header) and names_a_credential(header):
            yield value.strip()


def _stored_command(command: tuple[str, ...]) -> list[str]:
    found = set(command_credentials(command))
    return [
        REDACTED if item in found or item.partition(":")[2].strip() in found else without_credentials(item)
        for item in command
    ]


# Whole in memory, and without their credentials whenever they are written as JSON.
StoredUrl = Annotated[str, PlainSerializer(without_credentials, when_used="json")]
StoredCommand = Annotated[tuple[str, ...], PlainSerializer(_stored_command, when_used="json")]
