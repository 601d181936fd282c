"""What each kind of unit does to each other kind, as arrays indexed by `UnitKind.index`: [attacker, target]."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from ..gamedata.weapons import Splash, Targets
from .kinds import CANNOT_HIT, KINDS, UNKNOWN, UnitKind
from .unit import Unit

ALL_KINDS = (*KINDS.values(), UNKNOWN)
LEAST_DAMAGE = 0.5

USUAL_RANGE_UPGRADES = {"Colossus": 2, "Hydralisk": 1}
USUAL_SPEED_FACTORS = {"Zergling": 1.6, "Zealot": 1.5, "Marine": 1.3, "Marauder": 1.3, "Roach": 1.3, "Hydralisk": 1.2}
"""The game does not show the enemy's research. These are nearly always bought."""


def by_kind(figure: Callable[[UnitKind], float]) -> NDArray:
    return np.array([figure(kind) for kind in ALL_KINDS])


def indices(units: Iterable[Unit]) -> NDArray[np.intp]:
    return np.array([unit.kind.index for unit in units], dtype=np.intp)


RADIUS = by_kind(lambda kind: kind.type.radius)
SPEED = by_kind(lambda kind: kind.speed)
USUAL_SPEED = by_kind(lambda kind: kind.speed * USUAL_SPEED_FACTORS.get(kind.name, 1))
VALUE = by_kind(lambda kind: kind.value)
IS_FLYING = by_kind(lambda kind: kind.is_flying)
_LAYERS = np.where(by_kind(lambda kind: "tall" in kind.type.traits), Targets.ANY, 1 + IS_FLYING)
_ARMOUR = by_kind(lambda kind: kind.type.armor)


def _tables() -> tuple[NDArray, NDArray, NDArray, NDArray]:
    shape = len(ALL_KINDS), len(ALL_KINDS)
    reach, volley, rate, splashes = np.full(shape, CANNOT_HIT), np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    for row, kind in enumerate(ALL_KINDS):
        for weapon in kind.weapons:
            has_bonus = np.array([not {*weapon.bonus_against}.isdisjoint(it.type.attributes) for it in ALL_KINDS])
            damage = np.maximum(LEAST_DAMAGE, weapon.damage + weapon.bonus * has_bonus - _ARMOUR) * weapon.attacks
            is_best = (_LAYERS & weapon.targets > 0) & (damage / weapon.cooldown > rate[row])
            reach[row, is_best], splashes[row, is_best] = weapon.range, weapon.splash != Splash.NONE
            volley[row, is_best], rate[row, is_best] = damage[is_best], damage[is_best] / weapon.cooldown
    return reach, volley, rate, splashes


RANGE, VOLLEY, DPS, SPLASHES = _tables()
"""Range, negative where it cannot hit; damage of one attack, and a Normal second; whether the weapon splashes."""

FEARED_RANGE = RANGE + by_kind(lambda kind: USUAL_RANGE_UPGRADES.get(kind.name, 0))[:, None]
"""An enemy's range, with the upgrades that it may have."""
