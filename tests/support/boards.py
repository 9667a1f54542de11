"""Leaderboards from results written in place, with no run behind them."""

import io

from rich.console import Console

from bakeoff.domain.candidate import ImportedSpec, ModelSpec
from bakeoff.domain.grade import Grade, Score
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import Manifest, Options, StoredCase
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.reports.leaderboard.columns import ExtraSections
from bakeoff.reports.leaderboard.terminal import print_leaderboard


def trials(model, scores, cost=0.01, seconds=1.0, repeat=0, **fields):
    """One result a case. A score of None is an unfinished trial; cost and seconds may be lists."""
    costs, times = (value if isinstance(value, list) else [value] * len(scores) for value in (cost, seconds))
    return [
        Result(model, f"c{n}", repeat, None, outcome=None, **fields)
        if score is None
        else Result(model, f"c{n}", repeat, score, costs[n], times[n], **fields)
        for n, score in enumerate(scores)
    ]


def graded(result, summary="", zero=None, bounds=None, missing_verdicts=0, tag_scores=None, checks=(), version=2):
    fields = {"depth": result.depth, "zero": zero, "tags": tag_scores or {}, "checks": checks, "sure": not bounds}
    scores = [Score(grader="tables", version=version, value=result.task, summary=summary, **fields)]
    fields = {"task": result.task, "summary": summary, "bounds": bounds, "missing_verdicts": missing_verdicts}
    return result._replace(grade=Grade(**result.key._asdict(), scores=scores, **fields))


def manifest_for(results, tags=None, models=None, origin="run", **fields):
    names = models or dict.fromkeys(result.model for result in results)
    return Manifest(
        id="20250101-120000",
        created="2025-01-01T12:00:00Z",
        bakeoff_version="0",
        origin=origin,
        options=Options(
            repeats=1 if origin == "import" else 1 + max((r.repeat for r in results), default=0), race="race" in fields
        ),
        candidates=[ImportedSpec(name=n) if origin == "import" else ModelSpec(name=n, model=n) for n in names],
        cases=[StoredCase(id=c, tags=(tags or {}).get(c, ())) for c in dict.fromkeys(r.case for r in results)],
        **fields,
    )


def board_of(*groups, manifest=None, spend=None, **policy):
    results = [result for group in groups for result in group]
    spend = spend or Spend(sum(result.cost_usd or 0 for result in results))
    return build_leaderboard(manifest_for(results, **manifest or {}), results, spend, Policy(**policy))


def rows(board):
    return {row.model: row for row in board.rows}


def printed(board, width=80, **view):
    console = Console(file=io.StringIO(), width=width, force_terminal=False)
    print_leaderboard(board, ExtraSections(**view), console)
    return console.file.getvalue()


def published(**policy):
    """The five trials of the HealthTasks bakeoff."""
    wrong = "April 2025: submissions stated 41, source 43"
    table = [
        ("grok-4.7", 0, 0.150, 26.4, 4, 0, 1700, wrong),
        ("grok-4.6", 100, 0.251, 75.0, 6, 0, 5800, "Monthly trend"),
        ("gpt-6-sol", 40, 0.231, 65.0, 4, 0, 4600, "Quarter totals only"),
        ("gpt-6-luna", 100, 0.009, 34.3, 6, 0, 3100, "Monthly trend"),
        ("gemini-3.8-flash", 100, 0.253, 61.6, 9, 30, 3700, "Monthly trend, with both splits"),
    ]
    results = [
        graded(Result(model, "trends", 0, *figures, output_tokens=tokens), summary)
        for model, *figures, tokens, summary in table
    ]
    return board_of(results, **policy)
