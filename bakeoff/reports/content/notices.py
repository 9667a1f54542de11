"""The warnings under a report's decision: overrides, failed checks, missing trials, unknown costs and so on."""

from collections.abc import Iterator, Sequence

from bakeoff.domain.leaderboard import Leaderboard, Row
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.reports.content.grid import blocking_failures
from bakeoff.reports.figures import points, points_range
from bakeoff.store.reader import Run
from bakeoff.values.phrases import counted, excerpt, listed

Notices = Iterator[tuple[str, str]]


def notices(run: Run, board: Leaderboard, results: Sequence[Result]) -> Notices:
    manifest = run.manifest
    rows = sorted(board.rows, key=lambda row: row.model != board.default)  # the default is named first
    if manifest.origin == "demo":
        yield "Scripted", "These are scripted stand-ins, and say nothing of any real model."
    if manifest.origin == "import":
        yield "Imported", "Another tool ran these trials. Its scores and costs are taken as they stand, unchecked."
    yield from _overrides(run, board, results)
    yield from _blocking_checks(results)
    yield from _coverage(manifest, board, rows, results)
    yield from _unknown_costs(rows)
    if unsure := [row for row in rows if row.unsure and row.task_range]:
        ranges = listed([f"{row.model} could score {points_range(row.task_range)}" for row in unsure[:3]])
        more = f", and {counted(len(unsure) - 3, 'other model')} could move too" if unsure[3:] else ""
        guesses = sum(row.unsure for row in unsure)
        yield "Unsure grades", f"The score of {counted(guesses, 'trial')} is a guess: {ranges}{more}."
    if substituted := [row for row in rows if row.substitutes]:
        shares = [
            f"{row.model} ({listed(list(row.substitutes))}, in {sum(row.substitutes.values()):,} of {row.trials:,})"
            for row in substituted
        ]
        yield "Substituted", f"Another model answered trials of {listed(shares)}."


def _overrides(run: Run, board: Leaderboard, results: Sequence[Result]) -> Notices:
    overridden = [result for result in results if result.override is not None]
    if not overridden:
        return
    as_graded = run.imported() if board.origin == "import" else map(_as_graded, results)
    without = build_leaderboard(run.manifest, list(as_graded), run.spend(), board.policy).default
    first = min(overridden, key=lambda result: result.model not in (board.default, without))
    what = (
        f"A user set the score of {counted(len(overridden), 'trial')}{', such as' if overridden[1:] else ':'} "
        f"{first.model} on {first.case} to {points(first.task)} (“{excerpt(first.override or '', 80)}”)."
    )
    if without == board.default:
        yield "Overridden", f"{what} That does not change the default."
    else:
        instead = f"the default would be {without}" if without else "there would be no default"
        yield "An override changed the default", f"{what} As graded, {instead}."


def _as_graded(result: Result) -> Result:
    return result._replace(task=result.grade.task if result.grade else None, override=None)


def _blocking_checks(results: Sequence[Result]) -> Notices:
    failed: dict[str, dict[str, None]] = {}
    for result in results:
        for check in blocking_failures(result):
            failed.setdefault(check, {})[result.model] = None
    if failed:
        each = [f"{listed(list(models))} failed “{excerpt(check, 80)}”" for check, models in failed.items()]
        more = f", with {counted(len(each) - 3, 'more check')}" if each[3:] else ""
        yield "Blocking check failed", f"{'; '.join(each[:3])}{more}. Whatever its score, such a model is ruled out."


def _coverage(manifest: Manifest, board: Leaderboard, rows: Sequence[Row], results: Sequence[Result]) -> Notices:
    planned = len(manifest.cases) * manifest.options.repeats
    if not board.complete:
        scored = {row.model: 0 for row in rows if row.status == "incomplete"}
        recorded = scored.copy()
        for result in (result for result in results if result.model in scored):
            scored[result.model] += result.task is not None
            recorded[result.model] += 1
        due = recorded if board.origin == "import" else dict.fromkeys(scored, planned)
        short = [f"{model} ({count:,} of {due[model]:,})" for model, count in scored.items() if count < due[model]]
        who = f" Not all trials are scored for {listed(short)}." if short else ""
        yield "Incomplete", f"Trials with no score are left out, never counted as 0.{who}"
    if manifest.race and any(row.trials < planned for row in rows):
        ran = f"{rows[0].cases:,} of {counted(len(manifest.cases), 'case')}"
        if manifest.options.repeats > 1:
            ran += f" ({rows[0].trials:,} of {planned:,} trials)"
        why = "To save money, trials that were unlikely to change the default were not run"
        default = f"{board.default} ran {ran}. " if board.default else ""
        yield "Raced", f"{default}{why}, so the models' figures may cover different cases."


def _unknown_costs(rows: Sequence[Row]) -> Notices:
    unpriced = [row.model for row in rows if row.trials and row.cost_usd is None]
    in_part = [
        f"{row.model} ({row.priced_trials:,} of {row.trials:,})"
        for row in rows
        if row.cost_usd is not None and row.priced_trials < row.trials
    ]
    who = "any model" if len(unpriced) == len(rows) > 1 else listed(unpriced) if unpriced else ""
    sentences = [f"No cost is known for {who}. An unknown cost never wins on price."] if who else []
    sentences += [f"Only some trials are priced for {listed(in_part)}."] if in_part else []
    if sentences:
        yield "Unknown cost", " ".join(sentences)
