"""`show`: finds the trial that the user means, and prints it."""

import json
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from bakeoff.domain.grade import Grade
from bakeoff.domain.names import spelled_as
from bakeoff.domain.trial import TrialKey, Usage
from bakeoff.errors import InputError
from bakeoff.grading.criteria import explanation, is_met
from bakeoff.leaderboard.results import read_results
from bakeoff.reports.figures import dollars, points, seconds
from bakeoff.reports.tabular import print_rows
from bakeoff.reports.text import plain
from bakeoff.reports.trial.block_printing import blocks_markdown, print_blocks
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph
from bakeoff.reports.trial.record import TrialRecord, read_records
from bakeoff.reports.trial.trial_sections import trial_blocks, trial_figures
from bakeoff.store.reader import Run

_FOR_READING = Detail(prose=6000, code=2000, output=8, rows=40)
_NAMES_LISTED = 12
_OF_A_REQUEST = {"api", "asked", "model", "prompts", "tools", "left_out", "changed"}


def detail_for(format: str, *, full: bool) -> Detail:
    return Detail() if full or format == "json" else _FOR_READING


def find_records(run: Run, model: str, case: str | None, detail: Detail) -> list[TrialRecord]:
    """A model's trials, on one case or on all."""
    model = spelled_as(model, run.manifest.models)
    case = case and spelled_as(case, [entry.id for entry in run.manifest.cases])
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
            result.sure,
        )
        for result in results
    ]
    title = f"{results[0].model}, lowest score first"
    print_rows(("case", "repeat", "score", "cost_usd", "seconds", "note", "sure"), rows, format, title)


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
        Paragraph(trial_figures(result)),
    ]
    if len(repeats) > 1:
        scores = ", ".join(f"{each.result.repeat + 1}: {points(each.result.task)}" for each in repeats)
        blocks.append(Paragraph(f"Repeat {result.repeat + 1}; --repeat N shows another. Scores by repeat: {scores}."))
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
        **({"cost_by_model": record.cost_by_model} if record.requests else {}),
        "seconds": result.seconds,
        "prompt": record.case and [message.model_dump() for message in record.case.prompt],
        "steps": [
            {
                **step.model_dump(include={"text", "seconds", "usage"}),
                **(record.requests[index].model_dump(include=_OF_A_REQUEST) if index in record.requests else {}),
                "tool_calls": [
                    {**call.model_dump(exclude_none=True), "result": tool_results.get(call.id)}
                    for call in step.tool_calls
                ],
            }
            for index, step in sorted(record.steps.items())
        ],
        "user_turns": [turn.model_dump(exclude=set(TrialKey._fields)) for _, turn in sorted(record.user_turns.items())],
        "answer": trial and trial.answer.model_dump(),
        "stderr": trial and trial.stderr,
        "sure": result.sure,
        "grade": result.grade and _grade_as_json(result.grade, record),
        "criteria": list(_criteria_as_json(record)),
        "comparisons": [comparison.model_dump() for comparison in record.comparisons],
    }


def _grade_as_json(grade: Grade, record: TrialRecord) -> dict[str, Any]:
    scores = [
        {
            "read": "",
            "read_by": None,
            **score.model_dump(),
            "evidence": [each.model_dump() for each in record.evidence(score)],
        }
        for score in grade.scores
    ]
    totals = {"sure": grade.sure, "depth": grade.depth, "met": grade.met, "tag_scores": grade.tag_scores}
    totals["checks"] = [check.model_dump() for check in grade.checks]
    return grade.model_dump(exclude={"model", "case", "repeat"}) | totals | {"scores": scores}


def _criteria_as_json(record: TrialRecord) -> Iterator[dict[str, Any]]:
    """Each criterion, then each judged check. For a must-not, too, `met` means that it happened."""
    if record.case and record.grading:
        rubric, verdicts = record.case.rubric, record.grading.verdicts
        checks = [(check.criterion, None) for check in rubric.checks if check.criterion]
        for text, worth in [*((each.criterion, each.points) for each in rubric.criteria), *checks]:
            yield {
                "text": text,
                "points": worth,
                "met": is_met(text, verdicts),
                "explanation": explanation(text, verdicts),
            }
