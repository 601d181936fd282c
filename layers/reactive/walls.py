"""Where each race's walls stand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...gamedata.units import Race
from ..geometry import Mask, Point, Points, box, cell, corner_of, fits, squares
from ..terrain import Terrain

REACH = {Race.ZERG: 10, Race.PROTOSS: 15}
"""How far from the natural its wall may stand. Within Zerg's reach a structure stands wholly on the creep."""

DOOR = (2, 3.7)
"""The least and the most cells left open in a wall at the natural."""

ONE_KEEPER_CELLS = 2.3
"""Beside a zealot in a door of this width, no zergling gets through."""

PYLON_REACH = 6.3
MOST_PIECES = 3
LARGEST_RESOURCE_CELLS = 20


@dataclass(frozen=True)
class NaturalWall:
    """Large structures that narrow the way into the natural to a door."""

    pieces: tuple[Point, ...]
    door: tuple[Point, ...]
    """Where units stand to close it."""
    pylon: Point | None = None


def ramp_slots(terrain: Terrain, race: Race) -> dict[str, list[Point]]:
    """By size, as in a block. Terran closes the main ramp, and Protoss leaves a door there."""
    if race == Race.TERRAN and (wall := terrain.wall):
        return {"small": list(wall.depots), "addon": [wall.barracks]}
    if race == Race.PROTOSS and (door_wall := terrain.door_wall):
        return {"small": [door_wall.pylon], "large": list(door_wall.structures)}
    return {}


def natural_wall(terrain: Terrain, race: Race) -> NaturalWall | None:
    """The shortest row of structures from one side of the way out to a door at the other, if there is one."""
    if race not in REACH or len(terrain.bases) < 3:
        return None
    natural = terrain.bases[1].pos
    to_enemy = next(iter(terrain.to_enemy_starts.values()))
    road = to_enemy.path(natural, 20)
    free = terrain.buildable.copy()
    free[box(natural, 7)] = False
    sites = squares(free, 3)
    sites = sites[np.abs(sites - natural) <= REACH[race]]
    sites = sites[[to_enemy.length(site) < to_enemy.length(natural) for site in sites.tolist()]]
    sides = _sides(terrain, road[min(8, len(road) - 1)], road[:17])
    if not len(sites) or sides is None:
        return None
    across, up = np.abs((sites[:, None] - sites).real), np.abs((sites[:, None] - sites).imag)
    # Two that touch only at a corner let zerglings through.
    share_a_side = (np.maximum(across, up) == 3) & (np.minimum(across, up) < 3)
    gaps = [_gaps(sites, side) for side in sides]
    chains = [([site], 1 - side) for side in (0, 1) for site in np.flatnonzero(gaps[side] == 0).tolist()]
    for _ in range(MOST_PIECES):
        for chain, far in sorted(chains, key=lambda one: gaps[one[1]][one[0]].min()):
            pieces, width = sites[chain].tolist(), gaps[far][chain].min()
            if DOOR[0] <= width <= DOOR[1] and _lets_through(terrain, pieces, natural, road[-1]):
                door = _door(pieces[int(gaps[far][chain].argmin())], sides[far], width)
                pylon = _pylon_site(terrain, free, pieces, door) if race == Race.PROTOSS else None
                if pylon is not None or race != Race.PROTOSS:
                    return NaturalWall(tuple(pieces), door, pylon)
        longer = {
            (following, far): [*chain, following]
            for chain, far in chains
            for following in np.flatnonzero(share_a_side[chain[-1]]).tolist()
            if np.maximum(across, up)[following, chain].min() >= 3
        }
        chains = [(chain, far) for (_, far), chain in longer.items()]
    return None


def _door(piece: Point, cells: Points, width: float) -> tuple[Point, ...]:
    """Evenly along the shortest line from the structure to the nearest of the cells."""

    def clamped(point: Point, middle: Point, half: float) -> Point:
        offset = point - middle
        return middle + complex(np.clip(offset.real, -half, half), np.clip(offset.imag, -half, half))

    closest = min(cells.tolist(), key=lambda one: abs(clamped(one, piece, 2) - one))
    start = clamped(closest, piece, 1.5)
    line = clamped(start, closest, 0.5) - start
    return (start + line / 2,) if width <= ONE_KEEPER_CELLS else (start + 0.28 * line, start + 0.72 * line)


def _pylon_site(terrain: Terrain, free: Mask, pieces: list[Point], door: tuple[Point, ...]) -> Point | None:
    """As far behind the wall as powers all of it, and out of the way to the door."""
    natural, sites = terrain.bases[1].pos, squares(free, 2)
    apart = sites[:, None] - np.array(pieces)
    is_clear = np.maximum(np.abs(apart.real), np.abs(apart.imag)).min(axis=1) >= 2.5
    sites = sites[is_clear & (np.abs(apart).max(axis=1) <= PYLON_REACH) & (np.abs(sites - door[0]) > 4.5)]
    level = terrain.height[cell(pieces[0])]
    inside = [site for site in sites.tolist() if terrain.height[cell(site)] == level]
    best = min(inside, key=lambda site: abs(site - natural), default=None)
    return best if best is not None and abs(best - natural) < min(abs(piece - natural) for piece in pieces) else None


def _sides(terrain: Terrain, middle: Point, road: list[Point]) -> tuple[Points, Points] | None:
    """The cells of the two obstacles between which the road is narrowest."""
    area = box(middle, 26)
    labels, _ = ndimage.label(~terrain.walkable[area], np.ones((3, 3)))
    cells, labels = corner_of(area) + squares(labels > 0, 1), labels[labels > 0]
    is_cliff = np.bincount(labels)[labels] > LARGEST_RESOURCE_CELLS
    heading = road[-1] - road[0]
    is_left = ((cells - middle) / heading).imag > 0 if heading else is_cliff
    gaps = np.abs(cells - middle)
    ends = [labels[side][gaps[side].argmin()] for side in (is_cliff & is_left, is_cliff & ~is_left) if side.any()]
    return (cells[labels == ends[0]], cells[labels == ends[1]]) if len(set(ends)) == 2 else None


def _gaps(sites: Points, cells: Points) -> NDArray[np.float64]:
    """From a large structure at each site to the nearest of the cells. A touch at a corner counts as a gap."""
    apart = sites[:, None] - cells
    across, up = np.abs(apart.real) - 2, np.abs(apart.imag) - 2
    return (np.hypot(np.maximum(across, 0), np.maximum(up, 0)) + 0.5 * ((across == 0) & (up == 0))).min(axis=1)


def _lets_through(terrain: Terrain, pieces: list[Point], inside: Point, outside: Point) -> bool:
    """Whether the widest unit still gets out."""
    ground, area = terrain.walkable.copy(), box(inside, 44)
    for piece in pieces:
        ground[box(piece, 3)] = False
    corner = corner_of(area)
    labels, _ = ndimage.label(fits(ground[area], 2, 2))
    return labels[cell(inside - corner)] in labels[box(outside - corner, 3)]
