"""The terrain, and the cells that structures, resources and rocks take up on it."""

import functools
import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import UnitType
from ..maps.gamemap import RESOURCE_MARGIN, TOWNHALL_SIDE
from ..state.codes import EDGE, MAP_SIDE, NOBODY, Cell, Mobility, Sight
from ..state.copying import Copyable
from ..state.unit import Point, SimUnit
from ..state.world import MAX_REVEALS, Reveal
from . import terrain
from .core import GameCore
from .known_ground import KnownGround
from .terrain import Cells

Blocks = tuple[tuple[int, int], ...]


def square(point: Point, side: int) -> tuple[slice, slice]:
    left, bottom = math.floor(point[0] - side / 2 + 0.5), math.floor(point[1] - side / 2 + 0.5)
    return slice(max(bottom, 0), max(bottom + side, 0)), slice(max(left, 0), max(left + side, 0))


class GroundMap(Copyable):
    shallow = ("footprints",)

    def __init__(self, game: GameCore) -> None:
        self.game = game
        self.world = game.world
        terrain.lay_out(game.map, game.world, game.memory)
        self.occupant = np.full_like(self.obstacle, NOBODY)
        """The slot of what forbids building on the cell, which a lowered depot does too."""
        self.near_resources = np.zeros(self.obstacle.shape, np.int8)
        self.footprints: dict[int, tuple[Cells, Cells]] = {}
        """By slot, the cells covered and the cells blocked."""
        self.known = KnownGround(game)

    @cached_property
    def walking(self) -> NDArray[np.uint8]:
        return self.game.memory["walking"]

    @cached_property
    def obstacle(self) -> NDArray[np.int16]:
        return self.game.memory["obstacle"]

    @cached_property
    def level(self) -> NDArray[np.uint8]:
        return self.game.memory["level"]

    @cached_property
    def vision(self) -> NDArray[np.uint8]:
        return self.game.memory["vision"]

    @cached_property
    def _roomy(self) -> NDArray[np.uint8]:
        return self.game.memory["roomy"]

    def clamp(self, point: Point) -> Point:
        x0, y0, x1, y1 = self.game.map.playable
        return min(max(point[0], x0 + EDGE), x1 - EDGE), min(max(point[1], y0 + EDGE), y1 - EDGE)

    def contains(self, point: Point) -> bool:
        x0, y0, x1, y1 = self.game.map.playable
        return x0 <= point[0] < x1 and y0 <= point[1] < y1

    def is_walkable(self, point: Point, mobility: int = Mobility.NARROW) -> bool:
        return self.contains(point) and self.walking.item(mobility, int(point[1]), int(point[0])) == Cell.FREE

    def is_visible(self, player: int, point: Point) -> bool:
        return self.contains(point) and self.vision.item(player, int(point[1]), int(point[0])) == Sight.VISIBLE

    def level_at(self, point: Point) -> int:
        return self.level.item(int(point[1]), int(point[0]))

    def free_spot(self, point: Point, radius: float = 0, mobility: int = Mobility.NARROW) -> Point:
        """The nearest place to stand, clear of other units if a radius is given. Failing that, the point itself."""
        point = self.clamp(point)
        if self.game.kernels.find_spot(mobility, *point, radius):
            return self.world.spot_x, self.world.spot_y
        return point

    def reveal(self, owner: int, point: Point, radius: float, loops: float, detects: bool = False) -> None:
        """Give sight of an area. With too many at once, the one that would end first gives way."""
        world = self.world
        ends = [world.reveals[index].end_loop for index in range(world.reveal_count)]
        if len(ends) < MAX_REVEALS and min(ends, default=math.inf) > world.loop:
            index = world.reveal_count
            world.reveal_count += 1
        else:
            index = ends.index(min(ends))
        x, y = self.clamp(point)
        end = world.loop + round(loops)
        world.reveals[index] = Reveal(owner=owner, end_loop=end, detects=detects, x=x, y=y, radius=radius)
        world.vision_stale = True

    def footprint(self, kind: UnitType, point: Point, blocks: Blocks | None = None) -> tuple[Cells, Cells] | None:
        """The cells that it covers and those that it blocks: the given (x, y) cells, or else its type's square."""
        x, y = point
        if blocks:
            columns, rows = np.array(blocks, np.intp).T
        elif "minerals" in kind.traits:
            rows, columns = np.full(2, int(y)), np.array([int(x - 0.5), int(x + 0.5)]).clip(0, MAP_SIDE - 1)
        elif kind.footprint:
            window = square(point, kind.footprint)
            rows, columns = np.indices(self.obstacle[window].shape).reshape(2, -1)
            rows, columns = rows + window[0].start, columns + window[1].start
        else:
            return None
        solid = np.full(len(rows), "walkable" not in kind.traits)
        if kind.footprint == TOWNHALL_SIDE and not blocks:
            solid &= np.abs(rows + 0.5 - y) + np.abs(columns + 0.5 - x) < TOWNHALL_SIDE - 1
        return (rows, columns), (rows[solid], columns[solid])

    def occupy(self, unit: SimUnit, blocks: Blocks | None = None) -> None:
        """`blocks` is for the map's own neutrals. After the last of them, call `finish_map`."""
        footprint = self.footprint(unit.type, unit.position, blocks)
        if footprint is None:
            return
        self.footprints[unit.slot] = covered, blocked = footprint
        self._keep_townhalls_off(unit, 1)
        self.occupant[covered] = unit.slot
        if blocks is None:
            self.mark(blocked, unit.slot)
            self.share(unit)
        else:
            self._mark_narrow(blocked, unit.slot)

    def finish_map(self) -> None:
        """Work out where wide units can walk, once for all the map's neutrals."""
        self.walking[Mobility.WIDE] = terrain.for_wide_units(self.walking[Mobility.NARROW])
        self._roomy[1:-1, 1:-1] = terrain.roomy(self.walking[Mobility.WIDE])
        self.known.start({slot: blocked for slot, (_, blocked) in self.footprints.items() if len(blocked[0])})

    def share(self, unit: SimUnit) -> None:
        """Bring each player's grids up to date with what that player has seen of the unit."""
        blocked = self.footprints[unit.slot][1] if unit.slot in self.footprints else None
        self.known.update(unit, blocked if blocked and len(blocked[0]) else None)

    def vacate(self, unit: SimUnit) -> None:
        """Lift a unit's footprint. What it overlapped, as a gas building does its geyser, shows again."""
        if unit.slot not in self.footprints:
            return
        self._keep_townhalls_off(unit, -1)
        covered, blocked = self.footprints.pop(unit.slot)
        self.occupant[covered] = NOBODY
        self.mark(blocked, NOBODY)
        self.share(unit)
        for other in self.game.units_near(unit.position, unit.stats.radius + 1):
            if other.slot in self.footprints:
                covered, blocked = self.footprints[other.slot]
                if (self.occupant[covered] == NOBODY).any():
                    self.occupant[covered] = other.slot
                    self.mark(blocked, other.slot)

    def evict(self, point: Point, radius: float) -> None:
        """Move the ground units round a point off the cells where they can no longer stand."""
        for unit in self.game.units_near(point, radius):
            stats = unit.stats
            mobile = not (stats.flying or stats.remembered or unit.slot in self.footprints)
            if mobile and not self.is_walkable(unit.position, stats.mobility):
                unit.x, unit.y = self.free_spot(unit.position, 0, stats.mobility)

    def mark(self, cells: Cells, slot: int) -> None:
        """Block the cells for walking or, with NOBODY, open them."""
        if not len(cells[0]):
            return
        self._mark_narrow(cells, slot)
        bottom, left, top, right = terrain.widen(self.walking, cells)
        wide = self.walking[Mobility.WIDE, max(bottom - 1, 0) : top + 1, max(left - 1, 0) : right + 1]
        self._roomy[max(bottom, 1) :, max(left, 1) :][: len(wide) - 2, : wide.shape[1] - 2] = terrain.roomy(wide)
        self.world.obstacle_version += 1

    def _mark_narrow(self, cells: Cells, slot: int) -> None:
        self.obstacle[cells] = slot
        terrain.block(self.walking, self.game.map, cells, slot != NOBODY)

    def _keep_townhalls_off(self, unit: SimUnit, change: int) -> None:
        traits = unit.type.traits
        if not traits & {"minerals", "geyser"}:
            return
        window = square(unit.position, 2 * RESOURCE_MARGIN + 5)
        zone = self.near_resources[window]
        zone += change * _resource_zone(
            zone.shape, unit.x - window[1].start, unit.y - window[0].start, "minerals" in traits
        )


@functools.lru_cache(maxsize=64)
def _resource_zone(shape: tuple[int, int], x: float, y: float, minerals: bool) -> NDArray[np.int8]:
    """The footprint at (x, y) grown by the margin, less one cell at a field's corners and three at a geyser's."""
    half_width, half_height, cut = (1, 0.5, 1) if minerals else (1.5, 1.5, 2)
    across = np.abs(np.arange(shape[1]) + 0.5 - x) - half_width + 0.5
    along = (np.abs(np.arange(shape[0]) + 0.5 - y) - half_height + 0.5)[:, None]
    inside = (np.maximum(across, along) <= RESOURCE_MARGIN) & (across + along <= 2 * RESOURCE_MARGIN - cut)
    return inside.astype(np.int8)
