"""The fight estimate: Lanchester's square law over what each side can really hit.

The constants are fitted to staged fights in the simulator. `python -m benchmarks.fights estimate` plays others.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .kinds import KINDS, UnitKind
from .matchups import DPS, FEARED_RANGE, IS_FLYING, RADIUS, RANGE, SPEED, SPLASHES, VOLLEY, by_kind
from .unit import Unit

FightEstimate = Callable[[Sequence[Unit], Sequence[Unit]], float]

PER_RANGE = 0.19
"""Each cell of range adds this share to a weapon's worth, for the shots that it gets in first."""

SPLASH_GAIN = 0.6
"""What splash adds against a very large army, over the radius of its units."""

HALF_SPLASH_CROWD = 400
"""Against a side of this size, about 60 marines, splash adds half as much."""

CROWD = 160
"""In a side of this size, half of the melee units cannot get at a target. Longer weapons have more room."""

KITED_FACTOR = 0.55
PER_UPGRADE = 0.1
SPELL_DPS = {"HighTemplar": 7, "Infestor": 4, "Raven": 4, "Viper": 5}
"""What a caster's spells are worth, as a weapon with splash."""

SPELL_RANGE = 9
HEALING = {"Medivac": 4.5, "ShieldBattery": 12}
"""Counts as damage a Normal second would."""

# fmt: off
FACTORS = {
    "Marine": 0.95, "Marauder": 1.2, "Ghost": 1.9, "Hellion": 1.1, "HellionTank": 1.15, "Cyclone": 1.45, "Thor": 0.9,
    "SiegeTank": 1.2, "Viking": 1.35, "Liberator": 1.4, "Banshee": 0.9, "Medivac": 1.15, "Battlecruiser": 1.2,
    "SiegeTankSieged": 1.0, "Stalker": 1.3, "Adept": 1.05, "Sentry": 0.8, "Archon": 1.1, "Immortal": 1.25,
    "Colossus": 1.25, "Disruptor": 0.95, "Phoenix": 1.15, "VoidRay": 1.25, "Tempest": 1.1, "Carrier": 0.75,
    "Zergling": 0.85, "Baneling": 0.55, "Ravager": 1.3, "LurkerMP": 0.85, "LurkerMPBurrowed": 1.0, "Infestor": 1.1,
    "Viper": 0.8, "Mutalisk": 0.7, "Corruptor": 1.35, "BroodLord": 1.15,
}
"""What a unit is worth beyond its figures, as by stim, lock-on or a barrier."""
# fmt: on

WORKER_FACTOR = 0.7
"""Workers get in each other's way, and most of them keep mining."""

CAN_KITE = (SPEED[:, None] > 1.15 * SPEED) & (SPEED > 0) & (RANGE >= RANGE.T + 4) & (RANGE.T >= 0) & ~IS_FLYING[:, None]
"""Whether a kind is faster than another, and outranges it by far."""


def fire_rates() -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """By [attacker, target], the worth of the fire and of its splash. By attacker, its want of room."""
    life = by_kind(lambda kind: max(1, kind.type.health + kind.type.shields))
    volleys, reach, splashes = np.maximum(VOLLEY, 0.01), np.maximum(FEARED_RANGE, 0), SPLASHES.copy()
    rates = DPS * life / (np.ceil(life / volleys) * volleys)  # Less what the last shot wastes.
    for name, dps in SPELL_DPS.items():
        row = KINDS[name].index
        rates[row], reach[row], splashes[row] = dps, SPELL_RANGE, True
    rates *= np.exp(PER_RANGE * reach) * np.where(CAN_KITE.T, KITED_FACTOR, 1)
    crowding = ~IS_FLYING / np.sqrt(1 + reach.max(axis=1)) / CROWD
    return rates, rates * splashes * SPLASH_GAIN / np.maximum(RADIUS, 0.25), crowding


def _factor(kind: UnitKind) -> float:
    return WORKER_FACTOR if kind.is_worker else FACTORS.get(kind.name, FACTORS.get(kind.counts_as[-1], 1))


# An army has a handful of kinds, for which lists are several times quicker than arrays.
_RATES, _SPLASH_RATES, _CROWDING = (table.tolist() for table in fire_rates())
_FACTORS = by_kind(_factor).tolist()
_HEALING = by_kind(lambda kind: HEALING.get(kind.name, 0)).tolist()
_COUNTS = [any(rates) or healing > 0 for rates, healing in zip(_RATES, _HEALING, strict=True)]

_Side = dict[int, float]
"""For each kind, by its index, the sum over its units of the root of their life. A hidden one is under `~index`."""


def odds(ours: Iterable[Unit], theirs: Iterable[Unit]) -> float:
    """Our share of the fighting strength: 1/2 in an even fight or if neither can hurt the other."""
    us, them = _side(ours, can_hide=False), _side(theirs, can_hide=True)
    if not them:
        return 1.0
    if not us:
        return 0.0
    our_strength, their_strength = _strength(us, them), _strength(them, us)
    return our_strength / (our_strength + their_strength) if our_strength or their_strength else 0.5


def is_kited(unit: Unit, enemy: Unit) -> bool:
    """Whether the enemy is faster and has the longer weapon, so that a chase would never catch it."""
    return enemy.kind.speed > 1.2 * unit.kind.speed and enemy.range_against(unit) >= unit.range_against(enemy) > 0


def weighted(share: float, factor: float) -> float:
    """The odds once our strength is multiplied by the factor."""
    return share * factor / (share * factor + 1 - share)


def _side(units: Iterable[Unit], can_hide: bool) -> _Side:
    weights: _Side = {}
    for unit in units:
        if _COUNTS[index := unit.kind.index]:
            proto = unit.proto
            upgrades = 1 + PER_UPGRADE * (proto.attack_upgrade_level + proto.armor_upgrade_level)
            key = ~index if can_hide and unit.is_hidden else index
            weights[key] = weights.get(key, 0) + math.sqrt((proto.health + proto.shield or unit.life) * upgrades)
    return weights


def _strength(attackers: _Side, targets: _Side) -> float:
    our_size, their_size = sum(attackers.values()), sum(targets.values())
    shares = [(index, weight / their_size) for index, weight in targets.items() if index >= 0]
    splash = their_size / (their_size + HALF_SPLASH_CROWD)
    strength, can_hurt = 0.0, False
    for key, weight in attackers.items():
        kind = max(key, ~key)
        rates, splash_rates, fire, in_reach = _RATES[kind], _SPLASH_RATES[kind], 0.0, 0.0
        for target, share in shares:
            if rates[target]:
                fire += (rates[target] + splash_rates[target] * splash) * share
                in_reach += share
        # A unit that can hit only part of the enemy stands idle once that part is dead.
        rate = fire * math.sqrt(in_reach) / (1 + our_size * _CROWDING[kind])
        strength += weight * _FACTORS[kind] * math.sqrt(rate + _HEALING[kind])
        can_hurt = can_hurt or rate > 0
    return strength if can_hurt else 0.0
