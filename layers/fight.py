"""The fight estimate: Lanchester's square law over what each side can really hit."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from gamedata.weapons import Splash, Targets
from layers.kinds import Kind
from layers.unit import Unit

PER_RANGE = 0.08
"""Each cell of range adds this share to a weapon's worth, for the shots that it gets in first."""

SPLASH_FACTOR = 1.6
KITED_FACTOR = 0.7
SPELL_FACTORS = {"Marine": 1.2, "Marauder": 1.3, "HighTemplar": 12}
"""What stim and storm add."""

CROWD = 300
"""Against a side this large, about 45 marines, half of a melee army cannot get at a target."""

PER_UPGRADE = 0.1
HEALING = {"Medivac": 9.0, "ShieldBattery": 12.0}
"""Life restored per Normal second, which counts as damage would."""

WORKER_FACTOR = 0.5
"""Workers get in each other's way, and most of them keep mining."""

Side = dict[tuple[Kind, bool], float]
"""For each kind, and whether it is hidden, the sum over its units of the root of their life."""


def odds(ours: Iterable[Unit], theirs: Iterable[Unit]) -> float:
    """Our share of the fighting strength: 1/2 in an even fight or if neither can hurt the other, 2/3 at two to one."""
    us, them = _side(ours, can_hide=False), _side(theirs, can_hide=True)
    if not them:
        return 1.0
    if not us:
        return 0.0
    our_strength, their_strength = _strength(us, them), _strength(them, us)
    return our_strength / (our_strength + their_strength) if our_strength or their_strength else 0.5


@cache
def damage_rate(attacker: Kind, target: Kind) -> float:
    """Damage per Normal second after bonus and armour, raised for range and splash. 0 if it cannot hit the target."""
    layer = Targets.ANY if "tall" in target.type.traits else Targets.AIR if target.is_flying else Targets.GROUND
    best = 0.0
    for weapon in attacker.weapons:
        if weapon.targets & layer:
            bonus = weapon.bonus * any(attribute in target.type.attributes for attribute in weapon.bonus_against)
            damage = max(0.5, weapon.damage + bonus - target.type.armor) * weapon.attacks
            worth = (1 + PER_RANGE * weapon.range) * (1 if weapon.splash == Splash.NONE else SPLASH_FACTOR)
            best = max(best, damage / weapon.cooldown * worth)
    return best * (KITED_FACTOR if can_kite(target, attacker) else 1)


def can_kite(kind: Kind, enemy: Kind) -> bool:
    """Whether it is faster, and outranges the enemy by far."""
    return (
        kind.speed > 1.15 * enemy.speed > 0 and not kind.is_flying and kind.ground_range >= enemy.ground_range + 4 > 0
    )


def _side(units: Iterable[Unit], can_hide: bool) -> Side:
    side: Side = defaultdict(float)
    for unit in units:
        kind, proto = unit.kind, unit.proto
        if kind.is_armed or kind.name in HEALING:
            upgrades = 1 + PER_UPGRADE * (proto.attack_upgrade_level + proto.armor_upgrade_level)
            weight = WORKER_FACTOR if kind.is_worker else 1
            side[kind, can_hide and unit.is_hidden] += math.sqrt(unit.life * upgrades * weight)
    return side


def _strength(attackers: Side, targets: Side) -> float:
    total = sum(targets.values())
    shares = [(kind, weight / total) for (kind, is_hidden), weight in targets.items() if not is_hidden]
    rates = {kind: sum(share * damage_rate(kind, target) for target, share in shares) for kind, _ in attackers}
    for kind in rates:
        rates[kind] *= SPELL_FACTORS.get(kind.name, 1) / (1 + total / CROWD * kind.is_melee)
    if not any(rates.values()):
        return 0.0
    return sum(weight * math.sqrt(HEALING.get(kind.name, rates[kind])) for (kind, _), weight in attackers.items())
