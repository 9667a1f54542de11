"""Task score against cost or seconds: a log scale, intervals, the frontier, and a label for each model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogLocator, MaxNLocator
from rich.cells import cell_len

from bakeoff.reports.html.labels import Box, Place, Point, place_labels
from bakeoff.reports.html.svg import COLOURS, FONT_SIZE, inline_svg, label_text, themed_figure
from bakeoff.reports.story.tradeoffs import Position, Tradeoff

_MARGINS = Box(left=48, bottom=46, right=8, top=8)
_LEADER_FROM = 15  # pixels between a point and its label
_TONES = {"default": "accent", "extra-depth": "depth", "neither": "muted"}


class Scatter(NamedTuple):
    svg: Markup
    numbered: bool  # the names did not fit, so points carry their ranks


class _LogAxis(NamedTuple):
    low: float
    high: float
    zero: float | None  # a log scale has no 0, so what is free stands in a slot left of the scale

    def at(self, value: float) -> float:
        return self.zero if self.zero and not value else min(max(value, self.low), self.high)


def draw_scatter(tradeoff: Tradeoff, width: int, height: int) -> Scatter:
    positions = sorted(tradeoff.positions, key=lambda each: (each.row.recommend == "neither", each.row.rank))
    with themed_figure(width, height) as figure:
        inner = (width - _MARGINS.left - _MARGINS.right, height - _MARGINS.bottom - _MARGINS.top)
        axes = figure.add_axes((_MARGINS.left / width, _MARGINS.bottom / height, inner[0] / width, inner[1] / height))
        axis = _draw_axes(axes, tradeoff, ticks=width // 75)
        lines = _draw_frontier(axes, axis, tradeoff.frontier)
        for position in positions:
            lines += _draw_point(axes, axis, position)
        points = [_pixels(axes, axis.at(each.value), each.task) for each in positions]
        names = [label_text(each.row.model, 34) for each in positions]
        numbered = not _draw_labels(axes, positions, points, names, lines)
        if numbered:
            _draw_labels(axes, positions, points, [str(each.row.rank) for each in positions], lines)
        return Scatter(inline_svg(figure, f"{tradeoff.title}. {tradeoff.summary}"), numbered)


def _draw_axes(axes: Axes, tradeoff: Tradeoff, ticks: int) -> _LogAxis:
    values = [each.value for each in tradeoff.positions if each.value > 0]
    ends = [end for each in tradeoff.positions for end in each.interval or () if end > 0]
    least, most = min(values, default=1), max(values, default=1)
    # An interval that is far wider than the field runs off the chart rather than squeezing it.
    least, most = max(min([least, *ends]), least / 3), min(max([most, *ends]), most * 3)
    room = max((most / least) ** 0.08, 1.25)
    free = len(values) < len(tradeoff.positions)
    axis = _LogAxis(least / room, most * room, least / room**2.6 if free else None)
    axes.set_xscale("log")
    axes.minorticks_off()
    marks = {tick: tradeoff.tick(tick) for tick in _log_ticks(axis, ticks)} if values else {}
    if axis.zero:
        marks[axis.zero] = tradeoff.tick(0)
        axes.axvline(axis.zero * room**0.8, color=COLOURS["muted"], linewidth=0.8, linestyle=(0, (1, 4)))
    axes.set_xticks(list(marks), list(marks.values()))
    axes.set_xlim(axis.zero / room**0.8 if axis.zero else axis.low, axis.high)
    axes.set_xlabel(f"{tradeoff.axis_name}, log scale", labelpad=8)

    scores = [score for each in tradeoff.positions for score in (each.task, *(each.row.task_ci or ()))]
    bottom, top = min(scores), max(scores)
    pad = max(top - bottom, 30) * 0.11
    score_ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(max(bottom - pad, 0), min(top + pad, 100))
    axes.set_yticks([tick for tick in score_ticks if 0 <= tick <= 100])
    axes.set_ylabel("Task score", labelpad=2)
    axes.set_ylim(bottom - pad, top + pad)
    return axis


def _log_ticks(axis: _LogAxis, most: int) -> list[float]:
    """The finest round values that leave room for their labels."""
    decades = math.log10(axis.high / axis.low)
    choices = [((1, 1.5, 2, 3, 4, 5, 7), 0.097), ((1, 2, 3, 5), 0.17), ((1, 2, 5), 0.3), ((1, 3), 0.47)]
    multiples = next((multiples for multiples, gap in choices if decades / gap <= most * 1.3), (1,))
    ticks = LogLocator(subs=multiples, numticks=99).tick_values(axis.low, axis.high)
    within = [float(tick) for tick in ticks if axis.low * 1.03 <= tick <= axis.high / 1.06]
    return within[:: math.ceil(decades / most)]


def _draw_frontier(axes: Axes, axis: _LogAxis, frontier: Sequence[Position]) -> list[Box]:
    if not frontier:
        return []
    across = [*(axis.at(each.value) for each in frontier), axis.high]
    up = [*(each.task for each in frontier), frontier[-1].task]
    axes.step(across, up, where="post", color=COLOURS["accent"], linewidth=1.4, linestyle=(0, (4, 3)), alpha=0.75)
    return [_span(axes, (across[step], up[step]), (across[step + 1], up[step])) for step in range(len(frontier))]


def _draw_point(axes: Axes, axis: _LogAxis, position: Position) -> list[Box]:
    row, x, y = position.row, axis.at(position.value), position.task
    colour = COLOURS[_TONES[row.recommend]]
    bars = [((x, row.task_ci[0]), (x, row.task_ci[1]))] if row.task_ci else []
    if position.interval and position.value:
        low, high = (min(max(end, axis.low), axis.high) for end in position.interval)
        bars.append(((low, y), (high, y)))
    for start, end in bars:
        axes.plot(*zip(start, end, strict=True), color=colour, linewidth=2.4, alpha=0.25)
    fill = colour if row.status == "complete" else COLOURS["card"]
    size = 10 if row.recommend == "default" else 7
    axes.plot(x, y, "o", color=colour, markerfacecolor=fill, markersize=size, markeredgewidth=1.5, zorder=size)
    return [_span(axes, start, end) for start, end in bars]


def _draw_labels(
    axes: Axes, positions: Sequence[Position], points: Sequence[Point], names: Sequence[str], lines: Sequence[Box]
) -> bool:
    bold = [each.row.recommend == "default" for each in positions]
    sizes = [(_width(name, heavy) + 4, FONT_SIZE + 5.0) for name, heavy in zip(names, bold, strict=True)]
    places = place_labels(points, sizes, lines, Box(*axes.bbox.extents))
    if places is None:
        return False
    for position, point, name, heavy, place in zip(positions, points, names, bold, places, strict=True):
        colour = COLOURS["ink" if position.row.recommend == "neither" else _TONES[position.row.recommend]]
        x, align = _text_start(place)
        y = (place.box.bottom + place.box.top) / 2
        weight = "bold" if heavy else "normal"
        axes.text(x, y, name, transform=None, ha=align, va="center_baseline", color=colour, weight=weight, zorder=20)
        if math.dist(point, place.anchor) > _LEADER_FROM:
            leader = axes.transData.inverted().transform([point, place.anchor])
            axes.plot(*leader.T, color=COLOURS["muted"], linewidth=0.6)
    return True


def _text_start(place: Place) -> tuple[float, str]:
    """The page's font is narrower than the box, so the text is held to the side that faces its point."""
    x, box = place.anchor[0], place.box
    third = (box.right - box.left) / 3
    if x < box.left + third:
        return box.left + 2, "left"
    return (box.right - 2, "right") if x > box.right - third else ((box.left + box.right) / 2, "center")


def _width(text: str, bold: bool) -> float:
    font = FontProperties(weight="bold" if bold else "normal")
    measured = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
    return max(float(measured), cell_len(text) * FONT_SIZE / 2)  # the font has no wide scripts to measure


def _pixels(axes: Axes, x: float, y: float) -> Point:
    across, up = axes.transData.transform((x, y))
    return float(across), float(up)


def _span(axes: Axes, start: Point, end: Point) -> Box:
    return Box(*_pixels(axes, *start), *_pixels(axes, *end))
