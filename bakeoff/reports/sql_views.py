"""The views that `bakeoff sql` offers. They are filled from the same results as the leaderboard, so the two agree."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from bakeoff.datasets.connection import OFFLINE
from bakeoff.datasets.query_result import QueryResult, run_query
from bakeoff.domain.result import Result
from bakeoff.domain.trial import TrialKey, Usage
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.text import plain
from bakeoff.store.logs import IMPORTED_TOKENS
from bakeoff.store.reader import Run

Values = Iterator[tuple[object, ...]]


class SqlView(NamedTuple):
    columns: str
    rows: Callable[[Run], Values]


def query_runs(runs: Sequence[Run], sql: str) -> QueryResult:
    # Steps are most of a run's bytes, so a view is made only if the query names it. SHOW TABLES names none.
    named = [name for name in VIEWS if name in sql.casefold()] or list(VIEWS)
    with TemporaryDirectory(prefix="bakeoff-sql-") as scratch:
        database = Path(scratch, "runs.duckdb")
        with duckdb.connect(database, config=OFFLINE) as connection:
            for name in named:
                rows = ((run.manifest.id, *row) for run in runs for row in VIEWS[name].rows(run))
                _load(connection, name, rows, Path(scratch, "rows.jsonl"))
        try:
            return run_query(database, sql)
        except InputError as error:
            hint = f"The views are {', '.join(VIEWS)}; DESCRIBE trials lists one's columns."
            raise InputError(f"{plain(str(error))}\n{hint}") from None  # DuckDB may quote a model's text


def _load(connection: duckdb.DuckDBPyConnection, name: str, rows: Iterable[tuple[object, ...]], file: Path) -> None:
    """Through a file, since DuckDB reads one a hundred times as fast as it takes rows from Python."""
    columns = dict(column.split() for column in f"run VARCHAR, {VIEWS[name].columns}".split(","))
    with file.open("w", encoding="utf-8") as lines:
        longest = max((lines.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n") for row in rows), default=0)
    connection.execute(
        f"CREATE TABLE {name} AS FROM read_json(?, format = 'newline_delimited', columns = ?, maximum_object_size = ?)",
        [str(file), columns, max(longest, 2**24)],
    )


def _key(key: TrialKey) -> tuple[object, ...]:
    return key.model, key.case, key.repeat + 1


def _usage(usage: Usage) -> tuple[object, ...]:
    return (
        usage.cost_usd,
        usage.cost_source,
        usage.input_tokens,
        usage.cached_tokens,
        usage.output_tokens,
        usage.reasoning_tokens,
        usage.served_model,
        usage.substitute,
    )


def _imported_usage(result: Result) -> Usage:
    return Usage(**{name: getattr(result, name) for name in ("cost_usd", *IMPORTED_TOKENS)})


def _runs(run: Run) -> Values:
    manifest, spend = run.manifest, run.spend()
    yield (
        manifest.created,
        manifest.origin,
        [task.name for task in manifest.tasks],
        manifest.models,
        len(manifest.cases),
        manifest.options.repeats,
        manifest.reader,
        None if spend.unpriced_calls and not spend.total_usd else spend.total_usd,
        spend.judge_usd,
        manifest.harness and manifest.harness.fingerprint,
    )


def _trials(run: Run) -> Values:
    cases = {case.id: case for case in run.manifest.cases}
    stored = {trial.key: (trial.usage, trial.answer.text) for trial in run.trials()}
    for result in read_results(run):
        usage, answer = stored.get(result.key) or (_imported_usage(result), None)
        yield (
            *_key(result.key),
            cases[result.case].task or None,
            cases[result.case].tags,
            result.task,
            None if result.task is None else result.depth,
            result.outcome,
            result.error,
            result.seconds,
            result.steps,
            *_usage(usage),
            answer,
        )


def _steps(run: Run) -> Values:
    results = {(result.key, result.step, result.call_id): result.content for result in run.tool_results()}
    for step in run.steps():
        calls, request = step.reply.tool_calls, step.request
        yield (
            *_key(step.key),
            step.index + 1,
            step.reply.seconds,
            *_usage(step.reply.usage),
            step.reply.text,
            [call.name for call in calls],
            [sql for call in calls if call.name == "query" and isinstance(sql := call.arguments.get("sql"), str)],
            [call.raw_arguments or json.dumps(call.arguments, ensure_ascii=False) for call in calls],
            [results.pop((step.key, step.index, call.id), None) for call in calls],
            request.model if request else step.model,
            [message.content for message in request.prompts] if request else [],
        )


def _user_turns(run: Run) -> Values:
    counts = {trial.key: trial.user_turns for trial in run.trials() if trial.outcome}
    for turn in {(turn.key, turn.index): turn for turn in run.user_turns()}.values():
        if turn.index < counts.get(turn.key, turn.index + 1):
            yield (*_key(turn.key), turn.index + 1, turn.said, turn.text, turn.usage and turn.usage.cost_usd)


def _grades(run: Run) -> Values:
    for result in read_results(run):
        if result.outcome is None:
            continue
        grade = result.grade
        yield (
            *_key(result.key),
            result.task,
            result.depth,
            grade.task if grade else None,
            result.override,
            grade and grade.tier,
            grade and grade.zero,
            grade and grade.summary,
            grade and grade.judge,
            [check.name for check in grade.checks if check.passed is False] if grade else [],
            result.sure,
            next((score.read for score in grade.scores if score.read), None) if grade else None,
            next((score.read_by for score in grade.scores if score.read_by), None) if grade else None,
        )


def _verdicts(run: Run) -> Values:
    cases = run.cases()
    for judge in dict.fromkeys(spec.name for spec in run.manifest.judges):
        for result in read_results(run, judge):
            verdicts = result.grade.met if result.grade else ()
            for criterion, met in zip(cases[result.case].rubric.criteria, verdicts, strict=False):
                yield (*_key(result.key), judge, criterion.criterion, criterion.points, criterion.tags, met)


# `case` is a reserved word in SQL.
_KEY = "model VARCHAR, case_id VARCHAR, repeat INTEGER"
_USAGE = """cost_usd DOUBLE, cost_source VARCHAR,
    input_tokens BIGINT, cached_tokens BIGINT, output_tokens BIGINT, reasoning_tokens BIGINT,
    served_model VARCHAR, substitute VARCHAR"""
VIEWS = {
    "runs": SqlView(
        """created TIMESTAMP, origin VARCHAR, tasks VARCHAR[], models VARCHAR[], cases INTEGER, repeats INTEGER,
        judge VARCHAR, spend_usd DOUBLE, judge_usd DOUBLE, harness VARCHAR""",
        _runs,
    ),
    "trials": SqlView(
        f"""{_KEY}, task VARCHAR, tags VARCHAR[], score DOUBLE, depth DOUBLE, outcome VARCHAR, error VARCHAR,
        seconds DOUBLE, steps DOUBLE, {_USAGE}, answer VARCHAR""",
        _trials,
    ),
    "steps": SqlView(
        f"""{_KEY}, step INTEGER, seconds DOUBLE, {_USAGE}, text VARCHAR, tools VARCHAR[], queries VARCHAR[],
        arguments VARCHAR[], results VARCHAR[], called VARCHAR, prompts VARCHAR[]""",
        _steps,
    ),
    "user_turns": SqlView(f"{_KEY}, turn INTEGER, said VARCHAR, text VARCHAR, cost_usd DOUBLE", _user_turns),
    "grades": SqlView(
        f"""{_KEY}, score DOUBLE, depth DOUBLE, graded_score DOUBLE, override VARCHAR, tier VARCHAR, zero VARCHAR,
        summary VARCHAR, judge VARCHAR, failed_checks VARCHAR[], sure BOOLEAN, read_as VARCHAR, read_by VARCHAR""",
        _grades,
    ),
    "verdicts": SqlView(
        f"{_KEY}, judge VARCHAR, criterion VARCHAR, points DOUBLE, tags VARCHAR[], met BOOLEAN", _verdicts
    ),
}
