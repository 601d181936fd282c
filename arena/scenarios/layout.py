"""Lays a scenario out on one map with one seed: its territories, and where each group of units starts."""

import itertools
import random
from dataclasses import dataclass

from ...common.errors import InputError
from ...gamedata.clock import LOOPS_PER_SECOND
from ...layers.geometry import Point
from ...layers.kinds import KINDS
from ...layers.terrain import Routes, Terrain
from ...layers.unit import Unit
from .checks import draw, inside, is_list
from .names import Place, territory_of
from .places import Places
from .scenario import Orders, Scenario, Spawn, Territories

VITALS = ("life", "shields", "energy")


@dataclass(frozen=True)
class PlacedGroup:
    """A `Spawn` with all its chance drawn."""

    type: str
    count: int
    at: Point
    vitals: dict[str, tuple[float, ...]]
    """For each of its units."""
    orders: str
    route: tuple[Point, ...]


@dataclass(frozen=True)
class ScenarioLayout:
    ours: tuple[PlacedGroup, ...]
    theirs: tuple[PlacedGroup, ...]
    territories: dict[Point, Routes]
    """Each with the walks to it."""
    our_territories: tuple[Point, ...]
    their_territories: tuple[Point, ...]
    homes: tuple[Point, Point]
    goal: Point | None
    """The scenario's `reach`."""
    counter_attack_loops: float
    terrain: Terrain


class MapPlan:
    """What of a layout is the same for every seed."""

    def __init__(self, scenario: Scenario, places: Places) -> None:
        self._scenario, self._places = scenario, places
        self._owned: dict[str, tuple[Point, ...]] = dict.fromkeys(("ours", "free", "theirs"), ())
        self._territories: dict[Point, Routes] = {}
        if wanted := scenario.territories:
            with inside("territories"):
                near, between, far = self._choose_territories(wanted)
            self._territories = {at: places.terrain.ground.routes_to(at) for at in (*near, *between, *far)}
            ours, theirs = (far, near) if wanted.mirrored else (near, far)
            self._owned = {"ours": ours, "free": between, "theirs": theirs}

    def draw(self, seed: int) -> ScenarioLayout:
        scenario, places, chance = self._scenario, self._places, random.Random(seed)
        apart = draw(scenario.distance, chance)
        groups: tuple[list[PlacedGroup], list[PlacedGroup]] = [], []
        for side, owner in enumerate(("ours", "theirs")):
            for index, spawn in enumerate(getattr(scenario, owner).units):
                with inside(owner, "units", index):
                    groups[side].extend(self._groups(spawn, side, apart, chance))
        with inside("reach"):
            goal = None if scenario.reach is None else places.point(scenario.reach)
        wait = scenario.counter_attack_seconds
        return ScenarioLayout(
            tuple(groups[0]),
            tuple(groups[1]),
            self._territories,
            self._owned["ours"],
            self._owned["theirs"],
            places.homes,
            goal=goal,
            counter_attack_loops=float("inf") if wait is None else draw(wait, chance) * LOOPS_PER_SECOND,
            terrain=places.terrain,
        )

    def _groups(self, spawn: Spawn, side: int, apart: float, chance: random.Random) -> list[PlacedGroup]:
        """One, or one in each of several territories."""
        orders = spawn.orders or self._scenario.opponent
        with inside("route"):
            route = [point for place in spawn.route for point in self._points(place)]
        if side and orders == Orders.PATROL and not route:
            route = [at for at in self._territories if at not in self._owned["ours"]]
            chance.shuffle(route)
        if spawn.at:
            with inside("at"):
                starts = self._points(_one_of(spawn.at, chance))
        else:
            starts = route[:1] or [self._places.forward(self._places.point(0.5), -apart / 2, side)]
        groups = []
        for start in starts:
            kind, count = _one_of(spawn.type, chance), int(draw(spawn.count, chance))
            at = self._places.forward(start, draw(spawn.forward, chance), side)
            at = self._places.aside(at, draw(spawn.aside, chance))
            given = {name: points for name in VITALS if (points := getattr(spawn, name)) is not None}
            vitals = {name: tuple(draw(points, chance) for _ in range(count)) for name, points in given.items()}
            groups.append(PlacedGroup(kind, count, at, vitals, orders, tuple(route) or (at, self._places.homes[side])))
        return groups

    def _points(self, place: Place) -> list[Point]:
        if (territory := territory_of(place)) is None:
            return [self._places.point(place)]
        owner, index = territory
        return list(self._owned[owner]) if index is None else [self._owned[owner][index]]

    def _choose_territories(self, wanted: Territories) -> tuple[tuple[Point, ...], ...]:
        """Those near our start, those between, and those near theirs."""
        owners = ("theirs", "free", "ours") if wanted.mirrored else ("ours", "free", "theirs")
        if not is_list(wanted.ours):
            return _choose_bases(self._places, *map(wanted.count, owners))
        near, between, far = (
            tuple(map(self._places.point, getattr(wanted, each))) for each in ("ours", "free", "theirs")
        )
        if len({*near, *between, *far}) < len((*near, *between, *far)):
            raise InputError(f"two territories are at one place on {self._places.map_name}; move one")
        return near, between, far


def _one_of(options: tuple, chance: random.Random) -> str:
    return chance.choice(options) if len(options) > 1 else options[0]


def _choose_bases(places: Places, near_count: int, free_count: int, far_count: int) -> tuple[tuple[Point, ...], ...]:
    """The bases nearest to our start, then some on the other half that are as far apart as can be, then between."""
    terrain, needed = places.terrain, near_count + free_count + far_count
    bases = [base.pos for base in places.expansions(terrain)]
    if len(bases) < needed:
        raise InputError(
            f"{places.map_name} has {len(bases)} bases that can be walked to besides the starts, "
            f"and the scenario needs {needed}; choose a larger map"
        )
    routes = {base: terrain.ground.routes_to(base) for base in bases}

    def narrowest_gap(group: tuple[Point, ...]) -> float:
        return min((routes[end].length(start) for start, end in itertools.combinations(group, 2)), default=0)

    near, rest = tuple(bases[:near_count]), bases[near_count:]
    far = max(itertools.combinations(rest[-max(far_count, len(bases) // 2) :], far_count), key=narrowest_gap)
    unheld = [base for base in rest if base not in far]
    between = sorted(unheld, key=lambda base: sum(routes[base].length(held) for held in near + far))[:free_count]
    return near, tuple(between), far


def family(name: str) -> str:
    """A unit may change its mode as soon as it is made, as a gateway does once warp gates are researched."""
    return KINDS[name].counts_as[-1] if name in KINDS else name


def sort_into_groups(units: list[Unit], groups: tuple[PlacedGroup, ...]) -> list[list[int]]:
    """The API does not say which command made which unit, so each group takes the nearest of its type."""
    tags = []
    for group in groups:
        alike = [unit for unit in units if family(unit.kind.name) == family(group.type)]
        alike.sort(key=lambda unit: (unit.kind.name != group.type, abs(unit.pos - group.at)))
        tags.append([unit.tag for unit in alike[: group.count]])
        units = [unit for unit in units if unit.tag not in tags[-1]]
    return tags
