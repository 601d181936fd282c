"""Ways round the enemy, on the ground and through the air."""

import numpy as np

from ..geometry import Point, Points, positions
from ..terrain import Ground, Routes
from ..unit import Unit
from ..view import View

ROUTE_LOOPS = 160
WAYPOINT_CELLS = 12
SAME_GOAL = 6


SKY_STRIDE = 3
"""The sky has no narrow ways, so it is searched in squares of this side."""


class Router:
    """Keeps each search for a few seconds, and makes at most one a step."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, Point, bool, Routes]] = []
        self._sky: Ground | None = None

    def waypoint(self, view: View, start: Point, goal: Point, enemies: list[Unit], *, flies: bool) -> Point:
        """The next place to head for. With no enemy near the way, that is the goal."""
        way = abs(goal - start)
        enemies = [unit for unit in enemies if _reach(unit, flies) >= 0]
        if way < WAYPOINT_CELLS or all(abs(enemy.pos - goal) > way for enemy in enemies):
            return goal
        self._kept = [kept for kept in self._kept if view.loop < kept[0] + ROUTE_LOOPS]
        found = [routes for _, end, in_air, routes in self._kept if in_air == flies and abs(end - goal) < SAME_GOAL]
        if not found:
            if self._kept and self._kept[-1][0] == view.loop:
                return goal
            found = [self._safe_flights(view, goal, enemies) if flies else safe_routes(view, goal, enemies)]
            self._kept.append((view.loop, goal, flies, found[0]))
        if flies:
            return SKY_STRIDE * found[0].ahead(start / SKY_STRIDE, 2)
        return found[0].ahead(start, WAYPOINT_CELLS) if found[0].length(start) < np.inf else goal

    def _safe_flights(self, view: View, goal: Point, enemies: list[Unit]) -> Routes:
        self._sky = self._sky or Ground(view.terrain.playable[1::SKY_STRIDE, 1::SKY_STRIDE])
        costs = _costs(view, SKY_STRIDE * self._sky.points, enemies, flies=True)
        return self._sky.routes_to(goal / SKY_STRIDE, costs)


def safe_routes(view: View, goal: Point, enemies: list[Unit]) -> Routes:
    """Walks to the goal that keep out of the enemies' reach, where there is a way round."""
    ground = view.terrain.ground
    return ground.routes_to(goal, _costs(view, ground.points, enemies, flies=False))


def _reach(enemy: Unit, flies: bool) -> float:
    return enemy.kind.air_range if flies else enemy.kind.ground_range


def _costs(view: View, points: Points, enemies: list[Unit], *, flies: bool) -> np.ndarray:
    # The enemy of the longest reach stands for all in its square, which bounds the work.
    enemies = sorted((unit for unit in enemies if _reach(unit, flies) >= 0), key=lambda unit: _reach(unit, flies))
    enemies = list({(unit.pos.real // 4, unit.pos.imag // 4): unit for unit in enemies}.values())
    settings = view.settings.reactive.micro
    is_exposed = np.zeros(len(points), dtype=bool)
    for place, enemy in zip(positions(enemies), enemies, strict=True):
        # The points are in order of their rows, so those that can be in reach lie together.
        reach = _reach(enemy, flies) + settings.route_margin
        band = slice(*np.searchsorted(points.imag, (place.imag - reach, place.imag + reach)))
        is_exposed[band] |= np.abs(points[band] - place) < reach
    return np.where(is_exposed, settings.danger_cost, 1.0)
