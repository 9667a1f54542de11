"""`show`: finds the trial that the user means, and prints it."""

import json
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from bakeoff.domain.trial import Usage
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.figures import dollars, points, seconds
from bakeoff.reports.tabular import print_rows
from bakeoff.reports.text import plain
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Line
from bakeoff.reports.trial.markdown import blocks_markdown
from bakeoff.reports.trial.parts import trial_blocks, trial_figures
from bakeoff.reports.trial.record import TrialRecord, read_records
from bakeoff.reports.trial.terminal import print_blocks
from bakeoff.store.run import Run

_FOR_READING = Detail(prose=6000, code=2000, output=8, rows=40)
_NAMES_LISTED = 12


def detail_for(format: str, *, full: bool) -> Detail:
    return Detail() if full or format == "json" else _FOR_READING


def find_records(run: Run, model: str, case: str | None, detail: Detail) -> list[TrialRecord]:
    """A model's trials, on one case or on all."""
    _check_name("model", model, run.manifest.models, run)
    if case is not None:
        _check_name("case", case, [entry.id for entry in run.manifest.cases], run)
    records = read_records(run, read_results(run), lambda key: key.model == model and case in (None, key.case), detail)
    if not records:
        why = run.manifest.halted.get(model)
        raise InputError(
            f"{model} has no trial{f' on {case}' if case else ''} in run {run.manifest.id}."
            + (f" {plain(why)}" if why else "")
        )
    return [records[key] for key in sorted(records)]


def print_trial(run: Run, repeats: Sequence[TrialRecord], repeat: int, format: str, detail: Detail) -> None:
    """`repeat` counts from 1, as people do."""
    by_number = {record.result.repeat + 1: record for record in repeats}
    if repeat not in by_number:
        raise InputError(f"This trial has no repeat {repeat}. Give --repeat one of: {', '.join(map(str, by_number))}.")
    record = by_number[repeat]
    if format == "json":
        print(json.dumps(_as_json(run, record), indent=2))
    elif format == "csv":
        print_rows(("step", "seconds", *Usage.model_fields, "tools"), _step_rows(record), format)
    else:
        blocks = [*_header(run, record, repeats), *trial_blocks(record, detail)]
        if format == "markdown":
            print(blocks_markdown(blocks))
        else:
            print_blocks(blocks)


def print_trial_list(records: Sequence[TrialRecord], format: str) -> None:
    results = sorted((record.result for record in records), key=lambda each: (each.task is not None, each.task))
    rounded = format in ("table", "markdown")
    rows = [
        (
            result.case,
            result.repeat + 1,
            points(result.task) if rounded else result.task,
            dollars(result.cost_usd) if rounded else result.cost_usd,
            seconds(result.seconds) if rounded else result.seconds,
            result.override or result.error or (result.grade.summary if result.grade else None),
        )
        for result in results
    ]
    title = f"{results[0].model}, lowest score first"
    print_rows(("case", "repeat", "score", "cost_usd", "seconds", "note"), rows, format, title)


def _check_name(noun: str, name: str, names: Sequence[str], run: Run) -> None:
    if name in names:
        return
    close = [each for each in names if name.casefold() in each.casefold()] or get_close_matches(name, names)
    listed = ", ".join(names[:_NAMES_LISTED]) + (", …" if len(names) > _NAMES_LISTED else "")
    hint = f"Did you mean {' or '.join(close[:3])}?" if close else f"Its {noun}s are: {listed}."
    raise InputError(f"Run {run.manifest.id} has no {noun} {name!r}. {hint}")


def _header(run: Run, record: TrialRecord, repeats: Sequence[TrialRecord]) -> list[Block]:
    result = record.result
    scripted = " (scripted)" if run.manifest.origin == "demo" else ""
    blocks: list[Block] = [
        Heading(f"{result.model}{scripted} on {result.case}", f"run {run.manifest.id}"),
        Line(trial_figures(result)),
    ]
    if len(repeats) > 1:
        scores = ", ".join(f"{each.result.repeat + 1}: {points(each.result.task)}" for each in repeats)
        blocks.append(Line(f"Repeat {result.repeat + 1}; --repeat N shows another. Scores by repeat: {scores}."))
    return blocks


def _step_rows(record: TrialRecord) -> list[tuple[object, ...]]:
    return [
        (
            index + 1,
            step.seconds,
            *step.usage.model_dump().values(),
            " ".join(call.name for call in step.tool_calls),
        )
        for index, step in sorted(record.steps.items())
    ]


def _as_json(run: Run, record: TrialRecord) -> dict[str, Any]:
    result, trial = record.result, record.trial
    tool_results = {
        call_id: {"content": each.content, "failed": each.failed, "seconds": each.seconds}
        for call_id, each in record.outputs.items()
    }
    return {
        "run": run.manifest.id,
        "model": result.model,
        "case": result.case,
        "repeat": result.repeat + 1,
        "score": result.task,
        "depth": result.depth,
        "override": result.override,
        "outcome": result.outcome,
        "error": result.error,
        "cost_usd": result.cost_usd,
        "seconds": result.seconds,
        "prompt": record.case and [message.model_dump() for message in record.case.prompt],
        "steps": [
            {
                **step.model_dump(include={"text", "seconds", "usage"}),
                "tool_calls": [
                    {**call.model_dump(exclude_none=True), "result": tool_results.get(call.id)}
                    for call in step.tool_calls
                ],
            }
            for _, step in sorted(record.steps.items())
        ],
        "answer": trial and trial.answer.model_dump(),
        "stderr": trial and trial.stderr,
        "grade": result.grade and result.grade.model_dump(exclude={"model", "case", "repeat"}),
        "criteria": [each._asdict() for each in record.explanations],
        "comparisons": [comparison.model_dump() for comparison in record.comparisons],
    }
