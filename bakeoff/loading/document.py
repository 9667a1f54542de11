"""Reads YAML or JSON into plain values that remember their lines.

Scalars stay text until the schema says what they are, so `no`, `1.10` and `007` mean what was typed.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import yaml
from pydantic import JsonValue

from bakeoff.datasets.decoding import TextFile
from bakeoff.errors import InputError

MAX_BYTES = 20_000_000
MAX_DEPTH = 32
# With every alias written out in full:
MAX_VALUES = 2_000_000
MAX_CHARACTERS = 100_000_000

YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

Location = Sequence[str | int]

_TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH} levels. Flatten it."
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_PROSE_KEYS = ("prompt", "content", "criterion", "context", "system_prompt", "pattern")
_SQL_KEYS = ("sql", "expect")
_JSON_ESCAPE = re.compile(r"\\\\|\\u(d[89ab]\w\w)\\u(d[c-f]\w\w)", re.IGNORECASE)


class Unquoted(str):
    """A scalar written without quotes, which may stand for a number or a boolean."""


class _Mapping(dict[str, Any]):
    lines: dict[str, int]


class _List(list[Any]):
    lines: dict[int, int]


@dataclass
class ParsedYaml:
    root: Any = None
    errors: list[tuple[int, str]] = field(default_factory=list)  # line and message
    warnings: list[tuple[int, str]] = field(default_factory=list)


def read_document(path: Path) -> ParsedYaml:
    """A file that can't be parsed to its end is refused."""
    refuse_larger(path, MAX_BYTES)
    file = TextFile(path)
    text = file.read()
    if text.lstrip().startswith("{"):
        text = _json_as_yaml(text)
    try:
        document = _ValueBuilder(path, text).build()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # the parser looks ahead, and can meet its own limit before ours
            raise InputError(f"{path}: {_TOO_DEEP}") from None
        raise InputError(_syntax_error(path, text, error)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise InputError(f"{path}:{line}: holds the control character U+{error.character:04X}. Remove it.") from None
    document.warnings += [(1, note) for note in file.notes]
    return document


def typed(value: Any) -> JsonValue:
    """Unquoted numbers and true or false become what they look like; `no`, `off` and dates stay text."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, Unquoted):
        if value.lower() in ("true", "false"):
            return value.lower() == "true"
        if re.fullmatch(r"[-+]?\d{1,40}", value):
            return int(value)
        if re.fullmatch(r"[-+]?(\d+\.\d*|\.?\d+)([eE][-+]?\d+)?", value) and math.isfinite(float(value)):
            return float(value)
    return None if value is None else str(value)


def refuse_larger(path: Path, limit: int) -> None:
    if path.is_file() and path.stat().st_size > limit:
        raise InputError(f"{path}: is over the limit of {limit // 1_000_000} MB. Split it into several files.")


def line_of(value: Any, location: Location, line: int = 1) -> int:
    """The line of the deepest part of `location` that the value has."""
    for part in location:
        if part in getattr(value, "lines", ()):
            line, value = value.lines[part], value[part]
    return line


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _json_as_yaml(text: str) -> str:
    """JSON is YAML but for tabs between tokens and surrogate pairs."""

    def joined(escape: re.Match[str]) -> str:
        return bytes.fromhex(escape[1] + escape[2]).decode("utf-16-be") if escape[1] else escape[0]

    return _JSON_ESCAPE.sub(joined, text.replace("\t", " "))


class _ValueBuilder:
    """Builds values from parser events, so that a limit is met before the memory is spent."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.document = path, ParsedYaml()
        self.events: Iterator[Any] = yaml.parse(text, Loader=YAML_LOADER)
        self.lines = [*text.splitlines(), ""]
        self.anchors: dict[str, tuple[Any, int, int, int]] = {}  # value, and its values, characters and depth
        self.values = self.characters = self.deepest = 0

    def build(self) -> ParsedYaml:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent) and (root := self._value(next(self.events), 0)) is not None:
                if self.document.root is not None:
                    self._refuse(event, "a second document starts here. Put it in a file of its own.")
                self.document.root = root
        return self.document

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                self._refuse(event, f"*{event.anchor} names no earlier &{event.anchor}. Quote text that starts with *.")
            value, values, characters, height = self.anchors[event.anchor]
            self._count(event, values, characters, depth + height)
            return value
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            self._refuse(event, f"the YAML tag {event.tag} is not supported. Remove it, or quote the text.")
        if not event.anchor:
            return self._content(event, depth)
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = depth
        value = self._content(event, depth)
        self.anchors[event.anchor] = value, self.values - values, self.characters - characters, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            self._count(event, 1, len(event.value), depth)
            if event.style or event.tag:
                return event.value
            return None if event.value in _NULLS else Unquoted(event.value)
        self._count(event, 1, 0, depth)
        return self._mapping(depth + 1) if isinstance(event, yaml.MappingStartEvent) else self._list(depth + 1)

    def _list(self, depth: int) -> _List:
        items = _List()
        items.lines = {}
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.lines[len(items)] = _line(event)
            items.append(self._value(event, depth))
        return items

    def _mapping(self, depth: int) -> _Mapping:
        mapping = _Mapping()
        mapping.lines = {}
        written: dict[str, int] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                self._refuse(event, "a key must be plain text. Quote text that starts with a bracket.")
            key, line = event.value, _line(event)
            value = self._value(first := next(self.events), depth)
            if value and isinstance(first, yaml.ScalarEvent) and (loss := _lost_text(key, first, self.lines)):
                self.document.warnings.append((line, loss))
            if key == "<<" and not event.style:
                self._merge(event, mapping, value)
            elif key in written:
                repeat = f"{key!r} is given twice (first on line {written[key]}). Keep one."
                self.document.errors.append((line, repeat))
            else:
                mapping[key], mapping.lines[key], written[key] = value, line, line
        return mapping

    def _merge(self, event: Any, mapping: _Mapping, merged: Any) -> None:
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, _Mapping):
                self._refuse(event, "`<<` merges mappings only. Point it at an anchor on a mapping.")
            for key in other:
                if key not in mapping:
                    mapping[key], mapping.lines[key] = other[key], other.lines[key]

    def _count(self, event: Any, values: int, characters: int, depth: int) -> None:
        self.values += values
        self.characters += characters
        if depth > self.deepest:
            self.deepest = depth
            if depth > MAX_DEPTH:
                self._refuse(event, _TOO_DEEP)
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            self._refuse(event, f"with its aliases written out, the file passes the limit of {limits}. Split it.")

    def _refuse(self, event: Any, message: str) -> NoReturn:
        raise InputError(f"{self.path}:{_line(event)}: {message}")


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    """Says where a file that can't be parsed goes wrong, and the likeliest fix."""
    if path.suffix.lower() == ".json":
        try:
            json.loads(text)
        except json.JSONDecodeError as fault:
            return f"{path}:{fault.lineno}: is not valid JSON ({fault.msg}). Mend it there; JSON has no comments."
    lines = text.splitlines() or [""]
    problem = error.problem or ""
    unclosed = "end of stream" in problem or "expected ':'" in problem or "expected ','" in problem
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    line = min(mark.line if mark else 0, len(lines) - 1)
    if pasted := [at for at in (max(line - 1, 0), line) if re.search(r"(^ *-?|:)\xa0", lines[at])]:
        line, fix = pasted[0], "This line holds a no-break space, as pasted text may; type a plain one."
    elif re.match(r" *\t", lines[line]):
        fix = "This line is indented with a tab; use spaces."
    elif lines[line].startswith("```"):
        fix = "Remove the lines of ``` around it."
    elif "escape" in problem or "hexdecimal" in problem:
        fix = "Put text that holds a backslash in single quotes."
    elif unclosed:
        fix = "Close the quote or bracket that opens here, and write each entry as `key: value`."
    else:
        fix = "Check the indentation, and quote text that holds `: ` or starts with a symbol."
    return f"{path}:{line + 1}: is not valid YAML ({problem}). {fix}"


def _lost_text(key: str, scalar: Any, lines: Sequence[str]) -> str | None:
    """A warning if YAML may have swallowed part of the text that the parser's event `scalar` holds."""
    start, end = scalar.start_mark, scalar.end_mark
    if key in _PROSE_KEYS and not scalar.style and lines[end.line][end.column :].lstrip().startswith("#"):
        return f"YAML takes ` #` for a comment, so `{key}` ends with {scalar.value[-30:]!r}. Put the text in quotes."
    if key in _SQL_KEYS and scalar.style != "|" and end.line > start.line:
        written = [line for line in lines[start.line : end.line + (scalar.style != ">")] if line.strip()]
        if any("--" in line and f"{line.strip()}\n" not in scalar.value for line in written[:-1]):
            return f"YAML joins these lines, so a `--` comment hides the SQL after it. Write `{key}: |` instead."
    return None
