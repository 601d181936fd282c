"""What single units do in a fight: siege, cast, step back, pick a target, and find what is cloaked."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from ...gamedata.abilities import ABILITIES
from ...gamedata.production import RECIPES_BY_PRODUCT
from ...gamedata.table import read_table
from ..state.unit import Unit
from .group import Group, place_of, towards
from .kinds import Kind
from .levels import TABLES, Skill
from .seat import Seat
from .upkeep import SCAN, charged

CONTACT = 15
DUG_IN = {"SiegeTank": ("SiegeTankSieged", 13.0), "LurkerMP": ("LurkerMPBurrowed", 9.0)}
"""The mode that a unit fights in, and how near an enemy on the ground must be for it."""
DUG_IN_LOOPS = 90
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
class Cast:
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


CASTS = {cast.unit: cast for cast in read_table(TABLES / "casts.csv", Cast)}


class Tactics:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._busy_until: dict[int, int] = {}
        self._scan_loop = 0
        self.in_contact = False

    def act(self, *, retreating: bool) -> None:
        seat = self._seat
        soldiers, foes = seat.own.soldiers, seat.intel.targets
        self._detect()
        self.in_contact = False
        if not soldiers or not foes:
            self._dig_in(None)
            return
        distances = soldiers.distances(foes)
        self._dig_in(distances)
        engaged = (distances.min(axis=1) <= CONTACT).nonzero()[0].tolist()
        self.in_contact = bool(engaged)
        if retreating or not engaged or not seat.can(Skill.CASTS) or not (armed := foes.strengths > 0).any():
            return
        foes, distances = foes.where(armed), distances[:, armed]
        kites, focuses, reaction_loops = seat.can(Skill.KITES), seat.can(Skill.FOCUSES), seat.level.reaction_loops
        nearest = distances.argmin(axis=1).tolist()
        struck: list[complex] = []
        for index in engaged:
            unit, kind = soldiers.units[index], soldiers.kinds[index]
            if unit.tag in seat.errands or unit.tag in seat.ordered:
                continue
            if kind.name in CASTS and self._cast(unit, CASTS[kind.name], foes, distances[index], struck):
                continue
            if not (unit.cooldown > 0 and unit.stats.speed):
                continue
            if kites and self._kite(unit, kind, foes.units[nearest[index]], foes.kinds[nearest[index]]):
                continue
            if focuses and kind.range > 3 and unit.cooldown <= reaction_loops:
                self._focus(unit, kind, foes, distances[index])

    def _detect(self) -> None:
        """Brings a detector or a scan to a blur, and soldiers to shoot what that shows."""
        seat = self._seat
        for blur in seat.intel.blurs[:1]:
            detectors = Group(seat.own.named(seat.build.basics.detector)).nearest(blur)
            if detectors:
                seat.order("MOVE", detectors, towards(blur, place_of(detectors[0]), 6))
            if detectors or charged(seat, "OrbitalCommand", SCAN):
                seat.send(seat.own.soldiers.near(blur, 3 * CONTACT).nearest(blur, HUNTERS), blur)
            distant = not detectors or abs(place_of(detectors[0]) - blur) > 2 * CONTACT
            if distant and seat.game.loop >= self._scan_loop and seat.own.soldiers.near(blur, 10):
                scanned = seat.order(SCAN, charged(seat, "OrbitalCommand", SCAN)[:1], blur)
                self._scan_loop = seat.game.loop + SCAN_PAUSE_LOOPS * scanned

    def _dig_in(self, distances: NDArray[np.float64] | None) -> None:
        """`distances` are from the soldiers to the enemies in sight, if there are both."""
        seat, soldiers = self._seat, self._seat.own.soldiers
        for index, kind in enumerate(soldiers.kinds):
            if kind.name not in DUG_IN:
                continue
            unit, (mode, reach) = soldiers.units[index], DUG_IN[kind.name]
            if unit.order_count and unit.orders[0].locked:
                continue
            if kind.unit.name != mode:
                near = distances is not None and ((distances[index] <= reach) & ~seat.intel.targets.flying).any()
                if near and seat.order(RECIPES_BY_PRODUCT[mode][0].ability, [unit]):
                    self._busy_until[unit.tag] = seat.game.loop + 2 * DUG_IN_LOOPS
            elif max(self._busy_until.get(unit.tag, 0), unit.fired_loop + DUG_IN_LOOPS) < seat.game.loop:
                seat.order(RECIPES_BY_PRODUCT[kind.name][-1].ability, [unit])

    def _cast(self, unit: Unit, cast: Cast, foes: Group, distances: NDArray[np.float64], struck: list[complex]) -> bool:
        seat, ability = self._seat, ABILITIES[cast.ability]
        if self._busy_until.get(unit.tag, 0) > seat.game.loop or unit.energy < ability.energy:
            return False
        if unit.stats.cloaked and cast.aim is Aim.SELF:
            return False
        if unit.health < cast.least_health * unit.stats.health or not seat.player.has(ability.requires):
            return False
        in_reach = foes.where((distances <= cast.reach) & (cast.hits_air | ~foes.flying))
        target: Unit | complex | None = None
        if cast.aim is not Aim.SELF and in_reach:
            centre = in_reach.heart(SPELL_RADIUS)
            spoilt = any(abs(centre - other) < 2 * SPELL_RADIUS for other in struck) and ability.energy > 0
            if spoilt or (cast.aim is Aim.POINT and seat.own.soldiers.near(centre, SPELL_RADIUS)):
                return False
            in_reach = foes.near(centre, SPELL_RADIUS)
            target = centre if cast.aim is Aim.POINT else max(in_reach, key=lambda foe: foe.health + foe.shields)
            struck += [centre] * (len(in_reach) >= cast.least_enemies)
        if len(in_reach) < cast.least_enemies:
            return False
        self._busy_until[unit.tag] = seat.game.loop + cast.pause_loops + CASTING_LOOPS
        return seat.order(cast.ability, [unit], target)

    def _kite(self, unit: Unit, kind: Kind, foe: Unit, foe_kind: Kind) -> bool:
        """While its weapon cools, a unit steps back from an enemy that it outranges."""
        outranges = kind.range >= foe_kind.range + 2 and (foe_kind.hits_air if kind.flying else foe_kind.hits_ground)
        if not outranges or unit.cooldown < max(KITE_COOLDOWN_LOOPS, self._seat.level.reaction_loops):
            return False
        here, there = place_of(unit), place_of(foe)
        if abs(here - there) > foe_kind.range + unit.stats.radius + foe.stats.radius + 1.5:
            return False
        return self._seat.order("MOVE", [unit], self._seat.country.inside(towards(here, there, -KITE_STEP)))

    def _focus(self, unit: Unit, kind: Kind, foes: Group, distances: NDArray[np.float64]) -> None:
        """Of the enemies in range, the one that is worth most for the health it has left."""
        reachable = np.where(foes.flying, kind.hits_air, kind.hits_ground) & (
            distances <= kind.range + unit.stats.radius
        )
        if reachable.any():
            best = foes.units[int((reachable * foes.prizes).argmax())]
            if best.tag != unit.engaged_tag:
                self._seat.order("ATTACK", [unit], best)
