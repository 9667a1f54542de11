"""The views that `bakeoff sql` offers. They are filled from the same results as the leaderboard, so the two agree."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from bakeoff.datasets.connection import OFFLINE
from bakeoff.datasets.query import Rows, run_query
from bakeoff.domain.trial import TrialKey, Usage
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.text import plain
from bakeoff.store.run import Run

Values = Iterator[tuple[object, ...]]


class View(NamedTuple):
    columns: str
    rows: Callable[[Run], Values]


def query_runs(runs: Sequence[Run], sql: str) -> Rows:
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
    )


def _runs(run: Run) -> Values:
    manifest, spend = run.manifest, run.spend()
    yield (
        manifest.created,
        manifest.origin,
        [task.name for task in manifest.tasks],
        manifest.models,
        len(manifest.cases),
        manifest.options.repeats,
        manifest.judge and manifest.judge.name,
        None if spend.unpriced_calls and not spend.total_usd else spend.total_usd,
        spend.judge_usd,
        manifest.harness and manifest.harness.fingerprint,
    )


def _trials(run: Run) -> Values:
    cases = {case.id: case for case in run.manifest.cases}
    stored = {trial.key: (trial.usage, trial.answer.text) for trial in run.trials()}
    for result in read_results(run):
        usage, answer = stored.get(result.key) or (Usage(cost_usd=result.cost_usd), None)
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
    for step in run.steps():
        calls = step.reply.tool_calls
        yield (
            *_key(step.key),
            step.index + 1,
            step.reply.seconds,
            *_usage(step.reply.usage),
            step.reply.text,
            [call.name for call in calls],
            [sql for call in calls if call.name == "query" and isinstance(sql := call.arguments.get("sql"), str)],
        )


def _grades(run: Run) -> Values:
    for result in read_results(run):
        if result.outcome is None:
            continue
        grade = result.grade
        tables = grade and grade.tables
        yield (
            *_key(result.key),
            result.task,
            result.depth,
            grade.task if grade else None,
            result.override,
            tables and tables.tier,
            tables and tables.zero,
            grade and grade.summary,
            grade and grade.judge,
            [check.name for check in grade.checks if check.passed is False] if grade else [],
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
    input_tokens BIGINT, cached_tokens BIGINT, output_tokens BIGINT, reasoning_tokens BIGINT"""
VIEWS = {
    "runs": View(
        """created TIMESTAMP, origin VARCHAR, tasks VARCHAR[], models VARCHAR[], cases INTEGER, repeats INTEGER,
        judge VARCHAR, spend_usd DOUBLE, judge_usd DOUBLE, harness VARCHAR""",
        _runs,
    ),
    "trials": View(
        f"""{_KEY}, task VARCHAR, tags VARCHAR[], score DOUBLE, depth DOUBLE, outcome VARCHAR, error VARCHAR,
        seconds DOUBLE, steps DOUBLE, {_USAGE}, answer VARCHAR""",
        _trials,
    ),
    "steps": View(
        f"{_KEY}, step INTEGER, seconds DOUBLE, {_USAGE}, text VARCHAR, tools VARCHAR[], queries VARCHAR[]", _steps
    ),
    "grades": View(
        f"""{_KEY}, score DOUBLE, depth DOUBLE, graded_score DOUBLE, override VARCHAR, tier VARCHAR, zero VARCHAR,
        summary VARCHAR, judge VARCHAR, failed_checks VARCHAR[]""",
        _grades,
    ),
    "verdicts": View(
        f"{_KEY}, judge VARCHAR, criterion VARCHAR, points DOUBLE, tags VARCHAR[], met BOOLEAN", _verdicts
    ),
}
