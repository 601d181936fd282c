"""Ways round the enemy, on the ground and through the air."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .geometry import Point, Points, positions
from .terrain import SKY_STRIDE, Routes
from .threat_grid import ThreatGrid
from .unit import Unit
from .view import View

ROAD_STRIDE = 8
"""Cells between the points that stand for the enemy's road."""

BARRED_RADIUS = 5


class SafeRoutes(NamedTuple):
    """The safest ways from everywhere to one goal."""

    routes: Routes
    scale: int
    """The cells in one step of the routes."""

    def path(self, start: Point) -> list[Point]:
        """Empty where there is no way."""
        if self.routes.length(start / self.scale) == np.inf:
            return []
        return [self.scale * point for point in self.routes.path(start / self.scale)]

    def ahead(self, start: Point, cells: int) -> Point | None:
        """None where there is no way."""
        if self.routes.length(start / self.scale) == np.inf:
            return None
        return self.scale * self.routes.ahead(start / self.scale, cells // self.scale)


def safe_path(view: View, start: Point, goal: Point, *, flying: bool = False, unseen: bool = False) -> list[Point]:
    """A way that keeps out of the reach of every enemy that we know of, where it can. Empty if there is no way.

    With `unseen` it also keeps off the enemy's bases and its road to us, where its army usually is.
    """
    path = safe_routes(view, goal, view.enemy_army + view.enemy_defences, flying=flying, unseen=unseen).path(start)
    return [*path[:-1], goal] if path and flying else path


def safe_routes(
    view: View,
    goal: Point,
    enemies: Iterable[Unit],
    *,
    flying: bool = False,
    unseen: bool = False,
    barred: Iterable[Point] = (),
) -> SafeRoutes:
    """One search serves all units that have the goal. `barred` are places at which walkers have found no way on."""
    settings, terrain = view.settings.reactive.micro, view.terrain
    ground, scale = (terrain.sky, SKY_STRIDE) if flying else (terrain.ground, 1)
    points = scale * ground.points
    threat = ThreatGrid(terrain, enemies, flying=flying, margin=settings.route_margin)
    costs = np.where(threat.along(points) > 0, settings.danger_cost, 1.0)
    if unseen:
        road = terrain.to_home.path(view.memory.enemy_start.pos)
        watched = [*road[: len(road) // 2 : ROAD_STRIDE], *positions(view.enemy_bases)]
        costs += settings.watched_cost * _is_near(points, watched, settings.watched_radius)
    if barred and not flying:
        costs += settings.danger_cost * _is_near(points, barred, BARRED_RADIUS)
    return SafeRoutes(ground.routes_to(goal / scale, costs), scale)


def _is_near(points: Points, places: Iterable[Point], radius: float) -> NDArray[np.bool_]:
    is_near = np.zeros(len(points), dtype=bool)
    for place in places:
        # The points are in order of their rows, so those that can be near lie together.
        band = slice(*np.searchsorted(points.imag, (place.imag - radius, place.imag + radius)))
        is_near[band] |= np.abs(points[band] - place) < radius
    return is_near
