"""Where the enemy's weapons reach."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..common.immutable import Immutable
from .geometry import Mask, Point, Points, box, corner_of
from .matchups import USUAL_RANGE_UPGRADES
from .terrain import Terrain
from .unit import Unit

THREAT_MARGIN = 1.5
"""Beyond an enemy's range and radius: our own unit's radius, and a step of the enemy's."""

SQUARE_CELLS = 2
"""Enemies of one reach in a square of this side are drawn as one, which bounds the work."""


class ThreatGrid(Immutable):
    """For each cell, the damage a Normal second that the enemies can do to a walker there, or to a flyer."""

    def __init__(
        self, terrain: Terrain, enemies: Iterable[Unit], *, flying: bool = False, margin: float = THREAT_MARGIN
    ) -> None:
        self.flying = flying
        self.dps: NDArray[np.float32] = np.zeros(terrain.walkable.shape, dtype=np.float32)
        """Indexed [y, x]."""
        self._is_open = terrain.playable if flying else terrain.walkable
        discs: dict[tuple[float, float, float], tuple[Point, float]] = {}
        for enemy in enemies:
            if (reach := reach_of(enemy, flying)) >= 0:
                key = enemy.pos.real // SQUARE_CELLS, enemy.pos.imag // SQUARE_CELLS, reach + margin
                place, dps = discs.get(key, (enemy.pos, 0.0))
                discs[key] = place, dps + enemy.kind.dps
        for (_, _, radius), (place, dps) in discs.items():
            self._add(place, _disc(radius), dps)

    def at(self, point: Point) -> float:
        """0 where nothing reaches. A point off the map counts as the nearest one on it."""
        return float(self.along([point])[0])

    def along(self, points: Iterable[Point] | Points) -> NDArray[np.float32]:
        """At each of the points, such as those of a path."""
        places = np.asarray(points if isinstance(points, np.ndarray) else list(points), dtype=complex)
        rows, columns = self.dps.shape
        return self.dps[places.imag.astype(int).clip(0, rows - 1), places.real.astype(int).clip(0, columns - 1)]

    def safe_spot(self, near: Point, radius: float = 12, among: Mask | None = None) -> Point:
        """Of the cells within the radius, the nearest of those with the least threat. `near`, if there is none.

        Only the cells of `among` count: by default, those where such a unit can be.
        """
        area = box(near, 2 * radius + 1)
        rows, columns = np.nonzero((self._is_open if among is None else among)[area])
        places = corner_of(area) + columns + 0.5 + (rows + 0.5) * 1j
        gaps = np.abs(places - near)
        if not (is_near := gaps <= radius).any():
            return near
        return complex(places[is_near][np.lexsort((gaps[is_near], self.dps[area][rows, columns][is_near]))[0]])

    def _add(self, place: Point, disc: Mask, dps: float) -> None:
        bottom, left = int(place.imag) - len(disc) // 2, int(place.real) - len(disc) // 2
        cells = self.dps[max(bottom, 0) : max(bottom + len(disc), 0), max(left, 0) : max(left + len(disc), 0)]
        cells += dps * disc[max(-bottom, 0) :, max(-left, 0) :][: cells.shape[0], : cells.shape[1]]


def reach_of(enemy: Unit, flying: bool) -> float:
    """From its centre, with the range that it usually researches. Negative if it cannot hit such a unit."""
    kind = enemy.kind
    return (kind.air_range if flying else kind.ground_range) + kind.type.radius + USUAL_RANGE_UPGRADES.get(kind.name, 0)


@cache
def _disc(radius: float) -> Mask:
    offsets = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    return np.hypot(offsets[:, None], offsets) <= radius
