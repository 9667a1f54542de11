"""Says what to do about YAML that can't be parsed, or that parses as something other than was meant."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

_PROSE_KEYS = ("prompt", "content", "criterion", "context", "system_prompt", "pattern")
_SQL_KEYS = ("sql", "expect")


def syntax_fault(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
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


def lost_text(key: str, scalar: Any, lines: Sequence[str]) -> str | None:
    """A warning if YAML may have swallowed part of the text that the parser's event `scalar` holds."""
    start, end = scalar.start_mark, scalar.end_mark
    if key in _PROSE_KEYS and not scalar.style and lines[end.line][end.column :].lstrip().startswith("#"):
        return f"YAML takes ` #` for a comment, so `{key}` ends with {scalar.value[-30:]!r}. Put the text in quotes."
    if key in _SQL_KEYS and scalar.style != "|" and end.line > start.line:
        written = [line for line in lines[start.line : end.line + (scalar.style != ">")] if line.strip()]
        if any("--" in line and f"{line.strip()}\n" not in scalar.value for line in written[:-1]):
            return f"YAML joins these lines, so a `--` comment hides the SQL after it. Write `{key}: |` instead."
    return None
