"""Prints lost points, answer statistics and judges. JSON and CSV hold plain numbers, unrounded."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bakeoff.leaderboard.judged.agreement import JudgeSummary
from bakeoff.leaderboard.judged.answers import AnswerStatistics, Loss
from bakeoff.reports.figures import UNKNOWN, dollars, percent, points
from bakeoff.reports.tabular import print_rows, print_sentences

_FOR_PROGRAMS = ("json", "csv")


class _Field(NamedTuple):
    key: str
    label: str
    value: Callable[[Any], Any]
    shown: Callable[[Any], object] = lambda value: value

    def cell(self, item: object) -> object:
        value = self.value(item)
        return UNKNOWN if value is None else self.shown(value)


def _print(fields: Sequence[_Field], items: Sequence[object], format: str, title: str) -> None:
    if format in _FOR_PROGRAMS:
        print_rows([field.key for field in fields], [[field.value(item) for field in fields] for item in items], format)
    else:
        rows = [[field.cell(item) for field in fields] for item in items]
        print_rows([field.label for field in fields], rows, format, title)


def _short_number(value: float) -> float:
    return round(value) if value == round(value) else round(value, 1)


def print_losses(losses: Sequence[Loss], format: str) -> None:
    fields = [
        _Field("model", "Model", lambda loss: loss.model),
        _Field("criterion", "Criterion", lambda loss: loss.criterion),
        _Field("points", "Points", lambda loss: loss.points, _short_number),
        _Field("lost", "Lost", lambda loss: loss.lost, _short_number),
        _Field("failed", "Failed", lambda loss: loss.failed),
        _Field("trials", "Of", lambda loss: loss.trials),
        _Field("example_case", "Example", lambda loss: min(loss.cases)),
    ]
    _print(fields, losses, format, "The criteria that lost the most points")
    if format not in _FOR_PROGRAMS:
        print("\n`bakeoff show MODEL CASE` gives the judge's explanations." if losses else "\nNo points were lost.")


def print_answer_statistics(statistics: Sequence[AnswerStatistics], format: str) -> None:
    def matching(pattern: str) -> _Field:
        return _Field(f"matching:{pattern}", pattern, lambda row: row.matching[pattern], percent)

    fields = [
        _Field("model", "Model", lambda row: row.model),
        _Field("answers", "Answers", lambda row: row.answers),
        _Field("mean_characters", "Mean chars", lambda row: row.mean_characters, round),
        _Field("median_characters", "Median", lambda row: row.median_characters, round),
        _Field("mean_words", "Mean words", lambda row: row.mean_words, round),
        _Field("cut_off", "Cut off", lambda row: row.cut_off, percent),
        *map(matching, statistics[0].matching),
    ]
    _print(fields, statistics, format, "Answers")


def print_judge_summaries(summaries: Sequence[JudgeSummary], format: str) -> None:
    """For a person, each judge is a column."""
    fields = _judge_fields(summaries, every=format in _FOR_PROGRAMS)
    if format in _FOR_PROGRAMS:
        _print(fields, summaries, format, "")
        return
    rows = [[field.label, *map(field.cell, summaries)] for field in fields]
    print_rows([str(cell) for cell in rows[0]], rows[1:], format, "Judges")
    print_sentences([_conclusion(summaries)], format)


def _judge_fields(summaries: Sequence[JudgeSummary], every: bool) -> list[_Field]:
    def task(model: str) -> _Field:
        return _Field(f"task:{model}", f"Task: {model}", lambda row: row.task[model], points)

    def measure(
        key: str, label: str, against: str, name: str, shown: Callable[[Any], object] = "{:.2f}".format
    ) -> _Field:
        return _Field(key, label, lambda row: getattr(getattr(row, against), name, None), shown)

    in_force = summaries[-1]
    fields = [
        _Field("judge", "Judge", lambda row: row.judge),
        _Field("default", "Default", lambda row: row.default),
        *map(task, in_force.task),
        _Field("verdicts", "Verdicts", lambda row: row.verdicts),
        _Field("missing", "Missing", lambda row: row.missing),
        _Field("replies", "Replies", lambda row: row.replies),
        _Field("unreadable", "Unreadable", lambda row: row.unreadable / row.replies if row.replies else None, percent),
        _Field("cost_usd", "Cost", lambda row: row.cost_usd, dollars),
    ]
    if every or len(summaries) > 1:
        fields += [
            measure("compared", f"Compared with {in_force.judge}", "with_judge_in_force", "compared", int),
            measure("agreement", "Agreement", "with_judge_in_force", "share", percent),
            measure("kappa", "Kappa", "with_judge_in_force", "kappa"),
        ]
    if in_force.with_labels:
        fields += [
            measure("labels", "Labels compared", "with_labels", "compared", int),
            measure("label_agreement", "Agreement with labels", "with_labels", "share", percent),
            measure("label_kappa", "Kappa with labels", "with_labels", "kappa"),
            measure("label_macro_f1", "Macro-F1 with labels", "with_labels", "macro_f1"),
        ]
    return fields


def _conclusion(summaries: Sequence[JudgeSummary]) -> str:
    if len(summaries) == 1:
        return "`bakeoff regrade --judge OTHER` adds a second judge to compare."
    if len({summary.default for summary in summaries}) > 1:
        defaults = ", ".join(f"{each.default or 'none'} under {each.judge}" for each in summaries)
        found = f"The default changes with the judge: {defaults}."
    elif summaries[0].default:
        found = f"The default is {summaries[0].default} under every judge."
    else:
        found = "No judge gives a default."
    missing = " Missing verdicts could change that." if any(each.missing for each in summaries) else ""
    return f"{found}{missing} The leaderboard uses {summaries[-1].judge}."
