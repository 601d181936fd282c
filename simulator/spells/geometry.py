"""Distances and straight lines."""

import math
from collections.abc import Iterator

from ..state.unit import Point, SimUnit

STRIDE = 0.25


def gap(unit: SimUnit, other: SimUnit) -> float:
    """From edge to edge."""
    return math.dist(unit.position, other.position) - unit.stats.radius - other.stats.radius


def toward(start: Point, goal: Point, distance: float) -> Point:
    """That far from the start in the goal's direction, or away from it if the distance is negative."""
    share = distance / (math.dist(start, goal) or math.inf)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def line(start: Point, end: Point) -> Iterator[Point]:
    """Points along it, with both ends."""
    length = math.dist(start, end)
    for stride in range(math.ceil(length / STRIDE)):
        yield toward(start, end, stride * STRIDE)
    yield end
