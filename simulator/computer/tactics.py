"""What single units do in a fight: siege, cast, step back, pick a target, and find what is cloaked."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from ...common.csv_tables import read_table
from ...gamedata.production import RECIPES_BY_PRODUCT
from ..state.unit import SimUnit
from .group import UnitGroup, place_of, towards
from .kinds import UnitProfile
from .levels import TABLES, Skill
from .state import ComputerState
from .upkeep import SCAN, charged

CONTACT = 15
SIEGE_MODES = {"SiegeTank": ("SiegeTankSieged", 13.0), "LurkerMP": ("LurkerMPBurrowed", 9.0)}
"""The mode that a unit fights in, and how near an enemy on the ground must be for it."""
SIEGED_LOOPS = 90
"""How long it stays so with nothing in reach."""
CASTING_LOOPS = 16
SPELL_RADIUS = 2
KITE_STEP = 2.5
KITE_COOLDOWN_LOOPS = 8
SCAN_PAUSE_LOOPS = 270
HUNTERS = 10


class Aim(StrEnum):
    SELF = "self"
    UNIT = "unit"
    POINT = "point"


@dataclass(frozen=True)
class CastRule:
    """A row of casts.csv."""

    unit: str
    ability: str
    aim: Aim
    reach: float
    least_enemies: int
    """In reach, or for an aimed spell, around its target."""
    hits_air: bool
    pause_loops: int
    least_health: float = 0.0


CASTS = {cast.unit: cast for cast in read_table(TABLES / "casts.csv", CastRule)}


class Tactics:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._busy_until: dict[int, int] = {}
        self._scan_loop = 0
        self.in_contact = False

    def act(self, *, retreating: bool) -> None:
        state = self._state
        soldiers, enemies = state.own.soldiers, state.intel.targets
        self._detect()
        self.in_contact = False
        if not soldiers or not enemies:
            self._siege(None)
            return
        distances = soldiers.distances(enemies)
        self._siege(distances)
        engaged = (distances.min(axis=1) <= CONTACT).nonzero()[0].tolist()
        self.in_contact = bool(engaged)
        if retreating or not engaged or not state.can(Skill.CASTS) or not (armed := enemies.strengths > 0).any():
            return
        enemies, distances = enemies.where(armed), distances[:, armed]
        kites, focuses, reaction_loops = state.can(Skill.KITES), state.can(Skill.FOCUSES), state.level.reaction_loops
        nearest = distances.argmin(axis=1).tolist()
        struck: list[complex] = []
        for index in engaged:
            unit, kind = soldiers.units[index], soldiers.kinds[index]
            if unit.tag in state.reserved or unit.tag in state.ordered:
                continue
            if kind.name in CASTS and self._cast(unit, CASTS[kind.name], enemies, distances[index], struck):
                continue
            if not (unit.cooldown > 0 and unit.stats.speed):
                continue
            if kites and self._kite(unit, kind, enemies.units[nearest[index]], enemies.kinds[nearest[index]]):
                continue
            if focuses and kind.range > 3 and unit.cooldown <= reaction_loops:
                self._focus(unit, kind, enemies, distances[index])

    def _detect(self) -> None:
        """Brings a detector or a scan to a cloaked enemy, and soldiers to shoot what that shows."""
        state = self._state
        for place in state.intel.cloaked[:1]:
            detectors = UnitGroup(state.own.named(state.build.race_units.detector)).nearest(place)
            if detectors:
                state.order("MOVE", detectors, towards(place, place_of(detectors[0]), 6))
            if detectors or charged(state, "OrbitalCommand", SCAN):
                state.send(state.own.soldiers.near(place, 3 * CONTACT).nearest(place, HUNTERS), place)
            distant = not detectors or abs(place_of(detectors[0]) - place) > 2 * CONTACT
            if distant and state.game.loop >= self._scan_loop and state.own.soldiers.near(place, 10):
                scanned = state.order(SCAN, charged(state, "OrbitalCommand", SCAN)[:1], place)
                self._scan_loop = state.game.loop + SCAN_PAUSE_LOOPS * scanned

    def _siege(self, distances: NDArray[np.float64] | None) -> None:
        """`distances` are from the soldiers to the enemies in sight, if there are both."""
        state, soldiers = self._state, self._state.own.soldiers
        for index, kind in enumerate(soldiers.kinds):
            if kind.name not in SIEGE_MODES:
                continue
            unit, (mode, reach) = soldiers.units[index], SIEGE_MODES[kind.name]
            if unit.order_count and unit.orders[0].locked:
                continue
            if kind.unit.name != mode:
                near = distances is not None and ((distances[index] <= reach) & ~state.intel.targets.flying).any()
                if near and state.order(RECIPES_BY_PRODUCT[mode][0].ability, [unit]):
                    self._busy_until[unit.tag] = state.game.loop + 2 * SIEGED_LOOPS
            elif max(self._busy_until.get(unit.tag, 0), unit.fired_loop + SIEGED_LOOPS) < state.game.loop:
                state.order(RECIPES_BY_PRODUCT[kind.name][-1].ability, [unit])

    def _cast(
        self, unit: SimUnit, cast: CastRule, enemies: UnitGroup, distances: NDArray[np.float64], struck: list[complex]
    ) -> bool:
        state, ability = self._state, self._state.game.patch.abilities[cast.ability]
        if self._busy_until.get(unit.tag, 0) > state.game.loop or unit.energy < ability.energy:
            return False
        if unit.stats.cloaked and cast.aim is Aim.SELF:
            return False
        if unit.health < cast.least_health * unit.stats.health or not state.player.has(ability.requires):
            return False
        in_reach = enemies.where((distances <= cast.reach) & (cast.hits_air | ~enemies.flying))
        target: SimUnit | complex | None = None
        if cast.aim is not Aim.SELF and in_reach:
            centre = in_reach.densest_place(SPELL_RADIUS)
            spoilt = any(abs(centre - other) < 2 * SPELL_RADIUS for other in struck) and ability.energy > 0
            if spoilt or (cast.aim is Aim.POINT and state.own.soldiers.near(centre, SPELL_RADIUS)):
                return False
            in_reach = enemies.near(centre, SPELL_RADIUS)
            target = centre if cast.aim is Aim.POINT else max(in_reach, key=lambda enemy: enemy.health + enemy.shields)
            struck += [centre] * (len(in_reach) >= cast.least_enemies)
        if len(in_reach) < cast.least_enemies:
            return False
        self._busy_until[unit.tag] = state.game.loop + cast.pause_loops + CASTING_LOOPS
        return state.order(cast.ability, [unit], target)

    def _kite(self, unit: SimUnit, kind: UnitProfile, enemy: SimUnit, enemy_kind: UnitProfile) -> bool:
        """While its weapon cools, a unit steps back from an enemy that it outranges."""
        outranges = kind.range >= enemy_kind.range + 2 and (
            enemy_kind.hits_air if kind.flying else enemy_kind.hits_ground
        )
        if not outranges or unit.cooldown < max(KITE_COOLDOWN_LOOPS, self._state.level.reaction_loops):
            return False
        here, there = place_of(unit), place_of(enemy)
        if abs(here - there) > enemy_kind.range + unit.stats.radius + enemy.stats.radius + 1.5:
            return False
        return self._state.order("MOVE", [unit], self._state.terrain.inside(towards(here, there, -KITE_STEP)))

    def _focus(self, unit: SimUnit, kind: UnitProfile, enemies: UnitGroup, distances: NDArray[np.float64]) -> None:
        """Of the enemies in range, the one that is worth most for the health it has left."""
        reachable = np.where(enemies.flying, kind.hits_air, kind.hits_ground) & (
            distances <= kind.range + unit.stats.radius
        )
        if reachable.any():
            best = enemies.units[int((reachable * enemies.priorities).argmax())]
            if best.tag != unit.engaged_tag:
                self._state.order("ATTACK", [unit], best)
