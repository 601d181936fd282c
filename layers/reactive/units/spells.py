"""Aimed spells. Each is a row that says what a hit on a unit is worth, and the caster picks the best aim."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....common.immutable import Immutable
from ....gamedata.abilities import ABILITIES, Target
from ....gamedata.spells import SPELLS
from ....gamedata.units import Attribute
from ...commands import SETTLE_LOOPS
from ...geometry import Point
from ...goals import Mode
from ...matchups import RADIUS
from ...unit import Unit
from ..battle import Battle
from ..contact import Fighter
from ..scene import Scene

STALE_LOOPS = 8
"""A caster that found nothing worth a spell looks again after this long."""


@dataclass(frozen=True)
class Spell(Immutable):
    """A behaviour that casts the ability where it is worth most, if that is at least `least`."""

    ability: str
    worth: Callable[[Unit], float]
    """Of a hit on the unit, in minerals."""
    least: float
    lasts_loops: int
    """For this long, no other is cast on the same enemies."""
    friendly_fire: float = 0
    """The weight of our own units under it."""
    walk: float = 2
    """How far the caster goes to bring an aim into range."""
    reach: float = 0
    """For an ability whose table gives no true range."""

    @property
    def __name__(self) -> str:
        return self.ability

    def __call__(self, fighter: Fighter, scene: Scene) -> bool:
        unit, battle, view = fighter.unit, fighter.battle, scene.view
        if battle is None:
            return False
        if unit.is_doing(self.ability):
            # One that is still walking to its aim has missed the moment.
            cast_loop = scene.cast_loops.get((unit.tag, self.ability), 0)
            return view.loop < cast_loop + 3 * SETTLE_LOOPS + SPELLS[self.ability].channel_loops
        if view.loop % STALE_LOOPS >= view.step_loops or not scene.can_cast(unit, self.ability):
            return False
        aim = self._best_aim(fighter, battle, scene)
        if aim is None:
            return False
        victim, place = aim
        scene.cast(unit, self.ability, place if ABILITIES[self.ability].target == Target.POINT else victim)
        scene.busy_until[unit.tag] = view.loop + STALE_LOOPS
        fighter.group.claims.add(self.ability, view.loop + self.lasts_loops, tag=victim.tag, place=place)
        return True

    def _best_aim(self, fighter: Fighter, battle: Battle, scene: Scene) -> tuple[Unit, Point] | None:
        loop, boldness = scene.view.loop, scene.settings.abilities.caster_boldness
        walk = 0 if fighter.mission.mode == Mode.FLEE else self.walk * (boldness if fighter.group.is_fighting else 1)
        reach = (self.reach or ABILITIES[self.ability].range) + walk
        is_aimed = ABILITIES[self.ability].target != Target.POINT
        can_aim = (battle.distances[fighter.row] <= reach + fighter.unit.kind.type.radius) & (
            battle.is_visible | (not is_aimed)
        )
        if not can_aim.any():
            return None
        radius, claims = SPELLS[self.ability].radius, fighter.group.claims
        worths = np.array([self.worth(enemy) for enemy in battle.theirs], dtype=float)
        if radius:
            for place in claims.places(self.ability, loop):
                worths[np.abs(battle.their_places - place) < radius + 0.5] = 0
            is_struck = battle.their_spacing < radius
            totals = is_struck @ worths
        else:
            taken = claims.tags(self.ability, loop)
            totals = worths = worths * [enemy.tag not in taken for enemy in battle.theirs]
        totals = totals * (can_aim & (worths > 0))
        if self.friendly_fire and totals.max() >= self.least:
            is_under = battle.distances - RADIUS[battle.our_kinds, None] < radius + 0.5
            totals -= self.friendly_fire * (np.array([self.worth(friend) for friend in battle.ours]) @ is_under)
        best = int(totals.argmax())
        if totals[best] < self.least:
            return None
        if not radius or is_aimed:
            return battle.theirs[best], battle.theirs[best].pos
        return battle.theirs[best], complex(np.average(battle.their_places, weights=is_struck[best] * worths))


def _harm(damage: float, unit: Unit) -> float:
    """The share of a unit's price that so much damage takes."""
    return _price(unit) * min(damage, unit.life) / (unit.kind.type.health + unit.kind.type.shields)


def _price(unit: Unit) -> float:
    return 0 if unit.kind.is_structure else unit.kind.value


def _has(unit: Unit, attribute: Attribute) -> bool:
    return attribute in unit.kind.type.attributes


def _storm_worth(unit: Unit) -> float:
    return _harm(60, unit)


def _yamato_worth(unit: Unit) -> float:
    return _harm(240, unit)


def _fungal_worth(unit: Unit) -> float:
    return _harm(50, unit)


def _bile_worth(unit: Unit) -> float:
    """It takes over two seconds to land, so what cannot move is worth most."""
    return unit.kind.value * min(1, 60 / unit.life) * (4 if not unit.kind.speed else 0.3 / (0.15 + unit.kind.speed))


def _nova_worth(unit: Unit) -> float:
    return _harm(100 + min(100, unit.proto.shield), unit) * (not unit.kind.is_flying)


def _pulse_worth(unit: Unit) -> float:
    drained = min(100, unit.energy) * (2 if unit.kind.name != "Medivac" else 0.5) * (not unit.kind.is_structure)
    return _harm(min(100, unit.proto.shield), unit) + drained + 200 * (unit.is_hidden and unit.kind.is_armed)


def _feedback_worth(unit: Unit) -> float:
    return (_harm(unit.energy / 2, unit) + unit.energy) * (not unit.kind.is_structure)


def _snipe_worth(unit: Unit) -> float:
    return _harm(130, unit) * _has(unit, Attribute.BIOLOGICAL) * (unit.life >= 80)


def _matrix_worth(unit: Unit) -> float:
    is_machine = _has(unit, Attribute.MECHANICAL) or _has(unit, Attribute.PSIONIC)
    return _price(unit) * is_machine * unit.kind.is_armed * unit.life_share


def _abduction_worth(unit: Unit) -> float:
    outranges = max(unit.kind.ground_range, unit.kind.air_range) >= 7
    return _price(unit) * unit.life_share * outranges * (not _has(unit, Attribute.HEROIC))


def _cloud_worth(unit: Unit) -> float:
    """What can move walks out of it."""
    shoots = unit.kind.ground_range > 2 and not unit.kind.is_flying
    return unit.kind.value * shoots * (0.35 if unit.kind.speed else 1)


def _bomb_worth(unit: Unit) -> float:
    return _harm(100, unit) * unit.kind.is_flying


def _lift_worth(unit: Unit) -> float:
    can_be_lifted = not unit.kind.is_flying and not _has(unit, Attribute.MASSIVE)
    return _price(unit) * can_be_lifted * (1 if unit.kind.speed else 2)


storm = Spell("PSISTORM_PSISTORM", _storm_worth, 220, 56, friendly_fire=1.5)
feedback = Spell("FEEDBACK_FEEDBACK", _feedback_worth, 210, 32, walk=1)
nova = Spell("EFFECT_PURIFICATIONNOVA", _nova_worth, 250, 30, friendly_fire=1, walk=0, reach=10.5)
time_warp = Spell("EFFECT_TIMEWARP", _price, 800, 160)
graviton_beam = Spell("GRAVITONBEAM_GRAVITONBEAM", _lift_worth, 150, 160, walk=4)

emp = Spell("EMP_EMP", _pulse_worth, 200, 24, friendly_fire=1)
snipe = Spell("EFFECT_GHOSTSNIPE", _snipe_worth, 90, 40, walk=0)
interference_matrix = Spell("EFFECT_INTERFERENCEMATRIX", _matrix_worth, 280, 240)
anti_armor_missile = Spell("EFFECT_ANTIARMORMISSILE", _price, 900, 400, friendly_fire=1)
yamato_cannon = Spell("YAMATO_YAMATOGUN", _yamato_worth, 180, 70, walk=0)

bile = Spell("EFFECT_CORROSIVEBILE", _bile_worth, 20, 0, friendly_fire=1, walk=0.5)
fungal_growth = Spell("FUNGALGROWTH_FUNGALGROWTH", _fungal_worth, 280, 64)
abduct = Spell("EFFECT_ABDUCT", _abduction_worth, 280, 100, walk=3)
blinding_cloud = Spell("BLINDINGCLOUD_BLINDINGCLOUD", _cloud_worth, 450, 128, friendly_fire=1, walk=3)
parasitic_bomb = Spell("PARASITICBOMB_PARASITICBOMB", _bomb_worth, 450, 160)
