"""Prints a Comparison in the four formats."""

from collections.abc import Iterator

from bakeoff.leaderboard.comparison import Change, Comparison
from bakeoff.reports.figures import points
from bakeoff.reports.tabular import print_csv, print_rows, print_sentences
from bakeoff.values.phrases import counted, listed

_SHOWN = ("Model", "Cases", "Old", "New", "Change", "95% interval", "Cost", "Seconds")
_CASES_NAMED = 12


def print_comparison(comparison: Comparison, format: str) -> None:
    if format == "json":
        print(comparison.model_dump_json(indent=2, ensure_ascii=True))
    elif format == "csv":
        print_csv([_record(row) for row in comparison.rows])
    else:
        runs = f"Run {comparison.new}" if comparison.old == comparison.new else f"{comparison.old} → {comparison.new}"
        print_rows(_SHOWN, [_cells(row) for row in comparison.rows], format, runs)
        print_sentences([_verdict(row) for row in comparison.rows], format)
        print_sentences([line for row in comparison.rows for line in _cases(row)], format)
        print_sentences(
            [*(comparison.differences or ["No difference in set-up is on record."]), *comparison.limits], format
        )


def _name(row: Change) -> str:
    return row.model if row.model == row.old_model else f"{row.old_model} → {row.model}"


def _record(row: Change) -> dict[str, object]:
    record: dict[str, object] = {}
    for name, value in row:
        if name == "task_change_ci":
            record["task_change_low"], record["task_change_high"] = value or (None, None)
        else:
            record[name] = "; ".join(value) if isinstance(value, tuple) else value
    return record


def _cells(row: Change) -> list[object]:
    interval = " to ".join(map(_signed, row.task_change_ci)) if row.task_change_ci else None
    scores = (points(row.old_task), points(row.new_task), _signed(row.task_change), interval)
    ratios = (None if ratio is None else f"×{float(f'{ratio:.3g}'):g}" for ratio in (row.cost_ratio, row.seconds_ratio))
    return [_name(row), row.cases, *scores, *ratios]


def _signed(change: float) -> str:
    size = points(abs(change))
    return size if size == "0" else f"{'+' if change > 0 else '−'}{size}"


def _verdict(row: Change) -> str:
    size = counted(abs(row.task_change), "point")
    if row.task_change_ci is None:
        return f"{_name(row)}: one trial can't tell a change from noise."
    if row.regression:
        return f"{_name(row)}: worse by {size}, which is more than noise."
    if row.task_change_ci[0] > 0:
        return f"{_name(row)}: better by {size}, which is more than noise."
    return f"{_name(row)}: no change that can be told from noise."


def _cases(row: Change) -> Iterator[str]:
    for way, cases in (("worse", row.worse_cases), ("better", row.better_cases)):
        if cases:
            yield f"{_name(row)}: {way} on {counted(len(cases), 'case')}: {listed(cases, _CASES_NAMED)}."
