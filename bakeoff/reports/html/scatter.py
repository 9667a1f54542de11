"""Lays out task score against cost or seconds, in pixels, for templates/scatter.html.j2 to draw."""

import math
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from rich.cells import cell_len

from bakeoff.reports.content.tradeoffs import ModelPoint, Tradeoff
from bakeoff.reports.html.point_labels import Box, Point, place_discs, place_names
from bakeoff.reports.text import one_line

_MARGINS = Box(left=44, top=8, right=8, bottom=44)
_NAME_HEIGHT = 16


class PointLabel(NamedTuple):
    text: str
    at: Point
    anchor: str  # SVG's text-anchor


class Marker(NamedTuple):
    position: ModelPoint
    point: Point
    bars: list[Box]  # its intervals
    name: PointLabel | None = None
    disc: Point | None = None  # where its rank stands, on a chart whose names don't fit


class Scatter(NamedTuple):
    size: tuple[int, int]
    frame: Box
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, int]]
    gap: float | None  # x of the break between $0 and the log scale
    frontier: list[Box]  # its horizontal segments
    marks: list[Marker]

    @property
    def numbered(self) -> bool:
        return self.marks[0].disc is not None


class _Scale(NamedTuple):
    low: float
    high: float
    start: float  # pixels
    end: float

    def at(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)


def lay_out(tradeoff: Tradeoff, size: tuple[int, int], prominent: Collection[str | None]) -> Scatter:
    """The `prominent` models have their labels placed first, and keep their interval bars on a numbered chart."""
    positions = sorted(tradeoff.positions, key=lambda each: (each.row.model not in prominent, each.row.rank))
    charts = [_unlabelled(tradeoff, positions, size, spare) for spare in (0, size[0] // 5)]
    models = [one_line(each.row.model) for each in positions]
    tries = product((models, _without_providers(models)), charts)
    named = (chart._replace(marks=marks) for names, chart in tries if (marks := _named(chart, names)))
    return next(named, None) or charts[0]._replace(marks=_numbered(charts[0], prominent))


def _unlabelled(tradeoff: Tradeoff, positions: Sequence[ModelPoint], size: tuple[int, int], spare: int) -> Scatter:
    """`spare` pixels are left empty on the right, for names."""
    frame = Box(_MARGINS.left, _MARGINS.top, size[0] - _MARGINS.right, size[1] - _MARGINS.bottom)
    # A log scale has no 0, so what is free stands in a slot to its left.
    slot = 56 * any(each.value <= 0 for each in positions)
    across, up = _log_scale(positions, frame.left + slot, frame.right - spare), _score_scale(positions, frame)

    def x_of(value: float) -> float:
        return across.at(math.log10(value)) if value > 0 else frame.left + slot / 2

    def mark_of(position: ModelPoint) -> Marker:
        x, y, scores = x_of(position.value), up.at(position.task), position.row.task_ci
        bars = [Box(x, up.at(scores[1]), x, up.at(scores[0]))] if scores else []
        if position.interval and position.value:
            low, high = position.interval
            bars.append(Box(x_of(low) if low > 0 else across.start, y, x_of(high), y))
        return Marker(position, (x, y), bars)

    corners = [(x_of(each.value), up.at(each.task)) for each in tradeoff.frontier]
    ends = [*(x for x, _ in corners[1:]), frame.right]
    steps = [Box(x, y, end, y) for (x, y), end in zip(corners, ends, strict=False)]
    ticks = _log_ticks(across, (size[0] - spare) // 80) if any(each.value > 0 for each in positions) else []
    score_step = next(step for step in (5, 10, 20, 50) if (up.high - up.low) / step <= 7 or step == 50)
    return Scatter(
        size,
        frame,
        [(x_of(tick), tradeoff.tick(tick)) for tick in [0.0] * bool(slot) + ticks],
        [(up.at(score), score) for score in range(0, 101, score_step) if up.low <= score <= up.high],
        across.start if slot else None,
        steps,
        [mark_of(position) for position in positions],
    )


def _log_scale(positions: Sequence[ModelPoint], start: float, end: float) -> _Scale:
    values = [each.value for each in positions if each.value > 0]
    ends = [end for each in positions for end in each.interval or () if end > 0]
    least, most = min(values, default=1), max(values, default=1)
    # An interval that is far wider than the field runs off the chart rather than squeezing it.
    low, high = math.log10(max(min([least, *ends]), least / 3)), math.log10(min(max([most, *ends]), most * 3))
    room = max((high - low) * 0.08, 0.1)
    return _Scale(low - room, high + room, start, end)


def _score_scale(positions: Sequence[ModelPoint], frame: Box) -> _Scale:
    scores = [score for each in positions for score in (each.task, *(each.row.task_ci or ()))]
    room = max(max(scores) - min(scores), 30) * 0.11
    return _Scale(min(scores) - room, max(scores) + room, frame.bottom, frame.top)


def _log_ticks(scale: _Scale, most: int) -> list[float]:
    """The finest round values that leave room for their labels."""
    decades = scale.high - scale.low
    choices = [((1, 1.5, 2, 3, 4, 5, 7), 0.097), ((1, 2, 3, 5), 0.17), ((1, 2, 5), 0.3), ((1, 3), 0.47)]
    multiples = next((multiples for multiples, gap in choices if decades / gap <= most * 1.3), (1,))
    powers = range(math.floor(scale.low), math.ceil(scale.high))
    ticks = [float(f"{multiple}e{power}") for power in powers for multiple in multiples]
    within = [tick for tick in ticks if scale.start + 12 <= scale.at(math.log10(tick)) <= scale.end - 12]
    return within[:: math.ceil(decades / most)]


def _named(chart: Scatter, names: Sequence[str]) -> list[Marker] | None:
    marks, frame = chart.marks, chart.frame
    lines = [*chart.frontier, *(bar for mark in marks for bar in mark.bars)]
    boxes = place_names([mark.point for mark in marks], [(_width(name), _NAME_HEIGHT) for name in names], lines, frame)
    if boxes is None:
        return None
    return [
        mark._replace(name=_name(name, box, mark.point)) for mark, name, box in zip(marks, names, boxes, strict=True)
    ]


def _numbered(chart: Scatter, prominent: Collection[str | None]) -> list[Marker]:
    discs = place_discs([mark.point for mark in chart.marks], chart.frame)
    return [
        mark._replace(disc=disc, bars=mark.bars if mark.position.row.model in prominent else [])
        for mark, disc in zip(chart.marks, discs, strict=True)
    ]


def _without_providers(models: Sequence[str]) -> list[str]:
    """A name keeps its provider if another model would read the same without it."""
    tails = [model.rpartition("/")[2] for model in models]
    return [tail if tail and tails.count(tail) == 1 else model for model, tail in zip(models, tails, strict=True)]


def _width(text: str) -> float:
    """An overestimate for bold text at 12 pixels, since the reader's font is unknown."""
    return 4 + sum(
        12
        if letter in "mwMW@%"
        else 9.4
        if letter.isupper()
        else 5
        if letter in "fijlrt -./:"
        else 7.6 * cell_len(letter)
        for letter in text
    )


def _name(text: str, box: Box, point: Point) -> PointLabel:
    """The text is narrower than its box, so it is held to the side that faces its point."""
    third, y = (box.right - box.left) / 3, (box.top + box.bottom) / 2
    if point[0] < box.left + third:
        return PointLabel(text, (box.left, y), "start")
    if point[0] > box.right - third:
        return PointLabel(text, (box.right, y), "end")
    return PointLabel(text, ((box.left + box.right) / 2, y), "middle")
