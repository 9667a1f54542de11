"""Finds the logs in a file or folder, and names their models and cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from bakeoff.datasets.decoding import reporting_file_errors
from bakeoff.domain.base import digest
from bakeoff.domain.names import nfc
from bakeoff.domain.result import Result
from bakeoff.errors import InputError
from bakeoff.loading.eval_logs import inspect_ai, promptfoo
from bakeoff.loading.eval_logs.logged_trial import LoggedTrial
from bakeoff.loading.json_stream import json_records
from bakeoff.loading.results_file import ResultsFile

_MARKS = re.compile(rb'"eval":\s*\{|"promptIdx":|"results":\s*\{\s*"version"')
_SNIFFED_BYTES = 1_000_000
_MAX_TAG_VALUES = 20


def is_log(path: Path) -> bool:
    if path.suffix.lower() not in (".json", ".jsonl"):
        return path.suffix.lower() == ".eval"
    with reporting_file_errors(path), path.open("rb") as file:
        return bool(_MARKS.search(file.read(_SNIFFED_BYTES)))


def read_logs(path: Path, max_score: float | None) -> ResultsFile:
    """Both tools score from 0 to 1, unless `max_score` says otherwise."""
    files = sorted(file for file in path.rglob("*") if file.is_file() and is_log(file)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no log of Inspect's (.eval, .json) or promptfoo's (.json, .jsonl). Name a file.")
    warnings: list[str] = []
    most = max_score or 1
    # Inspect's names begin with the time, so a retry's samples replace those of the attempt before it.
    trials = list({trial.id: trial for file in files for trial in _trials(file, most, warnings)}.values())
    if all(trial.score is None for trial in trials):
        raise InputError(f"{path} has no scored samples. Score the run, with its samples logged, and import it again.")
    several_suites = len({trial.suite for trial in trials}) > 1
    contents = _distinct(((trial.suite, trial.case), trial.content) for trial in trials)
    setups = _distinct(((trial.suite, trial.model), trial.setup) for trial in trials)
    for model in dict.fromkeys(model for (_, model), ways in setups.items() if len(ways) > 1):
        warnings.append(
            f"{model} was run with several prompts or settings. Each is a row, numbered in the logs' order."
        )
    results, tags = [], {}
    repeats: Counter[tuple[str, str]] = Counter()
    for trial in trials:
        ways = setups[trial.suite, trial.model]
        model = nfc(trial.model + f" #{ways[trial.setup] + 1}" * (len(ways) > 1))
        twin = f" {digest(trial.content)[:6]}" * (len(contents[trial.suite, trial.case]) > 1)
        case = nfc(f"{trial.suite}/" * bool(several_suites and trial.suite) + trial.case + twin)
        tags[case] = (*[f"task:{trial.suite}"] * bool(several_suites and trial.suite), *trial.tags)
        results.append(
            Result(
                *(model, case, repeats[model, case]),
                task=trial.score and round(100 * trial.score / most, 12),
                cost_usd=trial.cost_usd,
                seconds=trial.seconds,
                steps=trial.steps,
                input_tokens=trial.input_tokens,
                cached_tokens=trial.cached_tokens,
                output_tokens=trial.output_tokens,
            )
        )
        repeats[model, case] += 1
    return ResultsFile(results, _categories(tags), list(dict.fromkeys(warnings)))


def _trials(file: Path, most: float, warnings: list[str]) -> Iterator[LoggedTrial]:
    try:
        if file.suffix.lower() == ".eval":
            trials = inspect_ai.archive_trials(file, warnings)
        elif "eval" in (records := list(json_records(file, warnings)))[0]:
            trials = inspect_ai.json_trials(file, records[0], warnings)
        else:
            trials = promptfoo.trials(records)
        for trial in trials:
            if trial.score and not 0 <= trial.score <= most:
                fix = "Give full marks with --max-score." if trial.score > 0 else "Scores can't be below 0."
                raise InputError(f"{file}: {trial.case} has the score {trial.score:g}, outside 0–{most:g}. {fix}")
            yield trial
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{file} is not laid out as Inspect's or promptfoo's logs are ({type(error).__name__}: {error}). "
            "Export it again, or make a table of model, case and score."
        ) from None


def _distinct(pairs: Iterable[tuple[tuple[str, str], str]]) -> dict[tuple[str, str], dict[str, int]]:
    """Each key's different values, numbered in order."""
    found: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for key, value in pairs:
        found[key].setdefault(value, len(found[key]))
    return found


def _categories(tags: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Metadata with a value for nearly every case, such as an id, makes no breakdown."""
    values = Counter(tag.partition(":")[0] for tag in {tag for each in tags.values() for tag in each})
    kept = {key for key, count in values.items() if count <= _MAX_TAG_VALUES or key == "task"}
    return {case: tuple(tag for tag in each if tag.partition(":")[0] in kept) for case, each in tags.items()}
