"""Inspect's logs, as .eval archives or JSON."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from bakeoff.datasets.decoding import reporting_file_errors
from bakeoff.errors import InputError
from bakeoff.loading.eval_logs.logged_trial import LoggedTrial, number, tags_of
from bakeoff.loading.json_stream import MAX_BYTES

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile  # Inspect compresses with Zstandard

_VERDICTS = {"C": 1, "P": 0.5, "I": 0, "N": 0, "YES": 1, "TRUE": 1, "NO": 0, "FALSE": 0}
_INPUT = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")


def archive_trials(path: Path, warnings: list[str]) -> Iterator[LoggedTrial]:
    try:
        with reporting_file_errors(path), zipfile.ZipFile(path) as archive:

            def read(name: str) -> Any:
                if archive.getinfo(name).file_size > MAX_BYTES:
                    raise InputError(f"{path}: {name} is larger than the limit of {MAX_BYTES // 10**6:,} MB.")
                return json.loads(archive.read(name))

            names = dict.fromkeys(archive.namelist())
            header = read("header.json" if "header.json" in names else "_journal/start.json")
            yield from _trials(path, header, (read(name) for name in names if name.startswith("samples/")), warnings)
    except (zipfile.BadZipFile, ZstdError) as error:
        raise InputError(f"{path} is not a whole Inspect log ({error}). Copy it again.") from None


def json_trials(path: Path, log: Any, warnings: list[str]) -> Iterator[LoggedTrial]:
    return _trials(path, log, log.get("samples") or (), warnings)


def _trials(path: Path, header: Any, samples: Iterable[Any], warnings: list[str]) -> Iterator[LoggedTrial]:
    about, plan = header["eval"], header.get("plan") or {}
    if (status := header.get("status", "started")) != "success":
        warnings.append(f"{path}: its status is {status!r}, so it may lack samples.")
    config = {**(about.get("model_generate_config") or {}), **(plan.get("config") or {})}
    model = about["model"] + (f"@{config['reasoning_effort']}" if config.get("reasoning_effort") else "")
    # How calls were sent does not change what is answered.
    settings = {key: value for key, value in config.items() if not key.endswith(("connections", "retries", "timeout"))}
    setup = json.dumps([plan.get("steps"), settings, about.get("model_args")], sort_keys=True)
    arguments = ", ".join(f"{key}={value}" for key, value in sorted((about.get("task_args") or {}).items()))
    suite = about["task"] + f"({arguments})" * bool(arguments)
    results = header.get("results") or {}
    scores = results.get("scores") or [{"scorer": each["name"]} for each in about.get("scorers") or ()]
    headline = results.get("headline") or (scores[0] if scores else {})
    scorer, key = headline.get("scorer"), headline.get("score", headline.get("name"))
    if len(scores) > 1:
        warnings.append(f"Inspect's task {about['task']} has several scores. The one that is read is {key or scorer}.")
    for sample in samples:
        yield LoggedTrial(
            f"{about['task_id']} {sample['id']} {sample['epoch']}",  # a retry keeps the task's id
            *(model, setup, suite, str(sample["id"]), ""),
            score=None if sample.get("error") and not sample.get("scores") else _score(path, sample, scorer, key),
            tags=tags_of(sample.get("metadata")),
            **_usage(sample, about["model"]),
        )


def _score(path: Path, sample: Any, scorer: str | None, key: str | None) -> float | None:
    scores = sample.get("scores") or {}
    value = (scores.get(scorer or next(iter(scores), "")) or {}).get("value")
    if isinstance(value, dict):
        value = value.get(key, next(iter(value.values()), None))
    if isinstance(value, str):
        with suppress(ValueError):
            value = _VERDICTS[value.upper()] if value.upper() in _VERDICTS else float(value)
    if isinstance(value, str | list):
        raise InputError(f"{path}: sample {sample['id']} has the score {value!r}, which is not a number, C, P or I.")
    return number(value)


def _usage(sample: Any, model: str) -> dict[str, Any]:
    """What the solver used. A sample's own totals also hold its scorers' calls and time."""
    events = sample.get("events") or []
    solving = list(takewhile(lambda event: event.get("type") not in ("scorers", "scorer"), events))
    calls = [event for event in solving if event["event"] == "model" and not event.get("error")]
    usages = [usage for call in calls if (usage := (call.get("output") or {}).get("usage"))]
    if not events and model in (sample.get("model_usage") or {}):
        usages = [sample["model_usage"][model]]
    seconds = events[len(solving)].get("working_start") if len(solving) < len(events) else sample.get("working_time")
    figures = {"steps": len(calls) or None, "seconds": number(seconds)}
    if any(call.get("cache") == "read" for call in calls):
        del figures["seconds"]  # Inspect's own cache answered
    if not usages:
        return figures
    costs = [usage.get("total_cost") for usage in usages]
    return figures | {
        "cost_usd": None if None in costs else sum(costs),
        "input_tokens": sum(usage.get(part) or 0 for usage in usages for part in _INPUT),
        "cached_tokens": sum(usage.get("input_tokens_cache_read") or 0 for usage in usages),
        "output_tokens": sum(usage.get("output_tokens") or 0 for usage in usages),
    }
