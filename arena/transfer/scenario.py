"""Territory scenarios: which of a map's bases are the territories, and who starts where."""

import itertools
from dataclasses import dataclass
from enum import StrEnum

from ...common.errors import InputError
from ...layers.geometry import Point
from ...layers.terrain import Routes, Terrain
from .territory.state import GARRISON

TROOP = "Stalker"
"""Half of its life is shields, which come back out of a fight. So a retreat can pay."""


class ScenarioVariant(StrEnum):
    BASIC = "basic"
    MIRRORED = "mirrored"
    """The paper's level 3: the sides change territories, so ours lie apart and the army starts split."""
    LARGER = "larger"
    """The paper's level 4: half as many again of everything."""


@dataclass(frozen=True)
class Size:
    territories_each: int
    """Ours, the enemy's and nobody's."""
    troops: int
    enemy_garrison: int
    enemy_patrol: int
    enemy_reserve: int
    time_limit_seconds: int

    @property
    def enemy_troops(self) -> int:
        return self.territories_each * self.enemy_garrison + self.enemy_patrol + self.enemy_reserve


BASIC_SIZE = Size(2, troops=14, enemy_garrison=3, enemy_patrol=3, enemy_reserve=5, time_limit_seconds=240)
LARGER_SIZE = Size(3, troops=21, enemy_garrison=3, enemy_patrol=5, enemy_reserve=8, time_limit_seconds=360)


@dataclass(frozen=True)
class Scenario:
    size: Size
    territories: dict[Point, Routes]
    """Each with the walks to it."""
    ours: tuple[Point, ...]
    theirs: tuple[Point, ...]
    army_starts: tuple[Point, ...]
    """Where the field army starts, in equal parts."""

    def our_troops(self) -> dict[Point, int]:
        """The garrisons, and the field army."""
        field_army = self.size.troops - GARRISON * len(self.ours)
        return {
            place: GARRISON + (place in self.army_starts) * field_army // len(self.army_starts) for place in self.ours
        }

    def walk(self, start: Point, territory: Point) -> float:
        return self.territories[territory].length(start)


def lay_out(terrain: Terrain, variant: ScenarioVariant, map_name: str) -> Scenario:
    """We hold the bases nearest to our start. The enemy's are on its half, and as far apart as they can be."""
    size = LARGER_SIZE if variant == ScenarioVariant.LARGER else BASIC_SIZE
    count = size.territories_each
    starts = {terrain.home, *terrain.to_enemy_starts}
    places = [base.pos for base in terrain.bases if base not in starts and terrain.can_reach(base.pos)]
    if len(places) < 3 * count:
        raise InputError(
            f"{map_name} has {len(places)} bases that can be walked to besides the starts, "
            f"and the {variant} scenario needs {3 * count}; choose a larger map"
        )
    routes = {place: terrain.ground.routes_to(place) for place in places}

    def narrowest_gap(group: tuple[Point, ...]) -> float:
        return min(routes[end].length(start) for start, end in itertools.combinations(group, 2))

    near, rest = tuple(places[:count]), places[count:]
    far = max(itertools.combinations(rest[-max(count, len(places) // 2) :], count), key=narrowest_gap)
    unheld = [place for place in rest if place not in far]
    between = sorted(unheld, key=lambda place: sum(routes[place].length(held) for held in near + far))[:count]
    territories = {place: routes[place] for place in (*near, *between, *far)}
    if variant == ScenarioVariant.MIRRORED:
        return Scenario(size, territories, ours=far, theirs=near, army_starts=far)
    return Scenario(size, territories, ours=near, theirs=far, army_starts=near[-1:])
