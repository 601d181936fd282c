"""Chooses where a structure goes."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

import numpy as np
from scipy import ndimage

from ...gamedata.units import Race
from ..cached import cached_property
from ..cover import is_under_fire
from ..geometry import Mask, Point, box, cell, corner_of, fits, squares, within
from ..kinds import KINDS, UnitKind
from ..matchups import ALL_KINDS
from ..terrain import Base
from ..unit import Unit
from .layout import ADDON_OFFSET, Layout
from .scene import Scene

TAKES_ROOM = {kind.name for kind in ALL_KINDS if not kind.is_flying and "cocoon" not in kind.type.traits}
TAKES_ADDON = {"Barracks", "Factory", "Starport"}

WAY_RADIUS = 12
SEARCH_LOOPS = 48


class Sites:
    """The places that are free at one step."""

    def __init__(self, scene: Scene, layout: Layout, planned: list[tuple[UnitKind, Point]]) -> None:
        self._scene = scene
        self._view = scene.view
        self._settings = scene.settings.production
        self._layout = layout
        self._planned = planned

    @cached_property
    def occupied(self) -> Mask:
        """The cells under structures, standing or planned, and under sieged tanks."""
        units = [*self._view.own.values(), *self._view.enemies]
        standing = [(unit.kind, unit.pos) for unit in units if not unit.kind.speed and unit.kind.name in TAKES_ROOM]
        return self._layout.cells_under(standing + self._planned)

    def take(self, kind: UnitKind, site: Point) -> None:
        self.occupied[box(site, kind.type.footprint)] = True

    def find_again(self, kind: UnitKind, near: Point | None) -> Point | None:
        """As `find`, for what is asked for round after round. The last answer stands for a while, if it still suits."""
        key, loop = (kind, near), self._view.loop
        found_loop, site = self._layout.last_found.get(key, (-SEARCH_LOOPS, None))
        if loop >= found_loop + SEARCH_LOOPS or (site is not None and not self._suits(kind, site)):
            _, site = self._layout.last_found[key] = loop, self.find(kind, near)
        return site

    def find(self, kind: UnitKind, near: Point | None = None) -> Point | None:
        if "gas_building" in kind.type.traits:
            return next(
                (site for site in self._geysers() if self._is_safe(site) and not self.occupied[cell(site)]), None
            )
        if kind.is_townhall:
            candidates: Iterable[Point] = (base.pos for base in self._expansions() if not self._is_cut_off(base))
        elif near is None:
            candidates = self._slots(kind)
        else:
            suited = (site for site in self._around(kind, near) if self._suits(kind, site))
            return next((site for site in suited if not self._closes_a_way(site, kind.type.footprint)), None)
        return next((site for site in candidates if self._suits(kind, site)), None)

    def landing(self, townhall: Unit) -> Point | None:
        """The base that a flying townhall is over, unless that is mined out, and otherwise our next."""
        bases = sorted(self._expansions(), key=lambda base: abs(base.pos - townhall.pos) > 5)
        return next((base.pos for base in bases if self._suits(KINDS[self._view.race.townhall], base.pos)), None)

    def unpowered_slot(self, kind: UnitKind) -> Point | None:
        """A slot that only lacks a pylon."""
        clear = (site for site in self._slots(kind) if self.is_clear(site, kind.type.footprint))
        return next((site for site in clear if self._is_safe(site)), None)

    def is_clear(self, site: Point, side: int) -> bool:
        if self._view.terrain.can_fly(site) and self.occupied.item(cell(site)):
            return False
        cells = box(site, side)
        is_buildable = self._view.terrain.buildable[cells].all() or site in self._view.memory.opened_sites
        return bool(is_buildable and not self.occupied[cells].any())

    def has_addon_room(self, site: Point) -> bool:
        return self.is_clear(site + ADDON_OFFSET, 2) and not self._view.creep[box(site + ADDON_OFFSET, 2)].any()

    def is_powered(self, site: Point) -> bool:
        """A pylon does not power what stands on higher ground."""
        height = self._view.terrain.height
        return any(
            abs(site - source) <= radius - 0.1 and height[cell(site)] <= height[cell(source)] + 4
            for source, radius in self._view.power
        )

    def _suits(self, kind: UnitKind, site: Point) -> bool:
        traits = kind.type.traits
        if "needs_creep" in traits and not self._view.creep.item(cell(site)):
            return False
        if not self.is_clear(site, kind.type.footprint) or not self._is_safe(site):
            return False
        creep = self._view.creep[box(site, kind.type.footprint)]
        if "needs_creep" in traits:
            return bool(creep.all())
        return ("creep_source" in traits or not creep.any()) and ("needs_power" not in traits or self.is_powered(site))

    def _closes_a_way(self, site: Point, side: int) -> bool:
        """Whether it would cut the ground round it in two for a narrow or a wide unit, as in the door of a wall."""
        area, layout = box(site, side + 2 * WAY_RADIUS), self._layout
        before = self._view.terrain.walkable[area] & ~self.occupied[area] & ~layout.walled[area]
        after = before.copy()
        after[box(site - corner_of(area), side)] = False
        return any(_ways_out(after, width) > _ways_out(before, width) for width in (1, 2))

    def _is_safe(self, site: Point) -> bool:
        is_threatened = within(self._threats, site, self._settings.danger_radius)
        return not is_threatened and self._scene.lessons.may_build_at(site, self._view.loop)

    @cached_property
    def _threats(self) -> list[Unit]:
        """With towers that are still going up."""
        towers = [unit for unit in self._view.enemy_structures if unit.kind.is_armed and not unit.is_ready]
        return [unit for unit in self._view.dangers + towers if unit.kind.ground_range >= 0]

    def _is_cut_off(self, base: Base) -> bool:
        """Whether a builder would have to pass a tower or a dug-in unit."""
        fixed = [unit for unit in self._threats + self._view.fresh_fighters if not unit.kind.speed]
        road = self._view.terrain.to_home.path(base.pos)[::3] if fixed else []
        return is_under_fire(takewhile(lambda point: not within(self._view.townhalls, point, 10), road), fixed)

    def _geysers(self) -> Iterator[Point]:
        for base, townhall in self._view.bases.items():
            if townhall.proto.build_progress > 0.7:
                yield from (unit.pos for unit in self._view.memory.geysers[base] if unit.proto.vespene_contents)

    def _expansions(self) -> list[Base]:
        """Near to us and far from the enemy first. A base that is short of fields counts as farther."""
        view, terrain = self._view, self._view.terrain
        to_enemy = view.to_enemy
        free = [base for base in terrain.bases if base not in view.bases and base not in view.enemy_bases]
        free = [base for base in free if base in terrain.reachable_bases and view.memory.mineral_fields[base]]

        def cost(base: Base) -> float:
            # The natural is the nearest base, wherever the enemy is.
            safety = self._settings.expansion_safety * min(300, to_enemy.length(base.pos)) * (len(view.bases) > 1)
            return terrain.to_home.length(base.pos) - safety - 4 * len(view.memory.mineral_fields[base])

        claimed = [hall for hall in view.named("CommandCenterFlying", "OrbitalCommandFlying") if hall.is_doing("LAND")]
        landings = [complex(at.x, at.y) for at in (hall.orders[0].target_world_space_pos for hall in claimed)]
        return sorted((base for base in free if base.pos not in landings), key=cost)

    def _slots(self, kind: UnitKind) -> Iterator[Point]:
        """At our own bases first. When those are full, at the next ones."""
        view = self._view
        sizes = ["small"] if kind.type.footprint == 2 else ["addon"] if kind.name in TAKES_ADDON else ["large", "addon"]
        enemy, race = view.memory.enemy_race, view.race
        if kind.name in race.wall and (enemy is None or enemy.name.lower() in race.walls_against):
            yield from self._layout.wall.get(sizes[0], ())
            # Only zerglings are worth a wall at the natural, and only while we mean to stay there.
            if enemy == Race.ZERG and view.terrain.bases[1] in view.bases:
                yield from self._layout.natural_slots.get(sizes[0], ())
        for base in [*view.bases, *(base for base in view.terrain.bases[:4] if base not in view.bases)]:
            for size in sizes:
                slots = self._layout.slots(base, size)
                if kind.name == "Pylon":
                    # One to each block before a second to any, so that the most slots have power.
                    pylons = view.named("Pylon")
                    slots = sorted(slots, key=lambda slot: bool(within(pylons, slot, 4.5)))
                yield from slots

    def _around(self, kind: UnitKind, near: Point) -> list[Point]:
        """Level with the point and off the roads, outside the blocks, nearest first."""
        terrain, layout, side = self._view.terrain, self._layout, kind.type.footprint
        in_slots = _nearest_first(self._slots(kind), near, 4) if kind.name == "Pylon" else []
        radius = self._settings.near_radius
        area = box(near, 2 * radius + side)
        free = terrain.buildable[area] & ~(self.occupied[area] | layout.townhall_sites[area] | layout.roads[area])
        free &= ~layout.taken[area] & (np.abs(terrain.height[area] - terrain.height[cell(near)]) < 8)
        sites = corner_of(area) + squares(free, side)
        return in_slots + _nearest_first(sites.tolist(), near, radius - 2 * (kind.name == "Pylon"))


def _ways_out(ground: Mask, width: int) -> int:
    """How many separate parts of the ground reach its edge."""
    rows, columns = ground.shape
    labels, _ = ndimage.label(fits(ground, width, width)[: rows - width + 1, : columns - width + 1])
    return len(set(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]).tolist()) - {0})


def _nearest_first(sites: Iterable[Point], point: Point, radius: float) -> list[Point]:
    """Those within the radius."""
    return sorted((site for site in sites if abs(site - point) <= radius), key=lambda site: abs(site - point))
