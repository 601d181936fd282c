"""Keeps the searches for safe ways, so that a group on its way costs little."""

from typing import NamedTuple

from ..geometry import Point
from ..paths import SafeRoutes, safe_routes
from ..threat_grid import reach_of
from ..unit import Unit
from ..view import View

ROUTE_LOOPS = 160
UNSEEN_FLIGHT_LOOPS = 32
"""The sky is quick to search, and a raider must turn aside as soon as it sees a turret."""

WAYPOINT_CELLS = 12
FLIGHT_WAYPOINT_CELLS = 6
SAME_GOAL = 6
MOST_BARRED = 8
STUCK_LOOPS = 90
STUCK_CELLS = 5
"""Walkers that have come no farther in that time have met a wall."""


class Search(NamedTuple):
    until_loop: int
    goal: Point
    flies: bool
    unseen: bool
    routes: SafeRoutes


class Router:
    """Keeps each search for a few seconds, and makes at most one a step."""

    def __init__(self) -> None:
        self._kept: list[Search] = []
        self._searched_loop = -1
        self._marks: dict[Point, tuple[Point, int]] = {}
        """By their goal, where sneaking walkers were, and when."""
        self._barred: list[Point] = []

    def waypoint(
        self, view: View, start: Point, goal: Point, enemies: list[Unit], *, flies: bool, unseen: bool = False
    ) -> Point:
        """The next place to head for. With no enemy near the way, that is the goal, unless it is to go unseen."""
        way = abs(goal - start)
        enemies = [unit for unit in enemies if reach_of(unit, flies) >= 0]
        if way < WAYPOINT_CELLS or (not unseen and all(abs(enemy.pos - goal) > way for enemy in enemies)):
            return goal
        self._kept = [kept for kept in self._kept if view.loop < kept.until_loop]
        alike = (kept for kept in self._kept if (kept.flies, kept.unseen) == (flies, unseen))
        if (found := next((kept for kept in alike if abs(kept.goal - goal) < SAME_GOAL), None)) is None:
            if self._searched_loop == view.loop:
                return goal
            until_loop = view.loop + (UNSEEN_FLIGHT_LOOPS if flies and unseen else ROUTE_LOOPS)
            routes = safe_routes(view, goal, enemies, flying=flies, unseen=unseen, barred=self._barred)
            self._kept.append(found := Search(until_loop, goal, flies, unseen, routes))
            self._searched_loop = view.loop
        if unseen and not flies and self._is_stuck(view.loop, start, found.goal):
            self._barred.append(found.routes.ahead(start, WAYPOINT_CELLS // 2) or start)
            del self._barred[:-MOST_BARRED]
            self._kept.remove(found)
        return found.routes.ahead(start, FLIGHT_WAYPOINT_CELLS if flies else WAYPOINT_CELLS) or goal

    def _is_stuck(self, loop: int, place: Point, goal: Point) -> bool:
        self._marks = {end: mark for end, mark in self._marks.items() if loop < mark[1] + 2 * STUCK_LOOPS}
        mark, marked_loop = self._marks.setdefault(goal, (place, loop))
        if loop < marked_loop + STUCK_LOOPS:
            return False
        self._marks[goal] = place, loop
        return abs(place - mark) < STUCK_CELLS
