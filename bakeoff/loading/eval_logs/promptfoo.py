"""promptfoo's results, as `promptfoo eval -o` writes them in JSON or JSONL."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from bakeoff.domain.base import digest
from bakeoff.loading.eval_logs.logged_trial import LoggedTrial, number, tags_of

_ERROR = 2  # a failureReason: the provider failed, where 1 is a failed assertion
_LONGEST_NAME = 60


def trials(records: Sequence[Any]) -> Iterator[LoggedTrial]:
    rows = [row for each in records for row in ([each] if "promptIdx" in each else each["results"]["results"])]
    rows.sort(key=lambda row: (row["testIdx"], row["promptIdx"]))
    several_prompts = len({row["prompt"]["label"] for row in rows}) > 1
    columns: dict[str, dict[int, int]] = defaultdict(dict)  # one provider may be listed twice, with other settings
    for row in rows:
        model = row["provider"].get("label") or row["provider"]["id"]
        model += f" ({_short(row['prompt']['label'])})" * several_prompts
        column = columns[model].setdefault(row["promptIdx"], len(columns[model]))
        test = row["testCase"]
        variables = {key: value for key, value in sorted((test.get("vars") or {}).items()) if not key.startswith("__")}
        name = test.get("description") or " ".join(f"{key}={value}" for key, value in variables.items())
        failed = row.get("failureReason") == _ERROR or (row.get("error") and not row.get("gradingResult"))
        yield LoggedTrial(
            row.get("id") or digest(row),
            *(model, f"{row['prompt']['label']} {column}", "", _short(name or "test")),
            content=json.dumps([name, variables, test.get("assert")], sort_keys=True),
            score=None if failed else number(row["score"]),
            tags=tags_of(test.get("metadata")),
            **_usage(row),
        )


def _short(text: str) -> str:
    text = " ".join(text.replace(",", " ").split())
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 8]}…{digest(text)[:6]}"


def _usage(row: Any) -> dict[str, Any]:
    """The reply's own figures, without those of model-graded assertions."""
    response = row.get("response") or {}
    usage = response.get("tokenUsage") or {}
    milliseconds = None if response.get("cached") else number(row.get("latencyMs"))
    return {
        "cost_usd": number(row.get("cost")) or None,  # it writes 0 for a model that it has no price for
        "seconds": milliseconds and milliseconds / 1000,
        "input_tokens": usage.get("prompt") or None,
        "cached_tokens": (usage.get("completionDetails") or {}).get("cacheReadInputTokens"),
        "output_tokens": usage.get("completion") if usage.get("prompt") else None,
    }
