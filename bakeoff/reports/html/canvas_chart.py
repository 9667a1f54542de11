"""What to plot for a canvas. templates/chart.js draws it."""

from typing import NamedTuple

from bakeoff.reports.text import one_line
from bakeoff.reports.trial.blocks import TableBlock, figure_in

_MOST_PANELS = 3
_MOST_SERIES = 8  # the stylesheet has a colour for each


class ChartSeries(NamedTuple):
    name: str
    values: tuple[float | None, ...]  # one for each label; None is a gap
    wrong: tuple[int, ...]  # positions in values


class Panel(NamedTuple):
    title: str
    series: tuple[ChartSeries, ...]


class Chart(NamedTuple):
    """The script gets this as JSON, and reads the fields by position."""

    kind: str
    labels: tuple[str, ...]
    panels: tuple[Panel, ...]


def chart_of(table: TableBlock) -> Chart | None:
    """None if no chart was asked for, or the table has no figures to plot."""
    if table.chart == "table":
        return None
    measures = [column for column in sorted(table.numeric) if column]
    names = [column for column in range(len(table.columns)) if column not in measures]
    if not measures:
        return None
    firsts = list(dict.fromkeys(row[0] for row in table.rows))
    groups = list(dict.fromkeys(row[names[-1]] for row in table.rows))
    position = {(row[0], row[names[-1]]): number for number, row in enumerate(table.rows)}
    if len(names) == 2 and len(firsts) < len(table.rows) == len(position) and len(groups) <= _MOST_SERIES:
        # A long table, such as month, region, sales: a series for each region.
        rows = {group: [position.get((first, group)) for first in firsts] for group in groups}
        panels = [
            Panel(table.columns[column], tuple(_series(table, group, column, rows[group]) for group in groups))
            for column in measures[:_MOST_PANELS]
        ]
        return _chart(table, firsts, panels)
    series = [_series(table, table.columns[column], column, list(range(len(table.rows)))) for column in measures]
    # A count and an average don't share a scale, while the many columns of a pivot do.
    apart = len(series) <= _MOST_PANELS
    title = f"The first {_MOST_SERIES} of {len(series)} columns" if len(series) > _MOST_SERIES else ""
    one_each = [Panel(table.columns[column], (each,)) for column, each in zip(measures, series, strict=True)]
    panels = one_each if apart else [Panel(title, tuple(series[:_MOST_SERIES]))]
    labelled = names if len(firsts) < len(table.rows) else [0]
    return _chart(table, [" ".join(row[column] for column in labelled) for row in table.rows], panels)


def _chart(table: TableBlock, labels: list[str], panels: list[Panel]) -> Chart:
    titled = tuple(Panel(_label(panel.title, 60), panel.series) for panel in panels)
    return Chart(table.chart, tuple(_label(label, 16) for label in labels), titled)


def _series(table: TableBlock, name: str, column: int, rows: list[int | None]) -> ChartSeries:
    return ChartSeries(
        _label(name, 16),
        tuple(None if row is None else figure_in(table.rows[row][column]) for row in rows),
        tuple(position for position, row in enumerate(rows) if (row, column) in table.wrong),
    )


def _label(text: str, longest: int) -> str:
    """On one line, and cut in the middle, since long names tend to differ at their ends."""
    line = one_line(text)
    return line if len(line) <= longest else f"{line[: longest // 2 - 1]}…{line[-(longest // 2) :]}"
