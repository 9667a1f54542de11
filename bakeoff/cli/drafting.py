"""Commands that write cases and check them: draft and review."""

import json
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli import options, run_options
from bakeoff.cli.options import RUNS, Format, split_commas
from bakeoff.cli.output import INCOMPLETE, shown_path, warn

if TYPE_CHECKING:
    from bakeoff.drafting.review import Review
    from bakeoff.drafting.review_items import Item
    from bakeoff.store.reader import Run


def draft(
    models: Annotated[list[str], typer.Option("--models", metavar="A,B", help="Two or more, which check each other.")],
    task: Annotated[
        str | None, typer.Argument(metavar="TASK", help="The task to add to. Default: tasks/, else task.yaml.")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, metavar="N", help="How many cases. Default: those that lack a truth, or else 50 new ones."
        ),
    ] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own questions: lines of text, or a table's column.")
    ] = None,
    base_url: run_options.BaseUrl = None,
    config: options.Config = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="Cap on the draft's total spend.")] = None,
    concurrency: run_options.Concurrency = None,
    max_steps: run_options.MaxSteps = 20,
    timeout: run_options.Timeout = 600,
    query_timeout: run_options.QueryTimeout = 10,
) -> None:
    """Write cases with models, and keep the truths that they agree on."""
    from bakeoff.cli.progress import run_with_progress
    from bakeoff.drafting.draft_run import DRAFTS, DraftRequest, start_draft
    from bakeoff.runner.request import RunContext, checked_options

    options = checked_options(
        concurrency=concurrency,
        budget=budget,
        max_steps=max_steps,
        timeout=timeout,
        query_timeout=query_timeout,
        base_url=base_url,
    )
    request = DraftRequest(task, split_commas(models), runs_dir, options, count, questions)
    run = run_with_progress(
        lambda progress: start_draft(request, RunContext(progress, config, base_url=base_url)), runs_dir / DRAFTS
    )
    conclude_draft(run, format)


def conclude_draft(run: "Run", format: Format) -> None:
    from bakeoff.drafting.draft_results import save_drafts
    from bakeoff.reports.figures import dollars
    from bakeoff.reports.tabular import print_rows, print_sentences
    from bakeoff.values.phrases import counted, excerpt, listed

    summary = save_drafts(run)
    if format == Format.json:
        print(summary.model_dump_json(indent=2, ensure_ascii=True))
    elif summary.cases or format == Format.csv:
        rows = [(case.prompt, f"Waits. {case.waiting}" if case.waiting else "Agreed") for case in summary.cases]
        print_rows(("Question", "Truth"), rows, format)
    lines = []
    if files := list(dict.fromkeys(shown_path(case.file) for case in summary.cases)):
        lines.append(f"The models agreed on {summary.accepted} of {counted(len(summary.cases), 'case')}.")
        lines[0] += f" All are in {listed(files)}."
    unpriced = f", and {counted(summary.unpriced_calls, 'call')} of unknown cost" if summary.unpriced_calls else ""
    lines.append(f"Spent {dollars(summary.spend_usd)}{unpriced}.")
    if summary.waiting:
        lines.append(f"To settle the other {summary.waiting}: bakeoff review {shlex.quote(shown_path(summary.task))}")
    if not (summary.complete or summary.unsolved):
        lines.append("No case was drafted. Try other models, or give your own questions with --questions FILE.")
    elif not summary.complete:
        lines += [f"{model} did not finish: {excerpt(why)}." for model, why in summary.stopped.items()]
        budget = "" if run.manifest.options.budget is None else " --budget USD"
        left = counted(summary.unsolved, "question")
        lines.append(f"To go on with the {left} left: bakeoff resume {shlex.quote(summary.draft)}{budget}")
    if format.is_for_programs:
        warn("\n".join(lines))
    else:
        print_sentences(lines, format)
    if not summary.complete:
        raise typer.Exit(INCOMPLETE)


def review(
    target: Annotated[
        str | None,
        typer.Argument(metavar="RUN", help="A run, or a task for its drafts alone. Default: the latest, and tasks/."),
    ] = None,
    decide: Annotated[
        list[str] | None, typer.Option(metavar="ID=CHOICE", help="Settle an item without prompts. May be repeated.")
    ] = None,
    runs_dir: options.RunsDir = RUNS,
    format: options.FormatOption = Format.table,
) -> None:
    """Walk through disputed drafts, suspect truths and unsure grades."""
    from bakeoff.cli.progress import Progress
    from bakeoff.cli.review_walk import walk
    from bakeoff.drafting.review import Review, decision_for
    from bakeoff.runner.request import RunContext

    with ExitStack() as opened:
        session = Review(target, runs_dir, RunContext(Progress()), opened)
        opened.callback(session.regrade_if_stale)
        if format == Format.table and not decide and sys.stdin.isatty() and sys.stdout.isatty():
            walk(session)
            return
        items = _all_items(session)
        if decide:
            for item, choice in [decision_for(text, items) for text in decide]:
                warn(f"{item.id}: {session.decide(item, choice).confirmation}")
            items = _all_items(session)
        _print(session, items, format)


def _all_items(session: "Review") -> list["Item"]:
    session.regrade_if_stale()
    return [*session.drafts(), *session.truths(), *session.grades()]


def _print(session: "Review", items: list["Item"], format: Format) -> None:
    from bakeoff.cli.review_walk import NOTHING_TO_REVIEW
    from bakeoff.reports.tabular import print_rows, print_sentences

    if format == Format.json:
        listed = [item.model_dump(mode="json") for item in items]
        print(json.dumps({"run": session.run and session.run.manifest.id, "items": listed}, indent=2))
    elif items or format == Format.csv:
        rows = [(item.id, item.prompt, item.why, ", ".join(item.choices)) for item in items]
        print_rows(("id", "prompt", "why", "choices"), rows, format)
        if format != Format.csv:
            print_sentences(["Run this in a terminal to walk through them, or add --decide ID=CHOICE."], format)
    else:
        print(NOTHING_TO_REVIEW)
