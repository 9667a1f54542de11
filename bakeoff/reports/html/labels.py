"""Finds a place for each point's label where it covers no other label and no point. All lengths are pixels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Point = tuple[float, float]

_POINT_RADIUS = 7
_NEAR = np.array([-7, -7, 7, 7])  # a label this close to another point could be taken for that one's
_DISTANCES = (10, 18, 28, 40, 54, 70, 90, 112, 138, 168, 200)
_ANGLES = np.linspace(0, 2 * math.pi, 24, endpoint=False)
# What each fault is worth, in pixels of distance from the point.
_ON_A_LINE, _BY_ANOTHER_POINT, _LEADER_THROUGH_A_BOX = 14, 24, 45


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Place(NamedTuple):
    box: Box
    anchor: Point  # on the box's edge, where a leader from the point ends


def place_labels(
    points: Sequence[Point], sizes: Sequence[Point], lines: Sequence[Box], frame: Box
) -> list[Place] | None:
    """Earlier points choose first. Labels keep off `lines` where they can. None if one of them fits nowhere."""
    taken = [Box(x - _POINT_RADIUS, y - _POINT_RADIUS, x + _POINT_RADIUS, y + _POINT_RADIUS) for x, y in points]
    distance, angle = (each.ravel() for each in np.meshgrid(np.array(_DISTANCES, dtype=float), _ANGLES))
    direction = np.column_stack([np.cos(angle), np.sin(angle)])
    leaders: list[Box] = []
    places = []
    for position, (point, size) in enumerate(zip(points, sizes, strict=True)):
        anchors = point + direction * distance[:, None]
        centres = anchors + np.clip(direction * 3, -1, 1) * size / 2
        boxes = np.hstack([centres - np.divide(size, 2), centres + np.divide(size, 2)])
        inside = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
        free = inside & ~_overlaps(boxes, taken).any(axis=1)
        if not free.any():
            return None
        along = [point + (anchors - point) * share for share in np.linspace(0.2, 0.95, 10)]
        others = taken[:position] + taken[position + 1 :]
        crossed = np.any([_overlaps(np.hstack([spot, spot]), others) for spot in along], axis=0).sum(axis=1)
        by_another = _overlaps(boxes + _NEAR, others[: len(points) - 1]).any(axis=1)
        cost = (
            distance
            + _ON_A_LINE * _overlaps(boxes, lines).any(axis=1)
            + _BY_ANOTHER_POINT * by_another
            + _LEADER_THROUGH_A_BOX * (crossed + _overlaps(boxes, leaders).any(axis=1))
        )
        best = int(np.where(free, cost, np.inf).argmin())
        places.append(Place(Box(*boxes[best]), tuple(anchors[best])))
        taken.append(places[-1].box)
        leaders += [Box(*spot[best], *spot[best]) for spot in along]
    return places


def _overlaps(boxes: Floats, others: Sequence[Box]) -> NDArray[np.bool_]:
    """For each box, whether it overlaps each of the others."""
    these, those = boxes[:, None, :], np.array(others, dtype=float).reshape(1, -1, 4)
    return np.asarray(((these[..., :2] < those[..., 2:]) & (these[..., 2:] > those[..., :2])).all(axis=2))
