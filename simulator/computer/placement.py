"""Where the computer puts its structures."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...gamedata.abilities import ABILITIES
from ...gamedata.production import RECIPES, Method, Recipe
from ...gamedata.units import UNITS, UnitType
from ...gamedata.weapons import WEAPONS
from ..engine import queries
from ..engine.commands import Result
from ..state.unit import SimUnit
from .group import Mask, UnitGroup, place_of, point_of
from .map_analysis import AT_BASE, BaseLocation
from .state import ComputerState

Places = NDArray[np.complex128]
Standing = list[tuple[UnitType, complex]]

PYLON = "Pylon"
BUILD_RADIUS = 26
LANE = 2
"""Cells left between structures, so that the widest units get through."""
RAMP_CLEARANCE = 2
ROAD_STEPS, ROAD_HALF_WIDTH = 35, 2.5
"""The way out of the main and the natural is kept clear."""
POWER_RADIUS = 6
POWERED_ROOM = 60
"""Powered places for a gateway that it likes to have. They overlap, so this is room for three or four."""
ENEMY_CLEARANCE = 16
TRIES = 5
ADDON_WIDTH = 2
TAKES_ADDON = {maker for recipe in RECIPES if recipe.method is Method.ADDON for maker in recipe.makers}
WALKED_OVER = "SupplyDepot"
"""It is lowered when finished, and so needs no lane."""

OFFSETS = np.add.outer(1j * np.arange(-POWER_RADIUS, POWER_RADIUS), np.arange(-POWER_RADIUS, POWER_RADIUS)) + 0.5 + 0.5j
"""From a pylon, which stands on the corner of a cell, to the places for a gateway around it."""
SPOILT = np.maximum(abs(OFFSETS.real), abs(OFFSETS.imag)) < 2.5 + LANE
GAINED = (abs(OFFSETS) <= POWER_RADIUS) & ~SPOILT


class BuildingPlacer:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._build_areas: dict[BaseLocation, Mask] = {}
        game_map = state.game.map
        rows, columns = np.indices(game_map.height.shape)
        self._cells: Places = np.asarray(columns + 0.5 + 1j * (rows + 0.5))
        ramps = game_map.walkable & ~game_map.buildable
        self._usable = (
            game_map.buildable & state.terrain.ground & ~ndimage.maximum_filter(ramps, 2 * RAMP_CLEARANCE + 1)
        )
        road = state.terrain.home
        for _ in range(ROAD_STEPS):
            road = state.terrain.towards_enemy(road, 2)
            self._usable[_around(road, ROAD_HALF_WIDTH)] = False
        for base in state.terrain.all_bases:
            window = _around(base.place, 12)
            cells = self._cells[window]
            self._usable[window] &= np.maximum(abs((cells - base.place).real), abs((cells - base.place).imag)) > 4.5
            for resource in (*base.fields, *base.geysers):
                self._usable[window] &= abs(cells - (0.3 * base.place + 0.7 * place_of(resource))) > 4

    def free_base(self) -> BaseLocation | None:
        """The best base that it knows to have minerals and no owner."""
        state = self._state
        ordered = [complex(order.x, order.y) for recipe, order in state.own.orders if UNITS[recipe.product].is_townhall]
        enemy = [seen.place for seen in state.intel.structures.values()]
        enemy += [start for start in state.terrain.enemy_starts if not state.intel.is_explored(start)][-1:]
        for base in state.terrain.bases:
            taken = base.townhall(state.own.townhalls) or any(abs(each - base.place) < AT_BASE for each in ordered)
            if taken or any(abs(each - base.place) < ENEMY_CLEARANCE for each in enemy):
                continue
            player = state.player.id
            known = any(each.snapshots[player].present or (each.alive and each.seen[player]) for each in base.fields)
            if known and self._allows(state.build.race_units.townhall, base.place):
                return base
        return None

    def free_geyser(self) -> SimUnit | None:
        state = self._state
        ordered = {order.target_tag for _, order in state.own.orders}
        geysers = (geyser for base, hall in state.held_bases() if hall.is_ready for geyser in base.geysers)
        return next((each for each in geysers if each.partner < 0 and each.contents and each.tag not in ordered), None)

    def for_structure(self, unit: UnitType, planned: Standing) -> complex | None:
        """A place in one of its bases. `planned` has what was ordered since the last update."""
        state = self._state
        standing = [(each.type, place_of(each)) for each in state.own.structures] + planned
        standing += [
            (UNITS[recipe.product], complex(order.x, order.y))
            for recipe, order in state.own.orders
            if recipe.method is Method.BUILD
        ]
        bases = [base for base, hall in state.held_bases() if hall.is_ready] or state.terrain.bases[:1]
        alike = np.array([place for other, place in standing if other is unit], np.complex128)
        if "power_source" in unit.traits:
            return self._best(unit, *self._for_pylon(unit, bases, standing, alike))
        if unit.name in WEAPONS:
            bases.sort(key=lambda base: (abs(alike - base.place) < ENEMY_CLEARANCE).sum())
        for base in bases:
            places = self._fitting(unit, base, standing)
            if "needs_power" in unit.traits:
                places = places[
                    _powered(places, UnitGroup([each for each in state.own.named(PYLON) if each.is_ready]).places)
                ]
            by_minerals = unit.name == WALKED_OVER or unit.name in WEAPONS
            if place := self._best(unit, places, np.abs(places - (base.mineral_line if by_minerals else base.place))):
                return place
        return None

    def for_warp(self, recipe: Recipe, near: complex) -> complex | None:
        state = self._state
        pylons = sorted(
            (place_of(each) for each in state.own.named(PYLON) if each.is_ready), key=lambda p: abs(p - near)
        )
        for pylon in pylons[:TRIES]:
            turn = state.random.uniform(0, math.tau)
            place = state.terrain.inside(
                pylon + state.random.uniform(2, POWER_RADIUS) * complex(math.cos(turn), math.sin(turn))
            )
            if math.isfinite(state.terrain.walk(place)) and self._answers(recipe.ability, place):
                return place
        return None

    def _for_pylon(
        self, pylon: UnitType, bases: list[BaseLocation], standing: Standing, pylons: Places
    ) -> tuple[Places, NDArray[np.float64]]:
        """Places and their costs. It powers new ground while powered room is short, and else takes up the least."""
        rooms = [self._fitting(UNITS["Gateway"], base, standing) for base in bases]
        powers = [_powered(room, pylons) for room in rooms]
        short = sum(powered.sum() for powered in powers) < POWERED_ROOM
        places, costs = [], []
        for base, room, powered in zip(bases, rooms, powers, strict=True):
            here = self._fitting(pylon, base, standing)
            first_here = len(pylons) > 2 and not (abs(pylons - base.place) < ENEMY_CLEARANCE).any()
            distances = abs(here - base.place) + abs(base.place - self._state.terrain.home) / 2
            worth = -_sum_around(here, SPOILT, room, powered + 0.25)
            if short or first_here:
                worth += _sum_around(here, GAINED, room, ~powered)
            places.append(here)
            costs.append(distances - worth - POWERED_ROOM * first_here)
        return np.concatenate(places), np.concatenate(costs)

    def _best(self, unit: UnitType, places: Places, costs: NDArray[np.float64]) -> complex | None:
        cheapest = np.argsort(costs, kind="stable")[:TRIES].tolist()
        # Luck keeps it from asking again and again for a place that its builder cannot reach.
        cheapest.sort(key=lambda index: costs[index] + self._state.random.random())
        return next((place for place in places[cheapest].tolist() if self._allows(unit.name, place)), None)

    def _fitting(self, unit: UnitType, base: BaseLocation, standing: Standing) -> Places:
        state = self._state
        window = _around(base.place, BUILD_RADIUS)
        free = np.zeros_like(self._usable)
        free[window] = self._build_area(base)
        for other, place in standing:
            if abs(place - base.place) > 2 * BUILD_RADIUS:
                continue
            lane = 0 if WALKED_OVER in (*unit.counts_as, *other.counts_as) else LANE
            free[_around(place, other.footprint / 2 + lane, ADDON_WIDTH * (other.name in TAKES_ADDON))] = False
        free = free[window]
        creep = state.game.memory["creep"][: len(self._usable), : self._usable.shape[1]][window] != 0
        free &= creep if "needs_creep" in unit.traits else ~creep
        if not unit.supply_provided or unit.is_townhall:
            free &= ndimage.minimum_filter(state.terrain.ground[window], 3)
        side = unit.footprint
        size = side, side + ADDON_WIDTH * (unit.name in TAKES_ADDON)
        corners = ndimage.minimum_filter(free, size, mode="constant", origin=[-(each // 2) for each in size])
        return self._cells[window][corners] + (side - 1) / 2 * (1 + 1j)

    def _build_area(self, base: BaseLocation) -> Mask:
        """The usable ground on the base's own plateau."""
        if base not in self._build_areas:
            window, game_map = _around(base.place, BUILD_RADIUS), self._state.game.map
            plateaus, _ = ndimage.label(game_map.buildable[window])
            distances = abs(self._cells[window] - base.place)
            own = plateaus == plateaus.flat[distances.argmin()]
            self._build_areas[base] = own & self._usable[window] & (distances <= BUILD_RADIUS)
        return self._build_areas[base]

    def _allows(self, name: str, place: complex) -> bool:
        return self._answers(UNITS[name].creation_ability, place)

    def _answers(self, ability: str, place: complex) -> bool:
        state = self._state
        return queries.placement(state.game, state.player.id, ABILITIES[ability].id, point_of(place)) == Result.Success


def _powered(places: Places, pylons: Places) -> Mask:
    return abs(places[:, None] - pylons).min(axis=1, initial=np.inf) <= POWER_RADIUS


def _sum_around(pylons: Places, offsets: Mask, gateways: Places, weights: NDArray) -> NDArray[np.float64]:
    """For each place for a pylon, the sum of the weights of the places for a gateway at these of the `OFFSETS`."""
    if not len(pylons) or not len(gateways):
        return np.zeros(len(pylons))
    both = np.concatenate([pylons, gateways])
    columns, rows = both.real.astype(int), both.imag.astype(int)
    columns, rows = columns - columns.min(), rows - rows.min()
    grid = np.zeros((rows.max() + 1, columns.max() + 1))
    grid[rows[len(pylons) :], columns[len(pylons) :]] = weights
    return ndimage.correlate(grid, offsets, mode="constant")[rows[: len(pylons)], columns[: len(pylons)]]


def _around(place: complex, reach: float, more_east: int = 0) -> tuple[slice, slice]:
    rows = slice(max(round(place.imag - reach), 0), round(place.imag + reach))
    return rows, slice(max(round(place.real - reach), 0), round(place.real + reach) + more_east)
