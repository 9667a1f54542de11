"""Escapes text from users and models for a terminal, a spreadsheet or Markdown."""

import re

_ESCAPE_SEQUENCE = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
# Controls but tab and newline, the marks that reorder a line, and lone surrogates.
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_UNPRINTABLE = re.compile(f"{_ESCAPE_SEQUENCE}|{_CONTROL}")
# An underscore inside a word is no emphasis, and a lone dollar sign before a digit is no formula.
_MARKDOWN = re.compile(r"^#(?=#* )|^[-+](?= )|[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])|\$(?!\d)")
# What GitHub and GitLab act on however it is escaped: a mention, a reference to an issue, a URL or an address.
_AUTOLINKED = re.compile(
    r"((?:(?<![A-Za-z0-9])@[\w/-]+|[#!]\d+\b|(?<![A-Za-z0-9])GH-\d+|(?:(?:https?|ftp)://|www\.)[^\s`|\\<>()\[\]]*"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+)+)",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """The text without escape or control codes. Newlines and tabs stay."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def csv_cell(value: object) -> str:
    """None is blank, and text that a spreadsheet would run as a formula gains an apostrophe."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else plain(str(value))
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def markdown_cell(value: object) -> str:
    """One line that Markdown shows as it is, in a table or outside one. What would notify or link is put in code."""
    if value is None:
        return "–"
    parts = _AUTOLINKED.split(one_line(str(value)))
    return "".join(f"`{part}`" if place % 2 else _MARKDOWN.sub(r"\\\g<0>", part) for place, part in enumerate(parts))
