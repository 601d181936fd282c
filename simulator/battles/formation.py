"""Where units stand when a map makes several on one point, as replays of real SMAC episodes show it."""

import cmath
import functools
import math
from collections.abc import Iterator

from ...gamedata.units import UNITS
from ..maps.gamemap import GameMap
from ..state.unit import Point
from .catalog import UnitCluster

SLACK = 1 / 16
"""How far two units may overlap."""
REACH = 48
"""In steps of the grid, to each side."""

MEASURED = {
    ("Stalker",) * 2 + ("Zealot",) * 3: (0.941 - 0.495j, 0.752 + 0.752j, -0.752 + 0.752j),
    ("Marine",) * 7 + ("Marauder",) * 2: (-0.831 + 0.966j, -1.125 - 1.125j),
    ("Marine",) * 8 + ("Marauder",) * 3: (-1.125 - 1.125j, -1.6875j, 1.6875 + 0j),
}
"""For the mixed armies of which there are replays: the offsets of the units after the first type."""


def formation(cluster: UnitCluster, ground: GameMap) -> list[tuple[str, Point]]:
    """The first type fills a square grid, the others take the nearest free places, and what flies is on the point."""
    centre = complex(*cluster.point)
    kinds = [kind for kind, count in cluster.counts.items() for _ in range(count)]
    walkers = tuple(kind for kind in kinds if not UNITS[kind].is_flying)
    radii = [UNITS[kind].radius for kind in walkers]
    grid = (cell * (2 * radii[0] - SLACK * (abs(cell) == 1)) for cell in _spiral())
    fitting = (offset for offset in grid if _is_walkable(ground, centre + offset))
    offsets = [next(fitting) for _ in range(walkers.count(walkers[0]))]
    offsets += MEASURED.get(walkers, ())
    for radius in radii[len(offsets) :]:
        offsets.append(next(_free_offsets(radius, list(zip(offsets, radii, strict=False)))))
    placed = [*zip(walkers, offsets, strict=True), *((kind, 0j) for kind in kinds if UNITS[kind].is_flying)]
    return [(kind, (centre.real + offset.real, centre.imag + offset.imag)) for kind, offset in placed]


@functools.cache
def _spiral() -> list[complex]:
    """The cells of a grid, nearest first, in fours: a cell and its three turns, anticlockwise from the south."""
    cells = (complex(x, y) for x in range(-REACH, REACH + 1) for y in range(-REACH, REACH + 1))
    return sorted(cells, key=_rank)


def _rank(cell: complex) -> tuple[float, float, float]:
    quarter, degrees = divmod(round(math.degrees(cmath.phase(cell * 1j)), 6) % 360, 90)
    return cell.real**2 + cell.imag**2, round(degrees, 3), quarter


def _free_offsets(radius: float, taken: list[tuple[complex, float]]) -> Iterator[complex]:
    for cell in _spiral():
        if all(abs(cell * SLACK - offset) >= radius + other - SLACK for offset, other in taken):
            yield cell * SLACK


def _is_walkable(ground: GameMap, point: complex) -> bool:
    rows, columns = ground.walkable.shape
    return 0 <= point.real < columns and 0 <= point.imag < rows and ground.walkable[int(point.imag), int(point.real)]
