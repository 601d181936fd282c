"""Map analysis: from the first observation to a `Terrain`, with no table for any map."""

import numpy as np
from s2clientprotocol import sc2api_pb2
from sc2.game_info import GameInfo, Ramp
from sc2.position import Point2
from scipy import ndimage

from ..gamedata.footprints import blocked_cells
from ..layers.geometry import Mask, Point, box, cell, centre, fits, nearest, positions
from ..layers.terrain import SAME_LEVEL, Base, DoorWall, Ground, Routes, Terrain, Wall
from ..layers.unit import Unit

BASE_RADIUS = 10.5
"""No resource of a base is farther from its townhall."""

FEWEST_MINERAL_FIELDS = 4

PYLON_REACH = 6.4
WALL_MINERALS = "MineralField450"


KEPT_TERRAINS = 16
_terrains: dict[object, Terrain] = {}


def terrain_of(game_info: sc2api_pb2.ResponseGameInfo, own: list[Unit], neutral: list[Unit]) -> Terrain:
    """The last few analyses are kept, since one takes longer than a staged fight and a series repeats its maps."""
    start = tuple(unit.pos for unit in own if unit.kind.is_townhall) or tuple(unit.pos for unit in own)
    key = game_info.start_raw.SerializeToString(), start, tuple((unit.kind, unit.pos) for unit in neutral)
    kept = _terrains.pop(key, None)
    terrain = _terrains[key] = kept or analyse(GameInfo(game_info), own, neutral)
    for old in list(_terrains)[:-KEPT_TERRAINS]:
        _terrains.pop(old, None)
    return terrain


def analyse(info: GameInfo, own: list[Unit], neutral: list[Unit]) -> Terrain:
    height = info.terrain_height.data_numpy.astype(np.int16)
    placeable = info.placement_grid.data_numpy.astype(bool)
    walkable = info.pathing_grid.data_numpy.astype(bool)
    resources = [unit for unit in neutral if unit.kind.type.traits & {"minerals", "geyser"}]
    enemy_starts = [complex(*start) for start in info.start_locations]
    townhalls = [unit for unit in own if unit.kind.is_townhall]
    start = townhalls[0].pos if townhalls else centre(own) if own else complex(*info.map_center)

    # The first pathing grid blocks our own townhall, and no resource or rock that stands on level ground in the fog.
    for townhall in townhalls:
        walkable[box(townhall.pos, 5)] = True
    for unit in neutral:
        if unit.kind.type.traits & {"minerals", "geyser", "destructible"}:
            for column, row in blocked_cells(unit.kind.name, unit.pos.real, unit.pos.imag):
                walkable[row : row + 1, column : column + 1] = False
    buildable = placeable & walkable
    for unit in neutral:
        if unit.kind.type.footprint:
            buildable[box(unit.pos, unit.kind.type.footprint)] = False

    ground = Ground(walkable)
    to_home = ground.routes_to(start)
    known = enemy_starts + [townhall.pos for townhall in townhalls[:1]]
    bases = _find_bases(placeable, height, resources, known) or [Base(start, (), ())]
    bases.sort(key=lambda base: (to_home.length(base.pos), abs(base.pos - start)))
    enemy_bases = [nearest(bases, point) for point in enemy_starts] or bases[-1:]
    to_enemy_starts = {base: ground.routes_to(base.pos) for base in enemy_bases}
    ramp = _main_ramp(info, walkable & ~placeable, height, start, to_enemy_starts[enemy_bases[0]])

    playable = np.zeros_like(walkable)
    area = info.playable_area
    playable[box(complex(*area.center), area.width, area.height)] = True
    return Terrain(
        walkable=walkable,
        buildable=buildable,
        height=height,
        playable=playable,
        ground=ground,
        bases=tuple(bases),
        home=bases[0],
        to_home=to_home,
        to_enemy_starts=to_enemy_starts,
        ramp_top=complex(*ramp.top_center) + 0.5 + 0.5j if ramp else None,
        wall=_wall(ramp, buildable) if ramp else None,
        door_wall=_door_wall(ramp, buildable) if ramp else None,
    )


def _is_geyser(resource: Unit) -> bool:
    return "geyser" in resource.kind.type.traits


def _find_bases(placeable: Mask, height: np.ndarray, resources: list[Unit], starts: list[Point]) -> list[Base]:
    """The starts, and then again and again the spot that is closest to the most resources that no base has yet."""
    resources = [resource for resource in resources if resource.kind.name != WALL_MINERALS]
    if not resources:
        return [Base(start, (), ()) for start in starts]
    places = positions(resources)
    is_geyser = np.array([_is_geyser(resource) for resource in resources])
    rows, columns = np.nonzero(_townhall_corners(placeable, resources))
    spots = np.append(starts, columns + 2.5 + (rows + 2.5) * 1j)

    def levels(points: np.ndarray) -> np.ndarray:
        return height[points.imag.astype(int), points.real.astype(int)]

    gaps = np.abs(spots[:, None] - places)
    gaps[np.abs(levels(spots)[:, None] - levels(places)) > SAME_LEVEL] = np.inf
    closeness = np.maximum(0, BASE_RADIUS + 3 - gaps) * (gaps <= BASE_RADIUS)
    bases: list[Base] = []
    while True:
        members = closeness > 0
        suits = members[:, is_geyser].any(axis=1) & (members[:, ~is_geyser].sum(axis=1) >= FEWEST_MINERAL_FIELDS)
        if len(bases) >= len(starts) and not suits.any():
            return bases
        best = len(bases) if len(bases) < len(starts) else (closeness.sum(axis=1) * suits).argmax()
        taken = members[best]
        minerals, geysers = places[taken & ~is_geyser].tolist(), places[taken & is_geyser].tolist()
        bases.append(Base(complex(spots[best]), tuple(minerals), tuple(geysers)))
        closeness[:, taken] = 0


def _townhall_corners(placeable: Mask, resources: list[Unit]) -> Mask:
    """Where near a geyser the game takes a townhall. Each resource keeps it three cells off, less at the corners."""
    free, near_geyser = placeable.copy(), np.zeros_like(placeable)
    for resource in resources:
        for width, height in ((9, 5), (7, 7), (5, 9)) if _is_geyser(resource) else ((8, 5), (6, 7)):
            free[box(resource.pos, width, height)] = False
        if _is_geyser(resource):
            near_geyser[box(resource.pos - 2 - 2j, 17)] = True
    return fits(free, 5, 5) & near_geyser


def _main_ramp(info: GameInfo, slopes: Mask, height: np.ndarray, start: Point, to_enemy: Routes) -> Ramp | None:
    """The first slope on the way to the enemy, if it leads down from the level of our start."""
    labels, _ = ndimage.label(slopes, np.ones((3, 3)))
    for label in dict.fromkeys(labels[cell(point)] for point in to_enemy.path(start, 45)):
        rows, columns = np.nonzero(labels == label)
        heights = height[rows, columns]
        if label and np.ptp(heights) >= SAME_LEVEL:
            if heights.min() >= height[cell(start)] - SAME_LEVEL:
                return None
            # python-sc2 counts a cell as ramp only where the ground round it is uneven.
            cells = zip(columns.tolist(), rows.tolist(), strict=True)
            points = [Point2((x, y)) for x, y in cells if np.ptp(height[y - 1 : y + 2, x - 1 : x + 2])]
            info.player_start_location = Point2((start.real, start.imag))  # A ramp needs it, before it is set.
            return Ramp(frozenset(points), info)
    return None


def _wall(ramp: Ramp, buildable: Mask) -> Wall | None:
    try:
        depots, barracks = ramp.corner_depots, ramp.barracks_in_middle
    except Exception:  # python-sc2 raises a bare Exception, or asserts, at a ramp of unusual shape.
        return None
    if len(depots) != 2 or barracks is None:
        return None
    wall = Wall(
        tuple(complex(round(x), round(y)) for x, y in sorted(depots)),
        complex(int(barracks.x) + 0.5, int(barracks.y) + 0.5),
    )
    boxes = [box(wall.barracks, 3), *(box(depot, 2) for depot in wall.depots)]
    return wall if all(buildable[cells].all() for cells in boxes) else None


def _door_wall(ramp: Ramp, buildable: Mask) -> DoorWall | None:
    try:
        pylon, structures, door = ramp.protoss_wall_pylon, ramp.protoss_wall_buildings, ramp.protoss_wall_warpin
    except Exception:  # As in `_wall`.
        return None
    if pylon is None or door is None or len(structures) != 2:
        return None
    sites = tuple(complex(int(x) + 0.5, int(y) + 0.5) for x, y in sorted(structures))
    wall = DoorWall(complex(round(pylon.x), round(pylon.y)), sites, complex(*door))
    is_clear = all(buildable[cells].all() for cells in (box(wall.pylon, 2), *(box(site, 3) for site in sites)))
    return wall if is_clear and all(abs(site - wall.pylon) < PYLON_REACH for site in sites) else None
