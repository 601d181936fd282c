"""Lays out building slots round each base, in blocks with lanes between, so that nothing is ever walled in."""

import numpy as np
from scipy import ndimage

from ...gamedata.units import Race
from ..geometry import Mask, Point, box, cell, fits, towards
from ..kinds import UnitKind
from ..races import Block, RaceData
from ..terrain import Base, Terrain
from .walls import natural_wall, ramp_slots

SIDES = {"small": 2, "large": 3, "addon": 3}
ADDON_OFFSET = 2.5 - 0.5j
HOME_RADIUS, BASE_RADIUS = 26, 16
ROAD_WIDTH = 3

Slots = dict[str, list[Point]]
"""The centres of the slots of each size, best first."""


class Layout:
    def __init__(self, terrain: Terrain, race: RaceData) -> None:
        self._terrain = terrain
        self._race = race
        self._slots: dict[Base, Slots] = {}
        self._drawn: set[tuple[UnitKind, Point]] = set()
        self._cells: Mask = np.zeros_like(terrain.walkable)
        self._passable = terrain.walkable.copy()
        self.last_found: dict[tuple[UnitKind, Point | None], tuple[int, Point | None]] = {}
        """By structure and the place that it is wanted near, when a site was last looked for, and that site."""
        self.taken: Mask = np.zeros_like(terrain.walkable)
        """The cells of all blocks so far."""
        self.townhall_sites: Mask = np.zeros_like(terrain.walkable)
        self.roads: Mask = np.zeros_like(terrain.walkable)
        """The ways from home to every base."""
        self._mineral_lines = np.zeros_like(terrain.walkable)
        for base in terrain.bases:
            self._passable[box(base.pos, 5)] = False
            self.townhall_sites[box(base.pos, 5)] = True
            self._mineral_lines[box(base.pos, 7)] = True
            # Eggs lie south of a hatchery, and would shut a narrow lane with new units in it.
            self._mineral_lines[box(base.pos - 2j, 9)] |= race.shares_larvae
            for resource in base.minerals + base.geysers:
                for distance in (1, 3):
                    self._mineral_lines[box(towards(resource, base.pos, distance), 3)] = True
            for point in terrain.to_home.path(base.pos):
                self.roads[cell(point)] = True
        self.roads = ndimage.maximum_filter(self.roads, ROAD_WIDTH)
        self.wall: Slots = ramp_slots(terrain, race.race)
        self.natural_wall = natural = natural_wall(terrain, race.race)
        self.natural_slots: Slots = {}
        if natural:
            self.natural_slots = {"large": list(natural.pieces), "small": [natural.pylon] if natural.pylon else []}
            self.roads[box(natural.door[0], 5)] = True
        for size, places in [*self.wall.items(), *self.natural_slots.items()]:
            for place in places:
                self.taken[box(place, SIDES[size])] = True
                self.taken[box(place + ADDON_OFFSET, 2)] |= size == "addon"
        self.walled: Mask = self.taken.copy()
        """The cells of the wall, built or not."""
        if race.race == Race.PROTOSS and terrain.door_wall:
            # The way out turns aside to the door.
            self.roads[box(terrain.door_wall.door, 7)] = True

    def cells_under(self, things: list[tuple[UnitKind, Point]]) -> Mask:
        """A new grid each time. Most things stand from one call to the next, so only the changes are drawn."""
        standing = set(things)
        if not standing >= self._drawn:
            self._drawn, self._cells = set(), np.zeros_like(self._cells)
        for kind, place in standing - self._drawn:
            self._cells[box(place, kind.type.footprint or 2)] = True
        self._drawn = standing
        return self._cells.copy()

    def slots(self, base: Base, size: str) -> list[Point]:
        if base not in self._slots:
            self._slots[base] = self._lay_out(base)
        return self._slots[base][size]

    def _lay_out(self, base: Base) -> Slots:
        terrain = self._terrain
        radius = HOME_RADIUS if base is terrain.home else BASE_RADIUS
        area = box(base.pos, 2 * radius + 9)
        rows, columns = np.indices(terrain.walkable[area].shape)
        corners = columns + area[1].start + (rows + area[0].start) * 1j
        is_level = np.abs(terrain.height[area] - terrain.height[cell(base.pos)]) < 4
        plateaus, _ = ndimage.label(terrain.walkable[area] & is_level)
        plateau = plateaus == plateaus[cell(base.pos - corners[0, 0])]
        free = plateau & terrain.buildable[area] & ~self.roads[area] & ~self._mineral_lines[area]
        free &= np.abs(corners - base.pos) <= radius

        slots: Slots = {size: [] for size in SIDES}
        for block in self._race.blocks:
            for corner in self._place(block, base, free, area, corners):
                for size, offsets in block.slots.items():
                    slots[size] += [corner + complex(*offset) + SIDES[size] * (0.5 + 0.5j) for offset in offsets]
        return slots

    def _place(
        self, block: Block, base: Base, free: Mask, area: tuple[slice, slice], corners: np.ndarray
    ) -> list[Point]:
        """The lower left corners of as many such blocks as fit, nearest to the townhall first."""
        width, height = block.width, block.height
        to_middle = complex(width, height) / 2
        allowed = fits(free, width, height) & fits(self._passable[area], width, height, margin=min(block.lane, 1))
        allowed &= fits(~self.taken[area], width, height, margin=block.lane)
        candidates = corners[allowed]
        candidates = candidates[np.abs(candidates + to_middle - base.pos).argsort(kind="stable")]
        placed: list[Point] = []
        while len(candidates) and len(placed) < block.most:
            placed.append(complex(candidates[0]))
            self.taken[box(placed[-1] + to_middle, width, height)] = True
            apart = candidates - placed[-1]
            candidates = candidates[(abs(apart.real) >= width + block.lane) | (abs(apart.imag) >= height + block.lane)]
        return placed
