"""Where each race's wall stands, and the unit that closes the door in Protoss's."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...gamedata.units import Race
from ..geometry import Point, Points, box, cell, corner_of, fits, nearest, squares, within
from ..roles import Role
from ..terrain import DoorWall, Terrain
from ..unit import Unit
from .scene import Scene

CREEP_REACH = 10
"""A structure whose centre is this close to a hatchery stands wholly on its creep."""

DOOR = (2, 3.7)
"""The least and the most cells left open in a wall at the natural."""

MOST_PIECES = 3
LARGEST_RESOURCE_CELLS = 20

KEEPERS = ("Zealot", "Adept", "Stalker", "Probe")


def wall_slots(terrain: Terrain, race: Race) -> dict[str, list[Point]]:
    """By size, as in a block. Terran and Protoss close the main ramp, and Zerg narrows the way into its natural."""
    if race == Race.TERRAN and (wall := terrain.wall):
        return {"small": list(wall.depots), "addon": [wall.barracks]}
    if race == Race.PROTOSS and (door_wall := terrain.door_wall):
        return {"small": [door_wall.pylon], "large": list(door_wall.structures)}
    return {"large": _natural_wall(terrain)} if race == Race.ZERG and len(terrain.bases) > 2 else {}


def _natural_wall(terrain: Terrain) -> list[Point]:
    """The shortest row of structures from one side of the way out to a door at the other, if the creep has one."""
    natural = terrain.bases[1].pos
    to_enemy = next(iter(terrain.to_enemy_starts.values()))
    road = to_enemy.path(natural, 16)
    free = terrain.buildable.copy()
    free[box(natural, 7)] = False
    sites = squares(free, 3)
    sites = sites[np.abs(sites - natural) <= CREEP_REACH]
    sites = sites[[to_enemy.length(site) < to_enemy.length(natural) for site in sites.tolist()]]
    sides = _sides(terrain, road[min(8, len(road) - 1)], road)
    if not len(sites) or sides is None:
        return []
    across, up = np.abs((sites[:, None] - sites).real), np.abs((sites[:, None] - sites).imag)
    # Two that touch only at a corner let zerglings through.
    share_a_side = (np.maximum(across, up) == 3) & (np.minimum(across, up) < 3)
    gaps = [_gaps(sites, side) for side in sides]
    chains = [([site], 1 - side) for side in (0, 1) for site in np.flatnonzero(gaps[side] == 0).tolist()]
    for _ in range(MOST_PIECES):
        for chain, far in sorted(chains, key=lambda one: gaps[one[1]][one[0]].min()):
            pieces = sites[chain].tolist()
            if DOOR[0] <= gaps[far][chain].min() <= DOOR[1] and _lets_through(terrain, pieces, natural, road[-1]):
                return pieces
        longer = {
            (following, far): [*chain, following]
            for chain, far in chains
            for following in np.flatnonzero(share_a_side[chain[-1]]).tolist()
            if np.maximum(across, up)[following, chain].min() >= 3
        }
        chains = [(chain, far) for (_, far), chain in longer.items()]
    return []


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


def keep_door(scene: Scene) -> None:
    """While melee units are at the foot of the ramp and our army is above it, one unit stands in the door."""
    roles, wall = scene.roles, scene.view.terrain.door_wall
    dismissed = roles.dismiss(Role.DOOR_KEEPER)
    keeper = _keeper(scene, wall) if wall and _must_be_shut(scene, wall) else None
    for unit in dismissed:
        # Nobody can push past a unit that holds its position.
        if unit is not keeper and unit.is_doing("HOLDPOSITION"):
            scene.commands.give(unit, "STOP")
    if wall and keeper:
        roles.assign(keeper.tag, Role.DOOR_KEEPER)
        if abs(keeper.pos - wall.door) > 0.4:
            scene.commands.move(keeper, wall.door)
        else:
            scene.commands.give(keeper, "HOLDPOSITION")


def _must_be_shut(scene: Scene, wall: DoorWall) -> bool:
    view, height = scene.view, scene.view.terrain.height
    if abs(scene.goal.rally - wall.door) > 8:
        return False
    near = within(view.dangers, wall.door, scene.settings.defence.door_alarm_radius)
    runners = [unit for unit in near if unit.kind.is_melee]
    level = height[cell(wall.pylon)]
    is_outside = any(height[cell(unit.pos)] < level or abs(unit.pos - wall.door) < 2 for unit in runners)
    return is_outside and all(within(view.structures, site, 1) for site in wall.structures)


def _keeper(scene: Scene, wall: DoorWall) -> Unit | None:
    for name in KEEPERS:
        near = within(scene.view.named(name), wall.door, 25)
        if free := [unit for unit in scene.free(near) if unit.is_ready]:
            return nearest(free, wall.door)
    return None
