"""A canvas as its chart: what to plot, and its drawing."""

import math
from typing import NamedTuple

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from bakeoff.reports.html.svg import COLOURS, SERIES, inline_svg, label_text, themed_figure
from bakeoff.reports.trial.blocks import Table, figure_in

_MOST_PANELS = 3
_WIDTH, _PANEL_HEIGHT, _LABELS_HEIGHT = 600, 125, 62
_MOST_LABELS = 18


class Series(NamedTuple):
    name: str
    values: tuple[float | None, ...]  # one for each label; None is a gap
    wrong: tuple[int, ...]  # positions in values


class Panel(NamedTuple):
    title: str
    series: tuple[Series, ...]


class Chart(NamedTuple):
    """As JSON it is also what templates/chart.js draws, which reads the fields by position."""

    kind: str
    labels: tuple[str, ...]
    panels: tuple[Panel, ...]


def chart_of(table: Table) -> Chart | None:
    """None where the table is its own best picture."""
    if table.chart == "table":
        return None
    measures = [column for column in sorted(table.numeric) if column]
    names = [column for column in range(len(table.columns)) if column not in measures]
    if not measures:
        return None
    firsts = list(dict.fromkeys(row[0] for row in table.rows))
    groups = list(dict.fromkeys(row[names[-1]] for row in table.rows))
    position = {(row[0], row[names[-1]]): number for number, row in enumerate(table.rows)}
    if len(names) == 2 and len(firsts) < len(table.rows) == len(position) and len(groups) <= len(SERIES):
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
    title = f"The first {len(SERIES)} of {len(series)} columns" if len(series) > len(SERIES) else ""
    one_each = [Panel(table.columns[column], (each,)) for column, each in zip(measures, series, strict=True)]
    panels = one_each if apart else [Panel(title, tuple(series[: len(SERIES)]))]
    labelled = names if len(firsts) < len(table.rows) else [0]
    return _chart(table, [" ".join(row[column] for column in labelled) for row in table.rows], panels)


def draw_chart(chart: Chart) -> Markup:
    height = _PANEL_HEIGHT * max(len(chart.panels), 2) + _LABELS_HEIGHT
    with themed_figure(_WIDTH, height) as figure:
        legend = len(chart.panels[0].series) > 1
        right, top, bottom = 0.78 if legend else 0.98, 1 - 26 / height, _LABELS_HEIGHT / height
        grid = figure.add_gridspec(len(chart.panels), left=0.12, right=right, top=top, bottom=bottom, hspace=0.45)
        for number, panel in enumerate(chart.panels):
            axes = figure.add_subplot(grid[number])
            _draw_panel(axes, chart, panel)
            if legend and not number:
                # Given by hand, since matplotlib would drop a name that starts with an underscore.
                handles = [*axes.containers] if chart.kind == "bar" else axes.lines[: len(panel.series)]
                names = [each.name for each in panel.series]
                axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), fontsize=10, handlelength=1)
        shown = range(0, len(chart.labels), math.ceil(len(chart.labels) / _MOST_LABELS))
        axes.set_xticks(shown, [chart.labels[position] for position in shown])
        if len(shown) * max(map(len, chart.labels)) > 60:
            for label in axes.get_xticklabels():
                label.set(rotation=30, ha="right", rotation_mode="anchor")
        return inline_svg(figure, f"A {chart.kind} chart of the table below")


def _chart(table: Table, labels: list[str], panels: list[Panel]) -> Chart:
    titled = tuple(Panel(label_text(panel.title, 60), panel.series) for panel in panels)
    return Chart(table.chart, tuple(label_text(label, 16) for label in labels), titled)


def _series(table: Table, name: str, column: int, rows: list[int | None]) -> Series:
    return Series(
        label_text(name, 16),
        tuple(None if row is None else figure_in(table.rows[row][column]) for row in rows),
        tuple(position for position, row in enumerate(rows) if (row, column) in table.wrong),
    )


def _draw_panel(axes: Axes, chart: Chart, panel: Panel) -> None:
    width = 0.75 / len(panel.series)
    wrong = []
    for number, series in enumerate(panel.series):
        shift = (number - (len(panel.series) - 1) / 2) * width if chart.kind == "bar" else 0
        across = [position + shift for position in range(len(chart.labels))]
        up = [math.nan if value is None else value for value in series.values]
        if chart.kind == "bar":
            axes.bar(across, up, width, color=COLOURS[SERIES[number]])
        else:
            axes.plot(across, up, "o-", color=COLOURS[SERIES[number]], markersize=4, linewidth=1.8)
        wrong += [(across[position], up[position]) for position in series.wrong]
    if wrong:
        axes.plot(*zip(*wrong, strict=True), "X", color=COLOURS["bad"], markersize=11, markeredgecolor=COLOURS["card"])
    axes.set_title(panel.title, loc="left", fontsize=11, y=1)
    axes.set_xlim(-0.6, len(chart.labels) - 0.4)
    axes.set_xticks([])
    axes.margins(y=0.12)
    axes.grid(False, axis="x")
    axes.locator_params(axis="y", nbins=4)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.tick_params(labelsize=10)
