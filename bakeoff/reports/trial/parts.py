"""What a trial was asked, did and answered, as blocks."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bakeoff.domain.grade import TruthComparison
from bakeoff.domain.result import Result
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Reply, ToolCall
from bakeoff.leaderboard.phrases import counted
from bakeoff.reports.figures import dollars, points, seconds, tokens
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Line, Quote, shortened, table_of
from bakeoff.reports.trial.comparison import comparison_blocks
from bakeoff.reports.trial.grade import grade_blocks
from bakeoff.reports.trial.record import Output, TrialRecord


def trial_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    """In the order that things happened, so that the grade is what stays on a terminal's screen."""
    if record.case:
        yield Heading("Prompt")
        yield from prompt_blocks(record.case, detail)
    yield from step_blocks(record, detail)
    yield from answer_blocks(record, record.comparisons, detail)
    yield from comparison_blocks(record, detail)
    yield from grade_blocks(record, detail)


def trial_figures(result: Result) -> str:
    figures = [
        "no score" if result.task is None else f"task {points(result.task)}",
        f"depth {result.depth:g}" if result.depth else "",
        _cost(result.cost_usd) if result.outcome or result.cost_usd is not None else "",
        "" if result.seconds is None else seconds(result.seconds),
        "" if result.steps is None else counted(result.steps, "step"),
    ]
    return " · ".join(filter(None, figures))


def prompt_blocks(case: Case, detail: Detail) -> Iterator[Block]:
    for message in case.prompt[-detail.lines :]:
        label = message.role if len(case.prompt) > 1 else ""
        yield Quote(shortened(message.content, max(detail.prose, 120)), "prose", label)


def step_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    if record.steps:
        yield Heading("Steps")
    for index in sorted(record.steps)[: detail.lines]:
        step = record.steps[index]
        yield Heading(f"Step {index + 1}", _step_figures(step, detail), minor=True)
        if not step.tool_calls and record.result.outcome:
            yield Line("Its final reply.")
        elif step.text.strip() and detail.prose:
            yield Quote(shortened(step.text, detail.prose), "prose")
        for call in step.tool_calls[: detail.lines] if detail.code else ():
            yield from _call(call, record.outputs.get(call.id), detail)
    if len(record.steps) > detail.lines:
        yield Line(f"And {counted(len(record.steps) - detail.lines, 'more step')}.")
    if record.trial and record.trial.stderr.strip() and detail.code:
        yield Heading("Standard error")
        # What went wrong is at the end of it.
        tail = record.trial.stderr[-detail.code :]
        yield Quote(tail if tail == record.trial.stderr else f"[…] {tail}", "code")


def answer_blocks(record: TrialRecord, comparisons: Sequence[TruthComparison], detail: Detail) -> Iterator[Block]:
    if record.trial is None:
        return
    answer = record.trial.answer
    text = answer.text.strip() if detail.prose else ""
    canvases = answer.canvases[: detail.lines] if detail.rows else ()
    if text or canvases:
        yield Heading("Answer", "cut off by the token limit" if record.trial.cut_off else "")
    if text:
        yield Quote(shortened(text, detail.prose), "prose")
    wrong = [cell for comparison in comparisons for cell in comparison.wrong_canvas_cells]
    for position, canvas in enumerate(canvases):
        replaced = any(later.title == canvas.title for later in answer.canvases[position + 1 :])
        caption = f"{canvas.title or 'Canvas'}{' (attached again below)' * replaced}"
        table = table_of(caption, canvas.columns, canvas.rows, detail)
        marked = frozenset((cell.row, cell.column) for cell in wrong if cell.canvas == position)
        yield replace(table, wrong=marked, chart=canvas.chart)


def _cost(cost_usd: float | None) -> str:
    return "cost unknown" if cost_usd is None else dollars(cost_usd)


def _step_figures(step: Reply, detail: Detail) -> str:
    usage = step.usage
    figures = [seconds(step.seconds), _cost(usage.cost_usd)]
    if detail.output:
        cached = f" ({tokens(usage.cached_tokens)} cached)" if usage.cached_tokens else ""
        reasoning = f" ({tokens(usage.reasoning_tokens)} reasoning)" if usage.reasoning_tokens else ""
        figures += [f"{tokens(usage.input_tokens)} in{cached}", f"{tokens(usage.output_tokens)} out{reasoning}"]
    return " · ".join(figures)


def _call(call: ToolCall, result: Output | None, detail: Detail) -> Iterator[Block]:
    yield Quote(shortened(_arguments(call, failed=result is None or result.failed), detail.code), "code", call.name)
    if result is None:
        yield Line("The trial ended before this call had a result.")
    elif result.failed:
        yield Quote(shortened(result.content, detail.code), "error", f"error · {seconds(result.seconds)}")
    elif detail.output and (rows := result.rows):
        caption = " · ".join(filter(None, ["result", seconds(result.seconds), counted(rows.total, "row"), rows.note]))
        table = table_of(caption, rows.columns, rows.first, detail._replace(rows=detail.output))
        yield replace(table, rows_left_out=rows.total - len(table.rows), minor=True)
    elif detail.output:
        yield Quote(shortened(result.content, detail.output_length), "output", f"result · {seconds(result.seconds)}")


def _arguments(call: ToolCall, failed: bool) -> str:
    if call.raw_arguments is not None:
        return call.raw_arguments
    if call.name == "query" and isinstance(sql := call.arguments.get("sql"), str):
        return sql
    if call.name == "attach_canvas" and not failed:
        return f"{call.arguments.get('title') or 'Canvas'} (shown with the answer)"
    return json.dumps(call.arguments, ensure_ascii=False)
