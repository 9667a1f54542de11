"""Places each point's name or number so that it can't be mistaken for another's. All lengths are pixels."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

Point = tuple[float, float]

DISC_RADIUS = 9
_DOT_RADIUS = 5
_NAME_DISTANCES = (9, 13)
_CLEARLY_FARTHER = 7  # every other point is at least this much farther from a name than its own
_DISC_DISTANCES = (0, *range(17, 400, 6))
_DIRECTIONS = [(math.cos(step * math.pi / 12), -math.sin(step * math.pi / 12)) for step in range(24)]
# Penalties for a placement, as extra pixels of distance from the point.
_ON_A_LINE, _LEADER_UNDER_A_DISC = 14, 30


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def distance(self, point: Point) -> float:
        x, y = point
        return math.hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom))

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


def place_names(points: Sequence[Point], sizes: Sequence[Point], lines: Sequence[Box], frame: Box) -> list[Box] | None:
    """A box for each name, beside its point and off `lines` if possible. None if any name would be ambiguous."""
    placed: list[Box] = []
    for number, (point, size) in enumerate(zip(points, sizes, strict=True)):
        others = [*points[:number], *points[number + 1 :]]
        if any(math.dist(point, other) < 2 * _DOT_RADIUS for other in others):
            return None
        clear = [
            box
            for box in _boxes_around(point, size)
            if frame.holds(box)
            and not any(map(box.overlaps, placed))
            and all(box.distance(other) >= box.distance(point) + _CLEARLY_FARTHER for other in others)
        ]
        if not clear:
            return None
        placed.append(
            min(clear, key=lambda box: round(box.distance(point)) + _ON_A_LINE * sum(map(box.overlaps, lines)))
        )
    return placed


def place_discs(points: Sequence[Point], frame: Box) -> list[Point]:
    """A numbered disc stands on its point. If it would hide another, it moves aside, to the end of a leader line."""
    hides = DISC_RADIUS + 4
    alone = [sum(math.dist(point, other) <= 2 * DISC_RADIUS for other in points) == 1 for point in points]
    discs = {number: point for number, point in enumerate(points) if alone[number]}
    for number, point in enumerate(points):
        if alone[number]:
            continue
        others = [*points[:number], *points[number + 1 :]]
        best, least = point, math.inf
        for distance in _DISC_DISTANCES:
            if distance >= least:
                break
            for x, y in _around(point, distance):
                if (
                    frame.holds(Box(x - DISC_RADIUS, y - DISC_RADIUS, x + DISC_RADIUS, y + DISC_RADIUS))
                    and all(math.dist((x, y), disc) > 2 * DISC_RADIUS + 1 for disc in discs.values())
                    and all(math.dist((x, y), other) > hides for other in others)
                ):
                    hidden = _under(point, (x, y), discs.values())
                    hidden += sum(_under(points[each], disc, [(x, y)]) for each, disc in discs.items())
                    if (cost := distance + _LEADER_UNDER_A_DISC * hidden) < least:
                        best, least = (x, y), cost
        discs[number] = best
    return [discs[number] for number in range(len(points))]


def _around(point: Point, distance: float) -> list[Point]:
    return [(point[0] + across * distance, point[1] + down * distance) for across, down in _DIRECTIONS]


def _boxes_around(point: Point, size: Point) -> Iterator[Box]:
    half_width, half_height = size[0] / 2, size[1] / 2
    for distance in _NAME_DISTANCES:
        for (x, y), (across, down) in zip(_around(point, distance), _DIRECTIONS, strict=True):
            x += half_width * min(max(3 * across, -1), 1)
            y += half_height * min(max(3 * down, -1), 1)
            yield Box(x - half_width, y - half_height, x + half_width, y + half_height)


def _under(start: Point, end: Point, discs: Iterable[Point]) -> int:
    """How many of these discs the line from start to end passes under."""
    across, down = end[0] - start[0], end[1] - start[1]

    def gap(disc: Point) -> float:
        along = ((disc[0] - start[0]) * across + (disc[1] - start[1]) * down) / (across**2 + down**2 or 1)
        share = min(max(along, 0), 1)
        return math.dist(disc, (start[0] + share * across, start[1] + share * down))

    return sum(gap(disc) < DISC_RADIUS + 1 for disc in discs)
