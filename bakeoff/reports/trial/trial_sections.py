"""What a trial was asked, did and answered, as blocks."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bakeoff.domain.agent import AgentRequest
from bakeoff.domain.grade import TruthComparison
from bakeoff.domain.result import Result
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Reply, ToolCall, UserTurn
from bakeoff.leaderboard.scored_model import is_right
from bakeoff.reports.figures import dollars, points, seconds, tokens
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph, Quote, excerpt, table_of
from bakeoff.reports.trial.differences import comparison_blocks
from bakeoff.reports.trial.grade_section import grade_blocks
from bakeoff.reports.trial.record import ToolOutput, TrialRecord
from bakeoff.values.phrases import MISHAPS, counted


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
        if message.content or not message.calls:
            yield Quote(excerpt(message.content, max(detail.prose, 120)), "prose", label)
        for call in message.calls[: detail.lines] if detail.code else ():
            yield Quote(excerpt(call.arguments, detail.code), "code", call.name)
            yield Quote(excerpt(call.result, detail.code), "output", "result")


def step_blocks(record: TrialRecord, detail: Detail) -> Iterator[Block]:
    if record.steps or record.user_turns:
        yield Heading("Steps")
    if len(record.cost_by_model) > 1:
        yield Paragraph(
            f"Cost by model: {', '.join(f'{name} {_cost(usd)}' for name, usd in record.cost_by_model.items())}."
        )
    answer = record.trial.answer.text.strip() if record.trial else ""
    turns = deque(turn for _, turn in sorted(record.user_turns.items()))
    spoken = {turn.text for turn in turns}
    last_reply = ""
    for index in sorted(record.steps)[: detail.lines]:
        step, request = record.steps[index], record.requests.get(index)
        while turns and turns[0].next_step <= index:
            yield from _user_turn(turns.popleft(), last_reply, detail)
        last_reply, talk_goes_on = step.text, any(turn.text for turn in turns)
        called = f"{request.model} · " if request and len(record.cost_by_model) > 1 else ""
        yield Heading(f"Step {index + 1}", called + _step_figures(step, detail), minor=True)
        if request:
            yield from _request(request, record.case, spoken, detail)
        # An agent may go on after a reply with no tool call, and may answer in other words.
        is_answer = step.text.strip() == answer if request or record.user_turns else True
        if not step.tool_calls and record.result.outcome and is_answer and (answer or not request) and not talk_goes_on:
            yield Paragraph("Its final reply.")
        elif step.text.strip() and detail.prose:
            yield Quote(excerpt(step.text, detail.prose), "prose", "reply" if request else "")
        for call in step.tool_calls[: detail.lines] if detail.code else ():
            yield from _call(call, record.outputs.get(call.id), detail)
    if len(record.steps) > detail.lines:
        yield Paragraph(f"And {counted(len(record.steps) - detail.lines, 'more step')}.")
    else:
        for turn in list(turns)[: detail.lines]:
            yield from _user_turn(turn, last_reply, detail)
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
        yield Heading("Answer")
    if record.trial.mishap and not is_right(record.result.task or 0):
        yield Paragraph(f"The answer was {MISHAPS[record.trial.mishap]}.")
    elif record.trial.cut_off:
        yield Paragraph("The answer was cut off by the token limit.")
    if text:
        yield Quote(excerpt(text, detail.prose), "prose")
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


def _request(request: AgentRequest, case: Case | None, spoken: set[str], detail: Detail) -> Iterator[Block]:
    if request.api == "embeddings":
        yield Paragraph("Embeddings.")
    for name, how in request.adjustments:
        yield Paragraph(f"The model does not take the agent's {name}, so this was sent {how}.")
    for message in request.prompts[: detail.lines] if detail.prose and detail.output else ():
        if not (case and message in case.prompt) and message.content not in spoken:
            yield Quote(excerpt(message.content, detail.prose), "prose", f"from the agent · {message.role}")


def _user_turn(turn: UserTurn, last_reply: str, detail: Detail) -> Iterator[Block]:
    if detail.prose and turn.text and turn.said.strip() != last_reply.strip():  # an agent's or a pipeline's own words
        yield Quote(excerpt(turn.said, detail.prose), "prose", "to the user")
    yield Heading("The user", f"simulated · {_cost(turn.usage.cost_usd)}" if turn.usage else "", minor=True)
    if detail.prose and turn.text:
        yield Quote(excerpt(turn.text, detail.prose), "prose")
    if turn.last:
        yield Paragraph("The user ended the conversation.")


def _call(call: ToolCall, result: ToolOutput | None, detail: Detail) -> Iterator[Block]:
    yield Quote(excerpt(_arguments(call, failed=result is None or result.failed), detail.code), "code", call.name)
    if result is None:
        yield Paragraph("The trial ended before a model was shown this call's result.")
    elif result.failed:
        yield Quote(excerpt(result.content, detail.code), "error", f"error · {seconds(result.seconds)}")
    elif detail.output and (rows := result.rows):
        caption = " · ".join(filter(None, ["result", seconds(result.seconds), counted(rows.total, "row"), rows.note]))
        table = table_of(caption, rows.columns, rows.first, detail._replace(rows=detail.output))
        yield replace(table, rows_left_out=rows.total - len(table.rows), minor=True)
    elif detail.output:
        yield Quote(excerpt(result.content, detail.output_length), "output", f"result · {seconds(result.seconds)}")


def _arguments(call: ToolCall, failed: bool) -> str:
    if call.raw_arguments is not None:
        return call.raw_arguments
    if call.name == "query" and isinstance(sql := call.arguments.get("sql"), str):
        return sql
    if call.name == "attach_canvas" and not failed:
        return f"{call.arguments.get('title') or 'Canvas'} (shown with the answer)"
    return json.dumps(call.arguments, ensure_ascii=False)
