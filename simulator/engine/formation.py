"""One move for several units that stand close together gives each its own point, so that they keep their places."""

from collections.abc import Sequence

from ..state.unit import Point, SimUnit
from .ground import GroundMap

DIAMETER, AIR_DIAMETER = 6.0, 8.0
"""A group that is wider than this has no formation. Blizzard's MixedFormationDiameter and AirFormationDiameter."""


def formation_offsets(ground: GroundMap, units: Sequence[SimUnit], goal: Point) -> dict[int, Point]:
    """By slot, how far beside the goal a unit is sent. None is, if the goal lies among them: they then close up."""
    if len(units) < 2:
        return {}
    xs, ys = [unit.x for unit in units], [unit.y for unit in units]
    left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
    if left <= goal[0] <= right and bottom <= goal[1] <= top:
        return {}
    width = max(right - left, top - bottom)
    if width > AIR_DIAMETER or (width > DIAMETER and not all(unit.stats.flying for unit in units)):
        return {}
    middle_x, middle_y, goal = sum(xs) / len(xs), sum(ys) / len(ys), ground.clamp(goal)
    level, offsets = ground.level_at(goal), {}
    for unit, x, y in zip(units, xs, ys, strict=True):
        place = goal[0] + x - middle_x, goal[1] + y - middle_y
        if unit.stats.flying or (ground.is_walkable(place) and ground.level_at(place) == level):
            offsets[unit.slot] = x - middle_x, y - middle_y
    return offsets
